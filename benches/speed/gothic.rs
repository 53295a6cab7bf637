//! The whole of Gothic 2, against `grep -ri` over its content.

use serde_json::json;

use crate::inputs::Input;
use crate::installed::write_speech;
use crate::peer::{HOVER, Peer};
use crate::scaling::{peak_memory, run};
use crate::{BINARY, interleave, timed, verdict};

const ROUNDS: usize = 30;

/// A script, where a digit can be typed in it, and two names to ask about.
type Spots = (&'static str, [&'static str; 3]);

const NPC: Spots = (
    "SLD_800_Lee.d",
    ["B_SetFightSkills (self, 7", "instance SLD", "B_SetFight"],
);
const PROTOTYPE: Spots = ("NPC_Default.d", ["= 1", " Npc_D", "ATR_"]);
const ITEMS: Spots = ("IT_Melee_Weapons.d", ["TEXT[", " It", "ITEM_"]);
const CONSTANTS: Spots = ("Constants.d", ["int ATR_STRENGTH", "int ATR", "int ATR"]);
const TACTIC: Spots = ("FAI_Wolf.d", ["// ", "FA_MY_W_FOCUS", "= MOVE_"]);

const REQUESTS: [&str; 12] = [
    HOVER,
    "textDocument/definition",
    "textDocument/references",
    "textDocument/documentHighlight",
    "textDocument/codeAction",
    "textDocument/completion",
    "textDocument/documentSymbol",
    "textDocument/foldingRange",
    "textDocument/codeLens",
    "textDocument/inlayHint",
    "textDocument/semanticTokens/full",
    "workspace/symbol",
];

pub fn all() {
    let Some(npc) = open(NPC) else {
        return println!("Set COMBAT_LS_GAMES to measure on the whole of Gothic 2.");
    };
    let [prototype, items, mut constants, tactic] =
        [PROTOTYPE, ITEMS, CONSTANTS, TACTIC].map(|spots| open(spots).expect("the game is there"));
    println!("| The whole of Gothic 2 | ms | grep, ms | Ratio | Target |\n|---|--:|--:|--:|--:|");
    for (arguments, limit) in [
        ("check", 6.0),
        ("show --format json", 10.0),
        ("show --weapons-against Troll", 8.0),
    ] {
        row(&format!("`{arguments}`"), &npc, limit, || {
            run(BINARY, arguments, &npc)
        });
    }
    two_copies(&npc, &items);
    workbook(&npc);
    for (input, what) in [
        (&npc, "an NPC"),
        (&prototype, "`NPC_Default.d`"),
        (&items, "130 KB of items"),
        (&constants, "the name of a constant that all use"),
        (&tactic, "a tactic"),
    ] {
        let mut peer = Peer::start(input, false).0;
        row(
            &format!("A keystroke in {what}, to that script's findings"),
            input,
            0.25,
            || {
                let time = peer.keystroke();
                peer.settle();
                time
            },
        );
    }
    constants.typed = " ";
    let mut peer = Peer::start(&constants, false).0;
    row(
        "A space in `Constants.d`, until all has settled",
        &constants,
        0.5,
        || peer.keystroke() + timed(|| peer.settle()),
    );
    let other = constants
        .folder()
        .join(items.path.strip_prefix(items.folder()).unwrap());
    row(
        "Opening the items, until all has settled",
        &constants,
        0.5,
        || peer.open_and_close(&other, &items.text),
    );
    slowest_request(&npc, "an NPC's script");
    slowest_request(&tactic, "a tactic");
    let mut peer = Peer::start(&tactic, false).0;
    row("A rename of a tactic's number", &tactic, 2.0, || {
        peer.ask_after_keystroke("textDocument/rename", &tactic.block)
    });
    memory(&npc);
    card_under_formula(&npc);
}

/// With the fixture's formula hooked into the game.
fn card_under_formula(input: &Input) {
    let library =
        "var int ESP, EBP, EDI; func int MEM_ReadInt (var int a) {}; func C_Npc _^ (var int a) {};
        func void HookEngineF (var int a, var int b, var func c) {};";
    let startup = input.folder().join("Scripts/Content/Story/Startup.d");
    let mut bytes = std::fs::read(&startup).unwrap();
    bytes.extend(library.bytes());
    bytes.extend(
        include_str!("../../fixtures/own-damage/Damage.d")
            .replace("Init_Global", "Init_Hook")
            .bytes(),
    );
    std::fs::write(startup, bytes).unwrap();
    let mut peer = Peer::start(input, false).0;
    row(
        "A keystroke, then a card under a mod's formula",
        input,
        0.25,
        || peer.ask_after_keystroke(HOVER, &input.block),
    );
}

fn two_copies(old: &Input, new: &Input) {
    let arguments = format!("diff . {}", new.folder().display());
    row("`diff` of two copies", old, 15.0, || {
        run(BINARY, &arguments, old)
    });

    let without = peak_memory(&arguments, old);
    let archives = [old, new].map(|side| side.folder().join("Data/Speech.vdf"));
    for path in &archives {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        write_speech(path, 20_000);
    }
    let work =
        "Its peak memory with 2 GB of equal archives on each side, against that without (MB)";
    match peak_memory(&arguments, old).zip(without) {
        Some((with, without)) => print(work, [with, without].map(|it| it * 1024.0 / 1e6), 1.5),
        None => println!("| {work} | measured only with GNU time | | | |"),
    }
    for path in archives {
        std::fs::remove_file(path).unwrap();
    }
}

/// It is measured against the page, which stands in the column of grep.
fn workbook(input: &Input) {
    let commands = &mut ["report -o balance.xlsx", "report -o balance.html"];
    let times = interleave(ROUNDS, commands, |command| run(BINARY, command, input));
    let medians = times.map(|time| time.median / 1e3);
    print("The workbook, against the report's page", medians, 2.0);
}

fn open((name, spots): Spots) -> Option<Input> {
    Input::in_gothic2(name, spots)
}

/// The medians of `work` and of grep, in milliseconds.
fn beside_grep(input: &Input, mut work: impl FnMut() -> f64) -> [f64; 2] {
    let times = interleave(ROUNDS, &mut [true, false], |is_ours| match is_ours {
        true => work(),
        false => run("grep", "-ri fai_ Scripts/Content", input),
    });
    times.map(|time| time.median / 1e3)
}

fn print(name: &str, [ours, grep]: [f64; 2], limit: f64) {
    println!(
        "| {name} | {ours:.1} | {grep:.1} | {} |",
        verdict(ours / grep, limit)
    );
}

fn row(name: &str, input: &Input, limit: f64, work: impl FnMut() -> f64) {
    print(name, beside_grep(input, work), limit);
}

fn slowest_request(input: &Input, place: &str) {
    input.add(vec![("combat-ls.toml", "against = 'Lee'")]);
    let (mut peer, mut all) = (Peer::start(input, false).0, Vec::new());
    for method in REQUESTS {
        for position in [&input.block, &input.link] {
            all.push((
                method,
                beside_grep(input, || peer.ask_after_keystroke(method, position)),
            ));
        }
    }
    all.sort_by(|(_, a), (_, b)| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    let (method, times) = all[all.len() - 1];
    let method = method.trim_start_matches("textDocument/");
    print(
        &format!("The slowest request after a keystroke in {place}: {method}"),
        times,
        0.25,
    );
}

fn memory(input: &Input) {
    let files = walkdir::WalkDir::new(input.folder())
        .into_iter()
        .map(Result::unwrap);
    let is_script = |name: &std::ffi::OsStr| name.eq_ignore_ascii_case("d");
    let scripts = files.filter(|file| file.path().extension().is_some_and(is_script));
    let size = scripts.map(|it| it.metadata().unwrap().len()).sum::<u64>() as f64 / 1e6;
    let mut peer = Peer::start(input, false).0;
    let folder = url::Url::from_directory_path(input.folder()).unwrap();
    let event = json!({"added": [{"uri": folder, "name": "mod"}], "removed": []});
    peer.send(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": event}),
    );
    for _ in 0..1000 {
        peer.ask_after_keystroke(HOVER, &input.block);
    }
    let work =
        "The server's peak memory after 1,000 keystrokes and cards, against the scripts (MB)";
    match peer.memory("VmHWM") {
        Some(kibibytes) => print(work, [kibibytes * 1024.0 / 1e6, size], 5.0),
        None => println!("| {work} | measured only on Linux | | | |"),
    }
}

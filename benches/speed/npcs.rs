//! Gothic's NPCs: on the whole of Gothic 2, and with ten times as many.

use crate::inputs::Input;
use crate::peer::Peer;
use crate::scaling::run;
use crate::{BINARY, interleave, verdict};

/// An NPC's script, where a digit can be typed in it, and the NPC's name.
const SCRIPTS: [(&str, &str, &str); 2] = [
    ("MST_Wolf.d", "level\t\t\t\t\t\t\t=\t6", "INSTANCE Wol"),
    ("SLD_800_Lee.d", "B_SetFightSkills (self, 7", "instance SLD"),
];

pub fn all() {
    let inputs = SCRIPTS.map(|(name, typing, npc)| Input::in_gothic2(name, [typing, npc, npc]));
    match inputs {
        [Some(wolf), Some(lee)] => whole_game([wolf, lee]),
        _ => println!("Set COMBAT_LS_GAMES to measure on the whole of Gothic 2."),
    }
    println!();
    tenfold();
}

fn keystroke_and_card(peer: &mut Peer) -> f64 {
    peer.keystroke() + peer.ask("textDocument/hover", &peer.input.block)
}

fn whole_game(inputs: [Input; 2]) {
    println!(
        "| The whole of Gothic 2 | combat-ls | Measured against | Ratio | Target |\n|---|--:|--:|--:|--:|"
    );
    for (arguments, limit) in [("check", 5.0), ("show --format json", 8.0)] {
        let commands = &mut [(BINARY, arguments), ("grep", "-ri fai_ .")];
        let [ours, grep] = interleave(20, commands, |(program, arguments)| {
            run(program, arguments, &inputs[0])
        });
        let (ours, grep) = (ours.median / 1e3, grep.median / 1e3);
        println!(
            "| `{arguments}` | {ours:.1} ms | grep, {grep:.1} ms | {} |",
            verdict(ours / grep, limit)
        );
    }
    let commands = &mut [
        (BINARY, format!("diff . {}", inputs[1].folder().display())),
        ("grep", "-ri fai_ .".into()),
    ];
    let [ours, grep] = interleave(20, commands, |(program, arguments)| {
        run(program, arguments, &inputs[0])
    });
    let (ours, grep) = (ours.median / 1e3, grep.median / 1e3);
    println!(
        "| `diff` of two copies | {ours:.1} ms | grep, {grep:.1} ms | {} |",
        verdict(ours / grep, 15.0)
    );
    memory(&inputs[1]);
}

fn memory(input: &Input) {
    let files = walkdir::WalkDir::new(input.folder())
        .into_iter()
        .map(Result::unwrap);
    let scripts = files.filter(|file| {
        file.path()
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("d"))
    });
    let size = scripts
        .map(|file| file.metadata().unwrap().len())
        .sum::<u64>() as f64
        / 1e6;
    let (mut peer, _) = Peer::start(input, false);
    for _ in 0..1000 {
        keystroke_and_card(&mut peer);
    }
    let print = |peer: &Peer, when: &str| match peer.memory("VmHWM") {
        Some(kibibytes) => {
            let peak = kibibytes * 1024.0 / 1e6;
            println!(
                "| Peak memory {when} | {peak:.1} MB | the scripts, {size:.1} MB | {} |",
                verdict(peak / size, 5.0)
            );
        }
        None => println!("| Peak memory {when} | measured only on Linux | | | |"),
    };
    print(&peer, "after 1,000 keystrokes, each with a card");
    peer.ask("combat-ls/report", &input.block);
    print(&peer, "after a report, which runs every NPC");
}

/// Each cell is the median with 10,000 NPCs, over that with 1,000.
fn tenfold() {
    let inputs = [1_000, 10_000].map(Input::npcs);
    let mut peers = inputs.each_ref().map(|input| Peer::start(input, false).0);
    println!("| Ten times the NPCs and items | Ratio | Target |\n|---|--:|--:|");
    let mut row = |name: &str, rounds, work: &dyn Fn(&mut Peer) -> f64| {
        let [usual, tenfold] = interleave(rounds, &mut peers, |peer| work(peer));
        println!(
            "| {name} | {} |",
            verdict(tenfold.median / usual.median, 12.0)
        );
    };
    row("A keystroke, then a card", 500, &keystroke_and_card);
    for arguments in ["check", "show --format json", "diff . ."] {
        row(&format!("`{arguments}`"), 5, &|peer| {
            run(BINARY, arguments, peer.input)
        });
    }
}

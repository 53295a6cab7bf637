//! Gothic mods without the Fight sources: FIGHT.DAT, content alone, and Ninja patches.

use proptest::prelude::*;
use serde_json::json;

use crate::limits::capped;
use crate::support::compiled::{Dat, INSTANCE, PROTOTYPE, RETURN};
use crate::support::generate::{FIGHT_D, tactic};
use crate::support::*;

const DAT: &str = "_work/Data/Scripts/_compiled/FIGHT.DAT";
const CONTENT: &str = "_work/Data/Scripts/Content";
const MONSTERS: &str = "_work/Data/Scripts/Content/Story/Monsters.d";
const PATCH: &str = "Ninja/Fierce_Tusker";
const MOVES: &str = "Ninja/Fierce_Tusker/Moves.d";

fn compile(sources: &Folder) -> Vec<u8> {
    let mut dat = Dat::new(&sources.read("_intern/Fight.d"));
    for path in sources
        .files()
        .iter()
        .filter(|path| path.starts_with("FAI/"))
    {
        dat.compile(&sources.read(path));
    }
    dat.bytes()
}

fn rules_in(folder: &Folder, arguments: &[&str]) -> Vec<String> {
    texts(
        &folder
            .run(&[&["check", "--format", "json"], arguments].concat())
            .json(),
        "/rule",
    )
}

#[test]
fn the_fixtures_fight_dat_is_current() {
    let bytes = compile(&Folder::fixture("gothic2"));
    assert_fixture_is(&format!("installed/{DAT}"), &bytes);
}

#[test]
fn fight_dat_is_an_input_like_its_sources() {
    let folder = Folder::fixture("gothic2");
    folder.write("_compiled/Fight.Dat", compile(&folder));
    let dat = "_compiled/Fight.Dat";
    assert_has(
        &folder.run(&["diff", dat, "."]).exits(0).stderr,
        &["NPCs are not compared"],
    );
    assert_eq!(rules_in(&folder, &["_compiled"]), folder.rules());
    assert_eq!(folder.rules().len(), 2);
    assert_has(
        &folder.run(&["report", dat]).exits(0).stdout,
        &["Tactic 33"],
    );

    let before = folder.bytes(dat);
    assert!(!folder.run(&["check", dat]).stdout.contains("--fix"));
    folder.run(&["check", dat, "--fix", "--unsafe-fixes"]);
    folder.run(&["fmt", dat]);
    assert_eq!(folder.bytes(dat), before);

    folder.replace("FAI/FAI_Tusker.d", "MOVE_ATTACK", "MOVE_PARADE");
    assert_has(
        &folder.run(&["diff", dat, "."]).exits(1).stdout,
        &["Tusker", "block"],
    );
}

#[test]
fn prototypes_and_numbers_are_read_and_other_code_leaves_the_moves_unknown() {
    let mut dat = Dat::new(FIGHT_D);
    let address = dat.declare(PROTOTYPE, "BASE", "C_FIGHTAI");
    dat.assign(0, "MOVE_RUN");
    dat.assign(1, "MOVE_RUN");
    dat.code.push(RETURN);
    dat.declare(INSTANCE, "FA_MY_W_FOCUS_1", "BASE");
    dat.code
        .extend([&[61][..], &address.to_le_bytes()].concat());
    dat.assign(1, "6");
    dat.code.push(RETURN);
    dat.declare(INSTANCE, "FA_MY_G_FOCUS_1", "C_FIGHTAI");
    dat.assign(0, "MOVE_RUN");
    dat.code.extend([76, 0, 0, 0, 0, RETURN]);
    let folder = Folder::new(&[]);
    folder.write("FIGHT.DAT", dat.bytes());
    let situations = &folder.show("FIGHT.DAT")["tactics"][0]["situations"];
    assert_eq!(
        [&situations[0]["slots"], &situations[1]["slots"]],
        [&json!([1, 6, 0, 0, 0, 0]), &json!(null)]
    );
    folder.run(&["check", "--fail-on", "warning"]).exits(0);
}

#[test]
fn a_cut_or_foreign_file_is_refused() {
    let whole = compile(&Folder::fixture("gothic2"));
    let mut shared_body = Dat::new(FIGHT_D);
    for number in 0..3000 {
        shared_body.declare(INSTANCE, &format!("FA_MY_W_FOCUS_{number}"), "C_FIGHTAI");
    }
    (0..30_000).for_each(|_| shared_body.assign(1, "MOVE_RUN"));
    let mut few_share = Dat::new(FIGHT_D);
    for number in 0..7 {
        few_share.declare(INSTANCE, &format!("FA_MY_W_FOCUS_{number}"), "C_FIGHTAI");
    }
    (0..375_000).for_each(|_| few_share.assign(0, "6"));
    few_share.code.push(RETURN);
    let cases = [
        (few_share.bytes(), "damaged"),
        (whole[..whole.len() - 1].to_vec(), "ends too early"),
        (Vec::new(), "ends too early"),
        (b"some text\n".repeat(50), "another kind of file"),
        (Dat::default().bytes(), "doesn't have the class C_FightAI"),
        (shared_body.bytes(), "damaged"),
    ];
    for (bytes, reason) in cases {
        let folder = Folder::fixture("installed");
        folder.write(DAT, bytes);
        assert_has(
            &Run::of(capped(&folder).args(["show", DAT])).exits(2).stderr,
            &["FIGHT.DAT is no compiled", reason],
        );
        assert_eq!(rules_in(&folder, &[CONTENT]), ["unreadable-file"]);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_fight_dat_makes_us_panic_or_take_much_memory(
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![any::<u8>(), Just(255), Just(0)]), 1..8),
    ) {
        let mut bytes = std::fs::read(repository("fixtures/installed").join(DAT)).unwrap();
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        let folder = Folder::new(&[]);
        folder.write("FIGHT.DAT", &bytes);
        let run = Run::of(capped(&folder).args(["show", "FIGHT.DAT"]));
        prop_assert!(run.stdout.len() < 10 * bytes.len());
        prop_assert!(run.status == 0 || run.stderr.contains("no compiled Fight AI"), "{}", run.stderr);
    }
}

#[test]
fn content_alone_runs_on_the_compiled_tactics() {
    let folder = Folder::fixture("installed");
    assert_eq!(rules_in(&folder, &[CONTENT]), ["undefined-tactic"]);
    assert_has(
        &folder.run(&["check", CONTENT]).stdout,
        &["Checked 2 files"],
    );
    assert_eq!(items(&folder.show(CONTENT)["tactics"]).len(), 5);
    let mut client = Client::start(&folder);
    client.open(MONSTERS);
    assert_has(
        &client.hover(MONSTERS, "instance T$0usker"),
        &["level 32", "whirl attack"],
    );
    let places = client.ask("definition", MONSTERS, "FAI_TUSKER");
    assert_eq!(
        client.places(&places),
        [format!("{CONTENT}/Constants.d:5: FAI_TUSKER")]
    );
    assert_has(
        &client.rename(MONSTERS, "FAI_TUSKER", "40").unwrap_err(),
        &["FIGHT.DAT"],
    );

    std::fs::remove_file(folder.path(DAT)).unwrap();
    client.await_hover(MONSTERS, "FAI_TUSKER", "moves unknown");
    assert_eq!(rules_in(&folder, &[CONTENT]), ["unknown-moves"]);
    folder.replace(MONSTERS, "= FAI_TUSKER", "= FAI_TUSKR");
    assert_eq!(
        rules_in(&folder, &[CONTENT]),
        ["unknown-moves", "undeclared-tactic"]
    );

    let game = Folder::fixture("installed");
    for below in ["", "_work/Data/Scripts/_compiled"] {
        let game_dir = game.path(below);
        let shown = folder
            .run(&[
                "show",
                CONTENT,
                "--format",
                "json",
                "--game-dir",
                game_dir.to_str().unwrap(),
            ])
            .json();
        assert_eq!(items(&shown["tactics"]).len(), 5);
    }
}

#[test]
fn content_alone_tells_its_game_by_its_class() {
    for game in ["gothic1", "gothic2"] {
        let folder = Folder::fixture(game);
        for path in folder
            .files()
            .iter()
            .filter(|path| path.eq_ignore_ascii_case("Fight.src") || path.contains("FAI_"))
        {
            std::fs::remove_file(folder.path(path)).unwrap();
        }
        assert_eq!(folder.show(".")["game"], game);
    }
}

#[test]
fn a_ninja_patch_lies_over_the_game() {
    let folder = Folder::fixture("installed");
    assert_eq!(rules_in(&folder, &[PATCH]), ["slot-gap"]);
    let changes = folder
        .run(&["diff", DAT, PATCH, "--format", "json"])
        .exits(1)
        .json();
    assert_eq!(items(&changes["changes"]).len(), 1);
    let npc = &folder
        .run(&["show", PATCH, "--npc", "old tusker", "--format", "json"])
        .json()["npcs"][0];
    assert_eq!(
        [&npc["tactic"], &npc["hitpoints"], &npc["strength"]],
        [33, 400, 170]
    );

    let mut client = Client::start(&folder);
    client.open(MOVES);
    assert_has(
        &client.hover(MOVES, "FA_ENEMY"),
        &["Replaces the one in FIGHT.DAT: always attack"],
    );
    assert_has(
        &client.rename(MOVES, "FA_ENEMY", "40").unwrap_err(),
        &["FIGHT.DAT"],
    );
    assert_has(
        &client.rename(MOVES, "MOVE_ATTACK", "HIT").unwrap_err(),
        &["game's own names"],
    );
    client.replace(
        MOVES,
        "instance",
        &format!("{}const int MAX_FIGHTAI = 61;\ninstance", tactic(60, 1)),
    );
    assert_eq!(client.rules(MOVES), ["unused-tactic", "slot-gap"]);
    assert_has(
        &client.hover(MOVES, "MAX_FIGHTAI"),
        &["Replaces the one in FIGHT.DAT: 50"],
    );
}

#[test]
fn a_ninja_patch_by_itself_gets_no_false_alarm() {
    let moves = "META { Parser = Fight };\ninstance FA_MY_W_FOCUS_22 (C_FightAI) { move[0] = MOVE_ATTACK; };\n\
                 instance FA_MY_W_FOCUS_22 (C_FightAI) { move[0] = MOVE_RUN; };";
    let npc =
        "const int FAI_MINE = 77;\ninstance Wolf (Mst_Default_Wolf) { fight_tactic = FAI_WOLF; };";
    for lists in [
        &["Fight.src"][..],
        &["FIGHT_g1.SRC"],
        &["Fight.src", "Content_G1.src", "Content_G2.src"],
        &["Fight_G130.src", "Content_G130.src"],
    ] {
        let folder = Folder::new(&[("ninja/A/Moves.d", moves), ("ninja/A/Npc.d", npc)]);
        for list in lists {
            folder.write(
                &format!("ninja/A/{list}"),
                if list.starts_with('C') {
                    "LeGo\nNpc.d"
                } else {
                    "Moves.d"
                },
            );
        }
        assert_eq!(folder.findings(), json!([]), "{lists:?}");
        let shown = folder.show("ninja/A/Moves.d");
        assert_eq!(shown["tactics"][0]["situations"][0]["slots"][0], 1);
        assert_eq!(shown["game"] == "gothic1", lists == ["FIGHT_g1.SRC"]);
        folder.replace("ninja/A/Moves.d", "MOVE_RUN", "MOVE_RUM");
        assert_eq!(folder.rules(), ["undefined-name"]);
    }
}

#[test]
fn a_patch_for_one_game_doesnt_lie_over_the_other() {
    let folder = Folder::fixture("installed");
    folder.write(&format!("{PATCH}/Fight_G1.src"), "Moves.d");
    assert_eq!(
        items(&folder.show(&format!("{PATCH}/Fight_G1.src"))["tactics"]).len(),
        1
    );
    assert_eq!(
        items(&folder.show(&format!("{PATCH}/Fight_G2.src"))["tactics"]).len(),
        5
    );
    for game in ["gothic1", "gothic2"] {
        assert_eq!(
            folder
                .run(&["show", PATCH, "--game", game, "--format", "json"])
                .json()["game"],
            game
        );
    }
    assert_eq!(
        texts(&folder.show(".")["npcs"], "/name"),
        ["Tusker", "Bog_Wraith"]
    );
}

#[test]
fn options_win_over_the_settings_file() {
    let folder = Folder::new(&[
        (
            "FAI_A.d",
            &tactic(1, 1).replacen("MOVE_WAIT", "MOVE_RUNBACK", 1),
        ),
        ("combat-ls.toml", "engine = 'original'"),
    ]);
    assert_eq!(
        rules_in(&folder, &["--engine", "opengothic"]),
        ["inert-move"]
    );
    assert_eq!(
        rules_in(&folder, &["--game", "gothic1"]),
        ["unknown-situation"; 2]
    );
    for command in [&["show"][..], &["report"], &["diff", ".", "."], &["fmt"]] {
        folder
            .run(
                &[
                    command,
                    &[
                        "--game",
                        "gothic2",
                        "--engine",
                        "OpenGothic",
                        "--game-dir",
                        ".",
                    ],
                ]
                .concat(),
            )
            .exits(0);
    }
}

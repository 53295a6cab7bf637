//! Mods over an installed game, and a game as a player has it.

use serde_json::{Value, json};

use crate::support::archive::{Packing, archive, model};
use crate::support::compiler::compile_content;
use crate::support::generate::{FIGHT_D, tactic};
use crate::support::install::*;
use crate::support::*;

const SOURCES: &str = "game/_work/Data/Scripts/Content";

/// A folder with the game in `game`, and a mod that names it in `mod`.
pub fn with_game(mod_files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new(&[("mod/combat-ls.toml", "game-dir = '../game'\n")]);
    for (path, bytes) in packed_game() {
        folder.write(&format!("game/{path}"), bytes);
    }
    for (path, text) in mod_files {
        folder.write(&format!("mod/{path}"), text);
    }
    folder
}

fn add_sources(folder: &Folder) {
    folder.write(&format!("{SOURCES}/Gothic.src"), LIST);
    for (path, text) in SCRIPTS {
        folder.write(
            &format!("{SOURCES}/{path}"),
            encoding_rs::WINDOWS_1252.encode(text).0,
        );
    }
}

#[track_caller]
pub fn npc(folder: &Folder, path: &str, name: &str) -> Value {
    let run = folder.run(&["show", path, "--npc", name, "--format", "json"]);
    run.exits(0).json()["npcs"][0].take()
}

/// Its strength, hit points and tactic, and when its attack hits.
#[track_caller]
pub fn beast(folder: &Folder, path: &str, name: &str) -> Value {
    let npc = npc(folder, path, name);
    json!([
        npc["strength"],
        npc["hitpoints"],
        npc["tactic"],
        npc["animations"]["MOVE_ATTACK"]["hits"]
    ])
}

fn names(folder: &Folder, path: &str) -> Vec<String> {
    let mut names = texts(&folder.show(path)["npcs"], "/name");
    names
        .iter_mut()
        .for_each(|name| name.make_ascii_uppercase());
    names.sort();
    names
}

#[track_caller]
fn findings(folder: &Folder, path: &str) -> Vec<String> {
    let found = folder.run(&["check", path, "--format", "json"]).json();
    let paths = texts(&found, "/path")
        .into_iter()
        .map(|path| path.replace('\\', "/"));
    texts(&found, "/rule")
        .iter()
        .zip(paths)
        .map(|(rule, path)| format!("{rule} in {path}"))
        .collect()
}

#[test]
fn the_fixtures_packed_game_is_current() {
    for (path, bytes) in packed_game() {
        assert_fixture_is(&format!("packed/{path}"), &bytes);
    }
}

#[test]
fn every_command_takes_a_game_and_a_released_mod() {
    let folder = Folder::fixture("packed");
    folder.write("Loose/GOTHIC.DAT", compile_content(&content()));
    folder.write("Loose/old.dat", compile_content(&content()));
    let inputs = [
        (".", 30),
        ("Data/Scripts.vdf", 30),
        ("Data/Anims.vdf", 30),
        ("Loose/GOTHIC.DAT", 30),
        ("Loose/old.dat", 30),
        ("Loose", 30),
        ("Data/ModVDF/Boss.mod", 35),
        ("System/Boss.ini", 35),
    ];
    for (path, strength) in inputs {
        assert_eq!(
            beast(&folder, path, "Boar"),
            json!([strength, 80, 27, [0.2]]),
            "{path}"
        );
        assert_eq!(folder.show(path)["tactics"][0]["index"], 27, "{path}");
        folder
            .run(&["check", path, "--fail-on", "warning"])
            .exits(0);
        assert_has(
            &folder.run(&["report", path]).exits(0).stdout,
            &["Keiler", "Wächter"],
        );
        folder
            .run(&["diff", ".", path])
            .exits(i32::from(strength != 30));
    }
}

#[test]
fn diff_tells_what_a_mod_changes_wherever_it_lies() {
    let folder = with_game(&[]);
    std::fs::rename(
        folder.path("game/Data/ModVDF/Boss.mod"),
        folder.path("Boss.mod"),
    )
    .unwrap();
    let changes = folder
        .run(&["diff", "game", "Boss.mod", "--format", "json"])
        .exits(1)
        .json();
    let changes = texts(&changes["changes"], "/text").join("\n");
    assert_has(&changes, &["30 → 35", "BOSS"]);
    assert_eq!(changes.lines().count(), 2, "{changes}");
}

#[test]
fn an_ini_is_a_mods_only_if_it_names_archives() {
    let folder = Folder::fixture("packed");
    folder.write("System/Mine.ini", "[misc]\nmax_taunts=0\n");
    assert!(folder.show("System/Mine.ini")["npcs"].is_null());

    folder.write(
        "System/Mine.ini",
        "\u{feff}[ files ] ; what to load\n vdf = Other.mod  BOSS.MOD ; two\n",
    );
    let run = folder.run(&["show", "System/Mine.ini"]).exits(2);
    assert_has(&run.stderr, &["Other.mod can't be read"]);
    let later = [
        ("BOAR.MSB", model(20, "10")),
        ("GOTHIC.DAT", compile_content(&content())),
    ];
    for (time, strength) in [(5, 35), (7, 30)] {
        folder.write(
            "Data/ModVDF/Other.mod",
            archive(&later, Packing::Plain, time),
        );
        assert_eq!(
            beast(&folder, "System/Mine.ini", "Boar"),
            json!([strength, 80, 27, [0.4]])
        );
    }
}

#[test]
fn a_name_in_a_mods_ini_that_gives_no_archive_is_an_error() {
    let folder = Folder::fixture("packed");
    for name in ["\"Boss.mod\"", "Boss", "Boss.mod,", ".."] {
        folder.write("System/Boss.ini", format!("[FILES]\nVDF={name}\n"));
        let run = folder.run(&["diff", ".", "System/Boss.ini"]).exits(2);
        assert_has(&run.stderr, &[name, "can't be read"]);
    }
}

#[test]
fn the_mods_model_comes_first_then_the_latest_archives_then_a_loose_one() {
    let folder = with_game(&[("Gothic.src", "Boss.d"), ("Boss.d", BOSS)]);
    let hits = || beast(&folder, "mod", "Boss")[3][0].clone();
    let packed = |time| archive(&[("BOAR.MSB", model(20, "10"))], Packing::Plain, time);
    folder.write("game/Data/A_Old.vdf", packed(4));
    assert_eq!(hits(), 0.2);
    folder.write("game/Data/Z_New.VDF", packed(6));
    assert_eq!(hits(), 0.4);
    folder.write("game/_work/Data/Anims/_compiled/Boar.msb", model(20, "15"));
    assert_eq!(hits(), 0.4);
    folder.write("mod/Anims/_compiled/Boar.msb", model(20, "15"));
    assert_eq!(hits(), 0.6);
    let script = "ani (\"s_FistAttack\" 1 \"\" 0 0 M. \"a.asc\" F 1 20) *eventTag (0 \"DEF_OPT_FRAME\" \"20\")";
    folder.write("mod/Anims/Boar.mds", script);
    assert_eq!(hits(), 0.8);
}

#[test]
fn a_partial_mod_gets_what_it_lacks_from_the_game() {
    let own = BOAR.replace("30", "33") + BOSS;
    for has_sources in [false, true] {
        // With the game's list, with a list of its own scripts, and with the game's class among them.
        for (list, base) in [(LIST, false), ("Npc\\Boar.d", false), (LIST, true)] {
            let folder = with_game(&[("Gothic.src", list), ("Npc/Boar.d", &own)]);
            if base {
                folder.write("mod/Base.d", BASE);
            }
            if has_sources {
                add_sources(&folder);
            }
            assert_eq!(names(&folder, "mod"), ["BOAR", "BOSS", "GUARD", "PC_HERO"]);
            assert_eq!(beast(&folder, "mod", "Boar"), json!([33, 80, 27, [0.2]]));
            assert_eq!(beast(&folder, "mod", "Boss"), json!([300, 80, 27, [0.2]]));
            assert_eq!(npc(&folder, "mod", "Guard")["weapon"]["damage"], 50);
            assert_eq!(findings(&folder, "mod"), [""; 0]);
            assert_eq!(
                folder.show("mod")["tactics"][0]["names"],
                json!(["FAI_BOAR"])
            );
        }
    }
}

#[test]
fn a_mod_inside_the_game_needs_no_setting() {
    let folder = Folder::fixture("packed");
    folder.write("My mods/Boss/Gothic.src", "Boss.d");
    folder.write("My mods/Boss/Boss.d", BOSS);
    assert_has(
        &folder.run(&["diff", ".", "My mods"]).exits(1).stdout,
        &["Boss"],
    );
    for place in ["_work/Data/Scripts/Content", "My mods/Boss"] {
        folder.write(&format!("{place}/Gothic.src"), LIST);
        folder.write(&format!("{place}/Npc/Boss.d"), BOSS);
        assert_eq!(beast(&folder, place, "Boss"), json!([300, 80, 27, [0.2]]));
        assert_has(
            &folder.run(&["show", place]).stderr,
            &["GOTHIC.DAT in Scripts.vdf"],
        );
    }
}

#[test]
fn a_mods_script_replaces_the_games_whole() {
    let folder = with_game(&[("Gothic.src", LIST), ("npc/BOAR.D", BOSS)]);
    add_sources(&folder);
    assert_eq!(names(&folder, "mod"), ["BOSS", "GUARD", "PC_HERO"]);
}

#[test]
fn a_whole_mod_gets_none_of_the_games_npcs() {
    let list = format!("{LIST}Mine\\*.d\n");
    let folder = with_game(&[
        ("Gothic.src", LIST),
        ("Base.d", BASE),
        ("Items/None.d", ""),
        ("Helpers.d", HELPERS),
        ("Npc/Boss.d", BOSS),
    ]);
    assert_eq!(names(&folder, "mod"), ["BOSS"]);
    add_sources(&folder);
    folder.write("mod/Gothic.src", list);
    assert_eq!(names(&folder, "mod"), ["BOSS"]);
}

#[test]
fn a_partial_fight_list_gets_the_games_tactics() {
    let gap = "instance FA_MY_W_FOCUS_28 (C_FightAI) { move[1] = MOVE_RUN; };";
    let folder = with_game(&[
        ("Fight.src", "_intern\\Fight.d\nFAI\\*.d\n"),
        ("FAI/FAI_New.d", &tactic(28, 1)),
    ]);
    let numbers = || {
        Value::from_iter(
            items(&folder.show("mod")["tactics"])
                .iter()
                .map(|tactic| tactic["index"].clone()),
        )
    };
    assert_eq!(numbers(), json!([27, 28]));
    folder
        .run(&["check", "mod", "--fail-on", "warning"])
        .exits(0);

    add_sources(&folder);
    folder.write(&format!("{SOURCES}/_intern/Fight.d"), FIGHT_D);
    folder.write(
        &format!("{SOURCES}/FAI/FAI_Boar.d"),
        tactic(27, 1) + &gap.replace("28", "29"),
    );
    assert_eq!(numbers(), json!([27, 28, 29]));
    folder
        .run(&["check", "mod", "--fail-on", "warning"])
        .exits(0);
    folder.write("mod/FAI/FAI_New.d", gap);
    assert_has(
        &findings(&folder, "mod").join("\n"),
        &["slot-gap in mod/FAI/FAI_New.d"],
    );
}

#[test]
fn nothing_of_the_game_is_written() {
    let folder = with_game(&[
        ("Gothic.src", LIST),
        (
            "Npc/Boss.d",
            "instance Boss (Beast) { fight_tactic = FAI_BOAR; };",
        ),
    ]);
    add_sources(&folder);
    folder.write("mod/Fight.src", "_intern\\Fight.d\nFAI\\*.d\n");
    folder.write("mod/FAI/FAI_New.d", tactic(28, 1));
    folder.write(&format!("{SOURCES}/_intern/Fight.d"), FIGHT_D);
    let untidy = "instance   FA_MY_W_FOCUS_27 (C_FightAI) {\nmove[0] = MOVE_RUN;   \nmove[0] = MOVE_RUN;\nmove[2]=MOVE_RUN; };";
    folder.write(&format!("{SOURCES}/FAI/FAI_Boar.d"), untidy);
    let game = || {
        Vec::from_iter(
            folder
                .files()
                .iter()
                .filter(|path| path.starts_with("game"))
                .map(|path| folder.bytes(path)),
        )
    };
    let before = game();
    for path in [
        "mod",
        "mod/Fight.src",
        "game/Data/ModVDF/Boss.mod",
        "game/System/Boss.ini",
    ] {
        folder.run(&["check", path, "--fix", "--unsafe-fixes"]);
        folder.run(&["fmt", path]);
    }
    assert!(game() == before);

    let mut client = Client::start(&folder);
    for (path, place) in [
        ("mod/Npc/Boss.d", "instance B$0oss"),
        ("mod/FAI/FAI_New.d", "FA_MY_W_$0FOCUS"),
    ] {
        client.open(path);
        let at = client.at(path, place);
        let range = json!({"start": at["position"], "end": at["position"]});
        let params = json!({"textDocument": at["textDocument"], "range": range, "context": {"diagnostics": []}});
        for action in items(&client.request("textDocument/codeAction", params)) {
            let action = client.request("codeAction/resolve", action.clone());
            assert!(!action["edit"].to_string().contains("/game/"), "{action}");
        }
    }
    let refusal = client
        .rename("mod/Npc/Boss.d", "FAI_$0BOAR", "FAI_PIG")
        .unwrap_err();
    assert_has(&refusal, &["game's"]);
}

#[test]
fn an_editor_says_where_a_thing_is_from_and_opens_no_compiled_file() {
    let boss = "instance Boss (Beast) { attribute[ATR_STRENGTH] = 300; };\nfunc void Place () { Wld_InsertNpc (Boar, \"WP\"); };";
    let folder = with_game(&[("Gothic.src", LIST), ("Npc/Boss.d", boss)]);
    let mut client = Client::start(&folder);
    let path = "mod/Npc/Boss.d";
    client.open(path);
    assert_has(
        &client.hover(path, "instance B$0oss"),
        &["80 hit points", "0.20 s"],
    );
    for place in ["(B$0oar", "(B$0east", "ATR_$0STRENGTH"] {
        assert_has(
            &client.hover(path, place),
            &["the game's GOTHIC.DAT in Scripts.vdf"],
        );
        let found = client.ask("definition", path, place);
        assert!(found.is_null() || found == json!([]), "{found}");
    }

    let scripts = [(
        CONTENT_DAT,
        compile_content(&content().replace("= 80", "= 99")),
    )];
    folder.write("game/Data/Update.vdf", archive(&scripts, Packing::Plain, 9));
    client.await_hover(path, "instance B$0oss", "99 hit points");
    folder.write(
        "game/Data/Anims.vdf",
        archive(&[("BOAR.MSB", model(20, "10"))], Packing::Plain, 9),
    );
    client.await_hover(path, "instance B$0oss", "0.40 s");
    assert_has(
        &folder.run(&["report", "mod"]).stdout,
        &["GOTHIC.DAT in Update.vdf"],
    );
}

#[test]
fn a_script_of_the_game_that_is_looked_up_brings_no_findings() {
    let typo = "instance Typo (Beast) { fight_tactic = FAI_BOA; };";
    let folder = with_game(&[("Gothic.src", LIST), ("Npc/Boss.d", BOSS)]);
    add_sources(&folder);
    let [helpers, faulty] = ["Helpers.d", "Npc/Typo.d"].map(|path| format!("{SOURCES}/{path}"));
    folder.write(&faulty, typo);
    let findings_in_game = |opened_folder: &str| {
        let mut client = Client::spawn(&folder, &mut folder.command(BINARY));
        let root = client.uri(opened_folder);
        client.initialize(json!({"capabilities": {}, "rootUri": root}));
        client.open(&helpers);
        assert_has(&client.hover(&helpers, "B_Out$0fit"), &["B_Outfit"]);
        client.rules(&faulty)
    };
    assert_eq!(findings_in_game("mod"), [""; 0]);
    assert_eq!(findings_in_game("game"), ["undeclared-tactic"]);
}

#[test]
fn a_game_dir_without_the_game_is_named() {
    let folder = with_game(&[("Gothic.src", LIST), ("Npc/Boss.d", BOSS)]);
    folder.write("Photos/cat.jpg", "");
    for (name, problem) in [
        ("Nowhere", "there is no such folder"),
        ("Photos", "the game's files aren't in it"),
    ] {
        folder.write("mod/combat-ls.toml", format!("game-dir = '../{name}'"));
        assert_has(&folder.run(&["check", "mod"]).stderr, &[name, problem]);
        let mut client = Client::start(&folder);
        assert_has(&client.hover("mod/Npc/Boss.d", "Bo$0ss"), &[name, problem]);

        let settings = json!({"settings": {"game-dir": folder.path(name)}});
        client.notify("workspace/didChangeConfiguration", settings);
        let shown = client.receive_until_logged("window/showMessage");
        assert_has(&shown["params"]["message"].to_string(), &[name, problem]);
    }
    for right in ["game", "game/Data"] {
        let run = folder.run(&["check", "mod", "--game-dir", right]);
        assert!(!run.stderr.contains("`game-dir`"), "{}", run.stderr);
    }
}

const PATCH: [(&str, &str); 4] = [
    ("Content_G1.src", "Ikarus\nOne.d\n"),
    ("Content_G2.src", "LeGo\nTwo.d\n"),
    (
        "One.d",
        "instance Boss (Beast) { attribute[ATR_STRENGTH] = 1; };",
    ),
    (
        "Two.d",
        "instance Boss (Beast) { attribute[ATR_STRENGTH] = 2; };",
    ),
];

#[test]
fn a_patch_takes_the_lists_of_the_installed_game() {
    let folder = with_game(&PATCH);
    let packed = PATCH.map(|(path, text)| (format!("Ninja/Boss/{path}"), text.into()));
    folder.write("game/Data/Boss.vdf", archive(&packed, Packing::Zipped, 7));
    for path in ["mod", "game/Data/Boss.vdf"] {
        assert_eq!(beast(&folder, path, "Boss"), json!([2, 80, 27, [0.2]]));
        folder
            .run(&["check", path, "--fail-on", "warning"])
            .exits(0);
    }
    assert_has(
        &folder.run(&["show", "game"]).stderr,
        &["patches in Boss.vdf weren't read"],
    );

    let gothic1 = FIGHT_D
        .replace("MOVE_WAIT_LONGER", "OTHER_1")
        .replace("MOVE_WAIT_EXT", "OTHER_2");
    let files = [(FIGHT_DAT, fight_dat(&gothic1))];
    folder.write("game/Data/Update.vdf", archive(&files, Packing::Plain, 9));
    for path in ["mod", "game/Data/Boss.vdf"] {
        assert_eq!(beast(&folder, path, "Boss"), json!([1, 80, 27, [0.2]]));
    }
    folder.write("mod/Content_G2.src", "One.d\n");
    let mut client = Client::start(&folder);
    client.open("mod/One.d");
    assert_has(
        &client.hover("mod/One.d", "instance B$0oss"),
        &["80 hit points"],
    );
}

#[test]
fn a_wildcard_in_a_patchs_list_is_an_error() {
    let folder = with_game(&[
        ("Content_G2.src", "More.src\n"),
        ("More.src", "T??.d\n"),
        PATCH[3],
        ("Fight_G2.src", "FAI_*.d\n"),
    ]);
    folder.write("mod/FAI_Boar.d", tactic(27, 1));
    let expected = [
        "patch-wildcard in mod/Fight_G2.src",
        "patch-wildcard in mod/More.src",
    ];
    assert_eq!(findings(&folder, "mod"), expected);
    folder.run(&["check", "mod"]).exits(1);
}

#[test]
fn scripts_in_autorun_are_said_to_be_left_out() {
    let folder = with_game(&[("Gothic.src", "Boss.d"), ("Boss.d", BOSS)]);
    folder.write("game/System/Autorun/Plugin.dll", "");
    assert!(!folder.run(&["show", "game"]).stderr.contains("Autorun"));
    folder.write("game/System/Autorun/Harder.d", BOSS);
    for arguments in [
        &["show", "game"][..],
        &["check", "mod"],
        &["diff", "game", "mod"],
    ] {
        assert_has(
            &folder.run(arguments).stderr,
            &["System/Autorun weren't read: Harder.d"],
        );
    }
    assert_has(&folder.run(&["report", "game"]).stdout, &["Harder.d"]);
}

#[test]
fn the_other_gothic_is_passed_over() {
    let gothic1 = BASE.replace("hitChance[5], ", "");
    let scripts = [
        ("Gothic.src", "*.d"),
        ("A.d", &gothic1),
        ("B.d", HELPERS),
        ("C.d", BOSS),
    ];
    let folder = with_game(&scripts);
    assert_eq!(beast(&folder, "mod", "Boss"), json!([300, 80, 27, null]));
    assert_has(
        &folder.run(&["show", "mod"]).stderr,
        &["isn't the Gothic that this mod is for"],
    );
    folder.write(
        "mod/combat-ls.toml",
        "game-dir = '../game'\ngame = 'gothic2'",
    );
    assert_eq!(beast(&folder, "mod", "Boss"), json!([300, 80, 27, [0.2]]));
}

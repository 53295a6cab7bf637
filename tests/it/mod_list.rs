//! Several mods over one original, as `Mod List.txt` stacks them, and the manager's other files.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::game_files::{guard, install, rgm, rtx, sfx};
use crate::support::*;

const LIST: &str = "Mod List.txt";
const ORIGINAL: &str = "Game/backup/COMBAT.INI";
const HARDER: &str = "Mods/Harder Guards/INI Changes.txt";
const EASY: &str = "Mods/Easy Mode/INI Changes.txt";
const KICK: &str = "Mods/Guard Kick/INI Changes.txt";
const ADD_ON: &str = "Mods/Kick Combo/INI Changes.txt";

fn stack() -> Folder {
    Folder::fixture("redguard/stack")
}

#[track_caller]
fn damages(folder: &Folder, path: &str) -> Value {
    let shown = folder.show(path);
    items(&shown["attacks"])
        .iter()
        .map(|attack| attack["damage"].clone())
        .collect()
}

#[track_caller]
fn rules_of(folder: &Folder, path: &str) -> Vec<String> {
    texts(
        &folder.run(&["check", path, "--format", "json"]).json(),
        "/rule",
    )
}

#[test]
fn enabled_mods_apply_from_the_top_down() {
    let folder = stack();
    assert_eq!(damages(&folder, LIST), json!([4, 3, 12, 15, 6, 5, 17]));
    assert_eq!(damages(&folder, "."), damages(&folder, LIST));
    assert_eq!(damages(&folder, KICK), json!([4, 9, 12, 21, 6, 5]));
    folder.write(LIST, "true\tEasy Mode\r\n\r\nTRUE\tharder guards \r\n");
    assert_eq!(damages(&folder, LIST), json!([4, 9, 12, 21, 6]));
    folder.write(LIST, "");
    folder.run(&["diff", ORIGINAL, LIST]).exits(0);
}

#[test]
fn diff_and_report_take_the_list() {
    let folder = stack();
    assert_has(
        &folder.run(&["diff", ORIGINAL, LIST]).exits(1).stdout,
        &[
            "attack01 damage 6 → 3",
            "attack06 is new: combo of 2, damage 17",
            "kik1 \"Mind my boot!\"",
        ],
    );
    assert_has(
        &folder.run(&["report", LIST]).exits(0).stdout,
        &[
            "the original with Harder Guards, Guard Kick, Kick Combo and Easy Mode",
            "set by Harder Guards and Easy Mode",
            "2 warnings",
            "patch-conflict, Easy Mode/INI Changes.txt:4",
        ],
    );
}

#[test]
fn an_add_on_is_checked_over_the_mods_before_it() {
    let folder = stack();
    assert!(rules_of(&folder, ADD_ON).is_empty());
    for list in [
        "false\tGuard Kick\ntrue\tKick Combo",
        "true\tKick Combo\ntrue\tGuard Kick",
    ] {
        folder.write(LIST, list);
        assert_eq!(rules_of(&folder, ADD_ON), ["scan-cutoff"], "{list}");
    }
    folder.write(LIST, "true\tGuard Kick\nfalse\tKick Combo");
    assert!(rules_of(&folder, ADD_ON).is_empty());
}

#[test]
fn both_sides_of_a_conflict_hear_who_wins() {
    let folder = stack();
    let findings = folder
        .run(&["check", LIST, "--format", "json"])
        .exits(0)
        .json();
    assert_eq!(findings, folder.findings());
    expect![[r#"
        The mod Harder Guards also sets `damage` of [attack01], to 9. Easy Mode wins, because it is lower in Mod List.txt, so the game gets 3. If that is wrong, change the order of the mods.
        The mod Easy Mode also sets `damage` of [attack01], to 3. Easy Mode wins, because it is lower in Mod List.txt, so the game gets 3. To keep this value, change the order of the mods."#]].assert_eq(&texts(&findings, "/message").join("\n"));

    folder.replace(EASY, "damage = 3", "damage = 09");
    assert_eq!(folder.findings(), json!([]));
    folder.replace(EASY, "damage = 09", "Damage = 3");
    assert_eq!(folder.rules(), ["patch-case"]);
    folder.replace(
        EASY,
        "Damage = 3",
        "damage = 3 ; combat-ls: allow(patch-conflict)",
    );
    assert!(rules_of(&folder, EASY).is_empty());
    assert_has(&folder.run(&["report", LIST]).stdout, &["1 warning."]);
}

#[test]
fn the_lists_own_mistakes() {
    let folder = stack();
    folder.write(LIST, "true Easy Mode\ntrue\tGone\nfalse\tGone too\ntrue\tGuard Kick\ntrue\tGuard Kick\ntrue\t../Game\n");
    let messages = texts(&folder.findings(), "/message").join("\n");
    assert_has(
        &messages,
        &[
            "one tab",
            "no mod named `Gone`",
            "turned on twice",
            "no mod named `../Game`",
        ],
    );
    assert!(!messages.contains("Gone too"));
    assert_has(&folder.run(&["show"]).exits(0).stderr, &["are left out"]);
    folder.run(&["check", LIST, "--fix", "--unsafe-fixes"]);
    assert!(folder.read(LIST).starts_with("true\tEasy Mode\n"));
}

#[test]
fn another_programs_list_is_none_of_ours() {
    let folder = Folder::new(&[(LIST, "Skyrim mods that I like\n"), ("COMBAT.INI", "")]);
    assert_eq!(folder.findings(), json!([]));
}

#[test]
fn hover_says_which_mod_set_a_value() {
    let folder = stack();
    let mut client = Client::start(&folder);
    for path in [LIST, HARDER, EASY, ADD_ON] {
        client.open(path);
    }
    assert_has(
        &client.hover(EASY, "damage = $03"),
        &["Set by Easy Mode. Before that, Harder Guards sets 9. The original has 6."],
    );
    assert_has(
        &client.hover(HARDER, "damage = $09"),
        &["Easy Mode is lower", "the game gets 3"],
    );
    assert_has(
        &client.hover(HARDER, "[attack01"),
        &["Easy Mode later sets damage to 3."],
    );
    assert_has(
        &client.hover(ADD_ON, "attack00 = $02"),
        &["In attack02, Harder Guards sets damage to 12."],
    );
    assert_has(
        &client.hover(LIST, "Harder"),
        &["sets 2 values", "but Easy Mode sets 3"],
    );
    assert_has(&client.hover(LIST, "Old Test"), &["turned off"]);

    let targets = [(ADD_ON, "attack01 = $05"), (LIST, "Guard Kick")]
        .map(|(path, at)| client.ask("definition", path, at));
    assert_eq!(
        targets.map(|target| client.places(&target).concat()),
        [
            format!("{KICK}:3: [attack05]"),
            format!("{KICK}:1: COMBAT.INI")
        ]
    );
}

#[test]
fn findings_follow_the_list_and_the_other_patches_as_they_are_typed() {
    let folder = stack();
    let mut client = Client::start(&folder);
    for path in [LIST, HARDER, EASY, ADD_ON] {
        client.open(path);
    }
    assert_eq!(client.rules(HARDER), ["patch-conflict"]);
    client.replace(EASY, "damage = 3", "damage = 9");
    client.await_rules(HARDER, &[]);
    client.replace(LIST, "true\tGuard Kick", "false\tGuard Kick");
    client.await_rules(ADD_ON, &["scan-cutoff"]);
}

#[test]
fn a_patch_renumbers_only_what_it_adds() {
    let folder = stack();
    let mut client = Client::start(&folder);
    client.open(ADD_ON);
    client.open(HARDER);
    assert_has(
        &client.rename(KICK, "[$0attack05", "8").unwrap_err(),
        &["Kick Combo builds on [attack05]"],
    );
    let renamed = client.rename(ADD_ON, "[$0attack06", "7").unwrap();
    assert_eq!(
        renamed[ADD_ON],
        folder.read(ADD_ON).replace("[attack06]", "[attack07]")
    );
    assert_has(
        &client.rename(ADD_ON, "[$0attack06", "5").unwrap_err(),
        &["[attack05] comes from"],
    );
    assert_has(
        &client.rename(HARDER, "[$0attack01", "9").unwrap_err(),
        &["can't renumber"],
    );
}

#[test]
fn a_patch_has_an_outline_a_copy_action_and_indented_completions() {
    let folder = stack();
    folder.write(LIST, "true\tHarder Guards");
    for path in [KICK, ADD_ON] {
        std::fs::remove_file(folder.path(path)).unwrap();
    }
    let mut client = Client::start(&folder);
    client.open(HARDER);
    assert_eq!(
        texts(&client.ask_file("documentSymbol", HARDER), "/name"),
        ["attack01", "attack02"]
    );

    let actions = client.ask("codeAction", HARDER, "[attack02");
    let copied = client.applied(&actions[0]["edit"]).remove(HARDER).unwrap();
    assert_has(&copied, &["damage = 12\r\n  [attack05]\r\n  type = 0\r\n"]);
    folder.write(HARDER, copied);
    assert_eq!(damages(&folder, HARDER), json!([4, 9, 12, 21, 6, 12]));
    assert!(rules_of(&folder, HARDER).is_empty());

    client.replace(HARDER, "damage = 9\r\n", "damage = 9\r\n\r\n");
    let offers = client.complete(HARDER, "damage = 9\r\n$0");
    assert!(offers.len() > 5);
    for (_, text) in offers {
        assert!(text.lines().all(|line| line.starts_with("  ")), "{text:?}");
    }
}

#[test]
fn fmt_evens_out_a_patch_and_keeps_its_indent() {
    let folder = stack();
    folder.run(&["fmt", "--check", "Mods"]).exits(0);
    folder.write(
        EASY,
        "COMBAT.INI\n [attack01] \n  damage = 3\n     force=1\n  arc = 9\nITEM.INI\n    a=1 \n",
    );
    folder.run(&["fmt", EASY]).exits(0);
    assert_eq!(
        folder.read(EASY),
        "COMBAT.INI\n [attack01]\n  damage = 3\n  force = 1\n  arc = 9\nITEM.INI\n    a=1 \n"
    );
}

#[test]
fn the_games_data_comes_from_backup_first_and_sounds_from_the_game() {
    for setting in ["Settings.txt", "combat-ls.toml"] {
        let folder = stack();
        if setting == "combat-ls.toml" {
            folder.write("Settings.txt", "gamePath = Elsewhere");
            folder.write(setting, "game-dir = 'Game'");
        }
        folder.write("Game/COMBAT.INI", "[attack00]\ndamage=77\n");
        folder.write("Game/ENGLISH.RTX", rtx(&[("&004", "Applied")]));
        folder.write("Game/backup/ENGLISH.RTX", rtx(&[("&004", "Original")]));
        folder.write("Game/backup/maps/A.RGM", rgm(&[guard()], true));
        folder.write("Game/sound/MAIN.SFX", sfx(118));
        folder.write(HARDER, "COMBAT.INI\n  [misc]\n  sword_clank_1 = 118\n");
        let shown = folder.show(HARDER);
        assert_eq!(shown["attacks"][0]["damage"], 4);
        assert_eq!(shown["taunts"][0]["subtitle"], "Original");
        assert_eq!(shown["actors"][0]["name"], "GUARD");
        assert_eq!(rules_of(&folder, HARDER), ["unknown-sound"]);
    }
}

#[test]
fn a_game_path_that_leads_nowhere_is_named() {
    let folder = stack();
    folder.write("Settings.txt", "gamePath = C:\\Nowhere\\Redguard\r\n");
    assert_has(
        &folder.run(&["show", LIST]).exits(2).stderr,
        &["gamePath", "Settings.txt", "game-dir"],
    );
}

#[test]
fn a_mods_own_voice_lines_are_known() {
    let folder = stack();
    install(&folder, "Game");
    assert!(rules_of(&folder, KICK).is_empty());
    folder.write(ADD_ON, "COMBAT.INI\n  [taunt01]\n  rtx_label = KIK1\n");
    assert!(rules_of(&folder, ADD_ON).is_empty());
    assert_eq!(
        folder.show(ADD_ON)["taunts"][1]["subtitle"],
        "Mind my boot!"
    );

    folder.write(LIST, "false\tGuard Kick\ntrue\tKick Combo\n");
    assert_eq!(rules_of(&folder, KICK), ["unused-attack"]);
    assert_eq!(rules_of(&folder, ADD_ON), ["unknown-label"]);
}

#[test]
fn too_many_mods_are_refused() {
    let folder = stack();
    let names: Vec<_> = (0..=200).map(|number| format!("Mod {number}")).collect();
    for name in &names {
        folder.write(&format!("Mods/{name}/INI Changes.txt"), "COMBAT.INI\n");
    }
    folder.write(
        LIST,
        names
            .iter()
            .map(|name| format!("true\t{name}\n"))
            .collect::<String>(),
    );
    assert_has(
        &folder.run(&["show", LIST]).exits(2).stderr,
        &["limit of 200"],
    );
}

#[test]
fn names_with_accents_are_found_in_ansi_and_in_utf8() {
    let folder = Folder::new(&[
        (
            "Spiele für alle/backup/COMBAT.INI",
            "[attack00]\ndamage=1\n",
        ),
        (
            "Mods/Stärker/INI Changes.txt",
            "COMBAT.INI\n  [attack00]\n  damage = 2\n",
        ),
    ]);
    for encoding in [encoding_rs::WINDOWS_1252, encoding_rs::UTF_8] {
        folder.write(LIST, encoding.encode("true\tStärker\r\n").0);
        folder.write(
            "Settings.txt",
            encoding.encode("gamePath = Spiele für alle\r\n").0,
        );
        assert_eq!(damages(&folder, LIST), json!([2]));
    }
}

#[test]
fn no_edit_takes_a_number_that_a_later_mod_has() {
    let folder = stack();
    let mut client = Client::start(&folder);
    let actions = client.ask("codeAction", KICK, "[attack05");
    assert_has(&texts(&actions, "/title")[0], &["to attack07"]);
    assert_has(
        &client.rename(KICK, "[attack0$05", "6").unwrap_err(),
        &["Kick Combo"],
    );
    folder.replace(LIST, "true\tKick Combo", "false\tKick Combo");
    let actions = Client::start(&folder).ask("codeAction", KICK, "[attack05");
    assert_has(&texts(&actions, "/title")[0], &["to attack07"]);
}

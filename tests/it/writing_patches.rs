//! Writing a Redguard mod in a stack: completion, the list, and what is said about a mod.

use serde_json::json;

use crate::copies::take;
use crate::stacks::{blamed, patch_of, stack_of};
use crate::support::game_files::install;
use crate::support::*;

const LIST: &str = "Mod List.txt";
const MINE: &str = "Mods/A/INI Changes.txt";

/// What each completion inserts at `$0`, in a first mod with this text. A later one adds attack03.
fn offers(marked: &str) -> Vec<(String, String)> {
    let folder = stack_of(&["", "[attack03]\n...\n"]);
    folder.write(MINE, marked.replace("$0", ""));
    Client::start(&folder).complete(MINE, marked)
}

#[track_caller]
fn offer(marked: &str, label: &str) -> String {
    let all = offers(marked);
    let found = all.iter().find(|(other, _)| other == label);
    found
        .unwrap_or_else(|| panic!("no {label} in {all:?}"))
        .1
        .clone()
}

#[test]
fn an_empty_patch_is_offered_the_files_name() {
    for marked in ["$0", "comb$0", "ITEM.INI\n  a = 1\n$0"] {
        assert_eq!(offer(marked, "COMBAT.INI"), "COMBAT.INI\n  ", "{marked}");
    }
    assert_eq!(offers("ITEM.INI\n  [$0]"), []);
}

#[test]
fn a_line_without_an_indent_gets_completions_that_have_one() {
    for typed in ["[$0]", "[$0", "att$0"] {
        let marked = format!("COMBAT.INI\n  [attack01]\n  force = 1\n{typed}\n");
        assert!(
            offer(&marked, "[attack04]").starts_with("  [attack04]\n  type = "),
            "{typed}"
        );
        assert_eq!(offer(&marked, "[attack00]"), "  [attack00]\n  ");
    }
    assert_eq!(
        offer("COMBAT.INI\n  [attack01]\ndam$0\n", "damage"),
        "  damage = "
    );
}

#[test]
fn a_new_section_gets_a_number_that_no_mod_has() {
    let labels: Vec<_> = offers("COMBAT.INI\n  [attack01]\n  force = 1\n  [$0]")
        .into_iter()
        .map(|(label, _)| label)
        .collect();
    let attacks: Vec<_> = labels
        .iter()
        .filter(|label| label.starts_with("[attack"))
        .collect();
    assert_eq!(
        attacks,
        ["[attack04]", "[attack04] combo", "[attack00]", "[attack02]"]
    );
}

#[test]
fn templates_follow_the_patchs_spacing() {
    for (first, equals) in [
        ("", " = "),
        ("  [attack01]\n  force=1\n", "="),
        ("  [attack01]\n  force = 1\n", " = "),
    ] {
        let template = offer(&format!("COMBAT.INI\n{first}  [$0]"), "[attack04]");
        assert_has(&template, &[&format!("animation{equals}")]);
    }
}

#[test]
fn a_new_attack_can_be_blocked() {
    let folder = Folder::new(&[("COMBAT.INI", "[")]);
    let offers = Client::with(&folder, json!({})).complete("COMBAT.INI", "[$0");
    folder.write("COMBAT.INI", &offers[0].1);
    assert_eq!(folder.findings(), json!([]));
    assert_eq!(
        folder.show(".")["attacks"][0]["moves"][0]["blocked_by"],
        "low"
    );
}

#[test]
fn two_mods_that_add_one_section_are_told_so_once() {
    let first = "[attack03]\ndamage=1\nforce=1\n...\n[attack04]\ntype=2\nnum_attacks=1\nattack00=3";
    let folder = stack_of(&[first, "[attack03]\ndamage=2\nforce=2\n...\n"]);
    assert_eq!(
        blamed(&folder),
        ["A:2 warning patch-conflict", "B:2 warning patch-conflict"]
    );
    assert_has(
        &texts(&folder.findings(), "/message")[0],
        &["The mod B adds [attack03] too", "The values of B win"],
    );

    let mut client = Client::start(&folder);
    let actions = client.ask("codeAction", MINE, "[attack03");
    let fixed = client.applied(&actions[0]["edit"]).remove(MINE).unwrap();
    assert_eq!(
        fixed,
        folder
            .read(MINE)
            .replace("[attack03]", "[attack05]")
            .replace("attack00=3", "attack00=5")
    );
}

#[test]
fn the_note_under_a_conflict_names_the_mod() {
    let folder = stack_of(&["[attack01]\nforce=1", "[attack01]\nforce=2"]);
    assert_eq!(
        texts(&folder.findings(), "/cause/message"),
        ["B wins", "A loses"]
    );
}

#[test]
fn a_copy_that_would_not_load_says_why() {
    for (patch, reason) in [
        (
            "[attack01]\nforce=1\n[attack03]\nforce=1",
            "stops at [attack03]",
        ),
        ("[attack01]\nforce=1\n[atack03]\n", "header is broken"),
        ("[attack01]\ntype=\ndamage=", "Give it a `type` first"),
        (
            "[attack01]\nforce=\u{e4}",
            "`force` of [attack01] is no plain number",
        ),
    ] {
        let folder = stack_of(&[patch]);
        let actions = Client::start(&folder).ask("codeAction", MINE, "[attack01");
        assert_has(
            &actions.to_string(),
            &["Copy to the next free attack", reason],
        );
    }
    let folder = Folder::new(&[(MINE, "COMBAT.INI\n  [attack01]\n  damage = 1\n")]);
    let actions = Client::start(&folder).ask("codeAction", MINE, "[attack01");
    assert_has(&actions.to_string(), &["original COMBAT.INI wasn't found"]);
}

#[test]
fn a_mod_that_is_turned_off_says_so() {
    let folder = stack_of(&["[attack03]\ndamage=9\n...\n"]);
    folder.write(LIST, "false\tA\n");
    let mut client = Client::start(&folder);
    for at in ["[attack03", "damage=$09"] {
        let hover = client.hover(MINE, at);
        assert_has(&hover, &["A is turned off in Mod List.txt"]);
        assert!(!hover.contains("The game loads"), "{hover}");
    }
    let report = folder.run(&["report", MINE]).exits(0);
    assert_has(
        &report.stdout,
        &["With it turned on, Redguard would load 4 attacks"],
    );
    assert_has(&report.stderr, &["A is turned off"]);
}

#[test]
fn a_managers_folder_without_a_list_is_not_taken_for_its_backup() {
    let folder = stack_of(&["[attack01]\ndamage=77", "[attack01]\ndamage=88"]);
    std::fs::remove_file(folder.path(LIST)).unwrap();
    assert_has(
        &folder.run(&["report"]).exits(2).stderr,
        &["has no Mod List.txt", "Name one"],
    );
    std::fs::remove_file(folder.path(&patch_of("B"))).unwrap();
    let report = folder.run(&["report"]).exits(0);
    assert_has(&report.stdout, &["the original with A."]);
    assert_has(&report.stderr, &["there is no Mod List.txt"]);
}

#[test]
fn lines_that_stop_the_manager_are_errors() {
    for (list, line) in [
        ("true\tA\n\n", 2),
        ("\r\ntrue\tA", 1),
        ("true\tA\n  ", 2),
        ("true A", 1),
    ] {
        let folder = stack_of(&[""]);
        folder.write(LIST, list);
        assert_eq!(
            blamed(&folder),
            [format!("list:{line} error mod-list")],
            "{list:?}"
        );
        assert_has(
            &texts(&folder.findings(), "/message")[0],
            &["doesn't start"],
        );
        folder.run(&["check", "--fix", "--unsafe-fixes"]).exits(0);
        assert_eq!(folder.findings(), json!([]), "{list:?}");
    }
}

#[test]
fn a_mark_or_a_space_before_true_turns_a_mod_off() {
    let folder = stack_of(&["[attack01]\ndamage=77"]);
    for (list, cause) in [
        ("\u{feff}true\tA\n", "byte-order mark"),
        (" true\tA\n", "starts with a space"),
    ] {
        folder.write(LIST, list);
        assert_has(
            &texts(&folder.findings(), "/message")[0],
            &["turns this mod off", cause],
        );
        assert_ne!(folder.show(LIST)["attacks"][1]["damage"], 77);
        // An editor hides the mark.
        let findings = Client::start(&folder).open_as(LIST, list.trim_start_matches('\u{feff}'));
        assert_eq!(texts(&findings, "/code"), ["mod-list"]);
    }
    folder.write(LIST, "\u{feff}false\tA\n");
    assert_eq!(folder.findings(), json!([]));
}

#[test]
fn the_list_offers_the_mods_that_it_lacks() {
    let folder = stack_of(&["", ""]);
    folder.write(LIST, "true\tA\n");
    let mut client = Client::start(&folder);
    assert_eq!(
        client.complete(LIST, "A\n$0"),
        [("B".into(), "true\tB".into())]
    );
    assert_eq!(client.complete(LIST, "true\tA$0"), []);
}

/// The guard of the maps has attack 1.
fn with_maps(patches: &[&str]) -> Folder {
    let folder = stack_of(patches);
    install(&folder, "backup");
    folder.replace("backup/COMBAT.INI", "max_taunts=2", "max_taunts=4");
    let defences = marks::ini("[defend00]\n...\n[defend01]\n...\n");
    folder.write(
        "backup/COMBAT.INI",
        folder.read("backup/COMBAT.INI") + &defences,
    );
    folder
}

#[test]
fn the_text_diff_names_the_actors_of_the_maps() {
    let folder = with_maps(&["[attack01]\ndamage=77"]);
    let text = folder.run(&["diff", "backup", MINE]).stdout;
    assert!(text.starts_with("Attacks of GUARD\n"), "{text}");
}

#[test]
fn an_added_attack_that_nobody_uses_gets_a_hint() {
    let attack = "[attack03]\n...\n";
    assert_eq!(blamed(&with_maps(&[attack])), ["A:2 hint unused-attack"]);
    assert!(blamed(&with_maps(&[attack, "[attack02]\nattack00=3"])).is_empty());
    assert!(blamed(&stack_of(&[attack])).is_empty());
}

#[test]
fn a_mods_map_changes_are_said_not_to_be_followed() {
    let folder = with_maps(&["[attack03]\n...\n", ""]);
    folder.write("Mods/B/map changes.txt", "");
    assert!(blamed(&folder).is_empty());
    let note = "doesn't follow the Map Changes.txt of B";
    assert_has(&Client::start(&folder).hover(MINE, "[attack03"), &[note]);
    assert_has(&folder.run(&["report"]).stdout, &[note]);
    assert_has(&folder.run(&["show"]).stderr, &[note]);
    assert_eq!(folder.run(&["check"]).stderr.matches(note).count(), 1);
}

/// The title of each action at a place.
fn titles(folder: &Folder, path: &str, at: &str) -> Vec<String> {
    texts(&Client::start(folder).ask("codeAction", path, at), "/title")
}

#[test]
fn a_new_mod_gets_numbers_that_no_other_has_and_is_told_to_list_itself() {
    let others = "[attack04]\n...\n[taunt01]\n...\n";
    let folder = stack_of(&[
        "[attack01]\nforce=1\n[\n",
        "[attack03]\n...\n",
        others,
        "[attack05]\n...\n",
    ]);
    folder.write(LIST, "true\tB\r\nfalse\tC");
    let mut client = Client::start(&folder);
    let labels: Vec<_> = client
        .complete(MINE, "  [$0\n")
        .into_iter()
        .map(|(label, _)| label)
        .collect();
    assert_has(
        &labels.join("|"),
        &["[attack06]|[attack06] combo|[defend00]|[taunt02]"],
    );
    folder.replace(MINE, "  [\n", "");
    assert_has(&titles(&folder, MINE, "[attack01")[0], &["to attack06"]);

    let hover = Client::start(&folder).hover(MINE, "[attack01");
    assert_has(&hover, &["A isn't in Mod List.txt"]);
    assert!(!hover.contains("The game loads"), "{hover}");
    assert_eq!(blamed(&folder)[0], "A:1 warning unlisted-mod");
    assert_eq!(items(&folder.show(MINE)["attacks"]).len(), 3);
    take(&folder, MINE, "COMBAT.INI", "Add A to Mod List.txt");
    assert_eq!(folder.read(LIST), "true\tB\r\nfalse\tC\r\ntrue\tA\r\n");
    assert!(!blamed(&folder)[0].starts_with("A:"));
}

#[test]
fn an_add_on_is_told_which_mod_has_what_it_lacks() {
    let combo = "type=2\nnum_attacks=1\nattack00=3";
    for (add_on, at) in [("[attack04]", "[attack04"), ("[attack02]", "attack00=3")] {
        for (list, advice, fix) in [
            (
                "false\tA\ntrue\tB\n",
                "A has it, but is turned off",
                "Turn A on",
            ),
            (
                "true\tB\n",
                "A has it, but isn't in Mod List.txt",
                "Add A to",
            ),
        ] {
            let folder = stack_of(&["[attack03]\n...\n", &format!("{add_on}\n{combo}")]);
            folder.write(LIST, list);
            let check = folder.run(&["check", &patch_of("B")]).exits(1).stdout;
            assert_has(&check, &[advice]);
            assert!(!check.contains("placeholder"), "{check}");
            assert_eq!(take(&folder, &patch_of("B"), at, fix), [LIST]);
            folder.run(&["check"]).exits(0);
        }
    }
}

#[test]
fn a_missing_last_attack_gets_a_placeholder_that_can_be_blocked() {
    let patched = stack_of(&["[attack02]\nattack00=3"]);
    let whole = stack_of(&[]);
    whole.replace("backup/COMBAT.INI", "attack00=1", "attack00=3");
    for (folder, path) in [(patched, MINE), (whole, "backup/COMBAT.INI")] {
        take(&folder, path, "attack00=3", "Add a placeholder [attack03]");
        assert_eq!(folder.findings(), json!([]));
        assert_eq!(
            folder.show(path)["attacks"][3]["moves"][0]["blocked_by"],
            "low"
        );
    }
}

#[test]
fn no_combo_is_copied_into_a_gap_that_a_combo_names() {
    let past_the_gap = "[attack02]\nnum_attacks=1\n[attack04]\ntype=2\nnum_attacks=1\nattack00=3";
    for patch in ["[attack02]\nattack00=3", past_the_gap] {
        let actions = Client::start(&stack_of(&[patch])).ask("codeAction", MINE, "[attack02");
        let copy = items(&actions).last().unwrap();
        assert!(copy["edit"].is_null(), "{copy}");
        assert_has(
            &copy.to_string(),
            &["attack03, which is missing and is a step of"],
        );
    }
}

#[test]
fn the_line_of_a_renamed_mod_is_corrected() {
    for (path, at) in [(LIST, "Old name"), (MINE, "COMBAT.INI")] {
        let folder = stack_of(&["", ""]);
        folder.write(LIST, "true\tOld name\ntrue\tB\n");
        take(&folder, path, at, "Change `Old name` to `A`");
        assert_eq!(folder.read(LIST), "true\tA\ntrue\tB\n");
    }
    let folder = stack_of(&[""]);
    folder.write(LIST, "true\tA\ntrue\tGone\n");
    take(&folder, LIST, "Gone", "Remove the line");
    assert_eq!(folder.read(LIST), "true\tA\n");
}

#[test]
fn hover_in_the_original_names_the_mods_that_override_it() {
    let (folder, original) = (Folder::fixture("redguard/stack"), "Game/backup/COMBAT.INI");
    let easy = "Mods/Easy Mode/INI Changes.txt";
    let mut client = Client::in_folder(&folder);
    client.settle();
    client.open(original);
    client.open(easy);
    for at in ["damage=$06", "[attack01"] {
        assert_has(
            &client.hover(original, at),
            &["Easy Mode sets damage to 3."],
        );
    }
    assert!(!client.hover(original, "force=$040").contains("override"));
    client.replace(easy, "damage = 3", "damage = 2");
    assert_has(
        &client.hover(original, "damage=$06"),
        &["sets damage to 2."],
    );
}

#[test]
fn a_new_section_takes_no_line_from_the_one_above() {
    for (step, at, title) in [
        (3, "attack00=3", "Add a placeholder"),
        (0, "[attack02", "Copy"),
    ] {
        let folder = stack_of(&[&format!("[attack02]\nattack00={step}\nnum_attacks=1")]);
        let before = folder.read(MINE);
        take(&folder, MINE, at, title);
        assert!(
            folder.read(MINE).starts_with(&before),
            "{}",
            folder.read(MINE)
        );
    }
}

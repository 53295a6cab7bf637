//! The editor features for COMBAT.INI.

use expect_test::expect;
use serde_json::json;

use crate::support::marks::ini;
use crate::support::*;

const INI: &str = "COMBAT.INI";

const SAMPLE: &str = "
[misc]
...
[attack00]
first_defend_frame=1
defend_duration=3
...
[attack01]
type=2
num_attacks=2
attack00=0
attack01=03
[attack03]
animation=13
damage=8
...
[attack04]
damage=1
[taunt00]
...
[taunt01]
...
[taunt02]
...
[taunt03]
type=3
...";

fn sample() -> Folder {
    Folder::new(&[(INI, &ini(SAMPLE))])
}

fn opened(folder: &Folder) -> Client<'_> {
    let mut client = Client::start(folder);
    client.open(INI);
    client
}

#[test]
fn hover_on_headers() {
    let folder = sample();
    let mut client = Client::with(&folder, json!({}));
    let hovers = [
        "[attack00",
        "[attack01",
        "attack01=$003",
        "[attack04",
        "[taunt01",
        "[taunt03",
    ]
    .map(|at| client.hover(INI, at));
    expect![[r#"
        attack00: melee, damage 6, range 0 to 45000
          plays      anim_attack_1 (group 102)
          hits       ..##....  frames 2 to 3
          blockable  .###....  frames 1 to 3, by the low defence

        The game loads this section. A step of attack01.

        In the original game, this belongs to Cyrus (early).
        ---
        attack01: combo of 2, damage 14, range 0 to 45000
          1  attack00  anim_attack_1    damage 6  ..##.....  low block
          2  attack03  anim_attack_low  damage 8  ..##.....  low block

        The game loads this section.

        In the original game, this belongs to Cyrus (early).
        ---
        attack03: melee, damage 8, range 0 to 45000
          plays      anim_attack_low (group 110)
          hits       ..##.....  frames 2 to 3
          blockable  #########  frames 0 to 8, by the low defence

        Does not load: past the scan cutoff, since there is no attack02. A combo probably still plays it, but no actor can select it. A step of attack01.

        As a later step, it has the range and elevation of the combo's first step.

        In the original game, this belongs to Cyrus (early).
        ---
        attack04: melee, damage 1, range 0 to 0
          plays  anim_fight_turn_right (group 97)
          hits   ........  never

        Does not load: past the scan cutoff, since there is no attack02.

        In the original game, this belongs to Cyrus (early).
        ---
        taunt01: begin combat, &004
          18.75%  for Cyrus in the original game, taunts 0 to 49

        The game loads this section. Said as a fight begins.

        In the original game, this belongs to Cyrus.
        ---
        taunt03: hit opponent, &004
          probably 26.14%  for Cyrus in the original game, taunts 0 to 49

        The game loads this section. Said after hitting the opponent.

        In the original game, this belongs to Cyrus."#]].assert_eq(&hovers.join("\n---\n"));
}

#[test]
fn hover_on_keys_and_values() {
    let folder = sample();
    let mut client = opened(&folder);
    assert_has(
        &client.hover(INI, "animation=$05"),
        &["```text\nanimation = 5 → group 102, anim_attack_1  (5 + 97)\n```"],
    );
    assert_has(
        &client.hover(INI, "animation=13"),
        &["anim_attack_low", "calls this value anim_fight_low"],
    );
    assert_has(&client.hover(INI, "arc=$0"), &["45°"]);
    assert_has(
        &client.hover(INI, "node_timer"),
        &["10.00 s", "The original game has 120"],
    );
    assert_has(&client.hover(INI, "damage=1"), &["does not load"]);
    for line in folder.read(INI).lines() {
        assert_ne!(client.hover(INI, line), "", "{line}");
        assert_ne!(client.hover(INI, &format!("{line}$0")), "", "{line}");
    }
}

#[test]
fn half_typed_text_keeps_hover_and_other_findings() {
    let folder = sample();
    let mut client = opened(&folder);
    client.replace(INI, "[attack00]\n", "[att\n[attack00]\nele\n");
    assert_has(&client.hover(INI, "animation=5"), &["102"]);
    assert_eq!(
        client.rules(INI),
        [
            "malformed-line",
            "malformed-line",
            "combo-past-cutoff",
            "scan-cutoff",
            "unloaded-section"
        ]
    );
    assert_eq!(client.diagnostics(INI)[4]["tags"], json!([1]));
}

#[test]
fn steps_and_attacks_lead_to_each_other() {
    let folder = sample();
    let mut client = opened(&folder);
    let definition = client.ask("definition", INI, "attack01=$003");
    assert_eq!(client.places(&definition), ["COMBAT.INI:30: [attack03]"]);
    let references = client.ask("references", INI, "[attack03");
    assert_eq!(
        client.places(&references),
        ["COMBAT.INI:30: [attack03]", "COMBAT.INI:29: 03"]
    );
    assert_eq!(
        items(&client.ask("documentHighlight", INI, "attack01=$003")).len(),
        2
    );
    let lenses = client.ask_file("codeLens", INI);
    assert_eq!(
        texts(&lenses, "/command/title"),
        ["used by 1 combo: attack01"; 2]
    );
    assert_eq!(
        client.places(&lenses[1]["command"]["arguments"][2]),
        ["COMBAT.INI:29: 03"]
    );
}

#[test]
fn keys_complete_if_they_fit_and_are_not_set() {
    let folder = sample();
    let mut client = opened(&folder);
    client.replace(INI, "attack01=03\n", "attack01=03\nat\n");
    client.replace(INI, "[attack00]\n", "[attack00]\n\n");
    let keys = |client: &mut Client, at| -> Vec<_> {
        client
            .complete(INI, at)
            .into_iter()
            .filter(|(label, _)| !label.starts_with('['))
            .map(|(_, text)| text)
            .collect()
    };
    assert_eq!(keys(&mut client, "\nat$0\n"), ["attack02="]);
    assert_eq!(
        keys(&mut client, "[attack00]\n$0"),
        [
            "arc_center=",
            "elevation=",
            "col_vertex=",
            "col_sphere_size="
        ]
    );
    client.replace(INI, "\nat\n", "\n; at\n");
    assert!(client.complete(INI, "; at$0").is_empty());
}

#[test]
fn values_complete_by_name_and_insert_the_number() {
    let folder = sample();
    let mut client = opened(&folder);
    client.replace(INI, "damage=1\n", "elevation = ab\nattack00=\n");
    let cases = [
        ("animation=$05", "anim_attack_1", "5"),
        ("animation=$05", "anim_attack_jump_up", "-43"),
        ("type=$02", "stab", "3"),
        ("defense=$0", "high", "4"),
        ("= ab$0", "above", "1"),
        ("type=$03", "death", "6"),
        ("attack00=$0\n", "attack03", "3"),
    ];
    for (at, label, text) in cases {
        assert!(
            client
                .complete(INI, at)
                .contains(&(label.into(), text.into())),
            "{label}"
        );
    }
    let steps = client.ask("completion", INI, "attack00=$0\n")["items"].clone();
    assert_eq!(steps[1]["detail"], "melee, damage 8, range 0 to 45000");
    assert_has(
        steps[1]["documentation"]["value"].as_str().unwrap(),
        &["anim_attack_low"],
    );
}

#[test]
fn the_next_free_section_completes_with_or_without_snippets() {
    let folder = Folder::new(&[(
        INI,
        &(ini("[attack00]\n...").replace('=', " = ") + "[").replace('\n', "\r\n"),
    )]);
    assert_has(
        &opened(&folder).complete(INI, "\n[$0")[0].1,
        &["[attack01]\ntype = ${1:0}\n"],
    );
    let plain = Client::with(&folder, json!({})).ask("completion", INI, "\n[$0")["items"].clone();
    assert_eq!(
        texts(&plain, "/label"),
        [
            "[attack01]",
            "[attack01] combo",
            "[defend00]",
            "[taunt00]",
            "[misc]"
        ]
    );
    let text = folder.read(INI);
    for item in &items(&plain)[..3] {
        folder.write(INI, apply(&text, &json!([item["textEdit"]])));
        assert_eq!(folder.findings(), json!([]));
    }
}

#[test]
fn inlay_hints() {
    let folder = sample();
    let hints = texts(&opened(&folder).ask_file("inlayHint", INI), "/label");
    expect!["melee | → anim_attack_1 (group 102) | low | damage 14, range 0 to 45000 | combo | anim_attack_1, damage 6 | anim_attack_low, damage 8 | → anim_attack_low (group 110) | melee | low | begin combat | begin combat | begin combat | hit opponent"].assert_eq(&hints.join(" | "));
}

#[test]
fn outline_symbols_and_folds() {
    let folder = Folder::fixture("redguard/clean");
    let mut client = opened(&folder);
    let outline = client.ask_file("documentSymbol", INI);
    assert_eq!(
        texts(&outline, "/name"),
        ["misc", "Attacks", "Defences", "Taunts"]
    );
    let cyrus = &outline[1]["children"][0];
    assert_eq!(
        (&outline[1]["detail"], &cyrus["name"]),
        (&json!("89 of 89 load"), &json!("Cyrus (early)"))
    );
    assert_eq!(
        cyrus["children"][9]["detail"],
        "combo of 2, damage 14, range 0 to 45000"
    );
    assert_eq!(
        texts(
            &client.request("workspace/symbol", json!({"query": "ogre"})),
            "/name"
        ),
        ["Ogre", "attack53"]
    );
    let flat = Client::with(&folder, json!({})).ask_file("documentSymbol", INI);
    assert_eq!(
        (&flat[3]["name"], &flat[3]["containerName"]),
        (&json!("attack00"), &json!("Cyrus (early)"))
    );
    let folds = client.ask_file("foldingRange", INI);
    // Sticky scroll takes each fold's first line for a heading, so no fold may hold another.
    assert_eq!(items(&folds).len(), 1 + 89 + 5 + 379);
    for pair in items(&folds).windows(2) {
        assert!(
            pair[0]["endLine"].as_u64() < pair[1]["startLine"].as_u64(),
            "{pair:?}"
        );
    }
}

#[test]
fn semantic_tokens_tell_kinds_of_value_and_unloaded_sections() {
    let folder = sample();
    let tokens = Client::tokens(&folder, INI);
    for token in [
        "attack00 class",
        "damage property",
        "6 number",
        "5 enumMember",
        "03 class",
        "&004 string",
        "damage=1 comment",
    ] {
        assert!(tokens.iter().any(|own| own == token), "{token}");
    }
}

#[test]
fn renumbering_moves_or_swaps_and_steps_follow() {
    let folder = sample();
    let (mut client, text) = (opened(&folder), folder.read(INI));
    assert_eq!(
        slice(&text, &client.ask("prepareRename", INI, "[attack03")),
        "attack03"
    );
    let moved = text
        .replace("[attack03]", "[attack02]")
        .replace("=03", "=02");
    assert_eq!(
        client.rename(INI, "[attack03", "attack2").unwrap()[INI],
        moved
    );
    let swapped = text
        .replace("[attack03]", "[x]")
        .replace("[attack00]", "[attack03]")
        .replace("[x]", "[attack00]");
    assert_eq!(
        client.rename(INI, "attack01=$003", "0").unwrap()[INI],
        swapped.replace("attack00=0\nattack01=03", "attack00=3\nattack01=00")
    );
    assert_has(
        &client.rename(INI, "[attack03", "taunt05").unwrap_err(),
        &["not a number"],
    );
    client.replace(INI, "attack00=0\n", "");
    assert_has(
        &client.rename(INI, "[attack00", "9").unwrap_err(),
        &["plays attack00 without naming it"],
    );
}

#[test]
fn a_client_without_versioned_edits_gets_plain_ones() {
    let folder = sample();
    let mut client = Client::with(&folder, json!({}));
    let mut params = client.at(INI, "[taunt03");
    params["newName"] = "9".into();
    let edit = client.request("textDocument/rename", params);
    assert_eq!(
        (
            &edit["changes"][client.uri(INI)][0]["newText"],
            edit.get("documentChanges")
        ),
        (&json!("09"), None)
    );
}

#[test]
fn a_step_past_the_cutoff_offers_to_fix_the_cutoff() {
    let folder = sample();
    let mut client = opened(&folder);
    let actions = client.ask("codeAction", INI, "attack01=$003");
    assert_eq!(
        texts(&actions, "/title"),
        [
            "Add a placeholder [attack02]",
            "Allow `combo-past-cutoff` here",
            "Copy to the next free attack (attack01 to attack02)"
        ]
    );
    folder.write(INI, &client.applied(&actions[0]["edit"])[INI]);
    assert_eq!(folder.rules(), ["missing-field"]);
}

#[test]
fn a_copy_takes_the_next_free_number_and_loads() {
    let folder = Folder::fixture("redguard/clean");
    for (at, number) in [("[attack04", 4), ("num_attacks", 9)] {
        let mut client = opened(&folder);
        let actions = client.ask("codeAction", INI, at);
        assert_has(
            &texts(&actions, "/title").concat(),
            &["Copy to the next free attack"],
        );
        let copy = Folder::new(&[(INI, &client.applied(&actions[0]["edit"])[INI])]);
        assert_eq!(copy.findings(), json!([]));
        let attacks = &copy.show(INI)["attacks"];
        for key in ["type", "damage", "min_range", "max_range"] {
            assert_eq!(attacks[89][key], attacks[number][key]);
        }
        assert!(!copy.read(INI).replace("\r\n", "").contains('\n'));
    }
}

#[test]
fn no_copy_is_made_that_would_not_load() {
    for rest in [
        "[attack01]\narc=1",
        "[atack01]\n...",
        "[taunt00]\nattack01]",
    ] {
        let folder = Folder::new(&[(INI, &ini(&format!("[attack00]\n...\n{rest}")))]);
        let actions = opened(&folder).ask("codeAction", INI, "[attack00");
        assert_has(&actions.to_string(), &["Copy", "Fix that first"]);
        assert!(actions[0]["edit"].is_null(), "{rest}");
    }
}

#[test]
fn a_value_that_is_there_hides_no_other() {
    let folder = sample();
    let list = opened(&folder).ask("completion", INI, "animation=$013");
    assert_eq!(list["items"][0]["label"], "anim_attack_low");
    let filters = texts(&list["items"], "/filterText");
    assert!(filters.len() > 70 && filters.iter().all(|filter| filter.starts_with("13")));
}

#[test]
fn no_fix_copies_a_huge_indent() {
    let sections: String = (1..500)
        .map(|number| format!("[attack{number:02}]\n"))
        .collect();
    let text = format!("[attack00]\n{}type=0\n{sections}", " ".repeat(50_000));
    let folder = Folder::new(&[(INI, &text)]);
    folder.run(&["check", "--fix", "--unsafe-fixes", "--format", "concise"]);
    assert!((text.len() + 1..250_000).contains(&folder.bytes(INI).len()));
}

#[test]
fn taking_a_key_opens_its_values_where_the_editor_can() {
    let folder = Folder::new(&[(INI, "[attack00]\n\n")]);
    for (editor, command) in [
        ("Visual Studio Code", "editor.action.triggerSuggest"),
        ("Neovim", ""),
    ] {
        let mut client = Client::spawn(&folder, &mut folder.command(BINARY));
        client.initialize(json!({"capabilities": {}, "clientInfo": {"name": editor}}));
        let list = client.ask("completion", INI, "]\n$0");
        assert_eq!(
            texts(&list["items"], "/label")[..3],
            ["type", "animation", "min_range"]
        );
        assert_eq!(
            texts(&list["items"], "/command/command")[..3],
            [command, command, ""]
        );
    }
}

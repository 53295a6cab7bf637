//! The editor features for Fight-AI scripts and their lists.

use expect_test::expect;
use serde_json::json;

use crate::support::generate::FIGHT_D;
use crate::support::*;

const A: &str = "FAI/A.d";
const B: &str = "FAI/B.d";

const SCRIPT_A: &str = "\
prototype Base (C_FightAI) { move[0] = MOVE_RUN; };
instance FA_MY_W_FOCUS_17 (C_FightAI)
{
  move[0] = MOVE_WAIT;
  move[1] = MOVE_STRAFE;
  move[2] = MOVE_WAIT;
  move[3] = MOVE_WAIT;
  move[4] = MOVE_ATTACK;
  move[5] = 6;
};
instance FA_ENEMY_PREHIT_17 (Base)
{
  move[1] = MOVE_PARADE;
  move[1] = MOVE_RUNBACK;
  move[3] = MOVE_TURN;
};
";

fn project() -> Folder {
    let script_b = "instance FA_MY_W_FOCUS_3 (C_FightAI) { move[0] = move_wait; };\ninstance FA_MY_G_FOCUS_17 (Base);\n";
    Folder::new(&[
        ("Fight.src", "Fight.d\nFAI\\*.d\n"),
        ("Fight.d", FIGHT_D),
        (A, SCRIPT_A),
        (B, script_b),
    ])
}

fn opened(folder: &Folder) -> Client<'_> {
    let mut client = Client::start(folder);
    client.open(A);
    client
}

#[test]
fn hover() {
    let folder = project();
    let mut client = Client::with(&folder, json!({}));
    let spots = [
        "FA_MY_W_FOCUS_17",
        "FA_ENEMY_PREHIT_17",
        "MOVE_ATTACK",
        "= $06;",
        "MOVE_RUNBACK",
        "MOVE_TURN",
        "Base",
    ];
    expect![[r#"
        Tactic 17, enemy in weapon range and in focus (priority 2)
          wait 200 ms  ███     1/2
          attack       ██      1/3
          strafe       █       1/6

        "wait 200 ms": In OpenGothic it jumps back from a very close enemy, as its author saw the original do.

        If it is empty, the NPC stands still; in OpenGothic the NPC goes on to its next situation.
        ---
        Tactic 17, enemy about to hit (priority 1)
          run        ███     1/2
          back away  ███     1/2

        Never picked, because slot 2 is empty: turn in slot 3.

        "back away": In OpenGothic it does nothing.

        If it is empty, the NPC stands still; in OpenGothic the NPC goes on to its next situation.
        ---
        MOVE_ATTACK = 6 → attack
          picked 1/3 of the time here: it has 2 of 6 slots

        Strikes one blow, or a storm attack when moving.
        ---
        6 → attack
          picked 1/3 of the time here: it has 2 of 6 slots

        Strikes one blow, or a storm attack when moving.
        ---
        MOVE_RUNBACK = 2 → back away
          picked 1/2 of the time here: it has 1 of 2 slots

        Backs away.

        In OpenGothic it does nothing.
        ---
        MOVE_TURN = 4 → turn
          never picked: the engine stops reading before this slot

        Turns to face the enemy.

        In OpenGothic it runs at an enemy outside weapon range, and jumps back from a very close one.
        ---
        prototype Base
          run  ██████  always"#]]
    .assert_eq(&spots.map(|at| client.hover(A, at)).join("\n---\n"));
    assert_has(
        &client.hover("Fight.d", "MAX_FIGHTAI"),
        &["MAX_FIGHTAI = 50", "OpenGothic"],
    );
    assert_has(
        &client.hover("Fight.d", "MOVE_WAIT_LONGER"),
        &["400 ms", "In OpenGothic it waits 300 ms"],
    );
    assert_has(&client.hover("Fight.src", "FAI\\"), &["matches 2 files"]);
}

#[test]
fn half_typed_text_keeps_hover() {
    let folder = project();
    let mut client = opened(&folder);
    client.replace(A, "move[3] = MOVE_TURN;\n};", "move[3");
    assert_has(&client.hover(A, "FA_MY_W_FOCUS_17"), &["1/2", "1/3", "1/6"]);
    assert_has(&client.hover(A, "MOVE_PARADE"), &["Blocks"]);
    assert_has(
        &client.hover(A, "FA_ENEMY"),
        &["enemy about to hit", "moves unknown"],
    );
}

#[test]
fn definitions_cross_files() {
    let folder = project();
    let mut client = opened(&folder);
    let mut definition = |path, at| {
        let locations = client.ask("definition", path, at);
        client.places(&locations)
    };
    assert_eq!(definition(B, "move_wait"), ["Fight.d:9: MOVE_WAIT"]);
    assert_eq!(definition(A, "C_FightAI"), ["Fight.d:13: C_FightAI"]);
    assert_eq!(definition(B, "Base"), ["FAI/A.d:1: Base"]);
    assert_eq!(
        definition("Fight.src", "FAI\\"),
        ["FAI/A.d:1: ", "FAI/B.d:1: "]
    );
    assert_eq!(
        texts(&client.ask_file("documentLink", "Fight.src"), "/target"),
        [client.uri("Fight.d"), client.uri(A)]
    );
}

#[test]
fn references_highlights_and_lenses() {
    let folder = project();
    let mut client = opened(&folder);
    let mut references = |at| {
        let locations = client.ask("references", A, at);
        client.places(&locations).join(", ")
    };
    assert_eq!(
        references("MOVE_WAIT"),
        "Fight.d:9: MOVE_WAIT, FAI/A.d:4: MOVE_WAIT, FAI/A.d:6: MOVE_WAIT, FAI/A.d:7: MOVE_WAIT, FAI/B.d:1: move_wait"
    );
    assert_eq!(
        references("FA_MY_W_FOCUS"),
        "FAI/B.d:1: FA_MY_W_FOCUS_3, FAI/A.d:2: FA_MY_W_FOCUS_17"
    );
    assert_eq!(
        references("FOCUS_1$07"),
        "FAI/A.d:11: FA_ENEMY_PREHIT_17, FAI/A.d:2: FA_MY_W_FOCUS_17, FAI/B.d:2: FA_MY_G_FOCUS_17"
    );
    assert_eq!(
        items(&client.ask("documentHighlight", A, "MOVE_WAIT")).len(),
        3
    );
    assert_eq!(
        texts(&client.ask_file("codeLens", A), "/command/title"),
        ["Tactic 17: 3 instances", "this situation in 1 other tactic"]
    );
    assert!(
        texts(&client.ask_file("codeLens", "Fight.d"), "/command/title").contains(&"4 uses".into())
    );
}

#[test]
fn moves_and_slots_complete() {
    let folder = project();
    let mut client = opened(&folder);
    client.replace(A, "move[3] = MOVE_TURN;\n};", "move[3] = MOVE_T");
    let moves = client.ask("completion", A, "= MOVE_T$0")["items"].clone();
    assert_eq!(items(&moves).len(), 10);
    assert_has(
        moves[2]["documentation"]["value"].as_str().unwrap(),
        &["Jumps back"],
    );
    client.replace(A, "move[3] = MOVE_T", "mo // here");
    assert_eq!(
        client.complete(A, "mo$0 //"),
        [("move[2]".into(), "move[2] = ${1:MOVE_JUMPBACK};".into())]
    );
    assert!(client.complete(A, "// here$0").is_empty());
    client.replace(A, "mo // here", "move[]");
    assert_eq!(client.complete(A, "[$0]"), [("2".into(), "2".into())]);
}

#[test]
fn missing_situations_and_a_new_tactic_complete() {
    let folder = project();
    folder.write(A, format!("{SCRIPT_A}FA_"));
    let offered = Client::with(&folder, json!({})).complete(A, "};\nFA_$0");
    let labels: Vec<_> = offered.iter().map(|(label, _)| label.as_str()).collect();
    assert_eq!((labels.len(), labels[15]), (16, "new tactic 18"));
    assert!(!labels.contains(&"FA_MY_G_FOCUS_17"));
    assert_eq!(
        offered[0].1,
        "instance FA_ENEMY_STORMPREHIT_17 (C_FightAI)\n{\n  move[0] = MOVE_STRAFE;\n};"
    );
    folder.write(A, &offered[15].1);
    assert_eq!(
        folder.run(&["check", A, "--format", "json"]).json(),
        json!([])
    );
}

#[test]
fn hints_outline_folds_and_tokens() {
    let folder = project();
    let mut client = opened(&folder);
    assert_eq!(
        texts(&client.ask_file("inlayHint", A), "/label"),
        [
            "1/2",
            "1/6",
            "1/2",
            "1/2",
            "1/3",
            "1/3",
            "overwritten",
            "1/2",
            "never"
        ]
    );
    let outline = client.ask_file("documentSymbol", A);
    assert_eq!(texts(&outline, "/name"), ["Base", "Tactic 17"]);
    assert_eq!(
        texts(&outline[1]["children"], "/name"),
        ["FA_ENEMY_PREHIT_17", "FA_MY_W_FOCUS_17"]
    );
    assert_eq!(
        texts(
            &client.request("workspace/symbol", json!({"query": "g_focus"})),
            "/name"
        ),
        ["FA_MY_G_FOCUS_17"]
    );
    let folds = client.ask_file("foldingRange", A);
    assert_eq!(
        folds,
        json!([{"startLine": 1, "endLine": 15}, {"startLine": 2, "endLine": 9}, {"startLine": 11, "endLine": 15}])
    );
    assert_eq!(
        Client::tokens(&folder, B)[..5],
        [
            "FA_MY_W_FOCUS_ event",
            "3 namespace",
            "C_FightAI class",
            "move property",
            "move_wait enumMember"
        ]
    );
}

#[test]
fn constants_and_prototypes_are_renamed_unless_they_clash() {
    let folder = project();
    let mut client = opened(&folder);
    let renamed = client.rename(A, "MOVE_WAIT", "MOVE_PAUSE").unwrap();
    assert_eq!(renamed[A], SCRIPT_A.replace("MOVE_WAIT", "MOVE_PAUSE"));
    assert_has(
        &(renamed[B].clone() + &renamed["Fight.d"]),
        &["= MOVE_PAUSE;", "MOVE_PAUSE = 19", "MOVE_WAIT_LONGER"],
    );
    assert_has(&client.rename(A, "Base", "Plain").unwrap()[B], &["(Plain)"]);
    for (name, reason) in [
        ("move_run", "declared already, in Fight.d"),
        ("move", "declared already"),
        ("a b", "can't be a name"),
        ("Bär", "can't be a name"),
    ] {
        assert_has(&client.rename(A, "Base", name).unwrap_err(), &[reason]);
    }
    assert_has(
        &client.rename("Fight.d", "MAX_FIGHTAI", "X").unwrap_err(),
        &["by name"],
    );
}

#[test]
fn a_tactic_is_renumbered_across_its_files() {
    let folder = project();
    let mut client = opened(&folder);
    for name in ["20", "FA_MY_W_FOCUS_20"] {
        let renamed = client.rename(A, "FA_MY_W", name).unwrap();
        assert_eq!(
            [&renamed[A], &renamed[B]],
            [A, B]
                .map(|path| folder.read(path).replace("_17", "_20"))
                .each_ref()
        );
    }
    for (name, reason) in [
        ("3", "Tactic 3 exists already, in B.d"),
        ("50", "never load"),
        ("FA_MY_G_FOCUS_20", "only the number"),
    ] {
        assert_has(&client.rename(A, "FA_MY_W", name).unwrap_err(), &[reason]);
    }
}

#[test]
fn formatting_follows_the_editor_where_the_file_has_no_indent() {
    let script = |indent: &str| {
        format!("instance FA_MY_W_FOCUS_1 (C_FightAI)\n{{\n{indent}move[0] = 1;\n}};\n")
    };
    for (habit, spaces, wanted) in [("", true, "   "), ("", false, "\t"), ("\t", true, "\t")] {
        let folder = Folder::new(&[("FAI_A.d", &script(habit))]);
        let mut client = Client::start(&folder);
        client.open("FAI_A.d");
        let mut params = client.document("FAI_A.d");
        params["options"] = serde_json::json!({"tabSize": 3, "insertSpaces": spaces});
        let edits = client.request("textDocument/formatting", params);
        assert_eq!(apply(&script(habit), &edits), script(wanted));
    }
}

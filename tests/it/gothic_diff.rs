//! `diff` on Gothic's NPCs and whole tactics.

use expect_test::expect;
use serde_json::json;

use crate::support::*;

const MONSTERS: &str = "Story/NPC/Monsters.d";
const CONSTANTS: &str = "AI/AI_Intern/AI_Constants.d";

/// The Gothic 2 fixture, with each text replaced wherever it stands in its file.
pub fn edited(edits: &[(&str, &str, &str)]) -> Folder {
    let folder = Folder::fixture("gothic2");
    for (path, old, new) in edits {
        let text = folder.read(path);
        assert!(text.contains(old), "{old}");
        folder.write(
            path,
            encoding_rs::WINDOWS_1252.encode(&text.replace(old, new)).0,
        );
    }
    folder
}

pub fn diff(folder: &Folder, format: &str) -> Run {
    folder.run(&[
        "diff",
        repository("fixtures/gothic2").to_str().unwrap(),
        ".",
        "--format",
        format,
    ])
}

fn rebalanced() -> Folder {
    edited(&[
        (MONSTERS, "= 120;", "= 150;"),
        (MONSTERS, "STRENGTH] = 8;", "STRENGTH] = 20;"),
        (
            MONSTERS,
            "instance Tusker (C_Npc)",
            "instance Boss (Mst_Default_Moor_Stalker) { name = \"Moorkönig\"; };\ninstance Tusker (C_Npc)",
        ),
        ("Items/Weapons.d", "= 55", "= 25"),
        ("Anims/Tusker.mds", "\"27\"", "\"20\""),
        ("FAI/FAI_Moss_Toad.d", "MOVE_WAIT_EXT", "MOVE_ATTACK"),
    ])
}

#[test]
fn npcs_change_with_their_hits_and_one_cause_is_one_line() {
    let folder = rebalanced();
    expect![[r#"
        Tactic 21 (FAI_MOSS_TOAD)
          Moss Toad, enemy in weapon range and in focus: chance to pick wait 400 ms (ext) 16.67% → 0, attack 16.67% → 33.33%

        NPCs
          Mst_Default_Moor_Stalker, for Moor_Stalker_Young and Moor_Stalker_Grown: hit points 120 → 150, so PC_Hero takes 24 → 30 hits to bring down Moor_Stalker_Young
          Mooskröte (Moss_Toad): strength 8 → 20, so Moss_Toad takes 5 → 2 hits to bring down PC_Hero
          Hauerbär (Tusker): seconds until its attack hits 1.08 → 0.8
          Moorkönig (Boss) is new: level 12, hit points 150, strength 45, tactic 12, never placed

        Weapons
          Stoßdegen (ItMw_Rapier): damage 55 → 25; used by Sld_900_Duelist and Bdt_901_Duelist, so Sld_900_Duelist takes 1.39 → 1.42 hits to bring down PC_Hero

        Not compared
          1 declaration or file has changed: Tusker.mds
    "#]].assert_eq(&diff(&folder, "text").exits(1).stdout);
    let changes = diff(&folder, "json").json()["changes"].take();
    let toad = items(&changes)
        .iter()
        .find(|change| change["subjects"] == json!(["Moss_Toad"]))
        .unwrap();
    assert_eq!(
        [&toad["values"], &toad["effects"]],
        [
            &json!([{"subject": "Moss_Toad", "field": "strength", "old": 8, "new": 20}]),
            &json!([{"subject": "Moss_Toad", "field": "hits", "old": 5.0, "new": 2.0}])
        ]
    );
}

#[test]
fn markdown_reads_as_release_notes() {
    expect![[r#"
        ### Harder

        - Mooskröte, enemy in weapon range and in focus: attacks more often; chance to pick wait 400 ms (ext) 16.67% → 0, attack 16.67% → 33.33%
        - Junger Moorläufer and Moorläufer: hit points 120 → 150, so the hero takes 24 → 30 hits to bring down Junger Moorläufer
        - Mooskröte: strength 8 → 20, so Mooskröte takes 5 → 2 hits to bring down the hero
        - Hauerbär: seconds until its attack hits 1.08 → 0.8

        ### Weapons

        - Stoßdegen is worse: damage 55 → 25; used by Fechtmeister and Räuberhauptmann

        ### New

        - Moorkönig: level 12, hit points 150, strength 45, never placed

        ### Not compared

        - 1 declaration or file has changed: Tusker.mds
    "#]].assert_eq(&diff(&rebalanced(), "markdown").exits(1).stdout);
    let mixed = edited(&[
        (MONSTERS, "level = 4;", "level = 5;"),
        (MONSTERS, "STRENGTH] = 130;", "STRENGTH] = 1;"),
    ]);
    assert!(diff(&mixed, "markdown").stdout.starts_with("### Easier"));
    let hero = edited(&[("Story/NPC/Hero.d", "= 40;", "= 80;")]);
    assert_has(
        &diff(&hero, "markdown").stdout,
        &["### Easier\n\n- The hero: hit points 40 → 80"],
    );
}

#[test]
fn the_same_moves_under_another_number_are_one_renumbering() {
    let renumbered = ("FAI/FAI_Tusker.d", "_33", "_34");
    let text = |edits: &[_]| diff(&edited(edits), "text").exits(1).stdout;
    let outputs = [
        text(&[renumbered, (CONSTANTS, "33", "34")]),
        text(&[renumbered]),
        text(&[
            ("FAI/FAI_Tusker.d", "_33", "_21"),
            ("FAI/FAI_Moss_Toad.d", "_21", "_34"),
            (CONSTANTS, "21", "34"),
            (CONSTANTS, "33", "21"),
        ]),
    ];
    expect![[r#"
        Tactic 33 (FAI_TUSKER)
          Tusker is renumbered 33 → 34, with the same moves
        ---
        Tactic 33 (FAI_TUSKER)
          Tusker is renumbered 33 → 34, with the same moves

        NPCs
          Tusker still uses tactic 33, whose moves went to 34
        ---
        Tactic 21 (FAI_MOSS_TOAD)
          Moss Toad is renumbered 21 → 34, with the same moves

        Tactic 33 (FAI_TUSKER)
          Tusker is renumbered 33 → 21, with the same moves
    "#]]
    .assert_eq(&outputs.join("---\n"));
}

#[test]
fn an_npc_with_its_own_copy_of_an_inherited_tactic() {
    let folder = edited(&[(MONSTERS, "level = 6;", "level = 6; fight_tactic = 40;")]);
    folder.write(
        "FAI/FAI_Young.d",
        folder.read("FAI/FAI_Moor_Stalker.d").replace("_12", "_40"),
    );
    expect![[r#"
        Tactic 40
          Young now loads, as a copy of tactic 12

        NPCs
          Junger Moorläufer (Moor_Stalker_Young): tactic (with the same moves) 12 → 40
    "#]]
    .assert_eq(&diff(&folder, "text").exits(1).stdout);
}

#[test]
fn what_one_side_only_lacks_the_files_for_is_no_change() {
    let without_content = edited(&[(MONSTERS, "= 120;", "= 150;")]);
    std::fs::remove_file(without_content.path("Gothic.src")).unwrap();
    diff(&without_content, "text").exits(0);
    let partial = edited(&[("Gothic.src", "NPC\\*.D", "NPC\\H*.D\nMissing.d")]);
    std::fs::remove_dir_all(partial.path("Anims")).unwrap();
    let text = diff(&partial, "text").exits(1).stdout;
    assert!(
        text.contains("no longer compiles") && !text.contains("gone"),
        "{text}"
    );
    let whole = edited(&[("Gothic.src", "NPC\\*.D", "NPC\\H*.D")]);
    assert_has(
        &diff(&whole, "text").exits(1).stdout,
        &["Moss_Toad and Tusker are gone"],
    );
}

#[test]
fn a_change_that_is_never_played_says_so() {
    let folder = Folder::fixture("gothic2");
    let text = folder
        .read("FAI/FAI_Tusker.d")
        .replace("FA_MY_W_COMBO_33", "Unused");
    folder.write(
        "FAI/FAI_Tusker.d",
        text + "instance FA_MY_W_COMBO_33 (C_FightAI) { move[0] = MOVE_STANDUP; };",
    );
    assert_has(
        &diff(&folder, "text").exits(1).stdout,
        &["(but the original engine probably never asks for this situation)"],
    );
    assert_has(
        &diff(&folder, "markdown").stdout,
        &["### Changes that players won't notice"],
    );
}

#[test]
fn engines_lists_what_opengothic_plays_otherwise() {
    let instance =
        |name, moves: &str| format!("instance FA_{name} (C_FightAI) {{ move[0] = {moves}; }};\n");
    let script = [
        instance("MY_W_FOCUS_0", "6"),
        instance("MY_W_COMBO_7", "2"),
        instance("MY_W_STRAFE_7", "17"),
        instance("MY_W_FOCUS_7", "6; move[1] = 23"),
        instance("MY_W_NOFOCUS_7", "4"),
        instance("MY_G_RUNTO_7", "22"),
        instance("MY_FK_FOCUS_7", "1"),
    ];
    let folder = Folder::new(&[
        ("Fight.src", "Fight.d\nFAI_A.d"),
        ("Fight.d", generate::FIGHT_D),
        ("FAI_A.d", &script.concat()),
    ]);
    let output = folder.run(&["diff", "--engines"]).exits(1).stdout;
    expect![[r#"
        Tactic 0
          OpenGothic doesn't load it, because it starts at tactic 1

        Tactic 7
          MY_FK_FOCUS: OpenGothic never uses these moves
          MY_W_STRAFE: the original engine probably never uses these moves (always block). OpenGothic reads it as "I was just hit", and tries it first of all
          MY_W_NOFOCUS: OpenGothic also uses it as the last resort
          MY_G_FOCUS: there is no move, so the NPC stands still. In OpenGothic the NPC goes on to its next situation
          MY_W_NOFOCUS: "turn" differs. In OpenGothic it runs at an enemy outside weapon range, and jumps back from a very close one
          MY_G_RUNTO: "next situation" differs. In OpenGothic it does nothing
          MY_W_FOCUS: "wait 400 ms" differs. In OpenGothic it waits 300 ms
    "#]].assert_eq(&output);
    assert_eq!(
        folder
            .run(&["diff", "--engines", "Fight.src", "--engine", "opengothic"])
            .stdout,
        output
    );
    folder.run(&["diff", "--engines", ".", "."]).exits(2);
    folder.run(&["diff", "."]).exits(2);
    folder.write("FAI_A.d", "");
    folder.run(&["diff", "--engines"]).exits(0);
    Folder::fixture("redguard/clean")
        .run(&["diff", "--engines"])
        .exits(2);
}

#[test]
fn starting_hit_points_count_and_an_overruled_tactic_does_not() {
    let [old, new] = [(); 2].map(|()| Folder::fixture("gothic2"));
    let (monsters, line) = ("Story/NPC/Monsters.d", "fight_tactic = FAI_TUSKER;");
    for (folder, tactic) in [(&old, "FAI_TUSKER"), (&new, "FAI_MOSS_TOAD")] {
        folder.write(
            "Story/NPC/A.d",
            "func void Tame () { self.fight_tactic = FAI_DUELIST; };",
        );
        folder.replace(
            monsters,
            line,
            &format!("fight_tactic = {tactic}; Tame ();"),
        );
    }
    let diff = || old.run(&["diff", ".", new.path("").to_str().unwrap()]);
    assert_has(&diff().exits(0).stdout, &["has changed: Tusker"]);
    new.replace(monsters, "[ATR_HITPOINTS] = 400", "[ATR_HITPOINTS] = 40");
    assert_has(
        &diff().exits(1).stdout,
        &["hit points at the start 400 → 40"],
    );
}

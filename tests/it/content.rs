//! Gothic's content scripts, which only a number joins to the Fight AI.

use serde_json::json;

use crate::support::generate::{FIGHT_D, content_tree, fight_project, tactic};
use crate::support::marks::check_in;
use crate::support::*;

const WOLF: &str = "FAI_Wolf.d";
const CONSTANTS: &str = "AI/Constants.d";
const NPCS: &str = "Story/Npcs.d";

const NPCS_TEXT: &str = r#"
#if DIALECT
namespace Wild { prototype Mst_Wolf (C_Npc) { fight_tactic = FAI_WOLF; }; };
instance Pup (Mst_Wolf) { FIGHT_TACTIC = 27; name = "fight_tactic = 9;"; };
// fight_tactic = 8;
func void Tame () { while (self.fight_tactic == fai_wolf) { self.fight_tactic = Other; self.fight_tactic = 0; }; };
"#;

fn game() -> Folder {
    Folder::new(&[
        ("Fight.src", "Fight.d\nFAI_*.d\n"),
        ("Fight.d", FIGHT_D),
        (WOLF, &tactic(27, 1)),
        ("GOTHIC.SRC", "ai\\constants.d\nStory\\*.d\n"),
        (
            CONSTANTS,
            "const int FAI_NONE = 0, FAI_WOLF = 27;\nconst int FAI_WARG = FAI_WOLF;\nconst string FAI_NAME = \"x\";\n",
        ),
        (NPCS, NPCS_TEXT),
        ("Unreached/Old.d", "const int FAI_OLD = 40;"),
    ])
}

#[test]
fn numbers_that_only_one_side_has() {
    assert_eq!(game().rules(), ["other-compiler"]);
    check_in(
        &game(),
        &[
            (
                WOLF,
                "instance FA_MY_W_FOCUS_27 (C_FightAI) {};\n         ^^^^^^^^^^^^^^^^ hint unused-tactic",
            ),
            (
                CONSTANTS,
                "const int FAI_WOLF = 40 + 7;\n          ^^^^^^^^ warning undefined-tactic: is 47, but no Fight-AI instance ends in `_47`",
            ),
            (
                NPCS,
                "instance Pup (C_Npc) { fight_tactic = 9; };\n                                      ^ undefined-tactic",
            ),
        ],
    );
}

#[test]
fn content_without_a_constant_is_not_judged() {
    check_in(
        &game(),
        &[
            (CONSTANTS, ""),
            (NPCS, "instance Pup (C_Npc) { fight_tactic = 9; };"),
        ],
    );
    check_in(
        &game(),
        &[
            (
                CONSTANTS,
                "const int FAI_NONE = 0; const int FAI_WOLF = ELSEWHERE;",
            ),
            (NPCS, ""),
        ],
    );
}

#[test]
fn tactics_get_their_names_and_users() {
    let folder = game();
    let shown = &folder.show(".")["tactics"][0];
    assert_eq!(
        (&shown["names"], &shown["used_by"]),
        (
            &json!(["FAI_WOLF", "FAI_WARG"]),
            &json!(["Mst_Wolf", "Pup"])
        )
    );
    let mut client = Client::start(&folder);
    client.open(WOLF);
    assert_has(
        &client.await_hover(WOLF, "FA_MY_W_FOCUS", "Tactic 27 (FAI_WOLF, FAI_WARG)"),
        &["Used by Mst_Wolf and Pup."],
    );
    let outline = client.ask_file("documentSymbol", WOLF);
    assert_eq!(
        (&outline[0]["name"], &outline[0]["detail"]),
        (
            &json!("Tactic 27 (FAI_WOLF, FAI_WARG)"),
            &json!("17 situations, used by Mst_Wolf and Pup")
        )
    );
}

#[test]
fn a_content_script_gets_help_on_tactics_though_it_is_for_another_compiler() {
    let folder = game();
    let mut client = Client::start(&folder);
    client.open(NPCS);
    assert_has(
        &client.await_hover(NPCS, "FAI_WOLF", "Tactic 27"),
        &["MY_W_FOCUS", "attack 1/2 and wait 200 ms 1/2"],
    );
    let mut places = |method, path, at| {
        let locations = client.ask(method, path, at);
        client.places(&locations)
    };
    assert_eq!(
        places("definition", CONSTANTS, "FAI_WOLF"),
        ["FAI_Wolf.d:3: FA_ENEMY_PREHIT_27"]
    );
    assert_eq!(
        places("definition", NPCS, "fai_wolf"),
        [
            "FAI_Wolf.d:3: FA_ENEMY_PREHIT_27",
            "AI/Constants.d:1: FAI_WOLF"
        ]
    );
    let from_content = places("references", NPCS, "= $027");
    assert_eq!(
        (from_content.len(), &from_content),
        (17 + 6, &places("references", WOLF, "FOCUS_$027"))
    );
    client.replace(NPCS, "= Other;", "= ");
    assert_eq!(
        client
            .complete(NPCS, "fight_tactic = $0 self")
            .iter()
            .map(|(label, _)| label)
            .collect::<Vec<_>>(),
        ["FAI_NONE", "FAI_WOLF", "FAI_WARG"]
    );
    assert_eq!(
        (client.complete(NPCS, "name = $0"), client.rules(NPCS)),
        (vec![], vec!["other-compiler".into()])
    );
    for method in ["formatting", "inlayHint", "codeLens", "foldingRange"] {
        assert_eq!(client.ask_file(method, NPCS), json!([]), "{method}");
    }
}

#[test]
fn renumbering_updates_the_constant_and_the_literals() {
    let folder = game();
    let mut client = Client::start(&folder);
    client.open(WOLF);
    let renamed = client.rename(WOLF, "FA_MY_W_FOCUS", "30").unwrap();
    assert_eq!(
        [&renamed[CONSTANTS], &renamed[NPCS]],
        [CONSTANTS, NPCS]
            .map(|path| folder.read(path).replace("27", "30"))
            .each_ref()
    );
    assert_has(
        &client.rename(WOLF, "FA_MY_W_FOCUS", "0").unwrap_err(),
        &["`FAI_NONE` has the number 0"],
    );
}

#[test]
fn a_changed_constant_is_flagged_from_the_disk_and_from_the_buffer() {
    let folder = game();
    let mut client = Client::start(&folder);
    client.open(WOLF);
    client.await_hover(WOLF, "FA_MY_W_FOCUS", "FAI_WOLF");
    folder.replace(CONSTANTS, "= 27", "= 47 ");
    client.await_rules(CONSTANTS, &["undefined-tactic"; 2]);
    client.open(CONSTANTS);
    assert_eq!(client.replace(CONSTANTS, "47", "27"), json!([]));
    folder.write("Story/New.d", "instance New (C_Npc) { fight_tactic = 5; };");
    client.await_rules("Story/New.d", &["undefined-tactic"]);
}

#[test]
fn a_large_tree_is_read_in_the_background_with_progress() {
    let folder = Folder::new(&[]);
    fight_project(3, 1)
        .iter()
        .chain(&content_tree(600, 3))
        .for_each(|(path, text)| folder.write(path, text));
    let mut client = Client::start(&folder);
    client.open("FAI/FAI_1.d");
    client.await_hover("FAI/FAI_1.d", "FA_MY_W_FOCUS", "Npc_0");

    let kinds = |client: &Client| -> Vec<_> {
        client
            .log
            .iter()
            .filter(|message| message["method"] == "$/progress")
            .map(|message| message["params"]["value"]["kind"].clone())
            .collect()
    };
    while kinds(&client) != ["begin", "end"] {
        client.receive();
    }
}

#[test]
fn a_no_break_space_hides_no_npc() {
    let folder = game();
    let text = "instance\u{a0}Pup\u{a0}(C_Npc)\u{a0}{ level\u{a0}=\u{a0}3;\u{a0}fight_tactic =\u{a0}FAI_WOLF; };";
    folder.write(NPCS, encoding_rs::WINDOWS_1252.encode(text).0);
    let npc = &folder.show(".")["npcs"][0];
    assert_eq!(
        json!([npc["name"], npc["level"], npc["tactic"]]),
        json!(["Pup", 3, 27])
    );
    let mut client = Client::start(&folder);
    assert_has(&client.hover(NPCS, "P$0up"), &["level 3"]);
    assert_has(&client.hover(NPCS, "FAI_$0WOLF"), &["Tactic 27"]);
}

//! Completion in a content script, which knows the place.

use crate::support::*;

const NEW: &str = "Story/NPC/New.d";

/// The labels that are offered at `$0`.
fn offered(folder: &Folder, marked: &str) -> Vec<String> {
    let mut client = Client::start(folder);
    client.open_as(NEW, &marked.replace("$0", ""));
    let found = client.complete(NEW, marked).into_iter();
    found.map(|(label, _)| label).collect()
}

fn in_body(folder: &Folder, marked: &str) -> Vec<String> {
    offered(
        folder,
        &format!("instance Boss (C_Npc)\n{{\n\t{marked}\n}};"),
    )
}

#[track_caller]
fn assert_offers(labels: &[String], wanted: &[&str], unwanted: &[&str]) {
    let has = |name: &&str| labels.iter().any(|label| label == name);
    assert!(wanted.iter().all(has), "{wanted:?} in {labels:?}");
    assert!(!unwanted.iter().any(has), "no {unwanted:?} in {labels:?}");
}

#[test]
fn an_index_a_field_and_an_argument_each_get_their_own_names() {
    let folder = Folder::fixture("gothic2");
    for (marked, wanted, unwanted) in [
        ("attribute[$0", "ATR_STRENGTH", "PROT_EDGE"),
        (
            "self.attribute [str$0] = 1;",
            "ATR_STRENGTH",
            "ATR_HITPOINTS",
        ),
        ("protection[$0]", "PROT_EDGE", "DAM_EDGE"),
        ("damagetype = DAM_BLUNT | $0", "DAM_EDGE", "DAM_INDEX_EDGE"),
        ("guild = $0", "GIL_TUSKER", "FAI_TUSKER"),
        ("fight_tactic = $0", "FAI_TUSKER", "GIL_TUSKER"),
        ("EquipItem ($0", "self", "ItMw_Rapier"),
        ("EquipItem (self, $0", "ItMw_Rapier", "Tusker"),
        ("B_Dress (self, $0);", "ItAr_Robe", "ItMw_Rapier"),
        ("Mdl_SetVisual (self, $0", "Tusker.mds", "Tusker"),
        (
            "Mdl_SetVisual (self, \"Tu$0\");",
            "Tusker.mds",
            "Humans.mds",
        ),
        ("$0", "fight_tactic", "damageTotal"),
        ("$0", "EquipItem", "Tusker"),
        ("b_set$0", "B_SetRank", "B_Dress"),
        ("var C_Item gift; gift.$0", "damageTotal", "level"),
        ("var int bonus; level = bo$0", "bonus", "guild"),
    ] {
        assert_offers(&in_body(&folder, marked), &[wanted], &[unwanted]);
    }
    for marked in [
        "level = $0",
        "// ATR$0",
        "name = \"B$0\";",
        "B_SetRank (self, $0",
        "var int b$0",
    ] {
        assert_eq!(in_body(&folder, marked), [""; 0], "{marked}");
    }
}

#[test]
fn the_head_of_an_instance_gets_prototypes_and_classes() {
    let labels = offered(&Folder::fixture("gothic2"), "instance Boss ($0");
    assert_eq!(labels[..2], ["C_Npc", "Mst_Default_Moor_Stalker"]);
    assert_offers(&labels, &["C_Item"], &["Tusker", "Boss"]);
}

#[test]
fn a_template_gives_an_npc_with_known_values_and_no_finding() {
    for game in ["gothic1", "gothic2"] {
        for (label, name) in [("new monster", "New_Monster"), ("new human", "New_Human")] {
            let folder = Folder::fixture(game);
            let before = folder.rules();
            let mut client = Client::with(&folder, serde_json::json!({}));
            client.open_as(NEW, "// Mine\n");
            let found = client.complete(NEW, "// Mine\n$0");
            let (_, text) = found.iter().find(|(own, _)| own == label).unwrap();
            folder.write(NEW, text);
            assert_eq!(folder.rules(), before, "{text}");
            let shown = folder
                .run(&["show", "--npc", name, "--format", "json"])
                .json();
            assert_eq!(shown["npcs"][0]["hitpoints"], 200, "{text}");
            assert!(shown["npcs"][0]["tactic"].as_i64().unwrap() > 0, "{text}");
        }
    }
}

#[test]
fn items_come_with_their_values_and_a_helper_takes_what_it_hands_on() {
    let folder = Folder::fixture("gothic2");
    let more = "instance ItFo_Apple (C_Item) { name = \"Apfel\"; };
        func void Outfit (var int size, var C_Npc slf, var int cloth) { B_Dress (slf, cloth); Outfit (cloth, slf, size); };
        func void Feed (var int food) { CreateInvItems (self, food, 1 + 2); };";
    folder.write("Items/More.d", more);
    for (marked, wanted, unwanted) in [
        (
            "Outfit (Hlp_Random (3), self, $0",
            "ItAr_Robe",
            "ItMw_Rapier",
        ),
        ("Feed ($0", "ItFo_Apple", "Tusker"),
        ("Feed (apf$0", "ItFo_Apple", "ItMw_Cudgel"),
        ("EquipItem (self, $0", "ItAr_Robe", "ItFo_Apple"),
    ] {
        assert_offers(&in_body(&folder, marked), &[wanted], &[unwanted]);
    }
    let list = Client::start(&folder).ask("completion", "Story/NPC/Humans.d", "ItMw_Rap$0ier");
    assert_has(
        list["items"][0]["detail"].as_str().unwrap(),
        &["Stoßdegen: damage 55, range 100 cm"],
    );
}

#[test]
fn a_space_opens_the_list_again_only_after_what_opened_it() {
    let folder = Folder::fixture("gothic2");
    let mut client = Client::start(&folder);
    for (line, first) in [
        ("EquipItem (self, ", Some("ItMw_Rapier")),
        ("guild = ", Some("GIL_HUMAN")),
        ("level = 1; ", None),
        ("var ", None),
    ] {
        client.open_as(NEW, &format!("instance Boss (C_Npc)\n{{\n\t{line}\n}};"));
        let mut params = client.at(NEW, &format!("{line}$0"));
        params["context"] = serde_json::json!({"triggerKind": 2, "triggerCharacter": " "});
        let list = client.request("textDocument/completion", params);
        assert_eq!(list["items"][0]["label"].as_str(), first, "{line}");
    }
}

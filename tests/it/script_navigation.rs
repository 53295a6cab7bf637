//! Definition, references, hover and symbols for any name in a content script.

use serde_json::{Value, json};

use crate::support::*;

const HUMANS: &str = "Story/NPC/Humans.d";
const HELPERS: &str = "Story/NPC_Helpers.d";
const STORY: &str = "Story/NPC/Story.d";

const STORY_TEXT: &str = r#"const int Reward = 2 * ATR_STRENGTH; // Gold for a wolf.
const string Greeting = "Hello [you](http://a)";
var C_Npc Friend, Foe;

// Not about it.

// ****************
// Pays the reward,
// once.
// ****************

func void Pay (var C_Item gift, // Any.
               var int level)
{
	var int Reward;
	Reward = level + Foe.level + gift.flags; // Reward.
	Print ("Reward");
};
#if DIALECT
namespace Wild { func void Roam () { while (self.level < reward) { self.flags += 1; }; }; };
instance Pup (C_Npc) { slf.level = Reward; flags = 1; EquipItem (self, ItMw_Cudgel
"#;

fn game() -> Folder {
    let folder = Folder::fixture("gothic2");
    folder.write(STORY, STORY_TEXT);
    folder
}

/// "File.d: the line's text" for each location.
fn lines(client: &Client, locations: &Value) -> Vec<String> {
    let line = |location: &Value| {
        let path = client.path_of(&location["uri"]);
        let number = location["range"]["start"]["line"].as_u64().unwrap();
        let text = client.text(&path);
        let line = text.lines().nth(number as usize).unwrap().trim();
        format!("{}: {line}", path.rsplit('/').next().unwrap())
    };
    items(locations).iter().map(line).collect()
}

#[test]
fn definition_leads_to_any_declared_name() {
    let folder = game();
    let mut client = Client::start(&folder);
    for (path, at, expected) in [
        (HUMANS, "ItMw_$0Rapier", "Weapons.d: instance ItMw_Rapier"),
        (HUMANS, "ItAr_Robe$0", "Armour.d: instance ItAr_Robe"),
        (HUMANS, "B_SetRank", "NPC_Helpers.d: func void B_SetRank"),
        (HUMANS, "C_Npc", "Classes.d: class C_Npc"),
        (HUMANS, "level", "Classes.d: var int level"),
        (HELPERS, "ATR_STRENGTH", "Constants.d: const int ATR_STR"),
        (HELPERS, "slf.$0attribute", "Classes.d: var int attribute"),
        (HELPERS, "30 * $0rank", "NPC_Helpers.d: func void B_SetRank"),
        (HELPERS, "Humans.$0mds", "Humans.mds: "),
        (STORY, "Reward = level", "Story.d: var int Reward"),
        (STORY, "< $0reward", "Story.d: const int Reward"),
        (STORY, "Foe.$0level", "Classes.d: var int level"),
        (STORY, "slf.$0level", "Classes.d: var int level"),
        (STORY, "ItMw_Cudgel", "Weapons.d: instance ItMw_Cudgel"),
    ] {
        let found = client.ask("definition", path, at);
        let found = lines(&client, &found);
        assert!(
            found.len() == 1 && found[0].starts_with(expected),
            "{at}: {found:?}"
        );
    }
    for at in ["Print", "\"$0Reward\"", "// $0Reward.", "while"] {
        assert_eq!(client.ask("definition", STORY, at), Value::Null, "{at}");
    }
}

#[test]
fn references_tell_globals_locals_and_the_fields_of_each_class_apart() {
    let folder = game();
    let mut client = Client::start(&folder);
    let mut in_story = |method, at| {
        let found = client.ask(method, STORY, at);
        let here = items(&found)
            .iter()
            .filter(|found| found["uri"].is_null() || client.path_of(&found["uri"]) == STORY);
        let lines = here.map(|found| found["range"]["start"]["line"].as_u64().unwrap() + 1);
        lines.collect::<Vec<_>>()
    };
    for method in ["references", "documentHighlight"] {
        assert_eq!(in_story(method, "Reward = 2"), [1, 20, 21]);
        assert_eq!(in_story(method, "Reward = level"), [15, 16]);
        assert_eq!(in_story(method, "level)"), [13, 16]);
        assert_eq!(in_story(method, "Foe.$0level"), [16, 20, 21]);
        assert_eq!(in_story(method, "gift.$0flags"), [16]);
        assert_eq!(in_story(method, "flags = 1"), [20, 21]);
    }
    let found = client.ask("references", STORY, "ItMw_Cudgel");
    assert_has(
        &lines(&client, &found).join("\n"),
        &[
            "Weapons.d: instance ItMw_Cudgel",
            "Humans.d: EquipItem",
            "Story.d: ",
        ],
    );
    client.open(STORY);
    client.replace(
        STORY,
        "Print (\"Reward\")",
        "Mdl_SetVisual (Foe, \"HUMANS.MDS\")",
    );
    let found = client.ask("references", HELPERS, "Humans.mds");
    assert_eq!(lines(&client, &found).len(), 3);
}

#[test]
fn hover_gives_values_signatures_and_comments() {
    let folder = game();
    let mut client = Client::start(&folder);
    assert_has(
        &client.hover(STORY, "< $0reward"),
        &["const int Reward = 2 * ATR_STRENGTH\n  = 8\n\nGold for a wolf."],
    );
    assert_has(
        &client.hover(STORY, "Pay ("),
        &["func void Pay (var C_Item gift, var int level)\n\nPays the reward,\nonce.\n```"],
    );
    assert_has(
        &client.hover(STORY, "Greeting"),
        &["```text\nconst string Greeting = \"Hello [you](http://a)\"\n```"],
    );
    assert_has(
        &client.hover(STORY, "ItMw_Cudgel"),
        &["Knüppel", "damage 20"],
    );
    assert_has(&client.hover(STORY, "Foe.level"), &["var C_Npc Foe"]);
    assert_has(
        &client.hover(STORY, "gift.$0flags"),
        &["A field of C_Item."],
    );
    assert_has(
        &client.hover(STORY, "EquipItem"),
        &["void EquipItem (instance npc, int item)"],
    );
    assert_has(
        &client.hover(HUMANS, "Sld_900"),
        &["definition leads to its tactic"],
    );
    assert_has(
        &client.hover("Story/NPC/Monsters.d", "Moss_Toad.mds"),
        &["wasn't found"],
    );
}

#[test]
fn the_outline_has_every_declaration_and_no_rename_is_offered() {
    let folder = game();
    let mut client = Client::start(&folder);
    let outline = client.ask_file("documentSymbol", STORY);
    assert_eq!(
        texts(&outline, "/name"),
        ["Reward", "Greeting", "Friend", "Foe", "Pay", "Roam", "Pup"]
    );
    assert_eq!(outline[0]["detail"], "8");
    let outline = client.ask_file("documentSymbol", HUMANS);
    assert_eq!(outline[0]["detail"], "Fechtmeister");
    assert_eq!(client.ask("prepareRename", STORY, "Pay ("), json!(null));
}

#[test]
fn symbols_are_found_by_either_name() {
    let folder = game();
    let mut client = Client::in_folder(&folder);
    let mut search = |query: &str| {
        let found = client.request("workspace/symbol", json!({"query": query}));
        texts(&found, "/name")
    };
    assert_eq!(search("b_setra"), ["B_SetRank"]);
    assert_eq!(search("räuberh"), ["Bdt_901_Duelist (Räuberhauptmann)"]);
    assert_eq!(search("Knüppel"), ["ItMw_Cudgel (Knüppel)"]);
    assert_eq!(search("sld900"), ["Sld_900_Duelist"]);
}

#[test]
fn an_npc_that_players_know_by_the_typed_name_comes_first() {
    let folder = game();
    let many: String = (0..300)
        .map(|number| format!("var int Lee_{number};"))
        .collect();
    folder.write(
        STORY,
        many + "instance Sld_800_Lee (C_Npc) { name = \"Lee\"; };",
    );
    let found = Client::in_folder(&folder).request("workspace/symbol", json!({"query": "lee"}));
    let names = texts(&found, "/name");
    let mut in_content = names.iter().filter(|name| name.contains("Lee"));
    assert_eq!(in_content.next().unwrap(), "Sld_800_Lee");
}

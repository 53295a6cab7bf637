//! From a tactic or an NPC to a new tactic, in one edit.

use serde_json::{Value, json};

use crate::support::generate::{FIGHT_D, tactic};
use crate::support::*;

const MONSTERS: &str = "Story/NPC/Monsters.d";
const COPY: &str = "Copy to a new tactic";
const OWN_COPY: &str = "Give it its own copy of its tactic";

/// Takes the code action with this title, and saves what it changes.
#[track_caller]
pub fn take(folder: &Folder, path: &str, at: &str, title: &str) -> Vec<String> {
    let mut client = Client::start(folder);
    client.open(path);
    let actions = client.ask("codeAction", path, at);
    let action = items(&actions)
        .iter()
        .find(|action| action["title"].as_str().unwrap().starts_with(title));
    let edit = &action
        .filter(|action| action["edit"].is_object())
        .unwrap_or_else(|| panic!("{actions:#}"))["edit"];
    let mut paths = Vec::new();
    for (path, text) in client.applied(edit) {
        folder.write(&path, encoding_rs::WINDOWS_1252.encode(&text).0);
        paths.push(path);
    }
    paths.sort();
    paths
}

/// Each NPC's name and the odds in each situation that has any.
pub fn moves_of_npcs(folder: &Folder) -> Vec<(Value, Vec<Value>)> {
    let shown = folder.show(".");
    let moves = |npc: &Value| {
        let tactic = items(&shown["tactics"])
            .iter()
            .find(|tactic| tactic["index"] == npc["tactic"]);
        let situations = tactic
            .into_iter()
            .flat_map(|tactic| items(&tactic["situations"]));
        let with_moves = situations.filter(|situation| situation["odds"] != json!({}));
        with_moves
            .map(|situation| json!([situation["name"], situation["odds"]]))
            .collect()
    };
    items(&shown["npcs"])
        .iter()
        .map(|npc| (npc["name"].clone(), moves(npc)))
        .collect()
}

fn tactic_of(folder: &Folder, npc: &str) -> Value {
    folder
        .run(&["show", "--npc", npc, "--format", "json"])
        .json()["npcs"][0]["tactic"]
        .clone()
}

#[test]
fn an_npc_gets_its_own_tactic_and_nothing_else_changes() {
    let folder = Folder::fixture("gothic2");
    let before = (folder.rules(), moves_of_npcs(&folder));
    let changed = take(&folder, MONSTERS, "instance Moor_Stalker_Grown", OWN_COPY);
    assert_eq!(
        changed,
        [
            "AI/AI_Intern/AI_Constants.d",
            "FAI/FAI_Moor_Stalker_Grown.d",
            MONSTERS
        ]
    );
    assert_has(
        &folder.read(MONSTERS),
        &["\tlevel = 14;\n\tfight_tactic = FAI_MOOR_STALKER_GROWN;\n};"],
    );
    take(&folder, MONSTERS, "fight_tactic = FAI_TUSKER", OWN_COPY);
    take(&folder, "FAI/FAI_Duelist.d", "instance FA_MY_W_FOCUS", COPY);
    take(&folder, "AI/AI_Intern/AI_Constants.d", "FAI_DUELIST", COPY);
    assert_eq!((folder.rules(), moves_of_npcs(&folder)), before);
    assert_eq!(
        ["Moor_Stalker_Young", "Moor_Stalker_Grown", "Tusker"].map(|npc| tactic_of(&folder, npc)),
        [12, 34, 35]
    );
    assert_eq!(items(&folder.show(".")["tactics"]).len(), 9);
}

#[test]
fn the_copy_is_listed_and_loads_and_inherits_no_finding() {
    let wolf = "prototype P (C_FightAI) { move[0] = 15; };\r\nINSTANCE FA_MY_W_FOCUS_1 (P) { move[1] = 3 + 3; };\r\n";
    let content = "func void Wild () { self.fight_tactic = 1; };\ninstance Pup (C_Npc) { fight_tactic = 1; Wild (); };";
    let folder = Folder::new(&[
        ("Fight.src", "Fight.d\r\nAI\\Wolf.d // ä\r\n"),
        ("Fight.d", &FIGHT_D.replace("= 50", "= 2")),
        ("AI/Wolf.d", wolf),
        ("Gothic.src", "Npcs.d"),
        ("Npcs.d", content),
    ]);
    let before = (folder.rules(), moves_of_npcs(&folder));
    take(&folder, "Npcs.d", "instance Pup", OWN_COPY);
    assert_eq!((folder.rules(), moves_of_npcs(&folder)), before);
    assert_eq!(tactic_of(&folder, "Pup"), 2);
    assert!(
        folder
            .bytes("Fight.src")
            .ends_with("// ä\r\nAI\\FAI_Pup.d\r\n".as_bytes())
    );
    assert_has(
        &folder.read("AI/FAI_Pup.d"),
        &["INSTANCE FA_MY_W_FOCUS_2 (C_FightAI)\r\n{\r\n\tmove[0] = MOVE_TURNTOHIT;"],
    );
}

#[test]
fn npcs_that_share_a_body_get_no_copy_of_their_own() {
    let folder = Folder::fixture("gothic2");
    folder.replace(MONSTERS, "instance Tusker", "instance Tusker, Twin");
    let mut client = Client::start(&folder);
    assert_eq!(
        client.ask("codeAction", MONSTERS, "instance Tusker"),
        json!([])
    );
    assert_eq!(
        items(&client.ask("codeAction", MONSTERS, "instance Moss_Toad")).len(),
        1
    );
}

#[test]
fn no_file_is_written_over() {
    let folder = Folder::fixture("gothic2");
    folder.write("Fight.src", "_intern\\Fight.d\nFAI\\FAI_Tusker.d");
    folder.write("FAI/fai_tusker_copy.d", "// my notes");
    let mut client = Client::start(&folder);
    let action = client.ask("codeAction", "FAI/FAI_Tusker.d", "instance FA_MY_W_FOCUS")[0].clone();
    assert!(action["edit"].is_null());
    client.request("workspace/executeCommand", action["command"].clone());
    let message = client.receive_until_logged("window/showMessage");
    assert_has(
        message["params"]["message"].as_str().unwrap(),
        &["FAI_TUSKER_Copy.d exists already"],
    );
}

#[test]
fn either_of_two_files_with_one_tactic_can_be_renumbered() {
    for path in ["FAI/FAI_Tusker - Copy.d", "FAI/FAI_Tusker.d"] {
        let folder = Folder::fixture("gothic2");
        let moves = moves_of_npcs(&folder);
        folder.write("FAI/FAI_Tusker - Copy.d", folder.bytes("FAI/FAI_Tusker.d"));
        assert_eq!(
            take(
                &folder,
                path,
                "instance FA_MY_W_FOCUS",
                "Renumber this file's tactic 33 to 34"
            ),
            [path]
        );
        assert!(!folder.rules().contains(&"duplicate-name".into()));
        assert_eq!(moves_of_npcs(&folder), moves);
    }
}

#[test]
fn an_unlisted_copy_is_renumbered_and_then_listed() {
    let folder = Folder::fixture("gothic2");
    folder.write("FAI/Boss.d", folder.bytes("FAI/FAI_Tusker.d"));
    take(
        &folder,
        "FAI/Boss.d",
        "instance",
        "Renumber this file's tactic 33 to 34",
    );
    take(&folder, "FAI/Boss.d", "instance", "Add this file");
    assert_eq!(items(&folder.show(".")["tactics"]).len(), 6);
    take(
        &folder,
        "FAI/Boss.d",
        "FA_ENEMY_PREHIT",
        "Declare `FAI_BOSS`",
    );
    assert_eq!(folder.show(".")["tactics"][5]["names"], json!(["FAI_BOSS"]));
}

#[test]
fn a_new_constant_is_named_after_its_file_if_that_can_be_a_name() {
    for (name, constant) in [
        ("FAI_Boss", "FAI_BOSS"),
        ("big boss-2", "FAI_BIG_BOSS_2"),
        ("Wölfin", "FAI_TACTIC_8"),
    ] {
        let script = format!("FAI/{name}.d");
        let folder = Folder::new(&[
            ("Fight.src", "Fight.d\nFAI\\*.d"),
            ("Fight.d", FIGHT_D),
            (&script, &tactic(8, 1)),
            ("Gothic.src", "Numbers.d"),
            ("Numbers.d", "const int FAI_WOLF = 0;\n"),
        ]);
        take(&folder, &script, "FA_", &format!("Declare `{constant}`"));
    }
}

#[test]
fn a_new_file_gets_completion_before_it_has_an_instance() {
    let folder = Folder::new(&[
        ("Fight.src", "Fight.d\nFAI\\FAI_*.d"),
        ("Fight.d", FIGHT_D),
        ("FAI/FAI_A.d", &tactic(7, 1)),
    ]);
    let mut client = Client::start(&folder);
    for (text, label) in [
        ("// The boss\n", "new tactic 8"),
        ("inst", "new tactic 8"),
        ("instance FA_MY_W_FOCUS_8 (", "C_FightAI"),
    ] {
        client.open_as("FAI/Boss.d", text);
        let labels: Vec<_> = client
            .complete("FAI/Boss.d", &format!("{text}$0"))
            .into_iter()
            .map(|(label, _)| label)
            .collect();
        assert!(labels.contains(&label.into()), "{text}: {labels:?}");
    }
}

#[test]
fn no_npc_gets_a_copy_of_a_tactic_that_the_scripts_test_for() {
    for (test, is_refused) in [
        ("self.fight_tactic == FAI_TUSKER", true),
        ("(33) != (self.FIGHT_TACTIC)", true),
        ("self.fight_tactic == BOAR", true),
        ("self.fight_tactic > 20", true),
        ("remembered == FAI_TUSKER", true),
        ("self.fight_tactic == FAI_DUELIST", false),
        ("self.level == 33 /* self.fight_tactic == 33 */", false),
    ] {
        let folder = Folder::fixture("gothic2");
        let function = format!("const int BOAR = 33;\nfunc void Pick () {{ if ({test}) {{}}; }};");
        folder.write("Story/NPC/Pick.d", function);
        let mut client = Client::start(&folder);
        let action = client.ask("codeAction", MONSTERS, "instance Tusker")[0].clone();
        assert_eq!(action["title"], OWN_COPY);
        assert_eq!(action["edit"].is_null(), is_refused, "{test}");
        if is_refused {
            let reason = action["command"]["arguments"][0].as_str().unwrap();
            assert_has(reason, &["`Tusker` would behave", "line 2 of Pick.d"]);
        }
    }
}

#[test]
fn nul_bytes_at_the_end_of_a_list_stop_neither_a_copy_nor_a_rename() {
    for end in [" \0", "\r\n\0\0", "\r\nOld.d\0\0\0", "\r\nOld.d\0\r\n"] {
        let folder = Folder::new(&[
            ("Fight.src", &format!("Fight.d\r\nFAI_A.d{end}")),
            ("Fight.d", FIGHT_D),
            ("FAI_A.d", &tactic(7, 1)),
            ("Gothic.src", &format!("Names.d{end}")),
            ("Names.d", "const int FAI_A = 7;"),
        ]);
        let findings = folder.rules();
        assert!(!findings.contains(&"missing-include".into()));
        take(&folder, "FAI_A.d", "FA_MY_W_FOCUS", COPY);
        assert_eq!(items(&folder.show(".")["tactics"]).len(), 2);
        let renamed = Client::start(&folder).rename("Names.d", "FAI_A", "FAI_B");
        assert_has(&renamed.unwrap()["Names.d"], &["FAI_B = 7"]);
    }
}

#[test]
fn diff_names_the_line_that_tests_for_a_tactic_which_was_changed_by_hand() {
    let project = |own: &str, given: &str, test: &str| {
        let content = format!(
            "const int FAI_MAGE = 1, FAI_TWIN = 2;
            func void Pick () {{ if ({test}) {{}}; }};
            func void Train (var int tactic) {{ self.fight_tactic = tactic; }};
            instance Mage (C_Npc) {{ fight_tactic = {own}; }};
            instance Novice (C_Npc) {{ Train ({given}); }};"
        );
        Folder::new(&[
            ("Fight.src", "Fight.d\nA.d"),
            ("Fight.d", FIGHT_D),
            ("A.d", &(tactic(1, 1) + &tactic(2, 1))),
            ("Gothic.src", "Npcs.d"),
            ("Npcs.d", &content),
        ])
    };
    let test = "self.fight_tactic == FAI_MAGE";
    let old = project("FAI_MAGE", "FAI_MAGE", test);
    let diff = |new: Folder| {
        new.run(&["diff", old.path(".").to_str().unwrap(), "."])
            .stdout
    };
    for changed in [
        project("FAI_TWIN", "FAI_MAGE", test),
        project("FAI_MAGE", "FAI_TWIN", test),
    ] {
        assert_has(&diff(changed), &["line 2 of Npcs.d"]);
    }
    let both = format!("{test} || self.fight_tactic == FAI_TWIN");
    let text = diff(project("FAI_TWIN", "FAI_TWIN", &both));
    assert!(
        text.contains("the same moves") && !text.contains("line 2"),
        "{text}"
    );
}

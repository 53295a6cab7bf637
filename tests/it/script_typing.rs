//! An edited content script gets its findings ahead of the others. Those that need NPCs to run follow.

use serde_json::Value;

use crate::script_rules::GAME;
use crate::support::*;

const SCRIPTS: [(&str, &str); 7] = [
    ("Game.d", GAME),
    (
        "Blade.d",
        "const string NAME_Damage = \"Damage\";
prototype Blade (C_Item) { mainflag = 2; damageTotal = 9; TEXT[2] = NAME_Damage; COUNT[2] = 9; };",
    ),
    (
        "Items.d",
        "instance Axe (Blade) { cond_atr[2] = ATR_STRENGTH; cond_value[2] = 90; };
instance Knife (Blade) { cond_atr[2] = ATR_STRENGTH; cond_value[2] = 10; };",
    ),
    (
        "Life.d",
        "func void SetLife (var C_Npc slf) { slf.attribute[1] = 60; slf.attribute[0] = 50; };
func void Prepare (var C_Npc slf) { SetLife (slf); };",
    ),
    ("Arm.d", "func void Arm (var C_Npc slf) { EquipItem (slf, Knife); };"),
    (
        "Beast.d",
        "prototype Beast (C_Npc) { attribute[1] = 30; attribute[0] = 20; };",
    ),
    (
        "Npcs.d",
        "instance Guard (Npc_Default) { attribute[ATR_STRENGTH] = 50; Prepare (self); Arm (self); };
instance Cub (Beast) { level = 2; };
instance Boss (Npc_Default) { attribute[ATR_STRENGTH] = 95; EquipItem (self, Axe); };",
    ),
];

fn mod_folder() -> Folder {
    let folder = Folder::new(&SCRIPTS);
    folder.write("Fight.src", "");
    folder.write("Gothic.src", SCRIPTS.map(|(name, _)| name).join("\n"));
    folder.write("combat-ls.toml", "game = 'gothic2'");
    folder
}

/// Types `new` over `old`, and gives the script's findings. They must be those of a new server.
#[track_caller]
fn type_over(client: &mut Client, script: &str, old: &str, new: &str) -> Value {
    let findings = client.replace(script, old, new);
    let fresh = Client::start(client.folder).open_as(script, &client.text(script));
    assert_eq!(findings, fresh, "{new}");
    findings
}

#[test]
fn a_script_has_the_findings_that_closed_scripts_cause_in_it() {
    let folder = mod_folder();
    let mut client = Client::start(&folder);
    for (script, right, wrong, rule) in [
        ("Life.d", "= 50", "= 500", "hitpoints-above-maximum"),
        ("Beast.d", "= 20", "= 200", "hitpoints-above-maximum"),
        ("Arm.d", "Knife", "Axe", "weapon-too-heavy"),
        ("Npcs.d", "= 95", "= 9", "weapon-too-heavy"),
        ("Blade.d", "[2] = 9", "[2] = 8", "item-text-differs"),
        (
            "Items.d",
            "= 10;",
            "= 10; COUNT[2] = 1;",
            "item-text-differs",
        ),
        ("Life.d", "[1]", "[PROT_FIRE]", "wrong-constant"),
        ("Npcs.d", "level", "levle", "undeclared-name"),
    ] {
        client.open(script);
        let findings = type_over(&mut client, script, right, wrong);
        assert!(texts(&findings, "/code").contains(&rule.into()), "{wrong}");
        assert!(items(&type_over(&mut client, script, wrong, right)).is_empty());
        client.close(script);
    }
}

#[test]
fn the_compiler_speaks_first_and_older_findings_stay_until_the_npcs_have_run() {
    let folder = mod_folder();
    folder.replace("Beast.d", "= 20", "= 200");
    let mut client = Client::start(&folder);
    client.open("Beast.d");
    let before = client.publications("Beast.d").len();
    client.replace("Beast.d", "= 200;", "= 20; level == 1;");
    let publications = client.publications("Beast.d");
    let rules = |at: usize| texts(&publications[before + at]["diagnostics"], "/code");
    assert_eq!(rules(0), ["hitpoints-above-maximum", "no-effect"]);
    assert_eq!(rules(1), ["no-effect"]);
}

#[test]
fn the_other_scripts_follow() {
    let folder = mod_folder();
    let mut client = Client::start(&folder);
    client.open("Items.d");
    type_over(&mut client, "Items.d", "= 90", "= 99");
    assert_eq!(client.rules("Npcs.d"), ["weapon-too-heavy"]);
    type_over(&mut client, "Items.d", "= 99", "= 90");
    assert_eq!(client.rules("Npcs.d"), [""; 0]);
}

#[test]
fn a_name_that_another_script_lacks_too_is_still_told_once() {
    let folder = mod_folder();
    folder.replace("Beast.d", "= 30;", "= 30; B_Gone (self);");
    let mut client = Client::start(&folder);
    client.open("Npcs.d");
    let findings = type_over(&mut client, "Npcs.d", "level = 2;", "B_Gone (self);");
    assert!(items(&findings).is_empty(), "{findings}");
    assert_has(
        &texts(&client.diagnostics("Beast.d"), "/message")[0],
        &["one more place"],
    );
}

#[test]
fn an_allow_comment_counts_at_once() {
    let folder = mod_folder();
    folder.replace("Life.d", "= 50; };", "= 500; };");
    let mut client = Client::start(&folder);
    assert_eq!(items(&client.open("Life.d")).len(), 1);
    let allowed = "500; }; // combat-ls: allow(hitpoints-above-maximum)";
    assert!(items(&type_over(&mut client, "Life.d", "500; };", allowed)).is_empty());
    assert_eq!(
        texts(&type_over(&mut client, "Life.d", "500", "5"), "/code"),
        ["unused-suppression"]
    );
}

#[test]
fn a_script_that_both_lists_name_keeps_the_findings_on_its_moves() {
    let folder = mod_folder();
    folder.write("Fight.src", "Moves.d");
    folder.replace("Gothic.src", "Npcs.d", "Npcs.d\nMoves.d");
    folder.write(
        "Moves.d",
        "class C_FightAI { var int move[6]; };
instance FA_MY_W_FOCUS_1 (C_FightAI) { move[0] = 1; move[1] = 2; };",
    );
    let mut client = Client::start(&folder);
    client.open("Moves.d");
    let findings = type_over(&mut client, "Moves.d", "move[1]", "move[2]");
    assert!(texts(&findings, "/code").contains(&"slot-gap".into()));
}

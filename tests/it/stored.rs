//! What users keep in their files, in the form that the first release took.
//! Every later release must read these texts alike, so add to them but never change them.

use serde_json::json;

use crate::support::*;

const SETTINGS_1: &str = r#"
game-dir = 'games\Redguard'
game = "gothic1"
engine = "opengothic"
encoding = "windows-1251"
exclude = ["backup", "old/*.ini"]

[rules]
malformed-line = "error"
unknown-section = "hint"
idle-situation = "off"
unreadable-file = "warning"
"#;

/// The release that brought heroes.
const SETTINGS_2: &str = r#"
against = "chapter3"

[heroes.chapter3]      # what is left out is PC_Hero's
hitpoints = 400
strength = 95
dexterity = 30
mana = 20
skill = 60
equip = ["ItMw_Rapier", "ItAr_Doublet", "ItRi_Bark"]
"#;

/// The release that brought the compiler's findings.
const SETTINGS_3: &str = r#"
plugin-functions = ["Voice_Play", "Quest_*"]
"#;

/// The release that ran a mod's own damage code.
const SETTINGS_4: &str = r#"
[globals]
Difficulty = 2

[damage]
instead = "Own_Damage(victim, attacker)"
"#;

const ALLOWED_INI_1: &str = "
; combat-ls: allow(missing-field, duplicate-key) and why
[attack00]
type=0
type=1
author=me ; combat-ls: allow(unknown-key)
";

const ALLOWED_SCRIPT_1: &str = "
/* combat-ls: allow(idle-situation) */
instance FA_MY_W_FOCUS_1 (C_FightAI) {
    // combat-ls: allow(slot-gap)
    move[1] = MOVE_TURNTOHIT; // combat-ls: allow(inert-move)
};
";

#[test]
fn settings_of_format_1() {
    let folder = Folder::new(&[
        ("combat-ls.toml", SETTINGS_1),
        ("backup/COMBAT.INI", "?"),
        ("old/COMBAT.INI", "?"),
        ("games/Redguard/ENGLISH.RTX", "damaged"),
        ("FAI_A.d", "instance FA_MY_W_FOCUS_1 (C_FightAI) {};"),
    ]);
    folder.write("COMBAT.INI", b"\xff\n[video]");
    let findings = folder.findings();
    let mut levels: Vec<_> = texts(&findings, "/rule")
        .into_iter()
        .zip(texts(&findings, "/severity"))
        .collect();
    levels.sort();
    assert_eq!(
        json!(levels),
        json!([
            ["malformed-line", "error"],
            ["unknown-section", "hint"],
            ["unreadable-file", "warning"]
        ])
    );
    assert_has(
        &texts(&findings, "/message").concat(),
        &["`я`", "ENGLISH.RTX"],
    );
    let shown = folder.show("FAI_A.d");
    assert_eq!(
        [&shown["game"], &shown["engine"]],
        ["gothic1", "opengothic"]
    );
}

#[test]
fn settings_of_format_2() {
    let folder = Folder::fixture("gothic2");
    folder.write("combat-ls.toml", SETTINGS_2);
    assert_has(
        &folder.run(&["show", "--npc", "chapter3"]).exits(0).stdout,
        &[
            "400 hit points, strength 95, dexterity 30, mana 20",
            "hits for 150 (edge), 60% critical",
            "protection: blunt 45, edge 45",
        ],
    );
    let card = folder.run(&["show", "--npc", "Tusker"]).stdout;
    assert_has(&card, &["to bring down chapter3"]);
}

#[test]
fn allow_comments_of_format_1() {
    let folder = Folder::new(&[("COMBAT.INI", ALLOWED_INI_1), ("FAI_A.d", ALLOWED_SCRIPT_1)]);
    // A comment that silenced nothing would be a finding itself.
    assert_eq!(folder.findings(), json!([]));
}

#[test]
fn settings_with_globals_and_damage() {
    let folder = Folder::fixture("own-damage");
    folder.write("combat-ls.toml", SETTINGS_4);
    assert_eq!(folder.rules(), ["unknown-moves"]);
    let card = folder.run(&["show", "--npc", "Boar"]).stdout;
    assert_has(&card, &["200 hit points", "60 damage, or 120 at 25%"]);
}

#[test]
fn settings_with_the_functions_of_plugins() {
    let folder = crate::script_rules::game();
    folder.write("Mod.d", "func void A () { Voice_Play (); Quest_Mark (); };");
    assert_eq!(folder.rules(), ["undeclared-name"; 2]);
    folder.write("combat-ls.toml", SETTINGS_3);
    assert_eq!(folder.rules(), [""; 0]);
}

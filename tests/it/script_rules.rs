//! Mistakes in the scripts of NPCs and items.

use crate::support::marks::check_in;
use crate::support::*;

const GAME: &str = "
const int GIL_HUMAN = 1, GIL_SEPERATOR_HUM = 16, GIL_TROLL = 46, GIL_SEPERATOR_ORC = 58;
const int ATR_HITPOINTS = 0, ATR_HITPOINTS_MAX = 1, ATR_STRENGTH = 4, ATR_DEXTERITY = 5;
class C_Npc {
    var string name[5];
    var int guild, level, fight_tactic, damagetype, attribute[8], protection[8], damage[8], HitChance[5];
};
class C_Item {
    var string name, text[6];
    var int mainflag, flags, damagetype, damageTotal, range, count[6];
    var int damage[8], protection[8], cond_atr[3], cond_value[3];
};
class C_Info { var int nr; };
instance self (C_Npc);
prototype Npc_Default (C_Npc) { level = 1; };
instance ItMw_Sword (C_Item) { mainflag = 2; };
func void B_SetSkills (var C_Npc slf) {};
func void GiveLoot (var C_Npc slf) {};
func void B_CreateInvItems () {};
func void Npc_SetToFistModes () {};
";

fn game() -> Folder {
    Folder::new(&[
        ("Fight.src", ""),
        ("Gothic.src", "Game.d\nMod.d\n"),
        ("Game.d", GAME),
    ])
}

#[track_caller]
fn check(marked: &str) -> Folder {
    let folder = game();
    check_in(&folder, &[("Mod.d", marked)]);
    folder
}

/// The script after all fixes, which leave no finding.
#[track_caller]
fn fixed(folder: &Folder) -> String {
    folder.run(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(folder.rules(), [""; 0]);
    folder.read("Mod.d")
}

#[test]
fn a_constant_of_another_family_is_told_with_what_it_means() {
    let folder = check(
        "
instance Boss (C_Npc) {
protection[DAM_EDGE] = 1;
           ^^^^^^^^ warning wrong-constant: is 4, and `protection[4]` is the protection against fly. Use `PROT_EDGE`.
damage [ dam_point ] = 1;
         ^^^^^^^^^ wrong-constant: `damage[64]` is outside the array
damagetype = DAM_EDGE | (PROT_FIRE);
                         ^^^^^^^^^ wrong-constant: that means barrier and blunt. Use `DAM_FIRE`.
};",
    );
    assert_has(
        &fixed(&folder),
        &["[PROT_EDGE]", "[ DAM_INDEX_POINT ]", "(DAM_FIRE)"],
    );
    check(
        "
func void Story (var C_Npc npc) { while (1) {
if (npc.attribute[PROT_EDGE] > 1) {};
                  ^^^^^^^^^ wrong-constant: `attribute[2]` is mana. That constant is for `protection`.
nobody.protection[ATR_STRENGTH] += 1;
                  ^^^^^^^^^^^^ wrong-constant: against fly
}; };",
    );
}

#[test]
fn a_constant_that_does_what_it_says_is_left_alone() {
    check(
        r#"
class Blow { var int damagetype, damage[99]; };
const int PROT_OF_BOSS = 3;
instance Boss (C_Npc) {
protection[DAM_INDEX_EDGE] = PROT_EDGE; damage[PROT_FIRE] = 1; attribute[PROT_OF_BOSS] = 1;
damagetype = 1 << PROT_FIRE; protection[DAM_EDGE / 2] = 1; name = "protection[DAM_EDGE]";
// protection[DAM_EDGE] = 1;
protection[DAM_FIRE] = 1; // combat-ls: allow(wrong-constant)
};
func void Hit (var Blow blow) { var int damagetype; damagetype = PROT_EDGE; blow.damage[DAM_EDGE] = 1; };"#,
    );
}

#[test]
fn a_misspelt_name_is_told_once_and_fixed_everywhere() {
    let folder = check(
        "
instance A (Npc_Defualt) { B_Unseen (); };
            ^^^^^^^^^^^ warning undeclared-name: used in one more place. Did you mean `Npc_Default`?
instance B (NPC_DEFUALT) {};
instance C, D (Npc_Default) {
guild = GIL_TROL;
        ^^^^^^^^ undeclared-name: stops here. Did you mean `GIL_TROLL`?
levle = 3;
^^^^^ undeclared-name: `level`
B_SetSkils (self);
^^^^^^^^^^ undeclared-name: `B_SetSkills`
GiveLot (self);
^^^^^^^ undeclared-name: `GiveLoot`
EquipItem (self, ItMw_Swrod);
                 ^^^^^^^^^^ undeclared-name: `ItMw_Sword`
};",
    );
    folder.replace("Mod.d", "B_Unseen ();", "");
    assert_has(
        &fixed(&folder),
        &["A (Npc_Default)", "B (Npc_Default)", "ItMw_Sword"],
    );
}

#[test]
fn a_name_that_many_npcs_lack_is_one_finding() {
    let folder = game();
    let npc = |number| format!("instance N{number} (C_Npc) {{ B_Gone (self); }};\n");
    folder.write("Mod.d", (0..2000).map(npc).collect::<String>());
    assert_eq!(folder.rules(), ["undeclared-name"]);
    assert_has(
        folder.findings()[0]["message"].as_str().unwrap(),
        &["1999 more places"],
    );
    folder.write("Gothic.src", "Game.d\nMissing.d\nMod.d\n");
    assert_eq!(folder.rules(), [""; 0]);
}

#[test]
fn externals_dialects_and_other_classes_get_no_undeclared_name() {
    check(
        "
instance A (Npc_Default) {
var int roll; const int MOST = 3; roll = Hlp_Random (MOST); slf.level = roll;
CreateInvItems (self, ItMw_Sword, 1); Npc_SetToFistMode (self); Plugin_Does (null); A_old ();
};
instance B (Npc_Default) { while (level < LIMIT) { break; }; };
instance C (Wild:Beast) { guild = 1; };
instance Half (C_Npc) { guild = GIL_ };
instance Talk (C_Info) { nr = UNKNOWN; };
instance Chat (C_Inof) { nr = 1; };
func void Story () { B_Unknown (UNKNOWN); };
const int FAI_BOSS = 0;
instance E (C_Npc) { fight_tactic = FAI_BOS; };
                                    ^^^^^^^ undeclared-tactic",
    );
}

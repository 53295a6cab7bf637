//! Mistakes in the scripts of NPCs and items.

use crate::support::marks::check_in;
use crate::support::*;

pub const GAME: &str = "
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

pub fn game() -> Folder {
    Folder::new(&[
        ("Fight.src", ""),
        ("Gothic.src", "Game.d\nMod.d\n"),
        ("Game.d", GAME),
    ])
}

#[track_caller]
pub fn check(marked: &str) -> Folder {
    let folder = game();
    check_in(&folder, &[("Mod.d", marked)]);
    folder
}

/// The script after all fixes, which leave no finding.
#[track_caller]
pub fn fixed(folder: &Folder) -> String {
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
^^^^^^ undeclared-name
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
instance A (Npc_Defualt) { level = guild; };
            ^^^^^^^^^^^ error undeclared-name: used in one more place. Did you mean `Npc_Default`?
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
    assert_eq!(folder.rules(), ["missing-include"]);
}

#[test]
fn too_many_hit_points_are_told_at_the_line_that_causes_them() {
    check(
        "
prototype Beast (C_Npc) { attribute[ATR_HITPOINTS_MAX] = 60;
attribute[ATR_HITPOINTS] = 600; };
^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ warning hitpoints-above-maximum: `Beast` spawns with 600 hit points, but its maximum is 60.
instance A, B, C (Beast) { level = 2; };
instance Cured (Beast) { attribute[ATR_HITPOINTS] = 30; };
prototype Sound (C_Npc) { attribute[ATR_HITPOINTS_MAX] = 60; attribute[ATR_HITPOINTS] = 60; };
instance Young (Sound) {
attribute[ATR_HITPOINTS_MAX] = 20; };
^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ hitpoints-above-maximum: `Young`
func void Rank (var C_Npc slf, var int rank) { slf.attribute[1] = 100; if (rank == 2) {
slf.attribute[0] = 200;
^^^^^^^^^^^^^^^^^^^^^^^ hitpoints-above-maximum: also affects 1 more NPC, such as `E`.
} else { slf.attribute[0] = 100; }; };
instance D, E (C_Npc) { Rank (self, 2); };
instance F (C_Npc) { Rank (self, 1); };
func void Life (var C_Npc slf, var int now, var int most) { slf.attribute[0] = now; slf.attribute[1] = most; };
instance Swapped (C_Npc) { Life (self, 9, 5); };
         ^^^^^^^ hitpoints-above-maximum
instance Unsure (Sound) { attribute[ATR_HITPOINTS] = Hlp_Random (900); };",
    );
}

#[test]
fn either_of_the_two_values_can_be_fixed() {
    for (title, line) in [
        ("Lower", "= 6; attribute[0] = 6;"),
        ("Raise", "= 9; attribute[0] = 9;"),
    ] {
        let folder = game();
        folder.write(
            "Mod.d",
            "instance A (C_Npc) { attribute[1] = 6; attribute[0] = 9; };",
        );
        crate::copies::take(&folder, "Mod.d", "attribute[0]", title);
        assert_has(&folder.read("Mod.d"), &[line]);
    }
}

#[test]
fn a_weapon_is_too_heavy_only_in_the_original_gothic_2() {
    let folder = game();
    folder.write("combat-ls.toml", "game = 'gothic2'");
    let marked = "
instance Axe (C_Item) { mainflag = 2; damageTotal = 9; cond_atr[2] = ATR_STRENGTH; cond_value[2] = 90; };
instance Bow (C_Item) { mainflag = 4; cond_atr[2] = ATR_DEXTERITY; cond_value[2] = 30; };
instance Weak (C_Npc) { attribute[ATR_STRENGTH] = 50;
EquipItem (self, Axe);
                 ^^^ warning weapon-too-heavy: `Weak` probably won't use `Axe`: it needs strength 90 but has 50.
EquipItem (self, Bow);
                 ^^^ hint weapon-too-heavy: dexterity 30
};
instance Trader (C_Npc) { CreateInvItem (self, Axe); };
prototype Guard (C_Npc) { attribute[ATR_STRENGTH] = 90; EquipItem (self, Axe); };
instance Strong (Guard) {};
instance Sick (Guard) { attribute[ATR_STRENGTH] = 5; };
         ^^^^ weapon-too-heavy
prototype Recruit (C_Npc) {
EquipItem (self, Axe); };
                 ^^^ weapon-too-heavy: also affects 2 more NPCs
instance A, B, C (Recruit) {};";
    check_in(&folder, &[("Mod.d", marked)]);
    assert_has(
        &folder.run(&["show", "--npc", "Weak"]).stdout,
        &["probably won't use `Axe`"],
    );
    for settings in [
        "game = 'gothic1'",
        "game = 'gothic2'\nengine = 'opengothic'",
    ] {
        folder.write("combat-ls.toml", settings);
        assert_eq!(folder.rules(), [""; 0]);
        assert!(
            !folder
                .run(&["show", "--npc", "Weak"])
                .stdout
                .contains("won't use")
        );
    }
}

const ITEM_TEXTS: &str = r#"
const string NAME_Damage = "Damage", NAME_Str_needed = "Strength", NAME_Prot_Edge = "Weapons";
const string NAME_Prot_Blunt = "Weapons", NAME_OneHanded = "One hand", NAME_TwoHanded = "Two hands";"#;

#[test]
fn the_inventory_is_compared_with_the_item() {
    let folder = check(&format!(
        "{ITEM_TEXTS}
instance Axe (C_Item) {{ mainflag = 2; damageTotal = 60; cond_atr[2] = ATR_STRENGTH; cond_value[2] = 40;
TEXT[2] = NAME_Damage; COUNT[2] = 50;
                                  ^^ hint item-text-differs: shows `Axe` with damage 50, but it really is 60.
TEXT[3] = NAME_Str_needed; COUNT[3] = cond_value[1];
                                      ^^^^^^^^^^^^^ item-text-differs: needed strength 0
TEXT[4] = NAME_TwoHanded; }};
          ^^^^^^^^^^^^^^ item-text-differs: as two-handed, but its `flags` make it one-handed
instance Mail (C_Item) {{ mainflag = 16; protection[PROT_EDGE] = 30;
TEXT[1] = NAME_Prot_Edge; COUNT[1] = 3; }};
                                     ^ item-text-differs: edge protection 3
instance Pad (C_Item) {{ mainflag = 16; protection[PROT_BLUNT] = 5; TEXT[1] = NAME_Prot_Blunt; COUNT[1] = 5; }};
instance Rune (C_Item) {{ mainflag = 512; TEXT[1] = NAME_Damage; COUNT[1] = 5; }};
instance Ring (C_Item) {{ mainflag = 1 << 31; TEXT[1] = NAME_Prot_Edge; COUNT[1] = 5; }};"
    ));
    assert_has(
        &fixed(&folder),
        &["COUNT[2] = 60;", "TEXT[4] = NAME_OneHanded;"],
    );
    check(&format!(
        "{ITEM_TEXTS}
prototype Blade (C_Item) {{ mainflag = 2;
TEXT[2] = NAME_Damage; COUNT[2] = damageTotal; }};
                                  ^^^^^^^^^^^ item-text-differs: also affects 1 more item
instance Knife, Dagger (Blade) {{ damageTotal = 5; }};"
    ));
    let folder = check(&format!(
        "{ITEM_TEXTS}
prototype Blade (C_Item) {{ mainflag = 2; damageTotal = 9; TEXT[2] = NAME_Damage; COUNT[2] = 9; }};
instance Knife (Blade) {{ COUNT[2] = 1; }};
                                    ^ item-text-differs: with damage 1, but it really is 9"
    ));
    assert_has(&fixed(&folder), &["(Blade) { COUNT[2] = 9; };"]);
}

#[test]
#[ignore = "needs the games"]
fn the_games_have_two_hints_on_their_npcs_and_items() {
    let rules = [
        "undeclared-name",
        "wrong-constant",
        "hitpoints-above-maximum",
        "weapon-too-heavy",
        "item-text-differs",
    ];
    let mut messages = Vec::new();
    for name in ["gothic1", "gothic2"] {
        let findings = crate::whole_mods::game(name).findings();
        let ours = items(&findings)
            .iter()
            .filter(|finding| rules.iter().any(|rule| finding["rule"] == *rule));
        messages.extend(ours.map(|finding| finding["message"].to_string()));
    }
    assert_eq!(messages.len(), 2, "{messages:#?}");
    assert_has(&messages[0], &["`ItMw_1H_Sword_Bastard_02` as two-handed"]);
    assert_has(&messages[1], &["`PC_E3Paladin`", "`ItRw_Bow_H_01`"]);
}

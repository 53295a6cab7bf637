//! Every row of a sheet reaches JSON and `diff`.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::*;

const SCRIPT: &str = r#"
const int GIL_SEPERATOR_ORC = 30;
const string spellFxInstanceNames[2] = {"Fire", "Ice"};
const string TXT_SPELLS[2] = {"Flame", "Frost"};
instance Gil_Values (C_GilValues) { fight_range_base[1] = 60; fight_range_g[1] = 100; };
instance Spell_Fire (C_Spell) { damage_per_level = 20; damagetype = DAM_FIRE; /*spell*/ };
instance Spell_Ice (C_Spell) { };
func void Wear () { /*wear*/ };
instance Sword (C_Item) { mainflag = ITEM_KAT_NF; damageTotal = 50; damagetype = DAM_EDGE; on_equip = Wear; /*sword*/ };
instance Club (C_Item) { mainflag = ITEM_KAT_NF; };
instance Bow (C_Item) { mainflag = ITEM_KAT_FF; damageTotal = 30; damagetype = DAM_POINT; /*bow*/ };
instance Long_Bow (C_Item) { mainflag = ITEM_KAT_FF; damageTotal = 90; };
instance Mail (C_Item) { mainflag = ITEM_KAT_ARMOR; };
instance Rune (C_Item) { mainflag = ITEM_KAT_RUNE; /*rune*/ };
func void Pick (var C_Npc slf, var C_Npc oth) { /*pick*/ AI_ReadyMeleeWeapon (slf); if (0) { AI_ReadySpell (slf, 0, 1); }; };
instance Man (C_Npc) { Mdl_SetVisual (self, "Man.mds"); EquipItem (self, Sword); EquipItem (self, Bow); /*npc*/ };
func void Start () { /*start*/ };
"#;

const ANIMATIONS: [&str; 9] = [
    "s_1hAttack",
    "t_1hAttackL",
    "t_1hAttackR",
    "t_1hAttackMove",
    "t_1hParade_0",
    "t_1hJumpB",
    "t_1hRunStrafeL",
    "s_1hRunL",
    "t_1hRunTurnL",
];

/// The rows that say nothing of their own: who has an item is a row of those NPCs, and a total is the sum of rows.
const REPEATED: [&str; 9] = [
    "npcs.assumes",
    "items.used_by",
    "items.carried_by",
    "spells.cast_by",
    "npcs.melee_damage",
    "npcs.ranged_damage",
    "npcs.unknown_because",
    "items.unknown_because",
    "spells.unknown_because",
];

/// Each a mark in the script, and the code to put there.
fn edits() -> Vec<(&'static str, String)> {
    let mut edits: Vec<_> = [
        ("npc", "name = \"Ann\"; guild = 2; level = 3; flags = NPC_FLAG_IMMORTAL; fight_tactic = 4;"),
        ("npc", "attribute[1] = 9; attribute[0] = 5; attribute[3] = 1; attribute[4] = 2; attribute[5] = 3;"),
        ("npc", "HitChance[1] = 10; HitChance[2] = 20; HitChance[3] = 30; HitChance[4] = 40;"),
        ("npc", "EquipItem (self, Mail); CreateInvItem (self, Club); if (Hlp_Random (2)) { CreateInvItem (self, Rune); };"),
        ("npc", "Npc_RemoveInvItem (self, Sword); EquipItem (self, Club); EquipItem (self, Long_Bow);"),
        ("npc", "Mdl_SetVisual (self, \"Twin.mds\"); Mdl_ApplyOverlayMds (self, \"Gone.mds\");"),
        ("npc", "Mdl_ApplyOverlayMds (self, \"Slow.mds\");"),
        ("sword", "name = \"Edge\"; damageTotal = 1; damagetype = DAM_BLUNT; range = 7; value = 5; flags = ITEM_2HD_SWD;"),
        ("sword", "cond_atr[0] = 4; cond_atr[1] = 5; cond_atr[2] = 3; cond_value[0] = 1; cond_value[1] = 1; cond_value[2] = 1;"),
        ("sword", "cond_atr[0] = 1; cond_value[0] = 1;"),
        ("bow", "damageTotal = 1; damagetype = DAM_FIRE;"),
        ("rune", "spell = 1; mag_circle = 2;"),
        ("rune", "mainflag = ITEM_KAT_MAGIC;"),
        ("spell", "damage_per_level = 30; damagetype = DAM_MAGIC;"),
        ("wear", "self.attribute[1] += 1; self.attribute[3] += 1; self.attribute[4] += 1; self.attribute[5] += 1;"),
        ("wear", "self.HitChance[1] += 1; self.HitChance[2] += 1; self.HitChance[3] += 1; self.HitChance[4] += 1;"),
        ("pick", "AI_ReadySpell (slf, 0, 1); return;"),
        ("start", "Wld_InsertNpc (Man, \"A\");"),
    ]
    .map(|(mark, code)| (mark, code.to_owned()))
    .into();
    for (mark, owner) in [("npc", ""), ("sword", ""), ("wear", "self.")] {
        let all = (1..=6).map(|kind| format!("{owner}protection[{kind}] += {kind};"));
        edits.push((mark, all.collect()));
    }
    edits
}

fn project(script: &str) -> Folder {
    let model = |frames: usize| -> String {
        let line = |name| {
            format!(
                "ani (\"{name}\" 1 \"\" 0 0 M. \"a\" F 1 {frames}) *eventTag (0 \"DEF_OPT_FRAME\" \"{frames}\")\n"
            )
        };
        ANIMATIONS.map(line).concat()
    };
    Folder::new(&[
        ("Gothic.src", "All.d"),
        ("All.d", script),
        ("Anims/Man.mds", &model(10)),
        ("Anims/Twin.mds", &model(10)),
        ("Anims/Slow.mds", &model(20)),
    ])
}

/// "npcs.protection.edge" for each row in `show`'s JSON, with its subject's name and its value.
fn rows(shown: &Value) -> BTreeSet<(String, String, String)> {
    let mut rows = BTreeSet::new();
    for list in ["npcs", "items", "spells"] {
        for sheet in items(&shown[list]) {
            let mut add = |field: String, value: &Value| {
                rows.insert((
                    format!("{list}.{field}"),
                    sheet["name"].to_string(),
                    value.to_string(),
                ));
            };
            for (key, value) in sheet.as_object().unwrap().iter().skip(1) {
                match value.as_object() {
                    Some(group) if !["placed_by", "storm_attack"].contains(&key.as_str()) => group
                        .iter()
                        .for_each(|(part, value)| add(format!("{key}.{part}"), value)),
                    _ => add(key.clone(), value),
                }
            }
        }
    }
    rows
}

#[test]
fn every_row_reaches_json_and_diff() {
    let old = project(SCRIPT);
    let before = rows(&old.show("."));
    let mut scripts = Vec::from_iter(
        edits()
            .iter()
            .map(|(mark, code)| SCRIPT.replace(&format!("/*{mark}*/"), code)),
    );
    scripts.push(SCRIPT.replace("\"Flame\"", "\"Blaze\""));
    scripts.push(SCRIPT.replace("_g[1] = 100", "_g[1] = 101"));
    let mut all = BTreeSet::from_iter(before.iter().map(|(field, ..)| field.clone()));
    let mut named = BTreeSet::from(REPEATED.map(String::from));
    for script in scripts {
        let new = project(&script);
        let found = new.run(&[
            "diff",
            old.path("").to_str().unwrap(),
            ".",
            "--format",
            "json",
        ]);
        let changes = found.exits(1).json()["changes"].take();
        let shifts = items(&changes)
            .iter()
            .flat_map(|it| [items(&it["values"]), items(&it["effects"])].concat());
        let shifts = Vec::from_iter(shifts.map(|it| {
            (
                it["subject"].to_string(),
                it["field"].as_str().unwrap().to_owned(),
            )
        }));
        for (field, subject, _) in rows(&new.show(".")).difference(&before) {
            all.insert(field.clone());
            // A row that only goes along with another is named through that one.
            let names = match field.split_once('.').unwrap().1.trim_end_matches(".name") {
                "skills.one_handed" => vec!["critical_percent"],
                "weapon.range" => vec!["reach"],
                own if own.ends_with("ATTACK") || own == "storm_attack" => vec![own, "first_hit"],
                own if own.starts_with("animations.") => vec![own, "animations.MOVE_RUN"],
                own => vec![own],
            };
            if shifts
                .iter()
                .any(|(of, name)| of == subject && names.contains(&name.as_str()))
            {
                named.insert(field.clone());
            }
        }
    }
    assert!(all.len() > 85, "{}", all.len());
    assert_eq!(
        Vec::from_iter(all.difference(&named)),
        Vec::<&String>::new()
    );
}

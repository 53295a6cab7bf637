//! The families of constants that go with the fields of an NPC or an item, by the start of their names.

const FOR_INDEX: [(&str, &[&str]); 5] = [
    ("attribute", &["ATR_"]),
    ("protection", &["PROT_"]),
    ("damage", &["DAM_INDEX_"]),
    ("hitChance", &["NPC_TALENT_"]),
    ("aivar", &["AIV_"]),
];

const FOR_VALUE: [(&str, &[&str]); 12] = [
    ("guild", &["GIL_"]),
    ("npcType", &["NPCTYPE_"]),
    ("senses", &["SENSE_"]),
    ("damageType", &["DAM_"]),
    ("flags", &["NPC_FLAG_", "ITEM_"]),
    ("mainflag", &["ITEM_KAT_"]),
    ("material", &["MAT_"]),
    ("wear", &["WEAR_"]),
    ("spell", &["SPL_"]),
    ("ownerGuild", &["GIL_"]),
    ("cond_atr", &["ATR_"]),
    ("change_atr", &["ATR_"]),
];

/// They start like a family, but belong to another or to none.
const LOOK_ALIKES: [&str; 5] = [
    "DAM_INDEX_",
    "DAM_CRITICAL_",
    "ITEM_KAT_",
    "SPL_COST_",
    "SPL_DAMAGE_",
];

pub fn constants_for_index(array: &str) -> &'static [&'static str] {
    look_up(&FOR_INDEX, array)
}

pub fn constants_for_value(field: &str) -> &'static [&'static str] {
    look_up(&FOR_VALUE, field)
}

fn look_up(table: &[(&str, &'static [&'static str])], field: &str) -> &'static [&'static str] {
    let row = table
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(field));
    row.map_or(&[], |(_, prefixes)| prefixes)
}

/// `key` is in upper case. The constant that sizes an array is no index into it.
pub fn is_of_family(key: &str, prefix: &str) -> bool {
    let is_look_alike = |other: &&str| other.len() > prefix.len() && key.starts_with(other);
    key.starts_with(prefix)
        && !LOOK_ALIKES.iter().any(is_look_alike)
        && !key.ends_with("_INDEX_MAX")
}

/// What each number means as an index into `attribute`: the end of its constant's name, and in words.
pub const ATTRIBUTES: [(&str, &str); 8] = [
    ("HITPOINTS", "hit points"),
    ("HITPOINTS_MAX", "maximum hit points"),
    ("MANA", "mana"),
    ("MANA_MAX", "maximum mana"),
    ("STRENGTH", "strength"),
    ("DEXTERITY", "dexterity"),
    ("REGENERATEHP", "the regeneration of hit points"),
    ("REGENERATEMANA", "the regeneration of mana"),
];

/// What each number means as an index into `protection` or `damage`, and each bit in `damagetype`.
pub const DAMAGE_KINDS: [&str; 8] = [
    "BARRIER", "BLUNT", "EDGE", "FIRE", "FLY", "MAGIC", "POINT", "FALL",
];

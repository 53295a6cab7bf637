//! Who uses which sections in the original game. A mod may differ, so texts always say "in the original game".

use std::ops::RangeInclusive;

use super::sections::Table;

pub type Block = (RangeInclusive<i32>, &'static str);

#[rustfmt::skip]
const ATTACKS: &[Block] = &[
    (0..=14, "Cyrus (early)"), (15..=17, "Skeleton"), (18..=22, "Golem"), (23..=25, "Zombie"),
    (26..=26, "Serpent"), (27..=29, "Troll"), (30..=30, "Guard (low attack)"), (31..=34, "Goblin"),
    (35..=37, "Dragon"), (38..=47, "Richton"), (48..=52, "Dram"), (53..=53, "Ogre"),
    (54..=64, "Pirate (weak)"), (65..=74, "Cyrus (later)"), (75..=77, "Vermai"), (78..=88, "Tavern thugs"),
];

#[rustfmt::skip]
pub const TAUNTS: &[Block] = &[
    (0..=49, "Cyrus"), (50..=149, "Guards"), (150..=154, "Skeletons"), (155..=159, "Zombies"),
    (160..=179, "Tavern Thug 1"), (180..=199, "Tavern Thug 2"), (200..=219, "Tavern Thug 3"),
    (220..=228, "Brennan"), (229..=234, "Golem"), (235..=239, "Serpent and Vermai"), (240..=249, "Troll"),
    (250..=259, "Goblin"), (260..=279, "Richton"), (280..=299, "Dram"), (300..=319, "Pirate 1"),
    (320..=339, "Pirate 2"), (340..=349, "Ngasta"), (350..=359, "Urik"), (360..=369, "Zombie"),
    (370..=389, "Vander"), (390..=409, "Island Thug 1"), (410..=429, "Island Thug 2"),
    (430..=449, "Island Thug 3"), (450..=469, "Island Thug 4"), (470..=489, "Island Thug 5"),
    (490..=509, "Island Thug 6"), (510..=529, "Pirate Hideout 1"), (530..=549, "Pirate Hideout 2"),
    (550..=569, "Pirate Hideout 3"), (570..=589, "Pirate Hideout 4"), (580..=587, "Dragon"),
    (591..=599, "Jail interior"),
];

const DEFENCES: [&str; 5] = ["default", "low", "right", "left", "high"];

/// The blocks that hold a number. Only the Dragon's overlaps another, and it comes last.
pub fn blocks(table: Table, number: i32) -> impl Iterator<Item = &'static Block> {
    let blocks = match table {
        Table::Attack => ATTACKS,
        Table::Defend => &[],
        Table::Taunt => TAUNTS,
    };
    blocks
        .iter()
        .filter(move |(numbers, _)| numbers.contains(&number))
}

pub fn owner(table: Table, number: i32) -> Option<&'static str> {
    blocks(table, number).last().map(|&(_, owner)| owner)
}

/// Whether an owner in these tables is the player.
pub fn is_player(owner: &str) -> bool {
    owner.starts_with("Cyrus")
}

pub fn defence_name(number: i32) -> Option<&'static str> {
    DEFENCES.get(usize::try_from(number).ok()?).copied()
}

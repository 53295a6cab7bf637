//! The kinds of damage, attributes and weapon skills, with the names that the scripts and JSON have for them.

use super::known::Known;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DamageKind {
    Blunt,
    Edge,
    Point,
    Fire,
    Fly,
    Magic,
}

/// One value for each of [`DamageKind::ALL`].
pub type ByKind = [Known<i32>; DamageKind::ALL.len()];

impl DamageKind {
    /// In this order in every list of protection or damage.
    pub const ALL: [Self; 6] = [
        Self::Blunt,
        Self::Edge,
        Self::Point,
        Self::Fire,
        Self::Fly,
        Self::Magic,
    ];

    pub fn name(self) -> &'static str {
        ["blunt", "edge", "point", "fire", "fly", "magic"][self as usize]
    }

    pub fn protection_label(self) -> &'static str {
        match self {
            Self::Blunt => "blunt protection",
            Self::Edge => "edge protection",
            Self::Point => "point protection",
            Self::Fire => "fire protection",
            Self::Fly => "fly protection",
            Self::Magic => "magic protection",
        }
    }

    /// Those of its index in `protection`, and in `damage`. The second is also its bit in `damagetype`.
    pub(super) fn constants(self) -> [&'static str; 2] {
        match self {
            Self::Blunt => ["PROT_BLUNT", "DAM_INDEX_BLUNT"],
            Self::Edge => ["PROT_EDGE", "DAM_INDEX_EDGE"],
            Self::Point => ["PROT_POINT", "DAM_INDEX_POINT"],
            Self::Fire => ["PROT_FIRE", "DAM_INDEX_FIRE"],
            Self::Fly => ["PROT_FLY", "DAM_INDEX_FLY"],
            Self::Magic => ["PROT_MAGIC", "DAM_INDEX_MAGIC"],
        }
    }
}

/// Hit points and mana are the most that an NPC can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attribute {
    Hitpoints,
    Strength,
    Dexterity,
    Mana,
}

/// One value for each of [`Attribute::ALL`].
pub type ByAttribute = [Known<i32>; Attribute::ALL.len()];

impl Attribute {
    pub const ALL: [Self; 4] = [Self::Hitpoints, Self::Strength, Self::Dexterity, Self::Mana];

    /// As in settings and JSON.
    pub fn key(self) -> &'static str {
        ["hitpoints", "strength", "dexterity", "mana"][self as usize]
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Hitpoints => "hit points",
            _ => self.key(),
        }
    }

    /// Those of its index in `attribute`: for the most that an NPC can have, and for what it has now.
    pub(super) fn constants(self) -> [&'static str; 2] {
        match self {
            Self::Hitpoints => ["ATR_HITPOINTS_MAX", "ATR_HITPOINTS"],
            Self::Strength => ["ATR_STRENGTH"; 2],
            Self::Dexterity => ["ATR_DEXTERITY"; 2],
            Self::Mana => ["ATR_MANA_MAX", "ATR_MANA"],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Skill {
    OneHanded,
    TwoHanded,
    Bow,
    Crossbow,
}

/// One value for each of [`Skill::ALL`].
pub type BySkill = [Known<i32>; Skill::ALL.len()];

impl Skill {
    pub const ALL: [Self; 4] = [Self::OneHanded, Self::TwoHanded, Self::Bow, Self::Crossbow];

    /// As in JSON.
    pub fn key(self) -> &'static str {
        ["one_handed", "two_handed", "bow", "crossbow"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["one-handed", "two-handed", "bow", "crossbow"][self as usize]
    }

    /// That of its talent, which is also its index in `HitChance`.
    pub(super) fn constant(self) -> &'static str {
        match self {
            Self::OneHanded => "NPC_TALENT_1H",
            Self::TwoHanded => "NPC_TALENT_2H",
            Self::Bow => "NPC_TALENT_BOW",
            Self::Crossbow => "NPC_TALENT_CROSSBOW",
        }
    }
}

/// The items that matter to a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Melee,
    Ranged,
    Armour,
    Shield,
    /// Or a scroll.
    Rune,
    /// A ring, an amulet or a belt.
    Jewellery,
}

impl ItemKind {
    /// As in JSON.
    pub fn name(self) -> &'static str {
        ["melee", "ranged", "armour", "shield", "rune", "jewellery"][self as usize]
    }

    pub fn is_weapon(self) -> bool {
        matches!(self, Self::Melee | Self::Ranged)
    }
}

//! The sections that the engine asks for.

use std::fmt;

use super::fields::{ATTACK_FIELDS, DEFENCE_FIELDS, Field, MISC_FIELDS, TAUNT_FIELDS};

/// A kind of numbered section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Table {
    Attack,
    Defend,
    Taunt,
}

impl Table {
    pub const ALL: [Self; 3] = [Self::Attack, Self::Defend, Self::Taunt];
    /// The tables that the loader scans from 0 up to a cutoff.
    pub const SCANNED: [Self; 2] = [Self::Attack, Self::Defend];

    pub fn prefix(self) -> &'static str {
        match self {
            Self::Attack => "attack",
            Self::Defend => "defend",
            Self::Taunt => "taunt",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Defend => "defence",
            Self::Attack | Self::Taunt => self.prefix(),
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Attack => "Attacks",
            Self::Defend => "Defences",
            Self::Taunt => "Taunts",
        }
    }

    pub fn id(self, number: i32) -> SectionId {
        SectionId::Numbered(self, number)
    }
}

/// A section as the engine asks for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SectionId {
    Misc,
    Numbered(Table, i32),
}

impl SectionId {
    pub fn fields(self) -> &'static [Field] {
        match self {
            Self::Misc => MISC_FIELDS,
            Self::Numbered(Table::Attack, _) => ATTACK_FIELDS,
            Self::Numbered(Table::Defend, _) => DEFENCE_FIELDS,
            Self::Numbered(Table::Taunt, _) => TAUNT_FIELDS,
        }
    }

    pub fn number_in(self, table: Table) -> Option<i32> {
        match self {
            Self::Numbered(kind, number) if kind == table => Some(number),
            _ => None,
        }
    }
}

impl fmt::Display for SectionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Misc => f.write_str("misc"),
            Self::Numbered(table, number) => write!(f, "{}{number:02}", table.prefix()),
        }
    }
}

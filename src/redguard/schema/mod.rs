//! Engine facts, as tables. Checks, hover, completion and the views all read these.

pub mod animations;
mod fields;
pub mod original;

use std::fmt;

pub use fields::*;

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

/// One value of an enumerated field.
#[derive(Debug, PartialEq)]
pub struct Choice {
    pub name: &'static str,
    pub about: &'static str,
}

const fn choice(name: &'static str, about: &'static str) -> Choice {
    Choice { name, about }
}

pub fn choice_of(choices: &'static [Choice], value: i32) -> Option<&'static Choice> {
    choices.get(usize::try_from(value).ok()?)
}

/// "melee", or "type 9" outside the table.
pub fn type_name(choices: &'static [Choice], value: i32) -> String {
    choice_of(choices, value).map_or_else(|| format!("type {value}"), |choice| choice.name.into())
}

pub const COMBO_TYPE: i32 = 2;

pub const ATTACK_TYPES: &[Choice] = &[
    choice("melee", "One move at close quarters."),
    choice(
        "missile",
        "One move that shoots or throws. The original game has none.",
    ),
    choice("combo", "Plays up to three other attacks in a row."),
    choice("stab", "One stabbing move."),
    choice("finishing", "One finishing move."),
];

pub const ELEVATIONS: &[Choice] = &[
    choice("regular", "Probably hits a target on the attacker's level."),
    choice("above", "Probably hits only a target above the attacker."),
    choice("below", "Probably hits only a target below the attacker."),
];

pub const DEFENCE_SLOTS: &[Choice] = &[
    choice(
        "none",
        "Names none of the four defences, so probably nothing blocks this move.",
    ),
    choice("low", "The target's low defence blocks this move."),
    choice("right", "The target's right defence blocks this move."),
    choice("left", "The target's left defence blocks this move."),
    choice("high", "The target's high defence blocks this move."),
];

pub const HURT_TAUNT: i32 = 2;
pub const DEATH_TAUNT: i32 = 6;

/// The taunt types for which the engine walks an actor's list in order. It probes the list at random for the others.
pub const WALKED_TAUNTS: [i32; 5] = [0, HURT_TAUNT, DEATH_TAUNT, 10, 11];

pub const TAUNT_TYPES: &[Choice] = &[
    choice("begin combat", "Said as a fight begins."),
    choice("attack", "Said on attacking."),
    choice(
        "hurt",
        "Said when hurt by the opponent, and at death if the list has no line for that.",
    ),
    choice("hit opponent", "Said after hitting the opponent."),
    choice("defend", "Said on defending."),
    choice("during a move", "Said during a move."),
    choice("death", "Said at death."),
    choice("after a kill", "Said after a kill."),
    choice(
        "switch out",
        "Said when the actor wants to leave the fight to another.",
    ),
    choice(
        "switch in",
        "Said when the actor wants to take over the fight.",
    ),
    choice(
        "refuses to strike a man",
        "Said when the player refuses to strike a peaceful man.",
    ),
    choice(
        "refuses to strike a woman",
        "Said when the player refuses to strike a peaceful woman.",
    ),
];

/// An actor's attack slots, in the order of its record in a map.
pub const ATTACK_SLOTS: [&str; 9] = [
    "single",
    "double",
    "triple",
    "thrust",
    "lunge",
    "low",
    "jump up",
    "jump forward",
    "disarm",
];

pub const SWITCH_WORDS: [(&str, i32); 6] = [
    ("yes", 1),
    ("on", 1),
    ("true", 1),
    ("no", 0),
    ("off", 0),
    ("false", 0),
];

/// The player's actor in the maps.
pub const PLAYER_NAME: &str = "CYRUS";
pub const MOST_HEALTH: u8 = 250;
pub const MOST_PLAYER_HEALTH: u8 = 100;

pub const LABEL_LENGTH: usize = 4;
pub const ANGLE_UNITS_PER_TURN: f64 = 2048.0;
/// Inferred.
pub const RANGE_UNITS_PER_MAP_UNIT: f64 = 256.0;
pub const TICKS_PER_SECOND: f64 = 12.0;

/// The minimum and maximum from which a combo's moves widen its range.
pub const COMBO_START_RANGE: (i32, i32) = (65535, -1);

//! The values of the fields that pick from a table.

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
    choice(
        "regular",
        "Hits a target on the attacker's level, or far above or below.",
    ),
    choice("above", "Hits only a target somewhat above the attacker."),
    choice("below", "Hits only a target somewhat below the attacker."),
];

/// The `defense` that names the low block, which is the one that the player holds.
pub const LOW_DEFENCE: i32 = 1;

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
    choice("between moves", "Said between two moves."),
    choice("death", "Said at death."),
    choice("after a kill", "Said after a kill."),
    choice(
        "waits for its turn",
        "Said while the actor waits for its turn to attack, or takes it.",
    ),
    choice(
        "gives up its turn",
        "Said when the actor leaves its turn to another.",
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

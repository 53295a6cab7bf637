//! Engine facts, as tables. Checks, hover, completion and the views all read these.

pub mod animations;
mod choices;
mod fields;
pub mod original;
mod sections;
mod slots;

pub use choices::*;
pub use fields::*;
pub use sections::*;
pub use slots::Slot;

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
pub const RANGE_UNITS_PER_MAP_UNIT: f64 = 256.0;
/// How far the scripts' `isFighting` looks, in map units.
pub const FARTHEST_FIGHT: i32 = 256;
pub const TICKS_PER_SECOND: f64 = 12.0;

/// The minimum and maximum from which a combo's moves widen its range.
pub const COMBO_START_RANGE: (i32, i32) = (65535, -1);

/// The near, mid and far distance of a fighter without attacks.
pub const UNARMED_DISTANCES: (i64, i64, i64) = (10000, 20000, 30000);

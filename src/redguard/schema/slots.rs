//! An actor's attack slots.

/// In the order of its record in a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Single,
    Double,
    Triple,
    Thrust,
    Lunge,
    Low,
    JumpUp,
    JumpForward,
    Disarm,
}

use Slot::*;

impl Slot {
    pub const ALL: [Self; 9] = [
        Single,
        Double,
        Triple,
        Thrust,
        Lunge,
        Low,
        JumpUp,
        JumpForward,
        Disarm,
    ];
    /// Those that an enemy's roll can name, each with the same odds.
    pub const ROLLED: [Self; 6] = [Single, Double, Triple, Thrust, Lunge, Low];

    pub fn is_rolled(self) -> bool {
        self <= Low
    }

    pub fn name(self) -> &'static str {
        match self {
            Single => "single",
            Double => "double",
            Triple => "triple",
            Thrust => "thrust",
            Lunge => "lunge",
            Low => "low",
            JumpUp => "jump up",
            JumpForward => "jump forward",
            Disarm => "disarm",
        }
    }

    /// Within a sentence: "single attack", or "thrust".
    pub fn noun(self) -> String {
        match self {
            Thrust | Lunge => self.name().into(),
            _ => format!("{} attack", self.name()),
        }
    }
}

//! A value, or the reason why the scripts don't tell it.

use crate::daedalus::{Cause, Program, Unknown, Value};

pub type Known<T> = Result<T, Reason>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Script(Unknown),
    /// It stopped a mod's own damage code.
    OwnCode(Unknown),
    /// Why such code wasn't even started.
    NotRun(&'static str),
    /// Where a function for the damage perception may change the victim's hit points.
    Perception(Unknown),
    /// A name that the engine looks for.
    Undeclared(&'static str),
    /// A sentence without its full stop.
    Other(&'static str),
}

pub const TOO_LARGE: Reason = Reason::Other("the result doesn't fit in a number of the game");

impl From<Unknown> for Reason {
    fn from(unknown: Unknown) -> Self {
        Self::Script(unknown)
    }
}

const HOW_TO_GET_NUMBERS: &str = "Under [damage] in combat-ls.toml, name the function to run, \
    or write `instead = \"original\"` for the engine's formula";

impl Reason {
    pub(super) fn in_own_code(self) -> Self {
        match self {
            Self::Script(unknown) => Self::OwnCode(unknown),
            _ => self,
        }
    }

    /// `program` is the one that was run.
    pub fn words(self, program: &dyn Program) -> String {
        match self {
            Self::Script(unknown) => unknown.words(program),
            Self::OwnCode(unknown)
                if matches!(unknown.cause, Cause::Optional | Cause::Assigned) =>
            {
                format!("the mod's own damage code {}", unknown.words(program))
            }
            Self::OwnCode(unknown) => format!(
                "the mod's own damage code isn't run: {}. {HOW_TO_GET_NUMBERS}",
                unknown.words(program)
            ),
            Self::NotRun(why) => {
                format!("the mod's own damage code isn't run, because {why}. {HOW_TO_GET_NUMBERS}")
            }
            Self::Perception(write) => format!(
                "a script may change the victim's hit points when it notices the hit ({}). {HOW_TO_GET_NUMBERS}",
                write.place(program)
            ),
            Self::Undeclared(name) => format!("`{name}` isn't declared"),
            Self::Other(words) => words.into(),
        }
    }
}

pub(super) fn number(value: Value) -> Known<i32> {
    match value {
        Value::Integer(number) => Ok(number),
        Value::Unknown(unknown) => Err(unknown.into()),
        _ => Err(Reason::Other(
            "a text or a name stands in place of a number",
        )),
    }
}

/// Nothing for a string that is empty, or was never set.
pub(super) fn text(value: Value<'_>) -> Known<Option<&str>> {
    match value {
        Value::Text(text) => Ok(Some(text.trim()).filter(|text| !text.is_empty())),
        Value::Unknown(unknown) => Err(unknown.into()),
        _ => Ok(None),
    }
}

/// For what happens only under a condition.
pub(super) fn certain(condition: Option<Unknown>) -> Known<()> {
    match condition {
        Some(unknown) => Err(unknown.into()),
        None => Ok(()),
    }
}

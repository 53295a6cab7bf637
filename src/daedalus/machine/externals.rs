//! What an engine adds to the language.

use super::object::Object;
use crate::daedalus::{Id, Unknown, Value};

pub struct Call<'c, 'a> {
    /// The function's name in upper case.
    pub key: &'c str,
    pub arguments: &'c [Value<'a>],
    /// What it gives if its result isn't known.
    pub unknown: Unknown,
}

impl<'a> Call<'_, 'a> {
    pub fn argument(&self, index: usize) -> Value<'a> {
        let given = self.arguments.get(index).copied();
        given.unwrap_or(Value::Unknown(self.unknown))
    }
}

/// What a run takes a global variable for that the user hasn't set.
#[derive(Clone, Copy, PartialEq)]
pub enum Unset {
    /// What it is in a new game.
    AsAtStart,
    Unknown,
}

pub trait Externals<'a> {
    /// One thing that a call did. One that is made from an [`Unknown`] stands for code that couldn't be run.
    type SideEffect: Copy + PartialEq + From<Unknown>;

    /// Nothing for a function that isn't one of these.
    fn call(
        &mut self,
        call: &Call<'_, 'a>,
        object: &mut Object<'a, Self::SideEffect>,
    ) -> Option<Value<'a>>;

    /// Gives a result in place of a script's function, whose body is then not run.
    fn replace(&mut self, _function: Id, _call: &Call<'_, 'a>) -> Option<Value<'a>> {
        None
    }

    /// The least and the most that a call rolls, if it does. Only a run for [odds](super::Machine::odds) may roll.
    fn roll(&self, _call: &Call) -> Option<(i32, i32)> {
        None
    }

    /// Whether a function must be given a roll as one number.
    fn needs_numbers(_key: &str) -> bool {
        false
    }

    /// Whether the engine sets a name as a variable, however it is declared. `key` is in upper case.
    fn is_variable(key: &str) -> bool;

    /// What the engine has put in a global variable.
    fn variable(&self, key: &str) -> Option<Value<'a>>;

    /// Whether a function that is declared nowhere must be in a missing script, and may have changed the object.
    fn is_missing_script_function(call: &Call) -> bool;
}

/// For code that runs without any of an engine's functions.
pub struct NoEngine;

impl<'a> Externals<'a> for NoEngine {
    type SideEffect = Unknown;

    fn call(&mut self, _: &Call<'_, 'a>, _: &mut Object<'a, Unknown>) -> Option<Value<'a>> {
        None
    }

    fn is_variable(_: &str) -> bool {
        false
    }

    fn variable(&self, key: &str) -> Option<Value<'a>> {
        (key == "SELF").then_some(Value::This)
    }

    fn is_missing_script_function(_: &Call) -> bool {
        true
    }
}

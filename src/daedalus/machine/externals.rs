//! What an engine adds to the language.

use super::object::Object;
use crate::daedalus::{Unknown, Value};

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

pub trait Externals<'a> {
    /// One thing that a call did. One that is made from an [`Unknown`] stands for code that couldn't be run.
    type Deed: Copy + PartialEq + From<Unknown>;

    /// Nothing for a function that isn't one of these.
    fn call(
        &mut self,
        call: &Call<'_, 'a>,
        object: &mut Object<'a, Self::Deed>,
    ) -> Option<Value<'a>>;

    /// Whether the engine sets a name as a variable, however it is declared. `key` is in upper case.
    fn is_variable(key: &str) -> bool;

    /// What a global variable holds when a run starts, if that is known.
    fn variable(&self, key: &str) -> Option<Value<'a>>;

    /// Whether a function that is declared nowhere must be in a missing script, and may have changed the object.
    fn is_missing_script_function(call: &Call) -> bool;
}

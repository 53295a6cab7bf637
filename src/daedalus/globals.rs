//! What global variables hold when a new game starts.

use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::ident::Ident;

/// The names of those that a result takes as 0.
pub type Assumed = BTreeSet<SmolStr>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Start {
    /// The user says so.
    Set(i32),
    /// Code that runs first has written it.
    Written(i32),
    /// Nothing is known to write it first.
    Zero,
    /// It comes from the player's options.
    Optional,
    /// A constant that code assigns to. What it holds depends on what has run earlier in the game.
    Assigned,
    Unknown,
}

/// Those that aren't [`Start::Zero`].
#[derive(Default, Hash)]
pub struct Globals(Vec<(Ident, Start)>);

impl Globals {
    /// Of several for one name, the first counts.
    pub fn new(mut starts: Vec<(Ident, Start)>) -> Self {
        starts.sort_by_key(|&(name, _)| name);
        starts.dedup_by_key(|&mut (name, _)| name);
        Self(starts)
    }

    pub fn start_of(&self, variable: Ident) -> Start {
        let found = self.0.binary_search_by_key(&variable, |&(name, _)| name);
        found.map_or(Start::Zero, |at| self.0[at].1)
    }
}

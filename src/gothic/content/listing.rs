//! What the lists and the disk say of the content scripts. Typing in a script changes none of it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::gaps::Gaps;
use crate::daedalus::SrcList;
use crate::text::PathKey;

#[derive(Default)]
pub struct Listing {
    /// The mod's own, the outermost first.
    pub lists: Vec<Arc<SrcList>>,
    /// How many of the first scripts are the game's, which the mod lies over.
    pub scripts_below: usize,
    /// Those, and the game's scripts that stand in for the ones that the mod lists but doesn't hold.
    pub borrowed: FxHashSet<PathKey>,
    /// A listed script is missing or can't be read, so a name that isn't found may still be in the game.
    pub is_partial: bool,
    pub absent: Absent,
    pub gaps: Gaps,
    pub is_patch: bool,
    /// The game around it has Union's zParserExtender.
    pub has_union: bool,
    /// The hero's instance, if a released mod's `.ini` names one.
    pub player: Option<String>,
}

/// What it means that a list names scripts which aren't there.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Absent {
    #[default]
    Mistake,
    /// The mod holds only the scripts that it changes, and no game was found for the rest.
    LeftToGame,
    /// The game's compiled content stands in for them.
    TakenFromGame,
}

//! All that a compilation of the Fight AI is made from.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::daedalus::SrcList;
use crate::gothic::FightScript;
use crate::gothic::schema::{Engine, Game};

/// How much of a project is at hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Whole,
    /// Something that it lists is missing or unreadable.
    Partial,
    /// One script with no `Fight.src` above it.
    Lone,
    /// The last script is one that `Fight.src` doesn't reach; the others only give it their names.
    Stray,
}

/// What a project's own scripts lie over, where it doesn't have all of the Fight AI's sources.
#[derive(Clone, Default)]
pub enum Base {
    /// The project's own scripts are all that there is.
    #[default]
    None,
    /// The game's `FIGHT.DAT`.
    Compiled(Arc<FightScript>),
    /// That file wasn't found. A mod of content alone is told so, on this list.
    Unknown(Option<Arc<SrcList>>),
}

#[derive(Default)]
pub struct Sources {
    pub scope: Scope,
    pub base: Base,
    /// It is a Ninja patch, in which a name that is declared again replaces the earlier one.
    pub is_patch: bool,
    /// For a script that no list reaches, the tactics of those that one does.
    pub listed_numbers: Arc<BTreeSet<i32>>,
    /// `Fight.src` first.
    pub lists: Vec<Arc<SrcList>>,
    /// In compile order.
    pub scripts: Vec<Arc<FightScript>>,
    /// Told from the scripts unless set.
    pub game: Option<Game>,
    pub engine: Engine,
}

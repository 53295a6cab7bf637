//! What a project's own scripts lie over, where it doesn't have all of the Fight AI's sources.

use std::sync::Arc;

use super::{Id, Instance, Project};
use crate::daedalus::SrcList;
use crate::gothic::FightScript;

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

impl Project {
    pub fn knows_all_tactics(&self) -> bool {
        !matches!(self.base, Base::Unknown(_))
    }

    /// Whether the game has a tactic already, before the project's own scripts.
    pub fn is_in_base(&self, tactic: i32) -> bool {
        self.base_numbers.contains(&tactic)
    }

    /// The earlier instance of the same name, which a patch replaces with this one.
    pub fn replaced_instance(&self, id: Id) -> Option<&Instance> {
        self.instance(self.symbols.replaced(id)?)
    }
}

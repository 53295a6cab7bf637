//! What the compiler and the engine make of a project: its names, each instance's slots, and the tactics.

mod compilation;
mod draw;
mod instances;
mod listed_names;
mod numbers;
mod project;
mod sources;
mod symbols;

pub use self::listed_names::ListedNames;
pub use crate::daedalus::Id;
pub use compilation::{Compilation, Tactic};
pub use draw::{Draw, Share};
pub use instances::{Instance, Write};
pub use project::Project;
pub use sources::{Base, Scope, Sources};
pub use symbols::guess_game;

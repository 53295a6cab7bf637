//! Mods as they ship: patches named `INI Changes.txt`, which a mod manager lays over the original.
//!
//! `manager` does the same here, once for all mods. The usual analysis runs on the result, and its answers are mapped
//! back to each patch.

mod authors;
mod checks;
mod completion;
mod edits;
mod export;
mod features;
mod format;
mod history;
mod holders;
mod layers;
mod manager;
mod merged;
mod mod_list;
mod mods;
mod stack;
mod syntax;

pub use super::other_mods::Listed;
pub use checks::CheckedStack;
pub use export::export;
pub use features::Patch;
pub use holders::add_holder;
pub use layers::{Base, Layer};
pub use mod_list::{ModList, game_path};
pub use mods::Mods;
pub use stack::{Stack, origin};
pub use syntax::PatchFile;

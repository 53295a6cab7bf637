//! Redguard's COMBAT.INI: what the loader makes of it, and the views of that.

mod blow;
mod cutoff;
mod engine;
mod features;
pub mod game;
mod index;
mod lost_header;
mod moves;
mod other_mods;
pub mod patch;
mod reads;
pub mod rules;
pub mod schema;
pub mod syntax;
pub mod taunts;
pub mod views;

pub use blow::Block;
pub use engine::{Combat, Standing};
pub use moves::{Attack, Move};
pub use other_mods::{Holders, Overrides};

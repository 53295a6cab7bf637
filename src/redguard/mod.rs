//! Redguard's COMBAT.INI: what the loader makes of it, and the views of that.

mod blow;
mod cutoff;
mod enemy_blocks;
mod engine;
mod features;
mod fight;
pub mod game;
mod index;
mod lost_header;
mod moves;
mod other_mods;
pub mod patch;
mod reads;
pub mod rules;
pub mod schema;
mod sheet;
pub mod syntax;
pub mod taunts;
pub mod views;

pub use blow::{Block, Miss};
pub use engine::{Combat, Standing};
pub use moves::{Attack, Move};
pub use other_mods::{Holders, Overrides};

//! Redguard's COMBAT.INI: what the loader makes of it, and the views of that.

mod cutoff;
mod engine;
mod features;
pub mod game;
pub mod patch;
mod reads;
pub mod rules;
pub mod schema;
pub mod syntax;
pub mod taunts;
pub mod views;

pub use engine::{Attack, Combat, Move, Standing};

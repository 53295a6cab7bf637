//! Gothic's fights: what the compiler and the engine make of a project, and the views of that.

pub mod compiled;
pub mod content;
pub mod engine;
mod families;
mod features;
mod fight_script;
pub mod fights;
mod mod_ini;
pub mod models;
pub mod npcs;
mod origins;
pub mod questions;
pub mod rules;
pub mod schema;
pub mod sheets;
pub mod views;

pub use self::mod_ini::{COMPILED_CONTENT, COMPILED_FIGHT_AI, ModIni};
pub use engine::{Base, Project, Scope, Sources};
pub use features::describe::HOW_TO_GET_THE_MOVES;
pub use fight_script::FightScript;
pub use origins::{Origins, name_with_archive};

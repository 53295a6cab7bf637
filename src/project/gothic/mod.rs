//! Gathers a Gothic project: its Fight-AI scripts, the content beside them, and what both lie over.

mod compiled;
mod content;
mod fight;
mod install;
mod layers;
mod left_out;
mod listed;
mod lists;
mod models;
mod origins;
mod partial;
mod released;
mod saved;
mod saved_script;
mod scripts;
mod union;
mod unlisted;
mod which_game;
mod whole;

pub use self::install::installed_game;
pub use self::layers::{GameFiles, descend, installed_layers, is_game_folder};
pub use self::left_out::why_no_gothic_in;
pub use self::lists::{Lists, projects_above};
pub use self::origins::origins_of;
pub use self::released::mod_ini;
pub use self::unlisted::open_unlisted_scripts;
pub use self::whole::{compiled_project, listed_project, unlisted_project};

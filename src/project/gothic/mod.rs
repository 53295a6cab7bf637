//! Gathers a Gothic project: its Fight-AI scripts, the content beside them, and what both lie over.

mod compiled;
mod content;

mod fight;
mod game_files;
mod install;
mod listed;
mod listed_names;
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
mod whole;

pub use self::game_files::{COMPILED_CONTENT, game_files, is_game_folder};
pub use self::install::{installed_game, why_no_gothic_in};
pub use self::lists::{Lists, projects_above};
pub use self::origins::origins_of;
pub use self::released::is_mod_ini;
pub use self::unlisted::open_unlisted_scripts;
pub use self::whole::{compiled_project, listed_project, unlisted_project};

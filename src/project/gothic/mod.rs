//! Gathers a Gothic project: its Fight-AI scripts, the content beside them, and what both lie over.

mod base;
mod content;
mod content_cache;
mod fight;
mod listed;
mod listed_names;
mod lists;
mod models;
mod saved;
mod whole;

pub use self::lists::{Lists, projects_above};
pub use self::whole::{compiled_project, listed_project, unlisted_project};

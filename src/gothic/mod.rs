//! Gothic's Fight AI: what the compiler and the engine make of a project, and the views of that.

pub mod content;
pub mod engine;
mod features;
pub mod rules;
pub mod schema;
pub mod syntax;
pub mod views;

pub use engine::{Inputs, Project, Scope};

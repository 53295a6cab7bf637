//! What the compiler says of a script: its names and their order, its members, arguments and types.
//!
//! A [`Checker`] judges each script by itself. A [`Report`] then decides what depends on all of them, such as whether
//! Union is in use, and tells of a missing name once.

mod checker;
mod declarations;
mod duplicates;
mod expressions;
mod missing;
mod report;
pub mod rules;
mod types;
mod used_names;

pub use self::checker::{BuiltIns, Checked, Checker};
pub use self::report::Report;

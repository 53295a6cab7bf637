//! The whole of what loads, for the command line.

pub mod diff;
pub mod show;

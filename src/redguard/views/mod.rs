//! The whole of what loads, for the command line and the report.

pub mod diff;
mod owners;
pub mod report;
pub mod show;

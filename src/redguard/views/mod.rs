//! The whole of what loads, for the command line and the report.

mod actors;
mod card;
pub mod diff;
mod owners;
pub mod report;
pub mod show;
pub mod workbook;

//! The whole of what loads, for the command line and the report.

pub mod answers;
pub mod diff;
pub mod encoding;
pub mod json;
pub mod report;
pub mod show;
pub mod workbook;

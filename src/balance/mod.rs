//! What `diff` and `report` are made of, whichever game fills them.

mod change;
pub mod choices;
mod page;
pub mod parts;
mod report;
pub mod workbook;

pub use change::{Change, ChangeKind, Comparison, Shift};
pub use page::Page;
pub use report::Report;

//! What `diff` and `report` are made of, whichever game fills them.

mod change;
mod page;
pub mod parts;

pub use change::{Change, ChangeKind, Comparison, Shift};
pub use page::{Page, Report};

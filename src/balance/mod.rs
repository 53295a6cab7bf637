//! What `diff` and `report` are made of, whichever game fills them.

mod change;

pub use change::{Change, ChangeKind, Shift};

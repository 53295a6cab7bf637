//! The one way out: the gate that every edit passes, and the writing of files.

mod gate;
mod interrupt;
mod write;

pub use gate::{Editor, FileChange, admit, admit_for, misreading, protection_of};
pub use write::{encoded, rewrite, write_output, write_temporary_page};

//! Files as a git revision has them. They are read through the `git` program, and the work tree isn't touched.

mod moves;
mod program;
mod repository;
mod revision;
mod tree;

pub use revision::{FileKinds, Revision};

//! Where files come from: the disk, a git revision, an archive, or memory. It knows no game.

mod archive;
mod disk;
mod files;
mod git;
mod listing;
#[cfg(any(test, fuzzing))]
mod memory;
mod watch;

pub use archive::Archive;
pub use disk::{Disk, resolve};
pub use files::{Files, History, Stream, Text, Unreadable};
pub use git::{FileKinds, Revision};
pub use listing::{Entry, Listing};
#[cfg(any(test, fuzzing))]
pub use memory::Memory;
pub use watch::{Signal, Watched};

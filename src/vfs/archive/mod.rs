//! A `.vdf` or `.mod` archive, as a folder at the archive's own path. No well-kept crate reads them.
//!
//! Real ones reach gigabytes, so only the catalog is read at first. Nothing is ever unpacked to the disk.

mod catalog;
mod contents;
mod folder;

pub use folder::Archive;

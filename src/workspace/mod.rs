//! Open buffers over the disk, which project a file is in, and the settings. All reading and writing of files is here.
//!
//! A [`Workspace`] takes each [`Change`] and gives out [`Snapshot`]s. A snapshot makes [`Unit`]s, and keeps them until
//! something that they read changes.

mod build;
mod cache;
mod catalog;
mod files;
mod gate;
mod gathered;
mod gothic;
mod home;
mod memo;
mod models;
mod names;
mod overview;
mod reader;
mod reads;
mod redguard;
mod redguard_game;
mod search;
mod settings;
mod snapshot;
mod src_walk;
mod state;
mod unit;
mod write;

pub use catalog::{RULE_GROUPS, rules};
#[cfg(test)]
pub use files::Memory;
pub use files::{Files, Signal, Unreadable, Watched, resolve};
pub use gate::{Editor, FileChange};
pub use home::Home;

pub use names::may_hold_a_diff;
pub use overview::{Checked, ClosedUnits, OpenUnits, combined};
pub use settings::{EDITOR_KEYS, Options, Overrides, Settings};
pub use snapshot::{Buffer, Snapshot};
pub use state::{Affected, Change, TextEdit, Workspace};
pub use unit::{Model, Subject, Unit, findings_in};
pub use write::write_temporary_page;

//! The one owner of state, and the one cache of results. It knows no game.
//!
//! A [`Workspace`] takes each [`Change`] and gives out [`Snapshot`]s. All reading goes through a snapshot, and
//! [`Snapshot::derive`] keeps a result until something that it read changes.

mod buffer;
mod cache;
mod memo;
mod reads;
mod snapshot;
mod workspace;

pub use buffer::{Buffer, TextEdit};
pub use memo::Outdated;
pub use reads::{InUse, Reads};
pub use snapshot::Snapshot;
pub use workspace::{Affected, Change, Workspace};

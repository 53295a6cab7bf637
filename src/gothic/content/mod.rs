//! The content scripts that `Gothic.src` reaches. They compile apart from the Fight AI,
//! and only a tactic's number links the two.
//!
//! A game has some 1,750 of them. [`SavedContent`] is made once from all, and a [`Content`] lays the few open ones
//! over it, so that a keystroke costs no more in a large mod than in a small one.

mod cache;
mod callers;
mod calls;
mod edits;
mod gaps;
mod naming;
mod open;
mod program;
mod saved;
mod script;
mod tactics;

#[cfg(test)]
pub use self::cache::NoCache;
pub use self::cache::{AnyResult, Cache};
pub use self::calls::{CallSite, PLACE_NPC};
pub use self::gaps::Gaps;
pub use self::open::OpenScripts;
pub use self::program::Content;
pub use self::saved::SavedContent;
pub use self::script::ContentScript;

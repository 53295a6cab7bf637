//! The content scripts that `Gothic.src` reaches. They compile apart from the Fight AI,
//! and only a tactic's number links the two.
//!
//! A game has some 1,750 of them. Each keystroke makes a new [`Content`] of the same scripts but one,
//! and what was worked out for a script stays with it for as long as it holds.

mod derive;
mod edits;
mod gaps;
mod kept;
mod listing;
mod naming;
mod new_game;
mod program;
mod script;
mod tactics;

pub use self::derive::Work;
pub use self::gaps::Gaps;
pub use self::listing::{Absent, Listing};
pub use self::new_game::hero_name;
pub use self::program::{Content, SetGlobal};
pub use self::script::{ContentScript, PLACE_NPC};

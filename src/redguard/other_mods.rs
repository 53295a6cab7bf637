//! What a file can't tell by itself about the mods around it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::schema::{Key, SectionId};
use crate::ide::Fix;

/// What `Mod List.txt` says about a mod.
#[derive(Clone, Copy, PartialEq)]
pub enum Listed {
    On,
    Off,
    /// No line names it.
    NotYet,
    /// There is no list.
    Unknown,
}

/// A mod that is applied here to show what it would do, though the game gets nothing from it.
pub struct InactiveMod {
    pub name: String,
    pub listed: Listed,
}

/// The mod that has a section, for where that section is missing.
pub struct Holder {
    /// How to get the section, as a sentence.
    pub advice: String,
    pub fix: Option<Fix>,
}

pub type Holders = BTreeMap<SectionId, Arc<Holder>>;

/// A value of the original that the last of the enabled mods sets again.
#[derive(Clone)]
pub struct Override {
    pub key: Key,
    pub mod_name: String,
    pub value: String,
}

pub type Overrides = BTreeMap<SectionId, Vec<Override>>;

impl InactiveMod {
    /// "Mine is turned off in Mod List.txt".
    pub fn state(&self) -> String {
        match self.listed {
            Listed::Off => format!("{} is turned off in Mod List.txt", self.name),
            _ => format!("{} isn't in Mod List.txt", self.name),
        }
    }

    pub fn note(&self) -> String {
        format!("{}, so the game gets nothing from it yet.", self.state())
    }
}

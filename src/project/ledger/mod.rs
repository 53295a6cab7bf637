//! `diff` starts from the files. Each whose bytes differ is *not compared*, until a comparer answers for it
//! or it proves to be no part of a fight. Only the finished ledger can say that two sides are the same.

mod compared;
mod differing;
mod kinds;
mod read;
mod scope;

use std::path::Path;

use serde::Serialize;

use self::compared::Compared;
use self::differing::differing_files;
use self::kinds::is_no_part_of_a_fight;
use crate::balance::Comparison;
use crate::ide::words::{count, short_list};

pub use self::read::files_of;
pub use self::scope::Side;

/// All that `diff` says. As JSON, its keys are promised to scripts.
#[derive(Serialize)]
pub struct Ledger {
    #[serde(flatten)]
    pub comparison: Comparison,
    /// By their paths within a side, with `/`.
    pub files_not_compared: Vec<String>,
    /// Those that differ, and are no part of a fight.
    #[serde(skip)]
    other_files: Vec<String>,
    /// Whether every file has been accounted for.
    #[serde(skip)]
    is_finished: bool,
}

impl Ledger {
    /// `comparison` is that of the two sides' models.
    pub fn of(old: Side, new: Side, comparison: Comparison) -> Self {
        let compared = Compared::new(old.unit, new.unit, &comparison);
        let mut ledger = Self::without_files(comparison);
        for file in differing_files(old, new, &compared) {
            match is_no_part_of_a_fight(Path::new(&file.name)) {
                true => ledger.other_files.push(file.name),
                false => ledger.files_not_compared.push(file.name),
            }
        }
        ledger.is_finished = true;
        ledger
    }

    /// For a comparison that has no two sets of files, and so never says that they are the same.
    pub fn without_files(comparison: Comparison) -> Self {
        Self {
            comparison,
            files_not_compared: Vec::new(),
            other_files: Vec::new(),
            is_finished: false,
        }
    }

    /// What to say first, if there is no change.
    pub fn verdict(&self) -> Option<String> {
        let found = &self.comparison;
        if !found.changes.is_empty() {
            return None;
        }
        let has_rest = !found.not_compared.is_empty() || !self.files_not_compared.is_empty();
        if !self.is_finished || has_rest || found.is_partial {
            return Some("No change was found in the fights that combat-ls compares.".into());
        }
        let mut sentence = "The game loads the same from both.".to_owned();
        if !self.other_files.is_empty() {
            sentence += &format!(
                " That leaves aside {} with no part in a fight: {}.",
                count(self.other_files.len(), "changed file"),
                short_list(&self.other_files)
            );
        }
        Some(sentence)
    }
}

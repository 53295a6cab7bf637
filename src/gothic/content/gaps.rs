//! The content scripts that the game has, but that couldn't be read.

use std::collections::BTreeSet;

use crate::ide::words::{count, short_list, visible};

#[derive(Default)]
pub struct Gaps {
    /// It is a patch, and the game's own scripts weren't found.
    pub lacks_game: bool,
    /// The lines of its lists that name nothing that is there.
    pub missing: Vec<String>,
    /// Each a file's name, and then what is wrong with it.
    pub unreadable: Vec<String>,
    /// The same for the game's own. The project's origins have the notes on these.
    pub unreadable_in_game: Vec<String>,
}

impl Gaps {
    pub fn is_empty(&self) -> bool {
        !self.lacks_game && self.missing.is_empty() && !self.has_unreadable()
    }

    pub fn has_unreadable(&self) -> bool {
        !self.unreadable.is_empty() || !self.unreadable_in_game.is_empty()
    }

    /// Whether it may lack a script that the project with the `other` gaps has.
    pub fn goes_beyond(&self, other: &Self) -> bool {
        let keys = |gaps: &Self| -> BTreeSet<_> {
            let all = gaps
                .missing
                .iter()
                .chain(&gaps.unreadable)
                .chain(&gaps.unreadable_in_game);
            all.map(|words| words.to_uppercase()).collect()
        };
        !other.lacks_game && (self.lacks_game || !keys(self).is_subset(&keys(other)))
    }

    /// A sentence for each kind of gap.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.lacks_game {
            notes.push(
                "The game's own scripts weren't found, so only the patch's are read. Set `game-dir` in combat-ls.toml."
                    .into(),
            );
        }
        if !self.missing.is_empty() {
            notes.push(format!(
                "The mod lacks {} that it lists: {}. What they declare is unknown.",
                count(self.missing.len(), "script"),
                short_list(self.missing.iter().map(|entry| visible(entry, 100)))
            ));
        }
        if let Some(first) = self.unreadable.first() {
            notes.push(format!(
                "{} can't be read, and what is declared there is unknown: {}.",
                count(self.unreadable.len(), "script"),
                visible(first, 300).trim_end_matches('.')
            ));
        }
        notes
    }
}

//! Which of a project's files are the mod's own, and which come from the game.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::ide::words::visible;
use crate::text::{PathKey, Source, file_name, is_named_like_archive};

#[derive(Default)]
pub struct Origins {
    /// The game's scripts that the mod only lies over. They get no findings and no edits.
    pub borrowed: FxHashSet<PathKey>,
    /// The compiled files and archives that are themselves being looked at. Any other is the game's.
    pub given: Vec<PathBuf>,
    /// Sentences on what was taken from the game, and on what of it wasn't read.
    pub notes: Vec<String>,
    /// One of the game's archives can't be read, and it may hold what counts.
    pub has_damaged: bool,
}

impl Origins {
    pub fn is_the_games(&self, file: &Source) -> bool {
        let is_given = || self.given.iter().any(|given| file.path.starts_with(given));
        self.borrowed.contains(&file.key) || (file.is_compiled && !is_given())
    }

    /// "the game's MST_Wolf.d", or "GOTHIC.DAT in Some.mod". Nothing for one of the mod's own scripts.
    pub fn of(&self, file: &Source) -> Option<String> {
        if self.is_the_games(file) {
            return Some(format!("the game's {}", name_with_archive(&file.path)));
        }
        file.is_compiled.then(|| name_with_archive(&file.path))
    }
}

/// "GOTHIC.DAT in Some.mod", or only a file's name.
pub fn name_with_archive(path: &Path) -> String {
    let name = visible(&file_name(path), 100);
    match path
        .ancestors()
        .skip(1)
        .find(|folder| is_named_like_archive(folder))
    {
        Some(archive) => format!("{name} in {}", visible(&file_name(archive), 100)),
        None => name,
    }
}

//! What is too large to read on a keystroke: Gothic's content scripts and Redguard's game folder.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use encoding_rs::Encoding;

use super::Shared;
use super::disk::{Cache, Disk, Listing, Unreadable, open, read_text};
use super::src_walk::{Files, Layout};
use crate::gothic::content::{ContentScript, SavedContent};
use crate::redguard::game::{
    Actor, Damage, GameData, Lines, read_actors, read_lines, read_sound_count,
};
use crate::text::{PathKey, Source, has_extension};

/// Each script that a `Gothic.src` reaches, and what it says of tactics.
type ContentTree = SavedContent;

type ContentKey = (PathBuf, &'static Encoding);
/// A folder, and whether a setting names it.
type GameKey = (PathBuf, bool);

#[derive(Default)]
pub struct Surroundings {
    /// What is asked for is only noted, until [`Self::load`] is called.
    is_deferred: bool,
    /// `None` while wanted and not yet loaded.
    contents: Shared<ContentKey, Option<Arc<ContentTree>>>,
    games: Shared<GameKey, Option<Arc<GameData>>>,
    loading: Mutex<()>,
    disk: Disk,
    skims: Cache<Option<Arc<ContentScript>>>,
    lines: Cache<Result<Arc<Lines>, Damage>>,
    sounds: Cache<Result<u32, Damage>>,
    maps: Cache<Result<Arc<Vec<Actor>>, Damage>>,
}

impl Files for (&Disk, &'static Encoding) {
    fn folder(&self, path: &Path) -> Arc<Listing> {
        self.0.list(path)
    }

    fn list_text(&self, path: &Path) -> Result<Arc<Source>, Unreadable> {
        self.0.text(&PathKey::new(path), path, self.1)
    }
}

impl Surroundings {
    pub(super) fn deferred() -> Self {
        Self {
            is_deferred: true,
            ..Self::default()
        }
    }

    pub(super) fn content(&self, list: &Path, encoding: &'static Encoding) -> Arc<ContentTree> {
        let key = (list.into(), encoding);
        self.contents
            .get_or(&key, || {
                (!self.is_deferred).then(|| self.read_content(&key))
            })
            .unwrap_or_default()
    }

    pub(super) fn game(&self, folder: &Path, is_named: bool) -> Arc<GameData> {
        let key = (folder.into(), is_named);
        self.games
            .get_or(&key, || (!self.is_deferred).then(|| self.read_game(&key)))
            .unwrap_or_default()
    }

    pub fn wants_content(&self) -> bool {
        self.contents
            .entries()
            .iter()
            .any(|(_, tree)| tree.is_none())
    }

    pub fn wants_anything(&self) -> bool {
        self.wants_content() || self.games.entries().iter().any(|(_, game)| game.is_none())
    }

    /// Reads what is wanted and, after a `sweep`, the files that have changed. Tells whether there was either.
    pub fn load(&self, sweep: bool) -> bool {
        let _alone = self.loading.lock();
        let is_stale = sweep
            && (self.disk.sweep()
                | self.skims.sweep()
                | self.lines.sweep()
                | self.sounds.sweep()
                | self.maps.sweep());
        let mut has_loaded = false;
        for (key, _) in self
            .games
            .entries()
            .into_iter()
            .filter(|(_, game)| is_stale || game.is_none())
        {
            let game = self.read_game(&key);
            // Most folders have no game files, and then nothing needs a second look.
            has_loaded |= !game.is_empty()
                || self
                    .games
                    .get(&key)
                    .flatten()
                    .is_some_and(|old| !old.is_empty());
            self.games.insert(key, Some(game));
        }
        for (key, _) in self
            .contents
            .entries()
            .into_iter()
            .filter(|(_, tree)| is_stale || tree.is_none())
        {
            self.contents
                .insert(key.clone(), Some(self.read_content(&key)));
            has_loaded = true;
        }
        has_loaded
    }

    pub(super) fn skim(
        &self,
        path: &Path,
        encoding: &'static Encoding,
    ) -> Option<Arc<ContentScript>> {
        self.skims
            .get(&PathKey::new(path), path, encoding.name(), || {
                Some(Arc::new(ContentScript::new(
                    read_text(path, encoding).ok()?,
                )))
            })
    }

    /// Scripts that are missing or unreadable are passed over: a partial content tree is normal.
    fn read_content(&self, (list, encoding): &ContentKey) -> Arc<ContentTree> {
        let layout = Layout::of(list, &(&self.disk, *encoding));
        let scripts = layout
            .scripts
            .iter()
            .filter_map(|path| self.skim(path, encoding));
        Arc::new(SavedContent::new(scripts.collect()))
    }

    fn read_game(&self, (folder, is_named): &GameKey) -> Arc<GameData> {
        let mut game = GameData::default();
        let top = self.disk.list(folder);
        if *is_named && !folder.is_dir() {
            game.damaged.push((
                folder.clone(),
                Damage("`game-dir` names it, but there is no such folder".into()),
            ));
        }
        let inside = |name| top.path_of(name).map(|folder| self.disk.list(&folder));
        if let Some(path) = top.path_of("ENGLISH.RTX") {
            game.lines = read_part(
                &self.lines,
                &path,
                |file| read_lines(file).map(Arc::new),
                &mut game,
            );
        }
        if let Some(path) = inside("sound").and_then(|sounds| sounds.path_of("MAIN.SFX")) {
            game.sound_count = read_part(&self.sounds, &path, read_sound_count, &mut game);
        }
        for map in inside("maps")
            .iter()
            .flat_map(|maps| &maps.entries)
            .filter(|entry| has_extension(&entry.path, "rgm"))
        {
            if let Some(actors) = read_part(
                &self.maps,
                &map.path,
                |file| read_actors(file).map(Arc::new),
                &mut game,
            ) {
                game.add_map(
                    &map.path.file_stem().unwrap_or_default().to_string_lossy(),
                    &actors,
                );
            }
        }
        Arc::new(game)
    }
}

fn read_part<T: Clone>(
    cache: &Cache<Result<T, Damage>>,
    path: &Path,
    read: impl FnOnce(File) -> Result<T, Damage>,
    game: &mut GameData,
) -> Option<T> {
    let part = cache.get(&PathKey::new(path), path, "", || read(open(path)?));
    part.map_err(|damage| game.damaged.push((path.into(), damage)))
        .ok()
}

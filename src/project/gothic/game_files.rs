//! Where an installed game keeps its scripts and its models.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::db::Snapshot;
use crate::ide::words::{short_list, visible};
use crate::project::names::{COMPILED_FILE, CONTENT_LIST};
use crate::text::{file_name, has_extension, is_named};
use crate::vfs::{Archive, Unreadable};

pub const COMPILED_CONTENT: &str = "GOTHIC.DAT";
pub const DATA_FOLDER: &str = "Data";
pub const SCRIPTS_FOLDER: &str = "Scripts";
pub const MODELS_FOLDER: &str = "Anims";
const COMPILED_FOLDER: &str = "_compiled";
const CONTENT_FOLDER: &str = "Content";
/// From the game's folder down to its files that aren't packed.
const LOOSE_FILES: [&str; 2] = ["_work", DATA_FOLDER];

#[derive(Clone, Default)]
pub struct GameFiles {
    /// `FIGHT.DAT`.
    pub fight_ai: Option<PathBuf>,
    /// `GOTHIC.DAT`.
    pub content: Option<PathBuf>,
    /// Each `Gothic.src`. Here and below, the one that counts comes first.
    pub sources: Vec<PathBuf>,
    /// Folders and archives.
    pub models: Vec<PathBuf>,
    /// Archives.
    pub unreadable: Vec<(PathBuf, Unreadable)>,
    /// Sentences on scripts that the game may load, and we don't.
    pub left_out: Vec<String>,
}

impl GameFiles {
    pub fn is_empty(&self) -> bool {
        self.fight_ai.is_none()
            && self.content.is_none()
            && self.sources.is_empty()
            && self.models.is_empty()
            && self.unreadable.is_empty()
    }

    /// Takes from `below` what is still missing.
    pub fn lay_over(&mut self, below: &Self) {
        self.fight_ai = self.fight_ai.take().or(below.fight_ai.clone());
        self.content = self.content.take().or(below.content.clone());
        add_new(&mut self.sources, &below.sources);
        add_new(&mut self.models, &below.models);
        add_new(&mut self.unreadable, &below.unreadable);
        add_new(&mut self.left_out, &below.left_out);
    }

    /// Those in a `Scripts` folder.
    pub fn in_scripts(snapshot: &Snapshot, scripts: &Path) -> Self {
        let compiled = snapshot.find(scripts, COMPILED_FOLDER);
        let is_games = compiled.is_some() || is_named(scripts, SCRIPTS_FOLDER);
        let sources = descend(snapshot, scripts, &[CONTENT_FOLDER, CONTENT_LIST]);
        Self {
            sources: Vec::from_iter(sources.filter(|_| is_games)),
            ..compiled
                .map(|folder| Self::in_compiled(snapshot, &folder))
                .unwrap_or_default()
        }
    }

    /// Those right in a folder.
    pub fn in_compiled(snapshot: &Snapshot, folder: &Path) -> Self {
        Self {
            fight_ai: snapshot.find(folder, COMPILED_FILE),
            content: snapshot.find(folder, COMPILED_CONTENT),
            ..Self::default()
        }
    }

    /// Of two archives with one file, the later counts.
    pub fn in_archives(snapshot: &Snapshot, paths: &[PathBuf]) -> Self {
        let (mut files, mut archives) = (Self::default(), Vec::new());
        for path in paths {
            match snapshot.archive(path) {
                Ok(archive) => archives.push(archive),
                Err(reason) => files.unreadable.push((path.clone(), reason)),
            }
        }
        archives.sort_by_key(|archive| Reverse(archive.time_stamp()));
        for archive in &archives {
            let find = |wanted: &str| archive.search(1, |name| name == wanted).pop();
            files.fight_ai = files.fight_ai.or_else(|| find(COMPILED_FILE));
            files.content = files.content.or_else(|| find(COMPILED_CONTENT));
            files.models.push(archive.path.clone());
        }
        files
    }
}

fn add_new<T: Clone + PartialEq>(items: &mut Vec<T>, others: &[T]) {
    let new: Vec<_> = others
        .iter()
        .filter(|other| !items.contains(other))
        .cloned()
        .collect();
    items.extend(new);
}

pub fn descend(snapshot: &Snapshot, folder: &Path, steps: &[&str]) -> Option<PathBuf> {
    steps.iter().try_fold(folder.to_owned(), |folder, step| {
        snapshot.find(&folder, step)
    })
}

pub fn is_game_folder(snapshot: &Snapshot, folder: &Path) -> bool {
    snapshot.archive_around(folder).is_none()
        && (descend(snapshot, folder, &LOOSE_FILES).is_some()
            || !archives_of(snapshot, folder).is_empty())
}

/// Those that always load.
fn archives_of(snapshot: &Snapshot, game: &Path) -> Vec<PathBuf> {
    let Some(data) = snapshot.find(game, DATA_FOLDER) else {
        return Vec::new();
    };
    let listing = snapshot.list(&data);
    let archives = listing
        .entries
        .iter()
        .filter(|entry| !entry.is_folder && has_extension(&entry.path, "vdf"));
    archives.map(|entry| entry.path.clone()).collect()
}

/// `game` may also be any folder on the way down to the compiled scripts. Loose files come before packed ones.
pub fn game_files(snapshot: &Snapshot, game: &Path) -> Arc<GameFiles> {
    snapshot.derive(&[game], |snapshot| {
        let mut files = GameFiles::default();
        for skipped in 0..=LOOSE_FILES.len() {
            let Some(data) = descend(snapshot, game, &LOOSE_FILES[skipped..]) else {
                continue;
            };
            if let Some(scripts) = snapshot.find(&data, SCRIPTS_FOLDER) {
                files.lay_over(&GameFiles::in_scripts(snapshot, &scripts));
            }
            files.models.extend(snapshot.find(&data, MODELS_FOLDER));
        }
        files.lay_over(&GameFiles::in_scripts(snapshot, game));
        files.lay_over(&GameFiles::in_compiled(snapshot, game));
        files.lay_over(&GameFiles::in_archives(
            snapshot,
            &archives_of(snapshot, game),
        ));
        files.left_out.extend(autorun_scripts(snapshot, game));
        files
    })
}

fn autorun_scripts(snapshot: &Snapshot, game: &Path) -> Option<String> {
    let listing = snapshot.list(&descend(snapshot, game, &["System", "Autorun"])?);
    let scripts = listing
        .entries
        .iter()
        .filter(|entry| has_extension(&entry.path, "d") || has_extension(&entry.path, "src"));
    let names = short_list(scripts.map(|entry| visible(&file_name(&entry.path), 100)));
    (!names.is_empty()).then(|| {
        format!("The scripts in the game's System/Autorun weren't read: {names}. With Union, they may change NPCs.")
    })
}

/// Whether it has a Ninja patch, which the game lays over its scripts.
pub fn has_patch(archive: &Archive) -> bool {
    let is_list = |name: &str| {
        name.ends_with(".SRC") && (name.starts_with("CONTENT_G") || name.starts_with("FIGHT_G"))
    };
    !archive.search(1, is_list).is_empty()
}

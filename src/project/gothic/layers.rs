//! Where a game's file comes from: one ordered list of layers, of which the first that has the file wins.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use crate::db::Snapshot;
use crate::gothic::{COMPILED_CONTENT, COMPILED_FIGHT_AI, ModIni};
use crate::project::names::{CONTENT_LIST, DATA_FOLDER, MODELS_FOLDER, SCRIPTS_FOLDER};
use crate::text::{has_extension, is_named};
use crate::vfs::Unreadable;

/// From the game's folder down to its files that aren't packed.
const LOOSE_FILES: [&str; 2] = ["_work", DATA_FOLDER];

#[derive(Clone, PartialEq)]
pub enum Layer {
    /// A `Gothic.src`.
    Sources(PathBuf),
    Archive(PathBuf),
    /// A folder with compiled scripts.
    Compiled(PathBuf),
    /// A folder with models, in any of its folders.
    Models(PathBuf),
}

/// What a list of layers gives. In each list, the one that counts comes first.
#[derive(Clone, Default)]
pub struct GameFiles {
    pub fight_ai: Option<PathBuf>,
    pub content: Option<PathBuf>,
    pub sources: Vec<PathBuf>,
    /// Folders and archives.
    pub models: Vec<PathBuf>,
    pub unreadable: Vec<(PathBuf, Unreadable)>,
    /// A released mod's own files and archives.
    pub given: Vec<PathBuf>,
    pub player: Option<String>,
    /// Sentences on what the game may load, and we don't.
    pub left_out: Vec<String>,
}

impl GameFiles {
    pub fn of(snapshot: &Snapshot, layers: &[Layer], ini: &ModIni) -> Self {
        let find = |name| layers.iter().find_map(|it| it.find(snapshot, name));
        let mut files = Self {
            fight_ai: find(&ini.fight_ai),
            content: find(&ini.content),
            player: ini.player.clone(),
            ..Self::default()
        };
        for layer in layers {
            match layer {
                Layer::Sources(list) => files.sources.push(list.clone()),
                Layer::Models(folder) => files.models.push(folder.clone()),
                Layer::Archive(path) => match snapshot.archive(path) {
                    Ok(_) => files.models.push(path.clone()),
                    Err(reason) => files.unreadable.push((path.clone(), reason)),
                },
                Layer::Compiled(_) => {}
            }
        }
        files
    }
}

impl Layer {
    pub fn is_archive(&self) -> bool {
        matches!(self, Self::Archive(_))
    }

    /// `name` is that of a compiled script, in upper case.
    pub fn find(&self, snapshot: &Snapshot, name: &str) -> Option<PathBuf> {
        match self {
            Self::Compiled(folder) => snapshot.find(folder, name),
            Self::Archive(path) => snapshot
                .archive(path)
                .ok()?
                .search(1, |it| it == name)
                .pop(),
            Self::Sources(_) | Self::Models(_) => None,
        }
    }

    /// Lower for one that wins: sources, then the latest archive, a `.mod` in a tie, then loose files.
    pub fn order(&self, snapshot: &Snapshot) -> (u8, Reverse<u32>, bool) {
        match self {
            Self::Sources(_) => (0, Reverse(0), false),
            Self::Archive(path) => {
                let made = snapshot.archive(path).map_or(0, |it| it.time_stamp());
                (1, Reverse(made), has_extension(path, "vdf"))
            }
            Self::Compiled(_) | Self::Models(_) => (2, Reverse(0), false),
        }
    }
}

/// Those of an installed game. `game` may also be any folder on the way down to its compiled scripts.
pub fn installed_layers(snapshot: &Snapshot, game: &Path) -> Vec<Layer> {
    let mut layers = archives_of(snapshot, game);
    for skipped in 0..=LOOSE_FILES.len() {
        if let Some(data) = descend(snapshot, game, &LOOSE_FILES[skipped..]) {
            if let Some(scripts) = snapshot.find(&data, SCRIPTS_FOLDER) {
                layers.extend(layers_in_scripts(snapshot, &scripts));
            }
            layers.extend(snapshot.find(&data, MODELS_FOLDER).map(Layer::Models));
        }
    }
    layers.extend(layers_in_scripts(snapshot, game));
    if [COMPILED_CONTENT, COMPILED_FIGHT_AI]
        .iter()
        .any(|name| snapshot.find(game, name).is_some())
    {
        layers.push(Layer::Compiled(game.into()));
    }
    layers.sort_by_cached_key(|layer| layer.order(snapshot));
    layers
}

pub fn layers_in_scripts(snapshot: &Snapshot, scripts: &Path) -> Vec<Layer> {
    let compiled = snapshot.find(scripts, "_compiled");
    let is_games = compiled.is_some() || is_named(scripts, SCRIPTS_FOLDER);
    let sources = descend(snapshot, scripts, &["Content", CONTENT_LIST]).filter(|_| is_games);
    let layers = [sources.map(Layer::Sources), compiled.map(Layer::Compiled)];
    layers.into_iter().flatten().collect()
}

/// Those that always load.
fn archives_of(snapshot: &Snapshot, game: &Path) -> Vec<Layer> {
    let data = snapshot.find(game, DATA_FOLDER);
    let listing = data.map(|data| snapshot.list(&data)).unwrap_or_default();
    let files = listing.entries.iter().filter(|entry| !entry.is_folder);
    let archives = files.filter(|file| has_extension(&file.path, "vdf"));
    archives.map(|it| Layer::Archive(it.path.clone())).collect()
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

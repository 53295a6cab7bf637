//! Finds Redguard's folder, and reads what it says about COMBAT.INI.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::db::Snapshot;
use crate::project::names::{BACKUP_FOLDER, MANAGER_SETTINGS_FILE};
use crate::project::settings::{Settings, settings_for};
use crate::project::text::read_text;
use crate::redguard::game::{Damage, GameData, read_actors, read_lines, read_sound_count};
use crate::redguard::patch::game_path;
use crate::text::{PathKey, has_extension, is_named, normalize};
use crate::vfs::Stream;

struct ManagersGame(Option<PathBuf>);

/// The one that `game-dir` names, or else the mod manager's `Settings.txt` above `path`.
pub(super) fn game_folder_of(
    snapshot: &Snapshot,
    path: &Path,
    settings: &Settings,
) -> Option<PathBuf> {
    if settings.game_dir.is_some() {
        return settings.game_dir.clone();
    }
    let found = snapshot.derive(&[path], |snapshot| {
        ManagersGame(managers_game(snapshot, path))
    });
    found.0.clone()
}

fn managers_game(snapshot: &Snapshot, path: &Path) -> Option<PathBuf> {
    path.ancestors().skip(1).find_map(|folder| {
        let file = read_text(snapshot, &snapshot.find(folder, MANAGER_SETTINGS_FILE)?).ok()?;
        let written = game_path(file.text())?.replace('\\', "/");
        let spellings = spellings_of(snapshot, &file.path, &written).into_iter();
        spellings
            .map(|game| normalize(&folder.join(game)))
            .find(|game| snapshot.is_folder(game))
    })
}

/// A name from one of the manager's files, which it writes as ANSI or as UTF-8 depending on its Java.
pub(super) fn spellings_of(snapshot: &Snapshot, file: &Path, name: &str) -> Vec<String> {
    let (bytes, ..) = settings_for(snapshot, file).encoding.encode(name);
    let as_utf8 = String::from_utf8(bytes.into_owned()).ok();
    std::iter::once(name.to_owned()).chain(as_utf8).collect()
}

/// `combat_file` is the COMBAT.INI that the data goes with, and `game` the result of [`game_folder_of`].
pub(super) fn game_data(
    snapshot: &Snapshot,
    combat_file: Option<&Path>,
    game: Option<&Path>,
    settings: &Settings,
) -> Arc<GameData> {
    if let Some(folder) = game.filter(|folder| !snapshot.is_folder(folder)) {
        let damage = Damage("`game-dir` names it, but there is no such folder".into());
        let mut data = GameData::default();
        data.damaged.push((folder.into(), damage));
        return Arc::new(data);
    }
    let folders = data_folders(snapshot, combat_file.and_then(Path::parent), game, settings);
    let folders: Vec<_> = folders.iter().map(PathBuf::as_path).collect();
    snapshot.derive(&folders, |snapshot| game_in(snapshot, &folders))
}

/// Where each part is looked for, in order. Mods build on the originals in `backup`, which has no sounds.
fn data_folders(
    snapshot: &Snapshot,
    beside: Option<&Path>,
    game: Option<&Path>,
    settings: &Settings,
) -> Vec<PathBuf> {
    let backup = beside.filter(|folder| is_named(folder, BACKUP_FOLDER));
    let mut folders = Vec::new();
    if backup.is_some() || settings.game_dir.is_none() {
        folders.extend(beside.map(PathBuf::from));
    }
    let Some(game) = game else {
        folders.extend(backup.and_then(Path::parent).map(PathBuf::from));
        return folders;
    };
    // The game's own COMBAT.INI runs with the files beside it, mods and all.
    if beside.map(PathKey::new) != Some(PathKey::new(game)) {
        folders.extend(snapshot.find(game, BACKUP_FOLDER));
    }
    folders.push(game.into());
    folders
}

fn game_in(snapshot: &Snapshot, folders: &[&Path]) -> GameData {
    let find = |name| {
        folders
            .iter()
            .filter_map(move |folder| snapshot.find(folder, name))
    };
    let mut game = GameData::default();
    if let Some(path) = find("ENGLISH.RTX").next() {
        game.lines = game_file(snapshot, &path, &mut game, |file| {
            read_lines(file).map(Arc::new)
        });
    }
    if let Some(path) = find("sound").find_map(|sounds| snapshot.find(&sounds, "MAIN.SFX")) {
        game.sound_count = game_file(snapshot, &path, &mut game, read_sound_count);
    }
    for map in map_files(snapshot, find("maps")) {
        let read = |file| read_actors(file).map(Arc::new);
        if let Some(actors) = game_file(snapshot, &map, &mut game, read) {
            game.add_map(&map, &actors);
        }
    }
    game
}

/// Each map once, from the first folder that has it.
fn map_files(snapshot: &Snapshot, folders: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut by_name = BTreeMap::new();
    for folder in folders {
        for map in &snapshot.list(&folder).entries {
            if has_extension(&map.path, "rgm") {
                by_name.entry(map.key.clone()).or_insert(map.path.clone());
            }
        }
    }
    by_name.into_values().collect()
}

/// A damaged file is noted in `game`.
fn game_file<T: Any + Clone + Send + Sync>(
    snapshot: &Snapshot,
    path: &Path,
    game: &mut GameData,
    read: impl FnOnce(Box<dyn Stream>) -> Result<T, Damage>,
) -> Option<T> {
    match snapshot.load(path, |files| read(files.open(path)?.0)) {
        Ok(part) => Some(part),
        Err(damage) => {
            game.damaged.push((path.into(), damage));
            None
        }
    }
}

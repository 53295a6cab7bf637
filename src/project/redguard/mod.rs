//! Gathers a COMBAT.INI, or the patches to one as the mod manager stacks them.

mod game;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use rustc_hash::FxHashSet;

use self::game::{game_data, game_folder_of, spellings_of};
use super::names::{
    BACKUP_FOLDER, COMBAT_FILE, MOD_LIST_FILE, MODS_FOLDER, PATCH_FILE, VOICE_PATCH_FILE,
};
use super::settings::Settings;
use super::text::read_text;
use super::unit_files::UnitFiles;
use crate::db::Snapshot;
use crate::limits::{ENABLED_MODS, STACK_BYTES};
use crate::redguard::Combat;
use crate::redguard::game::{Lines, changed_lines};
use crate::redguard::patch::{Base, Layer, ModList, Mods, Patch, PatchFile};
use crate::redguard::syntax::Ini;
use crate::text::{PathKey, Source, file_name, is_named};
use crate::vfs::Unreadable;

/// What some mods' `RTX Changes.txt` say together.
struct VoiceLines {
    lines: Arc<Lines>,
    unreadable: Vec<(PathBuf, Unreadable)>,
}

#[derive(Clone)]
struct HasByteOrderMark(bool);

pub fn load_combat(
    snapshot: &Snapshot,
    path: &Path,
    settings: &Settings,
    unit_files: &mut UnitFiles,
) -> Option<Combat> {
    let ini = parse_ini(snapshot, &unit_files.read(snapshot, path)?);
    let game_folder = game_folder_of(snapshot, path, settings);
    let game = game_data(snapshot, Some(path), game_folder.as_deref(), settings);
    Some(Combat::of(ini, game).with_lines(voice_lines(snapshot, &[path.parent()?], unit_files)))
}

/// Over the mods that the manager's list enables before it.
pub fn load_patch(
    snapshot: &Snapshot,
    path: &Path,
    settings: &Settings,
    unit_files: &mut UnitFiles,
) -> Option<Patch> {
    let (file, folder) = (unit_files.read(snapshot, path)?, path.parent()?);
    let mut base = base_of(snapshot, path, settings, unit_files);
    let list = list_above(snapshot, folder, unit_files);
    let mut mods = list
        .as_ref()
        .map(|list| mods_around(list, folder))
        .unwrap_or_default();
    let mut layers = Vec::new();
    if let Some(list) = &list {
        match read_layers(snapshot, &mods, &base, &mut unit_files.skipped) {
            Ok(all) => layers = all,
            Err(reason) => unit_files.skipped.push((list.file.path.clone(), reason)),
        }
    }
    let own = match layers
        .iter()
        .position(|layer| layer.patch.file.key == file.key)
    {
        Some(own) => own,
        None => {
            mods = vec![(folder, false)];
            layers = vec![read_layer(snapshot, folder, file, false)];
            0
        }
    };
    let folders: Vec<_> = mods.iter().map(|&(folder, _)| folder).collect();
    base.mod_lines = voice_lines(snapshot, &folders, unit_files);
    Some(Patch::new(base, layers, own))
}

pub fn load_mods(
    snapshot: &Snapshot,
    path: &Path,
    settings: &Settings,
    unit_files: &mut UnitFiles,
) -> Option<Mods> {
    let list = read_mod_list(snapshot, unit_files.read(snapshot, path)?);
    let mut base = base_of(snapshot, path, settings, unit_files);
    let folders = enabled_folders(&list);
    let mods: Vec<_> = folders.iter().map(|&folder| (folder, true)).collect();
    let layers = match read_layers(snapshot, &mods, &base, &mut unit_files.unreadable) {
        Ok(layers) => layers,
        Err(reason) => {
            unit_files.unreadable.push((path.into(), reason));
            return None;
        }
    };
    base.mod_lines = voice_lines(snapshot, &folders, unit_files);
    Some(Mods::new(list, base, layers))
}

/// The original is in a `backup` folder above `path`, or in the game's, or else it is the game's own file.
fn base_of(
    snapshot: &Snapshot,
    path: &Path,
    settings: &Settings,
    unit_files: &mut UnitFiles,
) -> Base {
    let game_folder = game_folder_of(snapshot, path, settings);
    let above = path.ancestors().skip(1).chain(game_folder.as_deref());
    let backups = above.filter_map(|folder| snapshot.find(folder, BACKUP_FOLDER));
    let mut folders = backups.chain(game_folder.clone());
    let original = folders.find_map(|folder| snapshot.find(&folder, COMBAT_FILE));
    let mut base = Base {
        game: game_data(
            snapshot,
            original.as_deref(),
            game_folder.as_deref(),
            settings,
        ),
        ..Base::default()
    };
    if let Some(path) = original {
        match read_text(snapshot, &path) {
            Ok(file) => base.original = Some(parse_ini(snapshot, &file)),
            Err(reason) => unit_files.problems.push(reason.finding(&path)),
        }
    }
    base
}

/// The manager's list, for a folder in its `Mods`.
fn list_above(
    snapshot: &Snapshot,
    mod_folder: &Path,
    unit_files: &mut UnitFiles,
) -> Option<ModList> {
    let mods = mod_folder
        .parent()
        .filter(|mods| is_named(mods, MODS_FOLDER))?;
    let path = snapshot.find(mods.parent()?, MOD_LIST_FILE)?;
    match read_text(snapshot, &path) {
        Ok(file) => Some(read_mod_list(snapshot, file)),
        Err(reason) => {
            unit_files.skipped.push((path, reason));
            None
        }
    }
}

fn read_mod_list(snapshot: &Snapshot, file: Arc<Source>) -> ModList {
    let mut list = ModList::parse(file.clone());
    let Some(mods) = file
        .path
        .parent()
        .and_then(|manager| snapshot.find(manager, MODS_FOLDER))
    else {
        return list;
    };
    let listing = snapshot.list(&mods);
    for listed in &mut list.mods {
        let spellings = spellings_of(snapshot, &file.path, &file[listed.name]);
        listed.folder = spellings.iter().find_map(|name| listing.path_of(name));
    }
    list
}

/// The patches of those mods that have one. Each comes with whether it is enabled.
fn read_layers(
    snapshot: &Snapshot,
    mods: &[(&Path, bool)],
    base: &Base,
    unreadable: &mut Vec<(PathBuf, Unreadable)>,
) -> Result<Vec<Layer>, Unreadable> {
    let too_many =
        |limit: String| Unreadable::Io(format!("its enabled mods are past the limit of {limit}"));
    if mods.len() > ENABLED_MODS {
        return Err(too_many(ENABLED_MODS.to_string()));
    }
    let mut bytes = base
        .original
        .as_ref()
        .map_or(0, |ini| ini.file.text().len());
    let mut layers = Vec::new();
    for &(folder, is_enabled) in mods {
        let Some(path) = snapshot.find(folder, PATCH_FILE) else {
            continue;
        };
        match read_text(snapshot, &path) {
            Ok(file) => {
                bytes += file.text().len();
                layers.push(read_layer(snapshot, folder, file, is_enabled));
            }
            Err(reason) => unreadable.push((path, reason)),
        }
        if bytes * layers.len() > STACK_BYTES {
            return Err(too_many(format!(
                "{} MiB, counted once for each patch",
                STACK_BYTES >> 20
            )));
        }
    }
    Ok(layers)
}

fn read_layer(snapshot: &Snapshot, folder: &Path, file: Arc<Source>, is_enabled: bool) -> Layer {
    let HasByteOrderMark(has_mark) = snapshot.load(&file.path, |files| {
        let bytes = files.bytes(&file.path).unwrap_or_default();
        HasByteOrderMark(Encoding::for_bom(&bytes).is_some())
    });
    Layer {
        name: file_name(folder).into(),
        patch: PatchFile::parse(file, has_mark),
        is_enabled,
    }
}

fn voice_lines(
    snapshot: &Snapshot,
    mod_folders: &[&Path],
    unit_files: &mut UnitFiles,
) -> Arc<Lines> {
    let voice = snapshot.derive(mod_folders, |snapshot| {
        let (mut lines, mut unreadable) = (Lines::new(), Vec::new());
        for path in mod_folders
            .iter()
            .filter_map(|folder| snapshot.find(folder, VOICE_PATCH_FILE))
        {
            match read_text(snapshot, &path) {
                Ok(file) => lines.extend(changed_lines(file.text())),
                Err(reason) => unreadable.push((path, reason)),
            }
        }
        VoiceLines {
            lines: Arc::new(lines),
            unreadable,
        }
    });
    unit_files.skipped.extend_from_slice(&voice.unreadable);
    voice.lines.clone()
}

fn parse_ini(snapshot: &Snapshot, file: &Arc<Source>) -> Arc<Ini> {
    snapshot.parsed(file, || Arc::new(Ini::parse(file.clone())))
}

/// The folders of the enabled mods, from the top down.
fn enabled_folders(list: &ModList) -> Vec<&Path> {
    let enabled = list.mods.iter().filter(|listed| listed.is_enabled);
    last_of_each(enabled.filter_map(|listed| listed.folder.as_deref()))
}

/// The enabled mods with one more in its place, each with whether it is enabled. None if the list lacks that one.
fn mods_around<'a>(list: &'a ModList, own: &Path) -> Vec<(&'a Path, bool)> {
    let own = PathKey::new(own);
    let is_own = |folder: &Path| PathKey::new(folder) == own;
    let enabled = enabled_folders(list);
    if enabled.iter().any(|folder| is_own(folder)) {
        return enabled.into_iter().map(|folder| (folder, true)).collect();
    }
    let found = list
        .mods
        .iter()
        .filter_map(|listed| Some((listed.folder.as_deref()?, listed.is_enabled)));
    let wanted = found.filter(|&(folder, is_enabled)| is_enabled || is_own(folder));
    let folders = last_of_each(wanted.map(|(folder, _)| folder));
    if !folders.iter().any(|folder| is_own(folder)) {
        return Vec::new();
    }
    folders
        .into_iter()
        .map(|folder| (folder, !is_own(folder)))
        .collect()
}

/// Where a mod is listed twice, the later place decides what it overrides.
fn last_of_each<'a>(folders: impl DoubleEndedIterator<Item = &'a Path>) -> Vec<&'a Path> {
    let mut seen = FxHashSet::default();
    let mut folders: Vec<_> = folders
        .rev()
        .filter(|&folder| seen.insert(folder))
        .collect();
    folders.reverse();
    folders
}

//! Gathers a COMBAT.INI, or the patches to one as the mod manager stacks them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use rustc_hash::FxHashSet;

use super::files::Unreadable;
use super::gathered::Gathered;
use super::names::{
    BACKUP_FOLDER, COMBAT_FILE, MOD_LIST_FILE, MODS_FOLDER, PATCH_FILE, VOICE_PATCH_FILE,
};
use super::reader::Reader;
use super::settings::Settings;
use crate::limits::{ENABLED_MODS, STACK_BYTES};
use crate::redguard::Combat;
use crate::redguard::game::{Lines, changed_lines};
use crate::redguard::patch::{Base, Layer, ModList, Mods, Patch, PatchFile};
use crate::redguard::syntax::Ini;
use crate::text::{PathKey, Source, file_name, is_named};

/// What some mods' `RTX Changes.txt` say together.
struct VoiceLines {
    lines: Arc<Lines>,
    unreadable: Vec<(PathBuf, Unreadable)>,
}

#[derive(Clone)]
struct HasByteOrderMark(bool);

impl Reader<'_> {
    pub fn combat(
        &self,
        path: &Path,
        settings: &Settings,
        gathered: &mut Gathered,
    ) -> Option<Combat> {
        let ini = self.ini(&gathered.read(self, path)?);
        let game_folder = self.game_folder(path, settings);
        let game = self.game(Some(path), game_folder.as_deref(), settings);
        Some(Combat::of(ini, game).with_lines(self.voice_lines(&[path.parent()?], gathered)))
    }

    /// Over the mods that the manager's list enables before it.
    pub fn patch(
        &self,
        path: &Path,
        settings: &Settings,
        gathered: &mut Gathered,
    ) -> Option<Patch> {
        let (file, folder) = (gathered.read(self, path)?, path.parent()?);
        let mut base = self.base(path, settings, gathered);
        let list = self.list_above(folder, gathered);
        let mut mods = list
            .as_ref()
            .map(|list| mods_around(list, folder))
            .unwrap_or_default();
        let mut layers = Vec::new();
        if let Some(list) = &list {
            match self.layers(&mods, &base, &mut gathered.skipped) {
                Ok(all) => layers = all,
                Err(reason) => gathered.skipped.push((list.file.path.clone(), reason)),
            }
        }
        let own = match layers
            .iter()
            .position(|layer| layer.patch.file.key == file.key)
        {
            Some(own) => own,
            None => {
                mods = vec![(folder, false)];
                layers = vec![self.layer(folder, file, false)];
                0
            }
        };
        let folders: Vec<_> = mods.iter().map(|&(folder, _)| folder).collect();
        base.mod_lines = self.voice_lines(&folders, gathered);
        Some(Patch::new(base, layers, own))
    }

    pub fn mods(&self, path: &Path, settings: &Settings, gathered: &mut Gathered) -> Option<Mods> {
        let list = self.mod_list(gathered.read(self, path)?);
        let mut base = self.base(path, settings, gathered);
        let folders = enabled_folders(&list);
        let mods: Vec<_> = folders.iter().map(|&folder| (folder, true)).collect();
        let layers = match self.layers(&mods, &base, &mut gathered.unreadable) {
            Ok(layers) => layers,
            Err(reason) => {
                gathered.unreadable.push((path.into(), reason));
                return None;
            }
        };
        base.mod_lines = self.voice_lines(&folders, gathered);
        Some(Mods::new(list, base, layers))
    }

    /// The original is in a `backup` folder above `path`, or in the game's, or else it is the game's own file.
    fn base(&self, path: &Path, settings: &Settings, gathered: &mut Gathered) -> Base {
        let game_folder = self.game_folder(path, settings);
        let above = path.ancestors().skip(1).chain(game_folder.as_deref());
        let backups = above.filter_map(|folder| self.find(folder, BACKUP_FOLDER));
        let mut folders = backups.chain(game_folder.clone());
        let original = folders.find_map(|folder| self.find(&folder, COMBAT_FILE));
        let mut base = Base {
            game: self.game(original.as_deref(), game_folder.as_deref(), settings),
            ..Base::default()
        };
        if let Some(path) = original {
            match self.text(&path) {
                Ok(file) => base.original = Some(self.ini(&file)),
                Err(reason) => gathered.problems.push(reason.finding(&path)),
            }
        }
        base
    }

    /// The manager's list, for a folder in its `Mods`.
    fn list_above(&self, mod_folder: &Path, gathered: &mut Gathered) -> Option<ModList> {
        let mods = mod_folder
            .parent()
            .filter(|mods| is_named(mods, MODS_FOLDER))?;
        let path = self.find(mods.parent()?, MOD_LIST_FILE)?;
        match self.text(&path) {
            Ok(file) => Some(self.mod_list(file)),
            Err(reason) => {
                gathered.skipped.push((path, reason));
                None
            }
        }
    }

    fn mod_list(&self, file: Arc<Source>) -> ModList {
        let mut list = ModList::parse(file.clone());
        let Some(mods) = file
            .path
            .parent()
            .and_then(|manager| self.find(manager, MODS_FOLDER))
        else {
            return list;
        };
        let listing = self.list(&mods);
        for listed in &mut list.mods {
            let spellings = self.spellings(&file.path, &file[listed.name]);
            listed.folder = spellings.iter().find_map(|name| listing.path_of(name));
        }
        list
    }

    /// The patches of those mods that have one. Each comes with whether it is enabled.
    fn layers(
        &self,
        mods: &[(&Path, bool)],
        base: &Base,
        unreadable: &mut Vec<(PathBuf, Unreadable)>,
    ) -> Result<Vec<Layer>, Unreadable> {
        let too_many = |limit: String| {
            Unreadable::Io(format!("its enabled mods are past the limit of {limit}"))
        };
        if mods.len() > ENABLED_MODS {
            return Err(too_many(ENABLED_MODS.to_string()));
        }
        let mut bytes = base
            .original
            .as_ref()
            .map_or(0, |ini| ini.file.text().len());
        let mut layers = Vec::new();
        for &(folder, is_enabled) in mods {
            let Some(path) = self.find(folder, PATCH_FILE) else {
                continue;
            };
            match self.text(&path) {
                Ok(file) => {
                    bytes += file.text().len();
                    layers.push(self.layer(folder, file, is_enabled));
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

    fn layer(&self, folder: &Path, file: Arc<Source>, is_enabled: bool) -> Layer {
        let HasByteOrderMark(has_mark) = self.load(&file.path, |files| {
            let bytes = files.bytes(&file.path).unwrap_or_default();
            HasByteOrderMark(Encoding::for_bom(&bytes).is_some())
        });
        Layer {
            name: file_name(folder).into(),
            patch: PatchFile::parse(file, has_mark),
            is_enabled,
        }
    }

    fn voice_lines(&self, mod_folders: &[&Path], gathered: &mut Gathered) -> Arc<Lines> {
        let voice = self.derive(mod_folders, |reader| {
            let (mut lines, mut unreadable) = (Lines::new(), Vec::new());
            for path in mod_folders
                .iter()
                .filter_map(|folder| reader.find(folder, VOICE_PATCH_FILE))
            {
                match reader.text(&path) {
                    Ok(file) => lines.extend(changed_lines(file.text())),
                    Err(reason) => unreadable.push((path, reason)),
                }
            }
            VoiceLines {
                lines: Arc::new(lines),
                unreadable,
            }
        });
        gathered.skipped.extend_from_slice(&voice.unreadable);
        voice.lines.clone()
    }

    fn ini(&self, file: &Arc<Source>) -> Arc<Ini> {
        self.parsed(file, |last: Option<Arc<Ini>>| match last {
            Some(last) => Arc::new(Arc::unwrap_or_clone(last).reparse(file.clone())),
            None => Arc::new(Ini::parse(file.clone())),
        })
    }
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

//! The mod manager's `Mod List.txt`, with the folders that it names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{has_byte_order_mark, read_patch};
use super::game::spellings_of;
use crate::db::Snapshot;
use crate::limits::STACK_BYTES;
use crate::project::names::{MOD_LIST_FILE, MODS_FOLDER, PATCH_FILE, manager_above};
use crate::project::text::read_text;
use crate::redguard::Holders;
use crate::redguard::patch::{Listed, ModList, add_holder};
use crate::text::{PathKey, file_name};
use crate::vfs::Unreadable;

pub struct ListedFolders {
    pub list: Arc<ModList>,
    /// For each folder that the list names, whether a line turns it on.
    is_on: FxHashMap<PathKey, bool>,
    /// The folders that are turned off, or that no line names.
    pub inactive: usize,
}

/// The manager's list, for a folder in its `Mods`.
pub fn list_above(snapshot: &Snapshot, mod_folder: &Path) -> Option<PathBuf> {
    snapshot.find(manager_above(mod_folder)?, MOD_LIST_FILE)
}

pub fn read_listing(snapshot: &Snapshot, path: &Path) -> Result<Arc<ListedFolders>, Unreadable> {
    let listing = snapshot.derive(&[path], |snapshot| {
        let mut list = ModList::parse(
            read_text(snapshot, path)?,
            has_byte_order_mark(snapshot, path),
        );
        find_folders(snapshot, &mut list);
        Ok(Arc::new(ListedFolders::new(list)))
    });
    Result::clone(&listing)
}

/// The sections of all mods beside the list at `path`, as far as their patches are within the limit.
pub fn holders(snapshot: &Snapshot, path: &Path) -> Arc<Holders> {
    snapshot.derive(&[path], |snapshot| {
        let (mut holders, mut bytes) = (Holders::new(), 0);
        let mods = path
            .parent()
            .and_then(|manager| snapshot.find(manager, MODS_FOLDER));
        let (Some(mods), Ok(listing)) = (mods, read_listing(snapshot, path)) else {
            return holders;
        };
        for folder in snapshot
            .list(&mods)
            .entries
            .iter()
            .filter(|entry| entry.is_folder)
        {
            let patch = snapshot.find(&folder.path, PATCH_FILE);
            let Some(patch) = patch.and_then(|path| read_patch(snapshot, &path).ok()) else {
                continue;
            };
            bytes += patch.file.text().len();
            if bytes > STACK_BYTES {
                break;
            }
            let (name, listed) = (file_name(&folder.path), listing.status(&folder.path));
            add_holder(&mut holders, &listing.list, (&name, listed), &patch);
        }
        holders
    })
}

fn find_folders(snapshot: &Snapshot, list: &mut ModList) {
    let file = list.file.clone();
    let Some(mods) = file
        .path
        .parent()
        .and_then(|manager| snapshot.find(manager, MODS_FOLDER))
    else {
        return;
    };
    let listing = snapshot.list(&mods);
    for listed in &mut list.mods {
        let spellings = spellings_of(snapshot, &file.path, &file[listed.name]);
        listed.folder = spellings.iter().find_map(|name| listing.path_of(name));
    }
    let named: FxHashSet<_> = list
        .mods
        .iter()
        .filter_map(|listed| listed.folder.as_ref())
        .collect();
    for entry in &listing.entries {
        if entry.is_folder && !named.contains(&entry.path) {
            list.unlisted.push(file_name(&entry.path).into());
        }
    }
}

impl ListedFolders {
    fn new(list: ModList) -> Self {
        let mut is_on = FxHashMap::<_, bool>::default();
        for listed in &list.mods {
            if let Some(folder) = &listed.folder {
                *is_on.entry(PathKey::new(folder)).or_default() |= listed.is_enabled;
            }
        }
        Self {
            inactive: is_on.values().filter(|is_on| !**is_on).count() + list.unlisted.len(),
            list: Arc::new(list),
            is_on,
        }
    }

    pub fn status(&self, folder: &Path) -> Listed {
        match self.is_on.get(&PathKey::new(folder)) {
            Some(true) => Listed::On,
            Some(false) => Listed::Off,
            None => Listed::NotYet,
        }
    }

    /// The mods that are turned on, from the top down, with `also` in its place, or else last.
    /// Where a mod is listed twice, the later place decides what it overrides.
    pub fn in_order(&self, also: Option<&Path>) -> Vec<(PathBuf, Listed)> {
        let (mut mods, mut seen) = (Vec::new(), FxHashSet::default());
        if let Some(folder) = also.filter(|folder| self.status(folder) == Listed::NotYet) {
            mods.push((folder.into(), Listed::NotYet));
        }
        let also = also.map(PathKey::new);
        for listed in self.list.mods.iter().rev() {
            let Some(folder) = listed.folder.as_deref() else {
                continue;
            };
            if (listed.is_enabled || also == Some(PathKey::new(folder))) && seen.insert(folder) {
                mods.push((folder.into(), self.status(folder)));
            }
        }
        mods.reverse();
        mods
    }
}

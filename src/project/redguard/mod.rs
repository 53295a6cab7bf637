//! Gathers a COMBAT.INI, or the patches to one as the mod manager stacks them.

mod files;
mod game;
mod list;
mod stack;

use std::path::{Path, PathBuf};

pub use self::files::read_patch;
use self::files::{mod_data, parse_ini};
use self::game::{game_data, game_folder_of};
use self::list::{list_above, read_listing};
use self::stack::{StackOrigin, Which};
use super::names::{MOD_LIST_FILE, is_original};
use super::settings::Settings;
use super::unit_files::UnitFiles;
use crate::db::Snapshot;
use crate::redguard::patch::{Listed, Mods, Patch};
use crate::redguard::{Combat, Overrides};
use crate::text::file_name;

pub fn load_combat(
    snapshot: &Snapshot,
    path: &Path,
    settings: &Settings,
    unit_files: &mut UnitFiles,
) -> Option<Combat> {
    let ini = parse_ini(snapshot, &unit_files.read(snapshot, path)?);
    let game_folder = game_folder_of(snapshot, path, settings);
    let game = game_data(snapshot, Some(path), game_folder.as_deref(), settings);
    let mods = mod_data(snapshot, &[path.parent()?], &mut unit_files.skipped);
    let mut combat = Combat::of(ini, game).with_mods(mods);
    // Only hover tells of them. A command must not read the patches for that, or `diff` couldn't write one.
    if is_original(path) && snapshot.buffer(path).is_some() {
        combat.overrides = overrides_of(snapshot, path, settings).unwrap_or_default();
    }
    Some(combat)
}

/// From the list that builds on this original: one above it, or one in a folder that the editor has open.
fn overrides_of(snapshot: &Snapshot, original: &Path, settings: &Settings) -> Option<Overrides> {
    let open_folders = snapshot.folders().iter().map(PathBuf::as_path);
    for folder in original.ancestors().skip(1).chain(open_folders) {
        let Some(list) = snapshot.find(folder, MOD_LIST_FILE) else {
            continue;
        };
        let origin = StackOrigin::find(snapshot, &list, settings);
        if origin.has_original(original) {
            let stack = origin.stack(snapshot, Which::TurnedOn(&list)).ok()?;
            return Some(stack.checked.overrides());
        }
    }
    None
}

/// Within the mods that the manager's list turns on, or else over the original alone.
pub fn load_patch(
    snapshot: &Snapshot,
    path: &Path,
    settings: &Settings,
    unit_files: &mut UnitFiles,
) -> Option<Patch> {
    let (file, folder) = (unit_files.read(snapshot, path)?, path.parent()?);
    let origin = StackOrigin::find(snapshot, path, settings);
    let mut listed = Listed::Unknown;
    if let Some(list_path) = list_above(snapshot, folder) {
        let stack = read_listing(snapshot, &list_path).and_then(|listing| {
            listed = listing.status(folder);
            if listed == Listed::On {
                return origin.stack(snapshot, Which::TurnedOn(&list_path));
            }
            if listed == Listed::NotYet {
                let patch = read_patch(snapshot, path)?;
                let finding = listing.list.about_unlisted(&file_name(folder), &patch);
                unit_files.problems.extend(finding);
            }
            origin.stack_with_inactive(snapshot, &list_path, folder)
        });
        match stack {
            Ok(stack) => {
                unit_files
                    .skipped
                    .extend_from_slice(&stack.unreadable_patches);
                return Patch::new(stack.add_troubles_to(unit_files), &file);
            }
            Err(reason) => unit_files.skipped.push((list_path, reason)),
        }
    }
    let stack = origin.stack(snapshot, Which::Alone(folder, listed)).ok()?;
    Patch::new(stack.add_troubles_to(unit_files), &file)
}

pub fn load_mods(
    snapshot: &Snapshot,
    path: &Path,
    settings: &Settings,
    unit_files: &mut UnitFiles,
) -> Option<Mods> {
    unit_files.read(snapshot, path)?;
    let listing = read_listing(snapshot, path).ok()?;
    let origin = StackOrigin::find(snapshot, path, settings);
    match origin.stack(snapshot, Which::TurnedOn(path)) {
        Ok(stack) => {
            unit_files
                .unreadable
                .extend_from_slice(&stack.unreadable_patches);
            let checked = stack.add_troubles_to(unit_files);
            Some(Mods::new(listing.list.clone(), checked.clone()))
        }
        Err(reason) => {
            unit_files.unreadable.push((path.into(), reason));
            None
        }
    }
}

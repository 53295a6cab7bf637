//! Gathers a COMBAT.INI, or the patches to one as the mod manager stacks them.

mod files;
mod game;
mod list;
mod stack;

use std::path::Path;

use self::files::{mod_data, parse_ini};
use self::game::{game_data, game_folder_of};
use self::list::{list_above, read_listing};
use self::stack::{StackOrigin, Which};
use super::settings::Settings;
use super::unit_files::UnitFiles;
use crate::db::Snapshot;
use crate::redguard::Combat;
use crate::redguard::patch::{Listed, Mods, Patch};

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
    Some(Combat::of(ini, game).with_mods(mods))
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
    let mut listed = Listed::No;
    if let Some(list_path) = list_above(snapshot, folder) {
        let stack = read_listing(snapshot, &list_path).and_then(|listing| {
            listed = listing.status(folder);
            match listed {
                Listed::On => origin
                    .stack(snapshot, Which::TurnedOn(&list_path))
                    .map(Some),
                Listed::Off => origin
                    .stack_with_turned_off(snapshot, &list_path, folder)
                    .map(Some),
                Listed::No => Ok(None),
            }
        });
        match stack {
            Ok(Some(stack)) => {
                unit_files
                    .skipped
                    .extend_from_slice(&stack.unreadable_patches);
                return Patch::new(stack.add_troubles_to(unit_files), &file);
            }
            Ok(None) => {}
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

//! From one path to one model, for `show`, `diff` and `report`.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Console;
use super::locate::{KINDS, Located, check_settings, locate, origin_notes};
use crate::db::Snapshot;
use crate::gothic::HOW_TO_GET_THE_MOVES;
use crate::gothic::schema::Game;
use crate::ide::Severity;
use crate::ide::words::{count, short_list};
use crate::project::{self, Model, Unit, UnitId};
use crate::redguard::patch::Stack;

/// The one COMBAT.INI, patch or Fight project that a path means, for the commands that view a whole model.
pub fn one_unit(
    snapshot: &Snapshot,
    path: &Path,
    console: &mut Console,
) -> Result<Arc<Unit>, String> {
    let path = console.absolute(path);
    let unit = match locate(snapshot, &path, console)? {
        Located::File(id) => project::unit_for(snapshot, &id, &path),
        Located::Packed(ids) => {
            project::unit_of(snapshot, &likeliest(snapshot, ids, &path, console)?)
        }
        Located::Folder => project::unit_of(snapshot, &only_unit_in(snapshot, &path, console)?),
    };
    let id = unit.id().clone();
    check_settings(snapshot, &id, console)?;
    if let Some((path, reason)) = unit.unreadable.first() {
        return Err(format!("{} {reason}", console.name(path)));
    }
    match &unit.model {
        Model::None => return Err(format!("{} is not {KINDS}", console.name(&path))),
        model if model.stack().is_some_and(|stack| !stack.has_original()) => {
            return Err(format!(
                "the COMBAT.INI that {} changes wasn't found. {}",
                console.name(&path),
                Stack::WHERE_THE_ORIGINAL_GOES
            ));
        }
        Model::Mods(mods) if mods.list.has_lost_lines() => console.note(format_args!(
            "note: some lines of {} name no mod that is there, and are left out; `combat-ls check` shows them.",
            console.name(id.root())
        )),
        Model::Fight(project) if !project.knows_all_tactics() => {
            console.note(format_args!(
                "note: the game's own moves are unknown. {HOW_TO_GET_THE_MOVES}"
            ));
        }
        Model::Patch(patch) => {
            if let Some(note) = patch.about_being_turned_off() {
                console.note(format_args!("note: {note}"));
            }
            let earlier = short_list(patch.earlier_mods());
            if !earlier.is_empty() {
                console.note(format_args!(
                    "note: {} is laid over {earlier}, which Mod List.txt turns on before it.",
                    console.name(id.root())
                ));
            }
        }
        _ => {}
    }
    if snapshot.is_folder(&path) {
        note_other_projects(snapshot, &path, &unit, console);
    }
    for note in origin_notes(&unit) {
        console.note(note);
    }
    if let Some(note) = unit.model.about_map_changes() {
        console.note(format_args!("note: {note}"));
    }
    let findings = unit.findings_of_model();
    let errors = Vec::from_iter(findings.filter(|it| it.severity == Severity::Error));
    if let Some(first) = errors.first().map(|it| &it.place.file) {
        let is_one_file = errors.iter().all(|it| it.place.file.key == first.key);
        console.note(format_args!(
            "note: {} has {}; `combat-ls check` shows them.",
            console.name(if is_one_file { &first.path } else { id.root() }),
            count(errors.len(), "error")
        ));
    }
    Ok(unit)
}

/// Names the projects in a folder that have no part in the one which was taken.
fn note_other_projects(snapshot: &Snapshot, folder: &Path, unit: &Unit, console: &mut Console) {
    let (own, read) = (unit.id(), FxHashSet::from_iter(project::files_of(unit)));
    let is_other = |id: &&UnitId| match id {
        UnitId::Settings(_) | UnitId::Stray { .. } => false,
        // A mod that is turned off, or a patch's list for another version of the game.
        _ if id.project() == own.project() || id.root().parent() == own.root().parent() => false,
        _ => !read.contains(id.root()),
    };
    let found = project::search_whole(snapshot, folder);
    let others = BTreeSet::from_iter(found.files.iter().map(|(_, id)| id).filter(is_other));
    let names = short_list(others.iter().map(|id| console.name(id.root())));
    if !names.is_empty() {
        console.note(format_args!(
            "note: this is {}, and leaves out {names}. To see that, name it.",
            console.name(own.root())
        ));
    }
}

/// In a mod manager's folder, the mods are what a user means, and not the original in `backup`.
fn patch_without_list(
    folder: &Path,
    ids: &[&UnitId],
    console: &mut Console,
) -> Result<Option<UnitId>, String> {
    if ids.iter().any(|id| id.root().parent() == Some(folder)) {
        return Ok(None);
    }
    let is_patch_here = |id: &&&UnitId| matches!(id, UnitId::Patch(_)) && id.project() == folder;
    let patches: Vec<_> = ids.iter().filter(is_patch_here).collect();
    let names = short_list(patches.iter().map(|id| console.name(id.root())));
    match patches[..] {
        [] => Ok(None),
        [&only] => {
            console.note(format_args!(
                "note: there is no Mod List.txt, so this is the only mod, {names}."
            ));
            Ok(Some(only.clone()))
        }
        _ => Err(format!(
            "{} has no Mod List.txt, so it is unknown which mods are turned on. Name one: {names}",
            console.name(folder)
        )),
    }
}

fn only_unit_in(
    snapshot: &Snapshot,
    folder: &Path,
    console: &mut Console,
) -> Result<UnitId, String> {
    if let Some(game) = project::game_in(snapshot, folder) {
        return Ok(game);
    }
    let found = project::search_whole(snapshot, folder);
    let ids = found.files_or_compiled().iter().map(|(_, id)| id.clone());
    likeliest(snapshot, ids.collect(), folder, console)
}

/// A mod's own sources come before content alone, that before a patch, and that before a single script.
/// Of one kind, the shallowest is taken, if no other is as shallow.
fn likeliest(
    snapshot: &Snapshot,
    ids: Vec<UnitId>,
    folder: &Path,
    console: &mut Console,
) -> Result<UnitId, String> {
    let mut ids = Vec::from_iter(&ids);
    ids.retain(|id| !matches!(id, UnitId::Settings(_)));
    ids.dedup();
    let order = |id: &UnitId| (id.rank(), id.root().components().count());
    ids.sort_by_key(|&id| (order(id), id));
    ids.dedup();
    let Some(&first) = ids.first() else {
        return Err(format!(
            "there is nothing to read in {}: expected {KINDS}",
            console.name(folder)
        ));
    };
    if let Some(patch) = patch_without_list(folder, &ids, console)? {
        return Ok(patch);
    }
    let best: Vec<_> = ids
        .iter()
        .copied()
        .filter(|id| order(id) == order(first))
        .collect();
    if best.len() == 1 {
        return Ok(first.clone());
    }
    let names = short_list(best.iter().map(|id| console.name(id.root())));
    let is_one_patch = best
        .iter()
        .all(|id| matches!(id, UnitId::Fight(root) if root.parent() == first.root().parent()));
    let game = project::installed_game(snapshot, first.root()).unwrap_or(Game::Gothic2);
    let is_for_game = |id: &&UnitId| {
        project::unit_of(snapshot, id)
            .model
            .project()
            .is_some_and(|project| project.game == game)
    };
    // The list of a game's usual version has the shortest name.
    let versions = best.into_iter().filter(is_for_game);
    let (true, Some(chosen)) = (
        is_one_patch,
        versions.min_by_key(|id| id.root().as_os_str().len()),
    ) else {
        return Err(format!(
            "{} holds several: {names}. Name one",
            console.name(folder)
        ));
    };
    console.note(format_args!(
        "note: of {names}, this is {}. Name another, or use --game.",
        console.name(chosen.root())
    ));
    Ok(chosen.clone())
}

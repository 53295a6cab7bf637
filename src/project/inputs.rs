//! The units that only the command line asks for: an installed game, and the patches in an archive.

use std::path::Path;

use super::gothic::{COMPILED_CONTENT, game_files, is_game_folder, projects_above};
use super::names::COMPILED_FILE;
use super::search::search_whole;
use super::unit_id::UnitId;
use crate::db::Snapshot;
use crate::vfs::Unreadable;

/// A real archive has one patch, with a few lists.
const MOST_LISTS: usize = 200;

/// The game as it is compiled, if this is its folder and it holds no sources of the game or of a whole mod.
pub fn game_in(snapshot: &Snapshot, folder: &Path) -> Option<UnitId> {
    if !is_game_folder(snapshot, folder) {
        return None;
    }
    let found = search_whole(snapshot, folder);
    if found
        .files
        .iter()
        .any(|(_, id)| matches!(id, UnitId::Fight(_)) && id.rank() < 2)
    {
        return None;
    }
    let files = game_files(snapshot, folder);
    // So that the reason is told, where a damaged archive may be what holds the scripts.
    let damaged = files
        .unreadable
        .first()
        .filter(|_| found.files_or_compiled().is_empty());
    let root = files
        .content
        .clone()
        .or(damaged.map(|(path, _)| path.clone()));
    root.map(UnitId::Compiled)
}

/// The projects in an archive that has no compiled scripts. Ninja's patches come like that.
pub fn patches_in(snapshot: &Snapshot, path: &Path) -> Result<Vec<UnitId>, Unreadable> {
    let archive = snapshot.archive(path)?;
    let is_compiled = |name: &str| name == COMPILED_CONTENT || name == COMPILED_FILE;
    let mut ids = Vec::new();
    if !archive.search(1, is_compiled).is_empty() {
        return Ok(ids);
    }
    for list in archive.search(MOST_LISTS, |name| name.ends_with(".SRC")) {
        let projects = projects_above(snapshot, list.parent().unwrap_or(path));
        if projects.0.iter().any(|lists| lists.root == list) {
            ids.push(UnitId::Fight(list));
        }
    }
    Ok(ids)
}

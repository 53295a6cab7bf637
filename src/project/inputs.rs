//! The units that only the command line asks for: an installed game, and the patches in an archive.

use std::path::Path;

use super::gothic::{COMPILED_CONTENT, game_files, is_game_folder, projects_above};
use super::names::COMPILED_FILE;
use super::search::search_whole;
use super::unit_id::{UnitId, unit_id_of};
use crate::db::Snapshot;
use crate::vfs::Unreadable;

/// A real archive has one patch, with a few lists.
const MOST_LISTS: usize = 200;

/// The game itself, if this is its folder: its sources, or else its compiled scripts. Mods may lie in there too.
pub fn game_in(snapshot: &Snapshot, folder: &Path) -> Option<UnitId> {
    if !is_game_folder(snapshot, folder) {
        return None;
    }
    let files = game_files(snapshot, folder);
    let Some(compiled) = &files.content else {
        // So that the reason is told, where a damaged archive may be what holds the scripts.
        let (damaged, _) = files.unreadable.first()?;
        let has_nothing_else = search_whole(snapshot, folder)
            .files_or_compiled()
            .is_empty();
        return has_nothing_else.then(|| UnitId::Compiled(damaged.clone()));
    };
    let sources = files
        .sources
        .first()
        .and_then(|list| unit_id_of(snapshot, list));
    Some(sources.unwrap_or_else(|| UnitId::Compiled(compiled.clone())))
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

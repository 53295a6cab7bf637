//! The units that only the command line asks for: an installed game, and the patches in an archive.

use std::path::Path;

use super::gothic::{GameFiles, installed_layers, is_game_folder, projects_above};
use super::search::search_whole;
use super::unit_id::{UnitId, unit_id_of};
use crate::db::Snapshot;
use crate::gothic::{COMPILED_CONTENT, COMPILED_FIGHT_AI, ModIni};
use crate::vfs::Unreadable;

/// A real archive has one patch, with a few lists.
const MOST_LISTS: usize = 200;

/// The game itself, if this is its folder: its sources, or else its compiled scripts. Mods may lie in there too.
pub fn game_in(snapshot: &Snapshot, folder: &Path) -> Option<UnitId> {
    if !is_game_folder(snapshot, folder) {
        return None;
    }
    let layers = installed_layers(snapshot, folder);
    let files = GameFiles::of(snapshot, &layers, &ModIni::default());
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

/// The projects in an archive that has no compiled scripts. Ninja's patches and Union's plugins come like that.
pub fn patches_in(snapshot: &Snapshot, path: &Path) -> Result<Vec<UnitId>, Unreadable> {
    let archive = snapshot.archive(path)?;
    let is_compiled = |name: &str| name == COMPILED_CONTENT || name == COMPILED_FIGHT_AI;
    let mut ids = Vec::new();
    if !archive.search(1, is_compiled).is_empty() {
        return Ok(ids);
    }
    let mut files = archive.search(MOST_LISTS, |name| name.ends_with(".SRC"));
    files.extend(archive.search(MOST_LISTS, |name| name.ends_with(".D")));
    for folder in files.iter().filter_map(|file| file.parent()) {
        let projects = projects_above(snapshot, folder);
        let here = projects
            .0
            .iter()
            .filter(|it| it.root.parent() == Some(folder));
        ids.extend(here.map(|lists| UnitId::Fight(lists.root.clone())));
    }
    ids.sort();
    ids.dedup();
    Ok(ids)
}

//! A partial mod's lists name the whole game, while it holds only the scripts that it changes.

use std::path::Path;
use std::sync::Arc;

use super::compiled::read_fight_ai;
use super::install::game_files;
use super::lists::Lists;
use crate::daedalus::SrcList;
use crate::db::Snapshot;
use crate::gothic::FightScript;
use crate::gothic::schema::CLASS;
use crate::project::names::{CONTENT_LIST, FIGHT_LIST};
use crate::project::src_walk::{Layout, layout_of, layout_over};
use crate::text::is_named;

/// What a list reaches, with the game's scripts for those that the mod doesn't hold.
pub fn layout_with_game(snapshot: &Snapshot, list: &Path) -> Arc<Layout> {
    let own = layout_of(snapshot, list);
    if own.missing.is_empty() || !(is_named(list, CONTENT_LIST) || is_named(list, FIGHT_LIST)) {
        return own;
    }
    let game = game_files(snapshot, list);
    for folder in game.sources.iter().filter_map(|sources| sources.parent()) {
        // If the game has none of them, they are the mod's own, and its wildcards mustn't bring the game's scripts in.
        let over = layout_over(snapshot, list, folder);
        if over.missing.len() < own.missing.len() {
            return over;
        }
    }
    own
}

/// The game's compiled tactics, for a `Fight.src` that leaves even the class to the game.
pub fn compiled_for_missing(
    snapshot: &Snapshot,
    lists: &Lists,
    layout: &Layout,
    scripts: &[Arc<FightScript>],
) -> Option<Arc<FightScript>> {
    if lists.is_patch || layout.missing.is_empty() {
        return None;
    }
    let mut declarations = scripts.iter().flat_map(|script| &script.declarations);
    if declarations.any(|declaration| declaration.key.eq_ignore_ascii_case(CLASS)) {
        return None;
    }
    let path = game_files(snapshot, &lists.root).fight_ai.clone()?;
    // In the place where the game compiles it, a missing file does stop the compiler.
    if path.ancestors().nth(2) == lists.root.ancestors().nth(2) {
        return None;
    }
    read_fight_ai(snapshot, &path).ok()
}

/// The lists, with `compiled` as the match of each entry that has none and is no typo.
pub fn lists_standing_for(layout: &Layout, compiled: &Path) -> Vec<Arc<SrcList>> {
    let mut lists = Vec::new();
    for list in &layout.lists {
        let mut filled = SrcList::parse(list.file.clone());
        for (entry, found) in filled.entries.iter_mut().zip(&list.entries) {
            entry.matches.clone_from(&found.matches);
            entry.meant.clone_from(&found.meant);
            entry.has_folder = found.has_folder;
            if entry.matches.is_empty() && entry.meant.is_none() {
                entry.matches.push(compiled.into());
            }
        }
        lists.push(Arc::new(filled));
    }
    lists
}

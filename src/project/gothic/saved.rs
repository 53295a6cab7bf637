//! Gathers a project's content scripts as they are on disk, over those of the game if the mod needs them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::lists::{Lists, lists_of};
use super::partial::layout_with_game;
use super::released::released_mod;
use super::scripts::{Scripts, game_scripts, scripts_below};
use crate::db::Snapshot;
use crate::gothic::content::{ContentScript, Gaps, SavedContent};
use crate::gothic::name_with_archive;
use crate::ide::words::{count, quote};
use crate::project::settings::settings_for;
use crate::project::src_walk::Layout;
use crate::project::unit_files::UnitFiles;
use crate::text::{PathKey, Place, file_name, has_extension};
use crate::vfs::Unreadable;

/// Names that Ninja provides itself.
const BUILT_IN_PACKAGES: [&str; 2] = ["Ikarus", "LeGo"];

/// The content scripts as they are on disk, so that typing in one doesn't go over all again.
pub struct Saved {
    pub content: Arc<SavedContent>,
    pub layout: Arc<Layout>,
    /// The game's own scripts, over which the mod lies.
    pub borrowed: FxHashSet<PathKey>,
    pub missing_entry: Option<Place>,
    pub unit_files: UnitFiles,
    /// Sentences on what was taken from the game, and on what of it can't be read.
    pub notes: Vec<String>,
}

/// `root` is a `.src` file, or what a released mod is named by.
pub(super) fn saved_content(snapshot: &Snapshot, root: &Path) -> Arc<Saved> {
    snapshot.derive(&[root], |snapshot| {
        if has_extension(root, "src") {
            of_sources(snapshot, &lists_of(snapshot, root))
        } else {
            of_released(snapshot, root)
        }
    })
}

fn of_released(snapshot: &Snapshot, root: &Path) -> Saved {
    let mut files = released_mod(snapshot, root).files.clone();
    if files.content.is_some() {
        files.sources.clear();
    }
    let game = game_scripts(snapshot, &files);
    let gaps = Gaps {
        missing: game.missing.clone(),
        unreadable: in_words(&game.unreadable),
        ..Gaps::default()
    };
    Saved {
        layout: Arc::default(),
        borrowed: game
            .list
            .iter()
            .map(|script| &script.file)
            .filter(|file| !file.is_compiled)
            .map(|file| file.key.clone())
            .collect(),
        missing_entry: None,
        unit_files: UnitFiles {
            unreadable: game.unreadable,
            ..UnitFiles::default()
        },
        notes: Vec::new(),
        content: finish(game.list, game.is_whole, gaps),
    }
}

fn of_sources(snapshot: &Snapshot, lists: &Lists) -> Saved {
    let layout_or_empty = |list: &Option<PathBuf>| {
        list.as_ref()
            .map(|list| layout_with_game(snapshot, list))
            .unwrap_or_default()
    };
    let (fight, layout) = (
        layout_or_empty(&lists.fight),
        layout_or_empty(&lists.content),
    );
    let mut unit_files = UnitFiles::default();
    unit_files.problems.extend(layout.refusal.clone());
    let mut own = Scripts::default();
    own.unreadable.clone_from(&layout.unreadable);
    let mut paths = Vec::new();
    for path in &layout.scripts {
        let key = PathKey::new(path);
        if fight.keys.contains(&key) {
            continue;
        }
        if !layout.borrowed.contains(&key) {
            unit_files.add_settings(&settings_for(snapshot, path));
        }
        paths.push(path);
    }
    own.add(snapshot, &paths);
    let missing = missing_entries(&layout, lists.is_patch);
    let game = scripts_below(snapshot, lists, &layout, &own, !missing.is_empty());

    let mut borrowed = layout.borrowed.clone();
    borrowed.extend(game.list.iter().map(|script| script.file.key.clone()));
    let is_whole = game.is_whole && layout.is_whole() && own.unreadable.is_empty();
    let is_borrowed =
        |(path, _): &(PathBuf, Unreadable)| layout.borrowed.contains(&PathKey::new(path));
    let (lost_borrowed, lost_own): (Vec<_>, _) = own.unreadable.into_iter().partition(is_borrowed);
    let mut gaps = Gaps {
        lacks_game: lists.is_patch && game.list.is_empty(),
        missing: game.missing.clone(),
        unreadable: in_words(&lost_own),
        unreadable_in_game: in_words(&[&game.unreadable[..], &lost_borrowed].concat()),
    };
    if !game
        .list
        .first()
        .is_some_and(|first| first.file.is_compiled)
    {
        gaps.missing
            .extend(missing.iter().map(|entry| entry.text().into()));
    }
    gaps.unreadable
        .extend(layout.refusal.iter().map(|it| it.message.clone()));
    unit_files.unreadable = lost_own;
    let mut notes = Vec::from_iter(taken_for_missing(&missing, &game));
    for (path, reason) in game.unreadable.iter().chain(&lost_borrowed) {
        notes.push(format!("The game's {} {reason}.", name_with_archive(path)));
    }
    Saved {
        content: finish([game.list, own.list].concat(), is_whole, gaps),
        missing_entry: missing.first().copied().cloned(),
        layout: layout.clone(),
        borrowed,
        unit_files,
        notes,
    }
}

fn finish(scripts: Vec<Arc<ContentScript>>, is_whole: bool, gaps: Gaps) -> Arc<SavedContent> {
    let mut content = SavedContent::new(scripts);
    content.is_whole = is_whole;
    content.gaps = gaps;
    Arc::new(content)
}

fn in_words(unreadable: &[(PathBuf, Unreadable)]) -> Vec<String> {
    let words = |(path, reason): &(PathBuf, _)| format!("{} {reason}", file_name(path));
    unreadable.iter().map(words).collect()
}

/// The entries that stand for scripts which aren't there. A wildcard over a folder that is there stands for none.
fn missing_entries(layout: &Layout, is_patch: bool) -> Vec<&Place> {
    let is_package = |entry: &Place| {
        let name = entry.text().split(['\\', '/']).next().unwrap_or_default();
        is_patch
            && BUILT_IN_PACKAGES
                .iter()
                .any(|package| package.eq_ignore_ascii_case(name))
    };
    layout
        .missing
        .iter()
        .filter(|entry| !is_package(entry))
        .collect()
}

/// A compiled file doesn't say which scripts it was made from, so a missing one may also be in neither.
fn taken_for_missing(missing: &[&Place], game: &Scripts) -> Option<String> {
    let compiled = game.list.first().filter(|script| script.file.is_compiled)?;
    Some(format!(
        "The mod lacks the scripts for {} of its list, such as {}. What it doesn't declare itself comes from {}.",
        count(missing.len(), "line"),
        quote(missing.first()?.text()),
        name_with_archive(&compiled.file.path)
    ))
}

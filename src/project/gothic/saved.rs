//! Gathers a project's content scripts as they are on disk, over those of the game if the mod needs them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::install::game_files;
use super::layers::GameFiles;
use super::lists::{Lists, lists_of};
use super::partial::layout_with_game;
use super::scripts::{Scripts, game_scripts, scripts_below};
use super::union::has_union_around;
use crate::db::Snapshot;
use crate::gothic::content::{Absent, Content, Gaps, Listing};
use crate::gothic::name_with_archive;
use crate::gothic::rules::is_ninja_package;
use crate::ide::words::{count, quote};
use crate::project::names::is_source_root;
use crate::project::settings::settings_for;
use crate::project::src_walk::Layout;
use crate::project::unit_files::UnitFiles;
use crate::text::{PathKey, Place, file_name};
use crate::vfs::Unreadable;

/// From this many lines that match nothing, a mod is taken to hold only the scripts that it changes.
const MANY_MISSING: usize = 10;

/// The content scripts as they are on disk, so that typing in one doesn't go over all again.
pub struct Saved {
    pub content: Arc<Content>,
    pub missing_entry: Option<Place>,
    pub unit_files: UnitFiles,
    /// Sentences on what was taken from the game, and on what of it can't be read.
    pub notes: Vec<String>,
}

/// `root` is a `.src` file, or what a released mod is named by.
pub(super) fn saved_content(snapshot: &Snapshot, root: &Path) -> Arc<Saved> {
    snapshot.derive(&[root], |snapshot| {
        if is_source_root(root) {
            of_sources(snapshot, &lists_of(snapshot, root))
        } else {
            of_released(snapshot, root)
        }
    })
}

fn of_released(snapshot: &Snapshot, root: &Path) -> Saved {
    let mut files = GameFiles::clone(&game_files(snapshot, root));
    if files.content.is_some() {
        files.sources.clear();
    }
    let game = game_scripts(snapshot, &files);
    let gaps = Gaps {
        missing: game.missing.clone(),
        unreadable: in_words(&game.unreadable),
        ..Gaps::default()
    };
    let sources = game.list.iter().filter(|it| !it.file.is_compiled);
    let listing = Listing {
        scripts_below: game.list.len(),
        borrowed: sources.map(|script| script.file.key.clone()).collect(),
        is_partial: !game.is_whole,
        player: files.player,
        gaps,
        ..Listing::default()
    };
    Saved {
        missing_entry: None,
        unit_files: UnitFiles {
            unreadable: game.unreadable,
            ..UnitFiles::default()
        },
        notes: Vec::new(),
        content: Arc::new(Content::new(game.list, listing)),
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
    let has_class = own.has_class();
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
    if !game.list.first().is_some_and(|it| it.file.is_compiled) {
        let lines = missing.iter().map(|entry| entry.text().into());
        gaps.missing.extend(lines);
    }
    gaps.unreadable
        .extend(layout.refusal.iter().map(|it| it.message.clone()));
    unit_files.unreadable = lost_own;
    let mut notes = Vec::from_iter(taken_for_missing(&missing, &game));
    for (path, reason) in game.unreadable.iter().chain(&lost_borrowed) {
        notes.push(format!("The game's {} {reason}.", name_with_archive(path)));
    }

    let listing = Listing {
        lists: layout.lists.clone(),
        scripts_below: game.list.len(),
        borrowed,
        is_partial: !is_whole,
        absent: match holds_only_changes(&layout, has_class) && !lists.is_patch {
            false => Absent::Mistake,
            true if gaps.missing.is_empty() => Absent::TakenFromGame,
            true => Absent::LeftToGame,
        },
        gaps,
        is_patch: lists.is_patch,
        player: None,
        has_union: has_union_around(snapshot, &lists.root),
    };
    Saved {
        content: Arc::new(Content::new([game.list, own.list].concat(), listing)),
        missing_entry: missing.first().copied().cloned(),
        unit_files,
        notes,
    }
}

/// Whether so much of what it lists is missing that this must be on purpose.
fn holds_only_changes(layout: &Layout, has_class: bool) -> bool {
    let entries = || layout.lists.iter().flat_map(|list| &list.entries);
    let missing = layout.missing.len();
    let has_only_typos = entries().all(|entry| entry.has_folder || entry.meant.is_some());
    let is_large_share = missing * 3 >= entries().count() && (missing > 1 || !has_class);
    missing >= MANY_MISSING || (is_large_share && !has_only_typos)
}

fn in_words(unreadable: &[(PathBuf, Unreadable)]) -> Vec<String> {
    let words = |(path, reason): &(PathBuf, _)| format!("{} {reason}", file_name(path));
    unreadable.iter().map(words).collect()
}

/// The entries that stand for scripts which aren't there. A wildcard over a folder that is there stands for none.
fn missing_entries(layout: &Layout, is_patch: bool) -> Vec<&Place> {
    let missing = layout.missing.iter();
    missing
        .filter(|entry| !(is_patch && is_ninja_package(entry.text())))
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

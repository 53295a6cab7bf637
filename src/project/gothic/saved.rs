//! Gathers a project's content scripts as they are on disk, over those of the game if the mod needs them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::compiled::read_content;
use super::game_files::GameFiles;
use super::install::game_below;
use super::lists::{Lists, lists_of};
use super::partial::layout_with_game;
use super::released::released_mod;
use crate::db::Snapshot;
use crate::gothic::content::{ContentScript, Gaps, SavedContent};
use crate::gothic::name_with_archive;
use crate::ide::words::{count, quote};
use crate::limits::CONTENT_BYTES;
use crate::project::settings::settings_for;
use crate::project::src_walk::{Layout, layout_of};
use crate::project::text::saved_text;
use crate::project::unit_files::UnitFiles;
use crate::text::{PathKey, Place, Source, file_name, has_extension};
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

/// Scripts in compile order, as they are gathered.
#[derive(Default)]
struct Scripts {
    list: Vec<Arc<ContentScript>>,
    bytes: usize,
    unreadable: Vec<(PathBuf, Unreadable)>,
    /// The lines of their list that name nothing that is there.
    missing: Vec<String>,
    is_whole: bool,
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
    for path in layout
        .scripts
        .iter()
        .filter(|path| !fight.keys.contains(&PathKey::new(path)))
    {
        if !layout.borrowed.contains(&PathKey::new(path)) {
            unit_files.add_settings(&settings_for(snapshot, path));
        }
        if !own.add(snapshot, path) {
            break;
        }
    }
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

/// What a mod lacks, after the game's sources have stood in for those that its list names.
fn scripts_below(
    snapshot: &Snapshot,
    lists: &Lists,
    layout: &Layout,
    own: &Scripts,
    misses_some: bool,
) -> Scripts {
    // No game runs without that class, so a mod without it lies over the whole game.
    let has_class = || own.list.iter().any(|script| script.guess_game().is_some());
    let game = || game_below(snapshot, &lists.root, lists.game);
    if lists.is_patch {
        return game_scripts(snapshot, &game());
    }
    let mut below = Scripts::default();
    if !has_class() {
        let mut files = game();
        // Those that its list names are taken already, and the others it has left out.
        if !layout.borrowed.is_empty() {
            files.sources.clear();
        }
        below = game_scripts(snapshot, &files);
    } else if misses_some {
        let files = game();
        let has_whole_sources = files
            .sources
            .iter()
            .any(|list| layout_of(snapshot, list).missing.is_empty());
        if let Some(path) = files.content.filter(|_| !has_whole_sources) {
            below.add_compiled(snapshot, &path);
        }
    }
    below.is_whole |= below.list.is_empty() && below.unreadable.is_empty();
    below
}

/// Its sources, over its compiled content if they aren't all there.
fn game_scripts(snapshot: &Snapshot, files: &GameFiles) -> Scripts {
    let layout = files
        .sources
        .first()
        .map(|list| layout_of(snapshot, list))
        .unwrap_or_default();
    let mut scripts = Scripts::default();
    scripts
        .missing
        .extend(layout.missing.iter().map(|entry| entry.text().into()));
    scripts.unreadable.clone_from(&layout.unreadable);
    for path in &layout.scripts {
        if !scripts.add(snapshot, path) {
            break;
        }
    }
    let has_class = scripts
        .list
        .iter()
        .any(|script| script.guess_game().is_some());
    scripts.is_whole =
        !scripts.list.is_empty() && layout.is_whole() && scripts.unreadable.is_empty();
    if !(has_class && layout.missing.is_empty() && scripts.unreadable.is_empty())
        && let Some(path) = &files.content
    {
        scripts.add_compiled(snapshot, path);
    }
    scripts
}

impl Scripts {
    /// Tells whether there is room for more.
    fn add(&mut self, snapshot: &Snapshot, path: &Path) -> bool {
        if self.bytes > CONTENT_BYTES {
            self.unreadable.push((path.into(), past_the_limit()));
            return false;
        }
        match saved_text(snapshot, path) {
            Ok(file) => {
                self.bytes += file.text().len();
                self.list.push(content_script(snapshot, &file));
            }
            // An open file that was never saved.
            Err(Unreadable::Absent) => self
                .list
                .push(Arc::new(ContentScript::new(Source::new(path, "")))),
            Err(reason) => self.unreadable.push((path.into(), reason)),
        }
        true
    }

    /// Before all others, so that their declarations replace its.
    fn add_compiled(&mut self, snapshot: &Snapshot, path: &Path) {
        let script = read_content(snapshot, path);
        self.is_whole = script.is_ok();
        match script {
            Ok(script) => {
                self.list.insert(0, script);
                self.missing.clear();
            }
            Err(reason) => self.unreadable.push((path.into(), reason)),
        }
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

pub fn content_script(snapshot: &Snapshot, file: &Arc<Source>) -> Arc<ContentScript> {
    snapshot.parsed(file, || Arc::new(ContentScript::new(file.clone())))
}

fn past_the_limit() -> Unreadable {
    let limit = CONTENT_BYTES >> 20;
    Unreadable::Damaged(format!(
        "and the later ones aren't read: the content scripts exceed the limit of {limit} MiB"
    ))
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
        "The mod doesn't hold {} of its list, such as {}. What it doesn't declare comes from {}.",
        count(missing.len(), "line"),
        quote(missing.first()?.text()),
        name_with_archive(&compiled.file.path)
    ))
}

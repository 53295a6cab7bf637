//! Reads content scripts in compile order: a mod's own, and those of the game that go below them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::compiled::read_content;
use super::install::game_files;
use super::layers::GameFiles;
use super::lists::Lists;
use super::saved_script::saved_script;
use crate::db::Snapshot;
use crate::gothic::content::ContentScript;
use crate::limits::CONTENT_BYTES;
use crate::parallel;
use crate::project::src_walk::{Layout, layout_of};
use crate::text::Source;
use crate::vfs::Unreadable;

/// Scripts in compile order, as they are gathered.
#[derive(Default)]
pub struct Scripts {
    pub list: Vec<Arc<ContentScript>>,
    pub unreadable: Vec<(PathBuf, Unreadable)>,
    /// The lines of their list that name nothing that is there.
    pub missing: Vec<String>,
    pub is_whole: bool,
}

/// What a mod lacks, after the game's sources have stood in for those that its list names.
pub fn scripts_below(
    snapshot: &Snapshot,
    lists: &Lists,
    layout: &Layout,
    own: &Scripts,
    misses_some: bool,
) -> Scripts {
    let game = || GameFiles::clone(&game_files(snapshot, &lists.root));
    if lists.is_patch {
        return game_scripts(snapshot, &game());
    }
    let mut below = Scripts::default();
    if !own.has_class() {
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
pub fn game_scripts(snapshot: &Snapshot, files: &GameFiles) -> Scripts {
    let list = files.sources.first();
    let layout = list.map_or_else(Arc::default, |list| layout_of(snapshot, list));
    let mut scripts = Scripts {
        missing: layout.missing.iter().map(|it| it.text().into()).collect(),
        unreadable: layout.unreadable.clone(),
        ..Scripts::default()
    };
    scripts.add(snapshot, &Vec::from_iter(&layout.scripts));
    scripts.is_whole =
        !scripts.list.is_empty() && layout.is_whole() && scripts.unreadable.is_empty();
    if !(scripts.has_class() && layout.missing.is_empty() && scripts.unreadable.is_empty())
        && let Some(path) = &files.content
    {
        scripts.add_compiled(snapshot, path);
    }
    scripts
}

impl Scripts {
    /// No game runs without the class of NPCs, so a mod without it lies over the whole game.
    pub fn has_class(&self) -> bool {
        self.list.iter().any(|script| script.guess_game().is_some())
    }

    pub fn add(&mut self, snapshot: &Snapshot, paths: &[&PathBuf]) {
        let read_so_far = AtomicUsize::new(0);
        let scripts = parallel::map(paths, |path| {
            if read_so_far.load(Ordering::Relaxed) > CONTENT_BYTES {
                return None;
            }
            let script = saved_script(snapshot, path);
            let bytes = script.as_ref().map_or(0, |it| it.file.text().len());
            read_so_far.fetch_add(bytes, Ordering::Relaxed);
            Some(script)
        });
        let mut bytes = 0;
        for (&path, script) in paths.iter().zip(scripts) {
            match script.filter(|_| bytes <= CONTENT_BYTES) {
                None => return self.unreadable.push((path.clone(), past_the_limit())),
                Some(Ok(script)) => {
                    bytes += script.file.text().len();
                    self.list.push(script);
                }
                // An open file that was never saved.
                Some(Err(Unreadable::Absent)) => {
                    self.list.push(ContentScript::parse(Source::new(path, "")))
                }
                Some(Err(reason)) => self.unreadable.push((path.clone(), reason)),
            }
        }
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

fn past_the_limit() -> Unreadable {
    let limit = CONTENT_BYTES >> 20;
    Unreadable::Damaged(format!(
        "and the later ones aren't read: the content scripts exceed the limit of {limit} MiB"
    ))
}

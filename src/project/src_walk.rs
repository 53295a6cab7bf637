//! Follows a `.src` file to the scripts that it reaches.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::text::read_text;
use crate::daedalus::{SrcList, Wildcard};
use crate::db::Snapshot;
use crate::ide::Finding;
use crate::ide::rules::UNREADABLE_FILE;
use crate::ide::words::closest;
use crate::limits::{NESTING, PROJECT_FILES};
use crate::text::{PathKey, Place, file_name, has_extension};
use crate::vfs::Unreadable;

/// Enough for any real list; it keeps one of nothing but typos from taking long.
const MOST_SUGGESTIONS: usize = 50;

#[derive(Default)]
pub struct Layout {
    /// The outermost first.
    pub lists: Vec<Arc<SrcList>>,
    /// In compile order, each once.
    pub scripts: Vec<PathBuf>,
    /// Of the lists and the scripts.
    pub keys: FxHashSet<PathKey>,
    pub unreadable: Vec<(PathBuf, Unreadable)>,
    /// The entries that name a file or a folder which isn't there.
    pub missing: Vec<Place>,
    /// Where a limit stopped the walk.
    pub refusal: Option<Finding>,
}

struct Walk<'a> {
    snapshot: &'a Snapshot,
    layout: Layout,
    /// With links resolved, so that a list can't reach itself under ever new names.
    real_lists: FxHashSet<PathBuf>,
    matches: usize,
    misses: usize,
}

pub fn layout_of(snapshot: &Snapshot, root: &Path) -> Arc<Layout> {
    snapshot.derive(&[root], |snapshot| {
        let mut walk = Walk {
            snapshot,
            layout: Layout::default(),
            real_lists: FxHashSet::default(),
            matches: 0,
            misses: 0,
        };
        walk.layout.keys.insert(PathKey::new(root));
        walk.list(root, 0);
        walk.layout
    })
}

impl Layout {
    pub fn is_whole(&self) -> bool {
        let has_matches = self.lists.iter().all(|list| list.missing_entry().is_none());
        has_matches && self.unreadable.is_empty() && self.refusal.is_none()
    }
}

impl Walk<'_> {
    fn list(&mut self, path: &Path, depth: usize) {
        if !self.real_lists.insert(self.snapshot.real_path(path)) {
            return;
        }
        let mut list = match read_text(self.snapshot, path) {
            Ok(file) => SrcList::parse(file),
            Err(reason) => return self.layout.unreadable.push((path.into(), reason)),
        };
        let position = self.layout.lists.len();
        for mut entry in std::mem::take(&mut list.entries) {
            let place = list.file.place(entry.span);
            let folder = path.parent().unwrap_or(path);
            match self.expand(folder, place.text()) {
                Some(matches) => entry.matches = matches,
                None => self.layout.missing.push(place.clone()),
            }
            self.matches += entry.matches.len().max(1);
            if self.matches > PROJECT_FILES {
                self.refuse(
                    place,
                    format!("This project has more than the limit of {PROJECT_FILES} files"),
                );
                break;
            }
            if entry.matches.is_empty() && self.misses < MOST_SUGGESTIONS {
                entry.meant = self.respell(folder, place.text());
                self.misses += 1;
            }
            for file in &entry.matches {
                self.file(file, &place, depth);
            }
            list.entries.push(entry);
        }
        self.layout.lists.insert(position, Arc::new(list));
    }

    fn file(&mut self, path: &Path, entry: &Place, depth: usize) {
        if !self.layout.keys.insert(PathKey::new(path)) {
            return;
        }
        if !has_extension(path, "src") {
            self.layout.scripts.push(path.into());
        } else if depth < NESTING {
            self.list(path, depth + 1);
        } else {
            self.refuse(
                entry.clone(),
                format!("Lists are nested deeper than the limit of {NESTING}"),
            );
        }
    }

    fn refuse(&mut self, entry: Place, reason: String) {
        self.layout
            .refusal
            .get_or_insert(UNREADABLE_FILE.at(entry, format!("{reason}, so this isn't read.")));
    }

    /// Nothing if it names a file or a folder that isn't there.
    fn expand(&self, folder: &Path, entry: &str) -> Option<Vec<PathBuf>> {
        let mut steps = entry.split(['\\', '/']);
        let name = steps.next_back()?;
        let folder = steps.try_fold(folder.to_owned(), |folder, step| self.enter(folder, step))?;
        let mut entries = Vec::new();
        match Wildcard::new(name) {
            Some(wildcard) => {
                for entry in &self.snapshot.list(&folder).entries {
                    if wildcard.matches(&entry.key) {
                        entries.push(entry.clone());
                    }
                }
            }
            None => entries.push(self.snapshot.entry(&folder, name)?),
        }
        let files = entries.into_iter().filter(|entry| !entry.is_folder);
        Some(files.map(|entry| entry.path).collect())
    }

    fn enter(&self, folder: PathBuf, step: &str) -> Option<PathBuf> {
        match step {
            "" | "." => Some(folder),
            ".." => folder.parent().map(Into::into),
            _ => self
                .snapshot
                .entry(&folder, step)
                .filter(|entry| entry.is_folder)
                .map(|entry| entry.path),
        }
    }

    /// The entry with each name that doesn't exist replaced by a near one that does.
    fn respell(&self, root: &Path, entry: &str) -> Option<String> {
        let (mut folder, mut meant) = (Some(root.to_owned()), String::new());
        for piece in entry.split_inclusive(['\\', '/']) {
            let step = piece.trim_end_matches(['\\', '/']);
            let listing = self.snapshot.list(folder.as_deref()?);
            let names: Vec<_> = listing
                .entries
                .iter()
                .map(|entry| file_name(&entry.path))
                .collect();
            let is_fine = step.contains(['*', '?'])
                || matches!(step, "" | "." | "..")
                || listing.find(step).is_some();
            let name = if is_fine {
                step
            } else {
                closest(step, names.iter().map(|name| &**name))?
            };
            meant += &format!("{name}{}", &piece[step.len()..]);
            folder = self.enter(folder?, name);
        }
        (!self.expand(root, &meant)?.is_empty()).then_some(meant)
    }
}

//! Follows a `.src` file to the scripts that it reaches.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::names::{PLUGIN_ROOT, is_script_or_list};
use super::text::read_text;
use crate::daedalus::{SrcList, Wildcard};
use crate::db::Snapshot;
use crate::ide::Finding;
use crate::ide::rules::UNREADABLE_FILE;
use crate::ide::words::closest;
use crate::limits::{NESTING, PROJECT_FILES};
use crate::text::{PathKey, Place, Source, Span, file_name, has_extension, is_named};
use crate::vfs::{Entry, Unreadable};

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
    /// Those of `keys` that were taken from the folder below.
    pub borrowed: FxHashSet<PathKey>,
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

/// A folder of the list's own tree, and the one at the same path in the tree below it.
#[derive(Clone)]
struct Folders {
    own: Option<PathBuf>,
    below: Option<PathBuf>,
}

/// What an entry stands for.
struct Expansion {
    folders: Folders,
    /// In compile order, each with whether it is from the tree below.
    files: Vec<(PathBuf, bool)>,
}

pub fn layout_of(snapshot: &Snapshot, root: &Path) -> Arc<Layout> {
    snapshot.derive(&[root], |snapshot| walk(snapshot, root, None))
}

/// As if the list's folder were copied over the folder `below`.
pub fn layout_over(snapshot: &Snapshot, root: &Path, below: &Path) -> Arc<Layout> {
    snapshot.derive(&[root, below], |snapshot| {
        walk(snapshot, root, Some(below.into()))
    })
}

fn walk(snapshot: &Snapshot, root: &Path, below: Option<PathBuf>) -> Layout {
    let mut walk = Walk {
        snapshot,
        layout: Layout::default(),
        real_lists: FxHashSet::default(),
        matches: 0,
        misses: 0,
    };
    let own = root.parent().map(Into::into);
    let folders = Folders { own, below };
    if is_named(root, PLUGIN_ROOT) {
        walk.plugin(root, &folders);
    } else {
        walk.layout.keys.insert(PathKey::new(root));
        walk.list(root, &folders, 0);
    }
    walk.layout
}

impl Layout {
    pub fn is_whole(&self) -> bool {
        let has_matches = self.lists.iter().all(|list| list.missing_entry().is_none());
        has_matches && self.unreadable.is_empty() && self.refusal.is_none()
    }
}

impl Walk<'_> {
    /// Union loads the scripts and the lists in the folder, here by their names.
    fn plugin(&mut self, root: &Path, folders: &Folders) {
        if let Some(mut found) = self.expand(folders, "*") {
            found.files.retain(|(path, _)| is_script_or_list(path));
            found.files.truncate(PROJECT_FILES);
            self.files(&found, &Source::new(root, "").place(Span::at(0)), 0);
        }
    }

    fn list(&mut self, path: &Path, folders: &Folders, depth: usize) {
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
            let expansion = self.expand(folders, place.text());
            entry.has_folder = expansion.is_some();
            match &expansion {
                Some(found) => {
                    entry.matches = found.files.iter().map(|(file, _)| file.clone()).collect()
                }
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
                entry.meant = self.respell(path.parent().unwrap_or(path), place.text());
                self.misses += 1;
            }
            if let Some(expansion) = expansion {
                self.files(&expansion, &place, depth);
            }
            list.entries.push(entry);
        }
        self.layout.lists.insert(position, Arc::new(list));
    }

    fn files(&mut self, expansion: &Expansion, entry: &Place, depth: usize) {
        for (path, is_borrowed) in &expansion.files {
            if !self.layout.keys.insert(PathKey::new(path)) {
                continue;
            }
            if *is_borrowed {
                self.layout.borrowed.insert(PathKey::new(path));
            }
            if !has_extension(path, "src") {
                self.layout.scripts.push(path.into());
            } else if depth < NESTING {
                self.list(path, &expansion.folders, depth + 1);
            } else {
                let reason = format!("Lists are nested deeper than the limit of {NESTING}");
                self.refuse(entry.clone(), reason);
            }
        }
    }

    fn refuse(&mut self, entry: Place, reason: String) {
        self.layout
            .refusal
            .get_or_insert(UNREADABLE_FILE.at(entry, format!("{reason}, so this isn't read.")));
    }

    /// Nothing if it names a file or a folder that isn't there.
    fn expand(&self, start: &Folders, entry: &str) -> Option<Expansion> {
        let mut steps = entry.split(['\\', '/']);
        let name = steps.next_back()?;
        let follow = |folder: &Option<PathBuf>| {
            let mut steps = steps.clone();
            steps.try_fold(folder.clone()?, |folder, step| self.enter(folder, step))
        };
        let folders = Folders {
            own: follow(&start.own),
            below: follow(&start.below),
        };
        let own = self.matches_in(folders.own.as_deref(), name);
        let below = self.matches_in(folders.below.as_deref(), name);
        if own.is_none() && below.is_none() {
            return None;
        }
        let own = own.unwrap_or_default();
        let mut below = below.unwrap_or_default();
        below.retain(|entry| own.binary_search_by(|own| own.key.cmp(&entry.key)).is_err());
        let own = own.into_iter().map(|entry| (entry, false));
        let mut entries: Vec<_> = own
            .chain(below.into_iter().map(|entry| (entry, true)))
            .collect();
        entries.sort();
        let files = entries
            .into_iter()
            .map(|(entry, is_borrowed)| (entry.path, is_borrowed));
        Some(Expansion {
            folders,
            files: files.collect(),
        })
    }

    /// Sorted. Nothing if there is no such folder, or nothing in it has this plain name.
    fn matches_in(&self, folder: Option<&Path>, name: &str) -> Option<Vec<Entry>> {
        let listing = self.snapshot.list(folder?);
        let entries: Vec<_> = match Wildcard::new(name) {
            Some(wildcard) => listing
                .entries
                .iter()
                .filter(|entry| wildcard.matches(&entry.key))
                .collect(),
            None => vec![listing.find(name)?],
        };
        Some(
            entries
                .into_iter()
                .filter(|entry| !entry.is_folder)
                .cloned()
                .collect(),
        )
    }

    fn enter(&self, folder: PathBuf, step: &str) -> Option<PathBuf> {
        match step {
            "" | "." => Some(folder),
            // No line in an archive may lead to the disk.
            ".." if self.snapshot.archive_around(&folder) == Some(&folder) => None,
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
        let start = Folders {
            own: Some(root.into()),
            below: None,
        };
        (!self.expand(&start, &meant)?.files.is_empty()).then_some(meant)
    }
}

//! Finds our files in a folder and below it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::Unreadable;
use super::home::{Home, Version};
use super::names::COMPILED_FILE;
use super::reader::Reader;
use super::snapshot::Snapshot;

#[derive(Default)]
pub struct Found {
    /// The shallowest first.
    pub files: Vec<(PathBuf, Home)>,
    /// Each `FIGHT.DAT`. Beside its sources, it would only repeat their findings.
    compiled: Vec<(PathBuf, Home)>,
    pub unreadable: Vec<(PathBuf, Unreadable)>,
    pub has_exclusions: bool,
    /// The search stopped at its limit.
    pub is_cut: bool,
}

impl Found {
    pub fn files_or_compiled(&self) -> &[(PathBuf, Home)] {
        let has_sources = self
            .files
            .iter()
            .any(|(_, home)| !matches!(home, Home::Settings(_)));
        if has_sources || self.compiled.is_empty() {
            &self.files
        } else {
            &self.compiled
        }
    }
}

/// How far a search may go.
#[derive(Clone, Copy)]
pub struct Reach {
    pub folders: usize,
    pub entries: usize,
}

impl Snapshot {
    /// The root of the git repository that a file or folder is in.
    pub fn repository_of(&self, path: &Path) -> Option<PathBuf> {
        let has_git = |folder: &&Path| self.read(|reader| reader.find(folder, ".git")).is_some();
        path.ancestors().find(has_git).map(Into::into)
    }

    pub fn search(&self, folder: &Path) -> Arc<Found> {
        let reach = Reach {
            folders: usize::MAX,
            entries: usize::MAX,
        };
        self.read(|reader| reader.derive(&[folder], |reader| reader.search(folder, reach)))
    }
}

impl Reader<'_> {
    /// Hidden and excluded folders are skipped. Links to folders aren't followed, so no loop can form.
    pub fn search(&self, root: &Path, reach: Reach) -> Found {
        let mut found = Found::default();
        let mut queue = VecDeque::from([root.to_owned()]);
        let (mut folders, mut entries) = (0, 0);
        while let Some(folder) = queue.pop_front() {
            let listing = self.list_ours(&folder);
            folders += 1;
            entries += listing.entries.len();
            if folders > reach.folders || entries > reach.entries {
                found.is_cut = true;
                break;
            }
            if let Some(error) = &listing.error {
                found
                    .unreadable
                    .push((folder, Unreadable::Io(error.to_string())));
            }
            for entry in &listing.entries {
                let path = &entry.path;
                if entry.is_folder && (entry.is_link || entry.key.starts_with('.')) {
                    continue;
                }
                if self.settings(path).excludes(path) {
                    found.has_exclusions = true;
                } else if entry.is_folder {
                    queue.push_back(path.clone());
                } else if entry.key == COMPILED_FILE {
                    found
                        .compiled
                        .push((path.clone(), Home::Compiled(path.clone())));
                } else if let Some(home) = self.home(path, Version::Saved) {
                    found.files.push((path.clone(), home));
                }
            }
        }
        found
    }
}

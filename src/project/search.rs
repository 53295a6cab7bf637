//! Finds our files in a folder and below it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::settings::settings_for;
use super::unit_id::{UnitId, Version, unit_id_by};
use crate::db::Snapshot;
use crate::gothic::{COMPILED_CONTENT, COMPILED_FIGHT_AI};
use crate::vfs::Unreadable;

#[derive(Default)]
pub struct Found {
    /// The shallowest first.
    pub files: Vec<(PathBuf, UnitId)>,
    /// Each `FIGHT.DAT` and `GOTHIC.DAT`. Beside its sources, it would only repeat their findings.
    compiled: Vec<(PathBuf, UnitId)>,
    pub unreadable: Vec<(PathBuf, Unreadable)>,
    pub has_exclusions: bool,
    /// The search stopped at its limit.
    pub is_cut: bool,
}

impl Found {
    pub fn files_or_compiled(&self) -> &[(PathBuf, UnitId)] {
        let has_sources = self
            .files
            .iter()
            .any(|(_, id)| !matches!(id, UnitId::Settings(_)));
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

/// The root of the git repository that a file or folder is in.
pub fn repository_of(snapshot: &Snapshot, path: &Path) -> Option<PathBuf> {
    let has_git = |folder: &&Path| snapshot.find(folder, ".git").is_some();
    path.ancestors().find(has_git).map(Into::into)
}

pub fn search_whole(snapshot: &Snapshot, folder: &Path) -> Arc<Found> {
    let reach = Reach {
        folders: usize::MAX,
        entries: usize::MAX,
    };
    snapshot.derive(&[folder], |snapshot| search(snapshot, folder, reach))
}

/// Hidden and excluded folders are skipped. Links to folders aren't followed, so no loop can form.
pub fn search(snapshot: &Snapshot, root: &Path, reach: Reach) -> Found {
    let mut found = Found::default();
    let mut queue = VecDeque::from([root.to_owned()]);
    let (mut folders, mut entries) = (0, 0);
    while let Some(folder) = queue.pop_front() {
        let listing = snapshot.list_ours(&folder);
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
        // The content brings the Fight AI beside it along.
        let compiled = listing
            .find(COMPILED_CONTENT)
            .or(listing.find(COMPILED_FIGHT_AI));
        for entry in &listing.entries {
            let path = &entry.path;
            if entry.is_folder && (entry.is_link || entry.key.starts_with('.')) {
                continue;
            }
            if settings_for(snapshot, path).excludes(path) {
                found.has_exclusions = true;
            } else if entry.is_folder {
                queue.push_back(path.clone());
            } else if Some(entry) == compiled {
                found
                    .compiled
                    .push((path.clone(), UnitId::Compiled(path.clone())));
            } else if let Some(id) = unit_id_by(snapshot, path, Version::Saved) {
                found.files.push((path.clone(), id));
            }
        }
    }
    found
}

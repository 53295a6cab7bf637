//! All that an editor shows findings for: the units of its open files, and the others in its folders.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::findings::{UnitFindings, findings_of};
use super::gothic::origins_of;
use super::search::{Reach, search};
use super::unit::{Unit, subject_of, unit_of};
use super::unit_id::{UnitId, unit_id_of};
use crate::db::{InUse, Reads, Snapshot};
use crate::ide::Finding;
use crate::limits::{SEARCHED_ENTRIES, SEARCHED_FOLDERS};
use crate::text::PathKey;

/// Projects without an open file whose trees stay in memory. Of the others only the findings do.
const RESIDENT_PROJECTS: usize = 4;

/// The findings of each unit, by its root file.
pub type Checked = BTreeMap<PathKey, Arc<[Finding]>>;

#[derive(Clone)]
pub struct OpenFile {
    id: UnitId,
    /// They are made anew whenever the model is.
    pub findings: Arc<UnitFindings>,
    /// Whether it has a part in its unit.
    pub is_read: bool,
}

pub struct OpenUnits {
    /// Each open file that is ours.
    pub files: BTreeMap<PathKey, OpenFile>,
    pub checked: Checked,
    pub ids: Vec<UnitId>,
    reads: Arc<Reads>,
}

pub struct ClosedUnits {
    pub checked: Checked,
    pub ids: Vec<UnitId>,
    resident: Arc<Reads>,
    others: Arc<Reads>,
}

/// The units in one folder, by project.
struct FolderUnits(Vec<UnitId>);

struct FindingsOnly(Arc<[Finding]>);

impl OpenUnits {
    pub fn is_stale(&self) -> bool {
        self.reads.has_stale_part()
    }
}

impl ClosedUnits {
    pub fn is_stale(&self) -> bool {
        self.resident.has_stale_part() || self.others.has_stale_part()
    }

    pub fn in_use(&self, open: &OpenUnits) -> InUse {
        let mut in_use = InUse::default();
        in_use.keep_whole(&open.reads);
        in_use.keep_whole(&self.resident);
        in_use.keep_results(&self.others);
        in_use
    }
}

pub fn open_units(snapshot: &Snapshot) -> OpenUnits {
    let (mut files, mut checked, mut ids) = (BTreeMap::new(), Checked::new(), Vec::new());
    let ((), reads) = snapshot.record(|snapshot| {
        let looked_up = open_scripts_of_the_game(snapshot);
        for (key, buffer) in snapshot.buffers().iter() {
            if looked_up.contains(key) {
                continue;
            }
            let Some(file) = &*open_file(snapshot, &buffer.path) else {
                continue;
            };
            let root = PathKey::new(file.id.root());
            if checked.insert(root, file.findings.own.clone()).is_none() {
                ids.push(file.id.clone());
            }
            files.insert(key.clone(), file.clone());
        }
    });
    OpenUnits {
        files,
        checked,
        ids,
        reads,
    }
}

fn open_file(snapshot: &Snapshot, path: &Path) -> Arc<Option<OpenFile>> {
    snapshot.derive(&[path], |snapshot| {
        let subject = subject_of(snapshot, path)?;
        Some(OpenFile {
            id: subject.unit.id().clone(),
            findings: subject.unit.all_findings().clone(),
            is_read: subject.is_read(),
        })
    })
}

/// Those outside the editor's folders that a mod only lies over. The user looks them up, and doesn't want the game's findings.
fn open_scripts_of_the_game(snapshot: &Snapshot) -> FxHashSet<&PathKey> {
    let folders: Vec<_> = snapshot
        .folders()
        .iter()
        .map(|it| PathKey::new(it))
        .collect();
    let is_outside = |key: &&PathKey| !folders.iter().any(|it| key.path().starts_with(it.path()));
    let outside: Vec<_> = snapshot.buffers().keys().filter(is_outside).collect();
    let mut borrowed = FxHashSet::default();
    if outside.is_empty() {
        return borrowed;
    }
    let open = open_unit_ids(snapshot);
    for id in open.iter().chain(&closed_unit_ids(snapshot, &open)) {
        if let UnitId::Fight(root) = id {
            let origins = origins_of(snapshot, root);
            borrowed.extend(outside.iter().filter(|key| origins.borrowed.contains(key)));
        }
    }
    borrowed
}

fn open_unit_ids(snapshot: &Snapshot) -> Vec<UnitId> {
    let buffers = snapshot.buffers().values();
    let mut ids: Vec<_> = buffers
        .filter_map(|buffer| unit_id_of(snapshot, &buffer.path))
        .collect();
    ids.sort();
    ids.dedup();
    ids
}

/// The units in the editor's folders that have no open file.
pub fn closed_units(snapshot: &Snapshot, open: &OpenUnits) -> ClosedUnits {
    let mut checked = Checked::new();
    let mut kept = Vec::new();
    let (ids, others) = snapshot.record(|snapshot| {
        let ids = closed_unit_ids(snapshot, &open.ids);
        for (project, is_resident) in by_project(&ids, &open.ids) {
            if is_resident {
                kept.extend_from_slice(project);
                continue;
            }
            let scratch = snapshot.scratch();
            for id in project {
                let findings = snapshot.derive(&[id.project(), id.root()], |snapshot| {
                    FindingsOnly(findings_of(&scratch.on_behalf_of(snapshot), id).own.clone())
                });
                checked.insert(PathKey::new(id.root()), findings.0.clone());
            }
        }
        ids
    });
    let ((), resident) = snapshot.record(|snapshot| {
        for id in &kept {
            checked.insert(
                PathKey::new(id.root()),
                findings_of(snapshot, id).own.clone(),
            );
        }
    });
    ClosedUnits {
        checked,
        ids,
        resident,
        others,
    }
}

/// Visits the open units, then the closed ones.
pub fn visit_units(snapshot: &Snapshot, mut visit: impl FnMut(&Unit)) {
    let open = open_unit_ids(snapshot);
    for id in &open {
        visit(&unit_of(snapshot, id));
    }
    let closed = closed_unit_ids(snapshot, &open);
    for (project, is_resident) in by_project(&closed, &open) {
        let snapshot = if is_resident {
            snapshot.clone()
        } else {
            snapshot.scratch()
        };
        for id in project {
            visit(&unit_of(&snapshot, id));
        }
    }
}

/// Each project's units, and whether its trees stay in memory.
fn by_project<'a>(ids: &'a [UnitId], open: &[UnitId]) -> Vec<(&'a [UnitId], bool)> {
    let in_work: FxHashSet<_> = open.iter().map(|id| PathKey::new(id.project())).collect();
    let mut projects = Vec::new();
    for project in ids.chunk_by(|a, b| a.project() == b.project()) {
        let is_resident = projects.len() < RESIDENT_PROJECTS
            || in_work.contains(&PathKey::new(project[0].project()));
        projects.push((project, is_resident));
    }
    projects
}

fn closed_unit_ids(snapshot: &Snapshot, open: &[UnitId]) -> Vec<UnitId> {
    let open_roots: FxHashSet<_> = open.iter().map(|id| PathKey::new(id.root())).collect();
    let mut ids = Vec::new();
    for folder in snapshot.folders() {
        let found = snapshot.derive(&[folder], |snapshot| unit_ids_in(snapshot, folder));
        for id in &found.0 {
            // An open file's unit is told from what is typed, not from what was saved.
            let root = PathKey::new(id.root());
            if !open_roots.contains(&root) && !snapshot.buffers().contains_key(&root) {
                ids.push(id.clone());
            }
        }
    }
    ids
}

fn unit_ids_in(snapshot: &Snapshot, folder: &Path) -> FolderUnits {
    let found = search(
        snapshot,
        folder,
        Reach {
            folders: SEARCHED_FOLDERS,
            entries: SEARCHED_ENTRIES,
        },
    );
    if found.is_cut {
        log::warn!(
            "{} has more than {SEARCHED_FOLDERS} folders or {SEARCHED_ENTRIES} files, so its deepest ones aren't \
             searched. A file there is still checked when you open it.",
            folder.display()
        );
    }
    let mut ids: Vec<_> = found.files.into_iter().map(|(_, id)| id).collect();
    ids.sort_by(|a, b| (a.project(), a).cmp(&(b.project(), b)));
    ids.dedup();
    FolderUnits(ids)
}

//! All that an editor shows findings for: the units of its open files, and the others in its folders.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::home::Home;
use super::reader::Reader;
use super::reads::{InUse, Reads};
use super::search::Reach;
use super::snapshot::Snapshot;
use super::unit::{Subject, Unit};
use crate::ide::Finding;
use crate::limits::{SEARCHED_ENTRIES, SEARCHED_FOLDERS};
use crate::text::PathKey;

/// Projects without an open file whose trees stay in memory. Of the others only the findings do.
const RESIDENT_PROJECTS: usize = 4;

/// The findings of each unit, by its root file.
pub type Checked = BTreeMap<PathKey, Arc<[Finding]>>;

pub struct OpenUnits {
    /// Each open file that is ours.
    pub subjects: BTreeMap<PathKey, Arc<Option<Subject>>>,
    pub checked: Checked,
    pub homes: Vec<Home>,
    reads: Arc<Reads>,
}

pub struct ClosedUnits {
    pub checked: Checked,
    pub homes: Vec<Home>,
    /// The roots of the units that were open.
    open_roots: Vec<PathKey>,
    resident: Arc<Reads>,
    others: Arc<Reads>,
}

/// The homes in one folder, by project.
struct FolderHomes(Vec<Home>);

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

    /// Whether they are still the right ones, after nothing but typing.
    pub fn still_go_with(&self, open: &OpenUnits) -> bool {
        !self.is_stale() && open.checked.keys().eq(&self.open_roots)
    }

    pub fn in_use(&self, open: &OpenUnits) -> InUse {
        let mut in_use = InUse::default();
        in_use.keep_whole(&open.reads);
        in_use.keep_whole(&self.resident);
        in_use.keep_results(&self.others);
        in_use
    }
}

impl Snapshot {
    pub fn open_units(&self) -> OpenUnits {
        let (mut subjects, mut checked, mut homes) = (BTreeMap::new(), Checked::new(), Vec::new());
        let ((), reads) = self.record(|reader| {
            for (key, buffer) in self.buffers().iter() {
                let found = reader.subject(&buffer.path);
                let Some(Subject { home, unit, .. }) = &*found else {
                    continue;
                };
                if checked
                    .insert(PathKey::new(home.root()), unit.findings.clone())
                    .is_none()
                {
                    homes.push(home.clone());
                }
                subjects.insert(key.clone(), found);
            }
        });
        OpenUnits {
            subjects,
            checked,
            homes,
            reads,
        }
    }

    /// The units in the editor's folders that have no open file.
    pub fn closed_units(&self, open: &OpenUnits) -> ClosedUnits {
        let mut checked = Checked::new();
        let mut kept = Vec::new();
        let (homes, others) = self.record(|reader| {
            let homes = reader.closed_homes(open);
            for (project, is_resident) in by_project(&homes, open) {
                if is_resident {
                    kept.extend_from_slice(project);
                    continue;
                }
                let scratch = self.scratch();
                for home in project {
                    let findings = reader.derive(&[home.project(), home.root()], |reader| {
                        FindingsOnly(
                            reader
                                .through(&scratch, |reader| reader.unit(home))
                                .findings
                                .clone(),
                        )
                    });
                    checked.insert(PathKey::new(home.root()), findings.0.clone());
                }
            }
            homes
        });
        let ((), resident) = self.record(|reader| {
            for home in &kept {
                checked.insert(
                    PathKey::new(home.root()),
                    reader.unit(home).findings.clone(),
                );
            }
        });
        ClosedUnits {
            checked,
            homes,
            open_roots: open.checked.keys().cloned().collect(),
            resident,
            others,
        }
    }

    /// Visits the open units, then the closed ones.
    pub fn visit_units(&self, mut visit: impl FnMut(&Unit)) {
        let open = self.open_units();
        for home in &open.homes {
            visit(&self.unit(home));
        }
        let homes = self.read(|reader| reader.closed_homes(&open));
        for (project, is_resident) in by_project(&homes, &open) {
            let snapshot = if is_resident {
                self.clone()
            } else {
                self.scratch()
            };
            for home in project {
                visit(&snapshot.unit(home));
            }
        }
    }
}

/// Each project's homes, and whether its trees stay in memory.
fn by_project<'a>(homes: &'a [Home], open: &OpenUnits) -> Vec<(&'a [Home], bool)> {
    let in_work: FxHashSet<_> = open
        .homes
        .iter()
        .map(|home| PathKey::new(home.project()))
        .collect();
    let mut projects = Vec::new();
    for project in homes.chunk_by(|a, b| a.project() == b.project()) {
        let is_resident = projects.len() < RESIDENT_PROJECTS
            || in_work.contains(&PathKey::new(project[0].project()));
        projects.push((project, is_resident));
    }
    projects
}

impl Reader<'_> {
    fn closed_homes(&self, open: &OpenUnits) -> Vec<Home> {
        let mut homes = Vec::new();
        for folder in self.snapshot.state().folders.iter() {
            let found = self.derive(&[folder], |reader| reader.homes_in(folder));
            for home in &found.0 {
                // An open file's home is told from what is typed, not from what was saved.
                let root = PathKey::new(home.root());
                if !open.checked.contains_key(&root) && !self.snapshot.buffers().contains_key(&root)
                {
                    homes.push(home.clone());
                }
            }
        }
        homes
    }

    fn homes_in(&self, folder: &Path) -> FolderHomes {
        let found = self.search(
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
        let mut homes: Vec<_> = found.files.into_iter().map(|(_, home)| home).collect();
        homes.sort_by(|a, b| (a.project(), a).cmp(&(b.project(), b)));
        homes.dedup();
        FolderHomes(homes)
    }
}

/// The findings of several units by file and place, each once: two projects may list one file.
pub fn combined<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<&'a Finding> {
    let mut findings: Vec<_> = findings.into_iter().collect();
    findings.sort_by(|a, b| a.place.order().cmp(&b.place.order()));
    let mut unique = Vec::with_capacity(findings.len());
    for at_one_place in findings.chunk_by(|a, b| a.place.order() == b.place.order()) {
        let mut messages = FxHashSet::default();
        for finding in at_one_place {
            if at_one_place.len() == 1 || messages.insert(&finding.message) {
                unique.push(*finding);
            }
        }
    }
    unique
}

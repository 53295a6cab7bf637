//! From the paths on the command line to the files and projects that they mean.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Console;
use super::locate::{KINDS, Located, check_settings, locate, origin_notes};
use crate::db::Snapshot;
use crate::gothic::Scope;
use crate::ide::Finding;
use crate::ide::words::short_list;
use crate::project::{self, Model, Unit, UnitId, combined};
use crate::text::{PathKey, Source, has_extension};
use crate::vfs::Unreadable;

const NAMES_UNCHECKED: &str = "note: in the content scripts of a patch or a plugin, a name that isn't declared gets no finding, \
    since the mod below may have it.";

/// The chosen files of each unit.
#[derive(Default)]
pub struct Selection {
    ids: BTreeMap<UnitId, FxHashSet<PathKey>>,
    /// The files that were named, rather than found in a folder.
    named: FxHashSet<PathKey>,
    has_exclusions: bool,
}

impl Selection {
    /// A path that can't be read is reported, and the others go on.
    pub fn new(
        snapshot: &Snapshot,
        paths: &[PathBuf],
        console: &mut Console,
    ) -> Result<Self, String> {
        let mut selection = Self::default();
        for path in paths {
            let path = console.absolute(path);
            match locate(snapshot, &path, console) {
                Err(message) => console.error(message),
                Ok(Located::Folder) => selection.add_any_folder(snapshot, &path, console),
                Ok(Located::File(id)) => selection.add_file(snapshot, id, &path, console),
                Ok(Located::Packed(ids)) => ids.into_iter().for_each(|id| selection.add_whole(id)),
            }
        }
        let mut notes = BTreeSet::new();
        for id in selection.ids.keys() {
            check_settings(snapshot, id, console)?;
            if matches!(id, UnitId::Fight(_) | UnitId::Compiled(_)) {
                let unit = project::unit_of(snapshot, id);
                notes.extend(origin_notes(&unit));
                if unit
                    .model
                    .project()
                    .is_some_and(|it| it.content.listing.is_patch)
                {
                    notes.insert(NAMES_UNCHECKED.into());
                }
            }
        }
        for note in notes {
            console.note(note);
        }
        selection
            .ids
            .retain(|id, _| !matches!(id, UnitId::Settings(_)));
        if selection.ids.is_empty() && !selection.has_exclusions && !console.has_failed() {
            let places = short_list(paths.iter().map(|path| path.display()));
            return Err(format!(
                "there is nothing to check in {places}: expected {KINDS}"
            ));
        }
        Ok(selection)
    }

    fn add_file(&mut self, snapshot: &Snapshot, id: UnitId, path: &Path, console: &mut Console) {
        // A project includes the scripts that its list should have reached.
        if let (UnitId::Fight(list), Some(folder)) = (&id, path.parent())
            && list == path
        {
            let is_stray = |id: &UnitId| matches!(id, UnitId::Stray { list, .. } if list == path);
            self.add_folder(snapshot, folder, is_stray, console);
        }
        if project::settings_for(snapshot, path).excludes(path) {
            self.has_exclusions = true;
            return;
        }
        if matches!(id, UnitId::Mods(_))
            && let Model::Mods(mods) = &project::unit_of(snapshot, &id).model
        {
            for patch in mods.patches() {
                self.add_file(
                    snapshot,
                    UnitId::Patch(patch.path.clone()),
                    &patch.path,
                    console,
                );
            }
        }
        if matches!(id, UnitId::Fight(_)) && has_extension(path, "d") {
            let (unit, key) = (project::unit_of(snapshot, &id), PathKey::new(path));
            let in_content = unit
                .model
                .project()
                .and_then(|it| it.content.position(&key));
            if in_content.is_none() && unit.files.iter().all(|it| it.key != key) {
                console.note(format_args!(
                    "note: {} wasn't checked, since neither Gothic.src nor Fight.src leads to it.",
                    console.name(path)
                ));
            }
        }
        self.named.insert(PathKey::new(path));
        self.ids.entry(id).or_default().insert(PathKey::new(path));
    }

    fn add_whole(&mut self, id: UnitId) {
        let root = PathKey::new(id.root());
        self.ids.entry(id).or_default().insert(root);
    }

    fn add_any_folder(&mut self, snapshot: &Snapshot, folder: &Path, console: &mut Console) {
        // Beside sources, the compiled game would only repeat their findings, or add the original's.
        let is_source =
            |(_, id): &(PathBuf, UnitId)| matches!(id, UnitId::Fight(_)) && id.rank() < 2;
        let has_sources = project::search_whole(snapshot, folder)
            .files
            .iter()
            .any(is_source);
        let game = project::game_in(snapshot, folder).filter(|_| !has_sources);
        let is_wanted = |id: &UnitId| game.is_none() || !matches!(id, UnitId::Compiled(_));
        self.add_folder(snapshot, folder, is_wanted, console);
        if let Some(game) = game {
            self.add_whole(game);
        }
    }

    fn add_folder(
        &mut self,
        snapshot: &Snapshot,
        folder: &Path,
        is_wanted: impl Fn(&UnitId) -> bool,
        console: &mut Console,
    ) {
        let found = project::search_whole(snapshot, folder);
        self.has_exclusions |= found.has_exclusions;
        for (path, reason) in &found.unreadable {
            console.error(format_args!("{} {reason}", console.name(path)));
        }
        for (path, id) in found.files_or_compiled() {
            if is_wanted(id) {
                self.ids
                    .entry(id.clone())
                    .or_default()
                    .insert(PathKey::new(path));
            }
        }
    }

    /// After a fix, a script that no list had reached may have another unit.
    pub fn update(&mut self, snapshot: &Snapshot) {
        let strays: Vec<_> = self
            .ids
            .keys()
            .filter(|id| matches!(id, UnitId::Stray { .. }))
            .cloned()
            .collect();
        for old in strays {
            if let Some(new) = project::unit_id_of(snapshot, old.root())
                && let Some(chosen) = self.ids.remove(&old)
            {
                self.ids.entry(new).or_default().extend(chosen);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    pub fn names(&self, file: &PathKey) -> bool {
        self.named.contains(file)
    }

    /// Each unit, with a test for its chosen files. Choosing `Fight.src` chooses all that it reaches.
    fn units(
        &self,
        snapshot: &Snapshot,
    ) -> impl Iterator<Item = (Arc<Unit>, impl Fn(&PathKey) -> bool)> {
        self.ids.iter().map(|(id, chosen)| {
            let is_whole = chosen.contains(&PathKey::new(id.root()));
            (project::unit_of(snapshot, id), move |file: &PathKey| {
                is_whole || chosen.contains(file)
            })
        })
    }

    pub fn files(&self, snapshot: &Snapshot) -> Vec<(Arc<Unit>, Arc<Source>)> {
        let mut files = BTreeMap::new();
        for (unit, is_chosen) in self.units(snapshot) {
            for file in &unit.files {
                if is_chosen(&file.key)
                    && !unit.borrows(&file.key)
                    && !project::settings_for(snapshot, &file.path).excludes(&file.path)
                {
                    files.insert(file.key.clone(), (unit.clone(), file.clone()));
                }
            }
        }
        files.into_values().collect()
    }

    /// How many of the chosen files are content scripts.
    pub fn content_scripts(&self, snapshot: &Snapshot) -> usize {
        let mut total = 0;
        for (unit, is_chosen) in self.units(snapshot) {
            if let Some(project) = unit
                .model
                .project()
                .filter(|project| project.scope != Scope::Stray)
            {
                let scripts = project
                    .content
                    .scripts()
                    .map(|(_, script)| &script.file.key);
                total += scripts
                    .filter(|key| is_chosen(key) && !unit.borrows(key))
                    .count();
            }
        }
        total
    }

    /// The chosen files that couldn't be read.
    pub fn unreadable(&self, snapshot: &Snapshot) -> Vec<(PathBuf, Unreadable)> {
        let mut unreadable = Vec::new();
        for (unit, is_chosen) in self.units(snapshot) {
            let chosen = unit
                .unreadable
                .iter()
                .filter(|(path, _)| is_chosen(&PathKey::new(path)));
            unreadable.extend(chosen.cloned());
        }
        unreadable
    }

    /// By file and place.
    pub fn findings(&self, snapshot: &Snapshot) -> Vec<Finding> {
        let units: Vec<_> = self.units(snapshot).collect();
        let chosen = units.iter().flat_map(|(unit, is_chosen)| {
            unit.findings()
                .iter()
                .filter(|finding| is_chosen(&finding.place.file.key))
        });
        combined(chosen).into_iter().cloned().collect()
    }
}

//! From the paths on the command line to the files and projects that they mean.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Console;
use crate::gothic::HOW_TO_GET_THE_MOVES;
use crate::gothic::schema::Game;
use crate::ide::words::{count, short_list};
use crate::ide::{Finding, Severity};
use crate::redguard::patch::Stack;
use crate::text::{PathKey, Source, has_extension};
use crate::workspace::{Home, Model, Snapshot, Unit, Unreadable, combined};

const KINDS: &str = "a COMBAT.INI, an INI Changes.txt, a Mod List.txt, a Fight.src, a Gothic.src, a FIGHT.DAT or a Fight-AI script";

/// The chosen files of each unit.
#[derive(Default)]
pub struct Selection {
    homes: BTreeMap<Home, FxHashSet<PathKey>>,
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
                Ok(None) => selection.add_folder(snapshot, &path, |_| true, console),
                Ok(Some(home)) => selection.add_file(snapshot, home, &path, console),
            }
        }
        for home in selection.homes.keys() {
            check_settings(snapshot, home, console)?;
        }
        selection
            .homes
            .retain(|home, _| !matches!(home, Home::Settings(_)));
        if selection.homes.is_empty() && !selection.has_exclusions && !console.has_failed() {
            let places = short_list(paths.iter().map(|path| path.display()));
            return Err(format!(
                "there is nothing to check in {places}: expected {KINDS}"
            ));
        }
        Ok(selection)
    }

    fn add_file(&mut self, snapshot: &Snapshot, home: Home, path: &Path, console: &mut Console) {
        // A project includes the scripts that its list should have reached.
        if let (Home::Fight(list), Some(folder)) = (&home, path.parent())
            && list == path
        {
            let is_stray = |home: &Home| matches!(home, Home::Stray { list, .. } if list == path);
            self.add_folder(snapshot, folder, is_stray, console);
        }
        if snapshot.settings(path).excludes(path) {
            self.has_exclusions = true;
            return;
        }
        if matches!(home, Home::Mods(_))
            && let Model::Mods(mods) = &snapshot.unit(&home).model
        {
            for patch in mods.patches() {
                self.add_file(
                    snapshot,
                    Home::Patch(patch.path.clone()),
                    &patch.path,
                    console,
                );
            }
        }
        self.named.insert(PathKey::new(path));
        self.homes
            .entry(home)
            .or_default()
            .insert(PathKey::new(path));
    }

    fn add_folder(
        &mut self,
        snapshot: &Snapshot,
        folder: &Path,
        is_wanted: impl Fn(&Home) -> bool,
        console: &mut Console,
    ) {
        let found = snapshot.search(folder);
        self.has_exclusions |= found.has_exclusions;
        for (path, reason) in &found.unreadable {
            console.error(format_args!("{} {reason}", console.name(path)));
        }
        for (path, home) in found.files_or_compiled() {
            if is_wanted(home) {
                self.homes
                    .entry(home.clone())
                    .or_default()
                    .insert(PathKey::new(path));
            }
        }
    }

    /// After a fix, a script that no list had reached may have another home.
    pub fn update(&mut self, snapshot: &Snapshot) {
        let strays: Vec<_> = self
            .homes
            .keys()
            .filter(|home| matches!(home, Home::Stray { .. }))
            .cloned()
            .collect();
        for old in strays {
            if let Some(new) = snapshot.home(old.root())
                && let Some(chosen) = self.homes.remove(&old)
            {
                self.homes.entry(new).or_default().extend(chosen);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.homes.is_empty()
    }

    pub fn names(&self, file: &PathKey) -> bool {
        self.named.contains(file)
    }

    /// Each unit, with a test for its chosen files. Choosing `Fight.src` chooses all that it reaches.
    fn units(
        &self,
        snapshot: &Snapshot,
    ) -> impl Iterator<Item = (Arc<Unit>, impl Fn(&PathKey) -> bool)> {
        self.homes.iter().map(|(home, chosen)| {
            let is_whole = chosen.contains(&PathKey::new(home.root()));
            (snapshot.unit(home), move |file: &PathKey| {
                is_whole || chosen.contains(file)
            })
        })
    }

    pub fn files(&self, snapshot: &Snapshot) -> Vec<(Arc<Unit>, Arc<Source>)> {
        let mut files = BTreeMap::new();
        for (unit, is_chosen) in self.units(snapshot) {
            for file in &unit.files {
                if is_chosen(&file.key) && !snapshot.settings(&file.path).excludes(&file.path) {
                    files.insert(file.key.clone(), (unit.clone(), file.clone()));
                }
            }
        }
        files.into_values().collect()
    }

    /// How many scripts the chosen mods have that are nothing but content.
    pub fn content_alone(&self, snapshot: &Snapshot) -> usize {
        let mut total = 0;
        for (unit, is_chosen) in self.units(snapshot) {
            if let Some(project) = unit
                .model
                .project()
                .filter(|project| project.lists.is_empty())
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
            unit.findings
                .iter()
                .filter(|finding| is_chosen(&finding.place.file.key))
        });
        combined(chosen).into_iter().cloned().collect()
    }
}

/// The home of a file that is named on the command line, and nothing for a folder.
fn locate(snapshot: &Snapshot, path: &Path, console: &Console) -> Result<Option<Home>, String> {
    if snapshot.is_folder(path) {
        return Ok(None);
    }
    if let Err(reason @ (Unreadable::Absent | Unreadable::Io(_))) = snapshot.text(path) {
        return Err(format!("{} {reason}", console.name(path)));
    }
    match snapshot.home(path) {
        Some(home) => Ok(Some(home)),
        None if has_extension(path, "ini") => Ok(Some(Home::Combat(path.into()))),
        None if has_extension(path, "dat") => Ok(Some(Home::Compiled(path.into()))),
        None => Err(format!("{} is not {KINDS}", console.name(path))),
    }
}

/// Results under settings that are only half understood would mislead.
fn check_settings(snapshot: &Snapshot, home: &Home, console: &Console) -> Result<(), String> {
    let main = snapshot.settings(home.root());
    let unit = snapshot.unit(home);
    let others = unit.settings.iter().filter(|other| other.file != main.file);
    let mut lines = Vec::new();
    for settings in std::iter::once(&main).chain(others) {
        for Finding { place, message, .. } in &settings.problems {
            let line = place.file.line_number(place.span.start) + 1;
            lines.push(format!(
                "{}:{line}: {message}",
                console.name(&place.file.path)
            ));
        }
    }
    if lines.is_empty() {
        Ok(())
    } else {
        Err(lines.join("\nerror: "))
    }
}

/// The one COMBAT.INI, patch or Fight project that a path means, for the commands that view a whole model.
pub fn one_unit(
    snapshot: &Snapshot,
    path: &Path,
    console: &mut Console,
) -> Result<Arc<Unit>, String> {
    let path = console.absolute(path);
    let (home, unit) = match locate(snapshot, &path, console)? {
        Some(home) => (home.clone(), snapshot.unit_for(&home, &path)),
        None => {
            let home = only_home_in(snapshot, &path, console)?;
            (home.clone(), snapshot.unit(&home))
        }
    };
    check_settings(snapshot, &home, console)?;
    if let Some((path, reason)) = unit.unreadable.first() {
        return Err(format!("{} {reason}", console.name(path)));
    }
    match &unit.model {
        Model::None => return Err(format!("{} is not {KINDS}", console.name(&path))),
        model if model.stack().is_some_and(|stack| !stack.has_original()) => {
            return Err(format!(
                "the COMBAT.INI that {} changes wasn't found. {}",
                console.name(&path),
                Stack::WHERE_THE_ORIGINAL_GOES
            ));
        }
        Model::Mods(mods) if mods.list.has_lost_lines() => console.note(format_args!(
            "note: some lines of {} name no mod that is there, and are left out; `combat-ls check` shows them.",
            console.name(home.root())
        )),
        Model::Fight(project) if !project.knows_all_tactics() => {
            console.note(format_args!(
                "note: the game's own moves are unknown. {HOW_TO_GET_THE_MOVES}"
            ));
        }
        Model::Patch(patch) => {
            let earlier = short_list(patch.earlier_mods());
            if !earlier.is_empty() {
                console.note(format_args!(
                    "note: {} is laid over {earlier}, which Mod List.txt turns on before it.",
                    console.name(home.root())
                ));
            }
        }
        _ => {}
    }
    let errors = unit
        .findings_of_model()
        .filter(|finding| finding.severity == Severity::Error)
        .count();
    if errors > 0 {
        console.note(format_args!(
            "note: {} has {}; `combat-ls check` shows them.",
            console.name(home.root()),
            count(errors, "error")
        ));
    }
    Ok(unit)
}

/// A mod's own sources come before content alone, that before a patch, and that before a single script.
/// Of one kind, the shallowest is taken, if no other is as shallow.
fn only_home_in(snapshot: &Snapshot, folder: &Path, console: &mut Console) -> Result<Home, String> {
    let found = snapshot.search(folder);
    let mut homes: Vec<_> = found
        .files_or_compiled()
        .iter()
        .map(|(_, home)| home)
        .collect();
    homes.retain(|home| !matches!(home, Home::Settings(_)));
    homes.dedup();
    let order = |home: &Home| (home.rank(), home.root().components().count());
    homes.sort_by_key(|&home| (order(home), home));
    homes.dedup();
    let Some(&first) = homes.first() else {
        return Err(format!(
            "there is nothing to read in {}: expected {KINDS}",
            console.name(folder)
        ));
    };
    let best: Vec<_> = homes
        .iter()
        .copied()
        .filter(|home| order(home) == order(first))
        .collect();
    if best.len() == 1 {
        return Ok(first.clone());
    }
    let names = short_list(best.iter().map(|home| console.name(home.root())));
    let is_one_patch = best
        .iter()
        .all(|home| matches!(home, Home::Fight(root) if root.parent() == first.root().parent()));
    let game = snapshot
        .settings(first.root())
        .game
        .unwrap_or(Game::Gothic2);
    let is_for_game = |home: &&Home| {
        snapshot
            .unit(home)
            .model
            .project()
            .is_some_and(|project| project.game == game)
    };
    // The list of a game's usual version has the shortest name.
    let versions = best
        .into_iter()
        .filter(|_| is_one_patch)
        .filter(is_for_game);
    let Some(chosen) = versions.min_by_key(|home| home.root().as_os_str().len()) else {
        return Err(format!(
            "{} holds several: {names}. Name one",
            console.name(folder)
        ));
    };
    console.note(format_args!(
        "note: of {names}, this is {}. Name another, or use --game.",
        console.name(chosen.root())
    ));
    Ok(chosen.clone())
}

//! From the paths on the command line to the files and projects that they mean.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Console;
use crate::ide::words::{count, short_list};
use crate::ide::{Finding, Severity};
use crate::text::{Columns, PathKey, Source, has_extension};
use crate::workspace::{Home, Model, Unit, Unreadable, Workspace, walk};

const KINDS: &str = "a COMBAT.INI, an INI Changes.txt, a Fight.src or a Fight-AI script";

/// The chosen files of each unit.
#[derive(Default)]
pub struct Selection {
    homes: BTreeMap<Home, FxHashSet<PathKey>>,
    has_exclusions: bool,
}

impl Selection {
    /// A path that can't be read is reported, and the others go on.
    pub fn new(
        workspace: &Workspace,
        paths: &[PathBuf],
        console: &mut Console,
    ) -> Result<Self, String> {
        let mut selection = Self::default();
        for path in paths
            .iter()
            .map(|path| console.absolute(path))
            .collect::<Vec<_>>()
        {
            match locate(workspace, &path, console) {
                Err(message) => console.error(message),
                Ok(None) => selection.add_folder(workspace, &path, |_| true, console),
                Ok(Some(home)) => {
                    // A project includes the scripts that its list should have reached.
                    if let (Home::Fight(list), Some(folder)) = (&home, path.parent())
                        && *list == path
                    {
                        selection.add_folder(
                            workspace,
                            folder,
                            |home| matches!(home, Home::Stray { list, .. } if *list == path),
                            console,
                        );
                    }
                    selection.add(workspace, home, &path);
                }
            }
        }
        for home in selection.homes.keys() {
            check_settings(workspace, home, console)?;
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

    fn add(&mut self, workspace: &Workspace, home: Home, path: &Path) {
        if workspace.settings(path).excludes(path) {
            self.has_exclusions = true;
            return;
        }
        let home = if let Home::Content(list) = home {
            Home::Fight(list)
        } else {
            home
        };
        self.homes
            .entry(home)
            .or_default()
            .insert(PathKey::new(path));
    }

    fn add_folder(
        &mut self,
        workspace: &Workspace,
        folder: &Path,
        wants: impl Fn(&Home) -> bool,
        console: &mut Console,
    ) {
        let mut has_exclusions = false;
        let enter = |folder: &Path| {
            let is_excluded = workspace.settings(folder).excludes(folder);
            has_exclusions |= is_excluded;
            !is_excluded
        };
        for entry in walk(folder, enter) {
            match entry {
                Ok(path) => workspace
                    .home(&path)
                    .filter(&wants)
                    .into_iter()
                    .for_each(|home| self.add(workspace, home, &path)),
                Err((path, reason)) => {
                    console.error(format_args!("{} {reason}", console.name(&path)))
                }
            }
        }
        self.has_exclusions |= has_exclusions;
    }

    pub fn is_empty(&self) -> bool {
        self.homes.is_empty()
    }

    /// Each unit, with a test for its chosen files. Choosing `Fight.src` chooses all that it reaches.
    fn units(
        &self,
        workspace: &Workspace,
    ) -> impl Iterator<Item = (Arc<Unit>, impl Fn(&Source) -> bool)> {
        self.homes.iter().map(|(home, chosen)| {
            let is_whole = chosen.contains(&PathKey::new(home.root()));
            (workspace.unit(home), move |file: &Source| {
                is_whole || chosen.contains(&file.key)
            })
        })
    }

    pub fn files(&self, workspace: &Workspace) -> Vec<(Arc<Unit>, Arc<Source>)> {
        let mut files = BTreeMap::new();
        for (unit, is_chosen) in self.units(workspace) {
            let chosen = unit.files.iter().filter(|file| {
                is_chosen(file) && !workspace.settings(&file.path).excludes(&file.path)
            });
            files.extend(chosen.map(|file| (file.key.clone(), (unit.clone(), file.clone()))));
        }
        files.into_values().collect()
    }

    /// The chosen files that couldn't be read.
    pub fn unreadable(&self, workspace: &Workspace) -> Vec<(PathBuf, Unreadable)> {
        let units = self.units(workspace);
        units
            .flat_map(|(unit, is_chosen)| {
                unit.unreadable
                    .clone()
                    .into_iter()
                    .filter(move |(path, _)| is_chosen(&Source::new(path, "")))
            })
            .collect()
    }

    /// By file and place.
    pub fn findings(&self, workspace: &Workspace) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (unit, is_chosen) in self.units(workspace) {
            findings.extend(
                unit.findings
                    .iter()
                    .filter(|finding| is_chosen(&finding.place.file))
                    .cloned(),
            );
        }
        findings.sort_by(|a, b| a.place.order().cmp(&b.place.order()));
        // Two projects may list one file.
        findings.dedup_by(|a, b| a.place.order() == b.place.order() && a.message == b.message);
        findings
    }
}

/// The home of a file that is named on the command line, and nothing for a folder.
fn locate(workspace: &Workspace, path: &Path, console: &Console) -> Result<Option<Home>, String> {
    if path.is_dir() {
        return Ok(None);
    }
    if let Err(reason @ Unreadable::Io(_)) = workspace.text(path) {
        return Err(format!("{} {reason}", console.name(path)));
    }
    let home = workspace
        .home(path)
        .or_else(|| has_extension(path, "ini").then(|| Home::Combat(path.into())));
    home.map(Some)
        .ok_or_else(|| format!("{} is not {KINDS}", console.name(path)))
}

/// Results under settings that are only half understood would mislead.
fn check_settings(workspace: &Workspace, home: &Home, console: &Console) -> Result<(), String> {
    let settings = workspace.settings(home.root());
    let lines = settings
        .problems
        .iter()
        .map(|Finding { place, message, .. }| {
            format!(
                "{}:{}: {message}",
                console.name(&place.file.path),
                place.file.position(place.span.start, Columns::Chars).line + 1
            )
        });
    if settings.problems.is_empty() {
        Ok(())
    } else {
        Err(lines.collect::<Vec<_>>().join("\nerror: "))
    }
}

/// The one COMBAT.INI, patch or Fight project that a path means, for the commands that view a whole model.
pub fn one_unit(
    workspace: &Workspace,
    path: &Path,
    console: &mut Console,
) -> Result<Arc<Unit>, String> {
    let path = console.absolute(path);
    let home = match locate(workspace, &path, console)? {
        Some(home) => home,
        None => only_home_in(workspace, &path, console)?,
    };
    check_settings(workspace, &home, console)?;
    let unit = workspace.unit(&home);
    if let Some((path, reason)) = unit.unreadable.first() {
        return Err(format!("{} {reason}", console.name(path)));
    }
    match &unit.model {
        Model::None => return Err(format!("{} is not {KINDS}", console.name(&path))),
        Model::Patch(patch) if !patch.has_original() => {
            let cure =
                "Keep it in the mod manager's `backup` folder, or set `game-dir` in combat-ls.toml";
            return Err(format!(
                "the COMBAT.INI that {} changes wasn't found. {cure}",
                console.name(&path)
            ));
        }
        _ => {}
    }
    let errors = unit
        .findings
        .iter()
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

/// The shallowest one, if no other is as shallow.
fn only_home_in(workspace: &Workspace, folder: &Path, console: &Console) -> Result<Home, String> {
    let homes = walk(folder, |_| true)
        .flatten()
        .filter_map(|path| workspace.home(&path));
    let mut homes: Vec<_> = homes
        .filter(|home| !matches!(home, Home::Settings(_) | Home::Content(_)))
        .collect();
    let depth = |home: &Home| {
        (
            matches!(home, Home::Stray { .. } | Home::Lone(_)),
            home.root().components().count(),
        )
    };
    homes.sort_by_key(|home| (depth(home), home.clone()));
    homes.dedup();
    match &homes[..] {
        [] => Err(format!(
            "there is nothing to read in {}: expected {KINDS}",
            console.name(folder)
        )),
        [first, second, ..] if depth(first) == depth(second) => Err(format!(
            "{} holds several: {}. Name one",
            console.name(folder),
            short_list(homes.iter().map(|home| console.name(home.root())))
        )),
        [first, ..] => Ok(first.clone()),
    }
}

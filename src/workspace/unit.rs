//! Files that are checked together, with their model and their findings.

use std::path::PathBuf;
use std::sync::Arc;

use super::files::Unreadable;
use super::home::Home;
use super::settings::Settings;
use super::src_walk::Layout;
use crate::balance::Report;
use crate::gothic::{self, Project};
use crate::ide::words::visible;
use crate::ide::{Analysis, Finding, Refusal};
use crate::redguard::patch::{Mods, Patch, Stack};
use crate::redguard::{self, Combat};
use crate::text::{Edit, PathKey, Source, file_name};

pub enum Model {
    Combat(Box<Combat>),
    Patch(Box<Patch>),
    Mods(Box<Mods>),
    Fight(Box<Project>),
    /// A settings file, or one that couldn't be read.
    None,
}

pub struct Unit {
    /// The file that everything else was found from.
    pub(super) root: PathBuf,
    pub model: Model,
    /// Its own files that could be read. Content scripts are not among them.
    pub files: Vec<Arc<Source>>,
    pub unreadable: Vec<(PathBuf, Unreadable)>,
    /// Files that only add to the model, such as content scripts, and that couldn't be read.
    pub skipped: Vec<(PathBuf, Unreadable)>,
    /// By file and place.
    pub findings: Arc<[Finding]>,
    /// For a list of mods, those of all its patches taken together. Each patch's own unit publishes that patch's.
    pub(super) stack_findings: Vec<Finding>,
    /// The settings that count for one of its files.
    pub settings: Vec<Arc<Settings>>,
    /// The game's own scripts, which a patch only lies over.
    pub(super) borrowed: Arc<Layout>,
    /// The same project under each other `combat-ls.toml` that counts for some of its files.
    pub(super) variants: Vec<(Option<PathBuf>, Arc<Unit>)>,
}

/// One of our files, and the unit that answers for it.
pub struct Subject {
    pub home: Home,
    pub unit: Arc<Unit>,
    pub file: Arc<Source>,
}

/// `findings` are by file and place.
pub fn findings_in<'a>(findings: &'a [Finding], file: &PathKey) -> &'a [Finding] {
    let start = findings.partition_point(|finding| finding.place.file.key < *file);
    let end = findings.partition_point(|finding| finding.place.file.key <= *file);
    &findings[start..end]
}

impl Subject {
    pub fn analysis(&self) -> Option<(&dyn Analysis, &Arc<Source>)> {
        Some((self.unit.model.analysis()?, &self.file))
    }

    /// Whether it has a part in its unit. Some other script below a project has none.
    pub fn is_read(&self) -> bool {
        !matches!(self.home, Home::Fight(_)) || self.unit.file(&self.file.key).is_some()
    }

    /// A rename that may have missed a use is refused.
    pub fn rename(&self, offset: usize, new_name: &str) -> Result<Vec<Edit>, Refusal> {
        if let Some((path, reason)) = self.unit.unreadable.iter().chain(&self.unit.skipped).next() {
            let name = visible(&file_name(path), 100);
            return Err(format!(
                "Nothing is renamed, since a use might be missed: {name} {reason}."
            ));
        }
        let (analysis, file) = self.analysis().ok_or("Nothing here can be renamed.")?;
        let edits = analysis.rename(file, offset, new_name)?;
        match edits
            .iter()
            .find(|edit| self.unit.borrows(&edit.place.file.key))
        {
            Some(edit) => Err(format!(
                "That would change {}, which is the game's script and not the patch's.",
                visible(&file_name(&edit.place.file.path), 100)
            )),
            None => Ok(edits),
        }
    }
}

impl Model {
    /// A COMBAT.INI, or what patches make of one.
    pub fn combat(&self) -> Option<&Combat> {
        match self {
            Self::Combat(combat) => Some(combat),
            _ => self.stack().map(Stack::combat),
        }
    }

    pub fn stack(&self) -> Option<&Stack> {
        match self {
            Self::Patch(patch) => Some(&patch.stack),
            Self::Mods(mods) => Some(&mods.stack),
            _ => None,
        }
    }

    pub fn project(&self) -> Option<&Project> {
        match self {
            Self::Fight(project) => Some(project),
            _ => None,
        }
    }

    pub fn analysis(&self) -> Option<&dyn Analysis> {
        match self {
            Self::Combat(combat) => Some(&**combat),
            Self::Patch(patch) => Some(&**patch),
            Self::Mods(mods) => Some(&**mods),
            Self::Fight(project) => Some(&**project),
            Self::None => None,
        }
    }
}

impl Unit {
    pub const NO_REPORT: &str =
        "Only a readable COMBAT.INI, INI Changes.txt, Mod List.txt or Fight project has a report.";

    pub fn findings_in(&self, file: &PathKey) -> &[Finding] {
        findings_in(&self.findings, file)
    }

    /// All that concern what the model loads, whichever unit publishes them.
    pub fn findings_of_model(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(&self.stack_findings)
    }

    pub fn report(&self) -> Result<Report, Refusal> {
        if let Some(project) = self.model.project() {
            return Ok(gothic::views::report::page(
                project,
                &self.root,
                &self.findings,
            ));
        }
        let (combat, stack) = (
            self.model.combat().ok_or(Self::NO_REPORT)?,
            self.model.stack(),
        );
        if stack.is_some_and(|stack| !stack.has_original()) {
            return Err(format!(
                "The original COMBAT.INI wasn't found. {}.",
                Stack::WHERE_THE_ORIGINAL_GOES
            ));
        }
        let findings: Vec<_> = self.findings_of_model().cloned().collect();
        Ok(redguard::views::report::page(combat, stack, &findings))
    }

    pub fn borrows(&self, key: &PathKey) -> bool {
        self.borrowed.keys.contains(key)
    }

    /// The text of a file as this unit read it, content scripts included.
    pub fn file(&self, key: &PathKey) -> Option<&Arc<Source>> {
        let own = self.files.iter().find(|file| file.key == *key);
        own.or_else(|| self.model.project()?.content.file(key))
    }
}

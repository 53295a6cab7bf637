//! Files that are checked together, with their model and their findings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Home, Settings, Unreadable, Workspace, rules};
use crate::balance::Report;
use crate::gothic::{self, Project};
use crate::ide::{Analysis, Finding, Findings, Refusal};
use crate::redguard::patch::Patch;
use crate::redguard::{self, Combat};
use crate::text::{PathKey, Source, Span};

pub enum Model {
    Combat(Box<Combat>),
    Patch(Box<Patch>),
    Fight(Box<Project>),
    /// A settings file, or one that couldn't be read.
    None,
}

pub struct Unit {
    pub model: Model,
    /// Its own files that could be read. Content scripts are not among them.
    pub files: Vec<Arc<Source>>,
    pub unreadable: Vec<(PathBuf, Unreadable)>,
    /// By file and place.
    pub findings: Vec<Finding>,
}

/// The files of a unit, as they are read.
#[derive(Default)]
pub(super) struct Gathered {
    pub files: Vec<Arc<Source>>,
    pub unreadable: Vec<(PathBuf, Unreadable)>,
    pub problems: Vec<Finding>,
}

impl Gathered {
    pub fn read(
        &mut self,
        workspace: &Workspace,
        path: &Path,
        settings: &Settings,
    ) -> Option<Arc<Source>> {
        let file = workspace
            .read(path, settings.encoding)
            .map_err(|reason| self.unreadable.push((path.into(), reason)))
            .ok()?;
        self.files.push(file.clone());
        Some(file)
    }
}

impl Model {
    /// A COMBAT.INI, or what a patch makes of one.
    pub fn combat(&self) -> Option<&Combat> {
        match self {
            Self::Combat(combat) => Some(combat),
            Self::Patch(patch) => Some(&patch.patched),
            _ => None,
        }
    }

    pub fn project(&self) -> Option<&Project> {
        if let Self::Fight(project) = self {
            Some(project)
        } else {
            None
        }
    }

    pub fn analysis(&self) -> Option<&dyn Analysis> {
        match self {
            Self::Combat(combat) => Some(&**combat),
            Self::Patch(patch) => Some(&**patch),
            Self::Fight(project) => Some(&**project),
            Self::None => None,
        }
    }
}

impl Unit {
    pub const NO_REPORT: &str =
        "Only a readable COMBAT.INI, INI Changes.txt or Fight project has a report.";

    pub fn findings_in(&self, file: &PathKey) -> &[Finding] {
        let start = self
            .findings
            .partition_point(|finding| finding.place.file.key < *file);
        &self.findings[start
            ..self
                .findings
                .partition_point(|finding| finding.place.file.key <= *file)]
    }

    pub fn report(&self) -> Result<Report, Refusal> {
        match &self.model {
            Model::Combat(combat) => {
                Ok(redguard::views::report::page(combat, None, &self.findings))
            }
            Model::Patch(patch) if patch.has_original() => Ok(redguard::views::report::page(
                &patch.patched,
                Some(patch),
                &self.findings,
            )),
            Model::Patch(_) => {
                Err("The COMBAT.INI that this patch changes wasn't found. Set `game-dir`.".into())
            }
            Model::Fight(project) => Ok(gothic::views::report::page(project, &self.findings)),
            Model::None => Err(Self::NO_REPORT.into()),
        }
    }

    /// The text of a file as this unit read it, content scripts that speak of tactics included.
    pub fn file(&self, key: &PathKey) -> Option<&Arc<Source>> {
        let own = self.files.iter().find(|file| file.key == *key);
        own.or_else(|| self.model.project()?.content.file(key))
    }
}

impl Workspace {
    pub fn unit(&self, home: &Home) -> Arc<Unit> {
        match home {
            Home::Content(list) => self.unit(&Home::Fight(list.clone())),
            _ => self.units.get_or(home, || Arc::new(self.build(home))),
        }
    }

    fn build(&self, home: &Home) -> Unit {
        let settings = self.settings(home.root());
        let mut own = Gathered::default();
        let mut project = |list: Option<&Path>, script: Option<&Path>| {
            Model::Fight(self.project(list, script, &settings, &mut own).into())
        };
        let model = match home {
            Home::Fight(list) | Home::Content(list) => project(Some(list), None),
            Home::Stray { list, script } => project(Some(list), Some(script)),
            Home::Lone(script) => project(None, Some(script)),
            Home::Combat(path) => self
                .combat(path, &settings, &mut own)
                .map_or(Model::None, |combat| Model::Combat(combat.into())),
            Home::Patch(path) => self
                .patch(path, &settings, &mut own)
                .map_or(Model::None, |patch| Model::Patch(patch.into())),
            Home::Settings(_) => Model::None,
        };
        let findings = self.check(&model, &own, &settings);
        Unit {
            model,
            files: own.files,
            unreadable: own.unreadable,
            findings,
        }
    }

    fn check(&self, model: &Model, own: &Gathered, settings: &Settings) -> Vec<Finding> {
        let mut findings = Findings::new(
            &settings.levels,
            model.analysis().map(Analysis::allows).unwrap_or_default(),
        );
        findings.limit = self.findings_limit;
        let unreadable = own
            .unreadable
            .iter()
            .map(|(path, reason)| reason.finding(path));
        // An editor shows UTF-16 as any other text, so only the disk can tell.
        let buffers = own
            .files
            .iter()
            .filter(|file| self.buffers.get(&file.key).is_some());
        let utf16 = buffers.filter(|file| {
            self.disk
                .text(&file.key, &file.path, settings.encoding)
                .err()
                == Some(Unreadable::Utf16)
        });
        let utf16 = utf16.map(|file| Finding {
            place: file.place(Span::at(0)),
            ..Unreadable::Utf16.finding(&file.path)
        });
        unreadable
            .chain(utf16)
            .chain(own.problems.iter().chain(&settings.problems).cloned())
            .for_each(|finding| findings.add(finding));
        if let Some(analysis) = model.analysis() {
            analysis.check(&mut findings);
        }
        // Until the surroundings are read, an `allow` for one of their rules has nothing to silence.
        if !self.surroundings.wants_anything() {
            findings.add_unused_allows(rules());
        }
        let mut findings = findings.finish();
        findings.retain(|finding| !settings.excludes(&finding.place.file.path));
        findings
    }
}

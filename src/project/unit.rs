//! Files that are checked together, with their model and their findings.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::findings::{UnitFindings, findings_in, findings_of};
use super::model::{Model, load_model};
use super::settings::{Settings, settings_for};
use super::text::read_text;
use super::unit_id::{UnitId, unit_id_of};
use crate::balance::Report;
use crate::balance::workbook::{NameOf, workbook};
use crate::db::Snapshot;
use crate::ide::words::{count, visible};
use crate::ide::{Analysis, Finding, Refusal, Severity};
use crate::redguard::patch::Stack;
use crate::text::{Edit, PathKey, Source, file_name};
use crate::vfs::Unreadable;
use crate::{gothic, redguard};

/// It is put together from derived parts for each use, and is not kept.
pub struct Unit {
    id: UnitId,
    snapshot: Snapshot,
    pub model: Model,
    /// Its own files that could be read. Content scripts are not among them.
    pub files: Vec<Arc<Source>>,
    pub unreadable: Vec<(PathBuf, Unreadable)>,
    /// Files that only add to the model, such as content scripts, and that couldn't be read.
    pub skipped: Vec<(PathBuf, Unreadable)>,
    /// The settings that count for one of its files.
    pub settings: Vec<Arc<Settings>>,
    /// Asked for at the first use, so that a hover doesn't wait for them.
    findings: OnceLock<Arc<UnitFindings>>,
}

/// One of our files, and the unit that answers for it.
pub struct Subject {
    pub unit: Arc<Unit>,
    pub file: Arc<Source>,
}

pub fn unit_of(snapshot: &Snapshot, id: &UnitId) -> Arc<Unit> {
    unit_under(snapshot, id, &settings_for(snapshot, id.root()))
}

/// The unit under the settings that count for one of its files.
pub fn unit_for(snapshot: &Snapshot, id: &UnitId, path: &Path) -> Arc<Unit> {
    let main = settings_for(snapshot, id.root());
    let unit = unit_under(snapshot, id, &main);
    let nearest = settings_for(snapshot, path);
    let is_in_use = unit.settings.iter().any(|used| used.file == nearest.file);
    if matches!(id, UnitId::Fight(_)) && nearest.file != main.file && is_in_use {
        return unit_under(snapshot, id, &nearest);
    }
    unit
}

fn unit_under(snapshot: &Snapshot, id: &UnitId, settings: &Settings) -> Arc<Unit> {
    let (model, files) = load_model(snapshot, id, settings);
    Arc::new(Unit {
        id: id.clone(),
        snapshot: snapshot.clone(),
        model,
        files: files.files,
        unreadable: files.unreadable,
        skipped: files.skipped,
        settings: files.settings,
        findings: OnceLock::new(),
    })
}

/// Nothing for a file that is none of ours. A file that isn't open is answered from the disk.
pub fn subject_of(snapshot: &Snapshot, path: &Path) -> Option<Subject> {
    let unit = unit_for(snapshot, &unit_id_of(snapshot, path)?, path);
    let text = read_text(snapshot, path).ok();
    let file = unit.file(&PathKey::new(path)).cloned().or(text);
    let file = file.unwrap_or_else(|| Source::new(path, ""));
    Some(Subject { unit, file })
}

impl Subject {
    pub fn analysis(&self) -> Option<(&dyn Analysis, &Arc<Source>)> {
        Some((self.unit.model.analysis()?, &self.file))
    }

    /// Whether it has a part in its unit. Some other script below a project has none.
    pub fn is_read(&self) -> bool {
        !matches!(self.unit.id, UnitId::Fight(_)) || self.unit.file(&self.file.key).is_some()
    }

    pub fn is_content_script(&self) -> bool {
        let project = self.unit.model.project();
        project.is_some_and(|project| project.content.position(&self.file.key).is_some())
    }

    /// Those in this file, by place.
    pub fn findings(&self) -> &[Finding] {
        findings_in(self.unit.findings(), &self.file.key)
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
                "That would change {}, which is the game's script and not the mod's.",
                visible(&file_name(&edit.place.file.path), 100)
            )),
            None => Ok(edits),
        }
    }
}

impl Unit {
    pub const NO_REPORT: &str =
        "Only a readable COMBAT.INI, INI Changes.txt, Mod List.txt or Fight project has a report.";

    pub(super) fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn id(&self) -> &UnitId {
        &self.id
    }

    pub fn all_findings(&self) -> &Arc<UnitFindings> {
        self.findings
            .get_or_init(|| findings_of(&self.snapshot, &self.id))
    }

    /// By file and place.
    pub fn findings(&self) -> &[Finding] {
        &self.all_findings().own
    }

    /// All that concern what the model loads, whichever unit publishes them.
    pub fn findings_of_model(&self) -> impl Iterator<Item = &Finding> {
        self.findings().iter().chain(&self.all_findings().of_stack)
    }

    pub fn report(&self) -> Result<Report, Refusal> {
        if let Some(project) = self.model.project() {
            return Ok(gothic::views::report::page(
                project,
                self.id.root(),
                self.findings(),
            ));
        }
        let (combat, stack) = self.whole_combat()?;
        let findings: Vec<_> = self.findings_of_model().cloned().collect();
        Ok(redguard::views::report::page(combat, stack, &findings))
    }

    /// The report's tables, as the bytes of an Excel file.
    pub fn workbook(&self, name_of: NameOf) -> Result<Vec<u8>, Refusal> {
        let mut book = match self.model.project() {
            Some(project) => gothic::views::workbook::of_project(project, name_of)?,
            None => {
                let (combat, stack) = self.whole_combat()?;
                redguard::views::workbook::of_combat(combat, stack, name_of)
            }
        };
        let errors = self
            .findings_of_model()
            .filter(|it| it.severity == Severity::Error)
            .count();
        if errors > 0 {
            let errors = count(errors, "error");
            book.notes.push(format!(
                "The mod has {errors}, which this workbook doesn't list. Run `combat-ls check`."
            ));
        }
        workbook(&book)
    }

    fn whole_combat(&self) -> Result<(&redguard::Combat, Option<&Stack>), Refusal> {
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
        Ok((combat, stack))
    }

    pub fn borrows(&self, key: &PathKey) -> bool {
        self.model
            .project()
            .is_some_and(|project| project.origins.borrowed.contains(key))
    }

    /// The text of a file as this unit read it, content scripts included.
    pub fn file(&self, key: &PathKey) -> Option<&Arc<Source>> {
        let own = self.files.iter().find(|file| file.key == *key);
        own.or_else(|| self.model.project()?.content.file(key))
    }
}

//! What is found in the Fight-AI scripts without a look at anything else. It is kept with their compilation.

use std::ops::Range;
use std::sync::Arc;

use super::situations::{self, Slips};
use super::{names, slots};
use crate::gothic::Project;
use crate::gothic::engine::ScriptEdit;
use crate::ide::rules::TOO_MANY_FINDINGS;
use crate::ide::{Finding, Findings};

#[derive(Clone)]
pub struct ScriptFindings {
    /// Those of each file that has any. Nothing if they are too many to keep.
    by_file: Option<Vec<Arc<[Finding]>>>,
    pub(super) slips: Arc<Slips>,
}

impl ScriptFindings {
    pub(super) fn of(project: &Project) -> Self {
        let last_edit = project.last_edit.as_ref();
        last_edit
            .and_then(|edit| Self::after(edit, project))
            .unwrap_or_else(|| Self::in_scripts(project, project.symbols.judged()))
    }

    pub(super) fn add_to(&self, project: &Project, findings: &mut Findings) {
        let Some(by_file) = &self.by_file else {
            check(project, project.symbols.judged(), findings);
            return;
        };
        for finding in by_file.iter().flat_map(|in_file| in_file.iter()) {
            findings.add(finding.clone());
        }
    }

    fn in_scripts(project: &Project, scripts: Range<usize>) -> Self {
        let mut findings = Findings::default();
        let slips = check(project, scripts, &mut findings);
        let findings = findings.finish();
        let is_complete = findings
            .iter()
            .all(|finding| *finding.rule != TOO_MANY_FINDINGS);
        let by_file = findings.chunk_by(|a, b| a.place.file.key == b.place.file.key);
        Self {
            by_file: is_complete.then(|| by_file.map(Arc::from).collect()),
            slips: Arc::new(slips),
        }
    }

    /// Nothing if the edit may bear on another script's slip, whose fix depends on which names are free.
    fn after(edit: &ScriptEdit, project: &Project) -> Option<Self> {
        let (script, before) = (edit.script, &edit.findings_before);
        let edited = Self::in_scripts(project, script..script + 1);
        let has_own_slips = before.slips.has_any_in(script) || edited.slips.has_any_in(script);
        let slips = if !before.slips.has_any_outside(script) {
            edited.slips
        } else if edit.has_renamed || has_own_slips {
            return None;
        } else {
            before.slips.clone()
        };
        let key = &project.symbols.scripts[script].file.key;
        let mut by_file = before.by_file.clone()?;
        by_file.retain(|in_file| in_file[0].place.file.key != *key);
        by_file.extend(edited.by_file?);
        Some(Self {
            by_file: Some(by_file),
            slips,
        })
    }
}

fn check(project: &Project, scripts: Range<usize>, findings: &mut Findings) -> Slips {
    for script in &project.symbols.scripts[scripts.clone()] {
        for error in &script.errors {
            findings.add(error.clone());
        }
    }
    names::check(project, scripts.clone(), findings);
    slots::check(project, scripts.clone(), findings);
    situations::check(project, scripts, findings)
}

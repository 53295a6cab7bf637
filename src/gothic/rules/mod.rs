//! The checks. One mistake gives one finding, so each check stays quiet about what another one explains.

mod catalog;
mod content;
mod includes;
mod names;
mod npc_tactics;
mod situations;
mod slots;
mod tactics;

pub use catalog::*;

use self::situations::Slips;
use super::{Project, Scope};
use crate::ide::rules::TOO_MANY_FINDINGS;
use crate::ide::{Finding, Findings};

/// What is found in the Fight-AI scripts without a look at anything else.
pub struct ScriptFindings {
    /// Nothing if they are too many to keep.
    findings: Option<Vec<Finding>>,
    slips: Slips,
}

impl ScriptFindings {
    fn of(project: &Project) -> Self {
        let mut findings = Findings::default();
        let slips = check_scripts(project, &mut findings);
        let findings = findings.finish();
        let is_complete = findings
            .iter()
            .all(|finding| *finding.rule != TOO_MANY_FINDINGS);
        Self {
            findings: is_complete.then_some(findings),
            slips,
        }
    }
}

fn check_scripts(project: &Project, findings: &mut Findings) -> Slips {
    for error in project
        .symbols
        .judged_scripts()
        .flat_map(|(_, script)| &script.errors)
    {
        findings.add(error.clone());
    }
    names::check(project, findings);
    slots::check(project, findings);
    situations::check(project, findings)
}

pub fn check(project: &Project, findings: &mut Findings) {
    let ScriptFindings {
        findings: kept,
        slips,
    } = project.findings.get_or_init(|| ScriptFindings::of(project));
    match kept {
        Some(kept) => kept
            .iter()
            .for_each(|finding| findings.add(finding.clone())),
        None => _ = check_scripts(project, findings),
    }
    if project.scope == Scope::Stray {
        return includes::check_stray(project, findings);
    }
    includes::check_lists(project, findings);
    names::check_duplicates(project, slips, findings);
    tactics::check(project, slips, findings);
    content::check(project, slips, findings);
    npc_tactics::check(project, findings);
    includes::check_base(project, findings);
}

//! The checks. One mistake gives one finding, so each check stays quiet about what another one explains.

mod catalog;
mod causes;
mod compiler;
mod content;
mod heavy_weapons;
mod hitpoints;
mod includes;
mod item_text;
mod names;
mod npc_tactics;
mod settings;
mod situations;
mod slots;
mod tactics;
mod wrong_constant;

pub use catalog::*;
pub use compiler::content_errors;
pub use heavy_weapons::{too_heavy_weapons, why_too_heavy};
pub use includes::{is_ninja_package, unlisted_script, wildcards_in};

pub use settings::wrong_settings;

use super::{Project, Scope};
use crate::ide::rules::UNUSED_SUPPRESSION;
use crate::ide::{Finding, Findings, Rule, Severity};

/// Those that need every NPC or item to be run.
static RULES_OF_RUNS: [&Rule; 3] = [
    &HITPOINTS_ABOVE_MAXIMUM,
    &WEAPON_TOO_HEAVY,
    &ITEM_TEXT_DIFFERS,
];

/// If only one file's findings are wanted, someone waits for them, and those that [`needs_runs`] are left out.
pub fn check(project: &Project, findings: &mut Findings) {
    let misnamed = &situations::check(project, findings);
    names::check(project, misnamed, findings);
    slots::check(project, findings);
    if project.scope == Scope::Stray {
        return includes::check_stray(project, findings);
    }
    includes::check_fight_lists(project, findings);
    includes::check_content_lists(project, findings);
    includes::check_base(project, findings);
    tactics::check(project, misnamed, findings);
    content::check(project, misnamed, findings);
    let told = compiler::Told {
        undeclared: npc_tactics::check(project, findings),
        wrong_indices: wrong_constant::check(&project.content, findings),
    };
    compiler::check(project, &told, findings);
    if project.content.is_whole() && !project.content.is_empty() {
        wrong_settings(project)
            .into_iter()
            .for_each(|it| findings.add(it));
    }
    if findings.only_in.is_none() {
        hitpoints::check(&project.content, findings);
        heavy_weapons::check(project, findings);
        item_text::check(&project.content, findings);
    }
}

/// Whether only a run of the NPCs or the items can tell that a finding holds.
pub fn needs_runs(finding: &Finding) -> bool {
    let rule = match *finding.rule == UNUSED_SUPPRESSION {
        true => finding.place.text(),
        false => finding.rule.name,
    };
    RULES_OF_RUNS
        .iter()
        .any(|it| it.name.eq_ignore_ascii_case(rule))
}

/// What stops the compiler in the content scripts, whatever the user has turned off.
pub fn errors_of_content(project: &Project) -> Vec<Finding> {
    let mut findings = Findings::default();
    includes::check_content_lists(project, &mut findings);
    [only_errors(findings), content_errors(project)].concat()
}

/// And in the Fight AI.
pub fn errors_of_fight_ai(project: &Project) -> Vec<Finding> {
    let (misnamed, mut findings) = (
        situations::check(project, &mut Findings::default()),
        Findings::default(),
    );
    includes::check_fight_lists(project, &mut findings);
    names::check(project, &misnamed, &mut findings);
    only_errors(findings)
}

fn only_errors(findings: Findings) -> Vec<Finding> {
    let mut all = findings.finish();
    all.retain(|finding| finding.severity == Severity::Error);
    all
}

//! The checks. One mistake gives one finding, so each check stays quiet about what another one explains.

mod catalog;
mod content;
mod includes;
mod names;
mod npc_tactics;
mod scripts;
mod situations;
mod slots;
mod tactics;

pub use catalog::*;

pub use self::scripts::ScriptFindings;
use super::{Project, Scope};
use crate::ide::Findings;

pub fn check(project: &Project, findings: &mut Findings) {
    let of_scripts = project.findings.get_or_init(|| ScriptFindings::of(project));
    of_scripts.add_to(project, findings);
    let slips = &*of_scripts.slips;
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

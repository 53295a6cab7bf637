//! The checks. One mistake gives one finding, so each check stays quiet about what another one explains.

mod catalog;
mod causes;
mod content;
mod heavy_weapons;
mod hitpoints;
mod includes;
mod item_text;
mod names;
mod npc_tactics;
mod reach;
mod situations;
mod slots;
mod tactics;
mod undeclared;
mod wrong_constant;

pub use catalog::*;
pub use heavy_weapons::{too_heavy_weapons, why_too_heavy};
pub use includes::wildcards_in;

use super::{Project, Scope};
use crate::ide::Findings;

pub fn check(project: &Project, findings: &mut Findings) {
    if reach::wants_a_fight_script(project, findings) {
        check_fight_scripts(project, findings);
    }
    let misnamed = &situations::check(project, findings);
    if project.scope == Scope::Stray {
        return includes::check_stray(project, findings);
    }
    includes::check_lists(project, findings);
    names::check_duplicates(project, misnamed, findings);
    tactics::check(project, misnamed, findings);
    content::check(project, misnamed, findings);
    let undeclared_tactics = npc_tactics::check(project, findings);
    undeclared::check(&project.content, &undeclared_tactics, findings);
    wrong_constant::check(&project.content, findings);
    hitpoints::check(&project.content, findings);
    heavy_weapons::check(project, findings);
    item_text::check(&project.content, findings);
    includes::check_base(project, findings);
}

/// The checks whose findings all stand in the Fight project's own scripts.
fn check_fight_scripts(project: &Project, findings: &mut Findings) {
    for (_, script) in project.symbols.judged_scripts() {
        for error in &script.errors {
            findings.add(error.clone());
        }
    }
    names::check(project, findings);
    slots::check(project, findings);
}

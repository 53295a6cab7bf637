//! Mistakes in how a content script gives an NPC its tactic.

use rustc_hash::FxHashSet;

use super::compiler::has_all_names;
use super::{TACTIC_OVERWRITTEN, UNDECLARED_TACTIC};
use crate::daedalus::{Assignment, Id, Ident, Scope, Statement, is_name};
use crate::gothic::Project;
use crate::gothic::content::{Content, ContentScript};
use crate::gothic::schema::{TACTIC_FIELD, TACTIC_PREFIX};
use crate::ide::words::{closest, did_you_mean, quote};
use crate::ide::{Findings, Fix, Safety, Severity};

/// Far more than a mod declares; it keeps a file of nothing but typos from taking long.
const MOST_CANDIDATES: usize = 500;

/// Gives the undeclared names that it has reported.
pub fn check(project: &Project, findings: &mut Findings) -> FxHashSet<Ident> {
    let (content, mut undeclared) = (&*project.content, FxHashSet::default());
    // A patch uses the names of the game's compiled content.
    let judges_names = content.declares_tactics() && !project.is_patch;
    for (position, script) in content.scripts() {
        let assignments = &script.tactic_words.assignments;
        for in_one_body in assignments.chunk_by(|a, b| a.around == b.around) {
            if let [first, _, ..] = in_one_body
                && let Some(owner) = script.owner(first)
            {
                check_overwritten(script, owner, findings);
            }
        }
        if judges_names {
            check_names(content, position, &mut undeclared, findings);
        }
    }
    undeclared
}

fn check_overwritten(script: &ContentScript, owner: usize, findings: &mut Findings) {
    let declaration = &script.declarations[owner];
    if declaration.has_mistake() {
        return;
    }
    let file = &script.file;
    let assignments: Vec<_> = script
        .statements(declaration)
        .filter_map(tactic_assignment)
        .collect();
    for pair in assignments.windows(2) {
        let (lost, later) = (pair[0], pair[1]);
        let (old, new) = (&file[lost.value.span], &file[later.value.span]);
        if later.compound.is_some() || !(is_name(new) || new.parse::<i32>().is_ok()) {
            continue;
        }
        let outcome = if old.eq_ignore_ascii_case(new) {
            "both times to the same".into()
        } else {
            format!(
                "and the last one counts, so {} replaces {}",
                quote(new),
                quote(old)
            )
        };
        let message = format!(
            "The tactic is set twice in this body, {outcome}. Remove one of the two lines."
        );
        let removal = Fix::new(
            Safety::Manual,
            format!("Remove the earlier {}", quote(old)),
            [file.place(lost.span).remove()],
        );
        let finding = TACTIC_OVERWRITTEN.at(file.place(later.span), message);
        findings.add(
            finding
                .because(file.place(lost.span), "first set here")
                .fix(removal),
        );
    }
}

fn tactic_assignment(statement: Statement) -> Option<Assignment> {
    let Statement::Assignment(assignment) = statement else {
        return None;
    };
    let is_own = assignment.owner.is_none_or(|owner| owner.is("self"));
    (is_own && assignment.target.is(TACTIC_FIELD)).then_some(assignment)
}

fn check_names(
    content: &Content,
    position: usize,
    undeclared: &mut FxHashSet<Ident>,
    findings: &mut Findings,
) {
    let script = content.script(position);
    for given in &script.tactic_words.assignments {
        let Some(ident) = given.name.filter(|&it| !content.has_tactic_constant(it)) else {
            continue;
        };
        let (name, around) = (
            &script.file[given.value],
            Id {
                script: position,
                index: given.around,
            },
        );
        if Scope::new(content, around).find_word(name).is_some()
            || script.declarations[given.around].has_mistake()
        {
            continue;
        }
        let constants = content
            .tactics()
            .keys()
            .flat_map(|&number| content.names(number));
        let meant = closest(name, constants.take(MOST_CANDIDATES));
        // Any other name may well be declared in a script that the mod doesn't hold.
        if meant.is_none() && !name.to_ascii_uppercase().starts_with(TACTIC_PREFIX) {
            continue;
        }
        undeclared.insert(ident);
        let severity = if has_all_names(content) {
            Severity::Error
        } else {
            Severity::Warning
        };
        let advice = match meant {
            Some(_) => did_you_mean(meant),
            None => " Declare it beside the other `FAI_` constants, or use one of those.".into(),
        };
        let message = format!(
            "No script that Gothic.src lists declares {}, so the compiler probably stops here.{advice}",
            quote(name)
        );
        findings.add(
            UNDECLARED_TACTIC
                .at(script.file.place(given.value), message)
                .severity(severity)
                .respell(Safety::Unsafe, meant),
        );
    }
}

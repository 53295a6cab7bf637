//! What the compiler says of the Fight-AI scripts.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::UNDEFINED_NAME;
use super::situations::Misnamed;
use crate::daedalus::check::Report;
use crate::daedalus::check::rules::ARRAY_SIZE;
use crate::daedalus::{Id, Program};
use crate::gothic::schema::{CLASS, GUESSED_NAMES, Lookup};
use crate::gothic::{Project, Scope};
use crate::ide::{Finding, Findings, Safety, Severity};

/// Tactics that are declared twice and get a fix for that. Each fix looks through its whole file.
const MOST_RENUMBERINGS: usize = 100;

pub fn check(project: &Project, misnamed: &Misnamed, findings: &mut Findings) {
    let is_stray = project.scope == Scope::Stray;
    let lacks_scripts = project.scope == Scope::Partial
        && (project.knows_all_tactics()
            || project.lists.iter().any(|it| it.missing_entry().is_some()));
    let report = Report {
        names: &project.symbols.names,
        checked: project.checked().to_vec(),
        only_in: findings.only_in,
        first_own: project.symbols.judged().start,
        name_rule: &UNDEFINED_NAME,
        advice: match project.scope {
            Scope::Lone => {
                "With no Fight.src above this file, only the game's own names are known."
            }
            _ => "Declare it, or use another name.",
        },
        list: "Fight.src",
        guesses: &GUESSED_NAMES,
        has_all_names: !lacks_scripts,
        has_all_scripts: project.knows_all_tactics(),
        is_patch: project.is_patch,
        has_union: false,
        plugin_functions: &project.plugin_functions,
    };
    if let Some(hint) = report.other_compiler() {
        return findings.add(hint);
    }
    for finding in report.findings() {
        if !is_about_a_slot(project, &finding) {
            findings.add(finding);
        }
    }
    check_class(project, findings);
    if !is_stray {
        check_duplicates(project, &report, misnamed, findings);
    }
}

/// The rules on slots tell better of an index outside their array.
fn is_about_a_slot(project: &Project, finding: &Finding) -> bool {
    let is_in_tactic = || {
        let script = project.symbols.script_of(&finding.place.file.key)?;
        let index = project
            .symbols
            .tree(script)
            .declaration_around(finding.place.span.start)?;
        let instance = project.instance(Id { script, index })?;
        Some(project.only_assigns(instance))
    };
    *finding.rule == ARRAY_SIZE
        && finding.severity == Severity::Warning
        && is_in_tactic() == Some(true)
}

/// The built-in class and moves stand in, so that this is the only finding.
fn check_class(project: &Project, findings: &mut Findings) {
    if !project.is_sound() || !project.symbols.uses_built_in_class() {
        return;
    }
    let mut uses = project.symbols.judged_scripts().filter_map(|(_, script)| {
        let mut parents = script.declarations.iter().filter_map(|it| it.parent());
        Some(
            script
                .file
                .place(script.span(parents.find(|it| it.is(CLASS))?.node)),
        )
    });
    if let Some(place) = uses.next() {
        let message = format!(
            "No file that Fight.src lists declares `{CLASS}`, so the compiler stops here. \
             List the one that does, usually `_intern\\Fight.d`, first."
        );
        findings.add(UNDEFINED_NAME.at(place, message));
    }
}

fn check_duplicates(
    project: &Project,
    report: &Report,
    misnamed: &Misnamed,
    findings: &mut Findings,
) {
    let mut renumberings = FxHashMap::default();
    let free_number = OnceCell::new();
    for (later, first, finding) in report.duplicates() {
        let lookup = project.symbols.scripts[later.script].lookups[later.index];
        let is_copy = later.script != first.script && misnamed.correction(later).is_none();
        let copied = if is_copy { lookup } else { None };
        let renumbering = copied.and_then(|Lookup { tactic, .. }| {
            let to = (*free_number.get_or_init(|| project.free_number([])))?;
            let has_room = renumberings.len() < MOST_RENUMBERINGS;
            let make = || {
                if !has_room {
                    return None;
                }
                project.renumbering(later.script, tactic, to)
            };
            renumberings
                .entry((later.script, tactic))
                .or_insert_with(make)
                .clone()
        });
        let correction = misnamed.correction(later).map(|lookup| lookup.to_string());
        findings.add(finding.fix(renumbering).respell(Safety::Unsafe, correction));
    }
}

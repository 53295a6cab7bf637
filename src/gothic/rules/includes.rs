//! `.src` entries without a file, and files without an entry.

use rustc_hash::FxHashSet;

use super::{
    FILE_NOT_INCLUDED, HOW_TO_GET_THE_MOVES, MISSING_INCLUDE, PATCH_WILDCARD, UNKNOWN_MOVES,
};
use crate::daedalus::SrcList;
use crate::gothic::{Base, Project};
use crate::ide::words::{did_you_mean, quote};
use crate::ide::{Finding, Findings, Fix, Safety};
use crate::text::{Span, file_name};

pub fn check_lists(project: &Project, findings: &mut Findings) {
    for list in &project.lists {
        for entry in list.entries.iter().filter(|entry| entry.matches.is_empty()) {
            let place = list.file.place(entry.span);
            let advice = if entry.meant.is_some() {
                did_you_mean(entry.meant.as_ref())
            } else {
                " Correct the path, or remove the line.".into()
            };
            let message = format!(
                "{} matches no file, so the compiler stops here.{advice}",
                quote(place.text())
            );
            findings.add(
                MISSING_INCLUDE
                    .at(place, message)
                    .respell(Safety::Unsafe, entry.meant.clone()),
            );
        }
    }
}

/// For one of a Ninja patch's lists.
pub fn wildcards_in(list: &SrcList) -> Vec<Finding> {
    let places = list.entries.iter().map(|entry| list.file.place(entry.span));
    let mut findings = Vec::new();
    for place in places.filter(|place| place.text().contains(['*', '?'])) {
        let message = format!(
            "Ninja allows no wildcard in a patch's list. Replace {} by one line for each script.",
            quote(place.text())
        );
        findings.push(PATCH_WILDCARD.at(place, message));
    }
    findings
}

pub fn check_base(project: &Project, findings: &mut Findings) {
    if let Base::Unknown(Some(list)) = &project.base {
        let first_entry = list.entries.first().map_or(Span::at(0), |entry| entry.span);
        let message = format!(
            "The moves of this mod's NPCs are unknown, since it has no Fight.src. {HOW_TO_GET_THE_MOVES}"
        );
        findings.add(UNKNOWN_MOVES.at(list.file.place(first_entry), message));
    }
}

pub fn check_stray(project: &Project, findings: &mut Findings) {
    let (Some(list), Some((stray, others))) =
        (project.lists.first(), project.symbols.scripts.split_last())
    else {
        return;
    };
    let instances = project.instances_in(others.len());
    let Some(first) = instances
        .iter()
        .find(|instance| !project.is_prototype(instance))
    else {
        return;
    };
    let (entry, edit) = list.append(&stray.file.path);
    // Listing a spare copy of another file would only stop the compiler.
    let names: FxHashSet<_> = stray
        .declarations
        .iter()
        .map(|declaration| &declaration.name.key)
        .collect();
    let is_copy = !project.is_patch
        && others[1..]
            .iter()
            .flat_map(|script| &script.declarations)
            .any(|other| names.contains(&other.name.key));
    let advice = if is_copy {
        "It repeats names that the project has already.".into()
    } else {
        format!("Add the line {} there.", quote(&entry))
    };
    let message = format!(
        "{} doesn't list this file, so the game never sees its instances. {advice}",
        file_name(&list.file.path)
    );

    let fix = if is_copy {
        let numbers = first.lookup.zip(project.free_number([]));
        numbers.and_then(|(lookup, free)| project.renumbering(others.len(), lookup.tactic, free))
    } else if entry.is_ascii() {
        let title = format!("Add this file to {}", file_name(&list.file.path));
        Some(Fix::new(Safety::Unsafe, title, [edit]).bringing(names))
    } else {
        None
    };
    let last_entry = list.entries.last().map_or(Span::at(0), |entry| entry.span);
    findings.add(
        FILE_NOT_INCLUDED
            .at(project.name(first), message)
            .because(list.file.place(last_entry), "the list ends here")
            .fix(fix),
    );
}

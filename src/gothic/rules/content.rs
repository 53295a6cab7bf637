//! Tactic numbers that only one of the two programs has.

use std::path::Path;

use super::situations::Misnamed;
use super::tactics::is_meant;
use super::{UNDEFINED_TACTIC, UNUSED_TACTIC};
use crate::daedalus::{Program, is_name};
use crate::gothic::schema::TACTIC_PREFIX;
use crate::gothic::{Project, Scope};
use crate::ide::words::quote;
use crate::ide::{Finding, Findings, Fix, Safety};
use crate::text::{Place, file_name};

pub fn check(project: &Project, misnamed: &Misnamed, findings: &mut Findings) {
    let content = &project.content;
    if !content.declares_tactics() || !project.knows_all_tactics() {
        return;
    }
    let is_unused = |number: i32| {
        !content.has_unknown_tactic_constants() && !content.tactics().contains_key(&number)
    };
    let unused = project.loaded_tactics().filter(|tactic| {
        is_unused(tactic.number)
            && !project.is_in_base(tactic.number)
            && is_meant(project, tactic, misnamed)
    });
    let unused: Vec<_> = unused
        .map(|tactic| (tactic.number, project.name(project.first_member(tactic))))
        .collect();
    for (number, first) in &unused {
        let message = format!(
            "No NPC uses tactic {number}: no `FAI_` constant or `fight_tactic` in the content scripts has that number."
        );
        findings.add(
            UNUSED_TACTIC
                .at(first.clone(), message)
                .fix(declare_constant(project, *number)),
        );
    }
    if project.scope != Scope::Whole {
        return;
    }
    // 0 is what an NPC has without any tactic.
    let is_undefined = |number: i32| {
        number != 0 && !project.tactics.contains_key(&number) && !misnamed.was_meant_for(number)
    };
    for (&number, naming) in content
        .tactics()
        .iter()
        .filter(|&(&number, _)| is_undefined(number))
    {
        for (name, value) in &naming.constants {
            let finding = undefined(
                name,
                format!("{} is {number}, but no", quote(name.text())),
                number,
            );
            findings.add(match namesake(name.text(), &unused) {
                Some((meant, first)) => {
                    let edit = name.file.place(*value).replace(meant.to_string());
                    let finding = finding.because(
                        first.clone(),
                        format!("no constant has this tactic's number, {meant}"),
                    );
                    finding.fix(Fix::new(
                        Safety::Unsafe,
                        format!("Change the value to {meant}"),
                        [edit],
                    ))
                }
                None => finding,
            });
        }
        naming
            .literals
            .iter()
            .for_each(|literal| findings.add(undefined(literal, "No".into(), number)));
    }
}

fn declare_constant(project: &Project, number: i32) -> Option<Fix> {
    let content = &project.content;
    let name = constant_name(project, number);
    // It has another number, which is then the thing to correct.
    if content.find(&name).is_some() {
        return None;
    }
    let edit = content.declare_tactic(&name, number)?;
    Some(Fix::new(
        Safety::Unsafe,
        format!("Declare `{name}` in {}", file_name(&edit.place.file.path)),
        [edit],
    ))
}

/// `FAI_WOLF`, for `FAI_Wolf.d` or `Wolf.d`.
fn named_after(script: &Path) -> String {
    let stem = script.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.to_uppercase().replace([' ', '-'], "_");
    let bare = stem.strip_prefix(TACTIC_PREFIX).unwrap_or(&stem);
    format!("{TACTIC_PREFIX}{bare}")
}

/// That of the tactic's file, if the file has no other tactic.
fn constant_name(project: &Project, number: i32) -> String {
    let first = project.first_member(&project.tactics[&number]);
    let name = named_after(&project.file(first).path);
    let mut lookups = project
        .instances_in(first.id.script)
        .iter()
        .filter_map(|instance| instance.lookup);
    let is_usable = name.is_ascii() && is_name(&name);
    if is_usable && lookups.all(|lookup| lookup.tactic == number) {
        name
    } else {
        format!("{TACTIC_PREFIX}TACTIC_{number}")
    }
}

fn undefined(place: &Place, opening: String, number: i32) -> Finding {
    let message = format!(
        "{opening} Fight-AI instance ends in `_{number}`, so an NPC with this tactic has no moves. \
         Correct the number, or add the tactic."
    );
    UNDEFINED_TACTIC.at(place.clone(), message)
}

/// The unused tactic whose file is named after a constant.
fn namesake<'a>(constant: &str, unused: &'a [(i32, Place)]) -> Option<&'a (i32, Place)> {
    unused
        .iter()
        .find(|(_, first)| named_after(&first.file.path).eq_ignore_ascii_case(constant))
}

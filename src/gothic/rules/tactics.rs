//! Whole tactics that don't load, or that leave an NPC idle.

use super::situations::Misnamed;
use super::{IDLE_SITUATION, TACTIC_OUT_OF_RANGE};
use crate::daedalus::Program;
use crate::gothic::Project;
use crate::gothic::engine::Tactic;
use crate::gothic::schema::{Lookup, SITUATIONS, TACTIC_LIMIT};
use crate::ide::words::list;
use crate::ide::{Findings, Fix, Safety};

/// Whether it is a tactic of the project's own. A number that only misnamed instances have is none.
pub fn is_meant(project: &Project, tactic: &Tactic, misnamed: &Misnamed) -> bool {
    project.members(tactic).any(|(_, instance)| {
        project.symbols.is_judged(instance.id) && !misnamed.contains(instance.id)
    })
}

pub fn check(project: &Project, misnamed: &Misnamed, findings: &mut Findings) {
    let limit = project.tactic_limit();
    if limit.is_some() && project.symbols.find(TACTIC_LIMIT).is_none() {
        let message = format!(
            "The project declares no `{TACTIC_LIMIT}`, so no tactic loads. Declare it, above the highest number."
        );
        let first = project
            .instances()
            .iter()
            .find(|instance| project.lookup(instance).is_some());
        if let Some(first) = first {
            findings.add(TACTIC_OUT_OF_RANGE.at(project.name(first), message));
        }
        return;
    }
    for tactic in project
        .tactics
        .values()
        .filter(|tactic| is_meant(project, tactic, misnamed))
    {
        if project.loads(tactic.number) {
            check_idle(project, tactic, misnamed, findings);
        } else {
            out_of_range(project, tactic, limit, findings);
        }
    }
}

fn out_of_range(project: &Project, tactic: &Tactic, limit: Option<i32>, findings: &mut Findings) {
    let (place, number) = (project.name(project.first_member(tactic)), tactic.number);
    let Some((limit, id)) = limit
        .filter(|&limit| number >= limit)
        .zip(project.symbols.find(TACTIC_LIMIT))
    else {
        let message =
            format!("Tactic {number} never loads: OpenGothic starts at 1. Give it another number.");
        return findings.add(TACTIC_OUT_OF_RANGE.at(place, message));
    };
    let message = format!(
        "Tactic {number} never loads: only numbers below `{TACTIC_LIMIT}`, {limit}, do. Raise that, or renumber the tactic."
    );
    let constant = project.symbols.declared_name(id);
    // One fix for all that are past the limit.
    let highest = project
        .tactics
        .range(number..i32::MAX)
        .next_back()
        .map_or(number, |(&highest, _)| highest);
    let fix = project.raise_limit(highest).map(|edit| {
        Fix::new(
            Safety::Unsafe,
            format!("Raise `{TACTIC_LIMIT}` to {}", edit.text),
            [edit],
        )
    });
    findings.add(
        TACTIC_OUT_OF_RANGE
            .at(place, message)
            .because(constant, "the limit")
            .fix(fix),
    );
}

fn check_idle(project: &Project, tactic: &Tactic, misnamed: &Misnamed, findings: &mut Findings) {
    let (number, effect) = (tactic.number, project.engine.when_empty());
    let mut absent = Vec::new();
    for (row, situation) in SITUATIONS
        .iter()
        .enumerate()
        .filter(|(_, situation)| situation.needs_move(project.engine))
    {
        let lookup = Lookup {
            row,
            tactic: number,
        };
        match project.find(lookup) {
            None if misnamed.was_meant(lookup) => {}
            None => absent.push(situation.name),
            // Assignments that come to nothing have findings of their own.
            Some(instance)
                if instance.draw() == Some(Default::default())
                    && project
                        .writes(instance)
                        .all(|(_, write)| write.value == Some(0)) =>
            {
                let message = format!(
                    "Tactic {number} has no move for \"{}\", so {effect} there. Add one.",
                    situation.when
                );
                findings.add(IDLE_SITUATION.at(project.name(instance), message));
            }
            Some(_) => {}
        }
    }
    let first = project.first_member(tactic);
    // What seems absent may be in a file that is missing, or behind a syntax error.
    let is_certain = project.scope != crate::gothic::Scope::Partial
        && !project.is_in_base(number)
        && project.symbols.scripts[first.id.script].errors.is_empty();
    if !absent.is_empty() && is_certain {
        let them = if absent.len() == 1 { "it" } else { "them" };
        let message = format!(
            "Tactic {number} has no instance for {}, so {effect} there. Add {them}.",
            list(absent)
        );
        findings.add(IDLE_SITUATION.at(project.name(first), message));
    }
}

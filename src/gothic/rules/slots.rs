//! Assignments whose move is never picked, or does nothing.

use rustc_hash::FxHashSet;

use super::{INERT_MOVE, SLOT_GAP, SLOT_OUT_OF_RANGE, SLOT_OVERWRITTEN};
use crate::daedalus::Assignment;
use crate::gothic::Project;
use crate::gothic::engine::{Draw, Instance};
use crate::gothic::schema::{Engine, Game, Move, MoveKind, SLOTS, move_label};
use crate::ide::words::{list, quote};
use crate::ide::{Finding, Findings, Fix, Safety, Severity};
use crate::text::Edit;

pub fn check(project: &Project, findings: &mut Findings) {
    let size = project.symbols.slot_array_size();
    // A prototype's gap shows in each of its instances.
    let mut reported_gaps = FxHashSet::default();
    let scripts = project.symbols.judged();
    for instance in scripts.flat_map(|script| project.instances_in(script)) {
        if project.only_assigns(instance) {
            check_writes(project, instance, size, findings);
        }
        if let Some(draw) = instance
            .draw()
            .filter(|draw| draw.dead().next().is_some() && !project.is_prototype(instance))
            && let Some(finding) = gap(project, instance, draw)
            && reported_gaps.insert((finding.place.file.key.clone(), finding.place.span))
        {
            findings.add(finding);
        }
    }
}

fn check_writes(
    project: &Project,
    instance: &Instance,
    size: Option<i32>,
    findings: &mut Findings,
) {
    let file = project.file(instance);
    let mut earlier: [Option<Assignment>; SLOTS] = [None; SLOTS];
    // Each fix takes a slot of its own, so that all can be applied at once.
    let mut free_slots = instance
        .free_slots()
        .filter(|&slot| size.is_none_or(|size| (slot as i32) < size));
    let mut relocate = |assignment: Assignment| {
        let (index, slot) = (assignment.index?, free_slots.next()?);
        Some(Fix::new(
            Safety::Unsafe,
            format!("Move it to slot {slot}"),
            [file.place(index.span).replace(slot.to_string())],
        ))
    };
    for (assignment, write) in project.writes(instance) {
        let Some(slot) = write.slot else { continue };
        if let Some(finding) = out_of_range(project, instance, assignment, slot, size) {
            findings.add(finding.fix(relocate(assignment)));
            continue;
        }
        let lost = earlier[slot as usize]
            .replace(assignment)
            .filter(|_| assignment.compound.is_none());
        if let Some(lost) = lost {
            // After `+=` and the like, the lost move is the work of several lines.
            let is_one_line = lost.compound.is_none();
            let old = if is_one_line {
                quote(&file[lost.value.span])
            } else {
                format!("the result of {}", quote(&file[lost.span]))
            };
            let new = quote(&file[assignment.value.span]);
            let message = format!(
                "Slot {slot} is set twice and the last one wins, so {old} is lost to {new}. Give each a slot of its own."
            );
            let removal = Fix::new(
                Safety::Manual,
                format!("Remove the lost {old}"),
                [file.place(lost.span).remove()],
            );
            let finding = SLOT_OVERWRITTEN.at(file.place(assignment.span), message);
            findings.add(
                finding
                    .because(file.place(lost.span), "this move is lost")
                    .fix(relocate(assignment))
                    .fix(is_one_line.then_some(removal)),
            );
        }
        if let Some(message) = write.value.and_then(|value| inert(project, value)) {
            findings.add(INERT_MOVE.at(file.place(assignment.value.span), message));
        }
    }
}

fn out_of_range(
    project: &Project,
    instance: &Instance,
    assignment: Assignment,
    slot: i32,
    size: Option<i32>,
) -> Option<Finding> {
    let place = || {
        project.file(instance).place(
            assignment
                .index
                .as_ref()
                .map_or(assignment.span, |index| index.span),
        )
    };
    if slot < 0 || size.is_some_and(|size| slot >= size) {
        let last = size.unwrap_or(SLOTS as i32).saturating_sub(1);
        let message = format!(
            "Slot {slot} is outside the class's array, which runs from 0 to {last}. Use a free slot within it."
        );
        return Some(SLOT_OUT_OF_RANGE.at(place(), message));
    }
    if (slot as usize) < SLOTS {
        return None;
    }
    let message = format!(
        "The engine reads only slots 0 to {}, whatever the array's size, so this move is never picked. Use one of those.",
        SLOTS - 1
    );
    Some(
        SLOT_OUT_OF_RANGE
            .at(place(), message)
            .severity(Severity::Warning),
    )
}

fn inert(project: &Project, value: i32) -> Option<String> {
    let effect = match Move::of(value) {
        _ if value == 0 => return None,
        None => format!("{value} is no move that the engine knows, so it does nothing"),
        Some(known) if !known.is_inert(project.game, project.engine) => return None,
        Some(known) if known.kind != MoveKind::Inert && project.engine == Engine::Original => {
            format!(
                "Move {value} ({}) came with Gothic 2, and probably does nothing in {}",
                known.label,
                Game::Gothic1.title()
            )
        }
        Some(known) => format!(
            "Move {value} ({}) does nothing in {}",
            known.label_in(project.engine),
            project.engine.title()
        ),
    };
    Some(format!(
        "{effect}, yet the engine picks it like any other. Use another move."
    ))
}

fn gap(project: &Project, instance: &Instance, draw: Draw) -> Option<Finding> {
    let origins = draw
        .dead()
        .filter_map(|slot| project.origin(instance, slot));
    let (owner, first) =
        origins.min_by_key(|&(owner, assignment)| (owner != instance.id, assignment.span))?;
    let empty = draw.live().len();
    let mut dead: Vec<_> = draw
        .dead()
        .map(|slot| format!("\"{}\"", move_label(draw.slots[slot], project.engine)))
        .collect();
    dead.dedup();
    let verb = if dead.len() == 1 { "is" } else { "are" };
    let again = if draw
        .dead()
        .any(|slot| draw.live().contains(&draw.slots[slot]))
    {
        " from here"
    } else {
        ""
    };
    let outcome = if empty == 0 {
        format!("there is no move, and {}", project.engine.when_empty())
    } else {
        format!("the odds are: {}", draw.summary(project.engine))
    };
    let subject = if owner == instance.id {
        String::new()
    } else {
        format!(" in {}", quote(project.name(instance).text()))
    };
    let message = format!(
        "Slot {empty} is empty{subject} and the engine stops reading there, so {} {verb} never picked{again}. \
         As it is, {outcome}. Number the slots without a gap.",
        list(dead)
    );
    let mut finding = SLOT_GAP
        .at(project.assignment_place(owner, first), message)
        .fix(close_gap(project, instance, draw));
    if let Some((owner, cause)) = project.origin(instance, empty) {
        finding = finding.because(
            project.assignment_place(owner, cause),
            "0 leaves the slot empty",
        );
    } else if let Some((owner, last)) = empty
        .checked_sub(1)
        .and_then(|slot| project.origin(instance, slot))
    {
        finding = finding.because(
            project.assignment_place(owner, last),
            "the last slot that can be picked",
        );
    }
    Some(finding)
}

/// Moves the dead slots down, if they are all the instance's own.
fn close_gap(project: &Project, instance: &Instance, draw: Draw) -> Option<Fix> {
    let (file, empty) = (project.file(instance), draw.live().len());
    if !project.only_assigns(instance)
        || (empty..SLOTS)
            .filter_map(|slot| project.origin(instance, slot))
            .any(|(owner, _)| owner != instance.id)
    {
        return None;
    }
    let mut edits: Vec<Edit> = Vec::new();
    for (assignment, write) in project.writes(instance) {
        let Some(slot) = write
            .slot
            .and_then(|slot| usize::try_from(slot).ok())
            .filter(|slot| (empty..SLOTS).contains(slot))
        else {
            continue;
        };
        edits.push(match draw.dead().position(|dead| dead == slot) {
            Some(rank) => file
                .place(assignment.index.as_ref()?.span)
                .replace((empty + rank).to_string()),
            None => file.place(assignment.span).remove(),
        });
    }
    Some(Fix::new(Safety::Unsafe, "Close the gap", edits))
}

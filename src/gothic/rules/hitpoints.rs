//! An NPC that spawns with more hit points than it can have.

use std::ops::Range;

use super::catalog::HITPOINTS_ABOVE_MAXIMUM;
use super::causes::{Mistake, add_by_cause};
use super::reach::{check_batches, may_shape_other_npcs};
use crate::daedalus::{
    DeclarationKind, Id, Name, Program, Token, TokenKind, code_tokens, mentions,
};
use crate::gothic::content::Content;
use crate::gothic::npcs::{Npc, Spawner};
use crate::ide::words::quote;
use crate::ide::{Finding, Findings, Fix, Safety};
use crate::text::{Place, Span};

/// An assignment, and the declaration that it stands in.
type Write = (Id, Span);

struct TooMany(Vec<Mistake>);

pub fn check(content: &Content, findings: &mut Findings) {
    let batches = check_batches(content, findings, check_batch, may_be_blamed);
    add_by_cause(batches.iter().flat_map(|batch| &batch.0), "NPC", findings);
}

/// Whether an NPC of another script may get its hit points here.
fn may_be_blamed(content: &Content, script: usize) -> bool {
    may_shape_other_npcs(content, script, |head| {
        let mut attributes = mentions(content.text(script), head.span, "attribute");
        attributes.next().is_some()
    })
}

fn check_batch(content: &Content, batch: Range<usize>) -> TooMany {
    let (mut spawner, mut found) = (None, Vec::new());
    for npc in content.npcs_in(batch).iter() {
        if let Some(values) = too_many(npc) {
            let spawner = spawner.get_or_insert_with(|| Spawner::new(content));
            let source = first_with_values(content, spawner, npc.id, values);
            let writes = spawner.hitpoint_writes(source);
            found.push((npc.name.clone(), finding(content, source, values, writes)));
        }
    }
    TooMany(found)
}

/// Its hit points and their maximum.
fn too_many(npc: &Npc) -> Option<[i32; 2]> {
    let (points, most) = (npc.starting_hitpoints.ok()?, npc.hitpoints().ok()?);
    (points > most).then_some([points, most])
}

/// The NPC itself, or the prototype that it has these values from.
fn first_with_values(content: &Content, spawner: &mut Spawner, npc: Id, values: [i32; 2]) -> Id {
    let mut source = npc;
    for parent in content.ancestors(npc) {
        if content.head(parent).kind != DeclarationKind::Prototype
            || too_many(&spawner.npc(parent)) != Some(values)
        {
            break;
        }
        source = parent;
    }
    source
}

fn finding(
    content: &Content,
    source: Id,
    [points, most]: [i32; 2],
    writes: [Option<Write>; 2],
) -> Finding {
    let place_of = |(owner, span): Write| content.outline(owner.script).file.place(span);
    let blamed = to_blame(content, source, writes);
    let message = format!(
        "{} spawns with {points} hit points, but its maximum is {most}. \
         Lower `attribute[ATR_HITPOINTS]`, or raise `attribute[ATR_HITPOINTS_MAX]`.",
        quote(content.name(source).text())
    );
    let place = blamed.map_or(content.name(source), place_of);
    let mut finding = HITPOINTS_ABOVE_MAXIMUM.at(place, message);
    let changes = [
        (
            "the hit points are set here",
            format!("Lower the hit points to {most}"),
            most,
        ),
        (
            "the maximum is set here",
            format!("Raise the maximum to {points}"),
            points,
        ),
    ];
    for (write, (label, title, number)) in writes.into_iter().zip(changes) {
        let Some(write) = write else { continue };
        if Some(write) != blamed {
            finding = finding.because(place_of(write), label);
        }
        // A line elsewhere serves other NPCs too.
        let is_here = blamed.is_some_and(|(owner, _)| owner == write.0);
        if is_here
            && number > 0
            && let Some(literal) = literal(&place_of(write))
        {
            finding = finding.fix(Fix::new(
                Safety::Manual,
                title,
                [literal.replace(number.to_string())],
            ));
        }
    }
    finding
}

/// A line of its own body, or else of a helper that sets both by itself. Nothing if the mistake lies in how they are combined.
fn to_blame(content: &Content, source: Id, writes: [Option<Write>; 2]) -> Option<Write> {
    let mut writes = writes.into_iter().flatten();
    if let Some(own) = writes.clone().find(|&(owner, _)| owner == source) {
        return Some(own);
    }
    let first = writes.clone().next()?;
    writes
        .all(|write| write.0 == first.0 && !takes_a_parameter(content, write))
        .then_some(first)
}

/// Whether its value may come from the caller.
fn takes_a_parameter(content: &Content, (owner, span): Write) -> bool {
    let outline = content.outline(owner.script);
    let locals = outline.locals(owner.index);
    let code: Vec<_> = code_tokens(outline.file.text(), span).collect();
    let is_local = |name: &Token| {
        locals
            .iter()
            .any(|local| Name::key(&outline.file[local.name]) == Name::key(name.text))
    };
    code.windows(2)
        .any(|pair| !pair[1].is(".") && is_local(&pair[0]))
}

/// The `60` of `... = 60;`.
fn literal(assignment: &Place) -> Option<Place> {
    let code: Vec<_> = code_tokens(assignment.file.text(), assignment.span).collect();
    match code[..] {
        [.., equals, value, _] if equals.is("=") && value.kind == TokenKind::Integer => {
            Some(assignment.file.place(value.span))
        }
        _ => None,
    }
}

//! An NPC that spawns with more hit points than it can have.

use super::catalog::HITPOINTS_ABOVE_MAXIMUM;
use super::causes::{Mistake, add_by_cause};

use crate::daedalus::{DeclarationKind, Id, Op, Program};
use crate::gothic::content::Content;
use crate::gothic::npcs::{Npc, Spawner};
use crate::ide::words::quote;
use crate::ide::{Finding, Findings, Fix, Safety};
use crate::text::Place;

/// The declaration that an assignment stands in, and its node.
type Write = (Id, usize);

pub fn check(content: &Content, findings: &mut Findings) {
    add_by_cause(mistakes(content).iter(), "NPC", findings);
}

fn mistakes(content: &Content) -> Vec<Mistake> {
    let (mut spawner, mut found) = (None, Vec::new());
    for npc in &content.npcs() {
        if let Some(values) = too_many(npc).filter(|_| npc.assumes.is_empty()) {
            let spawner = spawner.get_or_insert_with(|| Spawner::new(content));
            let source = first_with_values(content, spawner, npc.id, values);
            let writes = spawner.hitpoint_writes(source);
            found.push((npc.name.clone(), finding(content, source, values, writes)));
        }
    }
    found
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
        if content.declaration(parent).kind != DeclarationKind::Prototype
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
    let place_of = |(owner, node): Write| {
        let tree = content.tree(owner.script);
        tree.file.place(tree.span(node))
    };
    let blamed = to_blame(content, source, writes);
    let message = format!(
        "{} spawns with {points} hit points, but its maximum is {most}. \
         Lower `attribute[ATR_HITPOINTS]`, or raise `attribute[ATR_HITPOINTS_MAX]`.",
        quote(content.declared_name(source).text())
    );
    let place = blamed.map_or(content.declared_name(source), place_of);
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
            && let Some(literal) = literal(content, write)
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
fn takes_a_parameter(content: &Content, (owner, node): Write) -> bool {
    let (tree, function) = (content.tree(owner.script), content.declaration(owner));
    let nodes = tree
        .assignment(node)
        .map_or(0..0, |it| node..it.value.last + 1);
    let plain = nodes.filter(|&node| matches!(tree.op(node), Op::Name(_) | Op::Element(_)));
    let mut names = plain.filter_map(|node| tree.name(node));
    names.any(|name| tree.local(function, name.ident).is_some())
}

/// The `60` of `... = 60;`.
fn literal(content: &Content, (owner, node): Write) -> Option<Place> {
    let tree = content.tree(owner.script);
    let value = tree
        .assignment(node)
        .filter(|it| it.compound.is_none())?
        .value;
    matches!(tree.op(value.last), Op::Integer(_)).then(|| tree.file.place(value.span))
}

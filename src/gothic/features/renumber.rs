//! Gives a tactic another number, in the Fight AI and in the content scripts. Every NPC keeps its moves, or it is refused.

use rustc_hash::FxHashSet;

use crate::daedalus::{Binary, Constants, Ident, Op, Program, code_tokens, is_name, key_of};
use crate::gothic::content::{Content, ContentScript};
use crate::gothic::schema::{Lookup, TACTIC_FIELD, TACTIC_LIMIT};
use crate::gothic::{Project, Scope};
use crate::ide::Refusal;
use crate::ide::words::quote;
use crate::text::{Edit, Place, Span, content, file_name};

/// `new_name` is a number, or the instance's name with another one.
pub fn new_number(lookup: Lookup, new_name: &str) -> Result<i32, Refusal> {
    match (new_name.parse(), Lookup::parse(&key_of(new_name))) {
        (Ok(number), _) if number >= 0 => Ok(number),
        (_, Some(new)) if new.row == lookup.row => Ok(new.tactic),
        _ => Err(
            "Renaming an instance renumbers its whole tactic. Change only the number at the end."
                .into(),
        ),
    }
}

/// `at_hand` is the Fight-AI script that the user is in.
pub fn renumber(
    project: &Project,
    at_hand: Option<usize>,
    from: i32,
    to: i32,
) -> Result<Vec<Edit>, Refusal> {
    if to == from {
        return Ok(Vec::new());
    }
    check_numbers(project, from, to)?;
    // A copy is on its way to being a tactic of its own, so the constants stay with the original.
    if let Some(script) = at_hand
        && (project.scope == Scope::Stray || project.is_declared_twice(script, from))
    {
        return Ok(project.renumber_in(script, from, to).unwrap_or_default());
    }
    let mut edits = in_content(&project.content, from, to)?;
    check_effect(&project.content, &edits, from, to)?;
    // By token, so that a name in a half-typed declaration follows too.
    for (_, script) in project.symbols.judged_scripts() {
        for name in code_tokens(script.file.text(), content(script.file.text())) {
            if Lookup::parse(&key_of(name.text)).is_some_and(|lookup| lookup.tactic == from) {
                let digits = Span::new(name.span.end - from.to_string().len(), name.span.end);
                edits.push(script.file.place(digits).replace(to.to_string()));
            }
        }
    }
    Ok(edits)
}

fn check_numbers(project: &Project, from: i32, to: i32) -> Result<(), Refusal> {
    if !project.knows_all_tactics() || project.is_in_base(from) {
        return Err(format!(
            "Tactic {from} may come from the game's compiled FIGHT.DAT, where its number can't be changed."
        ));
    }
    if project.has_number(to) {
        let first = project
            .tactics
            .get(&to)
            .map(|tactic| project.file(project.first_member(tactic)));
        let place = first
            .map(|file| format!(", in {}", file_name(&file.path)))
            .unwrap_or_default();
        return Err(format!("{} exists already{place}.", project.title(to)));
    }
    if !project.loads(to) {
        return Err(format!(
            "Tactic {to} would never load. Pick a number from 1 up and below `{TACTIC_LIMIT}`, or raise that first."
        ));
    }
    Ok(())
}

fn in_content(content: &Content, from: i32, to: i32) -> Result<Vec<Edit>, Refusal> {
    let mut places = Vec::new();
    let constants = content
        .tactics()
        .get(&from)
        .map_or(&[][..], |naming| &naming.constants);
    for (name, value) in constants {
        // One that only names another of them follows by itself.
        if !content.is_tactic_constant(&key_of(&name.file[*value])) {
            places.push(name.file.place(*value));
        }
    }
    let mut constants = Constants::new(content);
    let mut setters = FxHashSet::default();
    for (position, script) in content.scripts() {
        crate::cancel::stop_if_cancelled();
        for place in values_for_the_field(script)? {
            let key = key_of(place.text());
            if key.parse() == Ok(from) {
                places.push(place);
            } else if is_name(&key) && !content.is_tactic_constant(&key) {
                if content.find(&key).and_then(|id| constants.number_at(id)) == Some(from) {
                    return Err(format!(
                        "{} gives this tactic as {}, which may mean more than the tactic. Use its `FAI_` constant there first.",
                        file_name(&place.file.path),
                        quote(place.text())
                    ));
                }
                let tree = content.tree(position);
                setters.extend(
                    tree.declaration_before(place.span.start)
                        .map(|head| tree.declarations[head].ident),
                );
            }
        }
    }
    check_calls(content, &setters, from)?;
    // A tactic that nothing names may take the number that its constant or its NPCs have by mistake.
    // But 0 is what every NPC has that was given no tactic.
    if !places.is_empty() || to == 0 {
        let npcs = content.npcs_with_tactic(to);
        let npc = npcs.first().map(|npc| npc.name.text());
        if let Some(other) = content.names(to).next().or(npc) {
            return Err(format!("{} has the number {to} already.", quote(other)));
        }
        if let Some(literal) = content
            .tactics()
            .get(&to)
            .and_then(|naming| naming.literals.first())
        {
            return Err(format!(
                "{} uses the number {to} already.",
                file_name(&literal.file.path)
            ));
        }
    }
    Ok(places
        .into_iter()
        .map(|place| place.replace(to.to_string()))
        .collect())
}

/// Each lone name or number that `fight_tactic` is set to, or compared with.
fn values_for_the_field(script: &ContentScript) -> Result<Vec<Place>, Refusal> {
    if !script.names_tactic_field() {
        return Ok(Vec::new());
    }
    check_uses_are_readable(script, Ident::of(TACTIC_FIELD))?;
    let mut values = Vec::new();
    for operation in script.operations() {
        let [left, right] = operation.sides;
        let (field, value) = if script.is_tactic_field(left) {
            (left, right)
        } else if script.is_tactic_field(right) && operation.operator.is_some() {
            (right, left)
        } else {
            continue;
        };
        match operation.operator {
            None | Some(Binary::Equal | Binary::NotEqual) => {
                if let Op::Name(_) | Op::Integer(_) = script.op(value) {
                    values.push(script.file.place(script.span(value)));
                }
            }
            Some(Binary::And | Binary::Or) => {}
            Some(_) => {
                return Err(format!(
                    "{} depends on how high a tactic's number is, so another number may change what it does.",
                    line_of(script, field)
                ));
            }
        }
    }
    Ok(values)
}

/// `setters` are the functions that take a tactic from a variable. A bare number in a call to one may be the tactic.
fn check_calls(scripts: &Content, setters: &FxHashSet<Ident>, from: i32) -> Result<(), Refusal> {
    if setters.is_empty() {
        return Ok(());
    }
    for (_, script) in scripts.scripts() {
        crate::cancel::stop_if_cancelled();
        for &setter in script.words().iter().filter(|it| setters.contains(it)) {
            check_uses_are_readable(script, setter)?;
            for call in script.calls(setter) {
                let mut nodes = script.operands(call).into_iter().flat_map(|it| it.nodes());
                if let Some(number) = nodes.find(|&node| script.op(node) == Op::Integer(from)) {
                    return Err(format!(
                        "{} gives {from} to {}, which may take it as a tactic. Use the tactic's `FAI_` constant there first.",
                        line_of(script, number),
                        quote(&script.file[script.name_span(call)])
                    ));
                }
            }
        }
    }
    Ok(())
}

/// A syntax error may hide a number that has to follow.
fn check_uses_are_readable(script: &ContentScript, name: Ident) -> Result<(), Refusal> {
    for node in script.uses(name) {
        let around = script.declaration_of(node);
        if around.is_none_or(|index| script.declarations[index].has_mistake()) {
            return Err(format!(
                "{} may use this tactic's number, but a syntax error near it hides that. Fix the error first.",
                line_of(script, node)
            ));
        }
    }
    Ok(())
}

fn line_of(script: &ContentScript, node: usize) -> String {
    let line = script.file.line_number(script.span(node).start) + 1;
    format!("Line {line} of {}", file_name(&script.file.path))
}

/// Runs the scripts as they would be afterwards.
fn check_effect(before: &Content, edits: &[Edit], from: i32, to: i32) -> Result<(), Refusal> {
    let after = before.with_edits(edits);
    let wanted = |old: i32| if old == from { to } else { old };
    for (&number, naming) in before.tactics() {
        for (name, _) in &naming.constants {
            let (old, new) = (
                before.number(&name.file, name.span),
                after.number(&name.file, name.span),
            );
            if old == Some(number) && new != Some(wanted(number)) {
                return Err(format!(
                    "{} in {} is worked out from another constant, so its NPCs would get other moves. \
                     Write its value as the plain number {number} first.",
                    quote(name.text()),
                    file_name(&name.file.path)
                ));
            }
        }
    }
    for (old, new) in before.npcs().iter().zip(after.npcs()) {
        if old.tactic.ok().map(wanted) != new.tactic.ok() {
            return Err(format!(
                "{} in {} would get other moves, since its tactic's number doesn't come straight from a `FAI_` constant. \
                 Give it one first.",
                quote(old.name.text()),
                file_name(&old.name.file.path)
            ));
        }
    }
    Ok(())
}

//! Gives a tactic another number, in the Fight AI and in the content scripts. Every NPC keeps its moves, or it is refused.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use crate::daedalus::{Constants, Ident, Program, code_tokens, is_name, key_of};
use crate::gothic::content::{Content, ContentScript};
use crate::gothic::schema::{Lookup, TACTIC_FIELD, TACTIC_LIMIT};
use crate::gothic::{Project, Scope};
use crate::ide::Refusal;
use crate::ide::words::quote;
use crate::text::{Edit, Place, Span, content, file_name};

/// Beside `fight_tactic`, these treat it as more than a name for a tactic.
const BY_SIZE: [&str; 8] = ["<", ">", "<=", ">=", "+", "-", "+=", "-="];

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
                        .map(|head| tree.declarations[head].key.clone()),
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
    let text = script.file.text();
    if !script.names_tactic_field() {
        return Ok(Vec::new());
    }
    // Brackets around a lone value make no difference.
    let code: Vec<_> = code_tokens(text, content(text))
        .filter(|token| !token.is_any(&["(", ")"]))
        .collect();
    let mut values = Vec::new();
    for (index, _) in code
        .iter()
        .enumerate()
        .filter(|(_, token)| token.is(TACTIC_FIELD))
    {
        let before = match &code[..index] {
            [before @ .., _, dot] if dot.is(".") => before,
            before => before,
        };
        let after = &code[index + 1..];
        if before
            .last()
            .into_iter()
            .chain(after.first())
            .any(|token| token.is_any(&BY_SIZE))
        {
            return Err(format!(
                "Line {} of {} depends on how high a tactic's number is, so another number may change what it does.",
                script.file.line_number(code[index].span.start) + 1,
                file_name(&script.file.path)
            ));
        }
        if let [operator, value, end, ..] = after
            && operator.is_any(&["=", "==", "!="])
            && end.is_any(&[";", "}", "{", ",", "&&", "||"])
        {
            values.push(script.file.place(value.span));
        }
        if let [.., start, value, operator] = before
            && operator.is_any(&["==", "!="])
            && start.is_any(&["if", "return", "=", ",", "&&", "||"])
        {
            values.push(script.file.place(value.span));
        }
    }
    Ok(values)
}

/// `setters` are the functions that take a tactic from a variable. A bare number in a call to one may be the tactic.
fn check_calls(scripts: &Content, setters: &FxHashSet<SmolStr>, from: i32) -> Result<(), Refusal> {
    if setters.is_empty() {
        return Ok(());
    }
    for (_, script) in scripts.scripts() {
        crate::cancel::stop_if_cancelled();
        if !setters
            .iter()
            .any(|setter| script.has_word(Ident::of(setter)))
        {
            continue;
        }
        let mut call = None;
        for token in code_tokens(script.file.text(), content(script.file.text())) {
            if token.is_any(&[";", "{"]) {
                call = None;
            } else if token.is_name() && setters.contains(&key_of(token.text)) {
                call = Some(token.text);
            } else if let Some(function) = call
                && token.text.parse() == Ok(from)
            {
                return Err(format!(
                    "Line {} of {} gives {from} to {}, which may take it as a tactic. Use the tactic's `FAI_` constant there first.",
                    script.file.line_number(token.span.start) + 1,
                    file_name(&script.file.path),
                    quote(function)
                ));
            }
        }
    }
    Ok(())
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

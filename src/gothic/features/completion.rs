//! Completion in the Fight AI.

use super::describe;
use super::hover::constant_card;
use super::typing::Typing;
use crate::daedalus::Program;
use crate::gothic::engine::{Id, Instance};
use crate::gothic::schema::*;
use crate::gothic::{FightScript, Project};
use crate::ide::words::count;
use crate::ide::{Card, Completion, Kind, Snippet};
use crate::text::{Span, content};

pub fn completions(project: &Project, script: usize, offset: usize) -> Vec<Completion> {
    let text = project.symbols.scripts[script].file.text();
    let typing = Typing::new(text, content(text), offset);
    let Some(typing) = typing.filter(|typing| !typing.is_in_string) else {
        return Vec::new();
    };
    let parsed = &project.symbols.scripts[script];
    let enclosing = parsed.declaration_before(offset).filter(|&index| {
        let body = parsed.declarations[index].body.as_ref();
        body.is_some_and(|body| {
            body.span.start < offset && (offset < body.span.end || !body.is_closed)
        })
    });
    match enclosing {
        Some(index) => project
            .instance(Id { script, index })
            .map_or_else(Vec::new, |instance| in_body(project, instance, &typing)),
        None if typing.follows(&["("]) => parents(project, typing.word),
        None if typing.before.is_empty() || typing.follows(&[";", "}", "instance"]) => {
            declarations(project, script, &typing)
        }
        None => Vec::new(),
    }
}

fn in_body(project: &Project, instance: &Instance, typing: &Typing) -> Vec<Completion> {
    if typing.follows(&["="]) {
        return moves(project, typing.word);
    }
    let Some(slot) = instance.free_slot() else {
        return Vec::new();
    };
    let explained = |item: Completion| {
        item.explained(
            "next free slot",
            Card::default().note("A move in several slots is picked more often."),
        )
    };
    if typing.follows(&["["]) {
        return vec![explained(Completion::new(
            Kind::Number,
            slot.to_string(),
            typing.word,
            slot.to_string(),
        ))];
    }
    if !typing.follows(&["{", ";", "}"]) || typing.precedes("[") {
        return Vec::new();
    }
    let mut snippet = Snippet::default();
    let usual = project
        .lookup(instance)
        .map_or(SITUATIONS[0].usual_move, |lookup| {
            lookup.situation().usual_move
        });
    push_assignment(project, &mut snippet, slot, usual);
    vec![explained(Completion::new(
        Kind::Key,
        format!("{SLOT_ARRAY}[{slot}]"),
        typing.word,
        snippet,
    ))]
}

fn push_assignment(project: &Project, snippet: &mut Snippet, slot: usize, value: i32) {
    let name = move_constant(value);
    let is_declared = project.symbols.find(&name).is_some();
    snippet
        .push(&format!("{SLOT_ARRAY}[{slot}] = "))
        .stop(&if is_declared { name } else { value.to_string() })
        .push(";");
}

fn moves(project: &Project, word: Span) -> Vec<Completion> {
    let completion = |id: Id| {
        let name = project.symbols.spelling(id);
        let known = Move::of(project.symbols.value(id, 0)?)
            .filter(|_| name.is_ascii() && !name.to_ascii_uppercase().starts_with("MAX_"))?;
        let detail = if known.is_inert(project.game, project.engine) {
            "does nothing"
        } else {
            known.label_in(project.engine)
        };
        Some(
            Completion::new(Kind::Choice, name, word, name.to_owned())
                .explained(detail, constant_card(project, id)),
        )
    };
    project
        .symbols
        .constants()
        .into_iter()
        .filter_map(completion)
        .collect()
}

fn parents(project: &Project, word: Span) -> Vec<Completion> {
    let prototypes = project
        .instances()
        .iter()
        .filter(|instance| project.is_prototype(instance))
        .map(|prototype| prototype.id);
    let names = project
        .symbols
        .class()
        .into_iter()
        .chain(prototypes)
        .map(|id| project.symbols.spelling(id));
    names
        .filter(|name| name.is_ascii())
        .map(|name| Completion::new(Kind::Block, name, word, name.to_owned()))
        .collect()
}

/// The missing situations of the tactic at the cursor, and a whole new tactic.
fn declarations(project: &Project, script: usize, typing: &Typing) -> Vec<Completion> {
    let parsed = &project.symbols.scripts[script];
    let others = project
        .instances_in(script)
        .iter()
        .filter(|instance| project.declaration(instance).name != typing.word);
    let numbered: Vec<_> = others
        .filter_map(|instance| {
            Some((
                project.declaration(instance).span,
                project.lookup(instance)?,
            ))
        })
        .collect();
    let nearest = numbered
        .iter()
        .rfind(|(span, _)| span.start < typing.word.start)
        .or(numbered.first());
    let rows = || {
        (0..SITUATIONS.len()).filter(|&row| SITUATIONS[row].exists(project.game, project.engine))
    };
    let has_keyword = typing.follows(&["instance"]);
    let snippet = |lookups: &[Lookup]| instances(project, parsed, lookups, has_keyword);

    let missing = nearest
        .into_iter()
        .flat_map(|(_, nearest)| rows().map(|row| Lookup { row, ..*nearest }));
    let missing = missing
        .filter(|&lookup| project.find(lookup).is_none())
        .map(|lookup| {
            let docs = Card::new(describe::heading(project, lookup))
                .notes(describe::situation_notes(lookup.situation()));
            let insert = if typing.precedes("(") {
                lookup.to_string().into()
            } else {
                snippet(&[lookup])
            };
            Completion::new(Kind::Situation, lookup.to_string(), typing.word, insert)
                .explained(lookup.situation().when, docs)
        });
    let new_tactic = project
        .free_number([])
        .filter(|&number| project.loads(number))
        .filter(|_| !typing.precedes("("))
        .map(|tactic| {
            let lookups: Vec<_> = rows()
                .filter(|&row| project.asks_for(&SITUATIONS[row]))
                .map(|row| Lookup { row, tactic })
                .collect();
            let docs = Card::default().note(format!(
                "An instance for each situation that {} asks for, as tactic {tactic}.",
                project.engine.title()
            ));
            Completion::new(
                Kind::Group,
                format!("new tactic {tactic}"),
                typing.word,
                snippet(&lookups),
            )
            .explained(count(lookups.len(), "instance"), docs)
            .found_by(format!("{INSTANCE_PREFIX} instance new tactic {tactic}"))
        });
    missing.chain(new_tactic).collect()
}

fn instances(
    project: &Project,
    script: &FightScript,
    lookups: &[Lookup],
    has_keyword: bool,
) -> Snippet {
    let first = script.lookups.iter().position(Option::is_some);
    let keyword = first
        .and_then(|first| script.file[script.declarations[first].span].get(.."instance".len()))
        .unwrap_or("INSTANCE");
    let (end, indent) = (script.file.line_end(), script.indent_unit().unwrap_or("\t"));
    let mut snippet = Snippet::default();
    for (position, lookup) in lookups.iter().enumerate() {
        match position {
            0 if has_keyword => &mut snippet,
            0 => snippet.push(keyword).push(" "),
            _ => snippet.push(end).push(end).push(keyword).push(" "),
        }
        .push(&format!("{lookup} ({CLASS}){end}{{{end}{indent}"));
        push_assignment(project, &mut snippet, 0, lookup.situation().usual_move);
        snippet.push(end).push("};");
    }
    snippet
}

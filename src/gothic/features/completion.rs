use std::sync::Arc;

use super::describe;
use super::hover::constant_card;
use crate::daedalus::{Token, TokenKind, tokens};
use crate::gothic::engine::{Id, Instance};
use crate::gothic::schema::*;
use crate::gothic::{FightScript, Project};
use crate::ide::words::count;
use crate::ide::{Card, Completion, Kind, Snippet};
use crate::text::{Source, Span};

/// The word being typed and the tokens before it, which hold up where the tree doesn't.
struct Cursor<'a> {
    word: Span,
    /// The nearest first.
    before: [Option<Token<'a>>; 2],
    after: Option<Token<'a>>,
}

impl<'a> Cursor<'a> {
    /// Nothing within a comment or a string.
    fn new(text: &'a str, offset: usize) -> Option<Self> {
        let mut cursor = Self {
            word: Span::at(offset),
            before: [None; 2],
            after: None,
        };
        for token in tokens(text) {
            let line_end = || {
                text[token.span.end..]
                    .find(['\r', '\n'])
                    .map_or(text.len(), |at| token.span.end + at)
            };
            let end = if token.text.starts_with("//") {
                line_end() + 1
            } else {
                token.span.end
            };
            match token.kind {
                TokenKind::Name | TokenKind::Integer if token.span.touches(offset) => {
                    cursor.word = token.span
                }
                TokenKind::Comment if token.span.start >= offset || end <= offset => {}
                _ if token.span.start >= offset => {
                    return Some(Self {
                        after: Some(token),
                        ..cursor
                    });
                }
                TokenKind::Comment | TokenKind::Unclosed => return None,
                _ if offset < end => return None,
                _ => cursor.before = [Some(token), cursor.before[0]],
            }
        }
        Some(cursor)
    }

    fn follows(&self, texts: &[&str]) -> bool {
        self.before[0].is_some_and(|token| token.is_any(texts))
    }

    fn precedes(&self, text: &str) -> bool {
        self.after.is_some_and(|token| token.is(text))
    }
}

pub fn completions(project: &Project, file: &Arc<Source>, offset: usize) -> Vec<Completion> {
    let Some(cursor) = Cursor::new(file.text(), offset) else {
        return Vec::new();
    };
    let Some(script) = project.symbols.script_of(file) else {
        let is_tactic = cursor.follows(&["=", "==", "!="])
            && cursor.before[1].is_some_and(|field| field.is(TACTIC_FIELD));
        return if is_tactic {
            tactic_constants(project, cursor.word)
        } else {
            Vec::new()
        };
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
            .map_or_else(Vec::new, |instance| in_body(project, instance, &cursor)),
        None if cursor.follows(&["("]) => parents(project, cursor.word),
        None if cursor.before[0].is_none() || cursor.follows(&[";", "}", "instance"]) => {
            declarations(project, script, &cursor)
        }
        None => Vec::new(),
    }
}

fn in_body(project: &Project, instance: &Instance, cursor: &Cursor) -> Vec<Completion> {
    if cursor.follows(&["="]) {
        return moves(project, cursor.word);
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
    if cursor.follows(&["["]) {
        return vec![explained(Completion::new(
            Kind::Number,
            slot.to_string(),
            cursor.word,
            slot.to_string(),
        ))];
    }
    if !cursor.follows(&["{", ";", "}"]) || cursor.precedes("[") {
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
        cursor.word,
        snippet,
    ))]
}

fn push_assignment(project: &Project, snippet: &mut Snippet, slot: usize, value: i32) {
    let name = move_constant(value);
    let is_declared = project.symbols.get(&name).is_some();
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
fn declarations(project: &Project, script: usize, cursor: &Cursor) -> Vec<Completion> {
    let parsed = &project.symbols.scripts[script];
    let others = project
        .instances_in(script)
        .iter()
        .filter(|instance| project.declaration(instance).name.span != cursor.word);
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
        .rfind(|(span, _)| span.start < cursor.word.start)
        .or(numbered.first());
    let rows = || {
        (0..SITUATIONS.len()).filter(|&row| SITUATIONS[row].exists(project.game, project.engine))
    };
    let has_keyword = cursor.follows(&["instance"]);
    let snippet = |lookups: &[Lookup]| instances(project, parsed, lookups, has_keyword);

    let missing = nearest
        .into_iter()
        .flat_map(|(_, nearest)| rows().map(|row| Lookup { row, ..*nearest }));
    let missing = missing
        .filter(|&lookup| project.find(lookup).is_none())
        .map(|lookup| {
            let docs = Card::new(describe::heading(project, lookup))
                .notes(describe::situation_notes(lookup.situation()));
            let insert = if cursor.precedes("(") {
                lookup.to_string().into()
            } else {
                snippet(&[lookup])
            };
            Completion::new(Kind::Situation, lookup.to_string(), cursor.word, insert)
                .explained(lookup.situation().when, docs)
        });
    let new_tactic = project
        .free_number([])
        .filter(|&number| project.loads(number))
        .filter(|_| !cursor.precedes("("))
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
                cursor.word,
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

fn tactic_constants(project: &Project, word: Span) -> Vec<Completion> {
    let completions = project.content.tactics().keys().flat_map(|&number| {
        project
            .content
            .names(number)
            .filter(|name| name.is_ascii())
            .map(move |name| {
                Completion::new(Kind::Constant, name, word, name.to_owned()).explained(
                    format!("tactic {number}"),
                    describe::tactic_card(project, number),
                )
            })
    });
    completions.collect()
}

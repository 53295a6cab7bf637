//! Instances by tactic and in priority order, for the outline and for folding.

use crate::daedalus::{Program, TokenKind, tokens};
use std::collections::BTreeMap;

use super::describe;
use super::script::symbols::kind_of;
use crate::gothic::Project;
use crate::gothic::engine::Id;
use crate::ide::Symbol;
use crate::ide::words::{count, short_list};
use crate::text::Span;

pub fn outline(project: &Project, script: usize) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    let mut tactics = BTreeMap::<_, Vec<_>>::new();
    for (index, declaration) in project.symbols.scripts[script]
        .declarations
        .iter()
        .enumerate()
    {
        let id = Id { script, index };
        let instance = project.instance(id);
        let value = || {
            project
                .symbols
                .value(id, 0)
                .filter(|_| project.symbols.tree(script).size(declaration).is_none())
                .map(|value| value.to_string())
        };
        let symbol = Symbol {
            name: project.symbols.spelling(id).into(),
            detail: instance
                .map(|instance| describe::summary(project, instance))
                .or_else(value)
                .unwrap_or_default(),
            kind: kind_of(declaration.kind),
            span: declaration.span,
            selection: declaration.name,
            children: Vec::new(),
        };
        match instance.and_then(|instance| project.lookup(instance)) {
            Some(lookup) => tactics
                .entry(lookup.tactic)
                .or_default()
                .push((lookup.row, symbol)),
            None => symbols.push(symbol),
        }
    }
    for (number, mut members) in tactics {
        members.sort_by_key(|&(row, _)| row);
        let users =
            Some(short_list(project.content.users(number))).filter(|users| !users.is_empty());
        let detail = count(members.len(), "situation")
            + &users
                .map(|users| format!(", used by {users}"))
                .unwrap_or_default();
        symbols.extend(Symbol::group(
            project.title(number),
            detail,
            members.into_iter().map(|(_, symbol)| symbol).collect(),
        ));
    }
    symbols
}

/// Each declaration, each block comment, and each run of instances of one tactic.
pub fn folds(project: &Project, script: usize) -> Vec<Span> {
    let parsed = &project.symbols.scripts[script];
    let tactics = parsed
        .lookups
        .iter()
        .map(|lookup| lookup.map(|lookup| lookup.tactic));
    let numbered: Vec<_> = parsed
        .declarations
        .iter()
        .map(|declaration| declaration.span)
        .zip(tactics)
        .collect();
    let runs = numbered
        .chunk_by(|(_, a), (_, b)| a.is_some() && a == b)
        .filter(|run| run.len() > 1);
    // Editors keep one fold a line, so a run folds from its first name and a body from its brace.
    let runs = runs.map(|run| run[0].0.cover(run[run.len() - 1].0));
    let comments = tokens(parsed.file.text()).filter(|it| it.kind == TokenKind::Comment);
    let bodies = parsed
        .declarations
        .iter()
        .map(|declaration| match &declaration.body {
            Some(body) => Span::new(body.span.start, declaration.span.end),
            None => declaration.span,
        });
    bodies
        .chain(runs)
        .chain(comments.map(|comment| comment.span))
        .collect()
}

//! The declarations of the content scripts, for the outline and for the search by name.

use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::hover::constant_value;
use crate::cancel::stop_if_cancelled;
use crate::daedalus::{Constants, DeclarationKind, Id, Program};
use crate::gothic::content::{Content, ContentScript};
use crate::ide::words::visible;
use crate::ide::{Kind, Query, Rank, Symbol};
use crate::limits::NAMES_PER_SEARCH;
use crate::text::Source;

const NAME_WIDTH: usize = 60;

pub fn kind_of(kind: DeclarationKind) -> Kind {
    match kind {
        DeclarationKind::Constant | DeclarationKind::Variable => Kind::Constant,
        DeclarationKind::Function => Kind::Function,
        DeclarationKind::Class | DeclarationKind::Prototype => Kind::Block,
        DeclarationKind::Instance => Kind::Situation,
    }
}

fn symbol(content: &Content, id: Id, detail: String) -> Symbol {
    let head = content.declaration(id);
    Symbol {
        name: content.declared_name(id).text().into(),
        detail,
        kind: kind_of(head.kind),
        span: head.span,
        selection: head.name,
        children: Vec::new(),
    }
}

/// The names that players see, of NPCs and items.
fn shown_names(content: &Content, is_wanted: impl Fn(Id, &str) -> bool) -> FxHashMap<Id, String> {
    let (npcs, items) = (content.npcs(), content.all_items());
    let of_npcs = npcs.iter().map(|npc| (npc.id, &npc.display_name));
    let of_items = items.iter().map(|item| (item.id, &item.display_name));
    let mut names = FxHashMap::default();
    for (id, name) in of_npcs.chain(of_items) {
        if let Ok(Some(name)) = name
            && is_wanted(id, name)
        {
            names.insert(id, visible(name, NAME_WIDTH));
        }
    }
    names
}

pub fn outline(content: &Content, script: usize) -> Vec<Symbol> {
    let tree = content.tree(script);
    let mut shown = shown_names(content, |id, _| id.script == script);
    let mut constants = Constants::new(content);
    let mut symbols = Vec::new();
    for (index, head) in tree.declarations.iter().enumerate() {
        stop_if_cancelled();
        let id = Id { script, index };
        let value = constant_value(content, &mut constants, id).map(|value| value.to_string());
        let mut symbol = symbol(content, id, shown.remove(&id).or(value).unwrap_or_default());
        if head.kind == DeclarationKind::Class {
            for field in tree.locals(head) {
                symbol.children.push(Symbol {
                    name: tree.file[field.name].into(),
                    detail: field.type_name.map_or("", |it| tree.spelling(it)).into(),
                    kind: Kind::Key,
                    span: field.span,
                    selection: field.name,
                    children: Vec::new(),
                });
            }
        }
        symbols.push(symbol);
    }
    symbols
}

/// Those of the declarations in `scripts` whose own names fit best, the best first.
fn ranked<'a>(
    scripts: impl Iterator<Item = (usize, &'a ContentScript)>,
    query: &Query,
    most: usize,
) -> Vec<(Rank, Id)> {
    let mut best = BinaryHeap::new();
    for (script, text) in scripts {
        stop_if_cancelled();
        for (index, head) in text.declarations.iter().enumerate() {
            let Some(found) = query.rank(&head.key).map(|it| (it, Id { script, index })) else {
                continue;
            };
            if best.len() < most {
                best.push(found);
            } else if let Some(mut worst) = best.peek_mut()
                && found < *worst
            {
                *worst = found;
            }
        }
    }
    best.into_sorted_vec()
}

/// Of a name that is declared twice, only the declaration that counts.
pub fn best_matches(content: &Content, query: &Query, most: usize) -> Vec<Id> {
    let ids = ranked(content.scripts(), query, most).into_iter();
    ids.map(|(_, id)| id)
        .filter(|&id| content.counts(id))
        .collect()
}

/// By the name in the scripts, or by the one that players see.
pub fn search(content: &Content, query: &Query) -> Vec<(Arc<Source>, Symbol)> {
    let can_be_shown = |script| !content.tree(script).file.is_compiled;
    let scripts = content.scripts().filter(|&(it, _)| can_be_shown(it));
    let mut ranked = ranked(scripts, query, NAMES_PER_SEARCH);
    let to_beat = ranked.get(NAMES_PER_SEARCH - 1).map(|&(rank, _)| rank);
    let own_rank = |id: Id| query.rank(&content.declaration(id).key);
    let shown = shown_names(content, |id, name| {
        query.rank(name).is_some_and(|rank| {
            to_beat.is_none_or(|worst| rank <= worst)
                && own_rank(id).is_none_or(|own| rank < own)
                && can_be_shown(id.script)
        })
    });
    ranked.retain(|(_, id)| !shown.contains_key(id));
    for (&id, name) in &shown {
        ranked.extend(query.rank(name).map(|rank| (rank, id)));
    }
    ranked.sort_unstable();
    ranked.truncate(NAMES_PER_SEARCH);
    let mut found = Vec::new();
    for (_, id) in ranked {
        let mut symbol = symbol(content, id, String::new());
        // Editors drop a symbol whose name lacks the typed letters.
        if let Some(name) = shown.get(&id).filter(|_| own_rank(id).is_none()) {
            symbol.name += &format!(" ({name})");
        }
        found.push((content.tree(id.script).file.clone(), symbol));
    }
    found
}

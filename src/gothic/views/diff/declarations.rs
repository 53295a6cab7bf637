//! The declarations of the content scripts whose tokens differ. Comments, spacing and the letter case of names don't count.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::daedalus::{Id, Ident, Program, Script, Token, TokenKind, code_tokens, key_of};
use crate::gothic::compiled::NormalForms;
use crate::gothic::content::Content;
use crate::text::{Span, content, file_name};

pub struct ChangedDeclarations {
    /// By name in upper case: how it is spelt, and its place in compile order. New and removed ones are among them.
    changed: FxHashMap<SmolStr, (String, Id)>,
    /// The scripts that differ between their declarations, as those in a dialect may.
    files: Vec<String>,
}

impl ChangedDeclarations {
    pub fn between(both: [&Content; 2]) -> Self {
        let mut changed = FxHashMap::default();
        let mut comparer = Comparer {
            both,
            bodies: FxHashMap::default(),
            forms: both.map(|content| NormalForms::new(content)),
        };
        let mut note = |content: &Content, id| {
            let key = &content.declaration(id).key;
            let is_in_namespace = key.contains(':');
            let name = if is_in_namespace {
                key
            } else {
                content.spelling(id)
            };
            changed.insert(key.clone(), (name.to_owned(), id));
        };
        let [old, new] = both;
        for (id, name) in counting(old) {
            if declarations_of(new, name).is_empty() {
                note(old, id);
            }
        }
        for (id, name) in counting(new) {
            if !comparer.are_same(&declarations_of(old, name), &declarations_of(new, name)) {
                note(new, id);
            }
        }
        Self {
            changed,
            files: changed_between_declarations(both),
        }
    }

    /// `key` is a name in upper case.
    pub fn has(&self, key: &str) -> bool {
        self.changed.contains_key(key)
    }

    pub fn spelling<'a>(&'a self, key: &'a str) -> &'a str {
        self.changed.get(key).map_or(key, |(name, _)| name)
    }

    /// The names of those that aren't `named`, in compile order, and then those of the files.
    pub fn others(&self, is_named: impl Fn(&str) -> bool) -> Vec<String> {
        let others = self.changed.iter().filter(|(key, _)| !is_named(key));
        let mut others: Vec<_> = others.map(|(_, (name, id))| (id, name)).collect();
        others.sort_unstable();
        let names = others.into_iter().map(|(_, name)| name);
        names.chain(&self.files).cloned().collect()
    }
}

/// One declaration for each name of the project's scripts.
fn counting(content: &Content) -> impl Iterator<Item = (Id, Ident)> {
    let all = content.names.declarations();
    all.filter(|&(id, _)| !id.is_built_in() && content.counts(id))
        .map(|(id, it)| (id, it.ident))
}

/// A patch or a dialect may declare a name several times.
fn declarations_of(content: &Content, name: Ident) -> SmallVec<[Id; 1]> {
    match content.versions(name) {
        [] => SmallVec::from_iter(content.look_up(name).filter(|id| !id.is_built_in())),
        versions => versions.into(),
    }
}

struct Comparer<'a> {
    both: [&'a Content; 2],
    /// What was found for the part that names share which are declared together.
    bodies: FxHashMap<[(usize, Span); 2], bool>,
    forms: [NormalForms<'a>; 2],
}

impl Comparer<'_> {
    /// Declaring a name again with the same words changes nothing.
    fn are_same(&mut self, old: &[Id], new: &[Id]) -> bool {
        let (mut old, mut new) = (old.iter().copied(), new.iter().copied());
        let (Some(mut before), Some(mut after)) = (old.next(), new.next()) else {
            return false;
        };
        while self.is_same([before, after]) {
            match (old.next(), new.next()) {
                (None, None) => return true,
                (next_old, next_new) => {
                    before = next_old.unwrap_or(before);
                    after = next_new.unwrap_or(after);
                }
            }
        }
        false
    }

    fn is_same(&mut self, ids: [Id; 2]) -> bool {
        let trees = [0, 1].map(|side| self.both[side].tree(ids[side].script));
        let [before, after] = &mut self.forms;
        match trees.map(|tree| tree.file.is_compiled) {
            [true, false] => return before.is_compiled_from(ids[0], after, ids[1]),
            [false, true] => return after.is_compiled_from(ids[1], before, ids[0]),
            _ => {}
        }
        let [old, new] = [0, 1].map(|side| parts(trees[side], ids[side].index));
        let texts = trees.map(|tree| tree.file.text());
        let is_same = |before, after| have_same_tokens([(texts[0], before), (texts[1], after)]);
        let shared = [(ids[0].script, old.shared), (ids[1].script, new.shared)];
        is_same(old.opening, new.opening)
            && is_same(old.own, new.own)
            && *self
                .bodies
                .entry(shared)
                .or_insert_with(|| is_same(old.shared, new.shared))
    }
}

/// Several names may be declared together.
struct Parts {
    /// What stands before the first name.
    opening: Span,
    /// This name, with its size and its value.
    own: Span,
    /// What follows the last name of instances.
    shared: Span,
}

fn parts(tree: &Script, index: usize) -> Parts {
    let (heads, head) = (&tree.declarations, &tree.declarations[index]);
    let first = heads.partition_point(|other| other.span.start < head.span.start);
    let last = heads.partition_point(|other| other.span.start <= head.span.start) - 1;
    let opening = Span::new(head.span.start, heads[first].name.start);
    if head.kind.has_parent() {
        let (own, shared) = (head.name, Span::new(heads[last].name.end, head.span.end));
        return Parts {
            opening,
            own,
            shared,
        };
    }
    let end = if index < last {
        heads[index + 1].name.start
    } else {
        head.span.end
    };
    let (own, shared) = (Span::new(head.name.start, end), Span::at(end));
    Parts {
        opening,
        own,
        shared,
    }
}

fn have_same_tokens([(old, before), (new, after)]: [(&str, Span); 2]) -> bool {
    old[before] == new[after] || are_same_tokens(code_tokens(old, before), code_tokens(new, after))
}

pub fn are_same_tokens<'a>(
    old: impl IntoIterator<Item = Token<'a>>,
    new: impl IntoIterator<Item = Token<'a>>,
) -> bool {
    let mut new = new.into_iter();
    let is_next = |ours: Token| {
        new.next()
            .is_some_and(|theirs| ours.text == theirs.text || meaning(ours) == meaning(theirs))
    };
    old.into_iter().all(is_next) && new.next().is_none()
}

/// Letter case counts only in a string.
pub fn meaning(token: Token) -> SmolStr {
    match token.kind {
        TokenKind::String => token.text.into(),
        _ => key_of(token.text),
    }
}

fn changed_between_declarations(both: [&Content; 2]) -> Vec<String> {
    let [mut old, new] = both.map(|content| {
        let mut files = BTreeMap::<_, (String, Vec<Token>)>::new();
        for (_, script) in content.scripts() {
            let mut tokens = tokens_between(script);
            if !tokens.is_empty() {
                let name = file_name(&script.file.path);
                let entry = files.entry(key_of(&name));
                entry
                    .or_insert((name.into(), Vec::new()))
                    .1
                    .append(&mut tokens);
            }
        }
        files
    });
    let mut names = Vec::new();
    for (key, (name, after)) in new {
        let (_, before) = old.remove(&key).unwrap_or_default();
        if !are_same_tokens(before, after) {
            names.push(name);
        }
    }
    names.extend(old.into_values().map(|(name, _)| name));
    names
}

fn tokens_between(tree: &Script) -> Vec<Token<'_>> {
    let text = tree.file.text();
    let (mut tokens, whole) = (Vec::new(), content(text));
    let mut start = whole.start;
    let spans = tree.declarations.iter().map(|head| head.span);
    for span in spans.chain([Span::at(whole.end)]) {
        if start < span.start {
            tokens.extend(code_tokens(text, Span::new(start, span.start)));
        }
        start = span.end;
    }
    tokens
}

//! What stands under the cursor.

use crate::gothic::Project;
use crate::gothic::engine::{Id, Instance};
use crate::gothic::syntax::{Name, SrcEntry, Token, TokenKind, tokens};
use crate::text::{Source, Span};

pub enum Target<'a> {
    /// The name in an instance's declaration.
    Instance(&'a Instance),
    /// Any other global name, declared or used.
    Symbol(Id),
    /// The class's array of slots.
    SlotArray,
    /// In a content script, a constant or a literal that stands for a tactic.
    Tactic(i32),
    Include(&'a SrcEntry),
}

pub fn target_at<'a>(
    project: &'a Project,
    file: &Source,
    offset: usize,
) -> Option<(Span, Target<'a>)> {
    if let Some(script) = project.symbols.script_of(file) {
        return in_script(project, script, offset);
    }
    if let Some(list) = project.lists.iter().find(|list| list.file.key == file.key) {
        return list
            .entries
            .iter()
            .find(|entry| entry.span.touches(offset))
            .map(|entry| (entry.span, Target::Include(entry)));
    }
    let skim = project
        .content
        .skims
        .iter()
        .find(|skim| skim.file.key == file.key)?;
    let declared = skim.constants.iter().map(|constant| constant.name.span);
    let mut spans = declared
        .chain(skim.mentions.iter().copied())
        .chain(skim.assignments.iter().map(|given| given.value));
    let span = spans.find(|span| span.touches(offset))?;
    Some((
        span,
        Target::Tactic(project.content.number(&skim.file, span)?),
    ))
}

fn in_script(project: &Project, script: usize, offset: usize) -> Option<(Span, Target<'_>)> {
    let own = &project.symbols.scripts[script];
    let last = own.declaration_before(offset)?;
    let around = own.declarations[last].span;
    // Only this declaration is read, so the cost doesn't grow with the file.
    let token = names(&own.file[around])
        .map(|token| shifted(token, around.start))
        .find(|token| token.span.touches(offset))?;
    let siblings = (0..=last)
        .rev()
        .take_while(|&index| own.declarations[index].span == around);
    let declared = siblings
        .into_iter()
        .find(|&index| own.declarations[index].name.span == token.span)
        .map(|index| Id { script, index });
    let key = Name::key(token.text);
    let target = match declared {
        Some(id) => project
            .instance(id)
            .filter(|instance| !project.is_prototype(instance))
            .map_or(Target::Symbol(id), Target::Instance),
        None if project
            .symbols
            .slot_array()
            .is_some_and(|(_, array)| array.name.key == key) =>
        {
            Target::SlotArray
        }
        None if own.declarations[last].local(&key).is_some() => return None,
        None => Target::Symbol(project.symbols.get(&key)?),
    };
    Some((token.span, target))
}

fn shifted(token: Token, by: usize) -> Token {
    Token {
        span: Span::new(token.span.start + by, token.span.end + by),
        ..token
    }
}

/// The names in a text, but for members after a dot. By token, so those in half-typed statements count too.
pub fn names(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut follows_dot = false;
    let code = tokens(text).filter(|token| token.kind != TokenKind::Comment);
    code.filter(move |token| !std::mem::replace(&mut follows_dot, token.is(".")) && token.is_name())
}

//! What stands under the cursor.

use std::sync::Arc;

use super::script::externals::External;
use super::script::navigation::model_name_at;
use crate::daedalus::{Assignment, Name, Named, Program, Resolver, SrcEntry, Token, tokens};
use crate::gothic::Project;
use crate::gothic::content::Content;
use crate::gothic::engine::{Id, Instance, Write};
use crate::gothic::npcs::Npc;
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
    /// In a content script, the name of an NPC or of a prototype for NPCs.
    Npc(Arc<Npc>),
    /// In a content script, any other name that a script declares.
    Name(Named),
    External(&'static External),
    /// In a content script, a string such as "Wolf.mds".
    Model,
    Include(&'a SrcEntry),
}

pub fn target_at<'a>(
    project: &'a Project,
    file: &Source,
    offset: usize,
) -> Option<(Span, Target<'a>)> {
    if let Some(script) = project.symbols.script_of(&file.key) {
        return in_script(project, script, offset);
    }
    if let Some(list) = project.lists.iter().find(|list| list.file.key == file.key) {
        return list
            .entries
            .iter()
            .find(|entry| entry.span.touches(offset))
            .map(|entry| (entry.span, Target::Include(entry)));
    }
    let position = project.content.position(&file.key)?;
    tactic_at(project, position, offset).or_else(|| in_content(&project.content, position, offset))
}

fn in_content(content: &Content, script: usize, offset: usize) -> Option<(Span, Target<'_>)> {
    let Some(name) = content.outline(script).name_at(offset) else {
        return Some((model_name_at(content, script, offset)?, Target::Model));
    };
    let target = match Resolver::new(content).resolve(script, &name) {
        Some(named @ Named::Global(id)) => {
            content.npc_at(id).map_or(Target::Name(named), Target::Npc)
        }
        Some(named) => Target::Name(named),
        None => Target::External(External::named(name.text)?),
    };
    Some((name.span, target))
}

fn tactic_at(project: &Project, position: usize, offset: usize) -> Option<(Span, Target<'_>)> {
    let script = project.content.script(position);
    let words = script.tactic_words();
    let declared = words
        .constants
        .iter()
        .map(|&head| script.outline().heads[head].name);
    let given = words.assignments.iter().map(|given| given.value);
    let span = declared
        .chain(words.mentions.iter().copied())
        .chain(given)
        .find(|span| span.touches(offset))?;
    Some((
        span,
        Target::Tactic(project.content.number(&script.file, span)?),
    ))
}

fn in_script(project: &Project, script: usize, offset: usize) -> Option<(Span, Target<'_>)> {
    let parsed = &project.symbols.scripts[script];
    let last = parsed.declaration_before(offset)?;
    let around = parsed.declarations[last].span;
    // Only this declaration is read, so the cost doesn't grow with the file.
    let token = names(&parsed.file[around])
        .map(|token| shifted(token, around.start))
        .find(|token| token.span.touches(offset))?;
    let siblings = (0..=last)
        .rev()
        .take_while(|&index| parsed.declarations[index].span == around);
    let declared = siblings
        .into_iter()
        .find(|&index| parsed.declarations[index].name.span == token.span)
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
        None if parsed.declarations[last].local(&key).is_some() => return None,
        None => Target::Symbol(project.symbols.get(&key)?),
    };
    Some((token.span, target))
}

/// In a Fight-AI script, the assignment at `offset` and what it does.
pub fn assignment_at(
    project: &Project,
    script: usize,
    offset: usize,
) -> Option<(&Instance, &Assignment, &Write)> {
    let text = &project.symbols.scripts[script];
    let start = text.declarations[text.declaration_before(offset)?]
        .span
        .start;
    // Of instances that share a body, the first has its writes.
    let index = text
        .declarations
        .partition_point(|other| other.span.start < start);
    let instance = project.instance(Id { script, index })?;
    let (assignment, write) = project
        .writes(instance)
        .find(|(assignment, _)| assignment.span.touches(offset))?;
    Some((instance, assignment, write))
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
    let code = tokens(text).filter(Token::is_code);
    code.filter(move |token| !std::mem::replace(&mut follows_dot, token.is(".")) && token.is_name())
}

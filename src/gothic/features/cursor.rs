//! What stands under the cursor.

use std::sync::Arc;

use super::script::navigation::model_name_at;
use crate::daedalus::{Assignment, External, Ident, Named, Program, SrcEntry};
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
    if let Some(list) = project.list(&file.key) {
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
    let Some(name) = content.tree(script).word_at(offset) else {
        return Some((model_name_at(content, script, offset)?, Target::Model));
    };
    let target = match Named::at(content, script, name.span) {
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
    let words = &script.tactic_words;
    let declared = words
        .constants
        .iter()
        .map(|&head| script.declarations[head].name);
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
    let symbols = &project.symbols;
    let word = symbols.tree(script).word_at(offset)?;
    let is_slot_array = || {
        symbols
            .slot_array()
            .is_some_and(|(_, it)| it.ident == Ident::of(word.text))
    };
    let target = match Named::at(symbols, script, word.span) {
        Some(Named::Global(id)) => {
            let is_declared_here = id.script == script && symbols.declaration(id).name == word.span;
            let instance = project
                .instance(id)
                .filter(|it| is_declared_here && !project.is_prototype(it));
            instance.map_or(Target::Symbol(id), Target::Instance)
        }
        Some(Named::Local(..)) => return None,
        _ if is_slot_array() => Target::SlotArray,
        Some(Named::Field(..)) => return None,
        None => Target::External(External::named(word.text)?),
    };
    Some((word.span, target))
}

/// In a Fight-AI script, the assignment at `offset` and what it does.
pub fn assignment_at(
    project: &Project,
    script: usize,
    offset: usize,
) -> Option<(&Instance, Assignment, &Write)> {
    // Of instances that share a body, the first has its writes.
    let index = project.symbols.tree(script).declaration_before(offset)?;
    let instance = project.instance(Id { script, index })?;
    let (assignment, write) = project
        .writes(instance)
        .find(|(assignment, _)| assignment.span.touches(offset))?;
    Some((instance, assignment, write))
}

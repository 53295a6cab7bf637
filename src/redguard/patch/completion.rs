//! Completion in a patch. It also works on a line that has no indent yet, which the manager would drop.

use super::edits::{INDENT, LONGEST_NAME};
use super::stack::Stack;
use super::syntax::{COMBAT_NAME, PatchFile};
use crate::ide::{Card, Completion, Kind, Snippet};
use crate::redguard::Standing;
use crate::redguard::features::completion::{self, Cursor};
use crate::redguard::features::describe;
use crate::redguard::rules::edits::spaced_like;
use crate::redguard::syntax::{Code, Section, entry_at, parse_line};
use crate::text::Span;

pub fn completions(stack: &Stack, own: usize, offset: usize) -> Vec<Completion> {
    let patch = &stack.layers.all[own].patch;
    let (file, line) = (&patch.file, patch.file.line(offset));
    if !is_for_combat(patch, line) {
        return Vec::from_iter(file_name(patch, line));
    }
    let cursor = Cursor {
        file,
        offset,
        section: section_at(stack, patch, line),
        equals: equals(patch),
    };
    let mut items = completion::completions(stack.combat(), &cursor);
    if let Some(span) = cursor
        .room_for_header()
        .filter(|span| !span.is_empty() || cursor.section.is_none())
    {
        items.extend(sections_to_change(stack, own, &cursor, span));
    }
    for item in items
        .iter_mut()
        .filter(|item| item.replaces.start == line.start)
    {
        item.insert = std::mem::take(&mut item.insert).indented(INDENT);
    }
    items
}

/// Whether the last file that is named above a line is COMBAT.INI, and the line itself names none.
fn is_for_combat(patch: &PatchFile, line: Span) -> bool {
    let mut named = patch.blocks.iter().filter(|block| block.target.is_some());
    let block = named.rfind(|block| block.name.is_some_and(|name| name.start <= line.start));
    block.is_some_and(|block| block.is_for_combat() && block.name != Some(line))
}

/// On a line that is empty, or has the start of that name.
fn file_name(patch: &PatchFile, line: Span) -> Option<Completion> {
    let typed = patch.file[line].trim().to_ascii_uppercase();
    if !COMBAT_NAME.starts_with(&typed) || patch.combat_name() == Some(line) {
        return None;
    }
    // On the first line, the mark would count as a part of the name.
    let follows_mark = patch.has_byte_order_mark && patch.file.line_number(line.start) == 0;
    let line_end = patch.file.line_end();
    let mut insert = Snippet::default();
    insert.push(if follows_mark { line_end } else { "" });
    insert.push(COMBAT_NAME).push(line_end).push(INDENT);
    let item = Completion::new(Kind::Group, COMBAT_NAME, line, insert);
    Some(
        item.explained("the file to change", Card::default())
            .followed_by_more(),
    )
}

/// The patch's own version of the section that a line is in. Nothing for a header that the manager drops.
fn section_at<'a>(stack: &'a Stack, patch: &PatchFile, line: Span) -> Option<&'a Section> {
    let text = patch.file.text();
    let part_start = patch
        .blocks
        .iter()
        .filter(|block| block.is_for_combat())
        .filter_map(|block| block.name);
    let part_start = part_start
        .take_while(|name| name.start < line.start)
        .last()?
        .start;
    let headers = patch.sections().map(|section| section.header);
    let header = headers
        .take_while(|header| header.start <= line.start)
        .last()?;
    let is_header = matches!(parse_line(text, line).0, Code::Header(_));
    if header.start < part_start || (is_header && header != line) {
        return None;
    }
    let offset = stack
        .map
        .lines_of(&patch.file)
        .to_merged(header.trim(text).start)?;
    stack.combat().ini.section_at(offset)
}

/// As the patch's first value has it, or else as the manager's own files do.
fn equals(patch: &PatchFile) -> &'static str {
    let text = patch.file.text();
    let lines = patch.sections().flat_map(|section| &section.lines);
    let mut entries = lines.filter_map(|&line| entry_at(text, line));
    let first = entries.find(|entry| !entry.value.is_empty());
    first.map_or(" = ", |entry| spaced_like(text, &entry))
}

/// The headers of the original and of earlier mods that the patch doesn't have yet, spelt as the manager wants them.
fn sections_to_change(stack: &Stack, own: usize, cursor: &Cursor, span: Span) -> Vec<Completion> {
    let (combat, mut items) = (stack.combat(), Vec::new());
    let line_start = format!(
        "{}{}",
        cursor.file.line_end(),
        cursor.file.indent(span.start)
    );
    for section in stack.final_sections() {
        let (Some(id), header) = (section.id(), combat.text(section.header.span)) else {
            continue;
        };
        let is_there = stack
            .addition_of(section)
            .is_none_or(|addition| addition.layer < own);
        let is_usable =
            combat.standing(section) != Standing::Repeat && header.len() <= LONGEST_NAME;
        if is_there && is_usable && stack.changes_by(own, section).is_empty() {
            let mut insert = Snippet::default();
            insert.push(header).push(&line_start);
            let summary = describe::summary(combat, section);
            let item = Completion::new(Kind::Block, header, span, insert)
                .found_by(cursor.header_filter(span, id, &summary))
                .explained(summary, Card::default());
            items.push(item.followed_by_more());
        }
    }
    items
}

//! Edits to a COMBAT.INI that follow its spacing.

use crate::redguard::Combat;
use crate::redguard::schema::{Key, SectionId};
use crate::redguard::syntax::{Entry, Form, Section};
use crate::text::{BLANKS, Edit};

/// A longer indent is an accident, and copying it into every fix would cost much memory.
pub const LONGEST_INDENT: usize = 16;

/// The indent of the line whose text starts at `offset`.
pub fn indent_at(combat: &Combat, offset: usize) -> &str {
    let before = &combat.file().text()[..offset];
    let blanks = before
        .chars()
        .rev()
        .take(LONGEST_INDENT)
        .take_while(|c| BLANKS.contains(c));
    &before[offset - blanks.count()..]
}

/// `=`, with the blanks that an entry with a value has around it.
pub fn spaced_like(text: &str, entry: &Entry) -> &'static str {
    let between = &text[entry.key.end..entry.value.start];
    match (between.starts_with(BLANKS), between.ends_with(BLANKS)) {
        (true, true) => " = ",
        (true, false) => " =",
        (false, true) => "= ",
        (false, false) => "=",
    }
}

/// An entry to copy the spacing from: the section's own, or else the file's first.
fn model<'a>(combat: &'a Combat, section: Option<&'a Section>) -> Option<&'a Entry> {
    let author = section.and_then(|section| combat.author(section.header.span));
    let sections = section
        .into_iter()
        .chain(combat.ini.sections.iter().take(8));
    let mut entries = sections
        .flat_map(|section| &section.fields)
        .filter(|entry| entry.form != Form::Empty);
    entries
        .clone()
        .find(|entry| combat.author(entry.key) == author)
        .or_else(|| entries.next())
}

/// `=`, with the blanks that the neighbours have.
pub fn equals(combat: &Combat, section: Option<&Section>) -> &'static str {
    model(combat, section).map_or("=", |entry| spaced_like(combat.file().text(), entry))
}

/// The indent of the neighbours' entries.
fn indent<'a>(combat: &'a Combat, section: Option<&'a Section>) -> &'a str {
    model(combat, section).map_or("", |entry| indent_at(combat, entry.key.start))
}

pub fn entry_line(combat: &Combat, section: &Section, key: Key, value: &str) -> String {
    format!(
        "{}{key}{}{value}",
        indent(combat, Some(section)),
        equals(combat, Some(section))
    )
}

/// Gives keys values, in their entries if they have any, else in new lines at the section's end.
pub fn set(
    combat: &Combat,
    section: &Section,
    values: impl IntoIterator<Item = (Key, String)>,
) -> Vec<Edit> {
    let (mut edits, mut lines) = (Vec::new(), Vec::new());
    for (key, value) in values {
        match section.entry(key) {
            Some(entry) if entry.form == Form::Empty => {
                let line_end = combat.file().line(entry.key.start).end;
                let blanks = combat.text((entry.value.start..line_end).into());
                let is_padded = equals(combat, Some(section)).ends_with(' ');
                // The blank that was left after `=` serves again.
                let span = (entry.value.start..if blanks.trim_matches(BLANKS).is_empty() {
                    line_end
                } else {
                    entry.value.start
                })
                    .into();
                edits.push(combat.place(span).replace(if is_padded {
                    format!(" {value}")
                } else {
                    value
                }));
            }
            Some(entry) => edits.push(combat.place(entry.value).replace(value)),
            None => lines.push(entry_line(combat, section, key, &value)),
        }
    }
    if !lines.is_empty() {
        // Below a header that is commented out, they would leave this section as soon as that is put back.
        let end = match combat.ini.first_commented_header(section.span) {
            Some(lost) => {
                let above = section
                    .entries()
                    .map(|entry| entry.value.end)
                    .filter(|&end| end <= lost.span.start);
                above.max().unwrap_or(section.header.span.end)
            }
            None => section.span.end,
        };
        edits.push(combat.file().insert_below(end, &lines));
    }
    edits
}

/// The lines of a complete, harmless section, spaced like `neighbour` and followed by a blank line.
pub fn placeholder(combat: &Combat, id: SectionId, neighbour: &Section) -> Vec<String> {
    let header = format!("{}[{id}]", indent_at(combat, neighbour.span.start));
    let fields = id
        .fields()
        .iter()
        .filter(|field| field.is_in_new_sections() && field.fits(false));
    let entries = fields.map(|field| entry_line(combat, neighbour, field.key, field.usual));
    std::iter::once(header)
        .chain(entries)
        .chain([String::new()])
        .collect()
}

/// Adds lines above a section and the comments that introduce it.
pub fn insert_before(combat: &Combat, section: &Section, lines: &[String]) -> Edit {
    let (file, comments) = (combat.file(), &combat.ini.comments);
    let mut top = section.span.start;
    for comment in comments[..comments.partition_point(|comment| comment.start < top)]
        .iter()
        .rev()
    {
        let is_alone = file.line(comment.start).trim(file.text()).start == comment.start;
        if !is_alone || file.line_number(comment.start) + 1 != file.line_number(top) {
            break;
        }
        top = comment.start;
    }
    file.insert_above(top, lines)
}

/// Removes a section's header and entries, and keeps its comments.
pub fn remove_section(combat: &Combat, section: &Section) -> Vec<Edit> {
    let spans = std::iter::once(section.header.span.cover(section.header.rest))
        .chain(section.entries().map(Entry::span));
    spans.map(|span| combat.place(span).remove()).collect()
}

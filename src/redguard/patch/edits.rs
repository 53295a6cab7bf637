//! Edits to a patch, which must keep its lines indented and must never repeat a header.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::stack::Stack;
use super::syntax::PatchFile;
use crate::ide::{Fix, Safety};
use crate::redguard::syntax::Section;
use crate::text::{Edit, Place, Span};

/// Any line that starts with a space will do; this is what the manager's own files have.
pub const INDENT: &str = "  ";

/// A header or key is longer only if it is padded, and then no fix copies it.
pub const LONGEST_NAME: usize = 64;

/// Lines to add to a patch, by the manager's name for their section.
pub type Additions = BTreeMap<String, Vec<String>>;

/// Knows where a patch takes new lines.
pub struct Editor<'a> {
    stack: &'a Stack,
    layer: usize,
    patch: &'a PatchFile,
    section_ends: FxHashMap<&'a str, usize>,
    /// Of the last block for COMBAT.INI.
    end: Option<usize>,
}

impl<'a> Editor<'a> {
    pub fn new(stack: &'a Stack, layer: usize) -> Self {
        let patch = &stack.layers.all[layer].patch;
        let text = patch.file.text();
        let section_ends = patch
            .sections()
            .map(|section| (&*section.name, section.span(text).end))
            .collect();
        let block = patch.blocks.iter().rfind(|block| block.is_for_combat());
        let end = block.and_then(|block| {
            let filled = block
                .lines
                .iter()
                .filter(|line| !line.trim(text).is_empty());
            filled.chain(&block.name).map(|line| line.end).max()
        });
        Self {
            stack,
            layer,
            patch,
            section_ends,
            end,
        }
    }

    /// Under the section's header if the patch has it, and otherwise under a new one at the end.
    pub fn add(&self, additions: Additions) -> Option<Vec<Edit>> {
        let (mut edits, mut new_sections) = (Vec::new(), Vec::new());
        for (name, lines) in additions {
            match self.section_ends.get(&*name) {
                Some(&end) => edits.push(self.insert_below(end, lines)),
                None => {
                    new_sections.push(format!("[{name}]"));
                    new_sections.extend(lines);
                }
            }
        }
        if !new_sections.is_empty() {
            edits.push(self.insert_below(self.end?, new_sections));
        }
        // Only ASCII means the same in every encoding that the file may have.
        edits
            .iter()
            .all(|edit| edit.text.is_ascii())
            .then_some(edits)
    }

    fn insert_below(&self, offset: usize, lines: Vec<String>) -> Edit {
        let lines: Vec<_> = lines.iter().map(|line| format!("{INDENT}{line}")).collect();
        self.patch.file.insert_below(offset, &lines)
    }

    /// Does in the patch what a fix does to the merged text, if a patch can do that.
    /// A fix to another file, such as the list, stays as it is.
    pub fn translate(&self, fix: Fix) -> Option<Fix> {
        let merged = &self.stack.combat().file().key;
        if fix.edits.iter().all(|edit| edit.place.file.key != *merged) {
            return Some(fix);
        }
        let (mut edits, mut additions) = (Vec::new(), Additions::new());
        for edit in &fix.edits {
            match self.on_own_line(edit) {
                Some(edit) => edits.push(edit),
                None => gather(self.stack, self.layer, edit, &mut additions)?,
            }
        }
        // A new header makes the manager rewrite that section, which can change it.
        let adds_header = additions
            .keys()
            .any(|name| !self.section_ends.contains_key(&**name));
        let safety = if adds_header {
            fix.safety.max(Safety::Unsafe)
        } else {
            fix.safety
        };
        edits.extend(self.add(additions)?);
        Some(Fix {
            edits,
            safety,
            ..fix
        })
    }

    pub fn on_own_line(&self, edit: &Edit) -> Option<Edit> {
        let (file, span) = (&self.patch.file, edit.place.span);
        let removes_line = edit.text.is_empty() && edit.place.text().ends_with('\n');
        let span = Span::new(span.start, span.end - usize::from(removes_line));
        let place = self.stack.map.exact_origin(span)?;
        if place.file.key != file.key {
            return None;
        }
        if removes_line {
            return Some(file.place(place.span.trim(file.text())).remove());
        }
        let adds_section = edit.text.starts_with('\n') && edit.text.contains('[');
        let place = if adds_section {
            self.end_of_section_at(place.span.start)?
        } else {
            place
        };
        let starts_line = file.line(place.span.start).start == place.span.start;
        let mut lines = Vec::new();
        for (index, line) in edit.text.split('\n').enumerate() {
            let needs_indent =
                (index > 0 || starts_line) && !line.is_empty() && !line.starts_with(' ');
            lines.push(format!("{}{line}", if needs_indent { INDENT } else { "" }));
        }
        Some(place.replace(lines.join(file.line_end())))
    }

    /// The manager keeps the original's order of keys, so a section's last line there may not be its last one here.
    fn end_of_section_at(&self, offset: usize) -> Option<Place> {
        let file = &self.patch.file;
        let begun = self
            .patch
            .sections()
            .take_while(|section| section.header.start <= offset);
        let end = begun.last()?.span(file.text()).end;
        Some(file.place(Span::at(file.line(end).end)))
    }
}

/// Turns an edit to another file's lines into lines that override them. A patch can't remove or respell any.
fn gather(stack: &Stack, layer: usize, edit: &Edit, additions: &mut Additions) -> Option<()> {
    let (combat, span) = (stack.combat(), edit.place.span);
    let section = combat.ini.section_at(span.start);
    let name_of = |section: &Section| {
        let is_usable = section.id().is_some() && section.header.span.len() <= LONGEST_NAME;
        is_usable.then(|| stack.manager_name(section).to_owned())
    };

    if !edit.text.contains('\n') {
        let is_value =
            |value: Span| value == span || (value.is_empty() && value.start == span.start);
        let entry = section?.fields.iter().find(|entry| is_value(entry.value))?;
        if combat.author(entry.key) > Some(layer) {
            // The later mod would override the new line.
            return None;
        }
        let line = format!("{} = {}", combat.text(entry.key), edit.text.trim());
        additions.entry(name_of(section?)?).or_default().push(line);
        return Some(());
    }
    let mut name = section.and_then(name_of);
    for line in edit
        .text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
    {
        if line.starts_with('[') {
            name = Some(line.trim_matches(['[', ']']).to_owned());
        } else {
            let line = match line.split_once('=') {
                Some((key, value)) => format!("{} = {}", key.trim(), value.trim()),
                None => line.to_owned(),
            };
            additions.entry(name.clone()?).or_default().push(line);
        }
    }
    span.is_empty().then_some(())
}

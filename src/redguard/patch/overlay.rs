//! Applies a patch as the mod manager does, by exact case, and remembers where each line came from.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::syntax::{Part, PatchSection};
use crate::redguard::Combat;
use crate::redguard::syntax::{Code, Form, Section, parse_line};
use crate::text::{Place, Source, Span, content};

pub struct Overlay {
    pub merged: Arc<Source>,
    patch: Arc<Source>,
    /// Where each piece starts in the merged text, and its origin. In merged order.
    pieces: Vec<(usize, Place)>,
    /// The patch's lines by their start: their end, and their start in the merged text.
    patch_lines: BTreeMap<usize, (usize, usize)>,
    /// Keys that the patch sets again: the line that is lost, and the later one.
    pub superseded: Vec<(Span, Span)>,
}

/// All that a patch says under one spelling of a header.
struct Changes<'a> {
    headers: Vec<Span>,
    /// The last line for each key.
    keys: BTreeMap<&'a str, Span>,
    /// Blank, comment and half-typed lines.
    others: Vec<Span>,
}

#[derive(Default)]
struct Builder {
    text: String,
    pieces: Vec<(usize, Place)>,
    patch_lines: BTreeMap<usize, (usize, usize)>,
}

impl Overlay {
    pub fn new(part: &Part, original: Option<&Combat>) -> Self {
        let patch = &part.file;
        let mut superseded = Vec::new();
        let mut changes = BTreeMap::new();
        for section in &part.sections {
            let new = || Changes {
                headers: Vec::new(),
                keys: BTreeMap::new(),
                others: Vec::new(),
            };
            changes
                .entry(&patch[section.header.span])
                .or_insert_with(new)
                .add(patch, section, &mut superseded);
        }

        let mut builder = Builder::default();
        part.preamble
            .iter()
            .for_each(|&line| builder.push_line(patch, line));
        if let Some(original) = original {
            let Span {
                start: mut copied,
                end,
            } = content(original.file().text());
            for section in &original.ini.sections {
                if let Some(changes) = changes.remove(original.text(section.header.span)) {
                    builder.patch_section(patch, original, section, changes, &mut copied);
                }
            }
            builder.copy(original.file(), Span::new(copied.min(end), end));
        }
        let mut added: Vec<_> = changes.into_values().collect();
        added.sort_by_key(|changes| changes.headers[0]);
        for changes in added {
            builder.push_headers(patch, &changes.headers);
            builder.push_rest(patch, changes);
        }
        let Builder {
            text,
            pieces,
            patch_lines,
        } = builder;
        Self {
            merged: Source::new(&patch.path, text),
            patch: patch.clone(),
            pieces,
            patch_lines,
            superseded,
        }
    }

    /// The parts of the merged text that are the original's.
    pub fn inherited(&self) -> Vec<Span> {
        let pieces = self
            .pieces
            .iter()
            .filter(|(_, origin)| !Arc::ptr_eq(&origin.file, &self.patch));
        pieces
            .map(|(start, origin)| Span::new(*start, start + origin.span.len()))
            .collect()
    }

    pub fn to_merged(&self, offset: usize) -> Option<usize> {
        let (start, &(end, merged)) = self.patch_lines.range(..=offset).next_back()?;
        (offset <= end).then(|| merged + offset - start)
    }

    /// Merged text, on the patch's line at `cursor`. A repeated header has several lines to choose from.
    pub fn to_line_at(&self, cursor: usize, span: Span) -> Option<Span> {
        let (start, &(end, merged)) = self.patch_lines.range(..=cursor).next_back()?;
        let moved =
            |offset: usize| Some(start + offset.checked_sub(merged)?).filter(|&moved| moved <= end);
        Some(Span::new(moved(span.start)?, moved(span.end)?))
    }

    /// Where merged text comes from, in the patch or in the original.
    pub fn origin(&self, span: Span) -> Option<Place> {
        let (start, origin) = self.pieces[..self
            .pieces
            .partition_point(|(start, _)| *start <= span.start)]
            .last()?;
        let moved = |offset: usize| origin.span.start + offset - start;
        (moved(span.end) <= origin.span.end).then(|| {
            origin
                .file
                .place(Span::new(moved(span.start), moved(span.end)))
        })
    }

    pub fn to_patch(&self, span: Span) -> Option<Span> {
        self.origin(span)
            .filter(|origin| Arc::ptr_eq(&origin.file, &self.patch))
            .map(|origin| origin.span)
    }
}

impl<'a> Changes<'a> {
    fn add(
        &mut self,
        patch: &'a Source,
        section: &PatchSection,
        superseded: &mut Vec<(Span, Span)>,
    ) {
        self.headers.push(section.line);
        for &line in &section.lines {
            match parse_line(patch.text(), line).0 {
                Code::Entry(entry) if entry.form != Form::NoEquals => {
                    superseded.extend(
                        self.keys
                            .insert(&patch[entry.key], line)
                            .map(|lost| (lost, line)),
                    );
                }
                _ => self.others.push(line),
            }
        }
    }
}

impl Builder {
    fn copy(&mut self, file: &Arc<Source>, span: Span) {
        if !span.is_empty() {
            self.pieces.push((self.text.len(), file.place(span)));
            self.text.push_str(&file[span]);
        }
    }

    fn push_line(&mut self, patch: &Arc<Source>, line: Span) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
        self.patch_lines
            .insert(line.start, (line.end, self.text.len()));
        self.pieces.push((self.text.len(), patch.place(line)));
        self.text.push_str(&patch[line]);
        self.text.push_str(patch.line_end());
    }

    /// A header that the patch repeats answers as its first copy does.
    fn push_headers(&mut self, patch: &Arc<Source>, headers: &[Span]) {
        self.push_line(patch, headers[0]);
        let (_, merged) = self.patch_lines[&headers[0].start];
        for line in headers[1..]
            .iter()
            .filter(|&&line| patch[line] == patch[headers[0]])
        {
            self.patch_lines.insert(line.start, (line.end, merged));
        }
    }

    fn push_rest(&mut self, patch: &Arc<Source>, changes: Changes) {
        let mut lines: Vec<_> = changes.keys.into_values().chain(changes.others).collect();
        lines.sort_unstable();
        lines
            .into_iter()
            .for_each(|line| self.push_line(patch, line));
    }

    /// Copies the original up to the end of `section`, with the patch's lines in place of those they replace.
    fn patch_section(
        &mut self,
        patch: &Arc<Source>,
        original: &Combat,
        section: &Section,
        mut changes: Changes,
        copied: &mut usize,
    ) {
        let file = original.file();
        let mut drop_line = |builder: &mut Self, offset: usize| {
            builder.copy(
                file,
                Span::new(*copied, file.line(offset).start.max(*copied)),
            );
            *copied = file.full_line(offset).end;
        };
        drop_line(self, section.span.start);
        self.push_headers(patch, &changes.headers);
        let mut entries: Vec<_> = section
            .entries()
            .filter(|entry| entry.form != Form::NoEquals)
            .collect();
        entries.sort_by_key(|entry| entry.key);
        for entry in entries {
            if let Some(line) = changes.keys.remove(&file[entry.key]) {
                drop_line(self, entry.key.start);
                self.push_line(patch, line);
            }
        }
        let end = file
            .full_line(section.span.end)
            .end
            .min(content(file.text()).end);
        self.copy(file, Span::new(end.min(*copied), end));
        *copied = end;
        self.push_rest(patch, changes);
    }
}

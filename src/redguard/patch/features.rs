//! The editor features for a patch: each asks the merged text, and maps the answer back.

use std::sync::Arc;

use super::edits::{Editor, INDENT};
use super::syntax::{Part, PatchFile};
use super::{Base, Layer, Stack, checks, format};
use crate::ide::words::visible;
use crate::ide::*;
use crate::redguard::Combat;
use crate::redguard::features::{copy, describe, renumber};
use crate::redguard::schema::{Table, ValueKind};
use crate::redguard::syntax::{Code, parse_line};
use crate::text::{Edit, Place, Source, Span};

/// One mod's patch, over the original and the mods that come before it.
pub struct Patch {
    pub stack: Stack,
    allows: Vec<Allow>,
}

impl Patch {
    /// `layers` are in the order of applying, and `own` is the index of the patch itself.
    pub fn new(base: Base, layers: Vec<Layer>, own: usize) -> Self {
        let file = layers[own].patch.file.clone();
        let allows = layers[own].patch.allows();
        let mut stack = Stack::new(&file.path, base, layers, own..own + 1);
        stack.after.combat.inherited = stack.after.map.foreign_spans(&file);
        Self { stack, allows }
    }

    /// The names of the mods that it is laid over.
    pub fn earlier_mods(&self) -> impl Iterator<Item = &str> {
        self.stack.applied_mods().take(self.stack.own.start)
    }

    fn text(&self) -> &PatchFile {
        &self.stack.own_layers()[0].patch
    }

    fn file(&self) -> &Arc<Source> {
        &self.text().file
    }

    fn merged(&self) -> (&Combat, &Arc<Source>) {
        (self.stack.combat(), self.stack.combat().file())
    }

    fn to_merged(&self, offset: usize) -> Option<usize> {
        self.stack.after.map.lines_of(self.file()).to_merged(offset)
    }

    fn own_span(&self, merged: Span) -> Option<Span> {
        Some(self.stack.own_origin(merged)?.span)
    }

    /// Which mods set what the cursor is on.
    fn history(&self, offset: usize) -> Vec<String> {
        let combat = self.stack.combat();
        let Some((section, entry)) = combat.item_at(offset) else {
            return Vec::new();
        };
        let Some(entry) = entry else {
            return self.stack.section_history(section);
        };
        let mut notes = Vec::from_iter(self.stack.entry_history(section, entry));
        if entry
            .field
            .is_some_and(|field| field.value == ValueKind::Step)
            && let Some(target) = combat.step(entry.number).section
        {
            let id = combat.step(entry.number).id();
            let history = self.stack.section_history(target).into_iter();
            notes.extend(history.map(|sentence| format!("In {id}, {sentence}")));
        }
        notes
    }

    /// The lines that the manager drops.
    fn dropped_lines(&self) -> impl Iterator<Item = Span> {
        let patch = self.text();
        let blocks = patch.blocks.iter().filter(|block| block.target.is_none());
        let sections = patch.parts.iter().flat_map(|part| &part.sections);
        let emptied = sections.filter(|section| section.emptied_by.is_some());
        blocks
            .flat_map(|block| block.name.iter().chain(&block.lines))
            .chain(
                emptied.flat_map(|section| std::iter::once(&section.header).chain(&section.lines)),
            )
            .filter_map(|&line| match parse_line(patch.file.text(), line).0 {
                Code::Nothing => None,
                Code::Header(header) => Some(header.span),
                Code::Entry(entry) => Some(entry.span()),
            })
    }
}

impl PatchFile {
    /// In every block, since a finding may be about a line that the manager drops.
    pub(super) fn allows(&self) -> Vec<Allow> {
        let text = self.file.text();
        let lines = || self.lines().into_iter().map(|(line, _)| line);
        let comments: Vec<_> = lines()
            .filter_map(|line| parse_line(text, line).1)
            .collect();
        let sections = Part::parse(text, lines()).sections;
        let spans: Vec<_> = sections.iter().map(|section| section.span(text)).collect();
        find_allows(&self.file, &comments, |offset| {
            let index = spans
                .binary_search_by_key(&offset, |span| span.start)
                .ok()?;
            Some(spans[index])
        })
    }
}

impl Analysis for Patch {
    fn check(&self, findings: &mut Findings) {
        checks::check(&self.stack, findings);
    }

    fn allows(&self) -> Vec<&Allow> {
        self.allows.iter().collect()
    }

    /// Without its indent, the comment would make the manager drop all that follows.
    fn comment_marker(&self) -> Option<&'static str> {
        Some("  ;")
    }

    fn hover(&self, _: &Arc<Source>, cursor: usize) -> Option<Hover> {
        let (combat, merged) = self.merged();
        let lines = self.stack.after.map.lines_of(self.file());
        let offset = lines.to_merged(cursor)?;
        let Hover { span, card } = combat.hover(merged, offset)?;
        Some(Hover {
            span: lines.on_line_at(cursor, span)?,
            card: card.notes(self.history(offset)),
        })
    }

    fn definition(&self, _: &Arc<Source>, cursor: usize) -> Vec<Place> {
        let (combat, merged) = self.merged();
        let places = self
            .to_merged(cursor)
            .map(|offset| combat.definition(merged, offset));
        let places = places.into_iter().flatten();
        places
            .filter_map(|place| self.stack.origin(place.span))
            .collect()
    }

    fn references(&self, _: &Arc<Source>, cursor: usize) -> Vec<Reference> {
        let (combat, merged) = self.merged();
        let all = self
            .to_merged(cursor)
            .map(|offset| combat.references(merged, offset));
        let moved = |found: Reference| {
            let place = self.stack.origin(found.place.span)?;
            Some(Reference { place, ..found })
        };
        all.into_iter().flatten().filter_map(moved).collect()
    }

    fn completions(&self, file: &Arc<Source>, cursor: usize) -> Vec<Completion> {
        let (combat, merged) = self.merged();
        let lines = self.stack.after.map.lines_of(self.file());
        let Some(offset) = lines.to_merged(cursor) else {
            return Vec::new();
        };
        let moved = |mut item: Completion| {
            item.replaces = lines.on_line_at(cursor, item.replaces)?;
            if item.replaces.start == file.line(cursor).start {
                item.insert = item.insert.indented(INDENT);
            }
            Some(item)
        };
        let items = combat.completions(merged, offset).into_iter();
        items.filter_map(moved).collect()
    }

    fn rename_target(&self, _: &Arc<Source>, cursor: usize) -> Option<Span> {
        let (combat, merged) = self.merged();
        let lines = self.stack.after.map.lines_of(self.file());
        lines.on_line_at(
            cursor,
            combat.rename_target(merged, lines.to_merged(cursor)?)?,
        )
    }

    fn rename(&self, _: &Arc<Source>, cursor: usize, new_name: &str) -> Result<Vec<Edit>, Refusal> {
        let (combat, merged) = self.merged();
        if !self.stack.has_original() {
            return Err(
                "The original COMBAT.INI wasn't found, so it is unknown which numbers are free."
                    .into(),
            );
        }
        let offset = self.to_merged(cursor).ok_or(renumber::NOTHING_HERE)?;
        let editor = Editor::new(self.text());
        let mut edits = Vec::new();
        for edit in combat.rename(merged, offset, new_name)? {
            if let Some(section) = combat.ini.section_at(edit.place.span.start)
                && section.header.span.contains(edit.place.span)
                && let Some(reason) = self.stack.why_number_is_fixed(section)
            {
                return Err(reason);
            }
            if let Some(table) = combat
                .ini
                .section_at(offset)
                .and_then(|section| section.table())
                && let Ok(number) = edit
                    .text
                    .trim_start_matches(|c: char| !c.is_ascii_digit())
                    .parse()
                && let Some(other) = self.stack.later_mod_with(table.id(number))
            {
                return Err(format!(
                    "{other}, which is applied after this mod, has [{}] too.",
                    table.id(number)
                ));
            }
            let moved = editor.on_own_line(&self.stack, &edit);
            edits.push(moved.ok_or(
                "A line outside this patch names that number too, and a rename can't change it.",
            )?);
        }
        Ok(edits)
    }

    fn format(&self, _: &Arc<Source>, _indent: &str) -> Result<Vec<Edit>, Refusal> {
        Ok(format::format(self.text()))
    }

    fn hints(&self, _: &Arc<Source>, range: Span) -> Vec<Hint> {
        let (combat, merged) = self.merged();
        let moved = |hint: Hint| {
            let offset = self.own_span(Span::at(hint.offset))?.end;
            range.touches(offset).then_some(Hint { offset, ..hint })
        };
        let hints = combat.hints(merged, Span::new(0, merged.text().len()));
        hints.into_iter().filter_map(moved).collect()
    }

    fn outline(&self, file: &Arc<Source>) -> Vec<Symbol> {
        let combat = self.stack.combat();
        let lines = self.stack.after.map.lines_of(self.file());
        let mut symbols = Vec::new();
        for section in self.text().sections() {
            let selection = section.header.trim(file.text());
            let merged = lines
                .to_merged(selection.start)
                .and_then(|offset| combat.ini.section_at(offset));
            let name = section.name.trim();
            symbols.push(Symbol {
                name: if name.is_empty() {
                    "[]".into()
                } else {
                    visible(name, 60)
                },
                detail: merged
                    .map(|merged| describe::summary(combat, merged))
                    .unwrap_or_default(),
                kind: Kind::Block,
                span: section.span(file.text()),
                selection,
                children: Vec::new(),
            });
        }
        symbols
    }

    fn folds(&self, file: &Arc<Source>) -> Vec<Span> {
        let sections = self.text().sections();
        sections.map(|section| section.span(file.text())).collect()
    }

    fn lenses(&self, _: &Arc<Source>) -> Vec<Lens<'_>> {
        let (combat, merged) = self.merged();
        let mut lenses = Vec::new();
        for Lens {
            span,
            title,
            places,
        } in combat.lenses(merged)
        {
            let Some(span) = self.own_span(span) else {
                continue;
            };
            let places = Box::new(move || {
                places()
                    .iter()
                    .filter_map(|place| self.stack.origin(place.span))
                    .collect()
            });
            lenses.push(Lens {
                span,
                title,
                places,
            });
        }
        lenses
    }

    fn actions(&self, _: &Arc<Source>, cursor: usize) -> Vec<Action<'_>> {
        let combat = self.stack.combat();
        let editor = Editor::new(self.text());
        let free = Table::Attack.id(combat.end(Table::Attack));
        if self.stack.later_mod_with(free).is_some() {
            return Vec::new();
        }
        let copy = self
            .to_merged(cursor)
            .and_then(|offset| copy::copy_attack(combat, offset))
            .and_then(|copy| editor.translate(&self.stack, copy));
        Vec::from_iter(copy.map(Action::from))
    }

    fn tokens(&self, _: &Arc<Source>) -> Vec<Token> {
        let (combat, merged) = self.merged();
        let moved = |token: Token| {
            let span = self.own_span(token.span)?;
            Some(Token { span, ..token })
        };
        let dropped = self.dropped_lines().map(|span| Token {
            span,
            kind: Kind::Unread,
        });
        combat
            .tokens(merged)
            .into_iter()
            .filter_map(moved)
            .chain(dropped)
            .collect()
    }
}

//! The editor features for a patch: each asks the merged text, and maps the answer back.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::checks::CheckedStack;
use super::edits::Editor;
use super::layers::Layers;
use super::merged::FileLines;
use super::stack::Stack;
use super::syntax::PatchFile;
use super::{completion, format};
use crate::ide::words::visible;
use crate::ide::*;
use crate::redguard::Combat;
use crate::redguard::features::{copy, describe, renumber};
use crate::redguard::other_mods::Listed;
use crate::redguard::schema::ValueKind;
use crate::redguard::syntax::{Code, parse_line};
use crate::text::{Edit, Place, Source, Span};

/// One mod's patch, within the stack that it shares with the other mods.
pub struct Patch {
    checked: Arc<CheckedStack>,
    /// Its layer.
    own: usize,
    allows: Vec<Allow>,
    /// Only `show`, `diff` and the report ask for it, and only of one patch.
    result: OnceLock<Stack>,
}

impl Patch {
    /// Nothing unless `file` is one of the stack's patches.
    pub fn new(checked: &Arc<CheckedStack>, file: &Source) -> Option<Self> {
        let layers = &checked.stack.layers;
        let own = layers.history.layer_of(file)?;
        Some(Self {
            checked: checked.clone(),
            own,
            allows: layers.all[own].patch.allows(),
            result: OnceLock::new(),
        })
    }

    /// The original with this patch, and with the mods before it if the list has it.
    pub fn result(&self) -> &Stack {
        let layers = &self.stack().layers;
        self.result.get_or_init(|| {
            if self.is_in_list() {
                return Stack::new(&self.file().path, layers, self.own + 1);
            }
            let alone = Layers::new(layers.base.clone(), vec![layers.all[self.own].clone()]);
            Stack::new(&self.file().path, &Arc::new(alone), 1)
        })
    }

    fn is_in_list(&self) -> bool {
        let listed = self.stack().layers.all[self.own].listed;
        matches!(listed, Listed::On | Listed::Off)
    }

    pub fn has_original(&self) -> bool {
        self.stack().has_original()
    }

    pub fn about_being_turned_off(&self) -> Option<String> {
        Some(self.stack().combat().inactive_mod.as_ref()?.note())
    }

    pub fn about_map_changes(&self) -> Option<String> {
        self.stack().combat().mods.about_map_changes()
    }

    /// The names of the mods that it is laid over.
    pub fn earlier_mods(&self) -> impl Iterator<Item = &str> {
        let earlier = if self.is_in_list() { self.own } else { 0 };
        self.stack().applied_mods().take(earlier)
    }

    fn stack(&self) -> &Stack {
        &self.checked.stack
    }

    fn text(&self) -> &PatchFile {
        &self.stack().layers.all[self.own].patch
    }

    pub fn file(&self) -> &Arc<Source> {
        &self.text().file
    }

    fn merged(&self) -> (&Combat, &Arc<Source>) {
        (self.stack().combat(), self.stack().combat().file())
    }

    fn lines(&self) -> FileLines<'_> {
        self.stack().map.lines_of(self.file())
    }

    fn to_merged(&self, offset: usize) -> Option<usize> {
        self.lines().to_merged(offset)
    }

    /// A line also stands in the versions that later mods make of its section. Those copies give nothing.
    fn own_span(&self, merged: Span) -> Option<Span> {
        let combat = self.stack().combat();
        let section = combat.ini.section_at(merged.start)?;
        if combat.author(section.header.span) != Some(self.own) {
            return None;
        }
        Some(self.stack().origin_in(self.own, merged)?.span)
    }

    /// Like [`Stack::origin`], but a header leads to this patch if that has it too.
    fn origin(&self, merged: Span) -> Option<Place> {
        let stack = self.stack();
        if let Some((section, None)) = stack.combat().item_at(merged.start)
            && let Some(change) = stack.changes_by(self.own, section).last()
        {
            return Some(change.header());
        }
        stack.origin(merged)
    }

    /// Each place once, though a line may stand in several versions of its section.
    fn origins(&self, merged: impl IntoIterator<Item = Place>) -> Vec<Place> {
        let mut seen = FxHashSet::default();
        let places = merged
            .into_iter()
            .filter_map(|place| self.origin(place.span));
        places
            .filter(|place| seen.insert((place.file.key.clone(), place.span)))
            .collect()
    }

    /// Which mods set what the cursor is on.
    fn history(&self, offset: usize) -> Vec<String> {
        let (stack, combat) = (self.stack(), self.stack().combat());
        let Some((section, entry)) = combat.item_at(offset) else {
            return Vec::new();
        };
        let Some(entry) = entry else {
            return stack.section_history(self.own, section);
        };
        let mut notes = Vec::from_iter(stack.entry_history(section, entry));
        if entry
            .field
            .is_some_and(|field| field.value == ValueKind::Step)
            && let Some(target) = combat.step(entry.number).section
        {
            let id = combat.step(entry.number).id();
            let history = stack.section_history(self.own, target).into_iter();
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

impl Analysis for Patch {
    fn check(&self, findings: &mut Findings) {
        self.checked.add_findings_of(self.file(), findings);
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
        let lines = self.lines();
        let offset = lines.to_merged(cursor)?;
        let Hover { span, mut card } = combat.hover(merged, offset)?;
        if let Some(note) = self.about_being_turned_off() {
            card.notes.insert(0, note);
        }
        Some(Hover {
            span: lines.on_line_at(cursor, span)?,
            card: card.notes(self.history(offset)),
        })
    }

    fn definition(&self, _: &Arc<Source>, cursor: usize) -> Vec<Place> {
        let (combat, merged) = self.merged();
        let offset = self.to_merged(cursor);
        self.origins(
            offset
                .into_iter()
                .flat_map(|offset| combat.definition(merged, offset)),
        )
    }

    fn references(&self, _: &Arc<Source>, cursor: usize) -> Vec<Reference> {
        let (combat, merged) = self.merged();
        let offset = self.to_merged(cursor);
        let all = offset
            .into_iter()
            .flat_map(|offset| combat.references(merged, offset));
        let (headers, steps): (Vec<_>, Vec<_>) = all.partition(|found| found.is_declaration);
        let origins =
            |found: Vec<Reference>| self.origins(found.into_iter().map(|found| found.place));
        let headers = origins(headers).into_iter().map(Reference::declaration);
        headers
            .chain(origins(steps).into_iter().map(Reference::usage))
            .collect()
    }

    fn completions(&self, _: &Arc<Source>, cursor: usize) -> Vec<Completion> {
        completion::completions(self.stack(), self.own, cursor)
    }

    fn rename_target(&self, _: &Arc<Source>, cursor: usize) -> Option<Span> {
        let (combat, merged) = self.merged();
        let lines = self.lines();
        lines.on_line_at(
            cursor,
            combat.rename_target(merged, lines.to_merged(cursor)?)?,
        )
    }

    fn rename(&self, _: &Arc<Source>, cursor: usize, new_name: &str) -> Result<Vec<Edit>, Refusal> {
        let (combat, merged) = self.merged();
        if !self.has_original() {
            return Err(
                "The original COMBAT.INI wasn't found, so it is unknown which numbers are free."
                    .into(),
            );
        }
        let offset = self.to_merged(cursor).ok_or(renumber::NOTHING_HERE)?;
        let merged_edits = combat.rename(merged, offset, new_name)?;
        for edit in &merged_edits {
            if let Some((section, None)) = combat.item_at(edit.place.span.start)
                && let Some(reason) = self.stack().why_number_is_fixed(self.own, section)
            {
                return Err(reason);
            }
        }
        let editor = Editor::new(self.stack(), self.own);
        let mut edits = Vec::new();
        for edit in &merged_edits {
            edits.push(editor.on_own_line(edit).ok_or(
                "A line outside this patch names that number too, and a rename can't change it.",
            )?);
        }
        edits.sort_by_key(|edit| edit.place.span);
        edits.dedup_by_key(|edit| edit.place.span);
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
        let combat = self.stack().combat();
        let lines = self.lines();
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
            let header = self.origin(span);
            if let Some(header) = header.filter(|header| header.file.key == self.file().key) {
                lenses.push(Lens {
                    span: header.span,
                    title,
                    places: Box::new(move || self.origins(places())),
                });
            }
        }
        lenses
    }

    fn actions(&self, _: &Arc<Source>, cursor: usize) -> Vec<Action<'_>> {
        let editor = Editor::new(self.stack(), self.own);
        let in_patch = |copy| editor.translate(copy);
        let offset = self.to_merged(cursor);
        Vec::from_iter(
            offset.and_then(|offset| copy::action(self.stack().combat(), offset, in_patch)),
        )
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

//! `INI Changes.txt`, the form in which mods ship. Its COMBAT.INI part is laid over the original as the
//! mod manager would; the usual analysis runs on the result, and its answers are mapped back to the patch.

mod export;
mod findings;
mod overlay;
mod syntax;

use std::sync::Arc;

pub use export::export;
use overlay::Overlay;
use syntax::Part;

use super::Combat;
use super::game::GameData;
use crate::ide::*;
use crate::text::{Place, Source, Span};

pub struct Patch {
    part: Part,
    overlay: Overlay,
    original: Option<Arc<Combat>>,
    /// The original with the patch applied, or the patch alone.
    pub patched: Combat,
    allows: Vec<Allow>,
}

impl Patch {
    pub fn new(file: Arc<Source>, original: Option<Arc<Combat>>, game: Arc<GameData>) -> Self {
        let part = Part::parse(file);
        let overlay = Overlay::new(&part, original.as_deref());
        let mut patched = Combat::new(overlay.merged.clone(), game);
        patched.is_fragment = original.is_none();
        patched.inherited = overlay.inherited();
        let allows = find_allows(&part.file, &part.comments, |offset| {
            part.section_from(offset)
        });
        Self {
            part,
            overlay,
            original,
            patched,
            allows,
        }
    }

    pub fn has_original(&self) -> bool {
        self.original.is_some()
    }

    /// Where a spot in the patch lies in the patched file.
    pub fn patched_offset(&self, offset: usize) -> Option<usize> {
        self.overlay.to_merged(offset)
    }

    /// Where text of the patched file comes from, in the patch or in the original.
    pub fn origin(&self, span: Span) -> Option<Place> {
        self.overlay.origin(span)
    }

    /// Asks the patched file at the cursor.
    fn ask<T: Default>(
        &self,
        offset: usize,
        ask: impl FnOnce(&Combat, &Arc<Source>, usize) -> T,
    ) -> T {
        let offset = self.overlay.to_merged(offset);
        offset
            .map(|offset| ask(&self.patched, self.patched.file(), offset))
            .unwrap_or_default()
    }
}

impl Analysis for Patch {
    fn check(&self, findings: &mut Findings) {
        findings::check(self, findings);
    }

    fn allows(&self) -> Vec<&Allow> {
        self.allows.iter().collect()
    }

    fn hover(&self, _: &Arc<Source>, offset: usize) -> Option<Hover> {
        let hover = self.ask(offset, Combat::hover)?;
        Some(Hover {
            span: self.overlay.to_line_at(offset, hover.span)?,
            ..hover
        })
    }

    fn definition(&self, _: &Arc<Source>, offset: usize) -> Vec<Place> {
        self.ask(offset, Combat::definition)
            .iter()
            .filter_map(|place| self.overlay.origin(place.span))
            .collect()
    }

    fn references(&self, _: &Arc<Source>, offset: usize) -> Vec<Reference> {
        let references = self.ask(offset, Combat::references).into_iter();
        references
            .filter_map(|found| {
                Some(Reference {
                    place: self.overlay.origin(found.place.span)?,
                    ..found
                })
            })
            .collect()
    }

    fn completions(&self, _: &Arc<Source>, offset: usize) -> Vec<Completion> {
        let completions = self.ask(offset, Combat::completions).into_iter();
        completions
            .filter_map(|item| {
                Some(Completion {
                    replaces: self.overlay.to_line_at(offset, item.replaces)?,
                    ..item
                })
            })
            .collect()
    }

    fn hints(&self, _: &Arc<Source>, _: Span) -> Vec<Hint> {
        let file = self.patched.file();
        let hints = self
            .patched
            .hints(file, Span::new(0, file.text().len()))
            .into_iter();
        hints
            .filter_map(|hint| {
                Some(Hint {
                    offset: self.overlay.to_patch(Span::at(hint.offset))?.start,
                    ..hint
                })
            })
            .collect()
    }

    fn tokens(&self, _: &Arc<Source>) -> Vec<Token> {
        let tokens = self.patched.tokens(self.patched.file()).into_iter();
        tokens
            .filter_map(|token| {
                Some(Token {
                    span: self.overlay.to_patch(token.span)?,
                    ..token
                })
            })
            .collect()
    }
}

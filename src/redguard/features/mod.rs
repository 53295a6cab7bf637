//! The editor features for COMBAT.INI, a file each.

pub(super) mod completion;
pub(super) mod copy;
pub(super) mod describe;
pub(super) mod fight_words;
mod format;
mod hints;
mod hover;
mod kills;
mod navigation;
mod outline;
mod picks;
pub(super) mod renumber;
mod tokens;

use std::sync::Arc;

use super::syntax::{Entry, Section};
use super::{Combat, rules};
use crate::ide::*;
use crate::text::{Edit, Place, Source, Span};

impl Combat {
    /// The section around the cursor, and the entry under it unless it is on the header.
    pub(super) fn item_at(&self, offset: usize) -> Option<(&Section, Option<&Entry>)> {
        let section = self.ini.section_at(offset)?;
        if section.header.span.touches(offset) {
            return Some((section, None));
        }
        section
            .entries()
            .find(|entry| entry.span().touches(offset))
            .map(|entry| (section, Some(entry)))
    }
}

impl Analysis for Combat {
    fn check(&self, findings: &mut Findings) {
        rules::check(self, findings);
    }

    fn allows(&self) -> Vec<&Allow> {
        self.allows.iter().collect()
    }

    fn comment_marker(&self) -> Option<&'static str> {
        Some(";")
    }

    fn hover(&self, _: &Arc<Source>, offset: usize) -> Option<Hover> {
        hover::hover(self, offset)
    }

    fn definition(&self, _: &Arc<Source>, offset: usize) -> Vec<Place> {
        navigation::definition(self, offset).into_iter().collect()
    }

    fn references(&self, _: &Arc<Source>, offset: usize) -> Vec<Reference> {
        navigation::references(self, offset)
    }

    fn completions(&self, file: &Arc<Source>, offset: usize) -> Vec<Completion> {
        let section = self.ini.section_at(offset);
        let equals = rules::edits::equals(self, section);
        completion::completions(
            self,
            &completion::Cursor {
                file,
                offset,
                section,
                equals,
            },
        )
    }

    fn rename_target(&self, _: &Arc<Source>, offset: usize) -> Option<Span> {
        navigation::numbered_at(self, offset).map(|(_, _, span)| span)
    }

    fn rename(&self, _: &Arc<Source>, offset: usize, new_name: &str) -> Result<Vec<Edit>, Refusal> {
        renumber::renumber(self, offset, new_name)
    }

    fn format(&self, _: &Arc<Source>, _indent: &str) -> Result<Vec<Edit>, Refusal> {
        format::format(self)
    }

    fn hints(&self, _: &Arc<Source>, range: Span) -> Vec<Hint> {
        hints::hints(self, range)
    }

    fn outline(&self, _: &Arc<Source>) -> Vec<Symbol> {
        outline::outline(self)
    }

    fn folds(&self, _: &Arc<Source>) -> Vec<Span> {
        outline::folds(self)
    }

    fn lenses(&self, _: &Arc<Source>) -> Vec<Lens<'_>> {
        navigation::lenses(self)
    }

    fn actions(&self, _: &Arc<Source>, offset: usize) -> Vec<Action<'_>> {
        Vec::from_iter(copy::action(self, offset, Some))
    }

    fn tokens(&self, _: &Arc<Source>) -> Vec<Token> {
        tokens::tokens(self)
    }
}

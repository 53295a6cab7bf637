//! Parses a new version of a text, and keeps the sections that an edit left alone.

use std::sync::Arc;

use super::{Ini, Section};
use crate::text::{Source, Span, common_ends, content};

impl Ini {
    /// Gives what [`Ini::parse`] gives.
    pub fn reparse(&self, file: Arc<Source>) -> Self {
        let (old, new) = (self.file.text(), file.text());
        let (prefix, suffix) = common_ends(old, new);
        // One more section on either side, since the edit may have made or unmade a header.
        let starting_before = |offset| {
            self.sections
                .partition_point(|section| section.span.start < offset)
        };
        let head = &self.sections[..starting_before(prefix).saturating_sub(2)];
        let tail = self
            .sections
            .get(starting_before(old.len() - suffix) + 1..)
            .unwrap_or_default();
        let shift = new.len().wrapping_sub(old.len());
        let start = if head.is_empty() {
            content(new).start
        } else {
            self.sections[head.len()].span.start
        };
        let old_end = tail.first().map_or(old.len(), |first| first.span.start);
        let end = if tail.is_empty() {
            content(new).end
        } else {
            old_end.wrapping_add(shift)
        };

        let mut ini = Self::empty(file);
        ini.sections.reserve(self.sections.len() + 1);
        if !head.is_empty() {
            ini.orphans.clone_from(&self.orphans);
            ini.sections.extend_from_slice(head);
            ini.comments.extend(
                self.comments
                    .iter()
                    .take_while(|comment| comment.start < start),
            );
        }
        ini.add_lines(Span::new(start, end));
        let parsed = ini.sections.len();
        ini.sections.extend_from_slice(tail);
        ini.sections[parsed..]
            .iter_mut()
            .for_each(|section| section.shift(shift));
        let later_comments = self
            .comments
            .iter()
            .filter(|comment| comment.start >= old_end);
        ini.comments
            .extend(later_comments.map(|&comment| shifted(comment, shift)));
        ini
    }
}

/// `by` wraps, to move it back.
fn shifted(span: Span, by: usize) -> Span {
    Span::new(span.start.wrapping_add(by), span.end.wrapping_add(by))
}

impl Section {
    fn shift(&mut self, by: usize) {
        let shift = |span: &mut Span| *span = shifted(*span, by);
        [
            &mut self.span,
            &mut self.header.span,
            &mut self.header.name,
            &mut self.header.rest,
        ]
        .into_iter()
        .for_each(shift);
        for entries in [&mut self.fields[..], &mut self.strays[..]] {
            for entry in entries {
                shift(&mut entry.key);
                shift(&mut entry.value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn text(pieces: std::ops::Range<usize>) -> impl Strategy<Value = String> {
        let piece = prop::sample::select(
            &[
                "\n[attack00]",
                "\r\n [taunt01] ",
                "\r[misc",
                "\ntype=1",
                "\n",
                "\r",
                "[",
                ";",
                "=",
                "ä",
                "ö",
                "\u{feff}",
                "\x1a",
            ][..],
        );
        prop::collection::vec(piece, pieces).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(crate::properties::seeded(3000))]

        #[test]
        fn it_equals_a_fresh_parse(head in text(0..30), old in text(0..4), new in text(0..4), tail in text(0..30)) {
            let [old, new] = [old, new].map(|middle| Source::new("", format!("{head}{middle}{tail}")));
            prop_assert_eq!(format!("{:?}", Ini::parse(old).reparse(new.clone())), format!("{:?}", Ini::parse(new)));
        }
    }
}

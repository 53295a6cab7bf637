//! Parses a new version of a text, and keeps the sections that an edit left alone.

use std::sync::Arc;

use super::{Ini, Section};
use crate::text::{Source, Span, common_ends, content};

impl Ini {
    /// Gives what [`Ini::parse`] gives.
    pub fn reparse(mut self, file: Arc<Source>) -> Self {
        let (old, new) = (self.file.text(), file.text());
        let (prefix, suffix) = common_ends(old, new);
        let starting_before = |offset| {
            self.sections
                .partition_point(|section| section.span.start < offset)
        };
        // One more section on either side, since the edit may have made or unmade a header.
        let first = starting_before(prefix).saturating_sub(2);
        let after = (starting_before(old.len() - suffix) + 1).min(self.sections.len());
        let shift = new.len().wrapping_sub(old.len());
        let start = match first {
            0 => content(new).start,
            _ => self.sections[first].span.start,
        };
        let (old_end, end) = match self.sections.get(after) {
            Some(kept) => (kept.span.start, kept.span.start.wrapping_add(shift)),
            None => (old.len(), content(new).end),
        };
        let comments_before = |offset| {
            self.comments
                .partition_point(|comment| comment.start < offset)
        };
        let first_comment = if first == 0 {
            0
        } else {
            comments_before(start)
        };
        let comments = first_comment..comments_before(old_end);

        let mut part = Self::empty(file);
        part.add_lines(Span::new(start, end));
        for section in &mut self.sections[after..] {
            section.shift(shift);
        }
        for comment in &mut self.comments[comments.end..] {
            *comment = shifted(*comment, shift);
        }
        self.sections.splice(first..after, part.sections);
        self.comments.splice(comments, part.comments);
        if first == 0 {
            self.orphans = part.orphans;
        }
        Self {
            file: part.file,
            ..self
        }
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
        fn it_equals_a_fresh_parse(head in text(0..80), old in text(0..4), new in text(0..4), tail in text(0..80)) {
            let [old, new] = [old, new].map(|middle| Source::new("", format!("{head}{middle}{tail}")));
            prop_assert_eq!(format!("{:?}", Ini::parse(old).reparse(new.clone())), format!("{:?}", Ini::parse(new)));
        }
    }
}

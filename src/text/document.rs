use ropey::Rope;

use super::{Columns, Position};

/// The text of an open buffer, as edits arrive. Cloning one is cheap.
#[derive(Clone, Default)]
pub struct Document(Rope);

impl Document {
    pub fn new(text: &str) -> Self {
        Self(Rope::from_str(text))
    }

    /// A position outside the text means the nearest one inside.
    pub fn replace(&mut self, from: Position, to: Position, text: &str, columns: Columns) {
        let (from, to) = (self.char_index(from, columns), self.char_index(to, columns));
        self.0.remove(from.min(to)..from.max(to));
        self.0.insert(from.min(to), text);
    }

    fn char_index(&self, position: Position, columns: Columns) -> usize {
        match self.0.get_line(position.line) {
            Some(line) => {
                self.0.line_to_char(position.line)
                    + columns.take(position.column, line.chars()).count()
            }
            None => self.0.len_chars(),
        }
    }

    /// In bytes.
    pub fn len(&self) -> usize {
        self.0.len_bytes()
    }

    pub fn text(&self) -> String {
        String::from(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::Source;

    #[test]
    fn only_cr_and_lf_end_a_line() {
        let mut document = Document::new("a\u{85}b\u{2028}c\u{b}d\u{c}e\rf\r\ng\nh");
        for line in 1..4 {
            let start = Position { line, column: 0 };
            document.replace(start, start, ">", Columns::Utf16);
        }
        assert_eq!(
            document.text(),
            "a\u{85}b\u{2028}c\u{b}d\u{c}e\r>f\r\n>g\n>h"
        );
    }

    proptest! {
        #![proptest_config(crate::properties::seeded(256))]

        #[test]
        fn the_rope_and_the_source_agree_on_positions(
            text in "[aä€😀\r\n\u{2028}]{0,30}",
            line in 0..8usize,
            column in 0..12usize,
            columns in prop::sample::select(&[Columns::Utf8, Columns::Utf16, Columns::Chars][..]),
        ) {
            let (source, position) = (Source::new("a", &*text), Position { line, column });
            let offset = source.offset(position, columns);
            let mut document = Document::new(&text);
            document.replace(position, position, "|", columns);
            prop_assert_eq!(document.text().find('|'), Some(offset));
            prop_assert_eq!(source.offset(source.position(offset, columns), columns), offset);
        }
    }
}

//! The part of a text that a game reads, and its lines.

use super::Span;

/// Some DOS editors end a file with this character.
pub const DOS_END_MARK: char = '\u{1a}';

/// The white space within a line, as both games see it.
pub const BLANKS: [char; 2] = [' ', '\t'];

/// The part of `text` that a game reads: without a byte-order mark or a DOS end mark.
pub fn content(text: &str) -> Span {
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let tail = text
        .trim_end_matches([' ', '\t', '\r', '\n', DOS_END_MARK])
        .len()
        .max(start);
    Span::new(
        start,
        text[tail..]
            .find(DOS_END_MARK)
            .map_or(text.len(), |at| tail + at),
    )
}

/// The lines of [`content`], without their line ends.
pub fn lines(text: &str) -> impl Iterator<Item = Span> {
    lines_within(text, content(text))
}

pub fn lines_within(text: &str, Span { mut start, end }: Span) -> impl Iterator<Item = Span> {
    let bytes = &text.as_bytes()[..end];
    std::iter::from_fn(move || {
        let rest = bytes.get(start..)?;
        let length = memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len());
        let line = Span::new(start, start + length);
        start = line.end
            + if rest[length..].starts_with(b"\r\n") {
                2
            } else {
                1
            };
        Some(line)
    })
}

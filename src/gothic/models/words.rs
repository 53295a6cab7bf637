//! The words of a model script.

use crate::text::{Span, content};

const PUNCTUATION: &[u8] = b"(){};:";

#[derive(Clone, Copy, PartialEq)]
pub enum WordKind {
    Plain,
    Quoted,
    Punctuation,
}

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub kind: WordKind,
    /// Without its quotes, and the blanks just inside them.
    pub span: Span,
    pub text: &'a str,
}

impl Word<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    /// Spacing and letter case aside.
    pub fn equals(&self, other: &Word) -> bool {
        let mut theirs = other.text.split_ascii_whitespace();
        let is_next = |ours: &str| {
            theirs
                .next()
                .is_some_and(|part| part.eq_ignore_ascii_case(ours))
        };
        self.kind == other.kind
            && self.text.split_ascii_whitespace().all(is_next)
            && theirs.next().is_none()
    }
}

/// Comments are left out. A string or a comment that isn't closed ends with its line.
pub struct Words<'a> {
    text: &'a str,
    position: usize,
    /// Where the last `*/` starts, so that the search for one is never in vain.
    last_comment_end: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        let content = content(text);
        let text = &text[..content.end];
        Self {
            text,
            position: content.start,
            last_comment_end: memchr::memmem::rfind(text.as_bytes(), b"*/").unwrap_or(0),
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    fn skip_blanks_and_comments(&mut self) {
        loop {
            self.position = self.text.len() - self.rest().trim_ascii_start().len();
            let rest = self.rest();
            if !starts_comment(rest) {
                return;
            }
            let is_block = rest[1] == b'*' && self.position + 2 <= self.last_comment_end;
            let length = if is_block {
                memchr::memmem::find(&rest[2..], b"*/").map(|at| at + 4)
            } else {
                memchr::memchr2(b'\r', b'\n', rest)
            };
            self.position += length.unwrap_or(rest.len());
        }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    fn next(&mut self) -> Option<Word<'a>> {
        self.skip_blanks_and_comments();
        let (start, rest) = (self.position, self.rest());
        let (kind, span) = match rest {
            [] => return None,
            [b'"', string @ ..] => {
                let length = memchr::memchr3(b'"', b'\r', b'\n', string).unwrap_or(string.len());
                self.position = self.text.len().min(start + length + 2);
                let inside = Span::new(start + 1, start + 1 + length);
                (WordKind::Quoted, inside.trim(self.text))
            }
            [first, ..] if PUNCTUATION.contains(first) => {
                self.position += 1;
                (WordKind::Punctuation, Span::new(start, self.position))
            }
            _ => {
                let end = (1..rest.len()).find(|&at| ends_word(&rest[at..]));
                self.position += end.unwrap_or(rest.len());
                (WordKind::Plain, Span::new(start, self.position))
            }
        };
        Some(Word {
            kind,
            span,
            text: &self.text[span],
        })
    }
}

fn starts_comment(rest: &[u8]) -> bool {
    matches!(rest, [b'/', b'/' | b'*', ..])
}

fn ends_word(rest: &[u8]) -> bool {
    let next = rest[0];
    next.is_ascii_whitespace()
        || next == b'"'
        || PUNCTUATION.contains(&next)
        || starts_comment(rest)
}

//! The word that is being typed and the tokens around it, which hold up where the tree doesn't.

use crate::daedalus::{Token, TokenKind, tokens_within};
use crate::text::Span;

pub struct Typing<'a> {
    /// Empty if there is none yet. Within a string, all between its quotes.
    pub word: Span,
    /// The part of the word before the cursor.
    pub typed: &'a str,
    pub is_in_string: bool,
    /// In file order, and without comments.
    pub before: Vec<Token<'a>>,
    after: Option<Token<'a>>,
}

impl<'a> Typing<'a> {
    /// Reads `part` of the text. Nothing within a comment.
    pub fn new(text: &'a str, part: Span, offset: usize) -> Option<Self> {
        let mut typing = Self {
            word: Span::at(offset),
            typed: "",
            is_in_string: false,
            before: Vec::new(),
            after: None,
        };
        for token in tokens_within(text, part) {
            let Span { start, end } = token.span;
            match token.kind {
                TokenKind::Name | TokenKind::Integer if token.span.touches(offset) => {
                    typing.word = token.span;
                }
                TokenKind::Comment if start < offset && offset < comment_end(text, &token) => {
                    return None;
                }
                _ if !token.is_code() => {}
                _ if start >= offset => {
                    typing.after = Some(token);
                    break;
                }
                TokenKind::String if offset < end && !token.text.contains(['\r', '\n']) => {
                    typing.word = Span::new(start + 1, end - 1);
                    typing.is_in_string = true;
                }
                TokenKind::Unclosed => return None,
                _ if offset < end => return None,
                _ => typing.before.push(token),
            }
        }
        typing.typed = &text[typing.word.start..offset];
        Some(typing)
    }

    pub fn follows(&self, texts: &[&str]) -> bool {
        self.before.last().is_some_and(|token| token.is_any(texts))
    }

    pub fn precedes(&self, text: &str) -> bool {
        self.after.is_some_and(|token| token.is(text))
    }

    /// The tokens before the word, from the start of its statement.
    pub fn statement(&self) -> &[Token<'a>] {
        let is_end = |token: &Token| token.is_any(&[";", "{", "}"]);
        self.before.rsplit(is_end).next().unwrap_or_default()
    }

    pub fn is_in_block(&self) -> bool {
        let count = |brace| self.before.iter().filter(|token| token.is(brace)).count();
        count("{") > count("}")
    }

    /// The function whose brackets are open here, and which of its arguments this is, counted from 0.
    pub fn argument(&self) -> Option<(&'a str, usize)> {
        let statement = self.statement();
        let (mut depth, mut commas) = (0, 0);
        for (index, token) in statement.iter().enumerate().rev() {
            match token.text {
                ")" | "]" => depth += 1,
                "(" | "[" if depth > 0 => depth -= 1,
                "(" if statement[..index].last()?.is_name() => {
                    return Some((statement[index - 1].text, commas));
                }
                "(" | "[" => commas = 0,
                "," if depth == 0 => commas += 1,
                _ => {}
            }
        }
        None
    }
}

/// The first offset at which a cursor has left it. Typing at the end of a `//` line still adds to the comment.
fn comment_end(text: &str, comment: &Token) -> usize {
    let end = comment.span.end;
    if !comment.text.starts_with("//") {
        return end;
    }
    text[end..]
        .find(['\r', '\n'])
        .map_or(text.len(), |at| end + at)
        + 1
}

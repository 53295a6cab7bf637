//! Splits a text into tokens.

use crate::limits::NESTING;
use crate::text::{Span, content};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Keywords too, since a name may be one.
    Name,
    Integer,
    Float,
    String,
    Symbol,
    Comment,
    /// As pasted from a forum. It is a token, so that a syntax error can name it.
    NoBreakSpace,
    /// A string or a comment that runs to the end of the file.
    Unclosed,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub span: Span,
    pub text: &'a str,
}

impl Token<'_> {
    /// Whether this is a symbol or, in any case, a word.
    #[inline]
    pub fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub fn is_name(&self) -> bool {
        self.kind == TokenKind::Name
    }

    pub fn is_code(&self) -> bool {
        !matches!(self.kind, TokenKind::Comment | TokenKind::NoBreakSpace)
    }
}

/// Every byte outside ASCII counts as a letter, as the compiler reads bytes in no particular encoding.
fn is_name_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0;
        while byte < table.len() {
            table[byte] = (byte as u8).is_ascii_alphanumeric()
                || matches!(byte as u8, b'_' | b'@' | b'^' | 0x80..);
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

const NO_BREAK_SPACE: char = '\u{a0}';

pub(super) fn is_name_char(c: char) -> bool {
    c != NO_BREAK_SPACE && u8::try_from(c).ok().is_none_or(is_name_byte)
}

/// Of the name that `text` starts with. Union's `Space:Name` and `:Name` are one name each.
#[inline]
pub(super) fn name_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let (mut length, mut all_bits) = (0, 0);
    loop {
        while let Some(&byte) = bytes.get(length)
            && is_name_byte(byte)
        {
            all_bits |= byte;
            length += 1;
        }
        if bytes.get(length) != Some(&b':') {
            break;
        }
        let colons = bytes[length..].iter().take(NESTING);
        let after = length + colons.take_while(|&&byte| byte == b':').count();
        if !bytes.get(after).is_some_and(|&byte| is_name_byte(byte)) {
            break;
        }
        length = after;
    }
    if all_bits.is_ascii() {
        return length;
    }
    // After another such byte, it is the second half of a letter in UTF-8 that was read as two.
    let mut spaces = text[..length].match_indices(NO_BREAK_SPACE);
    let space = spaces.find(|&(at, _)| at == 0 || bytes[at - 1].is_ascii());
    space.map_or(length, |(at, _)| at)
}

/// Of the integer or the float that `bytes` start with, if it isn't the start of a name.
fn number(bytes: &[u8]) -> Option<(TokenKind, usize)> {
    let digits = |from: usize| {
        let digits = bytes[from..].iter().take_while(|it| it.is_ascii_digit());
        from + digits.count()
    };
    let whole = digits(0);
    let end = match bytes[whole..] {
        [b'.', ..] => digits(whole + 1),
        [0xc2, 0xa0, ..] => return Some((TokenKind::Integer, whole)),
        [next, ..] if is_name_byte(next) => return None,
        _ => return Some((TokenKind::Integer, whole)),
    };
    let length = match bytes[end..] {
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(end + 2),
        [b'e' | b'E', b'0'..=b'9', ..] => digits(end + 1),
        _ => end,
    };
    Some((TokenKind::Float, length))
}

pub fn is_name(text: &str) -> bool {
    tokens(text)
        .next()
        .is_some_and(|token| token.is_name() && token.text == text)
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    Lexer::new(text, content(text))
}

pub fn tokens_within(text: &str, part: Span) -> impl Iterator<Item = Token<'_>> {
    Lexer::new(text, part)
}

/// The tokens of a part of `text`, without comments.
pub fn code_tokens(text: &str, part: Span) -> impl Iterator<Item = Token<'_>> + Clone {
    Lexer::new(text, part).filter(Token::is_code)
}

#[derive(Clone)]
struct Lexer<'a> {
    /// Ends where reading does.
    text: &'a str,
    position: usize,
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        let rest = self.text[self.position..].trim_ascii_start();
        let (kind, length) = next_token(rest)?;
        let start = self.text.len() - rest.len();
        self.position = start + length;
        Some(Token {
            kind,
            span: Span::new(start, self.position),
            text: &rest[..length],
        })
    }
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str, part: Span) -> Self {
        Self {
            text: &text[..part.end],
            position: part.start,
        }
    }
}

#[inline]
fn next_token(text: &str) -> Option<(TokenKind, usize)> {
    let bytes = text.as_bytes();
    let closed = |kind, length: Option<usize>| {
        length.map_or((TokenKind::Unclosed, bytes.len()), |length| (kind, length))
    };
    Some(match bytes {
        [] => return None,
        [b'/', b'/', ..] => {
            let line = &bytes[..memchr::memchr2(b'\r', b'\n', bytes).unwrap_or(bytes.len())];
            (TokenKind::Comment, line.trim_ascii_end().len())
        }
        [b'/', b'*', rest @ ..] => closed(
            TokenKind::Comment,
            memchr::memmem::find(rest, b"*/").map(|at| at + 4),
        ),
        [b'"', rest @ ..] => closed(
            TokenKind::String,
            memchr::memchr(b'"', rest).map(|at| at + 2),
        ),
        [0xc2, 0xa0, ..] => (TokenKind::NoBreakSpace, NO_BREAK_SPACE.len_utf8()),
        [b'0'..=b'9', ..] => number(bytes).unwrap_or_else(|| (TokenKind::Name, name_length(text))),
        [first, ..] if is_name_byte(*first) => (TokenKind::Name, name_length(text)),
        [b':', ..] if name_length(text) > 0 => (TokenKind::Name, name_length(text)),
        [
            b'<' | b'>' | b'=' | b'!' | b'+' | b'-' | b'*' | b'/',
            b'=',
            ..,
        ] => (TokenKind::Symbol, 2),
        [first @ (b'<' | b'>' | b'&' | b'|'), second, ..] if first == second => {
            (TokenKind::Symbol, 2)
        }
        _ => (TokenKind::Symbol, 1),
    })
}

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
    End,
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

#[inline]
fn name_length(text: &str) -> usize {
    let length = text.bytes().take_while(|&byte| is_name_byte(byte)).count();
    let word = &text[..length];
    if word.is_ascii() {
        return length;
    }
    word.find(NO_BREAK_SPACE).unwrap_or(length)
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

/// The names that cover one of `offsets`, which are in rising order. Those in comments and strings are none.
/// Far quicker than reading each token of `part`.
pub fn names_around(
    text: &str,
    part: Span,
    offsets: impl IntoIterator<Item = usize>,
) -> impl Iterator<Item = Token<'_>> {
    let mut lexer = Lexer::new(text, part);
    offsets
        .into_iter()
        .filter_map(move |offset| lexer.name_around(offset))
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    /// Ends where reading does.
    text: &'a str,
    pub position: usize,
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
    pub fn new(text: &'a str, part: Span) -> Self {
        Self {
            text: &text[..part.end],
            position: part.start,
        }
    }

    /// After a `{`, goes past the `}` that closes it. Tells whether there is one.
    pub fn skip_block(&mut self) -> bool {
        let mut depth = 1usize;
        let bytes = self.text.as_bytes();
        // The search takes three bytes at most, so the next `{` is looked for apart, and only once it has been passed.
        let open_from = |from: usize| {
            memchr::memchr(b'{', &bytes[from..]).map_or(bytes.len(), |distance| from + distance)
        };
        let mut next_open = open_from(self.position);
        loop {
            if next_open < self.position {
                next_open = open_from(self.position);
            }
            let Some(distance) =
                memchr::memchr3(b'}', b'"', b'/', &bytes[self.position..next_open])
            else {
                if next_open == bytes.len() {
                    return false;
                }
                depth += 1;
                self.position = next_open + 1;
                continue;
            };
            self.position += distance;
            if bytes[self.position] != b'}' {
                self.next();
                continue;
            }
            self.position += 1;
            depth -= 1;
            if depth == 0 {
                return true;
            }
        }
    }

    fn name_around(&mut self, offset: usize) -> Option<Token<'a>> {
        let bytes = self.text.as_bytes();
        while let Some(distance) = memchr::memchr2(b'"', b'/', bytes.get(self.position..offset)?) {
            self.position += distance;
            self.next();
        }
        if !is_name_byte(*bytes.get(offset)?) {
            return None;
        }
        let before = bytes[self.position..offset].iter().rev();
        self.position = offset - before.take_while(|&&byte| is_name_byte(byte)).count();
        // No-break spaces may part that run of bytes into several names.
        self.find(|token| token.span.end > offset)
            .filter(Token::is_name)
    }
}

#[inline]
fn next_token(text: &str) -> Option<(TokenKind, usize)> {
    let bytes = text.as_bytes();
    let run = |from: usize, test: fn(u8) -> bool| {
        from + bytes[from..].iter().take_while(|&&byte| test(byte)).count()
    };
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
        [first, ..] if is_name_byte(*first) => {
            let (length, digits) = (name_length(text), run(0, |byte| byte.is_ascii_digit()));
            match bytes[length..] {
                _ if digits < length => (TokenKind::Name, length),
                [b'.', ..] => (
                    TokenKind::Float,
                    run(length + 1, |byte| byte.is_ascii_digit()),
                ),
                _ => (TokenKind::Integer, length),
            }
        }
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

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
}

/// Every byte outside ASCII counts as a letter, as the compiler reads bytes in no particular encoding.
fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'@' | b'^' | 0x80..)
}

pub fn is_name(text: &str) -> bool {
    tokens(text)
        .next()
        .is_some_and(|token| token.is_name() && token.text == text)
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let Span { mut start, end } = content(text);
    std::iter::from_fn(move || {
        let rest = text[start..end].trim_ascii_start();
        start = end - rest.len();
        let (kind, length) = next_token(rest)?;
        let span = Span::new(start, start + length);
        start = span.end;
        Some(Token {
            kind,
            span,
            text: &rest[..length],
        })
    })
}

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
        // A no-break space, as pasted from a forum: alone, the error can name it.
        [0xc2, 0xa0, ..] => (TokenKind::Symbol, 2),
        [first, ..] if is_name_byte(*first) => {
            let (length, digits) = (run(0, is_name_byte), run(0, |byte| byte.is_ascii_digit()));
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

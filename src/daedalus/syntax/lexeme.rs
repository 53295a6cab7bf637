//! Tokens as the parser takes them: small, with kinds for keywords and symbols, and with their names numbered.

use rustc_hash::FxHashMap;

use super::node::{Binary, NameIndex, Unary};
use crate::daedalus::ident::{Ident, hash_of};
use crate::daedalus::lexer::{Token, TokenKind, tokens};
use crate::text::Span;

#[derive(Clone, Copy)]
pub struct Lexeme {
    pub kind: Kind,
    /// Of a word.
    pub name: NameIndex,
    start: u32,
    end: u32,
    /// The same for tokens that mean the same.
    pub hash: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word(Word),
    Integer,
    Float,
    String,
    /// One of `( ) [ ] { } , ; .`, or a character that the language doesn't have.
    Mark(u8),
    Binary(Binary),
    /// `!` or `~`.
    Unary(Unary),
    /// With the operator of `+=` and its like.
    Assign(Option<Binary>),
    Unclosed,
    End,
}

/// A keyword may be a name too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Name,
    Const,
    Var,
    Func,
    Class,
    Prototype,
    Instance,
    If,
    Else,
    Return,
    While,
    Test,
    Namespace,
    Extern,
    Meta,
}

const KEYWORDS: [(&str, Word); 14] = [
    ("const", Word::Const),
    ("var", Word::Var),
    ("func", Word::Func),
    ("class", Word::Class),
    ("prototype", Word::Prototype),
    ("instance", Word::Instance),
    ("if", Word::If),
    ("else", Word::Else),
    ("return", Word::Return),
    ("while", Word::While),
    ("test", Word::Test),
    ("namespace", Word::Namespace),
    ("extern", Word::Extern),
    ("meta", Word::Meta),
];

#[derive(Default)]
pub struct Lexemes {
    /// The last is the end.
    pub code: Vec<Lexeme>,
    /// Each different name.
    pub names: Vec<Ident>,
    pub comments: Vec<Span>,
    pub no_break_spaces: Vec<Span>,
}

impl Lexemes {
    pub fn of(text: &str) -> Self {
        let mut all = Self::default();
        all.code.reserve(text.len() / 6);
        let mut known = FxHashMap::default();
        known.reserve((text.len() / 32).min(2048));
        for token in tokens(text) {
            let (mut name, mut hash) = (0, 0);
            let kind = match token.kind {
                TokenKind::Comment => {
                    all.comments.push(token.span);
                    continue;
                }
                TokenKind::NoBreakSpace => {
                    all.no_break_spaces.push(token.span);
                    continue;
                }
                TokenKind::Name => {
                    let ident = Ident::of(token.text);
                    let new = || all.add_name(ident, &token);
                    let (index, word) = *known.entry(ident).or_insert_with(new);
                    (name, hash) = (index, ident.bits());
                    Kind::Word(word)
                }
                TokenKind::Symbol => {
                    hash = token
                        .text
                        .bytes()
                        .fold(0, |all, it| all << 8 | u64::from(it));
                    symbol(token.text)
                }
                TokenKind::Integer => Kind::Integer,
                TokenKind::Float => Kind::Float,
                TokenKind::String => Kind::String,
                TokenKind::Unclosed => Kind::Unclosed,
            };
            if hash == 0 {
                hash = hash_of(token.text);
            }
            all.push(kind, name, token.span, hash);
        }
        let last = all.code.last().map_or(Span::at(0), |last| last.span());
        all.push(Kind::End, 0, last, 0);
        all
    }

    fn add_name(&mut self, ident: Ident, token: &Token) -> (NameIndex, Word) {
        self.names.push(ident);
        let keyword = KEYWORDS.iter().find(|(keyword, _)| token.is(keyword));
        let word = keyword.map_or(Word::Name, |&(_, word)| word);
        (self.names.len() as NameIndex - 1, word)
    }

    fn push(&mut self, kind: Kind, name: NameIndex, span: Span, hash: u64) {
        self.code.push(Lexeme {
            kind,
            name,
            start: span.start as u32,
            end: span.end as u32,
            hash,
        });
    }
}

impl Lexeme {
    pub fn span(self) -> Span {
        Span::new(self.start as usize, self.end as usize)
    }

    pub fn is(self, mark: u8) -> bool {
        self.kind == Kind::Mark(mark)
    }

    pub fn is_keyword(self, word: Word) -> bool {
        self.kind == Kind::Word(word)
    }

    pub fn is_word(self) -> bool {
        matches!(self.kind, Kind::Word(_))
    }
}

#[inline]
fn symbol(text: &str) -> Kind {
    Kind::Binary(match text.as_bytes() {
        b"*" => Binary::Multiply,
        b"/" => Binary::Divide,
        b"%" => Binary::Remainder,
        b"+" => Binary::Add,
        b"-" => Binary::Subtract,
        b"<<" => Binary::ShiftLeft,
        b">>" => Binary::ShiftRight,
        b"<" => Binary::Less,
        b">" => Binary::Greater,
        b"<=" => Binary::LessOrEqual,
        b">=" => Binary::GreaterOrEqual,
        b"==" => Binary::Equal,
        b"!=" => Binary::NotEqual,
        b"&" => Binary::BitAnd,
        b"|" => Binary::BitOr,
        b"&&" => Binary::And,
        b"||" => Binary::Or,
        b"!" => return Kind::Unary(Unary::Not),
        b"~" => return Kind::Unary(Unary::Complement),
        b"=" => return Kind::Assign(None),
        b"+=" => return Kind::Assign(Some(Binary::Add)),
        b"-=" => return Kind::Assign(Some(Binary::Subtract)),
        b"*=" => return Kind::Assign(Some(Binary::Multiply)),
        b"/=" => return Kind::Assign(Some(Binary::Divide)),
        other => return Kind::Mark(other[0]),
    })
}

impl Token<'_> {
    pub fn is_infix(&self) -> bool {
        self.kind == TokenKind::Symbol
            && matches!(symbol(self.text), Kind::Binary(_) | Kind::Assign(_))
    }
}

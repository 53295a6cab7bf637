//! What all parts of the parser share: the tokens, the row of nodes, and looking ahead.

use std::sync::{Arc, OnceLock};

use smol_str::SmolStr;

use super::lexeme::{Kind, Lexeme, Lexemes, Word};
use super::node::{Nodes, Op};
use super::script::{Form, Script};
use crate::daedalus::ident::mix;
use crate::ide::find_allows;
use crate::text::{Source, Span};

/// The error itself is on record in the script.
pub struct Failed;

pub type Parsed<T> = Result<T, Failed>;

pub struct Parser {
    pub script: Script,
    pub tokens: Vec<Lexeme>,
    pub next: usize,
    pub depth: usize,
    /// An error was told, and what follows may only seem wrong because of it.
    pub is_recovering: bool,
    /// "OUTER:INNER:", or nothing.
    pub namespace: SmolStr,
    /// That of the declarations at this point.
    pub form: Form,
}

impl Script {
    pub fn parse(file: Arc<Source>) -> Self {
        let mut lexemes = Lexemes::of(file.text());
        lexemes.names.shrink_to_fit();
        let script = Self {
            file,
            declarations: Vec::new(),
            errors: Vec::new(),
            allows: Vec::new(),
            meta: None,
            foreign_syntax: None,
            has_union_syntax: false,
            using: Vec::new(),
            errors_without_union: Vec::new(),
            unreadable: Vec::new(),
            signatures: 0,
            wholes: 0,
            nodes: Nodes::with_capacity(lexemes.code.len()),
            locals: Vec::new(),
            locals_by_name: Vec::new(),
            names: lexemes.names,
            text_hash: OnceLock::new(),
            first_assigned: Box::default(),
        };
        let mut parser = Parser {
            script,
            tokens: lexemes.code,
            next: 0,
            depth: 0,
            is_recovering: false,
            namespace: SmolStr::default(),
            form: Form::Plain,
        };
        parser.file();
        parser.report_no_break_spaces(&lexemes.no_break_spaces);
        let mut script = parser.script;
        script.allows = find_allows(&script.file, &lexemes.comments, |offset| {
            let span = script.declarations[script.declaration_before(offset)?].span;
            (span.start == offset).then_some(span)
        });
        for declaration in &script.declarations {
            let name = declaration.ident.bits();
            script.signatures = mix(mix(script.signatures, name), declaration.signature);
            script.wholes = mix(mix(script.wholes, name), declaration.whole);
        }
        script.first_assigned = script.find_first_assigned();
        script.nodes.shrink_to_fit();
        script.declarations.shrink_to_fit();
        script.locals.shrink_to_fit();
        script
    }
}

impl Parser {
    #[inline]
    pub fn peek(&self, ahead: usize) -> Lexeme {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    #[inline]
    pub fn bump(&mut self) -> Lexeme {
        let token = self.tokens[self.next];
        self.next += usize::from(token.kind != Kind::End);
        token
    }

    #[inline]
    pub fn eat(&mut self, mark: u8) -> bool {
        let is_next = self.peek(0).is(mark);
        self.next += usize::from(is_next);
        is_next
    }

    #[inline]
    pub fn eat_keyword(&mut self, word: Word) -> bool {
        let is_next = self.peek(0).is_keyword(word);
        self.next += usize::from(is_next);
        is_next
    }

    pub fn text(&self, token: Lexeme) -> &str {
        &self.script.file[token.span()]
    }

    #[inline]
    pub fn last_span(&self) -> Span {
        let last = self.tokens[..self.next].last();
        last.map_or(Span::at(0), |token| token.span())
    }

    /// From the token with this index to the last one that was taken.
    #[inline]
    pub fn span_from(&self, first: usize) -> Span {
        let start = self.tokens[first].span().start;
        Span::new(start, self.last_span().end.max(start))
    }

    pub fn node_count(&self) -> u32 {
        self.script.nodes.len() as u32
    }

    /// Adds a node that reaches from the token `first` to here.
    #[inline]
    pub fn push(&mut self, op: Op, first: usize) {
        self.script.nodes.push(op, self.span_from(first));
    }

    /// Starts a node whose parts follow. It counts as broken until it is closed.
    #[inline]
    pub fn open(&mut self) -> Opened {
        let opened = Opened {
            node: self.script.nodes.len(),
            token: self.next,
        };
        self.script.nodes.push(Op::Broken(0), self.peek(0).span());
        opened
    }

    /// `op` gets the number of its parts.
    #[inline]
    pub fn close(&mut self, opened: Opened, op: impl FnOnce(u32) -> Op) {
        let parts = self.node_count() - opened.node as u32 - 1;
        let span = self.span_from(opened.token);
        self.script.nodes.set(opened.node, op(parts), span);
    }

    pub fn wrapped(
        &mut self,
        op: fn(u32) -> Op,
        parse: impl FnOnce(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        let opened = self.open();
        parse(self)?;
        self.close(opened, op);
        Ok(())
    }

    /// Adds a node for each word since the token `first`, so that a search finds those in broken code too.
    pub fn keep_words(&mut self, first: usize) {
        for token in &self.tokens[first..self.next] {
            if token.is_keyword(Word::Name) {
                self.script.nodes.push(Op::Name(token.name), token.span());
            }
        }
    }

    /// At a declaration that no body can hold.
    #[inline]
    pub fn at_top_level(&self) -> bool {
        let Kind::Word(word) = self.peek(0).kind else {
            return false;
        };
        let is_followed_well = match word {
            Word::Instance | Word::Prototype => self.peek(2).is(b'(') || self.peek(2).is(b','),
            Word::Class | Word::Namespace => self.peek(2).is(b'{'),
            Word::Func => self.peek(2).is_word() && self.peek(3).is(b'('),
            _ => false,
        };
        is_followed_well && self.peek(1).is_word()
    }

    #[inline]
    pub fn at_storage(&self) -> bool {
        matches!(self.peek(0).kind, Kind::Word(Word::Const | Word::Var))
            && self.peek(1).is_word()
            && self.peek(2).is_word()
    }

    pub fn at_end(&self) -> bool {
        matches!(self.peek(0).kind, Kind::End | Kind::Unclosed)
    }

    pub fn at_new_line(&self) -> bool {
        let gap = self.last_span().end..self.peek(0).span().start;
        let gap = self.script.file.text().get(gap);
        self.next == 0 || gap.is_some_and(|gap| gap.contains(['\r', '\n']))
    }

    /// Whether nothing at all stands before the next token on its line.
    pub fn at_margin(&self) -> bool {
        let before = &self.script.file.text()[..self.peek(0).span().start];
        before.ends_with(['\r', '\n'])
    }

    /// Whether a `{` comes before the statement ends.
    pub fn leads_to_block(&self) -> bool {
        let mut rest = self.tokens[self.next..].iter();
        rest.find(|token| matches!(token.kind, Kind::Mark(b'{' | b'}' | b';')))
            .is_some_and(|token| token.is(b'{'))
    }
}

/// Where a node starts, among the nodes and among the tokens.
#[derive(Clone, Copy)]
pub struct Opened {
    pub node: usize,
    pub token: usize,
}

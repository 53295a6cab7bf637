//! Parses declarations. After an error it goes on at the next one.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::DeclarationKind::{self, Class, Constant, Function, Instance, Prototype, Variable};
use super::lexer::Lexer;
use super::syntax_error::SyntaxError;
use super::{Body, Declaration, Expr, Name, Op, Script, Token, TokenKind};
use crate::ide::find_allows;
use crate::ide::words::quote;
use crate::limits::{FINDINGS_PER_FILE, NESTING};
use crate::text::{Source, Span, content};

/// The error itself is on record in the parser.
pub struct Failed;
pub type Parsed<T> = Result<T, Failed>;

pub struct Parser<'a> {
    text: &'a str,
    /// Without comments.
    tokens: Vec<Token<'a>>,
    pub next: usize,
    depth: usize,
    errors: Vec<SyntaxError>,
    pub ops: Vec<Op>,
    used_names: Vec<SmolStr>,
    /// Indices into `used_names`, by spelling.
    usages: FxHashMap<&'a str, u32>,
    /// The index that was closed last, which for `a[i] = ...` is `i`.
    pub last_index: Option<Expr>,
}

impl Script {
    pub fn parse(file: Arc<Source>) -> Self {
        let whole = content(file.text());
        let mut script = Self::parse_tokens(file, whole, |_| true);
        script.allows = find_allows(&script.file, &script.comments, |offset| {
            let declarations = &script.declarations;
            let index = declarations
                .binary_search_by_key(&offset, |declaration| declaration.span.start)
                .ok()?;
            Some(declarations[index].span)
        });
        script
    }

    /// The declarations within `part`, without their `allow` comments. Nobody judges their syntax,
    /// so a no-break space counts as a space.
    pub(super) fn parse_part(file: Arc<Source>, part: Span) -> Self {
        Self::parse_tokens(file, part, |token| token.is_code())
    }

    fn parse_tokens(file: Arc<Source>, part: Span, is_kept: impl Fn(&Token) -> bool) -> Self {
        let (mut code, mut comments) = (Vec::with_capacity(part.len() / 8), Vec::new());
        for token in Lexer::new(file.text(), part) {
            if token.kind == TokenKind::Comment {
                comments.push(token.span);
            } else if is_kept(&token) {
                code.push(token);
            }
        }
        let mut parser = Parser::new(file.text(), code);
        let meta = parser.meta_block();
        let declarations = parser.file();
        let Parser {
            ops,
            used_names,
            errors,
            ..
        } = parser;
        let errors = errors
            .into_iter()
            .map(|error| error.finding(&file))
            .collect();
        Self {
            file,
            declarations,
            ops,
            used_names,
            meta,
            errors,
            comments,
            allows: Vec::new(),
        }
    }
}

/// Whether the tokens that `peek` gives start a declaration that no block can hold.
#[inline]
pub fn starts_block_declaration<'a>(peek: impl Fn(usize) -> Token<'a>) -> bool {
    if !peek(1).is_name() {
        return false;
    }
    let keyword = peek(0);
    if keyword.is_any(&["instance", "prototype"]) {
        peek(2).is_any(&["(", ","])
    } else if keyword.is("class") {
        peek(2).is("{")
    } else {
        keyword.is("func") && peek(2).is_name() && peek(3).is("(")
    }
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, tokens: Vec<Token<'a>>) -> Self {
        let expected_names = (tokens.len() / 4).min(64);
        Self {
            text,
            next: 0,
            depth: 0,
            errors: Vec::new(),
            ops: Vec::with_capacity(tokens.len() / 2),
            used_names: Vec::with_capacity(expected_names),
            usages: FxHashMap::with_capacity_and_hasher(expected_names, Default::default()),
            last_index: None,
            tokens,
        }
    }

    pub fn peek(&self, ahead: usize) -> Token<'a> {
        let end = || Token {
            kind: TokenKind::End,
            span: self.tokens.last().map_or(Span::at(0), |last| last.span),
            text: "",
        };
        self.tokens
            .get(self.next + ahead)
            .copied()
            .unwrap_or_else(end)
    }

    pub fn bump(&mut self) -> Token<'a> {
        let token = self.peek(0);
        self.next = (self.next + 1).min(self.tokens.len());
        token
    }

    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self
            .tokens
            .get(self.next)
            .is_some_and(|token| token.is(text));
        if is_next {
            self.next += 1;
        }
        is_next
    }

    pub fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            self.fail(&format!("`{symbol}`"))
        }
    }

    fn last_span(&self) -> Span {
        self.tokens[..self.next]
            .last()
            .map_or(Span::at(0), |token| token.span)
    }

    pub fn last_end(&self) -> usize {
        self.last_span().end
    }

    pub fn fail<T>(&mut self, expected: &str) -> Parsed<T> {
        self.report_expected(expected, None);
        Err(Failed)
    }

    fn report_expected(&mut self, expected: &str, semicolon_after: Option<Span>) {
        let token = self.peek(0);
        let found = match token.kind {
            TokenKind::Unclosed => {
                let (what, opener, closer) = if token.text.starts_with('"') {
                    ("string", 1, "\"")
                } else {
                    ("comment", 2, "*/")
                };
                let message = format!(
                    "This {what} never ends, so the rest of the file is lost. Close it with `{closer}`."
                );
                return self.report(
                    Span::new(token.span.start, token.span.start + opener),
                    message,
                    None,
                );
            }
            TokenKind::End => "the end of the file".into(),
            _ => quote(token.text),
        };
        self.report(
            token.span,
            format!("The compiler stops here: it expects {expected}, but finds {found}."),
            semicolon_after,
        );
    }

    fn report(&mut self, span: Span, message: String, semicolon_after: Option<Span>) {
        // Each enclosing construct trips over the same token again.
        let is_new = self
            .errors
            .last()
            .is_none_or(|last| last.span.start < span.start);
        if is_new && self.errors.len() <= FINDINGS_PER_FILE {
            self.errors.push(SyntaxError {
                span,
                message,
                semicolon_after,
            });
        }
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= NESTING {
            let message = format!(
                "This is nested deeper than the limit of {NESTING} levels, so it isn't checked."
            );
            self.report(self.peek(0).span, message, None);
            return Err(Failed);
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    pub fn separated(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        Ok(())
    }

    /// Keywords may be names, so a name ends only where a whole declaration evidently starts.
    pub fn word(&mut self, expected: &str) -> Parsed<Token<'a>> {
        let is_name = self.peek(0).is_name() && !self.at_top_level() && !self.at_storage();
        if is_name {
            Ok(self.bump())
        } else {
            self.fail(expected)
        }
    }

    pub fn used_name(&mut self, expected: &str) -> Parsed<Name> {
        let Token { text, span, .. } = self.word(expected)?;
        let usage = *self.usages.entry(text).or_insert_with(|| {
            self.used_names.push(Name::key(text));
            self.used_names.len() as u32 - 1
        });
        Ok(Name {
            key: self.used_names[usage as usize].clone(),
            span,
            usage: Some(usage),
        })
    }

    /// At a declaration that no block can hold.
    pub fn at_top_level(&self) -> bool {
        starts_block_declaration(|ahead| self.peek(ahead))
    }

    fn at_storage(&self) -> bool {
        self.peek(0).is_any(&["const", "var"]) && self.peek(1).is_name() && self.peek(2).is_name()
    }

    pub fn at_end(&self) -> bool {
        matches!(self.peek(0).kind, TokenKind::End | TokenKind::Unclosed)
    }

    pub fn at_new_line(&self) -> bool {
        self.text
            .get(self.last_end()..self.peek(0).span.start)
            .is_some_and(|gap| gap.contains(['\r', '\n']))
    }

    /// A `;` that is missing at the end of a line or a block hides nothing, so parsing goes on.
    pub fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(";") {
            return Ok(());
        }
        if !(self.at_end()
            || self.peek(0).is("}")
            || (self.at_new_line() && self.peek(0).is_name()))
        {
            return self.fail("`;`");
        }
        self.report_expected("`;`", Some(self.last_span()));
        Ok(())
    }

    fn meta_block(&mut self) -> Option<Span> {
        if !(self.peek(0).is("meta") && self.peek(1).is("{")) {
            return None;
        }
        let start = self.peek(0).span.start;
        self.next = self.tokens.iter().position(|token| token.is("}"))? + 1;
        self.eat(";");
        Some(Span::new(start, self.last_end()))
    }

    fn file(&mut self) -> Vec<Declaration> {
        let mut declarations = Vec::new();
        while self.peek(0).kind != TokenKind::End {
            let (first, first_token) = (declarations.len(), self.next);
            let result = self
                .declaration(&mut declarations)
                .and_then(|()| self.semicolon());
            if result.is_err() {
                self.next = self.next.max(first_token + 1);
                self.skip_declaration();
            }
            for declaration in &mut declarations[first..] {
                declaration.span = Span::new(self.tokens[first_token].span.start, self.last_end());
                declaration.is_broken = result.is_err() && declaration.body.is_none();
            }
        }
        declarations
    }

    fn skip_declaration(&mut self) {
        let mut depth = 0usize;
        while !(self.at_end() || self.at_top_level() || (depth == 0 && self.at_storage())) {
            let token = self.bump();
            depth = (depth + usize::from(token.is("{"))).saturating_sub(token.is("}").into());
            if token.is(";") && self.peek(0).is_any(&["instance", "prototype"]) {
                return;
            }
        }
    }

    /// Adds each name as soon as it is read, so that a half-typed declaration still declares it.
    fn declaration(&mut self, out: &mut Vec<Declaration>) -> Parsed<()> {
        if self.peek(0).is_any(&["const", "var"]) {
            return self.storage(out);
        }
        let Some(kind) = [Instance, Prototype, Class, Function]
            .into_iter()
            .find(|kind| self.eat(kind.keyword()))
        else {
            return self.fail("`instance`, `prototype`, `const`, `var`, `func` or `class`");
        };
        if kind == Function {
            self.word("a type")?;
        }
        let first = out.len();
        self.declare(kind, out)?;
        while kind == Instance && self.eat(",") {
            self.declare(kind, out)?;
        }
        let mut body = Body::default();
        if kind != Class {
            self.expect("(")?;
            if kind != Function {
                let parent = self.used_name("the name of a class or prototype")?;
                out[first..]
                    .iter_mut()
                    .for_each(|declaration| declaration.parent = Some(parent.clone()));
            } else if !self.peek(0).is(")") {
                self.storage(&mut body.locals)?;
            }
            self.expect(")")?;
        }
        if kind == Instance && (self.peek(0).is(";") || self.at_top_level() || self.at_end()) {
            return Ok(());
        }
        let (start, first_op) = (self.peek(0).span.start, self.ops.len());
        self.expect("{")?;
        let mut statements = Vec::new();
        let result = self.block(&mut body, &mut statements);
        body.locals.sort_by(|a, b| a.name.key.cmp(&b.name.key));
        body.span = Span::new(start, self.last_end());
        body.ops = first_op..self.ops.len();
        body.is_closed = result.is_ok();
        body.is_broken |= result.is_err();
        body.is_opaque = body.is_broken
            || statements
                .iter()
                .any(|statement| statement.plain_assignment().is_none());
        body.statements = statements;
        let body = Arc::new(body);
        out[first..]
            .iter_mut()
            .for_each(|declaration| declaration.body = Some(body.clone()));
        result
    }

    fn declare<'d>(
        &mut self,
        kind: DeclarationKind,
        out: &'d mut Vec<Declaration>,
    ) -> Parsed<&'d mut Declaration> {
        let name = Name::new(&self.word("a name")?);
        let index = out.len();
        out.push(Declaration {
            kind,
            span: name.span,
            name,
            size: None,
            values: Vec::new(),
            parent: None,
            body: None,
            is_broken: false,
        });
        Ok(&mut out[index])
    }

    /// `const` or `var`, with one name or several.
    pub fn storage(&mut self, out: &mut Vec<Declaration>) -> Parsed<()> {
        let kind = if self.eat("const") {
            Constant
        } else {
            self.expect("var").map(|()| Variable)?
        };
        self.type_name()?;
        self.separated(|parser| {
            if kind == Variable && parser.at_storage() && parser.eat("var") {
                parser.type_name()?;
            }
            let declaration = parser.declare(kind, out)?;
            declaration.size = parser.index()?;
            if kind == Variable {
                return Ok(());
            }
            parser.expect("=")?;
            let mut value = |parser: &mut Self| {
                parser
                    .expression()
                    .map(|value| declaration.values.push(value))
            };
            if parser.eat("{") {
                parser.separated(value).and_then(|()| parser.expect("}"))
            } else {
                value(parser)
            }
        })
    }

    /// `func` and `instance` are types too: `var func callback, ...`.
    fn type_name(&mut self) -> Parsed<()> {
        if self.peek(2).is(",") && self.eat("instance") {
            Ok(())
        } else {
            self.word("a type").map(drop)
        }
    }
}

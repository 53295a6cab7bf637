//! Declarations and statements. After an error it goes on at the next one of either.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::DeclarationKind::{self, Class, Constant, Function, Instance, Prototype, Variable};
use super::{Assignment, Body, Declaration, Expr, Name, Op, Script, Token, TokenKind, tokens};
use crate::gothic::rules::SYNTAX_ERROR;
use crate::gothic::schema::Lookup;
use crate::ide::words::quote;
use crate::ide::{Finding, Fix, Safety, find_allows};
use crate::limits::{FINDINGS_PER_FILE, NESTING};
use crate::text::{Source, Span};

/// The error itself is on record in the parser.
pub struct Failed;
pub type Parsed<T> = Result<T, Failed>;

pub struct Parser<'a> {
    text: &'a str,
    /// Without comments.
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
    errors: Vec<SyntaxError>,
    pub ops: Vec<Op>,
    used_names: Vec<SmolStr>,
    /// Indices into `used_names`, by spelling.
    usages: FxHashMap<&'a str, u32>,
    /// The index that was closed last, which for `a[i] = ...` is `i`.
    pub last_index: Option<Expr>,
}

struct SyntaxError {
    span: Span,
    message: String,
    /// The token after which a `;` is all that is missing.
    semicolon_after: Option<Span>,
}

impl Script {
    pub fn parse(file: Arc<Source>) -> Self {
        let mut comments = Vec::new();
        let code = tokens(file.text()).filter(|token| {
            comments.extend((token.kind == TokenKind::Comment).then_some(token.span));
            token.kind != TokenKind::Comment
        });
        let mut parser = Parser::new(file.text(), code.collect());
        let declarations = parser.file();
        let errors = parser
            .errors
            .into_iter()
            .map(|error| error.finding(&file))
            .collect();
        let allows = find_allows(&file, &comments, |offset| {
            let index = declarations
                .binary_search_by_key(&offset, |declaration| declaration.span.start)
                .ok()?;
            Some(declarations[index].span)
        });
        let Parser {
            ops, used_names, ..
        } = parser;
        Self {
            file,
            declarations,
            ops,
            used_names,
            errors,
            comments,
            allows,
        }
    }
}

impl SyntaxError {
    fn finding(self, file: &Arc<Source>) -> Finding {
        let finding = SYNTAX_ERROR.at(file.place(self.span), self.message);
        let Some(previous) = self.semicolon_after else {
            return finding;
        };
        let fix = Fix::new(
            Safety::Unsafe,
            "Add the missing `;`",
            [file.place(Span::at(previous.end)).replace(";")],
        );
        if previous == self.span {
            finding
        } else {
            finding.because(file.place(previous), "add `;` after this")
        }
        .fix(fix)
    }
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, tokens: Vec<Token<'a>>) -> Self {
        let (errors, ops, used_names, usages) = Default::default();
        Self {
            text,
            tokens,
            next: 0,
            depth: 0,
            errors,
            ops,
            used_names,
            usages,
            last_index: None,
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

    pub fn eat(&mut self, text: &str) -> bool {
        self.peek(0).is(text) && self.bump().is(text)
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
    fn at_top_level(&self) -> bool {
        self.peek(1).is_name()
            && match self.peek(0) {
                first if first.is_any(&["instance", "prototype"]) => {
                    self.peek(2).is_any(&["(", ","])
                }
                first if first.is("class") => self.peek(2).is("{"),
                first => first.is("func") && self.peek(2).is_name() && self.peek(3).is("("),
            }
    }

    fn at_storage(&self) -> bool {
        self.peek(0).is_any(&["const", "var"]) && self.peek(1).is_name() && self.peek(2).is_name()
    }

    fn at_end(&self) -> bool {
        matches!(self.peek(0).kind, TokenKind::End | TokenKind::Unclosed)
    }

    fn at_new_line(&self) -> bool {
        self.text
            .get(self.last_end()..self.peek(0).span.start)
            .is_some_and(|gap| gap.contains(['\r', '\n']))
    }

    /// A `;` that is missing at the end of a line or a block hides nothing, so parsing goes on.
    fn semicolon(&mut self) -> Parsed<()> {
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
        let result = self.block(&mut body, false);
        body.locals.sort_by(|a, b| a.name.key.cmp(&b.name.key));
        (body.span, body.ops) = (Span::new(start, self.last_end()), first_op..self.ops.len());
        body.is_closed = result.is_ok();
        body.is_opaque |= result.is_err();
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
        let lookup = if kind == Instance {
            Lookup::parse(&name.key)
        } else {
            None
        };
        let (span, (size, values, parent, body, is_broken)) = (name.span, Default::default());
        let index = out.len();
        out.push(Declaration {
            kind,
            name,
            span,
            size,
            values,
            parent,
            body,
            lookup,
            is_broken,
        });
        Ok(&mut out[index])
    }

    /// `const` or `var`, with one name or several.
    fn storage(&mut self, out: &mut Vec<Declaration>) -> Parsed<()> {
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

    /// The statements after a `{`, and the `}`.
    fn block(&mut self, body: &mut Body, is_conditional: bool) -> Parsed<()> {
        while !self.eat("}") {
            if self.at_end() || self.at_top_level() {
                return self.fail("`}`");
            }
            let (first_token, first_op) = (self.next, self.ops.len());
            if self.statement(body, is_conditional).is_err() {
                // Names in a half-typed statement aren't judged.
                self.ops[first_op..].fill(Op::Opaque);
                body.is_opaque = true;
                self.next = self.next.max(first_token + 1);
                self.skip_statement();
            }
        }
        Ok(())
    }

    fn skip_statement(&mut self) {
        let mut depth = 0usize;
        while !(self.at_end() || self.at_top_level()) {
            let starts_assignment =
                self.peek(0).is_name() && self.peek(1).is("[") && self.at_new_line();
            if depth == 0 && (self.peek(0).is("}") || starts_assignment || self.eat(";")) {
                return;
            }
            let token = self.bump();
            depth = depth + usize::from(token.is("{")) - usize::from(token.is("}"));
        }
    }

    fn statement(&mut self, body: &mut Body, is_conditional: bool) -> Parsed<()> {
        if self.peek(0).is_any(&["const", "var"]) && self.peek(1).is_name() {
            self.storage(&mut body.locals)?;
            return self.semicolon();
        }
        if self.eat("if") {
            body.is_opaque = true;
            self.nested(|parser| parser.branches(body))?;
            return if self.peek(0).is("if") {
                Ok(())
            } else {
                self.semicolon()
            };
        }
        if self.eat("return") {
            body.is_opaque = true;
            if !self.peek(0).is(";") {
                self.expression()?;
            }
            return self.semicolon();
        }
        let left = self.operand()?;
        let Some(compound) = self.assignment_operator() else {
            body.is_opaque = true;
            return if self.eat(";") {
                Ok(())
            } else {
                self.fail("`=` or `;`")
            };
        };
        let target = match &self.ops[left.ops] {
            [Op::Name(name)] => Some((name.clone(), None)),
            [.., Op::Element(name)] => Some((name.clone(), self.last_index.take())),
            _ => None,
        };
        let value = self.expression()?;
        self.semicolon()?;
        match target.filter(|_| !is_conditional) {
            Some((target, index)) => {
                let span = Span::new(left.span.start, self.last_end());
                body.assignments.push(Assignment {
                    target,
                    index,
                    compound,
                    value,
                    span,
                });
            }
            None => body.is_opaque = true,
        }
        Ok(())
    }

    /// What follows an `if`.
    fn branches(&mut self, body: &mut Body) -> Parsed<()> {
        let mut has_condition = true;
        loop {
            if has_condition {
                self.expression()?;
            }
            self.expect("{")?;
            self.block(body, true)?;
            if !(has_condition && self.eat("else")) {
                return Ok(());
            }
            has_condition = self.eat("if");
        }
    }
}

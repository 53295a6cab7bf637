//! Parses declarations. Each name is added as soon as it is read, so that a half-typed declaration still declares it.

use std::ops::Range;

use super::lexeme::{Kind, Lexeme, Word};
use super::node::Op;
use super::parser::{Parsed, Parser};
use super::script::DeclarationKind::{
    self, Class, Constant, Function, Instance, Prototype, Variable,
};
use super::script::{Body, Declaration, Form, Name};
use crate::daedalus::ident::{Ident, key_of, mix};
use crate::ide::{Fix, Safety};
use crate::text::Span;

/// Where a constant or a variable is declared.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    Global,
    Parameter,
    Local,
}

impl Parser {
    pub fn file(&mut self) {
        if !self.meta_block() {
            return;
        }
        while self.peek(0).kind != Kind::End {
            self.item();
        }
    }

    /// One declaration, or something of a dialect that holds some.
    pub fn item(&mut self) {
        if self.eat(b';') || self.dialect_item() {
            return;
        }
        let (first, first_token) = (self.script.declarations.len(), self.next);
        let starts_line = self.starts_with_keyword(first_token) && self.at_margin();
        if starts_line || self.at_top_level() || (self.at_storage() && self.follows_no_body()) {
            self.is_recovering = false;
        }
        let (form, was_recovering) = (self.form, self.is_recovering);
        if was_recovering {
            self.form = Form::Doubtful;
        } else if self.peek(0).is_keyword(Word::Extern) && self.peek(1).is_word() {
            self.extern_keyword();
        }
        let follows_error = self.follows_error_in_body();
        self.is_recovering |= follows_error && !self.starts_with_keyword(self.next);
        let result = self.declaration().and_then(|()| self.end_of_declaration());
        self.form = form;
        if result.is_err() {
            self.skip_declaration(first_token);
        }
        if self.is_recovering {
            self.script.unreadable.push(self.span_from(first_token));
        }
        if self.script.declarations.len() > first {
            self.finish_declarations(first, first_token, result.is_err());
        } else if !was_recovering && !self.starts_with_keyword(first_token) {
            self.doubt_last_body();
        }
    }

    fn end_of_declaration(&mut self) -> Parsed<()> {
        if self.may_end_body() {
            self.semicolon()
        } else {
            self.fail("`;`")
        }
    }

    fn follows_error_in_body(&self) -> bool {
        let last = self
            .script
            .declarations
            .last()
            .filter(|it| it.body.is_some());
        let both = last.zip(self.script.errors.last());
        both.is_some_and(|(last, error)| last.span.contains(error.place.span))
    }

    fn follows_no_body(&self) -> bool {
        let last = self.script.declarations.last();
        last.is_none_or(|last| last.body.is_none() && last.form != Form::Doubtful)
    }

    fn starts_with_keyword(&self, token: usize) -> bool {
        let token = self.tokens[token];
        declaration_kind(token).is_some() || token.kind == Kind::Unclosed
    }

    /// Statements outside any body mean that the last one has ended too early.
    fn doubt_last_body(&mut self) {
        let mut earlier = self.script.declarations.iter_mut().rev();
        let Some(last) = earlier.next().filter(|last| last.body.is_some()) else {
            return;
        };
        let span = last.span;
        for declaration in std::iter::once(last).chain(earlier.take_while(|it| it.span == span)) {
            declaration.whole = mix(declaration.whole, 1);
            declaration.signature = mix(declaration.signature, 1);
            declaration
                .body
                .iter_mut()
                .for_each(|it| it.is_broken = true);
        }
    }

    fn skip_declaration(&mut self, first_token: usize) {
        let failed_at = self.next;
        self.next = self.next.max(first_token + 1);
        let mut depth = 0usize;
        while self.peek(0).kind != Kind::End && !self.at_top_level() {
            let keyword = declaration_kind(self.peek(0));
            let starts_line = keyword.is_some() && self.at_margin();
            let is_parameter = matches!(self.tokens[self.next - 1].kind, Kind::Mark(b'(' | b','));
            if depth == 0 && !is_parameter && (starts_line || self.at_storage()) {
                break;
            }
            let token = self.bump();
            depth = (depth + usize::from(token.is(b'{'))).saturating_sub(token.is(b'}').into());
        }
        self.keep_words(failed_at);
    }

    fn finish_declarations(&mut self, first: usize, first_token: usize, has_failed: bool) {
        let span = self.span_from(first_token);
        let all = &mut self.script.declarations[first..];
        let tokens = &self.tokens[first_token..self.next];
        let using = self.script.using.iter();
        let seed = using.fold(0, |hash, it| mix(hash, Ident::of(it).bits()));
        let seed = mix(seed, u64::from(self.is_recovering));
        let whole = tokens
            .iter()
            .fold(seed, |hash, token| mix(hash, token.hash));
        let mut signature = whole;
        if let Some(body) = all[0].body.as_ref().filter(|_| all[0].kind != Class) {
            let head = tokens
                .iter()
                .take_while(|it| it.span().start < body.span.start);
            let seed = mix(seed, u64::from(body.is_broken));
            signature = head.fold(seed, |hash, token| mix(hash, token.hash));
            // Other code may name them, as `Function.local`.
            for local in &self.script.locals[body.locals.start as usize..] {
                signature = mix(signature, local.ident.bits());
                signature = mix(signature, local.type_name.map_or(0, |it| it.ident.bits()));
            }
        }
        for declaration in all {
            declaration.span = span;
            declaration.is_broken = has_failed && declaration.body.is_none();
            declaration.whole = mix(whole, declaration.form as u64);
            declaration.signature = mix(signature, declaration.form as u64);
        }
    }

    fn declaration(&mut self) -> Parsed<()> {
        let kind = match declaration_kind(self.peek(0)) {
            Some(Constant | Variable) => return self.storage(Level::Global),
            Some(kind) => kind,
            None => return self.fail_outside_declarations(),
        };
        self.bump();
        let (first, first_node) = (self.script.declarations.len(), self.node_count());
        let first_local = self.script.locals.len();
        let mut body = None;
        let result = self
            .head(kind)
            .and_then(|()| self.body(kind, first_local, &mut body));
        let locals = first_local..self.script.locals.len();
        self.sort_locals(locals);
        let nodes = first_node..self.node_count();
        for declaration in &mut self.script.declarations[first..] {
            declaration.nodes = nodes.clone();
            declaration.body.clone_from(&body);
        }
        result
    }

    /// All before the `{`.
    fn head(&mut self, kind: DeclarationKind) -> Parsed<()> {
        let first = self.script.declarations.len();
        let result = (kind == Function).then(|| self.type_name()).transpose()?;
        if result.is_some_and(|it| it.is("event")) {
            (self.script.has_union_syntax, self.form) = (true, Form::Conditional);
        }
        self.declare(kind, result, Level::Global)?;
        while kind == Instance && self.eat(b',') {
            self.declare(kind, None, Level::Global)?;
        }
        if kind == Class {
            return Ok(());
        }
        self.note_template();
        self.expect(b'(')?;
        if kind != Function {
            let parent = self.used_type("the name of a class or prototype")?;
            for declaration in &mut self.script.declarations[first..] {
                declaration.type_name = Some(parent);
            }
        } else if !self.peek(0).is(b')') {
            self.storage(Level::Parameter)?;
        }
        self.expect(b')')
    }

    fn body(
        &mut self,
        kind: DeclarationKind,
        first_local: usize,
        out: &mut Option<Body>,
    ) -> Parsed<()> {
        let ends_here = self.peek(0).is(b';') || self.at_top_level() || self.at_end();
        if kind == Instance && ends_here && !self.peek(1).is(b'{') {
            return Ok(());
        }
        if kind == Function && ends_here && self.form == Form::Extern {
            self.note_foreign(self.last_span());
        }
        let (opener, first_node) = (self.next, self.node_count());
        let parameter_count = (self.script.locals.len() - first_local) as u32;
        self.expect(b'{')?;
        let result = self.statements(opener);
        *out = Some(Body {
            span: self.span_from(opener),
            is_closed: result.is_ok(),
            is_broken: !matches!(result, Ok(true)) || !self.may_end_body(),
            statements: first_node..self.node_count(),
            locals: first_local as u32..self.script.locals.len() as u32,
            parameter_count,
        });
        result.map(drop)
    }

    /// An `else` or another `}` means that it has ended too early.
    fn may_end_body(&self) -> bool {
        let is_spare_brace = self.peek(0).is(b'}') && self.depth == 0;
        !is_spare_brace && !self.peek(0).is_keyword(Word::Else)
    }

    fn sort_locals(&mut self, locals: Range<usize>) {
        let script = &mut self.script;
        let entries = locals
            .clone()
            .map(|it| (script.locals[it].ident, it as u32));
        script.locals_by_name.extend(entries);
        script.locals_by_name[locals].sort_unstable();
    }

    fn declare(
        &mut self,
        kind: DeclarationKind,
        type_name: Option<Name>,
        level: Level,
    ) -> Parsed<Lexeme> {
        let token = self.word("a name")?;
        let (mut key, mut ident) = (
            key_of(self.text(token)),
            self.script.names[token.name as usize],
        );
        let is_in_namespace = level == Level::Global && !self.namespace.is_empty();
        if is_in_namespace {
            key = format!("{}{key}", self.namespace).into();
            ident = Ident::of(&key);
        }
        let declaration = Declaration {
            kind,
            form: self.form,
            is_ascii: self.text(token).is_ascii(),
            key,
            ident,
            name: token.span(),
            span: token.span(),
            type_name,
            body: None,
            is_broken: false,
            sees_namespaces: is_in_namespace || !self.script.using.is_empty(),
            nodes: 0..0,
            signature: 0,
            whole: 0,
        };
        self.declared_at(level).push(declaration);
        Ok(token)
    }

    fn declared_at(&mut self, level: Level) -> &mut Vec<Declaration> {
        match level {
            Level::Global => &mut self.script.declarations,
            Level::Parameter | Level::Local => &mut self.script.locals,
        }
    }

    /// With its `;`.
    pub fn local_storage(&mut self) -> Parsed<()> {
        self.storage(Level::Local)?;
        self.semicolon()
    }

    /// `const` or `var`, with one name or several.
    fn storage(&mut self, level: Level) -> Parsed<()> {
        let kind = match declaration_kind(self.peek(0)) {
            Some(kind @ (Constant | Variable)) => kind,
            _ => return self.fail("`var`"),
        };
        self.bump();
        let mut type_name = self.type_name()?;
        loop {
            self.storage_item(kind, type_name, level)?;
            if !self.eat(b',') || self.peek(0).is(b')') || self.peek(0).is(b';') {
                return Ok(());
            }
            if kind == Variable && self.at_storage() && self.eat_keyword(Word::Var) {
                type_name = self.type_name()?;
            }
        }
    }

    fn storage_item(&mut self, kind: DeclarationKind, type_name: Name, level: Level) -> Parsed<()> {
        let opened = self.open();
        let name = self.declare(kind, Some(type_name), level)?;
        if self.eat(b'[') {
            self.wrapped(Op::Size, Self::expression)?;
            self.expect(b']')?;
        }
        if kind == Constant {
            self.values()?;
        }
        self.close(opened, Op::Storage);
        let (nodes, span) = (
            opened.node as u32..self.node_count(),
            self.span_from(opened.token),
        );
        if let Some(declaration) = self.declared_at(level).last_mut() {
            (declaration.nodes, declaration.span) = (nodes, span);
        }
        if kind == Variable && self.peek(0).kind == Kind::Assign(None) {
            return self.value_of_variable(name, level);
        }
        Ok(())
    }

    fn values(&mut self) -> Parsed<()> {
        if self.peek(0).kind != Kind::Assign(None) {
            return self.fail("`=`");
        }
        self.bump();
        if !self.eat(b'{') {
            return self.wrapped(Op::Value, Self::expression);
        }
        loop {
            self.wrapped(Op::Value, Self::expression)?;
            let has_comma = self.eat(b',');
            if self.eat(b'}') {
                return Ok(());
            }
            if !has_comma {
                return self.fail("`,` or `}`");
            }
        }
    }

    /// Only Union takes one, and only in a body. There it is an assignment.
    fn value_of_variable(&mut self, name: Lexeme, level: Level) -> Parsed<()> {
        let equals = self.peek(0).span();
        let problem = "A `var` can't have a value here, so the compiler stops.";
        if level != Level::Local {
            let message = format!("{problem} Make it a `const`, or set it in a function.");
            return self.fail_with(|parser| parser.error_at(equals, message));
        }
        let opened = self.open();
        self.script.nodes.push(Op::Name(name.name), name.span());
        let is_plain = self.last_span() == name.span();
        self.bump();
        self.expression()?;
        self.close(opened, |parts| Op::Assignment {
            parts,
            target: 1,
            compound: None,
        });
        if self.is_recovering {
            return Ok(());
        }
        let message = format!("{problem} Declare it first, then set it.");
        let mut error = self.error_at(equals, message);
        if is_plain && self.peek(0).is(b';') && self.text(name).is_ascii() {
            let after_name = self.script.file.place(Span::at(name.span().end));
            let edit = after_name.replace(format!("; {}", self.text(name)));
            error = error.fix(Fix::new(Safety::Safe, "Declare it, then set it", [edit]));
        }
        self.script.errors_without_union.push(error);
        Ok(())
    }

    /// `func` and `instance` are types too: `var instance a, b`.
    fn type_name(&mut self) -> Parsed<Name> {
        let is_function_type = self.tokens[self.next - 1].is_keyword(Word::Func);
        let is_instance = self.peek(0).is_keyword(Word::Instance);
        if is_instance && (self.peek(2).is(b',') || (is_function_type && !self.at_new_line())) {
            let token = self.bump();
            return Ok(self.push_type(token));
        }
        self.used_type("a type")
    }

    fn used_type(&mut self, expected: &str) -> Parsed<Name> {
        let token = self.word(expected)?;
        Ok(self.push_type(token))
    }

    fn push_type(&mut self, token: Lexeme) -> Name {
        self.push(Op::Type(token.name), self.next - 1);
        Name {
            ident: self.script.names[token.name as usize],
            node: self.script.nodes.len() - 1,
        }
    }
}

fn declaration_kind(token: Lexeme) -> Option<DeclarationKind> {
    Some(match token.kind {
        Kind::Word(Word::Const) => Constant,
        Kind::Word(Word::Var) => Variable,
        Kind::Word(Word::Func) => Function,
        Kind::Word(Word::Class) => Class,
        Kind::Word(Word::Prototype) => Prototype,
        Kind::Word(Word::Instance) => Instance,
        _ => return None,
    })
}

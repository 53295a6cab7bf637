//! A parsed script: its declarations, and the names in it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use smol_str::SmolStr;

use super::node::{NameIndex, Nodes, Op};
use crate::daedalus::ident::{Ident, hash_of};
use crate::daedalus::lexer::{Token, code_tokens, name_length};
use crate::ide::{Allow, Finding};
use crate::text::{Place, Source, Span, content};

pub struct Script {
    pub file: Arc<Source>,
    /// Those outside any body, in file order.
    pub declarations: Vec<Declaration>,
    pub errors: Vec<Finding>,
    pub allows: Vec<Allow>,
    /// The `META { ... };` block, which speaks to Union's script loader.
    pub meta: Option<Span>,
    /// The first sign that it is written for another compiler than the game's or Union's.
    pub foreign_syntax: Option<Span>,
    pub(in crate::daedalus) has_union_syntax: bool,
    /// The namespaces that its `META` block opens.
    pub(in crate::daedalus) using: Vec<SmolStr>,
    /// The errors of a `var` with a value in a body, which Union allows.
    pub(in crate::daedalus) errors_without_union: Vec<Finding>,
    /// What a syntax error has spoilt. Any word there may have been meant as a declaration.
    pub(in crate::daedalus) unreadable: Vec<Span>,
    /// Of all its declarations together.
    pub(in crate::daedalus) signatures: u64,
    pub(in crate::daedalus) wholes: u64,
    pub(super) nodes: Nodes,
    /// Those of all bodies, each body's in file order.
    pub(super) locals: Vec<Declaration>,
    /// Indices into `locals`, each body's sorted by name.
    pub(super) locals_by_name: Vec<(Ident, u32)>,
    pub(super) names: Vec<Ident>,
    pub(super) text_hash: OnceLock<u64>,
    pub(super) first_assigned: Box<[(Ident, u32)]>,
}

/// A global, a parameter, a body's own constant or variable, or a field of a class.
#[derive(Clone)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub form: Form,
    /// Its name in upper case, after those of its namespaces.
    pub key: SmolStr,
    pub ident: Ident,
    pub name: Span,
    /// Globals that are declared together have the same span.
    pub span: Span,
    /// Its type, a function's result, or the parent of an instance or a prototype.
    pub type_name: Option<Name>,
    /// Instances that are declared together share theirs.
    pub body: Option<Body>,
    /// A syntax error outside its body has cut part of it away.
    pub is_broken: bool,
    /// Its names may be those of a namespace.
    pub(in crate::daedalus) sees_namespaces: bool,
    pub(in crate::daedalus) is_ascii: bool,
    pub(in crate::daedalus) nodes: Range<u32>,
    /// Two hashes of its tokens: of those that other declarations depend on to compile, and of all.
    pub(in crate::daedalus) signature: u64,
    pub(in crate::daedalus) whole: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Constant,
    Variable,
    Function,
    Class,
    Prototype,
    Instance,
}

/// What it means if another declaration has the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain,
    /// After `extern`: an earlier one stays.
    Extern,
    /// Under `test` or `#if`, or a `func event`: only the game's start shows which ones count.
    Conditional,
    /// It follows a syntax error, and may be a local of the body before it.
    Doubtful,
}

#[derive(Clone)]
pub struct Body {
    /// With the braces.
    pub span: Span,
    pub is_closed: bool,
    /// A syntax error hides some of what it does.
    pub is_broken: bool,
    pub(super) statements: Range<u32>,
    /// The parameters come first.
    pub(super) locals: Range<u32>,
    pub(super) parameter_count: u32,
}

/// A name where it is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Name {
    pub ident: Ident,
    pub node: usize,
}

pub(super) fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

impl Script {
    #[inline]
    pub fn op(&self, node: usize) -> Op {
        self.nodes.op(node)
    }

    #[inline]
    pub fn span(&self, node: usize) -> Span {
        self.nodes.span(node)
    }

    pub fn nodes(&self) -> Range<usize> {
        0..self.nodes.len()
    }

    #[inline]
    pub fn name(&self, node: usize) -> Option<Name> {
        let ident = self.names[self.op(node).name()? as usize];
        Some(Name { ident, node })
    }

    /// Of the name that a node starts with.
    pub fn name_span(&self, node: usize) -> Span {
        let start = self.span(node).start;
        Span::new(start, start + name_length(&self.file.text()[start..]))
    }

    pub fn spelling(&self, name: Name) -> &str {
        &self.file[self.name_span(name.node)]
    }

    pub fn declared_name(&self, index: usize) -> Place {
        self.file.place(self.declarations[index].name)
    }

    /// Each different word outside comments and strings.
    pub fn words(&self) -> &[Ident] {
        &self.names
    }

    pub fn has_word(&self, ident: Ident) -> bool {
        self.names.contains(&ident)
    }

    fn index_of(&self, ident: Ident) -> Option<NameIndex> {
        let index = self.names.iter().position(|&own| own == ident)?;
        Some(index as NameIndex)
    }

    /// Each node whose name starts so, in any letter case.
    pub fn uses_starting_with(&self, prefix: &str) -> Vec<usize> {
        // For each word, once it has been looked at.
        let mut fits = vec![None; self.names.len()];
        let starts_so = |node| {
            let rest = &self.file.text().as_bytes()[self.span(node).start..];
            let start = rest.get(..prefix.len());
            start.is_some_and(|it| it.eq_ignore_ascii_case(prefix.as_bytes()))
        };
        let mut found = Vec::new();
        for node in self.nodes() {
            if let Some(word) = self.op(node).name()
                && *fits[word as usize].get_or_insert_with(|| starts_so(node))
            {
                found.push(node);
            }
        }
        found
    }

    /// Each node that has this name.
    pub fn uses(&self, ident: Ident) -> impl Iterator<Item = usize> {
        let index = self.index_of(ident);
        let nodes = index.map_or(0..0, |_| self.nodes());
        nodes.filter(move |&node| self.op(node).name() == index)
    }

    pub fn calls(&self, function: Ident) -> impl Iterator<Item = usize> {
        self.uses(function)
            .filter(|&node| matches!(self.op(node), Op::Call(..)))
    }

    /// Each name that is assigned to and is no local, where that first happens.
    pub(in crate::daedalus) fn assigned_names(&self) -> impl Iterator<Item = Name> {
        let nodes = self.first_assigned.iter();
        nodes.map(|&(ident, node)| Name {
            ident,
            node: node as usize,
        })
    }

    pub(super) fn find_first_assigned(&self) -> Box<[(Ident, u32)]> {
        let (mut found, mut is_seen) = (Vec::new(), vec![false; self.names.len()]);
        for (index, declaration) in self.declarations.iter().enumerate() {
            if self.shares_body(index) {
                continue;
            }
            for assignment in declaration.nodes().filter_map(|it| self.assignment(it)) {
                let target = assignment.target;
                if let Op::Name(word) | Op::Element(word) = self.op(target.node)
                    && !is_seen[word as usize]
                    && self.local(declaration, target.ident).is_none()
                {
                    is_seen[word as usize] = true;
                    found.push((target.ident, target.node as u32));
                }
            }
        }
        found.into()
    }

    /// Where a word is declared or used, in file order.
    pub fn mentions(&self, ident: Ident) -> Vec<Span> {
        if !self.has_word(ident) {
            return Vec::new();
        }
        let mut spans: Vec<_> = self.uses(ident).map(|node| self.name_span(node)).collect();
        for declaration in self.declarations.iter().chain(&self.locals) {
            let is_in_namespace = || Ident::of(&self.file[declaration.name]) == ident;
            if declaration.ident == ident || (declaration.sees_namespaces && is_in_namespace()) {
                spans.push(declaration.name);
            }
        }
        spans.sort_unstable();
        spans.dedup();
        spans
    }

    /// The first name of the declaration that starts last at or before `offset`.
    pub fn declaration_before(&self, offset: usize) -> Option<usize> {
        let all = &self.declarations;
        let last = all.partition_point(|it| it.span.start <= offset);
        let start = all[last.checked_sub(1)?].span.start;
        Some(all[..last].partition_point(|it| it.span.start < start))
    }

    /// Like [`Self::declaration_before`], if that declaration reaches to `offset`.
    pub fn declaration_around(&self, offset: usize) -> Option<usize> {
        self.declaration_before(offset)
            .filter(|&index| self.declarations[index].span.touches(offset))
    }

    pub fn declaration_of(&self, node: usize) -> Option<usize> {
        self.declaration_around(self.span(node).start)
    }

    /// The declaration whose own name stands at `span`.
    pub fn declaration_named_at(&self, span: Span) -> Option<usize> {
        let found = self.declarations.binary_search_by_key(&span, |it| it.name);
        found.ok()
    }

    /// Whether it is declared together with the one before it, and has the same body.
    pub fn shares_body(&self, index: usize) -> bool {
        let own = &self.declarations[index];
        own.kind == DeclarationKind::Instance
            && index > 0
            && self.declarations[index - 1].span == own.span
    }

    /// Where reading can start, to get at the tokens around `offset`.
    pub fn text_from_declaration_before(&self, offset: usize) -> Span {
        let mut rest = content(self.file.text());
        if let Some(index) = self.declaration_before(offset) {
            rest.start = self.declarations[index].span.start;
        }
        rest
    }

    /// The word under a cursor, or just before it. None in a comment or a string.
    pub fn word_at(&self, offset: usize) -> Option<Token<'_>> {
        code_tokens(self.file.text(), self.text_from_declaration_before(offset))
            .take_while(|token| token.span.start <= offset)
            .find(|token| token.is_name() && token.span.touches(offset))
    }

    /// A declaration's parameters and own names, or the fields of a class. In file order.
    pub fn locals(&self, owner: &Declaration) -> &[Declaration] {
        let body = owner.body.as_ref();
        body.map_or(&[], |body| &self.locals[widen(&body.locals)])
    }

    pub fn parameters(&self, function: &Declaration) -> &[Declaration] {
        let count = function.body.as_ref().map_or(0, |it| it.parameter_count);
        &self.locals(function)[..count as usize]
    }

    /// The position among [`Self::locals`] of the first with this name.
    #[inline]
    pub fn find_local(&self, owner: &Declaration, ident: Ident) -> Option<usize> {
        let range = &owner.body.as_ref()?.locals;
        let sorted = &self.locals_by_name[widen(range)];
        let &(found, index) = sorted.get(sorted.partition_point(|&(own, _)| own < ident))?;
        (found == ident).then(|| (index - range.start) as usize)
    }

    pub fn local(&self, owner: &Declaration, ident: Ident) -> Option<&Declaration> {
        Some(&self.locals(owner)[self.find_local(owner, ident)?])
    }

    pub(in crate::daedalus) fn text_hash(&self) -> u64 {
        *self
            .text_hash
            .get_or_init(|| hash_of((&self.file.key, self.file.text())))
    }
}

impl Declaration {
    pub fn parent(&self) -> Option<Name> {
        self.type_name.filter(|_| self.kind.has_parent())
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.type_name.is_some_and(|own| own.is(name))
    }

    /// Whether a syntax error has spoilt any part of it.
    pub fn has_mistake(&self) -> bool {
        self.is_broken || self.body.as_ref().is_some_and(|body| body.is_broken)
    }

    /// All of its nodes. Those of a constant or a variable are without its type.
    pub fn nodes(&self) -> Range<usize> {
        widen(&self.nodes)
    }
}

impl Name {
    #[inline]
    pub fn is(self, name: &str) -> bool {
        self.ident == Ident::of(name)
    }
}

impl DeclarationKind {
    pub fn has_parent(self) -> bool {
        matches!(self, Self::Instance | Self::Prototype)
    }

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Constant => "const",
            Self::Variable => "var",
            Self::Function => "func",
            Self::Class => "class",
            Self::Prototype => "prototype",
            Self::Instance => "instance",
        }
    }
}

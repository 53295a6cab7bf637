use std::ops::Range;
use std::sync::Arc;

use smol_str::{SmolStr, StrExt};

use super::expression::Binary;
use super::{Op, Token};
use crate::gothic::schema::Lookup;
use crate::ide::{Allow, Finding};
use crate::text::{Source, Span};

pub struct Script {
    pub file: Arc<Source>,
    /// In file order.
    pub declarations: Vec<Declaration>,
    /// All expressions, in postfix order. Flat, so that no chain is too long to evaluate or to drop.
    pub ops: Vec<Op>,
    /// The key of each name that it uses, once for each spelling. They are few, and each is looked up once.
    pub used_names: Vec<SmolStr>,
    pub errors: Vec<Finding>,
    pub comments: Vec<Span>,
    pub allows: Vec<Allow>,
}

#[derive(Clone, Debug)]
pub struct Name {
    /// In upper case, since case never matters.
    pub key: SmolStr,
    pub span: Span,
    /// Into [`Script::used_names`]. Nothing where the name is declared.
    pub usage: Option<u32>,
}

impl Name {
    pub fn new(token: &Token) -> Self {
        Self {
            key: Self::key(token.text),
            span: token.span,
            usage: None,
        }
    }

    pub fn key(text: &str) -> SmolStr {
        if text
            .bytes()
            .all(|byte| byte.is_ascii() && !byte.is_ascii_lowercase())
        {
            text.into()
        } else {
            text.to_uppercase_smolstr()
        }
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    /// Into [`Script::ops`].
    pub ops: Range<usize>,
    pub span: Span,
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

pub struct Declaration {
    pub kind: DeclarationKind,
    pub name: Name,
    pub span: Span,
    /// Of an array.
    pub size: Option<Expr>,
    /// Of a constant: one, or an array's.
    pub values: Vec<Expr>,
    pub parent: Option<Name>,
    /// Instances that are declared together share theirs.
    pub body: Option<Arc<Body>>,
    /// How the engine finds an instance of this name.
    pub lookup: Option<Lookup>,
    /// A syntax error cut part of it away.
    pub is_broken: bool,
}

#[derive(Default)]
pub struct Body {
    /// With the braces.
    pub span: Span,
    pub is_closed: bool,
    /// Those outside any `if`.
    pub assignments: Vec<Assignment>,
    /// Its constants and variables, sorted by name.
    pub locals: Vec<Declaration>,
    pub ops: Range<usize>,
    /// It does more than assign, or a syntax error hides what it does.
    pub is_opaque: bool,
}

pub struct Assignment {
    pub target: Name,
    pub index: Option<Expr>,
    /// The operator of `+=` and its like.
    pub compound: Option<Binary>,
    pub value: Expr,
    /// With its `;`.
    pub span: Span,
}

impl Script {
    /// The declaration that starts last at or before `offset`.
    pub fn declaration_before(&self, offset: usize) -> Option<usize> {
        self.declarations
            .partition_point(|declaration| declaration.span.start <= offset)
            .checked_sub(1)
    }
}

impl Declaration {
    pub fn assignments(&self) -> &[Assignment] {
        self.body.as_ref().map_or(&[], |body| &body.assignments)
    }

    pub fn local(&self, key: &str) -> Option<&Declaration> {
        let locals = &self.body.as_ref()?.locals;
        locals
            .binary_search_by(|local| local.name.key.as_str().cmp(key))
            .ok()
            .map(|index| &locals[index])
    }
}

impl DeclarationKind {
    pub fn keyword(self) -> &'static str {
        ["const", "var", "func", "class", "prototype", "instance"][self as usize]
    }
}

use std::ops::Range;
use std::sync::Arc;

use smol_str::{SmolStr, StrExt};

use super::Token;
use crate::ide::{Allow, Finding};
use crate::text::{Source, Span};

/// A parsed file, or a parsed part of one.
pub struct Script {
    pub file: Arc<Source>,
    /// In file order.
    pub declarations: Vec<Declaration>,
    /// All expressions, in postfix order. Flat, so that no chain is too long to evaluate or to drop.
    pub ops: Vec<Op>,
    /// The key of each name that it uses, once for each spelling. They are few, and each is looked up once.
    pub used_names: Vec<SmolStr>,
    /// The `META { ... };` block, which speaks to Union's script loader and is no Daedalus.
    pub meta: Option<Span>,
    pub errors: Vec<Finding>,
    pub comments: Vec<Span>,
    pub allows: Vec<Allow>,
}

/// A top-level declaration of a program. The order is the compiler's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id {
    pub script: usize,
    pub index: usize,
}

impl Id {
    /// A program's first script holds the game's own names, for projects that lack them.
    pub fn is_built_in(self) -> bool {
        self.script == 0
    }
}

#[derive(Clone, Debug)]
pub struct Name {
    /// In upper case, since case never matters.
    pub key: SmolStr,
    pub span: Span,
    /// Into [`Script::used_names`]. Nothing where the name is declared, or follows a dot.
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
        // On the stack for any usual name, which is far quicker than going by characters.
        let mut buffer = [0; 64];
        if let Some(bytes) = buffer.get_mut(..text.len())
            && text.is_ascii()
        {
            bytes.copy_from_slice(text.as_bytes());
            bytes.make_ascii_uppercase();
            return SmolStr::new(str::from_utf8(bytes).unwrap_or_default());
        }
        text.to_uppercase_smolstr()
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    /// Into [`Script::ops`].
    pub ops: Range<usize>,
    pub span: Span,
}

/// One node of an expression. Its operands stand before it.
#[derive(Clone, Debug)]
pub enum Op {
    Integer(i32),
    /// A string, without its quotes.
    Text(Span),
    Name(Name),
    /// `name[index]`.
    Element(Name),
    Member(Box<Member>),
    /// The function, and the number of its arguments.
    Call(Name, u32),
    Unary(Unary),
    Binary(Binary),
    /// An `=` within an expression, as in `if (a = 1)`.
    InnerAssignment,
    /// A float, or what a syntax error left.
    Opaque,
}

/// `owner.field`, or `owner.field[index]`.
#[derive(Clone, Debug)]
pub struct Member {
    pub owner: Name,
    pub field: Name,
    pub has_index: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Plus,
    Minus,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitOr,
    And,
    Or,
}

impl Op {
    /// The constant, variable or field that it reads.
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Name(name) | Self::Element(name) => Some(name),
            _ => None,
        }
    }

    pub fn operand_count(&self) -> usize {
        match self {
            Self::Integer(_) | Self::Text(_) | Self::Name(_) | Self::Opaque => 0,
            Self::Element(_) | Self::Unary(_) => 1,
            Self::Binary(_) | Self::InnerAssignment => 2,
            Self::Member(member) => member.has_index.into(),
            Self::Call(_, arguments) => *arguments as usize,
        }
    }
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
    /// A syntax error cut part of it away.
    pub is_broken: bool,
}

#[derive(Default)]
pub struct Body {
    /// With the braces.
    pub span: Span,
    pub is_closed: bool,
    pub statements: Vec<Statement>,
    /// Its parameters, constants and variables, sorted by name.
    pub locals: Vec<Declaration>,
    pub ops: Range<usize>,
    /// A syntax error hides some of what it does.
    pub is_broken: bool,
    /// It is broken, or does more than assign to plain names.
    pub is_opaque: bool,
}

pub enum Statement {
    Assignment(Assignment),
    /// Nearly always a call. The span has the `;`.
    Expression(Expr, Span),
    /// The `if`, and each `else if` and `else`.
    If(Vec<Branch>),
    Return(Option<Expr>),
}

pub struct Branch {
    /// Nothing for an `else`.
    pub condition: Option<Expr>,
    pub statements: Vec<Statement>,
}

pub struct Assignment {
    /// What stands before the dot, if there is one.
    pub owner: Option<Box<Name>>,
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
    pub fn shares_body_with(&self, other: &Self) -> bool {
        match (&self.body, &other.body) {
            (Some(body), Some(other)) => Arc::ptr_eq(body, other),
            _ => false,
        }
    }

    pub fn statements(&self) -> &[Statement] {
        self.body.as_ref().map_or(&[], |body| &body.statements)
    }

    /// Those to plain names, outside any `if`.
    pub fn assignments(&self) -> impl Iterator<Item = &Assignment> {
        self.statements()
            .iter()
            .filter_map(Statement::plain_assignment)
    }

    pub fn local(&self, key: &str) -> Option<&Declaration> {
        let locals = &self.body.as_ref()?.locals;
        let index = locals
            .binary_search_by(|local| local.name.key.as_str().cmp(key))
            .ok()?;
        Some(&locals[index])
    }
}

impl Statement {
    /// Nothing for one with a dot, such as `self.level = 3`.
    pub fn plain_assignment(&self) -> Option<&Assignment> {
        match self {
            Self::Assignment(assignment) if assignment.owner.is_none() => Some(assignment),
            _ => None,
        }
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

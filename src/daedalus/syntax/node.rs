//! The nodes of a tree, which all lie in one row.
//!
//! An expression's operands stand before it, so that no chain is too long to evaluate. Any other node stands before
//! its parts, and holds their number.

use rustc_hash::FxHashMap;

use crate::text::Span;

/// They are a quarter of the server's memory, so each part has a row of its own, without padding.
pub(super) struct Nodes {
    ops: Vec<Op>,
    starts: Vec<u32>,
    lengths: Vec<u8>,
    /// Of the few nodes whose length is [`LONG`] or more.
    long_lengths: FxHashMap<u32, u32>,
}

const LONG: u8 = u8::MAX;

/// Which of a script's different names a node has.
pub type NameIndex = u32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Integer(i32),
    Float,
    Text,
    /// `()`.
    Empty,
    Name(NameIndex),
    /// `name[index]`.
    Element(NameIndex),
    /// The `a` of `a.b`.
    Owner(NameIndex),
    /// The `b` of `a.b`. It takes the owner.
    Field(NameIndex),
    /// The `b[index]` of `a.b[index]`. It takes the owner and the index.
    FieldElement(NameIndex),
    /// With the number of its arguments.
    Call(NameIndex, u16),
    Unary(Unary),
    Binary(Binary),
    /// An `=` within an expression, as in `if (a = 1)`.
    InnerAssignment,

    /// A type, or the parent of an instance.
    Type(NameIndex),
    /// A constant or a variable, with its [`Op::Size`] and each [`Op::Value`].
    Storage(u32),
    Size(u32),
    Value(u32),
    Assignment {
        parts: u32,
        /// How many of those are its target. The rest is its value.
        target: u16,
        /// The operator of `+=` and its like.
        compound: Option<Binary>,
    },
    /// An expression as a statement.
    Evaluate(u32),
    Return(u32),
    /// Each branch is an [`Op::Block`], after its [`Op::Condition`] if it has one.
    If(u32),
    /// Union's `test`, which is built like an `if`.
    Test(u32),
    /// Union's `while`, with a condition and a block.
    While(u32),
    Condition(u32),
    Block(u32),
    /// What a syntax error has left of a statement. Only its names are of use.
    Broken(u32),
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

impl Nodes {
    pub fn with_capacity(count: usize) -> Self {
        Self {
            ops: Vec::with_capacity(count),
            starts: Vec::with_capacity(count),
            lengths: Vec::with_capacity(count),
            long_lengths: FxHashMap::default(),
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.ops.shrink_to_fit();
        self.starts.shrink_to_fit();
        self.lengths.shrink_to_fit();
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.ops.len()
    }

    #[inline]
    pub fn push(&mut self, op: Op, span: Span) {
        let length = self.short_length(self.len(), span);
        self.ops.push(op);
        self.starts.push(span.start as u32);
        self.lengths.push(length);
    }

    #[inline]
    pub fn set(&mut self, node: usize, op: Op, span: Span) {
        self.ops[node] = op;
        self.starts[node] = span.start as u32;
        self.lengths[node] = self.short_length(node, span);
    }

    #[inline]
    fn short_length(&mut self, node: usize, span: Span) -> u8 {
        let length = u8::try_from(span.len()).unwrap_or(LONG);
        if length == LONG {
            self.long_lengths.insert(node as u32, span.len() as u32);
        }
        length
    }

    #[inline]
    pub fn op(&self, node: usize) -> Op {
        self.ops[node]
    }

    /// With all its parts and operands, but a field's is without its owner.
    #[inline]
    pub fn span(&self, node: usize) -> Span {
        let start = self.starts[node] as usize;
        let length = match self.lengths[node] {
            LONG => self.long_lengths[&(node as u32)] as usize,
            short => short.into(),
        };
        Span::new(start, start + length)
    }
}

impl Op {
    pub(in crate::daedalus) fn name(self) -> Option<NameIndex> {
        match self {
            Self::Name(name)
            | Self::Element(name)
            | Self::Owner(name)
            | Self::Field(name)
            | Self::FieldElement(name)
            | Self::Call(name, _)
            | Self::Type(name) => Some(name),
            _ => None,
        }
    }

    pub fn operand_count(self) -> usize {
        match self {
            Self::Element(_) | Self::Field(_) | Self::Unary(_) => 1,
            Self::FieldElement(_) | Self::Binary(_) | Self::InnerAssignment => 2,
            Self::Call(_, arguments) => arguments.into(),
            _ => 0,
        }
    }

    pub(super) fn part_count(self) -> usize {
        match self {
            Self::Storage(parts)
            | Self::Size(parts)
            | Self::Value(parts)
            | Self::Assignment { parts, .. }
            | Self::Evaluate(parts)
            | Self::Return(parts)
            | Self::If(parts)
            | Self::Test(parts)
            | Self::While(parts)
            | Self::Condition(parts)
            | Self::Block(parts)
            | Self::Broken(parts) => parts as usize,
            _ => 0,
        }
    }
}

impl Binary {
    /// The higher, the tighter it binds.
    pub(super) fn precedence(self) -> u8 {
        match self {
            Self::Multiply | Self::Divide | Self::Remainder => 9,
            Self::Add | Self::Subtract => 8,
            Self::ShiftLeft | Self::ShiftRight => 7,
            Self::Less | Self::Greater | Self::LessOrEqual | Self::GreaterOrEqual => 6,
            Self::Equal | Self::NotEqual => 5,
            Self::BitAnd => 4,
            Self::BitOr => 3,
            Self::And => 2,
            Self::Or => 1,
        }
    }
}

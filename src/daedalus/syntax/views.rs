//! Statements and expressions, as they are read from the row of nodes.

use std::ops::Range;

use smallvec::SmallVec;

use super::node::{Binary, Op};
use super::script::{Declaration, Name, Script, widen};
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expr {
    pub first: usize,
    /// The node that gives its value. All others are operands.
    pub last: usize,
    pub span: Span,
}

/// Statements that follow each other.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    script: &'a Script,
    next: usize,
    end: usize,
}

pub enum Statement<'a> {
    Assignment(Assignment),
    /// Nearly always a call. The span has the `;`.
    Expression(Expr, Span),
    /// The `if`, and each `else if` and `else`.
    If(Branches<'a>),
    /// Union's `test`, which the game decides as it compiles.
    Test(Branches<'a>),
    While(Expr, Block<'a>),
    /// With its value, and its span.
    Return(Option<Expr>, Span),
}

#[derive(Clone, Copy)]
pub struct Branches<'a>(Block<'a>);

#[derive(Clone, Copy)]
pub struct Branch<'a> {
    /// Nothing for an `else`.
    pub condition: Option<Expr>,
    pub statements: Block<'a>,
}

#[derive(Clone, Copy)]
pub struct Assignment {
    pub node: usize,
    /// What stands before the dot, if there is one.
    pub owner: Option<Name>,
    pub target: Name,
    pub index: Option<Expr>,
    /// The operator of `+=` and its like.
    pub compound: Option<Binary>,
    pub value: Expr,
    /// With its `;`.
    pub span: Span,
}

/// `left OPERATOR right`, with the node that gives each side's value.
pub struct Operation {
    /// Nothing for a plain `=`. Of `+=` it is the `+`.
    pub operator: Option<Binary>,
    pub sides: [usize; 2],
}

impl Expr {
    pub fn nodes(self) -> Range<usize> {
        self.first..self.last + 1
    }

    pub fn is_one_node(self) -> bool {
        self.first == self.last
    }
}

impl Script {
    #[inline]
    fn expr(&self, first: usize, last: usize) -> Expr {
        let span = self.span(first).cover(self.span(last));
        Expr { first, last, span }
    }

    #[inline]
    fn parts(&self, node: usize) -> Block<'_> {
        Block {
            script: self,
            next: node + 1,
            end: node + 1 + self.op(node).part_count(),
        }
    }

    /// The expression that is the one part of a node.
    #[inline]
    fn expr_in(&self, node: usize) -> Expr {
        self.expr(node + 1, node + self.op(node).part_count())
    }

    pub fn statements(&self, owner: &Declaration) -> Block<'_> {
        let nodes = owner.body.as_ref().map_or(0..0, |it| widen(&it.statements));
        Block {
            script: self,
            next: nodes.start,
            end: nodes.end,
        }
    }

    /// Those of a body to plain names, outside any `if`.
    pub fn assignments(&self, owner: &Declaration) -> impl Iterator<Item = Assignment> + use<'_> {
        self.statements(owner)
            .filter_map(|statement| statement.plain_assignment())
    }

    /// Whether a body does nothing but assign to plain names.
    pub fn only_assigns(&self, owner: &Declaration) -> bool {
        let mut statements = self.statements(owner);
        !owner.has_mistake() && statements.all(|it| it.plain_assignment().is_some())
    }

    #[inline]
    pub fn assignment(&self, node: usize) -> Option<Assignment> {
        let Op::Assignment {
            parts,
            target,
            compound,
        } = self.op(node)
        else {
            return None;
        };
        let target = node + usize::from(target);
        let owner = match self.op(target) {
            Op::Field(_) | Op::FieldElement(_) => self.name(node + 1),
            _ => None,
        };
        let index = node + 1 + usize::from(owner.is_some());
        Some(Assignment {
            node,
            owner,
            target: self.name(target)?,
            index: (index < target).then(|| self.expr(index, target - 1)),
            compound,
            value: self.expr(target + 1, node + parts as usize),
            span: self.span(node),
        })
    }

    /// The first node of the expression that ends with `last`.
    fn first_node(&self, last: usize) -> usize {
        let (mut first, mut missing) = (last, self.op(last).operand_count());
        while missing > 0 {
            first -= 1;
            missing = missing + self.op(first).operand_count() - 1;
        }
        first
    }

    /// The arguments of a call, or the operands of any other node.
    pub fn operands(&self, node: usize) -> SmallVec<[Expr; 4]> {
        let mut operands = SmallVec::new();
        let mut first = node;
        for _ in 0..self.op(node).operand_count() {
            let last = first - 1;
            first = self.first_node(last);
            operands.push(self.expr(first, last));
        }
        operands.reverse();
        operands
    }

    /// Each assignment of the script, and each operator between two values.
    pub fn operations(&self) -> impl Iterator<Item = Operation> {
        let operands = |node| [self.first_node(node - 1) - 1, node - 1];
        self.nodes().filter_map(move |node| {
            let (operator, sides) = match self.op(node) {
                Op::Binary(operator) => (Some(operator), operands(node)),
                Op::InnerAssignment => (None, operands(node)),
                _ => {
                    let given = self.assignment(node)?;
                    (given.compound, [given.target.node, given.value.last])
                }
            };
            Some(Operation { operator, sides })
        })
    }

    /// The name that is all of an expression.
    pub fn lone_name(&self, expr: Expr) -> Option<Name> {
        self.name(expr.last)
            .filter(|_| matches!(self.op(expr.last), Op::Name(_)))
    }

    fn storage_parts(&self, storage: &Declaration) -> impl Iterator<Item = usize> + use<'_> {
        let first = storage.nodes().next();
        let node = first.filter(|&node| matches!(self.op(node), Op::Storage(_)));
        let mut parts = node.map(|node| self.parts(node));
        std::iter::from_fn(move || parts.as_mut()?.next_node())
    }

    /// Of an array.
    pub fn size(&self, storage: &Declaration) -> Option<Expr> {
        let node = self.storage_parts(storage).next()?;
        matches!(self.op(node), Op::Size(_)).then(|| self.expr_in(node))
    }

    /// Of a constant: one, or an array's.
    pub fn values(&self, constant: &Declaration) -> impl Iterator<Item = Expr> + use<'_> {
        self.storage_parts(constant)
            .filter(|&node| matches!(self.op(node), Op::Value(_)))
            .map(|node| self.expr_in(node))
    }

    /// The name of a constant or a variable, with its size and its value.
    pub fn storage_span(&self, storage: &Declaration) -> Span {
        let first = storage.nodes().next();
        first.map_or(storage.name, |node| self.span(node))
    }
}

impl Block<'_> {
    #[inline]
    fn next_node(&mut self) -> Option<usize> {
        let node = Some(self.next).filter(|&node| node < self.end)?;
        self.next += 1 + self.script.op(node).part_count();
        Some(node)
    }

    /// Its statements up to where `rest`, a later part of it, starts.
    pub fn before(self, rest: Self) -> Self {
        Self {
            end: rest.next,
            ..self
        }
    }
}

impl<'a> Iterator for Block<'a> {
    type Item = Statement<'a>;

    #[inline]
    fn next(&mut self) -> Option<Statement<'a>> {
        let script = self.script;
        loop {
            let node = self.next_node()?;
            return Some(match script.op(node) {
                Op::Assignment { .. } => Statement::Assignment(script.assignment(node)?),
                Op::Evaluate(_) => Statement::Expression(script.expr_in(node), script.span(node)),
                Op::Return(parts) => {
                    let value = (parts > 0).then(|| script.expr_in(node));
                    Statement::Return(value, script.span(node))
                }
                Op::If(_) => Statement::If(Branches(script.parts(node))),
                Op::Test(_) => Statement::Test(Branches(script.parts(node))),
                Op::While(_) => {
                    let branch = Branches(script.parts(node)).next()?;
                    Statement::While(branch.condition?, branch.statements)
                }
                _ => continue,
            });
        }
    }
}

impl<'a> Iterator for Branches<'a> {
    type Item = Branch<'a>;

    fn next(&mut self) -> Option<Branch<'a>> {
        let script = self.0.script;
        let (mut node, mut condition) = (self.0.next_node()?, None);
        if let Op::Condition(_) = script.op(node) {
            condition = Some(script.expr_in(node));
            node = self.0.next_node()?;
        }
        Some(Branch {
            condition,
            statements: script.parts(node),
        })
    }
}

impl Statement<'_> {
    /// Nothing for one with a dot, such as `self.level = 3`.
    pub fn plain_assignment(&self) -> Option<Assignment> {
        match self {
            Self::Assignment(assignment) if assignment.owner.is_none() => Some(*assignment),
            _ => None,
        }
    }
}

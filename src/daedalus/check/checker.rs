//! What the check of one script keeps, and what it gives.

use rustc_hash::FxHashMap;

use super::types::Type;
use crate::daedalus::{Constants, Expr, External, Id, Ident, Named, Program, Scope};
use crate::ide::{Finding, Rule};
use crate::limits::FIXES_PER_FILE;
use crate::text::Span;

/// One serves any number of scripts.
pub struct Checker<'a> {
    pub(super) program: &'a dyn Program,
    pub(super) built_ins: BuiltIns,
    pub(super) constants: Constants<'a>,
    pub(super) sizes: FxHashMap<Named, Option<i32>>,
    /// What each of the script's words stands for as a global, once that is known.
    pub(super) globals: Vec<Option<Global>>,
    pub(super) operands: Vec<Operand>,
    pub(super) checked: Checked,
}

/// What the built-in script stands for.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum BuiltIns {
    /// All that the game's own script has.
    Complete,
    /// A part of the game's scripts, so its classes lack some fields.
    Excerpt,
    /// Nothing, since the project has those scripts itself.
    Unused,
}

#[derive(Default)]
pub struct Checked {
    /// Those that hold whatever the other scripts have.
    pub(super) findings: Vec<Finding>,
    /// A Ninja patch may have these.
    pub(super) duplicate_locals: Vec<Finding>,
    pub(super) missing: Vec<Missing>,
    pub(super) calls_union: bool,
}

/// A name that isn't declared where it is used.
pub(super) struct Missing {
    pub ident: Ident,
    pub span: Span,
    pub need: Need,
    pub user: Id,
    /// Its declaration, if that comes too late.
    pub later: Option<Named>,
}

/// What a place needs a name for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// Only this may be declared later.
    Read,
    Target,
    /// In a constant's value, a size or an index.
    Constant,
    Call,
    Type,
    Parent,
    /// With the class.
    Field(Id),
}

#[derive(Clone, Copy)]
pub(super) enum Global {
    Declared(Id, Type),
    /// It has several declarations, so only its order is judged.
    Redeclared(Id),
    External(&'static External),
    /// The compiler knows it, or it is declared in a way that can't be judged.
    Accepted,
    Undeclared,
}

#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub own_type: Type,
    /// What it names, if that is sure.
    pub named: Option<Named>,
    pub first: usize,
}

impl<'a> Checker<'a> {
    pub fn new(program: &'a dyn Program, built_ins: BuiltIns) -> Self {
        Self {
            program,
            built_ins,
            constants: Constants::new(program),
            sizes: FxHashMap::default(),
            globals: Vec::new(),
            operands: Vec::new(),
            checked: Checked::default(),
        }
    }

    pub(super) fn add(&mut self, finding: Finding) {
        if self.checked.findings.len() <= FIXES_PER_FILE {
            self.checked.findings.push(finding);
        }
    }

    /// The number that global constants give an expression of `user`.
    pub(super) fn number(&mut self, user: Id, expr: Expr) -> Option<i32> {
        let tree = self.program.tree(user.script);
        let hidden = |ident| {
            tree.local(&tree.declarations[user.index], ident)
                .map(|_| &[][..])
        };
        self.constants.evaluate(user, expr, hidden).integer()
    }
}

pub(super) fn finding(rule: &'static Rule, scope: &Scope, span: Span, message: String) -> Finding {
    rule.at(scope.tree.file.place(span), message)
}

//! A body, ready to run.

use std::cell::Cell;

use rustc_hash::FxHashSet;

use super::object::{Layout, Slots};
use crate::daedalus::syntax::Op;
use crate::daedalus::{
    Cause, Constants, Declaration, DeclarationKind, External, Id, Ident, Scope, Unknown, Value,
};
use crate::limits::OBJECT_SLOTS;

/// The room for an array whose size is unknown. The games' largest has 100 elements.
const UNKNOWN_ARRAY_SIZE: usize = 256;

/// What a name stands for.
#[derive(Clone, Copy)]
pub(super) enum Binding<'a> {
    Local(Slots),
    Field(Slots),
    /// Of another object of the run.
    OtherField(u8, Slots),
    /// With its value, or that of its first element.
    Constant(Id, Value<'a>),
    Variable(Id),
    /// An instance with a body, or a prototype.
    Instance(Id),
    Function(Id),
    External(&'static External),
    Undeclared,
    /// A field of an instance that may be the running one.
    MaybeField(Slots, Unknown),
    /// A field of an instance that isn't followed.
    Elsewhere(Unknown),
}

pub(super) struct Routine<'a> {
    pub scope: Scope<'a>,
    pub locals: Layout,
    /// What the locals hold before a run sets them.
    pub initial: Vec<Value<'a>>,
    /// For each of its nodes. A name is looked up when a run first gets there.
    bindings: Vec<Cell<Option<Binding<'a>>>>,
    pub has_loop: bool,
}

impl<'a> Routine<'a> {
    /// Nothing if its locals go past the limit.
    pub fn new(scope: Scope<'a>, constants: &mut Constants<'a>) -> Option<Self> {
        let (tree, nodes) = (scope.tree, scope.declaration.nodes());
        // An instance runs once.
        let runs_often = scope.declaration.kind != DeclarationKind::Instance;
        let loops = ["while", "repeat"].map(Ident::of);
        let is_loop = |node| match tree.op(node) {
            Op::Call(..) => tree.name(node).is_some_and(|it| loops.contains(&it.ident)),
            op => matches!(op, Op::While(_)),
        };
        let mut routine = Self {
            scope,
            locals: Layout::default(),
            initial: Vec::new(),
            bindings: vec![Cell::new(None); if runs_often { nodes.len() } else { 0 }],
            has_loop: nodes.clone().any(is_loop),
        };
        let locals = tree.locals(scope.declaration);
        // A constant that is assigned to is a variable in all but name.
        let mut assigned = FxHashSet::default();
        if locals.iter().any(is_constant) {
            let assignments = nodes.filter_map(|node| tree.assignment(node));
            assigned.extend(
                assignments
                    .filter(|it| it.owner.is_none())
                    .map(|it| it.target.ident),
            );
        }
        for local in locals {
            let slots = routine.add_local(local, constants)?;
            if assigned.contains(&local.ident) {
                continue;
            }
            for (at, expr) in slots.range().zip(tree.values(local)) {
                let value = constants.evaluate(scope.id, expr, |it| routine.initial_values(it));
                routine.initial[at] = value;
            }
        }
        Some(routine)
    }

    fn add_local(&mut self, local: &Declaration, constants: &mut Constants<'a>) -> Option<Slots> {
        let count = match self.scope.tree.size(local) {
            Some(size) => {
                array_size(constants.evaluate(self.scope.id, size, |it| self.initial_values(it)))
            }
            None => 1,
        };
        let slots = Slots {
            start: self.locals.size,
            count,
        };
        self.locals.size += count;
        if self.locals.size > OBJECT_SLOTS {
            return None;
        }
        self.locals.slots.push(slots);
        self.locals.by_name.entry(local.ident).or_insert(slots);
        let unset = match local.nodes().next() {
            Some(node) => self.unknown(Cause::EarlierCall, node),
            None => Unknown::of(Cause::Mistake, self.scope.id),
        };
        self.initial.resize(self.locals.size, Value::Unknown(unset));
        Some(slots)
    }

    fn initial_values(&self, ident: Ident) -> Option<&[Value<'a>]> {
        Some(&self.initial[self.locals.by_name.get(&ident)?.range()])
    }

    pub fn parameters(&self) -> &[Slots] {
        &self.locals.slots[..self.scope.tree.parameters(self.scope.declaration).len()]
    }

    #[inline]
    pub fn binding(&self, node: usize, look_up: impl FnOnce() -> Binding<'a>) -> Binding<'a> {
        let Some(known) = self
            .bindings
            .get(node - self.scope.declaration.nodes().start)
        else {
            return look_up();
        };
        let binding = known.get().unwrap_or_else(look_up);
        known.set(Some(binding));
        binding
    }

    #[inline]
    pub fn unknown(&self, cause: Cause, node: usize) -> Unknown {
        Unknown::at(cause, self.scope.id, self.scope.declaration, node)
    }
}

pub(super) fn array_size(size: Value) -> usize {
    let size = size.integer().and_then(|size| usize::try_from(size).ok());
    size.unwrap_or(UNKNOWN_ARRAY_SIZE)
}

fn is_constant(local: &Declaration) -> bool {
    local.kind == DeclarationKind::Constant
}

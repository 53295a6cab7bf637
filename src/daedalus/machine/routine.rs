//! A parsed body, ready to run.

use std::cell::Cell;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::constants::Constants;
use super::object::{Layout, Slots};
use crate::daedalus::{
    Body, Cause, Declaration, DeclarationKind, Id, Script, Statement, Unknown, Value,
};
use crate::limits::OBJECT_SLOTS;
use crate::text::Span;

/// The room for an array whose size is unknown. The games' largest has 100 elements.
const UNKNOWN_ARRAY_SIZE: usize = 256;

/// Ikarus writes its loops as calls of these, and their bodies as the statements that follow.
const LOOPS: [&str; 2] = ["WHILE", "REPEAT"];

/// What a name stands for.
#[derive(Clone, Copy)]
pub(super) enum Binding<'a> {
    Local(Slots),
    Field(Slots),
    /// With its value, or that of its first element.
    Constant(Id, Value<'a>),
    Variable(Id),
    Instance(Id),
    Function(Id),
    Undeclared,
    /// A field of an instance that may be the running one.
    MaybeField(Slots, Unknown),
    /// A field of an instance that isn't followed.
    Elsewhere(Unknown),
}

pub(super) struct Routine<'a> {
    pub id: Id,
    pub tree: Arc<Script>,
    position: usize,
    pub locals: Layout,
    /// What the locals hold before a run sets them.
    pub initial: Vec<Value<'a>>,
    pub parameters: Vec<Slots>,
    /// By [`crate::daedalus::Name::usage`]. A name is looked up when a run first gets there.
    pub bindings: Vec<Cell<Option<Binding<'a>>>>,
    /// Neither a mistake nor a dialect hides what it does.
    pub is_understood: bool,
}

impl<'a> Routine<'a> {
    /// Nothing if its locals go past the limit.
    pub fn new(
        id: Id,
        (tree, position): (Arc<Script>, usize),
        body: &Body,
        constants: &mut Constants<'a>,
    ) -> Option<Self> {
        let has_loop = tree
            .used_names
            .iter()
            .any(|key| LOOPS.contains(&key.as_str()));
        let mut routine = Self {
            id,
            position,
            locals: Layout::default(),
            initial: Vec::new(),
            parameters: Vec::new(),
            bindings: vec![Cell::new(None); tree.used_names.len()],
            is_understood: !tree.declarations[position].is_broken && !body.is_broken && !has_loop,
            tree,
        };
        let mut assigned = FxHashSet::default();
        let mut locals: Vec<_> = body.locals.iter().collect();
        locals.sort_by_key(|local| local.name.span);
        if locals.iter().any(|local| is_constant(local)) {
            find_assigned(&body.statements, &mut assigned);
        }
        for local in locals {
            let slots = routine.add_local(local, constants)?;
            if local.name.span.start < body.span.start {
                routine.parameters.push(slots);
            } else if is_constant(local) && !assigned.contains(local.name.key.as_str()) {
                for (at, expr) in slots.range().zip(&local.values) {
                    let local = |key: &str| routine.initial_values(key);
                    let value = constants.evaluate(id.script, &routine.tree, expr, local);
                    routine.initial[at] = value;
                }
            }
        }
        Some(routine)
    }

    fn add_local(&mut self, local: &Declaration, constants: &mut Constants<'a>) -> Option<Slots> {
        let count = match &local.size {
            Some(size) => {
                let local = |key: &str| self.initial_values(key);
                array_size(constants.evaluate(self.id.script, &self.tree, size, local))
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
        self.locals.slots.insert(local.name.key.clone(), slots);
        let unset = self.unknown(Cause::EarlierCall, local.name.span);
        self.initial.resize(self.locals.size, Value::Unknown(unset));
        Some(slots)
    }

    fn initial_values(&self, key: &str) -> Option<&[Value<'a>]> {
        Some(&self.initial[self.locals.slots.get(key)?.range()])
    }

    pub fn declaration(&self) -> &Declaration {
        &self.tree.declarations[self.position]
    }

    /// Whether a field's name needs no `self.` before it.
    pub fn sees_fields(&self) -> bool {
        self.declaration().kind.has_parent()
    }

    pub fn unknown(&self, cause: Cause, span: Span) -> Unknown {
        Unknown::new(cause, self.id.script, span)
    }
}

pub(super) fn array_size(size: Value) -> usize {
    let size = size.integer().and_then(|size| usize::try_from(size).ok());
    size.unwrap_or(UNKNOWN_ARRAY_SIZE)
}

fn is_constant(local: &Declaration) -> bool {
    local.kind == DeclarationKind::Constant
}

/// A constant that is assigned to is a variable in all but name.
fn find_assigned<'s>(statements: &'s [Statement], keys: &mut FxHashSet<&'s str>) {
    for statement in statements {
        if let Some(assignment) = statement.plain_assignment() {
            keys.insert(&assignment.target.key);
        } else if let Statement::If(branches) = statement {
            for branch in branches {
                find_assigned(&branch.statements, keys);
            }
        }
    }
}

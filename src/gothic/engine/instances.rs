//! Runs the bodies of prototypes and instances, to get their slots.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Draw, Id, Project, Symbols};
use crate::daedalus::{Assignment, Body, Declaration, DeclarationKind, Expr, evaluate_constant};
use crate::gothic::schema::{Lookup, SLOTS};
use crate::text::Place;

pub struct Instance {
    pub id: Id,
    /// How an engine that has this situation finds it.
    pub lookup: Option<Lookup>,
    pub(super) is_prototype: bool,
    /// Whether constants alone decide its slots.
    is_known: bool,
    slots: [i32; SLOTS],
    /// For each slot, the write that set it last, here or in a prototype.
    origins: [Option<u32>; SLOTS],
    /// One for each assignment of its body. Empty for all but the first of instances that share one.
    writes: Range<usize>,
}

/// What one assignment does.
#[derive(Clone, Copy)]
pub struct Write {
    owner: Id,
    /// Among the statements of the body.
    position: usize,
    /// Nothing if it sets another field, or the index is unknown.
    pub slot: Option<i32>,
    pub value: Option<i32>,
}

impl Instance {
    /// Nothing where a body does more than constants can decide.
    pub fn draw(&self) -> Option<Draw> {
        self.is_known.then_some(Draw { slots: self.slots })
    }

    /// The lowest slot that nothing assigns.
    pub fn free_slot(&self) -> Option<usize> {
        self.free_slots().next()
    }

    pub fn free_slots(&self) -> impl Iterator<Item = usize> {
        (0..SLOTS).filter(|&slot| self.origins[slot].is_none())
    }
}

impl Project {
    /// The assignments of an instance's own body, in order.
    pub fn writes<'a>(
        &'a self,
        instance: &'a Instance,
    ) -> impl Iterator<Item = (&'a Assignment, &'a Write)> {
        self.declaration(instance)
            .assignments()
            .zip(&self.writes[instance.writes.clone()])
    }

    /// The assignment that decides a slot, which may be a prototype's.
    pub fn origin(&self, instance: &Instance, slot: usize) -> Option<(Id, &Assignment)> {
        let write = self.writes[(*instance.origins.get(slot)?)? as usize];
        let statement = &self.symbols.declaration(write.owner).statements()[write.position];
        Some((write.owner, statement.plain_assignment()?))
    }

    pub fn assignment_place(&self, owner: Id, assignment: &Assignment) -> Place {
        self.symbols.scripts[owner.script]
            .file
            .place(assignment.span)
    }
}

impl Symbols {
    /// The field that holds the slots: the class's first.
    pub fn slot_array(&self) -> Option<(Id, &Declaration)> {
        let class = self.class()?;
        Some((
            class,
            self.declaration(class)
                .body
                .as_ref()?
                .locals
                .iter()
                .min_by_key(|field| field.name.span)?,
        ))
    }

    pub fn slot_array_size(&self) -> Option<i32> {
        let (class, array) = self.slot_array()?;
        array
            .size
            .as_ref()
            .map_or(Some(1), |size| self.evaluate(class.script, size))
    }
}

pub fn run_bodies(symbols: &Symbols) -> (Vec<Instance>, Vec<Write>) {
    let (class, array) = (
        symbols.class(),
        symbols.slot_array().map(|(_, array)| array),
    );
    let size = symbols.slot_array_size().unwrap_or(i32::MAX);
    let total = symbols
        .scripts
        .iter()
        .map(|script| script.declarations.len())
        .sum();
    let (mut instances, mut writes) = (
        Vec::<Instance>::with_capacity(total),
        Vec::with_capacity(total * 2),
    );
    for (id, declaration) in symbols.declarations() {
        if !matches!(
            declaration.kind,
            DeclarationKind::Instance | DeclarationKind::Prototype
        ) {
            continue;
        }
        let shares_body = |last: &&Instance| {
            declaration
                .body
                .as_ref()
                .zip(symbols.declaration(last.id).body.as_ref())
                .is_some_and(|(a, b)| Arc::ptr_eq(a, b))
        };
        let (lookup, is_prototype) = (
            symbols.scripts[id.script].lookups[id.index],
            declaration.kind == DeclarationKind::Prototype,
        );
        let like = |other: &Instance| Instance {
            id,
            lookup,
            is_prototype,
            writes: 0..0,
            ..*other
        };
        if let Some(sibling) = instances.last().filter(shares_body) {
            instances.push(like(sibling));
            continue;
        }
        let blank = Instance {
            id,
            lookup,
            is_prototype,
            is_known: true,
            slots: [0; SLOTS],
            origins: [None; SLOTS],
            writes: 0..0,
        };
        let mut instance = match declaration
            .parent
            .as_ref()
            .and_then(|parent| symbols.target(id.script, parent))
        {
            parent if parent == class => blank,
            Some(parent) if parent < id => {
                match instances.binary_search_by_key(&parent, |other| other.id) {
                    Ok(index) => like(&instances[index]),
                    // Of some other class.
                    Err(_) => continue,
                }
            }
            // Its parent is misspelt or comes later, which has its own finding.
            _ => Instance {
                is_known: false,
                ..blank
            },
        };
        instance.is_known &= !declaration.is_broken;
        if let Some(body) = &declaration.body {
            let run = Run::new(symbols, id, body);
            instance.is_known &= !body.is_opaque;
            let first_write = writes.len();
            for (position, statement) in body.statements.iter().enumerate() {
                let Some(assignment) = statement.plain_assignment() else {
                    continue;
                };
                let is_slot = array.is_some_and(|array| array.name.key == assignment.target.key);
                let is_other_field = || {
                    class
                        .and_then(|class| symbols.declaration(class).local(&assignment.target.key))
                        .is_some()
                };
                let write = if is_slot {
                    run.write(position, assignment, &instance)
                } else {
                    run.other(position)
                };
                instance.is_known &= if is_slot {
                    write.slot.is_some() && write.value.is_some()
                } else {
                    is_other_field()
                };
                if let Some(slot) = write
                    .slot
                    .filter(|&slot| (0..size.min(SLOTS as i32)).contains(&slot))
                {
                    instance.slots[slot as usize] = write.value.unwrap_or(0);
                    instance.origins[slot as usize] = Some(writes.len() as u32);
                }
                writes.push(write);
            }
            instance.writes = first_write..writes.len();
        }
        instances.push(instance);
    }
    (instances, writes)
}

/// One body's view of the constants: its own first.
struct Run<'a> {
    symbols: &'a Symbols,
    owner: Id,
    locals: FxHashMap<&'a str, Vec<Option<i32>>>,
}

impl<'a> Run<'a> {
    fn new(symbols: &'a Symbols, owner: Id, body: &'a Body) -> Self {
        let mut run = Self {
            symbols,
            owner,
            locals: FxHashMap::default(),
        };
        if body.locals.is_empty() {
            return run;
        }
        let mut locals: Vec<_> = body.locals.iter().collect();
        locals.sort_by_key(|local| local.name.span);
        for local in locals {
            let values = local
                .values
                .iter()
                .map(|value| run.evaluate(value))
                .collect();
            run.locals.insert(&local.name.key, values);
        }
        run
    }

    #[inline]
    fn evaluate(&self, expr: &Expr) -> Option<i32> {
        evaluate_constant(
            &self.symbols.scripts[self.owner.script].ops[expr.ops.clone()],
            |name, index| match self.locals.get(name.key.as_str()) {
                Some(values) => *values.get(usize::try_from(index).ok()?)?,
                None => self.symbols.named_value(self.owner.script, name, index),
            },
        )
    }

    fn other(&self, position: usize) -> Write {
        Write {
            owner: self.owner,
            position,
            slot: None,
            value: None,
        }
    }

    fn write(&self, position: usize, assignment: &Assignment, instance: &Instance) -> Write {
        let slot = assignment
            .index
            .as_ref()
            .map_or(Some(0), |index| self.evaluate(index));
        let value = self
            .evaluate(&assignment.value)
            .and_then(|value| match assignment.compound {
                Some(operator) => operator.on_integers(
                    *instance.draw()?.slots.get(usize::try_from(slot?).ok()?)?,
                    value,
                ),
                None => Some(value),
            });
        Write {
            slot,
            value,
            ..self.other(position)
        }
    }
}

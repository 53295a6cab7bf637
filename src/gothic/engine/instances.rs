//! Runs the bodies of prototypes and instances, to get their slots.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::draw::Draw;
use super::symbols::Symbols;
use crate::daedalus::Id;
use crate::daedalus::{Assignment, Body, Declaration, DeclarationKind, Expr, evaluate_constant};
use crate::gothic::schema::{Lookup, SLOTS};

#[derive(Clone)]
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
    pub(super) owner: Id,
    /// Among the statements of the body.
    pub(super) position: usize,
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

    fn starting_as(self, other: &Self) -> Self {
        Self {
            is_known: other.is_known,
            slots: other.slots,
            origins: other.origins,
            ..self
        }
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

/// The instances and prototypes of the Fight-AI class in compile order, and what their assignments do.
#[derive(Default)]
pub struct Bodies {
    pub instances: Vec<Instance>,
    writes: Vec<Write>,
}

/// What every body needs to know of the Fight-AI class.
struct Class<'a> {
    id: Option<Id>,
    array: Option<&'a Declaration>,
    /// The slots that the array has and the engine reads.
    slots: Range<i32>,
}

impl Bodies {
    pub fn of(symbols: &Symbols) -> Self {
        let size = symbols.slot_array_size().unwrap_or(i32::MAX);
        let class = Class {
            id: symbols.class(),
            array: symbols.slot_array().map(|(_, array)| array),
            slots: 0..size.min(SLOTS as i32),
        };
        let mut bodies = Self::default();
        for (id, declaration) in symbols.declarations() {
            if declaration.kind.has_parent() {
                bodies.add(symbols, &class, id, declaration);
            }
        }
        bodies
    }

    pub fn range_of(&self, script: usize) -> Range<usize> {
        let start = |script| {
            self.instances
                .partition_point(|instance| instance.id.script < script)
        };
        start(script)..start(script + 1)
    }

    pub fn writes_of(&self, instance: &Instance) -> &[Write] {
        &self.writes[instance.writes.clone()]
    }

    /// The write that set a slot last.
    pub fn origin(&self, instance: &Instance, slot: usize) -> Option<Write> {
        let index = (*instance.origins.get(slot)?)?;
        Some(self.writes[index as usize])
    }

    fn add(&mut self, symbols: &Symbols, class: &Class, id: Id, declaration: &Declaration) {
        let blank = Instance {
            id,
            lookup: symbols.scripts[id.script].lookups[id.index],
            is_prototype: declaration.kind == DeclarationKind::Prototype,
            is_known: true,
            slots: [0; SLOTS],
            origins: [None; SLOTS],
            writes: 0..0,
        };
        if let Some(last) = self.instances.last()
            && declaration.shares_body_with(symbols.declaration(last.id))
        {
            return self.instances.push(blank.starting_as(last));
        }
        let parent = declaration.parent.as_ref();
        let mut instance = match parent.and_then(|parent| symbols.target(id.script, parent)) {
            parent if parent == class.id => blank,
            Some(parent) if parent < id => {
                let earlier = &self.instances;
                match earlier.binary_search_by_key(&parent, |other| other.id) {
                    Ok(index) => blank.starting_as(&earlier[index]),
                    // Of some other class.
                    Err(_) => return,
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
            self.run(symbols, class, body, &mut instance);
        }
        self.instances.push(instance);
    }

    fn run(&mut self, symbols: &Symbols, class: &Class, body: &Body, instance: &mut Instance) {
        let run = Run::new(symbols, instance.id, body);
        instance.is_known &= !body.is_opaque;
        let first_write = self.writes.len();
        for (position, statement) in body.statements.iter().enumerate() {
            let Some(assignment) = statement.plain_assignment() else {
                continue;
            };
            let field = &assignment.target.key;
            if class.array.is_none_or(|array| array.name.key != *field) {
                let has_field = |class| symbols.declaration(class).local(field).is_some();
                instance.is_known &= class.id.is_some_and(has_field);
                self.writes.push(run.other(position));
                continue;
            }
            let write = run.write(position, assignment, instance);
            instance.is_known &= write.slot.is_some() && write.value.is_some();
            if let Some(slot) = write.slot
                && class.slots.contains(&slot)
            {
                instance.slots[slot as usize] = write.value.unwrap_or(0);
                instance.origins[slot as usize] = Some(self.writes.len() as u32);
            }
            self.writes.push(write);
        }
        instance.writes = first_write..self.writes.len();
    }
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

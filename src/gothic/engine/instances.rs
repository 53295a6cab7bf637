//! Runs the bodies of prototypes and instances, to get their slots.

use std::ops::Range;

use super::draw::Draw;
use super::symbols::Symbols;
use crate::daedalus::{
    Constants, Declaration, DeclarationKind, Id, Machine, NoEngine, Op, Program, Value,
};
use crate::gothic::schema::{CLASS, Lookup, SLOTS};

#[derive(Clone)]
pub struct Instance {
    pub id: Id,
    /// How an engine that has this situation finds it.
    pub lookup: Option<Lookup>,
    pub(super) is_prototype: bool,
    /// Nothing if the scripts alone don't decide them.
    slots: Option<[i32; SLOTS]>,
    /// For each slot, the declaration and the node of the assignment that set it last.
    pub(super) origins: [Option<(Id, usize)>; SLOTS],
    /// Those of its own body. Empty for all but the first of instances that share one.
    writes: Range<usize>,
}

/// What one assignment does.
#[derive(Clone, Copy)]
pub struct Write {
    pub(super) node: usize,
    /// Nothing if it sets another field, or the index is unknown.
    pub slot: Option<i32>,
    pub value: Option<i32>,
}

impl Instance {
    /// Nothing where the scripts alone don't decide it.
    pub fn draw(&self) -> Option<Draw> {
        self.slots.map(|slots| Draw { slots })
    }

    /// The lowest slot that nothing assigns.
    pub fn free_slot(&self) -> Option<usize> {
        self.free_slots().next()
    }

    pub fn free_slots(&self) -> impl Iterator<Item = usize> {
        (0..SLOTS).filter(|&slot| self.origins[slot].is_none())
    }
}

impl Symbols {
    /// The field that holds the slots: the class's first.
    pub fn slot_array(&self) -> Option<(Id, &Declaration)> {
        let class = self.class()?;
        let fields = self.tree(class.script).locals(self.declaration(class));
        Some((class, fields.first()?))
    }

    pub fn slot_array_size(&self) -> Option<i32> {
        let (class, array) = self.slot_array()?;
        let Some(size) = self.tree(class.script).size(array) else {
            return Some(1);
        };
        let mut constants = Constants::new(self);
        constants.evaluate(class, size, |_| None).integer()
    }
}

/// The instances and prototypes of the Fight-AI class in compile order, and what their assignments do.
#[derive(Default)]
pub struct Bodies {
    pub instances: Vec<Instance>,
    writes: Vec<Write>,
}

impl Bodies {
    pub fn of(symbols: &Symbols) -> Self {
        let (mut bodies, mut machine) = (Self::default(), Machine::new(symbols, NoEngine));
        let class = symbols.class();
        for (id, declaration) in symbols.declarations() {
            let is_of_other_class = || symbols.class_of(id).is_some_and(|it| Some(it) != class);
            if !declaration.kind.has_parent() || is_of_other_class() {
                continue;
            }
            let mut instance = Instance {
                id,
                lookup: symbols.scripts[id.script].lookups[id.index],
                is_prototype: declaration.kind == DeclarationKind::Prototype,
                slots: None,
                origins: [None; SLOTS],
                writes: 0..0,
            };
            match bodies.instances.last() {
                Some(last) if symbols.tree(id.script).shares_body(id.index) => {
                    (instance.slots, instance.origins) = (last.slots, last.origins);
                }
                _ => bodies.run(symbols, &mut machine, &mut instance),
            }
            bodies.instances.push(instance);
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

    fn run<'a>(
        &mut self,
        symbols: &'a Symbols,
        machine: &mut Machine<'a, NoEngine>,
        instance: &mut Instance,
    ) {
        let Some((_, array)) = symbols.slot_array() else {
            return;
        };
        let (object, writes) = machine.writes(instance.id, CLASS);
        let elements = object.field(&array.key);
        if symbols.declaration(instance.id).has_mistake() {
            note_taken_slots(symbols, instance);
        }
        let first_write = self.writes.len();
        for write in &writes {
            let slot = write.index.filter(|_| write.field == Some(array.ident));
            let at = slot.and_then(|slot| usize::try_from(slot).ok());
            if let Some(at) = at.filter(|&at| at < SLOTS.min(elements.len())) {
                instance.origins[at] = Some((write.owner, write.node));
            }
            if write.owner == instance.id {
                self.writes.push(Write {
                    node: write.node,
                    slot,
                    value: write.value.filter(|_| write.field == Some(array.ident)),
                });
            }
        }
        instance.writes = first_write..self.writes.len();
        // A prototype that comes later and a misspelt `move` have findings of their own.
        let mut ancestors = symbols.ancestors(instance.id).into_iter();
        let is_in_order = ancestors.all(|parent| {
            Some(parent) == symbols.class()
                || symbols.declared_before(parent, instance.id).is_some()
        });
        if is_in_order && writes.iter().all(|write| write.field.is_some()) {
            instance.slots = slots_of(elements);
        }
    }
}

/// A half-typed body can't be run, but completion must still know which slots are free.
fn note_taken_slots(symbols: &Symbols, instance: &mut Instance) {
    let tree = symbols.tree(instance.id.script);
    for assignment in tree.assignments(symbols.declaration(instance.id)) {
        if let Some(Op::Integer(slot)) = assignment.index.map(|index| tree.op(index.last))
            && let Some(origin) = instance.origins.get_mut(slot as usize)
        {
            *origin = Some((instance.id, assignment.node));
        }
    }
}

fn slots_of(elements: &[Value]) -> Option<[i32; SLOTS]> {
    let mut slots = [0; SLOTS];
    for (slot, element) in slots.iter_mut().zip(elements) {
        *slot = element.integer()?;
    }
    Some(slots)
}

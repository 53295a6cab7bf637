//! Runs the bodies of NPCs, items and spells.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::equipment::{Equipment, Given};
use super::externals::{Machine, Object, Scene};
use super::item::Item;
use super::kinds::Attribute;
use super::known::{Known, Reason};
use super::npc::{Npc, Role};
use super::numbers::Numbers;
use super::spell::{Spell, spell_numbered};
use super::subject::Subject;
use crate::cancel::stop_if_cancelled;
use crate::daedalus::{Assumed, Cause, Id, Ident, Program, Unknown, Unset, Value};
use crate::gothic::content::hero_name;
use crate::limits::RUN_STEPS;
use crate::text::{Place, Span};

/// One serves any number of them, and gives each the same values as a new one would.
pub struct Spawner<'a> {
    pub(super) program: &'a dyn Program,
    pub(super) machine: Machine<'a>,
    pub(super) numbers: Numbers,
    items: FxHashMap<Id, Arc<Item>>,
    spells: FxHashMap<Id, Arc<Spell>>,
}

/// A call in an NPC's body, with the NPC as it is before and after.
pub struct CallEffect {
    pub span: Span,
    pub before: Npc,
    pub after: Npc,
}

impl<'a> Spawner<'a> {
    pub fn new(program: &'a dyn Program) -> Self {
        let mut machine = Machine::new(program, Scene::Spawn);
        machine.unset = Unset::AsAtStart;
        Self {
            program,
            numbers: Numbers::read(machine.constants()),
            machine,
            items: FxHashMap::default(),
            spells: FxHashMap::default(),
        }
    }

    /// All its fields, as its body leaves them.
    pub fn object(&mut self, id: Id, subject: Subject) -> Object<'a> {
        self.machine.run(id, subject.class())
    }

    /// With the global variables that it has taken as 0, if anything rests on them.
    pub(super) fn object_assuming(&mut self, id: Id, subject: Subject) -> (Object<'a>, Assumed) {
        let object = self.object(id, subject);
        let mut assumed = self.machine.assumed();
        if !assumed.is_empty() {
            self.machine.unset = Unset::Unknown;
            if object.knows_no_more_than(&self.object(id, subject)) {
                assumed.clear();
            }
            self.machine.unset = Unset::AsAtStart;
        }
        (object, assumed)
    }

    pub fn npc(&mut self, id: Id) -> Npc {
        let (object, assumes) = self.object_assuming(id, Subject::Npc);
        let mut npc = self.read_npc(self.identity(id), &object);
        npc.assume(assumes);
        npc
    }

    pub fn item(&mut self, id: Id) -> Arc<Item> {
        if let Some(item) = self.items.get(&id) {
            return item.clone();
        }
        let (object, assumes) = self.object_assuming(id, Subject::Item);
        let (name, steps) = (self.program.declared_name(id), self.machine.steps());
        let item = Arc::new(Item {
            assumes,
            ..Item::read(id, name, &object, &self.numbers, steps)
        });
        self.items.insert(id, item.clone());
        item
    }

    pub fn spell(&mut self, id: Id) -> Arc<Spell> {
        if let Some(spell) = self.spells.get(&id) {
            return spell.clone();
        }
        let object = self.object(id, Subject::Spell);
        let constants = self.machine.constants();
        let spell = Spell::read(self.program, id, &object, &self.numbers, constants);
        self.spells.entry(id).or_insert(Arc::new(spell)).clone()
    }

    pub fn spell_numbered(&mut self, number: i32) -> Known<Arc<Spell>> {
        let id = spell_numbered(self.program, self.machine.constants(), number)?;
        self.program.record_place(id);
        let mut spell = self.spell(id);
        if spell.number != Some(number) {
            Arc::make_mut(&mut spell).number = Some(number);
        }
        Ok(spell)
    }

    /// The instance, prototypes and functions that running it gets to. An NPC's items are no part of that.
    pub fn called_by(&mut self, id: Id, subject: Subject) -> Vec<Id> {
        self.object(id, subject);
        self.machine.called().collect()
    }

    /// The last assignments to an NPC's hit points and to their maximum, each as its declaration and its node.
    pub fn hitpoint_writes(&mut self, id: Id) -> [Option<(Id, usize)>; 2] {
        let (_, writes) = self.machine.writes(id, Subject::Npc.class());
        let field = Some(Ident::of("attribute"));
        let indices = [self.numbers.present_attributes, self.numbers.attributes];
        indices.map(|indices| {
            let index = indices[Attribute::Hitpoints as usize].ok();
            let last = writes
                .iter()
                .rfind(|write| write.field == field && write.index == index)?;
            Some((last.owner, last.node))
        })
    }

    /// The calls that stand in an NPC's own body, outside any `if`.
    pub fn call_effects(&mut self, id: Id) -> Vec<CallEffect> {
        let mut effects = Vec::new();
        for call in self.machine.trace(id, Subject::Npc.class()) {
            stop_if_cancelled();
            effects.push(CallEffect {
                span: call.span,
                before: self.read_npc(self.identity(id), &call.before),
                after: self.read_npc(self.identity(id), &call.after),
            });
        }
        effects
    }

    fn identity(&self, id: Id) -> (Id, Place, Role) {
        let role = if self
            .program
            .declaration(id)
            .key
            .eq_ignore_ascii_case(hero_name(self.program))
        {
            Role::Player
        } else {
            Role::Other
        };
        (id, self.program.declared_name(id), role)
    }

    pub(super) fn read_npc(&mut self, identity: (Id, Place, Role), object: &Object) -> Npc {
        let equipment = self.equipment(identity.0, object);
        Npc::read(identity, object, &equipment, &self.numbers)
    }

    /// All items of an NPC together have the steps of one run, whether or not they were run before.
    pub(super) fn equipment(&mut self, npc: Id, object: &Object) -> Equipment {
        let (mut steps, mut seen) = (0, FxHashSet::default());
        Equipment::of(object, |value| -> Given {
            let id = match value {
                Value::Integer(..=0) => return Ok(None),
                Value::Symbol(id) if self.program.declaration(id).kind.has_parent() => id,
                Value::Unknown(why) => return Err(why.into()),
                _ => return Err(Reason::Other("it is given something that is no item")),
            };
            if steps > RUN_STEPS {
                return Err(Unknown::of(Cause::Limit, npc).into());
            }
            let item = self.item(id);
            if seen.insert(id) {
                self.program.record_place(id);
                steps += item.steps;
            }
            Ok(Some(item))
        })
    }
}

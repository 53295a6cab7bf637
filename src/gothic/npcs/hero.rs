//! A hero that the settings describe, and what wearing an item does for him.

use std::sync::Arc;

use super::externals::{NpcChange, Object, Scene, Talent, change_attribute};
use super::fields::set;
use super::item::Item;
use super::kinds::{Attribute, ByAttribute, ByKind, BySkill};
use super::known::{Known, Reason};
use super::npc::{Npc, Role};
use super::spawner::Spawner;
use super::subject::Subject;
use crate::daedalus::{Assumed, Id, Value, key_of};
use crate::gothic::content::hero_name;
use crate::gothic::schema::Game;
use crate::ide::words::{list, quote};
use crate::text::Place;

/// What is left out stays as `PC_Hero` has it.
#[derive(Clone)]
pub struct Hero {
    pub name: Place,
    /// By [`Attribute`].
    pub attributes: [Option<i32>; Attribute::ALL.len()],
    /// In percent, with every kind of weapon.
    pub skill: Option<i32>,
    /// The names of items.
    pub equip: Vec<String>,
}

/// What an item's `change_atr` and `on_equip` add to the player's values.
pub struct Bonus {
    pub attributes: ByAttribute,
    pub protection: ByKind,
    pub skills: BySkill,
}

impl Hero {
    pub fn new(name: Place) -> Self {
        Self {
            name,
            attributes: Default::default(),
            skill: None,
            equip: Vec::new(),
        }
    }
}

impl<'a> Spawner<'a> {
    /// He starts as the NPC `base`, or with all values at 0, and puts on `items` in place of those that he names.
    pub fn hero(&mut self, hero: &Hero, base: Option<Id>, items: &[Arc<Item>]) -> Npc {
        let (mut object, assumes) = match base {
            Some(id) => self.object_assuming(id, Subject::Npc),
            None => (self.machine.blank(Subject::Npc.class()), Assumed::new()),
        };
        self.describe(hero, &mut object);
        for item in items {
            object.add_effect(NpcChange::Equip(Value::Symbol(item.id)));
        }
        let class = self.program.find(Subject::Npc.class());
        let id = base.or(class).expect("the class is built in");
        let identity = (id, hero.name.clone(), Role::Hero);
        // Of two items for one slot, only the later one has any effect.
        let dressed = self.read_npc(identity.clone(), &object);
        let is_listed = |item: &&Arc<Item>| items.iter().any(|listed| listed.id == item.id);
        let in_use: Vec<_> = dressed.items_in_use().filter(is_listed).cloned().collect();
        let object = self.put_on(&in_use, base, object);
        let mut npc = self.read_npc(identity, &object);
        npc.display_name = Ok(None);
        npc.assume(assumes);
        if let Some(why) = in_use.iter().find_map(|item| unknown_effect(item)) {
            npc.attributes.fill(Err(why));
            npc.protection.fill(Err(why));
        }
        npc
    }

    fn describe(&self, hero: &Hero, object: &mut Object<'a>) {
        let numbers = &self.numbers;
        for (at, value) in hero.attributes.into_iter().enumerate() {
            let Some(value) = value else { continue };
            set(
                object,
                "ATTRIBUTE",
                numbers.attributes[at],
                Value::Integer(value),
            );
            set(
                object,
                "ATTRIBUTE",
                numbers.present_attributes[at],
                Value::Integer(value),
            );
        }
        let Some(percent) = hero.skill else { return };
        for talent in numbers.talents.into_iter().flatten() {
            set(object, "HITCHANCE", Ok(talent), Value::Integer(percent));
            object.add_effect(NpcChange::SetTalent {
                aspect: Talent::Value,
                talent: Value::Integer(talent),
                to: Value::Integer(percent),
            });
        }
    }

    fn put_on(&mut self, items: &[Arc<Item>], id: Option<Id>, mut npc: Object<'a>) -> Object<'a> {
        let mut functions = Vec::new();
        for item in items {
            for &(attribute, by) in item.changes.iter().flatten() {
                change_attribute(&mut npc, Value::Integer(attribute), Value::Integer(by));
            }
            functions.extend(item.on_equip.ok().flatten());
        }
        // In one run, since a belt may ask whether its armour is on.
        self.machine.externals = Scene::Equipping;
        let npc = self.machine.run_functions(&functions, &[], id, npc);
        self.machine.externals = Scene::Spawn;
        npc
    }

    pub fn bonus(&mut self, item: &Arc<Item>, game: Game) -> Bonus {
        /// High enough that what an item takes away shows too.
        const START: i32 = 1000;
        let mut object = self.machine.blank(Subject::Npc.class());
        object.field_mut("ATTRIBUTE").fill(Value::Integer(START));
        let object = self.put_on(std::slice::from_ref(item), None, object);
        let wearer = self.read_npc((item.id, item.name.clone(), Role::Hero), &object);
        let known = |amount: Known<i32>| unknown_effect(item).map_or(amount, Err);
        Bonus {
            attributes: wearer
                .attributes
                .map(|amount| known(amount).map(|amount| amount.wrapping_sub(START))),
            protection: wearer.protection.map(known),
            skills: wearer.skills(game).map(known),
        }
    }

    /// The instance and the functions that running an item and putting it on get to.
    pub fn called_by_item(&mut self, id: Id) -> Vec<Id> {
        let (mut called, item) = (self.called_by(id, Subject::Item), self.item(id));
        if matches!(item.on_equip, Ok(Some(_))) {
            let wearer = self.machine.blank(Subject::Npc.class());
            self.put_on(&[item], None, wearer);
            called.extend(self.machine.called());
        }
        called
    }

    /// The items that a hero names, and the names that are no item's.
    pub fn items_of<'h>(&mut self, hero: &'h Hero) -> (Vec<Arc<Item>>, Vec<&'h str>) {
        let (mut items, mut unknown) = (Vec::new(), Vec::new());
        for name in &hero.equip {
            let id = self.program.find(&key_of(name));
            match id.filter(|&id| Subject::of(self.program, id) == Some(Subject::Item)) {
                Some(id) => items.push(self.item(id)),
                None => unknown.push(name.as_str()),
            }
        }
        (items, unknown)
    }

    /// `PC_Hero`, if a script declares him.
    pub fn player(&self) -> Option<Id> {
        let id = self.program.find(&key_of(hero_name(self.program)))?;
        (Subject::of(self.program, id) == Some(Subject::Npc)).then_some(id)
    }
}

/// A sentence for each of `items` that a hero couldn't have on in the game.
pub fn dressing_problems(hero: &Npc, items: &[Arc<Item>]) -> Vec<String> {
    let who = quote(hero.name.text());
    let mut problems = Vec::new();
    for item in items {
        let name = quote(item.name.text());
        let unmet = hero.unmet_needs(item).into_iter();
        let unmet = list(unmet.map(|(attribute, need, has)| {
            format!("it needs {} {need} and he has {has}", attribute.label())
        }));
        let is_replaced =
            matches!(item.slot, Ok(Some(_))) && !hero.items_in_use().any(|used| used.id == item.id);
        if is_replaced {
            problems.push(format!(
                "The hero {who} doesn't use {name}, because a later item in `equip` takes its place."
            ));
        } else if !unmet.is_empty() {
            problems.push(format!(
                "The hero {who} is too weak for {name}: {unmet}. The game wouldn't let him use it, but it is counted here."
            ));
        }
    }
    problems
}

fn unknown_effect(item: &Item) -> Option<Reason> {
    item.changes.as_ref().err().copied().or(item.on_equip.err())
}

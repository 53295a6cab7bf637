//! Items, and which of them an NPC fights with and is protected by.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::damage::DamageTypes;
use super::externals::Deed;
use super::numbers::{ByKind, Numbers};
use super::{Machine, Object};
use crate::daedalus::{Id, Program, Value};
use crate::gothic::content::Content;
use crate::text::Place;

const ITEM_CLASS: &str = "C_ITEM";

pub struct Item {
    pub name: Place,
    pub damage: Option<i32>,
    /// In centimetres.
    pub range: Option<i32>,
    pub is_two_handed: Option<bool>,
    pub(super) types: DamageTypes,
    is_melee_weapon: Option<bool>,
    protection: ByKind,
    /// Each attribute that its user needs, and how much of it.
    conditions: Vec<(Option<i32>, Option<i32>)>,
}

#[derive(Clone)]
pub struct Weapon {
    pub item: Arc<Item>,
    /// It comes from `Npc_SetToFightMode`, and wasn't equipped.
    pub is_only_held: bool,
}

#[derive(Clone)]
pub enum Armament {
    /// Or claws, or teeth.
    Fists,
    Weapon(Weapon),
    Unknown,
}

impl Armament {
    pub fn weapon(&self) -> Option<&Weapon> {
        match self {
            Self::Weapon(weapon) => Some(weapon),
            _ => None,
        }
    }

    fn equipped(item: &Arc<Item>) -> Self {
        Self::Weapon(Weapon {
            item: item.clone(),
            is_only_held: false,
        })
    }
}

/// A string field's first element. Nothing if it is unknown or was never set.
pub(super) fn text_of(object: &Object, key: &str) -> Option<String> {
    match object.field(key).first()? {
        Value::Text(text) if !text.trim().is_empty() => Some(text.trim().to_owned()),
        _ => None,
    }
}

pub(super) fn protection_of(object: &Object, numbers: &Numbers) -> ByKind {
    numbers
        .protection
        .map(|index| object.amount("PROTECTION", index))
}

impl Item {
    fn run(content: &Content, machine: &mut Machine, numbers: &Numbers, id: Id) -> Self {
        let object = machine.run(id, ITEM_CLASS);
        let has_any = |key, bits: Option<i32>| Some(object.amount(key, Some(0))? & bits? != 0);
        let conditions = object
            .field("COND_ATR")
            .iter()
            .zip(object.field("COND_VALUE"));
        Self {
            name: content.name(id),

            damage: object.integer("DAMAGETOTAL"),
            range: object.integer("RANGE"),
            is_two_handed: has_any("FLAGS", numbers.two_handed_flags),
            types: DamageTypes::of(&object, numbers),
            is_melee_weapon: has_any("MAINFLAG", numbers.melee_category),
            protection: protection_of(&object, numbers),
            conditions: conditions
                .map(|(attribute, least)| (attribute.integer(), least.integer()))
                .collect(),
        }
    }

    fn is_usable_by(&self, npc: &Object) -> Option<bool> {
        for &(attribute, least) in &self.conditions {
            if least? > 0 && npc.element("ATTRIBUTE", attribute).integer()? < least? {
                return Some(false);
            }
        }
        Some(true)
    }
}

/// What the calls in an NPC's body have given it.
pub(super) struct Equipment {
    /// Nothing where it is unknown what is worn.
    armour: Option<Vec<Arc<Item>>>,
    other_equipped: Option<Vec<Arc<Item>>>,
    equipped_weapon: Armament,
    /// What it spawns ready to fight with, if a call says so.
    held: Option<Armament>,
    /// Each melee weapon that it has or may have, and whether that is certain.
    owned_weapons: Vec<(Arc<Item>, bool)>,
    carries_weapon: bool,
    carries_unknown: bool,
}

enum Given {
    Nothing,
    Item(Arc<Item>),
    Unknown,
}

/// Runs the items of some NPCs, each once.
pub(super) struct Items<'a> {
    machine: Machine<'a>,
    numbers: Arc<Numbers>,
    done: FxHashMap<Id, Arc<Item>>,
}

impl<'a> Items<'a> {
    pub fn new(content: &'a Content) -> Self {
        Self {
            machine: Machine::new(content),
            numbers: Numbers::of(content),
            done: FxHashMap::default(),
        }
    }

    fn given(&mut self, content: &Content, value: Value) -> Given {
        let id = match value {
            Value::Integer(..=0) => return Given::Nothing,
            Value::Symbol(id) if content.head(id).parent.is_some() => id,
            _ => return Given::Unknown,
        };
        let run = || Arc::new(Item::run(content, &mut self.machine, &self.numbers, id));
        Given::Item(self.done.entry(id).or_insert_with(run).clone())
    }
}

impl Equipment {
    pub fn of(content: &Content, items: &mut Items, npc: &Object) -> Self {
        let mut equipment = Self {
            armour: Some(Vec::new()),
            other_equipped: Some(Vec::new()),
            equipped_weapon: Armament::Fists,
            held: None,
            owned_weapons: Vec::new(),
            carries_weapon: false,
            carries_unknown: false,
        };
        for effect in &npc.effects {
            let mut given = |value| items.given(content, value);
            match effect.what {
                Deed::Wear(item) => equipment.wear(given(item), effect.is_certain),
                Deed::Equip(item) => equipment.equip(given(item), effect.is_certain),
                Deed::Carry(item) => equipment.carry(given(item), effect.is_certain),
                Deed::Hold(item) => equipment.hold(given(item), effect.is_certain),
                Deed::UseFists => equipment.use_fists(effect.is_certain),
                Deed::Anything => {
                    equipment.equip(Given::Unknown, false);
                    equipment.carry(Given::Unknown, false);
                }
                _ => {}
            }
        }
        equipment
    }

    fn wear(&mut self, given: Given, is_certain: bool) {
        match given {
            Given::Nothing => {}
            Given::Item(item) if is_certain => self.armour = Some(vec![item]),
            _ => self.armour = None,
        }
    }

    fn equip(&mut self, given: Given, is_certain: bool) {
        match given {
            Given::Nothing => {}
            Given::Item(item) if item.is_melee_weapon == Some(true) => {
                self.equipped_weapon = if is_certain {
                    Armament::equipped(&item)
                } else {
                    Armament::Unknown
                };
                self.owned_weapons.push((item, is_certain));
            }
            Given::Item(item) if item.is_melee_weapon == Some(false) => {
                let protects = item.protection.iter().any(|&amount| amount != Some(0));
                match &mut self.other_equipped {
                    Some(items) if is_certain || !protects => items.push(item),
                    _ => self.other_equipped = None,
                }
            }
            _ => (self.equipped_weapon, self.other_equipped) = (Armament::Unknown, None),
        }
    }

    fn carry(&mut self, given: Given, is_certain: bool) {
        match given {
            Given::Nothing => {}
            Given::Item(item) if item.is_melee_weapon == Some(false) => {}
            Given::Item(item) if item.is_melee_weapon == Some(true) => {
                self.carries_weapon = true;
                self.owned_weapons.push((item, is_certain));
            }
            _ => self.carries_unknown = true,
        }
    }

    fn hold(&mut self, given: Given, is_certain: bool) {
        match given {
            Given::Nothing => {}
            Given::Item(item) if is_certain => {
                self.held = Some(Armament::Weapon(Weapon {
                    item,
                    is_only_held: true,
                }))
            }
            _ => self.held = Some(Armament::Unknown),
        }
    }

    fn use_fists(&mut self, is_certain: bool) {
        let has_weapon = !matches!(
            self.held.as_ref().unwrap_or(&self.equipped_weapon),
            Armament::Fists
        );
        if is_certain {
            self.held = Some(Armament::Fists);
        } else if has_weapon {
            self.held = Some(Armament::Unknown);
        }
    }

    pub fn armament(&self, npc: &Object, is_monster: Option<bool>) -> Armament {
        let given = match &self.held {
            // Only a monster stays with its claws. Anyone else takes up a weapon when a fight starts.
            Some(Armament::Fists) if is_monster != Some(true) => &self.equipped_weapon,
            Some(held) => held,
            None => &self.equipped_weapon,
        };
        if is_monster == Some(true) || !(self.carries_weapon || self.carries_unknown) {
            return given.clone();
        }
        if is_monster.is_none() || self.carries_unknown {
            return Armament::Unknown;
        }
        match self.best_usable(npc) {
            Some(Armament::Fists) => given.clone(),
            best => best.unwrap_or(Armament::Unknown),
        }
    }

    pub fn possible_weapons(&self) -> Vec<Arc<Item>> {
        let mut weapons: Vec<_> = self
            .owned_weapons
            .iter()
            .map(|(item, _)| item.clone())
            .collect();
        weapons.sort_by(|a, b| a.name.order().cmp(&b.name.order()));
        weapons.dedup_by(|a, b| a.name.order() == b.name.order());
        weapons
    }

    /// Who is no monster picks among all the weapons that it has.
    fn best_usable(&self, npc: &Object) -> Option<Armament> {
        let mut best: Option<(i32, bool, &Arc<Item>)> = None;
        for (item, is_certain) in &self.owned_weapons {
            let rank = (item.damage?, *is_certain);
            if item.is_usable_by(npc)?
                && best.is_none_or(|(damage, is_certain, _)| rank > (damage, is_certain))
            {
                best = Some((rank.0, rank.1, item));
            }
        }
        match best {
            Some((_, is_certain, item)) => is_certain.then(|| Armament::equipped(item)),
            None => Some(Armament::Fists),
        }
    }

    /// Adds that of every equipped item to the NPC's own.
    pub fn protection(&self, mut total: ByKind, armament: &Armament) -> ByKind {
        let (Some(armour), Some(others)) = (&self.armour, &self.other_equipped) else {
            return ByKind::default();
        };
        let weapon = armament.weapon().map(|weapon| &weapon.item);
        for item in armour.iter().chain(others).chain(weapon) {
            for (total, added) in total.iter_mut().zip(item.protection) {
                *total = total
                    .zip(added)
                    .map(|(total, added)| total.wrapping_add(added));
            }
        }
        if matches!(armament, Armament::Unknown) {
            self.forget_what_weapons_add(&mut total);
        }
        total
    }

    fn forget_what_weapons_add(&self, total: &mut ByKind) {
        for (weapon, _) in &self.owned_weapons {
            for (total, added) in total.iter_mut().zip(weapon.protection) {
                if added != Some(0) {
                    *total = None;
                }
            }
        }
    }
}

//! Which of its items an NPC fights with and is protected by.

use std::sync::Arc;

use super::externals::{NpcChange, Object};
use super::item::{Item, Slot};
use super::kinds::{ByAttribute, ByKind, DamageKind};
use super::known::{Known, Reason, certain};
use crate::daedalus::{Cause, Unknown, Value};

/// An item, or nothing.
pub type Given = Known<Option<Arc<Item>>>;

const NO_PROTECTION: ByKind = [Ok(0); DamageKind::ALL.len()];

#[derive(Clone)]
pub struct Weapon {
    pub item: Arc<Item>,
    /// It comes from `Npc_SetToFightMode`, and wasn't equipped.
    pub is_only_held: bool,
}

/// What is in a slot. Its protection is known wherever all that may be there agree on it.
#[derive(Clone)]
struct Worn {
    item: Given,
    protection: ByKind,
}

impl Worn {
    fn new(item: Given) -> Self {
        let protection = match &item {
            Ok(Some(item)) => item.protection,
            Ok(None) => NO_PROTECTION,
            Err(why) => NO_PROTECTION.map(|_| Err(*why)),
        };
        Self { item, protection }
    }

    /// `is_certain` says why it may not happen.
    fn replace(&mut self, item: Given, is_certain: Known<()>) {
        let new = Self::new(item);
        let Err(why) = is_certain else {
            *self = new;
            return;
        };
        if !matches!(&new.item, Ok(Some(item)) if self.holds(item)) {
            self.item = Err(why);
        }
        for (ours, theirs) in self.protection.iter_mut().zip(new.protection) {
            if *ours != theirs {
                *ours = Err(why);
            }
        }
    }

    fn holds(&self, item: &Item) -> bool {
        matches!(&self.item, Ok(Some(ours)) if ours.id == item.id)
    }
}

/// An item for a fight that an NPC has, or may have.
struct Owned {
    item: Arc<Item>,
    at_least: i32,
    /// What decides whether it has more.
    condition: Option<Unknown>,
}

impl Owned {
    fn may_be_there(&self) -> bool {
        self.at_least > 0 || self.condition.is_some()
    }

    fn doubt(&self) -> Option<Unknown> {
        self.condition.filter(|_| self.at_least == 0)
    }
}

/// What the calls in an NPC's body have given it.
pub(super) struct Equipment {
    /// By [`Slot`], with the other ring last.
    slots: [Worn; Slot::Ring as usize + 2],
    rings: usize,
    /// Equipped items of no kind that has a slot.
    others: Vec<Worn>,
    /// What it spawns ready to fight with, if a call says so. No item stands for its fists.
    held: Option<Given>,
    owned: Vec<Owned>,
    /// Why it may carry anything.
    carries_unknown: Option<Reason>,
}

impl Equipment {
    /// `given` finds the item that a call's argument stands for.
    pub fn of(npc: &Object, mut given: impl FnMut(Value) -> Given) -> Self {
        let mut equipment = Self {
            slots: std::array::from_fn(|_| Worn::new(Ok(None))),
            rings: 0,
            others: Vec::new(),
            held: None,
            owned: Vec::new(),
            carries_unknown: None,
        };
        for effect in npc.effects() {
            let condition = effect.condition;
            match effect.what {
                NpcChange::Wear(item) => equipment.wear(given(item), condition),
                NpcChange::Equip(item) => equipment.equip(given(item), condition),
                NpcChange::Carry(item, count) => equipment.carry(given(item), count, condition),
                NpcChange::Remove(item, count) => equipment.remove(given(item), count, condition),
                NpcChange::Hold(item) => equipment.hold(given(item), condition),
                NpcChange::UseFists => equipment.use_fists(condition),
                // In the games, prototypes give weapons but nothing that protects.
                NpcChange::Anything(why) if why.cause == Cause::MissingPrototype => {
                    for slot in [Slot::Melee, Slot::Ranged] {
                        equipment.slots[slot as usize].item = Err(why.into());
                    }
                }
                NpcChange::Anything(why) => equipment.equip(Err(why.into()), None),
                _ => {}
            }
        }
        equipment.owned.retain(Owned::may_be_there);
        equipment
    }

    fn wear(&mut self, given: Given, condition: Option<Unknown>) {
        if !matches!(given, Ok(None)) {
            self.slots[Slot::Armour as usize].replace(given, certain(condition));
        }
    }

    fn equip(&mut self, given: Given, condition: Option<Unknown>) {
        self.carry(given.clone(), Value::Integer(1), condition);
        let slot = match &given {
            Ok(Some(item)) => item.slot,
            Ok(None) => return,
            Err(why) => Err(*why),
        };
        let worn = match slot {
            Ok(Some(Slot::Ring)) => {
                self.rings += 1;
                &mut self.slots[Slot::Ring as usize + self.rings % 2]
            }
            Ok(Some(slot)) => &mut self.slots[slot as usize],
            Ok(None) => {
                self.others.push(Worn::new(Ok(None)));
                let last = self.others.len() - 1;
                &mut self.others[last]
            }
            Err(why) => return self.slots.fill(Worn::new(Err(why))),
        };
        worn.replace(given, certain(condition));
    }

    fn carry(&mut self, given: Given, count: Value, condition: Option<Unknown>) {
        if count.integer().is_some_and(|count| count <= 0) {
            return;
        }
        let for_fight = match given {
            Ok(Some(item)) => item.kind.map(|kind| kind.and(Some(item))),
            other => other,
        };
        let item = match for_fight {
            Ok(Some(item)) => item,
            Ok(None) => return,
            Err(why) => {
                self.carries_unknown.get_or_insert(why);
                return;
            }
        };
        let position = self.owned.iter().position(|owned| owned.item.id == item.id);
        let position = position.unwrap_or_else(|| {
            self.owned.push(Owned {
                item,
                at_least: 0,
                condition: None,
            });
            self.owned.len() - 1
        });
        let owned = &mut self.owned[position];
        match condition.or(count.unknown()) {
            Some(condition) => owned.condition = Some(condition),
            None => owned.at_least = owned.at_least.saturating_add(count.integer().unwrap_or(1)),
        }
    }

    fn remove(&mut self, given: Given, count: Value, condition: Option<Unknown>) {
        let item = match given {
            Ok(Some(item)) => item,
            Ok(None) => return,
            // It may be any, which is as uncertain as equipping any.
            Err(why) => return self.equip(Err(why), None),
        };
        let mut doubt = condition.or(count.unknown());
        if let Some(owned) = self.owned.iter_mut().find(|owned| owned.item.id == item.id) {
            let count = count.integer().unwrap_or(i32::MAX).max(0);
            owned.at_least = (owned.at_least - count).max(0);
            doubt = doubt.or(owned.condition);
            owned.condition = doubt;
            if owned.at_least > 0 {
                return;
            }
        }
        let mut all = self.slots.iter_mut().chain(&mut self.others);
        if let Some(worn) = all.find(|worn| worn.holds(&item)) {
            worn.replace(Ok(None), certain(doubt));
        }
    }

    fn hold(&mut self, given: Given, condition: Option<Unknown>) {
        if !matches!(given, Ok(None)) {
            self.held = Some(certain(condition).and(given));
        }
    }

    fn use_fists(&mut self, condition: Option<Unknown>) {
        let so_far = self.held.as_ref().unwrap_or(self.equipped(Slot::Melee));
        if condition.is_none() || !matches!(so_far, Ok(None)) {
            self.held = Some(certain(condition).map(|()| None));
        }
    }

    pub fn equipped(&self, slot: Slot) -> &Given {
        &self.slots[slot as usize].item
    }

    /// All that it is sure to have on, but for its weapons.
    pub fn worn(&self) -> Vec<Arc<Item>> {
        let all = self.slots[Slot::Shield as usize..]
            .iter()
            .chain(&self.others);
        all.filter_map(|worn| worn.item.clone().ok()?).collect()
    }

    /// `picks` tells whether it takes the best of its weapons, as all do but monsters and the player.
    pub fn melee_weapon(
        &self,
        attributes: &ByAttribute,
        is_monster: Known<bool>,
        picks: Known<bool>,
    ) -> Known<Option<Weapon>> {
        let weapon = |item, is_only_held| Weapon { item, is_only_held };
        if let Some(best) = self.best(Slot::Melee, attributes, picks)? {
            return Ok(Some(weapon(best, false)));
        }
        let equipped = self.equipped(Slot::Melee).clone();
        match self.held.clone().transpose()? {
            Some(Some(item)) => Ok(Some(weapon(item, true))),
            // Only a monster stays with its claws. Anyone else takes up a weapon when a fight starts.
            Some(None) if is_monster == Ok(true) => Ok(None),
            _ => Ok(equipped?.map(|item| weapon(item, false))),
        }
    }

    pub fn ranged_weapon(&self, attributes: &ByAttribute, picks: Known<bool>) -> Given {
        match self.best(Slot::Ranged, attributes, picks)? {
            Some(best) => Ok(Some(best)),
            None => self.equipped(Slot::Ranged).clone(),
        }
    }

    /// Nothing if it has no choice, or can use none.
    fn best(&self, slot: Slot, attributes: &ByAttribute, picks: Known<bool>) -> Given {
        let is_equipped = |owned: &Owned| self.slots[slot as usize].holds(&owned.item);
        let has_choice = self.carries_unknown.is_some() || !self.for_slot(slot).all(is_equipped);
        if !has_choice || !picks? {
            return Ok(None);
        }
        if let Some(why) = self.carries_unknown {
            return Err(why);
        }
        let mut best: Option<(_, &Owned)> = None;
        for owned in self.for_slot(slot) {
            let item = &owned.item;
            let rank = (item.damage?, item.price.ok(), owned.doubt().is_none());
            if item.is_usable_with(attributes)? && best.is_none_or(|(best, _)| rank > best) {
                best = Some((rank, owned));
            }
        }
        let Some((_, best)) = best else {
            return Ok(None);
        };
        certain(best.doubt())?;
        Ok(Some(best.item.clone()))
    }

    fn for_slot(&self, slot: Slot) -> impl Iterator<Item = &Owned> {
        let all = self.owned.iter();
        all.filter(move |owned| owned.item.slot == Ok(Some(slot)))
    }

    /// The items for a fight that it has or may have, each with the condition for that if there is one.
    pub fn owned(&self) -> Vec<(Arc<Item>, Option<Unknown>)> {
        let all = self.owned.iter();
        all.map(|owned| (owned.item.clone(), owned.doubt()))
            .collect()
    }

    pub fn carries_unknown(&self) -> bool {
        self.carries_unknown.is_some()
    }

    /// Adds that of every equipped item to the NPC's own. `weapons` are the melee and the ranged one that it takes.
    pub fn protection(&self, mut total: ByKind, weapons: [Given; 2]) -> ByKind {
        let mut add = |protection: ByKind| {
            for (total, added) in total.iter_mut().zip(protection) {
                *total = total.and_then(|total| Ok(total.wrapping_add(added?)));
            }
        };
        for worn in self.slots[Slot::Shield as usize..]
            .iter()
            .chain(&self.others)
        {
            add(worn.protection);
        }
        for (slot, weapon) in [Slot::Melee, Slot::Ranged].into_iter().zip(weapons) {
            let Err(why) = weapon else {
                add(Worn::new(weapon).protection);
                continue;
            };
            let mut any = Worn::new(Ok(None));
            for owned in self.for_slot(slot) {
                any.replace(Ok(Some(owned.item.clone())), Err(why));
            }
            add(any.protection);
        }
        total
    }
}

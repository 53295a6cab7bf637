//! An NPC's values when it spawns. Story code may change any of them later.

use std::sync::Arc;

use super::damage_types::DamageTypes;
use super::equipment::{Equipment, Given, Weapon};
use super::externals::{Object, Talent, talent};
use super::fields;
use super::item::{Item, Slot};
use super::kinds::{Attribute, ByAttribute, ByKind, BySkill};
use super::known::Known;
use super::looks::Looks;
use super::numbers::Numbers;
use super::traits::Traits;
use crate::daedalus::{Assumed, Id, Unknown, Value};
use crate::gothic::schema::Game;
use crate::text::Place;

pub struct Npc {
    /// For a hero from the settings, that of the NPC that he is made from.
    pub id: Id,
    /// In its declaration, or in the settings.
    pub name: Place,
    /// The name that players see.
    pub display_name: Known<Option<String>>,
    pub role: Role,
    pub tactic: Known<i32>,
    pub guild: Known<i32>,
    pub level: Known<i32>,
    pub attributes: ByAttribute,
    pub starting_hitpoints: Known<i32>,
    pub is_immortal: Known<bool>,
    /// With that of all that it wears.
    pub protection: ByKind,
    /// Nothing for fists, claws or teeth.
    pub weapon: Known<Option<Weapon>>,
    pub ranged_weapon: Given,
    /// The last melee weapon and the last ranged one that it gets from `EquipItem`.
    pub equipped_weapons: [Given; 2],
    /// Its armour, shield and jewellery.
    pub worn: Vec<Arc<Item>>,
    /// Each item for a fight that it has. Loot is often left to chance, and then comes with its condition.
    pub owned: Vec<(Arc<Item>, Option<Unknown>)>,
    pub looks: Looks,
    /// Gothic 2's skills, in percent.
    hit_chances: BySkill,
    /// Gothic 1's.
    talent_values: BySkill,
    pub is_monster: Known<bool>,
    /// The global variables that its values take as 0.
    pub assumes: Assumed,
    pub(super) traits: Traits,
    /// Of its fists or claws.
    pub(super) types: Known<DamageTypes>,
    /// The indices of the elements of `aivar` that it spawns with.
    pub(super) set_aivars: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Other,
    /// The scripts' own `PC_Hero`.
    Player,
    /// One that the settings describe.
    Hero,
}

impl Npc {
    pub(super) fn read(
        (id, name, role): (Id, Place, Role),
        object: &Object,
        equipment: &Equipment,
        numbers: &Numbers,
    ) -> Self {
        let attribute = |index| fields::element(object, "ATTRIBUTE", index);
        let attributes = numbers.attributes.map(attribute);
        let guild = fields::number(object, "GUILD");
        let is_monster = guild.and_then(|guild| numbers.is_monster(guild));
        let picks_weapons = match role {
            Role::Other => is_monster.map(|is_monster| !is_monster),
            Role::Player | Role::Hero => Ok(false),
        };
        let weapon = equipment.melee_weapon(&attributes, is_monster, picks_weapons);
        let ranged_weapon = equipment.ranged_weapon(&attributes, picks_weapons);
        let melee_item = weapon
            .clone()
            .map(|weapon| weapon.map(|weapon| weapon.item));
        let own_protection = numbers
            .protection
            .map(|index| fields::element(object, "PROTECTION", index));
        let protection = equipment.protection(own_protection, [melee_item, ranged_weapon.clone()]);
        let aivars = object.field("AIVAR");
        Self {
            id,
            name,
            display_name: fields::text(object, "NAME"),
            role,
            tactic: fields::number(object, "FIGHT_TACTIC"),
            guild,
            level: fields::number(object, "LEVEL"),
            attributes,
            starting_hitpoints: attribute(
                numbers.present_attributes[Attribute::Hitpoints as usize],
            ),
            is_immortal: fields::has_any(object, "FLAGS", numbers.immortal_flag),
            assumes: Assumed::new(),
            traits: Traits::of(object, &protection, numbers),
            protection,
            weapon,
            ranged_weapon,
            equipped_weapons: [Slot::Melee, Slot::Ranged]
                .map(|slot| equipment.equipped(slot).clone()),
            worn: equipment.worn(),
            owned: equipment.owned(),
            looks: Looks::of(object, numbers),
            hit_chances: numbers
                .talents
                .map(|index| fields::element(object, "HITCHANCE", index)),
            talent_values: numbers
                .talents
                .map(|which| talent(object.effects(), Talent::Value, which?)),
            is_monster,
            types: DamageTypes::of(object, numbers),
            set_aivars: (0..aivars.len())
                .filter(|&index| !matches!(aivars[index], Value::Integer(0) | Value::Unknown(_)))
                .collect(),
        }
    }

    /// Those of its own body, and with them those of its items.
    pub(super) fn assume(&mut self, mut variables: Assumed) {
        variables.extend(self.items_in_use().flat_map(|item| item.assumes.clone()));
        self.assumes = variables;
    }

    pub fn attribute(&self, attribute: Attribute) -> Known<i32> {
        self.attributes[attribute as usize]
    }

    pub fn hitpoints(&self) -> Known<i32> {
        self.attribute(Attribute::Hitpoints)
    }

    /// In percent: in Gothic 1 the chance of a critical hit, and in Gothic 2 also that of an arrow to land.
    pub fn skills(&self, game: Game) -> BySkill {
        match game {
            Game::Gothic1 => self.talent_values,
            Game::Gothic2 => self.hit_chances,
        }
    }

    pub fn is_player(&self) -> bool {
        self.role != Role::Other
    }

    pub fn is(&self, other: &Self) -> bool {
        self.name.order() == other.name.order()
    }

    /// The name that players see, or else the one in the scripts.
    pub fn known_as(&self) -> &str {
        match &self.display_name {
            Ok(Some(shown)) => shown,
            _ => self.name.text(),
        }
    }

    /// The melee weapon that it fights with, if it is known to have one.
    pub fn melee_item(&self) -> Option<&Arc<Item>> {
        Some(&self.weapon.as_ref().ok()?.as_ref()?.item)
    }

    pub fn ranged_item(&self) -> Option<&Arc<Item>> {
        self.ranged_weapon.as_ref().ok()?.as_ref()
    }

    /// What it fights with and what it wears.
    pub fn items_in_use(&self) -> impl Iterator<Item = &Arc<Item>> {
        let weapons = self.melee_item().into_iter().chain(self.ranged_item());
        weapons.chain(&self.worn)
    }

    /// Each attribute that it is known to have too little of, with what the item needs and what it has.
    pub fn unmet_needs(&self, item: &Item) -> Vec<(Attribute, i32, i32)> {
        let mut unmet = Vec::new();
        for attribute in Attribute::ALL {
            if let (Ok(need), Ok(has)) = (item.needs[attribute as usize], self.attribute(attribute))
                && need > has.max(0)
            {
                unmet.push((attribute, need, has));
            }
        }
        unmet
    }
}

//! An item's values.

use super::damage_types::DamageTypes;
use super::externals::Object;
use super::fields::{self, has_any};
use super::kinds::{Attribute, ByAttribute, ByKind, ItemKind, Skill};
use super::known::{Known, number};
use super::numbers::Numbers;
use crate::daedalus::{self, Assumed, Id, Value};
use crate::text::Place;

pub struct Item {
    pub id: Id,
    /// In its declaration.
    pub name: Place,
    /// The name that players see.
    pub display_name: Known<Option<String>>,
    /// Nothing for one that is no part of a fight, such as food.
    pub kind: Known<Option<ItemKind>>,
    pub damage: Known<i32>,
    pub types: Known<DamageTypes>,
    /// In centimetres.
    pub range: Known<i32>,
    /// That which a weapon is used with.
    pub skill: Known<Skill>,
    pub protection: ByKind,
    /// The least that its user must have.
    pub needs: ByAttribute,
    /// A rune's.
    pub spell_number: Known<i32>,
    pub circle: Known<i32>,
    /// The lines of `TEXT` that are set, each with its `COUNT`. Nothing ties them to the real values.
    pub inventory: Vec<(String, Known<i32>)>,
    /// Of two weapons with the same damage, an NPC takes the dearer.
    pub price: Known<i32>,
    pub(super) slot: Known<Option<Slot>>,
    /// The index of each attribute that wearing it changes, and by how much.
    pub(super) changes: Known<Vec<(i32, i32)>>,
    pub(super) on_equip: Known<Option<Id>>,
    /// The global variables that it takes as 0.
    pub assumes: Assumed,
    /// What a script can ask of it in a fight.
    pub(super) fields: daedalus::Numbers,
    /// Those that running it took.
    pub(super) steps: usize,
}

/// Where an item is worn. A later one replaces the one that is there.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    Melee,
    Ranged,
    Shield,
    Armour,
    Belt,
    Amulet,
    /// There are two of these.
    Ring,
}

impl Item {
    pub(super) fn read(
        id: Id,
        name: Place,
        object: &Object,
        numbers: &Numbers,
        steps: usize,
    ) -> Self {
        let kind = kind(object, numbers);
        Self {
            id,
            name,
            display_name: display_name(object, kind),
            kind,
            damage: fields::number(object, "DAMAGETOTAL"),
            types: DamageTypes::of(object, numbers),
            range: fields::number(object, "RANGE"),
            skill: skill(object, numbers, kind),
            protection: numbers
                .protection
                .map(|index| fields::element(object, "PROTECTION", index)),
            needs: Attribute::ALL.map(|attribute| need(object, numbers, attribute)),
            spell_number: fields::number(object, "SPELL"),
            circle: fields::number(object, "MAG_CIRCLE"),
            inventory: match kind {
                Ok(Some(_)) => inventory(object),
                _ => Vec::new(),
            },
            price: fields::number(object, "VALUE"),
            slot: slot(object, numbers, kind),
            changes: changes(object),
            on_equip: match object.field("ON_EQUIP").first() {
                Some(&Value::Symbol(function)) => Ok(Some(function)),
                Some(&Value::Unknown(why)) => Err(why.into()),
                _ => Ok(None),
            },
            assumes: Assumed::new(),
            fields: match kind {
                Ok(Some(ItemKind::Melee | ItemKind::Ranged | ItemKind::Armour)) => {
                    with_damage(object, numbers).numbers()
                }
                _ => daedalus::Numbers::default(),
            },
            steps,
        }
    }

    pub fn is(&self, kind: ItemKind) -> bool {
        self.kind == Ok(Some(kind))
    }

    /// The name that players see, or else the one in the scripts.
    pub fn known_as(&self) -> &str {
        match &self.display_name {
            Ok(Some(shown)) => shown,
            _ => self.name.text(),
        }
    }

    pub(super) fn is_usable_with(&self, attributes: &ByAttribute) -> Known<bool> {
        for (need, &has) in self.needs.into_iter().zip(attributes) {
            if need? > 0 && has? < need? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The engine puts a weapon's total under its kind of damage.
fn with_damage<'a>(object: &Object<'a>, numbers: &Numbers) -> Object<'a> {
    let mut item = object.clone();
    if let (Ok(types), Some(&total)) = (
        DamageTypes::of(object, numbers),
        object.field("DAMAGETOTAL").first(),
    ) && !types.is_mixed()
    {
        fields::set(
            &mut item,
            "DAMAGE",
            numbers.damage[types.kinds()[0] as usize],
            total,
        );
    }
    item
}

fn kind(object: &Object, numbers: &Numbers) -> Known<Option<ItemKind>> {
    let categories = [
        (numbers.melee_category, ItemKind::Melee),
        (numbers.ranged_category, ItemKind::Ranged),
        (numbers.armour_category, ItemKind::Armour),
        (numbers.rune_category, ItemKind::Rune),
        (numbers.jewellery_category, ItemKind::Jewellery),
    ];
    for (bit, kind) in categories {
        if !has_any(object, "MAINFLAG", bit)? {
            continue;
        }
        // Flags that are unknown needn't hide a weapon that does damage.
        let is_shield = match has_any(object, "FLAGS", numbers.shield_flag) {
            _ if kind != ItemKind::Melee => false,
            Err(_) if fields::number(object, "DAMAGETOTAL").is_ok_and(|damage| damage > 0) => false,
            is_shield => is_shield?,
        };
        return Ok(Some(if is_shield { ItemKind::Shield } else { kind }));
    }
    Ok(None)
}

/// All runes have one `name`, and so have all rings.
fn display_name(object: &Object, kind: Known<Option<ItemKind>>) -> Known<Option<String>> {
    let [first, second] = match kind {
        Ok(Some(ItemKind::Rune | ItemKind::Jewellery)) => ["DESCRIPTION", "NAME"],
        _ => ["NAME", "DESCRIPTION"],
    };
    match fields::text(object, first)? {
        Some(name) => Ok(Some(name)),
        None => fields::text(object, second),
    }
}

fn skill(object: &Object, numbers: &Numbers, kind: Known<Option<ItemKind>>) -> Known<Skill> {
    let (flags, with, without) = match kind? {
        Some(ItemKind::Ranged) => (numbers.crossbow_flag, Skill::Crossbow, Skill::Bow),
        _ => (numbers.two_handed_flags, Skill::TwoHanded, Skill::OneHanded),
    };
    Ok(if has_any(object, "FLAGS", flags)? {
        with
    } else {
        without
    })
}

fn slot(object: &Object, numbers: &Numbers, kind: Known<Option<ItemKind>>) -> Known<Option<Slot>> {
    let has = |flag| has_any(object, "FLAGS", flag);
    Ok(match kind? {
        Some(ItemKind::Melee) => Some(Slot::Melee),
        Some(ItemKind::Ranged) => Some(Slot::Ranged),
        Some(ItemKind::Shield) => Some(Slot::Shield),
        Some(ItemKind::Armour) => Some(Slot::Armour),
        Some(ItemKind::Jewellery) if has(numbers.ring_flag)? => Some(Slot::Ring),
        Some(ItemKind::Jewellery) if has(numbers.amulet_flag)? => Some(Slot::Amulet),
        Some(ItemKind::Jewellery) if has(numbers.belt_flag)? => Some(Slot::Belt),
        _ => None,
    })
}

fn need(object: &Object, numbers: &Numbers, attribute: Attribute) -> Known<i32> {
    let mut need = 0;
    for (&index, &least) in object
        .field("COND_ATR")
        .iter()
        .zip(object.field("COND_VALUE"))
    {
        if least != Value::Integer(0) && numbers.attribute_at(number(index)?) == Some(attribute) {
            need = need.max(number(least)?);
        }
    }
    Ok(need)
}

fn changes(object: &Object) -> Known<Vec<(i32, i32)>> {
    let mut changes = Vec::new();
    let amounts = object.field("CHANGE_VALUE");
    for (&index, &amount) in object.field("CHANGE_ATR").iter().zip(amounts) {
        if amount != Value::Integer(0) {
            changes.push((number(index)?, number(amount)?));
        }
    }
    Ok(changes)
}

fn inventory(object: &Object) -> Vec<(String, Known<i32>)> {
    let mut lines = Vec::new();
    for (&text, &count) in object.field("TEXT").iter().zip(object.field("COUNT")) {
        if let Value::Text(text) = text {
            lines.push((text.to_owned(), number(count)));
        }
    }
    lines
}

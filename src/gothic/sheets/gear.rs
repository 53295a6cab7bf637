//! The rows of an item's sheet, and of a spell's.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fact::Fact;
use super::sheet::Compared::{Elsewhere, IfKnown};
use super::sheet::Stronger::{Higher, Lower, Protection};
use super::sheet::{Draft, Line, Sheet};
use crate::daedalus::{Id, Program};
use crate::gothic::fights::Fights;
use crate::gothic::npcs::{
    Attribute, Bonus, DamageKind, Item, ItemKind, Known, Npc, Skill, Spawner, Spell,
};
use crate::gothic::schema::Game;

/// Who has each item, and who may cast each spell.
#[derive(Default)]
pub struct Users {
    using: FxHashMap<Id, Vec<Arc<Npc>>>,
    carrying: FxHashMap<Id, Vec<Arc<Npc>>>,
}

impl Users {
    pub fn of_items(fights: &Fights) -> Self {
        let mut users = Self::default();
        for npc in fights.project.content.npcs() {
            for item in npc.items_in_use() {
                users.using.entry(item.id).or_default().push(npc.clone());
            }
            for (item, _) in &npc.owned {
                if !npc.items_in_use().any(|used| used.id == item.id) {
                    users.carrying.entry(item.id).or_default().push(npc.clone());
                }
            }
        }
        users
    }

    pub fn of_spells(fights: &Fights) -> Self {
        let mut users = Self::default();
        for npc in fights.npcs() {
            for spell in fights.casting(&npc).spells.iter().flatten() {
                users.using.entry(spell.id).or_default().push(npc.clone());
            }
        }
        users
    }

    /// Those that fight with an item, wear it, or may cast a spell.
    pub fn using(&self, id: Id) -> &[Arc<Npc>] {
        self.using.get(&id).map_or(&[], Vec::as_slice)
    }
}

fn names(npcs: Option<&Vec<Arc<Npc>>>) -> Known<Fact> {
    let all = npcs.into_iter().flatten();
    Ok(Fact::Names(all.map(|npc| npc.name.text().into()).collect()))
}

/// Nothing for 0.
fn if_any(amount: Known<i32>) -> Known<Option<i32>> {
    amount.map(|amount| (amount != 0).then_some(amount))
}

pub fn item_sheets(
    program: &dyn Program,
    game: Game,
    items: &[Arc<Item>],
    users: &Users,
) -> Vec<Sheet> {
    let mut spawner = Spawner::new(program);
    let mut sheets = Vec::new();
    for item in items {
        let mut draft = Draft::new(&item.name, program);
        let display_name = item.display_name.clone().map(|name| name.map(Fact::Text));
        draft.add("display_name", "name", display_name);
        let kind = item
            .kind
            .map(|kind| kind.map(|kind| Fact::Text(kind.name().into())));
        draft
            .add("kind", "kind", kind)
            .worded(Line::Title, Some(kind_in_words(item)));
        add_weapon_values(&mut draft, item);
        add_spell(&mut draft, item, &mut spawner);
        add_needs(&mut draft, item);
        let protects = item.is(ItemKind::Armour) || item.protection.iter().any(|it| *it != Ok(0));
        for (kind, amount) in DamageKind::ALL.into_iter().zip(item.protection) {
            let row = draft.add(kind.name(), kind.protection_label(), amount);
            row.group("protection").stronger(Protection);
            if protects {
                row.on(Line::Protection, format!("{} {{}}", kind.name()));
            }
        }
        let price = draft.add("price", "price", item.price);
        if item.price != Ok(0) {
            price.on(Line::Values, "price {}");
        }
        let bonus = spawner.bonus(item, game);
        add_bonus(&mut draft, &bonus);
        draft
            .add("used_by", "used by", names(users.using.get(&item.id)))
            .compared(Elsewhere)
            .on(Line::Users, "used by {}");
        draft
            .add(
                "carried_by",
                "carried by",
                names(users.carrying.get(&item.id)),
            )
            .compared(Elsewhere)
            .on(Line::Carriers, "may be carried by {}");
        sheets.push(draft.sheet);
    }
    sheets
}

fn kind_in_words(item: &Item) -> String {
    let words = match (item.kind, item.skill) {
        (Ok(Some(ItemKind::Melee)), Ok(skill)) => return format!("{} weapon", skill.label()),
        (Ok(Some(ItemKind::Melee)), _) => "melee weapon",
        (Ok(Some(ItemKind::Ranged)), Ok(skill)) => skill.label(),
        (Ok(Some(ItemKind::Ranged)), _) => "bow or crossbow",
        (Ok(Some(ItemKind::Rune)), _) => "rune or scroll",
        (Ok(Some(ItemKind::Jewellery)), _) => "ring, amulet or belt",
        (Ok(Some(kind)), _) => kind.name(),
        (Ok(None), _) => "no weapon, armour, rune or jewellery",
        (Err(_), _) => "kind unknown",
    };
    words.into()
}

fn add_weapon_values(draft: &mut Draft, item: &Item) {
    // One of an unknown kind may be a weapon.
    let may_be = |wanted: fn(ItemKind) -> bool| item.kind.map_or(true, |it| it.is_some_and(wanted));
    let is_weapon = may_be(ItemKind::is_weapon);
    let types = item.types.as_ref().map_err(|&why| why);
    let has_only_parts = item.damage == Ok(0) && types.is_ok_and(|types| types.is_mixed());
    let damage = (is_weapon && !has_only_parts).then_some(item.damage);
    draft
        .add("damage", "damage", damage.transpose())
        .stronger(Higher)
        .on(Line::Values, "damage {}");
    let types = is_weapon.then(|| types.map(|types| Fact::Text(types.words())));
    draft
        .add("damage_type", "kind of damage", types.transpose())
        .on(Line::Values, "{}");
    let range = may_be(|kind| kind == ItemKind::Melee).then_some(item.range);
    draft
        .add("range", "range", range.transpose())
        .unit(" cm")
        .stronger(Higher)
        .on(Line::Values, "range {}");
    let skill = is_weapon.then(|| item.skill.map(|skill| Fact::Text(skill.label().into())));
    draft.add("skill", "skill", skill.transpose());
}

fn add_spell(draft: &mut Draft, item: &Item, spawner: &mut Spawner) {
    let is_rune = item.is(ItemKind::Rune);
    let spell = is_rune.then(|| spawner.spell_numbered(item.spell_number?));
    let spell = spell.transpose();
    let words = match &spell {
        Ok(Some(spell)) if !spell.is_harmless() => spell.damage.ok(),
        _ => None,
    };
    let name = spell.map(|spell| spell.map(|spell| Fact::name(spell.name.text())));
    draft
        .add("spell", "spell", name)
        .on(Line::Values, "spell {}");
    // It has its row in the spell's sheet.
    if let Some(damage) = words {
        draft.add_to_line(Line::Values, &format!("damage {damage}"));
    }
    let circle = if is_rune {
        if_any(item.circle)
    } else {
        Ok(None)
    };
    draft
        .add("circle", "needs circle", circle)
        .stronger(Lower)
        .on(Line::Needs, "circle {}");
}

fn add_needs(draft: &mut Draft, item: &Item) {
    let keys = [
        (Attribute::Strength, "needs", "strength"),
        (Attribute::Dexterity, "needs", "dexterity"),
        (Attribute::Mana, "", "needs_mana"),
        (Attribute::Hitpoints, "", "needs_hitpoints"),
    ];
    for (attribute, group, key) in keys {
        let (label, need) = (attribute.label(), item.needs[attribute as usize]);
        draft
            .add(key, format!("needs {label}"), if_any(need))
            .group(group)
            .optional()
            .stronger(Lower)
            .on(Line::Needs, format!("{label} {{}}"));
    }
}

fn add_bonus(draft: &mut Draft, bonus: &Bonus) {
    let mut add = |key, label: &str, unit, amount| {
        draft
            .add(key, format!("bonus to {label}"), if_any(amount))
            .group("bonus")
            .unit(unit)
            .optional()
            .stronger(Higher)
            .on(Line::Bonus, format!("{label} {{}}"));
    };
    for (attribute, amount) in Attribute::ALL.into_iter().zip(bonus.attributes) {
        add(attribute.key(), attribute.label(), "", amount);
    }
    for (kind, amount) in DamageKind::ALL.into_iter().zip(bonus.protection) {
        add(kind.name(), kind.protection_label(), "", amount);
    }
    for (skill, amount) in Skill::ALL.into_iter().zip(bonus.skills) {
        add(
            skill.key(),
            &format!("{} skill", skill.label()),
            "%",
            amount,
        );
    }
}

pub fn spell_sheet(program: &dyn Program, spell: &Spell, users: &Users) -> Sheet {
    let mut draft = Draft::new(&spell.name, program);
    let display_name = spell.display_name.clone().map(Fact::Text);
    draft.add("display_name", "name", Ok(display_name));
    let words = match spell.damage {
        _ if spell.is_harmless() => "spell without damage of its own".into(),
        Ok(damage) => format!("spell, damage {damage} for each level that it is charged to"),
        Err(_) => "spell, damage unknown".into(),
    };
    draft
        .add("damage", "damage", spell.damage)
        .stronger(Higher)
        .worded(Line::Title, Some(words));
    let types = spell.types.as_ref().map_err(|&why| why);
    let row = draft.add(
        "damage_type",
        "kind of damage",
        types.map(|it| Fact::Text(it.words())),
    );
    row.compared(IfKnown);
    if !spell.is_harmless() {
        row.on(Line::Values, "kind of damage: {}");
    }
    draft
        .add("cast_by", "cast by", names(users.using.get(&spell.id)))
        .compared(Elsewhere)
        .on(Line::Users, "may be cast by {}");
    draft.sheet
}

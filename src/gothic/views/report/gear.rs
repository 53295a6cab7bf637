//! Weapons, armour and spells, as tables of their sheets that sort.

use std::sync::Arc;

use maud::{Markup, html};

use super::cells::{Names, in_scripts, item_id, name_with_card, value};
use super::plot::{Axis, Plot, Point};
use super::writer::Writer;
use crate::balance::parts::{SortBy, prose, sortable};
use crate::gothic::features::gear_card::card_of;
use crate::gothic::features::npc_card::SPELLS_NOTE;
use crate::gothic::fights::Fights;
use crate::gothic::npcs::{Attribute, Item, ItemKind, Npc, Spell};
use crate::gothic::sheets::{Sheet, Users, item_sheets, spell_sheet};

/// Its head, the field of the sheet that it shows, and how it sorts. A narrow screen has room for the first four.
type Column = (&'static str, &'static str, SortBy);

const WEAPON_COLUMNS: &[Column] = &[
    ("Damage", "damage", SortBy::Number),
    ("Needs strength", "needs.strength", SortBy::Number),
    ("Needs dexterity", "needs.dexterity", SortBy::Number),
    ("Price", "price", SortBy::Number),
    ("Range in cm", "range", SortBy::Number),
    ("Skill", "skill", SortBy::Text),
];
const ARMOUR_COLUMNS: &[Column] = &[
    ("Edge", "protection.edge", SortBy::Number),
    ("Blunt", "protection.blunt", SortBy::Number),
    ("Point", "protection.point", SortBy::Number),
    ("Fire", "protection.fire", SortBy::Number),
    ("Magic", "protection.magic", SortBy::Number),
    ("Price", "price", SortBy::Number),
];
const SPELL_COLUMNS: &[Column] = &[
    ("Damage", "damage", SortBy::Number),
    ("Kind of damage", "damage_type", SortBy::Text),
];

struct Row {
    id: String,
    sheet: Sheet,
    users: usize,
}

/// The items and spells that have a table.
pub struct Gear {
    pub weapons: Vec<Arc<Item>>,
    pub armour: Vec<Arc<Item>>,
    pub spells: Vec<Arc<Spell>>,
    of_unknown_kind: usize,
}

impl Gear {
    pub fn of(fights: &Fights) -> Self {
        let content = &fights.project.content;
        let items = content.items();
        let of_kinds = |kinds: [ItemKind; 2]| {
            let wanted = items
                .iter()
                .filter(|item| kinds.iter().any(|&kind| item.is(kind)));
            wanted.cloned().collect()
        };
        Self {
            weapons: of_kinds([ItemKind::Melee, ItemKind::Ranged]),
            armour: of_kinds([ItemKind::Armour, ItemKind::Shield]),
            spells: content.spells(),
            of_unknown_kind: items.iter().filter(|item| item.kind.is_err()).count(),
        }
    }

    pub fn left_out_note(&self) -> Option<String> {
        let count = self.of_unknown_kind;
        (count > 0).then(|| {
            format!("Items that are in no table, because their kind is unknown: {count}. `show --format json` says why.")
        })
    }

    /// All that players see of these and of `npcs`, in one text.
    pub fn names_with(&self, npcs: &[Arc<Npc>]) -> String {
        let mut names: String = npcs.iter().map(|npc| npc.known_as()).collect();
        let items = self.weapons.iter().chain(&self.armour);
        names.extend(items.map(|item| item.known_as()));
        names.extend(self.spells.iter().map(|spell| spell.known_as()));
        names
    }
}

impl Writer<'_> {
    pub fn gear(&mut self, fights: &Fights, names: &Names, gear: &Gear) -> Markup {
        let users = Users::of_items(fights);
        let (weapons, armour) = (
            item_rows(fights, &gear.weapons, &users),
            item_rows(fights, &gear.armour, &users),
        );
        html! {
            @if !weapons.is_empty() {
                section #weapons data-group="weapons" {
                    h2 { "Weapons" }
                    (damage_against_needs(names, &gear.weapons))
                    (self.sheets(names, ["Weapon", "Used by"], WEAPON_COLUMNS, &weapons))
                }
            }
            @if !armour.is_empty() {
                section #armour data-group="armour" {
                    h2 { "Armour" }
                    p.about { "The numbers are its protection against each kind of damage." }
                    (self.sheets(names, ["Armour", "Worn by"], ARMOUR_COLUMNS, &armour))
                }
            }
            @if let Some(note) = gear.left_out_note() { p.about { (prose(&note)) } }
            @if !gear.spells.is_empty() {
                section #spells data-group="spells" {
                    h2 { "Spells" }
                    p.about { (SPELLS_NOTE) " A spell that heals or summons mostly has 1." }
                    (self.sheets(names, ["Spell", "Cast by"], SPELL_COLUMNS, &spell_rows(fights, &gear.spells)))
                }
            }
        }
    }

    fn sheets(
        &mut self,
        names: &Names,
        [subject, users]: [&str; 2],
        columns: &[Column],
        rows: &[Row],
    ) -> Markup {
        let mut rows = Vec::from_iter(rows);
        rows.sort_by_key(|row| !names.is_mods_own(&row.sheet.name));
        html! {
            table.sheets.gear data-long {
                thead {
                    tr {
                        (sortable(subject, SortBy::Text))
                        @for &(head, _, by) in columns { (sortable(head, by)) }
                        (sortable(users, SortBy::Number))
                    }
                }
                @for Row { id, sheet, users } in rows {
                    @let (shown, card) = (sheet.known_as(), card_of(self.project, sheet));
                    @let name = html! { (shown) (in_scripts(shown, &sheet.name)) " " (names.mark(&sheet.name)) };
                    tbody id=(id) data-item data-games[names.is_the_games(&sheet.name)] {
                        tr data-at=[self.link(&sheet.name)] {
                            (name_with_card(name, html! { (card.answer) }, &card.notes))
                            @for (_, field, _) in columns { td { (value(sheet, field)) } }
                            td { (users) }
                        }
                    }
                }
            }
        }
    }
}

fn item_rows(fights: &Fights, items: &[Arc<Item>], users: &Users) -> Vec<Row> {
    let project = fights.project;
    let sheets = item_sheets(&*project.content, project.game, items, users);
    let row = |(item, sheet): (&Arc<Item>, _)| Row {
        id: item_id(item),
        sheet,
        users: users.using(item.id).len(),
    };
    items.iter().zip(sheets).map(row).collect()
}

fn spell_rows(fights: &Fights, spells: &[Arc<Spell>]) -> Vec<Row> {
    let users = Users::of_spells(fights);
    let row = |spell: &Arc<Spell>| Row {
        id: format!("spell-{}", spell.name.text()),
        sheet: spell_sheet(&*fights.project.content, spell, &users),
        users: users.using(spell.id).len(),
    };
    spells.iter().map(row).collect()
}

fn damage_against_needs(names: &Names, weapons: &[Arc<Item>]) -> Markup {
    let mut points = Vec::new();
    for weapon in weapons {
        let [strength, dexterity] =
            [Attribute::Strength, Attribute::Dexterity].map(|it| weapon.needs[it as usize]);
        let has_only_parts =
            weapon.types.as_ref().is_ok_and(|types| types.is_mixed()) && weapon.damage == Ok(0);
        if let (Ok(damage), Ok(strength), Ok(dexterity)) = (weapon.damage, strength, dexterity)
            && !has_only_parts
        {
            points.push(Point {
                name: weapon.name.text().into(),
                row: item_id(weapon),
                across: strength.max(dexterity),
                up: damage,
                is_hollow: weapon.is(ItemKind::Ranged),
                is_mods_own: names.is_mods_own(&weapon.name),
            });
        }
    }
    let even = |label| Axis {
        label,
        is_by_tens: false,
    };
    let plot = Plot {
        up: even("Damage"),
        across: even("The strength or dexterity that it needs"),
        noun: "weapon",
        hollow: "a bow or a crossbow",
    };
    plot.draw(&points, weapons.len())
}

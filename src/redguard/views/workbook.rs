//! `report -o NAME.xlsx`: attacks, defences, enemies and taunts, as tables.

use super::owners::Owners;
use super::report::facts;
use crate::balance::workbook::{self, Book, Cell, FILE_HEAD, NameOf, Rows};
use crate::ide::words::list;
use crate::redguard::Combat;
use crate::redguard::features::describe;
use crate::redguard::features::fight_words as words;
use crate::redguard::fight::Fight;
use crate::redguard::game::GameData;
use crate::redguard::patch::{Stack, origin};
use crate::redguard::schema::*;
use crate::redguard::sheet::{Sheet, Sheets};
use crate::redguard::syntax::Section;

type Numbered<'a> = (i32, &'a Section);

pub fn of_combat(combat: &Combat, stack: Option<&Stack>, name_of: NameOf) -> Book {
    let writer = Writer {
        combat,
        stack,
        owners: Owners::new(combat),
        name_of,
    };
    let tables = vec![
        writer.attacks(),
        writer.defences(),
        writer.enemies(),
        writer.taunts(),
    ];
    let about_enemies = if combat.game.has_maps {
        "An enemy's picks are those on level ground, at the distance that he closes in to. \
        The mean damage is that of one pick, with his strength and your armour, if you don't block it. A distance of 256 is one map unit."
    } else {
        GameData::WITHOUT_MAPS
    };
    let notes = vec![
        facts(combat, stack),
        writer.owners.source().into(),
        "An attack's damage is before strength and armour.".into(),
        about_enemies.into(),
    ];
    Book { tables, notes }
}

struct Writer<'a> {
    combat: &'a Combat,
    stack: Option<&'a Stack>,
    owners: Owners<'a>,
    name_of: NameOf<'a>,
}

impl Writer<'_> {
    fn attacks(&self) -> workbook::Table {
        let (combat, sections) = (self.combat, self.combat.numbered(Table::Attack));
        let attack = |&(number, section)| combat.attack_as_played(number, section);
        let mut rows = self.numbered_rows(Table::Attack, &sections);
        rows.column("Used by", |&(number, _)| {
            self.owners.names(number).join(", ")
        });
        rows.column("Kind", |it| describe::attack_kind(it.1, &attack(it)));
        rows.column("Whole damage", |it| attack(it).damage);
        rows.column("Damage that can land", |it| attack(it).landing_damage());
        rows.column("Hits beyond", |it| attack(it).reach().0);
        rows.column("Hits within", |it| attack(it).reach().1);
        rows.column("Stopped by", |it| {
            Vec::from_iter(attack(it).moves.iter().map(describe::stopped_by)).join(", ")
        });
        rows.column("Plays", |(_, section)| match section.is_combo() {
            true => Some(list(section.steps().map(|step| Table::Attack.id(step)))),
            false => animation(section),
        });
        for field in ATTACK_FIELDS.iter().filter(|it| !it.is_for_combos()) {
            rows.column(field.key, |(_, section)| {
                let is_read = field.fits(section.is_combo());
                is_read.then(|| section.number(field.key))
            });
        }
        self.finish(rows)
    }

    fn defences(&self) -> workbook::Table {
        let sections = self.combat.numbered(Table::Defend);
        let mut rows = self.numbered_rows(Table::Defend, &sections);
        rows.column("In the original game", |&(number, _)| {
            original::defence_name(number)
        });
        rows.column("Plays", |(_, section)| animation(section));
        for field in DEFENCE_FIELDS {
            rows.column(field.key, |(_, section)| section.number(field.key));
        }
        self.finish(rows)
    }

    fn taunts(&self) -> workbook::Table {
        let (combat, sections) = (self.combat, self.combat.numbered(Table::Taunt));
        let lists = self.owners.taunt_lists();
        let mut rows = self.numbered_rows(Table::Taunt, &sections);
        rows.column("Said by", |(number, _)| {
            let holding = lists.iter().filter(|(list, _)| list.contains(number));
            Vec::from_iter(holding.flat_map(|(_, owners)| owners).copied()).join(", ")
        });
        rows.column("When", |(_, section)| {
            type_name(TAUNT_TYPES, section.number(TYPE))
        });
        rows.column("Label", |(_, section)| combat.label(section));
        rows.column("Subtitle", |(_, section)| {
            combat.subtitle(combat.label(section))
        });
        rows.column("Plays", |(_, section)| animation(section));
        self.finish(rows)
    }

    fn enemies(&self) -> workbook::Table {
        let game = &self.combat.game;
        let all = Sheets::new(self.combat, game);
        let sheets: Vec<_> = game.enemies().map(|placed| all.of(placed)).collect();
        let mut rows = Rows::new("Enemies", &sheets);
        rows.column("Enemy", |it| it.actor.name.as_str());
        rows.column("Health", |it| i32::from(it.actor.health()));
        rows.column("Strength in %", |it| i32::from(it.actor.strength));
        rows.column("Armour in %", |it| i32::from(it.actor.armour));
        rows.column("Can't be hurt", |it| it.actor.is_invulnerable);
        rows.column("Hurt only by weapon", |it| {
            it.actor.only_hurt_by.map(i32::from)
        });
        let mut of_fight = |head: &str, cell: fn(&Sheet, &Fight) -> Cell| {
            rows.column(head, |it| match it.unloaded_slot() {
                Some(slot) => Cell::Unknown(words::why_unknown(slot)),
                None => it.known_fight().map(|fight| cell(it, fight)).into(),
            });
        };
        of_fight("Backs away within", |_, it| distance(it.distances.near));
        of_fight("Closes in to", |_, it| distance(it.distances.hold));
        of_fight("Attacks within", |_, it| distance(it.distances.far));
        of_fight("Picks", |_, it| {
            words::roll(&it.picks_at(it.distances.hold)).into()
        });
        of_fight("Mean damage", mean_damage);
        rows.column("Attacks", |it| {
            let slots = it.actor.attack_slots();
            Vec::from_iter(slots.map(|(slot, number)| format!("{} {number}", slot.name())))
                .join(", ")
        });
        rows.column("Maps", |it| it.maps.join(", "));
        rows.column(FILE_HEAD, |it| (self.name_of)(it.path));
        rows.finish()
    }

    /// Also those that don't load.
    fn numbered_rows<'s>(&self, table: Table, all: &'s [Numbered<'s>]) -> Rows<'s, Numbered<'s>> {
        let mut rows = Rows::new(table.title(), all);
        rows.column("Section", |&(number, _)| table.id(number).to_string());
        rows.column("Number", |&(number, _)| number);
        rows.column("Loads", |&(number, _)| number < self.combat.end(table));
        rows
    }

    fn finish(&self, mut rows: Rows<Numbered>) -> workbook::Table {
        if let Some(stack) = self.stack {
            rows.column("Set by", |(_, section)| {
                stack.mods_that_change(section).join(", ")
            });
        }
        rows.file_and_line(self.name_of, |(_, section)| {
            origin(self.combat, self.stack, section.header.span)
        });
        rows.finish()
    }
}

fn animation(section: &Section) -> Option<String> {
    section.animation_group().map(animations::name_or_number)
}

fn distance(units: i64) -> Cell {
    Cell::Number(units as f64)
}

fn mean_damage(sheet: &Sheet, fight: &Fight) -> Cell {
    let picks = fight.picks_at(fight.distances.hold);
    let mean = sheet.mean_damage(&picks);
    if picks.is_roll_uncertain() {
        let most = words::mean(mean);
        return Cell::Unknown(format!("his pick there is uncertain; it is up to {most}"));
    }
    Cell::Mean(mean)
}

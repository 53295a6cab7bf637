//! `report -o NAME.xlsx`: the sheets of NPCs, items and spells, and the tactics, as tables.

use std::sync::Arc;

use super::encoding::encoding_note;
use super::report::{Gear, facts, loads, move_shares, never_asked};
use crate::balance::workbook::{Book, Cell, NameOf, Rows, Table};
use crate::gothic::Project;
use crate::gothic::engine::Instance;
use crate::gothic::features::describe;
use crate::gothic::features::npc_card::SPELLS_NOTE;
use crate::gothic::fights::Fights;
use crate::gothic::npcs::{Item, Known, Npc};
use crate::gothic::questions::Outcome;
use crate::gothic::schema::Lookup;
use crate::gothic::sheets::{Fact, Sheet, Users, item_sheets, npc_sheet, spell_sheet};
use crate::limits::HIT_POINTS_FOR_MEAN;
use crate::parallel;

/// Its head, and the field of the sheet that it shows.
type Column = (&'static str, &'static str);

const NPC_MAIN: &[Column] = &[
    ("Level", "level"),
    ("Hit points", "hitpoints"),
    ("Damage", "melee_damage"),
];
const NPC_VALUES: &[Column] = &[
    ("Strength", "strength"),
    ("Dexterity", "dexterity"),
    ("Mana", "mana"),
    ("Immortal", "immortal"),
    ("Guild", "guild"),
    ("Tactic", "tactic"),
    ("Kind of damage", "damage_type"),
    ("Critical hits in %", "critical_percent"),
    ("Reach in cm", "reach"),
    ("Weapon", "weapon"),
    ("Bow", "ranged_weapon"),
    ("Damage of a shot", "ranged_damage"),
    ("Spells", "spells"),
    ("Wears", "wears"),
    ("Placed", "placed"),
    ("Placed by", "placed_by"),
];
const PROTECTION: &[Column] = &[
    ("Edge protection", "protection.edge"),
    ("Blunt protection", "protection.blunt"),
    ("Point protection", "protection.point"),
    ("Fire protection", "protection.fire"),
    ("Magic protection", "protection.magic"),
    ("Fly protection", "protection.fly"),
];
const WEAPON_VALUES: &[Column] = &[
    ("Damage", "damage"),
    ("Kind of damage", "damage_type"),
    ("Range in cm", "range"),
    ("Skill", "skill"),
];
const ITEM_VALUES: &[Column] = &[
    ("Kind", "kind"),
    ("Needs strength", "needs.strength"),
    ("Needs dexterity", "needs.dexterity"),
    ("Needs mana", "needs_mana"),
    ("Price", "price"),
];
const SPELL_VALUES: &[Column] = &[("Damage", "damage"), ("Kind of damage", "damage_type")];

/// An error is a sentence for the user.
pub fn of_project(project: &Project, name_of: NameOf) -> Result<Book, String> {
    let fights = &Fights::new(project);
    let (npcs, gear, hero) = (fights.npcs(), Gear::of(fights), fights.opponent()?);
    let writer = Writer { fights, name_of };
    let owners = Users::of_items(fights);
    let tables = vec![
        writer.npcs(&npcs, hero.as_ref().map(|hero| &*hero.npc)),
        writer.items("Weapons", &gear.weapons, WEAPON_VALUES, &owners),
        writer.items("Armour", &gear.armour, PROTECTION, &owners),
        writer.spells(&gear),
        writer.tactics(),
    ];
    let mut notes = vec![
        facts(project),
        "These are the values at spawn. Damage is before the enemy's protection. \
        Hits are those that land, on average, with the best way to fight."
            .into(),
        SPELLS_NOTE.into(),
    ];
    notes.extend(hero.into_iter().flat_map(|hero| hero.notes));
    notes.extend(fights.all_notes());
    notes.extend(gear.left_out_note());
    notes.extend(encoding_note(project, &gear.names_with(&npcs)));
    if !project.knows_all_tactics() {
        notes.push(describe::HOW_TO_GET_THE_MOVES.into());
    }
    Ok(Book { tables, notes })
}

struct Writer<'a> {
    fights: &'a Fights<'a>,
    name_of: NameOf<'a>,
}

/// A sheet, and what else its row shows.
type Entry<T> = (Sheet, T);

impl Writer<'_> {
    fn npcs(&self, npcs: &[Arc<Npc>], hero: Option<&Npc>) -> Table {
        let fights = self.fights;
        let entries = parallel::map(npcs, |npc| {
            let both_ways = |hero| [(&**npc, hero), (hero, &**npc)];
            let pairs = hero.into_iter().flat_map(both_ways);
            let outcomes = pairs.map(|(attacker, victim)| Outcome::best(fights, attacker, victim));
            (npc_sheet(fights, npc), Vec::from_iter(outcomes))
        });
        let mut rows = named_rows("NPCs", &entries);
        add_columns(&mut rows, NPC_MAIN);
        if let Some(hero) = hero.map(|hero| hero.name.text()) {
            rows.column(format!("Its hits on {hero}"), |(_, outcomes)| {
                self.hits(outcomes[0].as_ref())
            });
            rows.column("With", |(_, outcomes)| {
                Some(outcomes[0].as_ref()?.as_ref().ok()?.way.as_str())
            });
            rows.column(format!("{hero}'s hits on it"), |(_, outcomes)| {
                self.hits(outcomes[1].as_ref())
            });
        }
        add_columns(&mut rows, PROTECTION);
        add_columns(&mut rows, NPC_VALUES);
        self.finish(rows)
    }

    fn hits(&self, outcome: Option<&Known<Outcome>>) -> Cell {
        match outcome {
            Some(Err(why)) => Cell::Unknown(why.words(&*self.fights.project.content)),
            Some(Ok(Outcome { hits, .. })) if hits.best.is_some() => match hits.mean {
                Some(mean) => Cell::Mean(mean),
                None => Cell::Unknown(format!(
                    "no average is worked out past {HIT_POINTS_FOR_MEAN} hit points"
                )),
            },
            _ => "can't hurt".into(),
        }
    }

    fn items(
        &self,
        name: &'static str,
        items: &[Arc<Item>],
        columns: &[Column],
        owners: &Users,
    ) -> Table {
        let project = self.fights.project;
        let sheets = item_sheets(&*project.content, project.game, items, owners);
        let users = items.iter().map(|item| owners.using(item.id).len());
        let entries: Vec<_> = sheets.into_iter().zip(users).collect();
        let mut rows = named_rows(name, &entries);
        add_columns(&mut rows, columns);
        add_columns(&mut rows, ITEM_VALUES);
        rows.column("NPCs that use it", |&(_, users)| users);
        self.finish(rows)
    }

    fn spells(&self, gear: &Gear) -> Table {
        let casters = Users::of_spells(self.fights);
        let mut entries = Vec::new();
        for spell in &gear.spells {
            let sheet = spell_sheet(&*self.fights.project.content, spell, &casters);
            entries.push((sheet, casters.using(spell.id).len()));
        }
        let mut rows = named_rows("Spells", &entries);
        add_columns(&mut rows, SPELL_VALUES);
        rows.column("NPCs that may cast it", |&(_, users)| users);
        self.finish(rows)
    }

    fn finish<T>(&self, mut rows: Rows<Entry<T>>) -> Table {
        let project = self.fights.project;
        if project.lies_over_game() {
            rows.column("From", |(sheet, _)| {
                match project.origins.is_the_games(&sheet.name.file) {
                    true => "the game",
                    false => "the mod",
                }
            });
        }
        rows.file_and_line(self.name_of, |(sheet, _)| Some(sheet.name.clone()));
        rows.finish_with(|(sheet, _)| sheet.as_written_note())
    }

    /// A row for each situation of each tactic.
    fn tactics(&self) -> Table {
        let project = self.fights.project;
        let mut members: Vec<(Lookup, &Instance)> = Vec::new();
        for tactic in project.tactics.values() {
            members.extend(project.members(tactic));
        }
        let mut rows = Rows::new("Tactics", &members);
        rows.column("Tactic", |(at, _)| describe::nickname(project, at.tactic));
        rows.column("Number", |(at, _)| at.tactic);
        rows.column("Loads", |(at, _)| {
            loads(project, &project.tactics[&at.tactic])
        });
        rows.column("Situation", |(at, _)| at.situation().name);
        rows.column("When", |(at, _)| at.situation().when);
        for (head, share) in move_shares(project) {
            rows.column(head, |(_, instance)| match instance.draw() {
                Some(draw) => Cell::Share(share(&draw)),
                None => Cell::Unknown("the scripts alone don't decide its moves".into()),
            });
        }
        rows.column("Moves", |(_, instance)| {
            instance.draw().map(|draw| draw.summary(project.engine))
        });
        rows.column("Remark", |(at, _)| never_asked(project, at.situation()));
        rows.file_and_line(self.name_of, |(_, instance)| Some(project.name(instance)));
        rows.finish()
    }
}

fn named_rows<'a, T>(name: &'static str, entries: &'a [Entry<T>]) -> Rows<'a, Entry<T>> {
    let mut rows = Rows::new(name, entries);
    rows.column("In the scripts", |(sheet, _)| sheet.name.text());
    add_columns(&mut rows, &[("Name", "display_name")]);
    rows
}

fn add_columns<T>(rows: &mut Rows<Entry<T>>, columns: &[Column]) {
    for &(head, field) in columns {
        rows.column(head, |(sheet, _)| match sheet.row(field) {
            // An empty cell would read as unknown.
            Some(row) if field.starts_with("needs") && row.value == Ok(Fact::None) => 0.into(),
            Some(row) => row.value.clone().map_or_else(Cell::Unknown, cell),
            None => Cell::Empty,
        });
    }
}

/// Unlike a card, a cell has room for a whole list.
fn cell(fact: Fact) -> Cell {
    match fact {
        Fact::Flag(flag) => flag.into(),
        _ if fact.is_nothing() => Cell::Empty,
        Fact::Number(number) => number.into(),
        Fact::Text(text) | Fact::Name(text) => text.into(),
        Fact::Names(names) => names.join(", ").into(),
        Fact::Counts(counts) => {
            let names: Vec<_> = counts.into_iter().map(|(name, _)| name).collect();
            names.join(", ").into()
        }
        other => other.words().into(),
    }
}

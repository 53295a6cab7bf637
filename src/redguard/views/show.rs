//! `show`: what the engine loads, as tables or as JSON.

use std::path::Path;

use serde_json::{Value, json};

use super::actors;
use super::card::{ABOUT_CARDS, card};
use crate::balance::workbook::NameOf;
use crate::ide::words::{count, list, table};
use crate::redguard::features::describe;
use crate::redguard::patch::{Stack, origin};
use crate::redguard::schema::*;
use crate::redguard::sheet::{Sheet, Sheets};
use crate::redguard::syntax::Section;
use crate::redguard::{Block, Combat, Move};

const OWNER_HEAD: &str = "in the original game";

/// Without the actors, and without places.
pub fn json(combat: &Combat) -> Value {
    let each = |table, view: &dyn Fn(i32, &Section) -> Value| -> Vec<Value> {
        combat
            .loaded(table)
            .map(|(index, section)| view(index, section))
            .collect()
    };
    json!({
        "misc": with_fields(json!({}), MISC_FIELDS, combat.section(SectionId::Misc)),
        "attacks": each(Table::Attack, &|index, section| attack_json(combat, index, section)),
        "defenses": each(Table::Defend, &|index, section| {
            with_fields(json!({"index": index, "animation_group": section.animation_group()}), DEFENCE_FIELDS, Some(section))
        }),
        "taunts": each(Table::Taunt, &|index, section| json!({
            "index": index,
            "type": section.number(TYPE),
            "label": combat.label(section),
            "animation_group": section.animation_group(),
            "subtitle": combat.subtitle(combat.label(section)),
        })),
    })
}

/// With the file and the line of each section. `name_of` gives a file's name as the user should see it.
pub fn json_with_places(
    combat: &Combat,
    stack: Option<&Stack>,
    name_of: impl Fn(&Path) -> String,
) -> Value {
    let mut json = json(combat);
    for (key, table) in ["attacks", "defenses", "taunts"]
        .into_iter()
        .zip(Table::ALL)
    {
        for (position, (_, section)) in combat.loaded(table).enumerate() {
            let place = origin(combat, stack, section.header.span);
            let entry = &mut json[key][position];
            entry["path"] = place.as_ref().map(|at| name_of(&at.file.path)).into();
            entry["line"] = place.and_then(|at| at.shown_line()).into();
        }
    }
    let sheets = Sheets::new(combat, &combat.game);
    let placed = combat.game.actors.iter();
    json["actors"] = actors_with_places(placed.map(|it| sheets.of(it)), &name_of);
    json
}

/// A map has no lines.
fn actors_with_places<'a>(sheets: impl Iterator<Item = Sheet<'a>>, name_of: NameOf) -> Value {
    let with_place = |sheet: Sheet| {
        let mut actor = actors::json(&sheet);
        actor["path"] = name_of(sheet.path).into();
        actor["line"] = Value::Null;
        actor
    };
    sheets.map(with_place).collect()
}

/// Adds what the engine loads for each field, under its key.
fn with_fields(mut object: Value, fields: &[Field], section: Option<&Section>) -> Value {
    for field in fields.iter().filter(|field| !field.is_for_combos()) {
        object[field.key] = section
            .map_or(0, |section| section.number(field.key))
            .into();
    }
    object
}

fn attack_json(combat: &Combat, index: i32, section: &Section) -> Value {
    let attack = combat.attack(index, section);
    let moves = attack.moves.iter().map(|step| {
        let blocked_by = match step.block() {
            Some(Block::By(slot)) => Some(slot),
            _ => None,
        };
        with_fields(
            json!({
                "section": step.number,
                "animation_group": step.animation_group(),
                "can_hit": step.can_hit(),
                "blocked_by": blocked_by,
            }),
            ATTACK_FIELDS,
            step.section,
        )
    });
    json!({
        "index": index,
        "type": section.number(TYPE),
        "min_range": attack.min_range,
        "max_range": attack.max_range,
        "hit_min_range": attack.reach().0,
        "hit_max_range": attack.reach().1,
        "damage": attack.damage,
        "moves": moves.collect::<Value>(),
    })
}

/// The cards of the actors with this name, or those actors as JSON.
pub fn actor(
    combat: &Combat,
    name: &str,
    is_json: bool,
    name_of: NameOf,
) -> Result<String, String> {
    let found = actors::named(combat, name)?;
    let sheets = Sheets::new(combat, &combat.game);
    let sheets = found.into_iter().map(|placed| sheets.of(placed));
    if is_json {
        let actors = actors_with_places(sheets, name_of);
        return Ok(format!("{:#}", json!({"actors": actors})));
    }
    let mut cards: Vec<_> = sheets.map(|sheet| card(&sheet)).collect();
    cards.push(ABOUT_CARDS.into());
    Ok(cards.join("\n\n"))
}

pub fn tables(combat: &Combat) -> String {
    let misc = combat.section(SectionId::Misc);
    let settings = MISC_FIELDS.iter().map(|field| {
        [
            field.key.into(),
            misc.map_or(0, |misc| misc.number(field.key)).to_string(),
        ]
    });
    let owner = |table, number| {
        original::owner(table, number)
            .unwrap_or_default()
            .to_owned()
    };
    let range = |min: i32, max: i32| format!("{min} to {max}");
    let animation = |section: &Section| {
        section
            .animation_group()
            .map(animations::name_or_number)
            .unwrap_or_default()
    };

    let attacks = loaded(
        combat,
        Table::Attack,
        [
            "#",
            "kind",
            "damage",
            "range",
            "plays",
            "stopped by",
            OWNER_HEAD,
        ],
        |number, section| {
            let attack = combat.attack_as_played(number, section);
            let plays = match &attack.moves[..] {
                [only] if !attack.is_combo && !only.can_hit() => {
                    format!("{}, {}", animation(section), describe::stopped_by(only))
                }
                [only] if !attack.is_combo => {
                    format!(
                        "{}, hits {}",
                        animation(section),
                        describe::hit_frames(only)
                    )
                }
                steps => list(steps.iter().map(Move::id)),
            };
            let hitting = attack.moves.iter().filter(|step| step.can_hit());
            let blocks: Vec<_> = hitting.map(describe::stopped_by).collect();
            let (kind, range) = (
                describe::attack_kind(section, &attack),
                range(attack.reach().0, attack.reach().1),
            );
            [
                number.to_string(),
                kind,
                attack.damage.to_string(),
                range,
                plays,
                blocks.join(", "),
                owner(Table::Attack, number),
            ]
        },
    );
    let defences = loaded(
        combat,
        Table::Defend,
        ["#", "range", "plays"],
        |number, section| {
            [
                number.to_string(),
                range(section.number(MIN_RANGE), section.number(MAX_RANGE)),
                animation(section),
            ]
        },
    );
    let taunts = loaded(
        combat,
        Table::Taunt,
        ["#", "trigger", "plays", OWNER_HEAD, "line"],
        |number, section| {
            let (trigger, line) = (
                type_name(TAUNT_TYPES, section.number(TYPE)),
                describe::spoken(combat, combat.label(section)),
            );
            [
                number.to_string(),
                trigger,
                animation(section),
                owner(Table::Taunt, number),
                line,
            ]
        },
    );
    let parts = [
        format!("Settings\n{}", table("  ", settings)),
        attacks,
        defences,
        taunts,
        actors::overview(combat),
    ];
    parts.join("\n\n")
}

fn loaded<const N: usize>(
    combat: &Combat,
    kind: Table,
    head: [&str; N],
    row: impl Fn(i32, &Section) -> [String; N],
) -> String {
    let rows: Vec<_> = combat
        .loaded(kind)
        .map(|(number, section)| row(number, section))
        .collect();
    let mut text = format!("{} loaded", count(rows.len(), kind.noun()));
    let lost = combat.numbered(kind).len() - rows.len();
    match combat.cutoff(kind) {
        Some(cutoff) => text += &format!("; {}, because {}", cutoff.loss(), cutoff.reason),
        None if lost > 0 => {
            text += &format!(
                "; {lost} not, because `{MAX_TAUNTS}` is {}",
                combat.end(kind)
            )
        }
        None => {}
    }
    if rows.is_empty() {
        text
    } else {
        format!(
            "{text}\n{}",
            table("  ", std::iter::once(head.map(String::from)).chain(rows))
        )
    }
}

//! `show`: what the engine loads, as tables or as JSON.

use serde_json::{Map, Value, json};

use crate::ide::words::{count, list, short_list, table};
use crate::redguard::features::describe;
use crate::redguard::game::{Actor, Placed};
use crate::redguard::schema::*;
use crate::redguard::syntax::Section;
use crate::redguard::{Block, Combat, Move, taunts};

const OWNER_HEAD: &str = "in the original game";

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
        "actors": combat.game.actors.iter().map(|placed| actor_json(combat, placed)).collect::<Value>(),
    })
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
        "damage": attack.damage,
        "moves": moves.collect::<Value>(),
    })
}

/// The frame count that a defence takes from the actor that it is bound to.
fn bound_frames(combat: &Combat, actor: &Actor, id: SectionId) -> Option<u16> {
    let is_loaded_defence = id.number_in(Table::Defend).is_some() && combat.loads(id);
    if !is_loaded_defence {
        return None;
    }
    actor.frames(combat.section(id)?.animation_group()?)
}

fn actor_json(combat: &Combat, (actor, maps): Placed) -> Value {
    let attacks = actor.slots().filter_map(|(slot, id)| {
        Some(json!({"slot": slot, "index": id.number_in(Table::Attack)?}))
    });
    let defences = actor.slots().filter_map(|(slot, id)| {
        Some(json!({"slot": slot, "index": id.number_in(Table::Defend)?, "frames": bound_frames(combat, actor, id)}))
    });
    let list = actor.taunts();
    let odds = WALKED_TAUNTS.iter().map(|&event| {
        let lines = taunts::choices(combat, &list, event).into_iter().flatten();
        (
            event.to_string(),
            lines
                .map(|(index, odds)| json!({"index": index, "odds": odds}))
                .collect(),
        )
    });
    json!({
        "name": actor.name,
        "maps": maps,
        "fights": actor.fights,
        "health": actor.health(),
        "strength": actor.strength,
        "armour": actor.armour,
        "attacks": attacks.collect::<Value>(),
        "defenses": defences.collect::<Value>(),
        "taunt_id": list.start(),
        "num_taunts": list.clone().count(),
        "taunt_odds": odds.collect::<Map<_, _>>(),
    })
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
            let attack = combat.attack(number, section);
            let plays = match &attack.moves[..] {
                [only] if !attack.is_combo && !only.can_hit() => {
                    format!("{}, never hits", animation(section))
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
                range(attack.min_range, attack.max_range),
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
    ];
    parts
        .into_iter()
        .chain(actors(combat))
        .collect::<Vec<_>>()
        .join("\n\n")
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

fn actors(combat: &Combat) -> Option<String> {
    let rows = combat.game.actors.iter().map(|(actor, maps)| {
        let slots = |table| {
            let slots = actor.slots().filter_map(|(slot, id)| {
                let frames = bound_frames(combat, actor, id)
                    .map(|frames| format!(" ({})", count(frames.into(), "frame")));
                Some(format!(
                    "{slot} {}{}",
                    id.number_in(table)?,
                    frames.unwrap_or_default()
                ))
            });
            slots.collect::<Vec<_>>().join(", ")
        };
        let list = actor.taunts();
        let taunts = if list.is_empty() {
            String::new()
        } else {
            format!("{} to {}", list.start(), list.end())
        };
        [
            actor.name.clone(),
            short_list(maps),
            taunts,
            slots(Table::Attack),
            slots(Table::Defend),
        ]
    });
    let head = ["actor", "maps", "taunts", "attacks", "defences"].map(String::from);
    let title = count(combat.game.actors.len(), "actor");
    combat.game.has_maps.then(|| {
        format!(
            "{title} in the maps\n{}",
            table("  ", std::iter::once(head).chain(rows))
        )
    })
}

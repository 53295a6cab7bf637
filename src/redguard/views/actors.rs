//! The maps' actors, for `show`: finding one, a table of all, and a sheet as JSON.

use std::ops::Range;

use serde_json::{Map, Value, json};

use crate::ide::words::{closest, count, did_you_mean, quote, short_list, table};
use crate::redguard::Combat;
use crate::redguard::enemy_blocks::Blocking;
use crate::redguard::features::fight_words::{self as words, OCCASIONS};
use crate::redguard::fight::{Outcome, Picks, Stretch};
use crate::redguard::game::{Actor, GameData, Placed, names_of};
use crate::redguard::schema::*;
use crate::redguard::sheet::{PlayersMove, Sheet};

/// Maps may give one name to actors that differ.
pub fn named<'a>(combat: &'a Combat, name: &str) -> Result<Vec<Placed<'a>>, String> {
    let (game, name) = (&combat.game, name.trim());
    if !game.has_maps {
        return Err(GameData::WITHOUT_MAPS.into());
    }
    let is_named = |(actor, _): &Placed| actor.name.to_lowercase() == name.to_lowercase();
    let found: Vec<_> = game.actors.iter().filter(is_named).collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let advice = match closest(name, names_of(game.actors.keys())) {
        None => " `combat-ls show` lists them.".into(),
        meant => did_you_mean(meant),
    };
    Err(format!(
        "no actor in the maps that fights or taunts is named {}.{advice}",
        quote(name)
    ))
}

pub fn overview(combat: &Combat) -> String {
    if !combat.game.has_maps {
        return GameData::WITHOUT_MAPS.into();
    }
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
    format!(
        "{title} in the maps; `--npc NAME` shows what one does\n{}",
        table("  ", std::iter::once(head).chain(rows))
    )
}

/// The frame count that a defence takes from the actor that it is bound to.
fn bound_frames(combat: &Combat, actor: &Actor, id: SectionId) -> Option<u16> {
    let is_loaded_defence = id.number_in(Table::Defend).is_some() && combat.loads(id);
    if !is_loaded_defence {
        return None;
    }
    actor.frames(combat.section(id)?.animation_group()?)
}

pub fn json(sheet: &Sheet) -> Value {
    let Sheet { combat, actor, .. } = *sheet;
    let attacks = actor
        .attack_slots()
        .map(|(slot, index)| json!({"slot": slot.name(), "index": index}));
    let defences = actor.defence_slots().map(|(slot, index)| {
        let frames = bound_frames(combat, actor, Table::Defend.id(index));
        json!({"slot": slot, "index": index, "frames": frames})
    });
    let taunts = sheet.taunts().map(|(event, lines)| {
        let lines = lines
            .into_iter()
            .map(|(index, odds)| json!({"index": index, "odds": odds}));
        (event.to_string(), lines.collect())
    });
    let distances = sheet
        .known_fight()
        .map(|fight| Value::from_iter(fight.distances.by_name()));
    let choices = sheet
        .choices
        .iter()
        .map(|choice| choice_json(sheet, choice));
    let unloaded = sheet.unloaded_slot();
    let are_choices_known = unloaded.is_none() || actor.is_player();
    json!({
        "name": actor.name,
        "maps": sheet.maps,
        "fights": actor.fights,
        "health": actor.health(),
        "strength": actor.strength,
        "armour": actor.armour,
        "invulnerable": actor.is_invulnerable,
        "weapon": actor.weapon,
        "only_hurt_by_weapon": actor.only_hurt_by,
        "attacks": attacks.collect::<Value>(),
        "defenses": defences.collect::<Value>(),
        "distances": distances,
        "choices": are_choices_known.then(|| choices.collect::<Value>()),
        "unknown_because": Vec::from_iter(unloaded.map(words::why_unknown)),
        "blocks": sheet.blocks.iter().map(block_json).collect::<Value>(),
        "taunt_id": actor.taunts().start(),
        "num_taunts": actor.taunts().count(),
        "taunt_odds": taunts.collect::<Map<_, _>>(),
    })
}

fn choice_json(sheet: &Sheet, (distances, picks): &Stretch<Picks>) -> Value {
    let odds = |results: u8| f64::from(results) / Slot::ROLLED.len() as f64;
    let roll = picks
        .roll()
        .map(|(slot, results)| (slot.name(), odds(results)));
    let misses = Slot::ROLLED
        .into_iter()
        .filter(|&slot| picks.outcome(slot) == Outcome::Misses);
    let mut choice = json!({
        "from": distances.start(),
        "to": distances.end(),
        "roll": Value::from_iter(roll),
        "misses": Value::from_iter(misses.map(Slot::name)),
        "mean_damage": (!picks.is_roll_uncertain()).then(|| sheet.mean_damage(picks)),
    });
    for occasion in &OCCASIONS {
        choice[occasion.key] = json!((occasion.pick)(picks).map(Slot::name));
    }
    choice
}

fn block_json(it: &PlayersMove) -> Value {
    json!({
        "slot": it.slot.name(),
        "section": it.number,
        "can_block": it.blocking.can_block(),
        "frames": frames_json(&it.blocking),
    })
}

/// Those in which his timing fits.
pub fn frames_json(blocking: &Blocking) -> Value {
    let timed: &[Range<i64>] = match blocking {
        Blocking::Timed(_, frames) => frames,
        _ => &[],
    };
    let frames = timed.iter();
    frames
        .map(|frames| json!({"from": frames.start, "to": frames.end - 1}))
        .collect()
}

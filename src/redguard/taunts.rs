//! The odds with which the engine picks a line from an actor's list of taunts.

use std::ops::RangeInclusive;

use super::Combat;
use super::schema::{DEATH_TAUNT, HURT_TAUNT, TYPE, Table, WALKED_TAUNTS};

/// The chance that the walk ends at each matching line but the last.
const STOP_CHANCE: f64 = 0.25;

/// How often the engine draws an entry of the list, for the types that it doesn't walk.
const PROBES: i32 = 15;

/// Each line that an event of a taunt type can play from `list`, with its odds.
pub fn choices(combat: &Combat, list: &RangeInclusive<i32>, event: i32) -> Vec<(i32, f64)> {
    let mut lines = lines_of(combat, list, event);
    if lines.is_empty() && event == DEATH_TAUNT {
        lines = lines_of(combat, list, HURT_TAUNT);
    }
    if WALKED_TAUNTS.contains(&event) {
        walked(lines)
    } else {
        probed(lines, list.clone().count())
    }
}

fn walked(lines: Vec<i32>) -> Vec<(i32, f64)> {
    let last = lines.last().copied();
    let mut reached = 1.0;
    let odds = lines.into_iter().map(|number| {
        let odds = if Some(number) == last {
            reached
        } else {
            reached * STOP_CHANCE
        };
        reached -= odds;
        (number, odds)
    });
    odds.collect()
}

/// Inferred. All probes may miss, so the odds add up to less than 1.
fn probed(lines: Vec<i32>, entries: usize) -> Vec<(i32, f64)> {
    let matches = lines.len() as f64;
    let found = 1.0 - (1.0 - matches / entries as f64).powi(PROBES);
    lines
        .into_iter()
        .map(|number| (number, found / matches))
        .collect()
}

/// The odds that an event plays taunt `number` from `list`, if it can.
pub fn odds(combat: &Combat, list: &RangeInclusive<i32>, event: i32, number: i32) -> Option<f64> {
    choices(combat, list, event)
        .into_iter()
        .find(|&(line, _)| line == number)
        .map(|(_, odds)| odds)
}

fn lines_of(combat: &Combat, list: &RangeInclusive<i32>, taunt_type: i32) -> Vec<i32> {
    let matches = |&number: &i32| {
        let id = Table::Taunt.id(number);
        number < combat.end(Table::Taunt)
            && combat.number(id, TYPE) == taunt_type
            && !combat.label_of(id).is_empty()
    };
    list.clone().filter(matches).collect()
}

//! Differences and NPCs in words.

use rustc_hash::FxHashSet;

use crate::balance::Shift;
use crate::gothic::npcs::Npc;
use crate::gothic::sheets::Difference;
use crate::ide::words::{list, short_list};

/// Of the ways in which one value changes for several NPCs.
const SHIFTS_SHOWN: usize = 3;

/// "strength 30 → 77, hit points 100 → 110 and 200 → 220".
pub fn differences_in_words<'a>(differences: impl IntoIterator<Item = &'a Difference>) -> String {
    let mut fields: Vec<(&Difference, Vec<String>)> = Vec::new();
    let mut seen = FxHashSet::default();
    let mut reason = None;
    for difference in differences {
        reason = reason.or(difference.reason.as_ref());
        let shift = difference.shift_in_words();
        if !seen.insert((&difference.field, shift.clone())) {
            continue;
        }
        match fields
            .iter_mut()
            .find(|(it, _)| it.field == difference.field)
        {
            Some((_, shifts)) => shifts.push(shift),
            None => fields.push((difference, vec![shift])),
        }
    }
    let mut parts = Vec::new();
    for (difference, mut shifts) in fields {
        if shifts.len() > SHIFTS_SHOWN + 1 {
            let rest = shifts.split_off(SHIFTS_SHOWN).len();
            shifts.push(format!("{rest} more"));
        }
        let last = shifts.pop().unwrap_or_default();
        let label = &difference.label;
        parts.push(if shifts.is_empty() {
            format!("{label} {last}")
        } else {
            format!("{label} {} or {last}", shifts.join(" or "))
        });
    }
    let reason = reason.map(|reason| format!(" ({reason})"));
    parts.join(", ") + &reason.unwrap_or_default()
}

pub fn shifts(subject: &str, differences: &[Difference]) -> Vec<Shift> {
    let shift =
        |difference: &Difference| Shift::new(subject, &*difference.field, difference.json());
    differences.iter().map(shift).collect()
}

/// Whom a line is written for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Modder,
    Player,
}

impl Reader {
    pub fn name(self, npc: &Npc) -> &str {
        match self {
            Self::Modder => script_name(npc),
            Self::Player => players_name(npc),
        }
    }
}

/// The name that the scripts give the hero is just "I".
pub fn players_name(npc: &Npc) -> &str {
    if npc.is_player() {
        "the hero"
    } else {
        npc.known_as()
    }
}

pub fn script_name(npc: &Npc) -> &str {
    npc.name.text()
}

/// The names that players see, each once.
pub fn known_names<'a>(npcs: impl IntoIterator<Item = &'a Npc>) -> String {
    let mut seen = FxHashSet::default();
    let names = npcs.into_iter().map(players_name);
    short_list(names.filter(|name| seen.insert(*name)))
}

/// " is gone" after one name, and " are gone" after several.
pub fn gone(names: &[String]) -> String {
    let verb = if names.len() == 1 { "is" } else { "are" };
    format!("{} {verb} gone", short_list(names))
}

/// ", so A and B", or nothing.
pub fn so(effects: Vec<String>) -> String {
    if effects.is_empty() {
        return String::new();
    }
    format!(", so {}", list(effects))
}

//! How often each enemy picks an attack, and where.

use super::fight_words::{self as words, OCCASIONS};
use crate::ide::words::{count, short_list, table};
use crate::redguard::Combat;
use crate::redguard::fight::{Arsenal, Fight, Outcome, stretches};
use crate::redguard::game::{grouped, names_of};
use crate::redguard::schema::{Slot, Table};

/// No further enemy is begun after so many lines, so that they fit a popup.
const MOST_LINES: usize = 16;

/// For the attack's card. Nothing without maps, or if no enemy has it.
pub fn lines(combat: &Combat, number: i32) -> Option<String> {
    let users = combat.users(Table::Attack.id(number));
    let groups = grouped(users.filter(|(actor, _)| actor.is_enemy()), |(actor, _)| {
        actor.attacks
    });
    groups.first()?;
    let arsenal = Arsenal::new(combat, &combat.game);
    let (mut lines, mut hidden) = (Vec::new(), 0);
    for group in groups {
        if lines.len() >= MOST_LINES {
            hidden += group.len();
            continue;
        }
        let names = short_list(names_of(group.iter().map(|&(actor, _)| actor)));
        match arsenal.fight(group[0].0) {
            Ok(fight) => lines.extend(lines_of(&names, &fight, number)),
            Err(slot) => lines.push(format!(
                "Picks of {names}: unknown, since {}",
                words::why_unknown(slot)
            )),
        }
    }
    if hidden > 0 {
        lines.push(format!(
            "For {}, see the report",
            count(hidden, "more actor")
        ));
    }
    Some(lines.join("\n"))
}

/// For enemies with the same attacks.
fn lines_of(names: &str, fight: &Fight, number: i32) -> Vec<String> {
    let playing = fight.attacks().filter(|(_, it)| it.plays(number));
    let slots: Vec<_> = playing.map(|(slot, _)| slot).collect();
    let rows = rows(fight, &slots);
    if rows.is_empty() {
        let why = slots.iter().find_map(|&slot| fight.why_unpicked(slot));
        return Vec::from_iter(why.map(|why| format!("For {names}: {}", words::unpicked(why))));
    }
    let mut lines = vec![format!("Picked by {names}")];
    lines.extend(table("  ", rows).lines().map(String::from));
    lines
}

/// How often or when, and at which distances.
fn rows(fight: &Fight, slots: &[Slot]) -> Vec<[String; 2]> {
    let mut rows = Vec::new();
    let mut add = |label_at: &dyn Fn(i64) -> Option<String>| {
        for (distances, label) in stretches(fight.edges(), 1..fight.distances.far, label_at) {
            rows.extend(label.map(|label| [label, words::distances(&distances)]));
        }
    };
    add(&|distance| rolled(fight, slots, distance));
    for occasion in &OCCASIONS {
        add(&|distance| {
            let picks = fight.picks_at(distance);
            let slot = (occasion.pick)(&picks).filter(|slot| slots.contains(slot))?;
            Some(format!(
                "{}{}",
                occasion.label,
                words::outcome(picks.outcome(slot))
            ))
        });
    }
    rows
}

/// "5/6 of the picks", with a part of its own for those of `slots` that miss.
fn rolled(fight: &Fight, slots: &[Slot], distance: i64) -> Option<String> {
    let (picks, mut parts) = (fight.picks_at(distance), Vec::new());
    for outcome in [Outcome::Lands, Outcome::MayMiss, Outcome::Misses] {
        let alike = slots.iter().filter(|&&slot| picks.outcome(slot) == outcome);
        let results: u8 = alike.map(|&slot| picks.results_for(slot)).sum();
        if results > 0 {
            parts.push(format!(
                "{} of the picks{}",
                words::odds(results),
                words::outcome(outcome)
            ));
        }
    }
    (!parts.is_empty()).then(|| parts.join(", "))
}

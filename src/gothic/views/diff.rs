//! `diff`: how the odds change between two projects, and which NPCs fight by another tactic.

use std::collections::{BTreeMap, BTreeSet};

use crate::balance::{Change, ChangeKind, Shift};
use crate::gothic::Project;
use crate::gothic::engine::{Draw, Instance};
use crate::gothic::features::describe;
use crate::gothic::schema::{Lookup, SITUATIONS, TACTIC_LIMIT, move_constant, move_label};
use crate::ide::words::{count, percent, short_list};

/// The old project and the new one.
type Versions<'a> = [&'a Project; 2];

pub fn changes(old: &Project, new: &Project) -> Vec<Change> {
    let both = [old, new];
    let mut changes = Vec::new();
    for tactic in tactics(both) {
        match both.map(|project| situations_with_moves(project, tactic)) {
            [0, 0] => {}
            [_, 0] => {
                let is_cut_off = new.tactics.contains_key(&tactic) && !new.loads(tactic);
                let reason = is_cut_off
                    .then(|| format!(", being outside the range that {TACTIC_LIMIT} sets"));
                let text = format!("no longer loads{}", reason.unwrap_or_default());
                changes.push(whole_tactic(old, tactic, ChangeKind::Removed, &text));
            }
            [0, situations] => {
                let text = format!(
                    "now loads, with moves for {}",
                    count(situations, "situation")
                );
                changes.push(whole_tactic(new, tactic, ChangeKind::Added, &text));
            }
            _ => changes.extend(lookups(tactic).filter_map(|lookup| odds_change(both, lookup))),
        }
    }
    changes.extend(user_changes(both));
    changes
}

/// The instances whose moves are unknown in both, and so may hide a change.
pub fn incomparable(old: &Project, new: &Project) -> Vec<Lookup> {
    let lookups = tactics([old, new]).into_iter().flat_map(lookups);
    lookups
        .filter(|&lookup| draw(old, lookup).or(draw(new, lookup)).is_none())
        .collect()
}

fn tactics(both: Versions) -> BTreeSet<i32> {
    both.into_iter()
        .flat_map(Project::loaded_tactics)
        .map(|tactic| tactic.number)
        .collect()
}

fn lookups(tactic: i32) -> impl Iterator<Item = Lookup> {
    (0..SITUATIONS.len()).map(move |row| Lookup { row, tactic })
}

/// Nothing if it is unknown. An absent instance draws as an empty one does.
fn draw(project: &Project, lookup: Lookup) -> Option<Draw> {
    project
        .find(lookup)
        .filter(|_| project.loads(lookup.tactic))
        .map_or(Some(Draw::default()), Instance::draw)
}

fn situations_with_moves(project: &Project, tactic: i32) -> usize {
    lookups(tactic)
        .filter(|&lookup| draw(project, lookup).is_none_or(|draw| !draw.live().is_empty()))
        .count()
}

fn whole_tactic(project: &Project, tactic: i32, kind: ChangeKind, what: &str) -> Change {
    let text = format!("{} {what}", describe::nickname(project, tactic));
    Change::new(
        project.title(tactic),
        kind,
        vec![format!("tactic {tactic}")],
        text,
    )
}

/// "Snapper, enemy about to hit: jump back 100% → 50%, wait 200 ms 0 → 50%".
fn odds_change(both @ [_, new]: Versions, lookup: Lookup) -> Option<Change> {
    let draws = both.map(|project| draw(project, lookup));
    let mut moves: Vec<_> = draws
        .iter()
        .flatten()
        .flat_map(Draw::odds)
        .map(|(value, _)| value)
        .collect();
    let mut seen = BTreeSet::new();
    moves.retain(|&value| seen.insert(value));
    let odds = |value| draws.map(|draw| draw.map(|draw| draw.share(value).probability()));
    moves.retain(|&value| odds(value)[0] != odds(value)[1]);
    if moves.is_empty() && draws[0].is_some() == draws[1].is_some() {
        return None;
    }

    let words = if draws.contains(&None) {
        draws
            .map(|draw| draw.map_or("moves unknown".into(), |draw| draw.summary(new.engine)))
            .join(" → ")
    } else {
        let share = |odds: Option<f64>| odds.filter(|&odds| odds > 0.0).map_or("0".into(), percent);
        let shifts = moves.iter().map(|&value| {
            format!(
                "{} {}",
                move_label(value, new.engine),
                odds(value).map(share).join(" → ")
            )
        });
        shifts.collect::<Vec<_>>().join(", ")
    };
    let text = format!(
        "{}, {}: {words}",
        describe::nickname(new, lookup.tactic),
        lookup.situation().when
    );
    let values = moves
        .iter()
        .map(|&value| Shift::new(lookup, move_constant(value), odds(value)))
        .collect();
    Some(Change {
        values,
        ..Change::new(
            new.title(lookup.tactic),
            ChangeKind::Changed,
            vec![lookup.to_string()],
            text,
        )
    })
}

/// Only for NPCs that both have, since a mod may ship just a part of the content.
fn user_changes(both: Versions) -> Vec<Change> {
    let [old, new] = both.map(|project| {
        let mut users = BTreeMap::<_, (&str, BTreeSet<i32>)>::new();
        for &tactic in project.content.tactics.keys() {
            for name in project.content.users(tactic) {
                users
                    .entry(name.to_uppercase())
                    .or_insert((name, BTreeSet::new()))
                    .1
                    .insert(tactic);
            }
        }
        users
    });
    let changes = new.iter().filter_map(|(key, (name, after))| {
        let tactics = [
            old.get(key)
                .map(|(_, before)| before)
                .filter(|&before| before != after)?,
            after,
        ];
        let text = format!(
            "{name} fights by tactic {}",
            tactics.map(short_list).join(" → ")
        );
        let value = Shift::new(
            name,
            "tactics",
            tactics.map(|numbers| Vec::from_iter(numbers.iter().copied())),
        );
        Some(Change::of_values("NPCs".into(), text, vec![value]))
    });
    changes.collect()
}

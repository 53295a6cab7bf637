//! Where NPCs are placed more or less often, and where one takes the place of another.

use std::collections::BTreeMap;
use std::sync::Arc;

use smol_str::SmolStr;

use super::declarations::are_same_tokens;
use super::headings::{OTHER, verdict};
use super::versions::{Found, NEW_SIDE, OLD, Versions};
use crate::balance::{Change, ChangeKind, Shift};
use crate::daedalus::{Program, Token, code_tokens, key_of};
use crate::gothic::content::PLACE_NPC;
use crate::gothic::npcs::{Attribute, Npc};
use crate::gothic::sheets::full_name;
use crate::ide::words::{count, short_list};

const GROUP: &str = "Placements";

/// An NPC of either side or of both.
struct Placed<'a> {
    versions: [Option<&'a Arc<Npc>>; 2],
    /// By function, how many more placements it has now. Those in place of another NPC's are taken off.
    gains: BTreeMap<&'a SmolStr, i32>,
}

impl Placed<'_> {
    fn npc(&self) -> &Npc {
        let npc = self.versions[NEW_SIDE].or(self.versions[OLD]);
        npc.expect("one side has it")
    }

    fn counts(&self, versions: &Versions) -> [usize; 2] {
        [OLD, NEW_SIDE].map(|side| {
            let placements = versions.fights[side].placements();
            self.versions[side].map_or(0, |npc| placements.of(npc).len())
        })
    }

    fn shift(&self, versions: &Versions) -> Shift {
        Shift::new(self.npc().name.text(), "placed", self.counts(versions))
    }

    fn full_name(&self) -> String {
        full_name(self.npc().known_as(), self.npc().name.text())
    }
}

pub fn compare(versions: &Versions, found: &mut Found) {
    if versions.lacks_scripts.contains(&true) {
        return;
    }
    let npcs = &versions.npcs;
    let sides = npcs.both.iter().map(|pair| pair.each_ref().map(Some));
    let sides = sides.chain(npcs.added.iter().map(|npc| [None, Some(npc)]));
    let sides = sides.chain(npcs.removed.iter().map(|npc| [Some(npc), None]));
    let mut all = Vec::from_iter(sides.map(|versions| Placed {
        versions,
        gains: BTreeMap::new(),
    }));
    // By function and waypoint: for each NPC, how many more placements it has there.
    let mut spots = BTreeMap::<_, BTreeMap<usize, i32>>::new();
    for (position, placed) in all.iter_mut().enumerate() {
        for (side, gain) in [(OLD, -1), (NEW_SIDE, 1)] {
            let Some(npc) = placed.versions[side] else {
                continue;
            };
            for placement in versions.fights[side].placements().of(npc) {
                let function = versions.key(side, placement.function);
                if versions.declarations.has(function) {
                    let text = versions.content(side).text(placement.function.script);
                    let spot = spots.entry((function, key_of(&text[placement.waypoint])));
                    *spot.or_default().entry(position).or_default() += gain;
                    *placed.gains.entry(function).or_default() += gain;
                }
            }
        }
    }
    let mut replaced = BTreeMap::<[usize; 2], Vec<&SmolStr>>::new();
    for ((function, _), gains) in &spots {
        let each = |sign: i32| {
            let times = move |gain: i32| (gain * sign).max(0) as usize;
            gains
                .iter()
                .flat_map(move |(&npc, &gain)| std::iter::repeat_n(npc, times(gain)))
        };
        for (from, to) in each(-1).zip(each(1)) {
            replaced.entry([from, to]).or_default().push(function);
            *all[from].gains.entry(function).or_default() += 1;
            *all[to].gains.entry(function).or_default() -= 1;
        }
    }
    for (pair, functions) in replaced {
        let change = replacement(versions, pair.map(|at| &all[at]), functions, found);
        found.changes.push(change);
    }
    for placed in &mut all {
        placed.gains.retain(|_, gain| *gain != 0);
        if !placed.gains.is_empty() {
            let change = other_count(versions, placed, found);
            found.changes.extend(change);
        }
    }
}

/// "19 placements of YWolf become Troll".
fn replacement(
    versions: &Versions,
    pair @ [from, to]: [&Placed; 2],
    mut functions: Vec<&SmolStr>,
    found: &mut Found,
) -> Change {
    let times = functions.len();
    functions.dedup();
    functions
        .iter()
        .for_each(|key| name_if_all(versions, key, found));
    let text = format!(
        "{} takes the place of {} {}, in {}",
        to.full_name(),
        from.full_name(),
        count(times, "time"),
        short_list(
            functions
                .iter()
                .map(|key| versions.declarations.spelling(key))
        )
    );
    let subjects = pair.map(|placed| placed.npc().name.text().to_owned());
    let mut change = Change::new(GROUP.into(), ChangeKind::Changed, subjects.into(), text);
    change
        .values
        .extend(pair.map(|placed| placed.shift(versions)));
    let (old, new) = (from.npc(), to.npc());
    let trends = [Attribute::Hitpoints, Attribute::Strength]
        .map(|it| Some(new.attribute(it).ok()?.cmp(&old.attribute(it).ok()?)));
    let note = format!(
        "{} takes the place of {} in {}",
        new.known_as(),
        old.known_as(),
        count(times, "spot")
    );
    change.noted(verdict(trends.into_iter().flatten()), note)
}

/// Nothing for an NPC that is new or gone, which has its line.
fn other_count(versions: &Versions, placed: &Placed, found: &mut Found) -> Option<Change> {
    placed
        .gains
        .keys()
        .for_each(|key| name_if_all(versions, key, found));
    if placed.versions.iter().any(Option::is_none) {
        return None;
    }
    let places = short_list(placed.gains.iter().map(|(key, &gain)| {
        let more = if gain > 0 { "more" } else { "fewer" };
        format!(
            "{} {more} by {}",
            gain.abs(),
            versions.declarations.spelling(key)
        )
    }));
    let [old, new] = placed.counts(versions);
    let times = if old == new {
        "is placed at other times or in other worlds".into()
    } else {
        format!("is placed {old} → {new} times")
    };
    let text = format!("{} {times}: {places}", placed.full_name());
    let mut change = Change::of_values(GROUP.into(), text, vec![placed.shift(versions)]);
    let by_function = [OLD, NEW_SIDE].map(|side| {
        let functions = placed.versions[side].into_iter();
        let functions =
            functions.flat_map(|npc| versions.fights[side].placements().by_function(npc));
        let name = |id| versions.content(side).declared_name(id).text().to_owned();
        serde_json::Map::from_iter(functions.map(|(id, times)| (name(id), times.into())))
    });
    change.values.push(Shift::new(
        placed.npc().name.text(),
        "placed_by",
        by_function,
    ));
    Some(change.noted(OTHER, format!("{} {times}", placed.npc().known_as())))
}

/// A function that has changed in more than its placements stays among those that weren't compared.
fn name_if_all(versions: &Versions, key: &SmolStr, found: &mut Found) {
    if found.named.contains(key) {
        return;
    }
    let [old, new] = [OLD, NEW_SIDE].map(|side| {
        let content = versions.content(side);
        let id = content.find(key)?;
        let mut is_in_call = false;
        let is_other = move |token: &Token| {
            let was_in_call = is_in_call || token.is(PLACE_NPC);
            is_in_call = was_in_call && !token.is(";");
            !was_in_call
        };
        Some(code_tokens(content.text(id.script), content.declaration(id).span).filter(is_other))
    });
    if old
        .zip(new)
        .is_some_and(|(old, new)| are_same_tokens(old, new))
    {
        found.name(key);
    }
}

//! One step that many NPCs take together, however many declarations make it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::causes::{Changed, Keys, Reach};
use super::effects::{Effect, effects};
use super::headings::{NPC_GROUP, verdict};
use super::versions::{Found, NEW_SIDE, OLD, Versions};
use super::wording::{known_names, script_name, shifts};
use crate::balance::{Change, ChangeKind};
use crate::daedalus::Program;
use crate::gothic::npcs::Npc;
use crate::gothic::sheets::{Difference, Fact, spawn_sheet};
use crate::ide::words::{list, short_list};

/// Fewer NPCs are easy to read one by one.
const FEWEST_NPCS: usize = 8;

/// Of one value, the steps that are tried: the most frequent ones.
const MOST_TRIES: usize = 8;

/// A difference of one NPC, with its causes.
pub struct Part {
    pub npc: usize,
    pub difference: Difference,
    pub causes: Keys,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Percent(i64),
    Points(i64),
}

impl Step {
    fn all_of(old: i64, new: i64) -> impl Iterator<Item = Self> {
        let percent = (old > 0).then(|| ((new - old) as f64 * 100.0 / old as f64).round() as i64);
        let percent = percent.filter(|&percent| percent != 0).map(Self::Percent);
        percent.into_iter().chain([Self::Points(new - old)])
    }

    /// Scripts round a share down or up.
    fn fits(self, old: i64, new: i64) -> bool {
        match self {
            Self::Percent(percent) => old > 0 && (old * (100 + percent) - new * 100).abs() < 100,
            Self::Points(points) => old + points == new,
        }
    }

    /// "30% more".
    fn words(self) -> String {
        let (amount, unit) = match self {
            Self::Percent(percent) => (percent, "%"),
            Self::Points(points) => (points, ""),
        };
        let way = if amount > 0 { "more" } else { "less" };
        format!("{}{unit} {way}", amount.abs())
    }
}

fn numbers(difference: &Difference) -> Option<(i64, i64)> {
    let whole = |fact: &Option<Fact>| fact.as_ref()?.number().filter(|it| it.fract() == 0.0);
    let [old, new] = &difference.values;
    let has_amount = difference.trend.is_ne() && whole(old)? >= 0.0 && whole(new)? >= 0.0;
    has_amount.then_some((whole(old)? as i64, whole(new)? as i64))
}

/// Adds a change for each pattern, and gives the parts that are in none.
pub fn take_patterns(
    versions: &Versions,
    npcs: &[Changed],
    parts: Vec<Part>,
    found: &mut Found,
) -> Vec<Part> {
    let (mut by_field, mut rest) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for (position, part) in parts.into_iter().enumerate() {
        let is_player = npcs[part.npc].pair[NEW_SIDE].is_player();
        match numbers(&part.difference).filter(|_| !is_player) {
            Some(_) => by_field
                .entry(part.difference.field.clone())
                .or_default()
                .push((position, part)),
            None => rest.push((position, part)),
        }
    }
    // One step for the same NPCs is one pattern, whichever values take it.
    let mut patterns = BTreeMap::<_, Vec<_>>::new();
    for mut parts in by_field.into_values() {
        while let Some(step) = likeliest_step(&parts) {
            let taken: Vec<_>;
            (taken, parts) = parts.into_iter().partition(|(_, part)| fits(step, part));
            let members = Vec::from_iter(taken.iter().map(|(_, part)| part.npc));
            patterns
                .entry((Reverse(members.len()), members, step))
                .or_default()
                .extend(taken);
        }
        rest.append(&mut parts);
    }
    let mut reach = Reach::new(versions);
    for ((_, members, step), mut parts) in patterns {
        parts.sort_by_key(|(position, _)| *position);
        let parts = Vec::from_iter(parts.into_iter().map(|(_, part)| part));
        let members = Vec::from_iter(members.into_iter().map(|position| &npcs[position]));
        let causes = causes_of(versions, &mut reach, &members, &parts, found);
        found
            .changes
            .push(change(versions, npcs, step, &parts, &causes));
    }
    rest.sort_by_key(|(position, _)| *position);
    rest.into_iter().map(|(_, part)| part).collect()
}

fn fits(step: Step, part: &Part) -> bool {
    numbers(&part.difference).is_some_and(|(old, new)| step.fits(old, new))
}

/// One prototype's one new value reads better as it is, however many NPCs have it.
fn likeliest_step(parts: &[(usize, Part)]) -> Option<Step> {
    let mut counts = BTreeMap::<_, usize>::new();
    for (old, new) in parts.iter().filter_map(|(_, it)| numbers(&it.difference)) {
        for step in Step::all_of(old, new) {
            *counts.entry(step).or_default() += 1;
        }
    }
    let mut steps = Vec::from_iter(counts);
    steps.sort_by_key(|&(_, count)| Reverse(count));
    let mut best = None;
    for &(step, _) in steps.iter().take(MOST_TRIES) {
        let fitting = Vec::from_iter(parts.iter().map(|(_, it)| it).filter(|it| fits(step, it)));
        let kinds = FxHashSet::from_iter(
            fitting
                .iter()
                .map(|it| (numbers(&it.difference), &it.causes)),
        );
        let is_better = best.is_none_or(|(_, most)| fitting.len() > most);
        if fitting.len() >= FEWEST_NPCS && kinds.len() >= 3 && is_better {
            best = Some((step, fitting.len()));
        }
    }
    Some(best?.0)
}

/// What all its NPCs get to, such as a new helper, and else each declaration that has a part in it.
fn causes_of(
    versions: &Versions,
    reach: &mut Reach,
    members: &[&Changed],
    parts: &[Part],
    found: &mut Found,
) -> Vec<String> {
    let mut all = Keys::new();
    for part in parts {
        all.extend(part.causes.iter().cloned());
    }
    let reached = members.iter().map(|npc| reach.of_npc(npc));
    let mut shared = reached.reduce(|a, b| &a & &b).unwrap_or_default();
    shared.retain(|key| all.contains(key) || versions.content(OLD).find(key).is_none());
    found.name_causes(all.iter().chain(&shared));
    for npc in members {
        found.name(script_name(&npc.pair[NEW_SIDE]));
    }
    let named = if shared.is_empty() { all } else { shared };
    named
        .iter()
        .map(|key| versions.declarations.spelling(key).into())
        .collect()
}

/// "58 monsters have 30% more hit points, from B_Harder, but not Wolf".
fn change(
    versions: &Versions,
    npcs: &[Changed],
    step: Step,
    parts: &[Part],
    causes: &[String],
) -> Change {
    let mut members = Vec::new();
    for of_one in parts.chunk_by(|a, b| a.npc == b.npc) {
        members.push(Changed {
            pair: npcs[of_one[0].npc].pair.clone(),
            differences: of_one.iter().map(|it| it.difference.clone()).collect(),
        });
    }
    let taking = Vec::from_iter(members.iter().map(|npc| &*npc.pair[NEW_SIDE]));
    let differences = &members[0].differences;
    let are_monsters = taking.iter().all(|npc| npc.is_monster == Ok(true));
    let noun = if are_monsters { "monsters" } else { "NPCs" };
    let labels = list(differences.iter().map(|it| &it.label));
    let pattern = format!("{} {noun} have {} {labels}", taking.len(), step.words());

    let left_out = left_out(versions, &taking, &differences[0]);
    let in_scripts = |npcs: &[&Npc]| short_list(npcs.iter().map(|npc| script_name(npc)));
    let from = match causes {
        [] => String::new(),
        _ => format!(", from {}", short_list(causes)),
    };
    let mut text = format!("{pattern}{from}: {}", in_scripts(&taking));
    let mut note = format!("{pattern}: {}", known_names(taking.iter().copied()));
    if !left_out.is_empty() {
        text += &format!(". It doesn't reach {}", in_scripts(&left_out));
        let placements = versions.fights[NEW_SIDE].placements();
        let met = known_names(
            left_out
                .into_iter()
                .filter(|npc| !placements.is_never_placed(npc)),
        );
        if !met.is_empty() {
            note += &format!(". Not so: {met}");
        }
    }

    let subjects = causes
        .iter()
        .cloned()
        .chain(taking.iter().map(|npc| script_name(npc).into()));
    let mut change = Change::new(
        NPC_GROUP.into(),
        ChangeKind::Changed,
        subjects.collect(),
        text,
    );
    for npc in &members {
        change
            .values
            .extend(shifts(script_name(&npc.pair[NEW_SIDE]), &npc.differences));
        change
            .effects
            .extend(effects(versions, npc).iter().map(Effect::shift));
    }
    change.noted(verdict(differences.iter().map(|it| it.trend)), note)
}

/// The other monsters that have such a value, if it reaches most monsters. Likewise for all who are no monsters.
fn left_out<'a>(versions: &'a Versions, taking: &[&Npc], difference: &Difference) -> Vec<&'a Npc> {
    let names = FxHashSet::from_iter(taking.iter().map(|npc| npc.id));
    let mut others = Vec::new();
    for is_monster in [true, false] {
        let is_of_kind = |npc: &&Npc| npc.is_monster == Ok(is_monster) && !npc.is_player();
        let all = versions.npcs.both.iter().map(|pair| &*pair[NEW_SIDE]);
        let (reached, rest): (Vec<_>, Vec<_>) = all
            .filter(is_of_kind)
            .partition(|npc| names.contains(&npc.id));
        if rest.len() <= reached.len() {
            others.extend(rest);
        }
    }
    let formulas = &versions.fights[NEW_SIDE].formulas;
    others.retain(|npc| {
        let sheet = spawn_sheet(versions.content(NEW_SIDE), formulas, npc);
        let value = sheet
            .row(&difference.field)
            .and_then(|row| row.value.as_ref().ok()?.number());
        value != Some(0.0)
    });
    others
}

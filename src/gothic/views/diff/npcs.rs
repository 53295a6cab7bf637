//! How NPCs change, and what that does to the hits in a fight. One cause gives one line, however many NPCs it reaches.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::facts::{Difference, differences};
use super::tactics::{Renumbering, play_alike};
use super::{NEW, OTHER, UNNOTICED, Versions, heading, known_names};
use crate::balance::{Change, ChangeKind, Shift};
use crate::daedalus::{Id, Name, Program};
use crate::gothic::Project;
use crate::gothic::features::describe;
use crate::gothic::features::npc_card::{full_name, or_unknown, two_decimals};
use crate::gothic::npcs::{HERO, Npc};
use crate::ide::words::{list, short_list};

const GROUP: &str = "NPCs";

/// The old version of an NPC, and the new one.
type Pair<'a> = [&'a Npc; 2];

/// The NPCs that one prototype changes, or that change in the same way.
struct Cause<'a> {
    prototype: Option<Id>,
    differences: Vec<Difference>,
    /// Each with its own values, which armour may make other than a prototype's.
    members: Vec<(Pair<'a>, Vec<Difference>)>,
}

#[derive(PartialEq, Eq, Hash)]
enum CauseKey {
    Prototype(Id),
    Words(String),
}

struct Comparison<'a> {
    both: Versions<'a>,
    renumbering: &'a Renumbering,
    opponents: [Option<Arc<Npc>>; 2],
    /// The keys of the NPCs and prototypes whose `fight_tactic` line has a change of its own.
    reassigned: BTreeSet<String>,
    of_prototypes: FxHashMap<Id, Vec<Difference>>,
    causes: Vec<Cause<'a>>,
    cause_positions: FxHashMap<CauseKey, usize>,
}

pub(super) fn changes(both @ [old, new]: Versions, renumbering: &Renumbering) -> Vec<Change> {
    let mut changes = reassignments(both, renumbering);
    let mut comparison = Comparison {
        both,
        renumbering,
        opponents: both.map(Project::opponent),
        reassigned: changes
            .iter()
            .map(|change| change.subjects[0].to_uppercase())
            .collect(),
        of_prototypes: FxHashMap::default(),
        causes: Vec::new(),
        cause_positions: FxHashMap::default(),
    };
    let key = |npc: &Npc| Name::key(npc.name.text());
    let (old_npcs, new_npcs) = (old.content.npcs(), new.content.npcs());
    let mut unmatched: FxHashMap<_, _> = old_npcs.iter().map(|npc| (key(npc), npc)).collect();
    let mut added = Vec::new();
    for npc in &new_npcs {
        match unmatched.remove(&key(npc)) {
            Some(before) => comparison.compare([before, npc]),
            None => added.push(npc),
        }
    }
    changes.extend(
        comparison
            .causes
            .iter()
            .map(|cause| comparison.change(cause)),
    );
    // A mod may hold just a part of the content, and then lacks NPCs that the game has.
    if old.content.is_whole() {
        changes.extend(added.into_iter().map(|npc| addition(npc)));
    }
    if new.content.is_whole() {
        let removed = old_npcs
            .iter()
            .filter(|npc| unmatched.contains_key(&key(npc)));
        changes.extend(removal(removed.map(Arc::as_ref).collect()));
    }
    changes.extend(rule_changes(both));
    changes
}

impl<'a> Comparison<'a> {
    fn differences(&self, pair @ [old, new]: Pair) -> Vec<Difference> {
        let mut found = differences([(self.both[0], old), (self.both[1], new)]);
        let content = &self.both[1].content;
        let mut lineage = content.ancestors(new.id).into_iter().chain([new.id]);
        if old.tactic.map(|number| self.renumbering.follow(number)) != new.tactic
            && !lineage.any(|id| self.reassigned.contains(content.head(id).key.as_str()))
        {
            let label = match (old.tactic, new.tactic) {
                (Some(before), Some(after)) if play_alike(self.both, [before, after]) => {
                    "tactic (with the same moves)"
                }
                _ => "tactic",
            };
            found.push(Difference::plain(
                "tactic",
                label,
                pair.map(|npc| npc.tactic.into()),
            ));
        }
        found
    }

    fn of_prototype(&mut self, id: Id) -> &[Difference] {
        if !self.of_prototypes.contains_key(&id) {
            let [old, new] = self.both.map(|project| &project.content);
            let versions = old.npc(&new.head(id).key).zip(new.npc_at(id));
            let found = versions
                .map(|(old, new)| self.differences([&old, &new]))
                .unwrap_or_default();
            self.of_prototypes.insert(id, found);
        }
        &self.of_prototypes[&id]
    }

    fn compare(&mut self, pair @ [_, npc]: Pair<'a>) {
        let mut unexplained = self.differences(pair);
        for prototype in self.both[1].content.ancestors(npc.id).into_iter().rev() {
            if unexplained.is_empty() {
                break;
            }
            let mut causes = self.of_prototype(prototype).to_vec();
            causes.retain(|cause| {
                unexplained
                    .iter()
                    .any(|difference| difference.follows_from(cause))
            });
            let is_explained = |difference: &mut Difference| {
                causes.iter().any(|cause| difference.follows_from(cause))
            };
            let explained: Vec<_> = unexplained.extract_if(.., is_explained).collect();
            self.record(Some(prototype), causes, (pair, explained));
        }
        self.record(None, unexplained.clone(), (pair, unexplained));
    }

    fn record(
        &mut self,
        prototype: Option<Id>,
        differences: Vec<Difference>,
        member: (Pair<'a>, Vec<Difference>),
    ) {
        if differences.is_empty() {
            return;
        }
        let key =
            prototype.map_or_else(|| CauseKey::Words(words(&differences)), CauseKey::Prototype);
        let position = *self.cause_positions.entry(key).or_insert(self.causes.len());
        if position == self.causes.len() {
            self.causes.push(Cause {
                prototype,
                differences: Vec::new(),
                members: Vec::new(),
            });
        }
        let cause = &mut self.causes[position];
        for difference in differences {
            if !cause.differences.contains(&difference) {
                cause.differences.push(difference);
            }
        }
        cause.members.push(member);
    }

    /// "Wolf: strength 30 → 77, so Wolf takes 2 → 1 hits to bring down PC_Hero".
    fn change(&self, cause: &Cause) -> Change {
        let npcs = || cause.members.iter().map(|([_, npc], _)| *npc);
        let prototype = cause.prototype.map(|id| self.both[1].content.name(id));
        let names = short_list(npcs().map(|npc| npc.name.text()));
        let who = match (&prototype, &cause.members[..]) {
            (Some(prototype), _) => format!("{}, for {names}", prototype.text()),
            (None, [([_, only], _)]) => full_name(only),
            (None, _) => names,
        };
        let what = words(&cause.differences);
        let effect = |name: fn(&Npc) -> &str| {
            let mut effects = cause
                .members
                .iter()
                .filter_map(|&(pair, _)| self.effect_in_words(pair, name));
            effects
                .next()
                .map(|effect| format!(", so {effect}"))
                .unwrap_or_default()
        };
        let text = format!("{who}: {what}{}", effect(|npc| npc.name.text()));
        let subjects = prototype
            .iter()
            .chain(npcs().map(|npc| &npc.name))
            .map(|name| name.text().to_owned());
        let mut change = Change::new(GROUP.into(), ChangeKind::Changed, subjects.collect(), text);
        for &(pair @ [_, npc], ref differences) in &cause.members {
            let shift = |difference: &Difference| {
                Shift::new(
                    npc.name.text(),
                    &difference.field,
                    difference.values.clone(),
                )
            };
            change.values.extend(differences.iter().map(shift));
            for (field, hits) in ["hits", "hits_taken"].into_iter().zip(self.mean_hits(pair)) {
                change.effects.extend(
                    hits.map(|hits| Shift::new(npc.name.text(), field, hits.map(MeanHits::json))),
                );
            }
        }
        // What makes the hero stronger makes the game easier.
        let is_hero = npcs().all(is_hero);
        let trends = cause.differences.iter().map(|difference| {
            if is_hero {
                difference.trend.reverse()
            } else {
                difference.trend
            }
        });
        let who = if is_hero {
            "The hero".into()
        } else {
            known_names(npcs())
        };
        change.noted(
            heading(trends),
            format!("{who}: {what}{}", effect(players_name)),
        )
    }

    /// Its hits on the opponent, and the opponent's on it. Each only if it changes, and is known before and after.
    fn mean_hits(&self, pair: Pair) -> [Option<[MeanHits; 2]>; 2] {
        let mean = |side: usize, is_attacker: bool| {
            let opponent = self.opponents[side]
                .as_deref()
                .filter(|opponent| opponent.id != pair[side].id)?;
            let (attacker, victim) = if is_attacker {
                (pair[side], opponent)
            } else {
                (opponent, pair[side])
            };
            let hits = self.both[side].hits(attacker, victim)?;
            Some(if hits.best.is_none() {
                MeanHits::Never
            } else {
                MeanHits::Some(hits.mean?)
            })
        };
        [true, false].map(|is_attacker| {
            let means = [mean(0, is_attacker)?, mean(1, is_attacker)?];
            (means[0].words() != means[1].words()).then_some(means)
        })
    }

    fn effect_in_words(&self, pair: Pair, name: fn(&Npc) -> &str) -> Option<String> {
        let (npc, opponent) = (name(pair[1]), name(self.opponents[1].as_ref()?));
        let mut effects = Vec::new();
        for (means, (attacker, victim)) in self
            .mean_hits(pair)
            .into_iter()
            .zip([(npc, opponent), (opponent, npc)])
        {
            effects.extend(means.map(|means| match means {
                [_, MeanHits::Never] => format!("{attacker} can no longer hurt {victim}"),
                [MeanHits::Never, now] => format!(
                    "{attacker} can now bring down {victim}, in {} hits",
                    now.words()
                ),
                [old, new] => format!(
                    "{attacker} takes {} → {} hits to bring down {victim}",
                    old.words(),
                    new.words()
                ),
            }));
        }
        (!effects.is_empty()).then(|| list(effects))
    }
}

/// The landed hits that it takes on average.
#[derive(Clone, Copy)]
enum MeanHits {
    Some(f64),
    Never,
}

impl MeanHits {
    fn json(self) -> Value {
        match self {
            Self::Some(mean) => mean.into(),
            Self::Never => Value::Null,
        }
    }

    fn words(self) -> String {
        match self {
            Self::Some(mean) => two_decimals(mean).to_string(),
            Self::Never => "never".into(),
        }
    }
}

fn is_hero(npc: &Npc) -> bool {
    npc.name.text().eq_ignore_ascii_case(HERO)
}

/// The name that the scripts give the hero is just "I".
fn players_name(npc: &Npc) -> &str {
    if is_hero(npc) {
        "the hero"
    } else {
        npc.known_as()
    }
}

fn words(differences: &[Difference]) -> String {
    differences
        .iter()
        .map(Difference::words)
        .collect::<Vec<_>>()
        .join(", ")
}

fn addition(npc: &Npc) -> Change {
    let values = format!(
        "level {}, hit points {}, strength {}",
        or_unknown(npc.level),
        or_unknown(npc.hitpoints),
        or_unknown(npc.strength)
    );
    let text = format!(
        "{} is new: {values}, tactic {}",
        full_name(npc),
        or_unknown(npc.tactic)
    );
    Change::new(
        GROUP.into(),
        ChangeKind::Added,
        vec![npc.name.text().into()],
        text,
    )
    .noted(NEW, format!("{}: {values}", npc.known_as()))
}

fn removal(npcs: Vec<&Npc>) -> Option<Change> {
    let gone = match npcs.len() {
        0 => return None,
        1 => "is gone",
        _ => "are gone",
    };
    let subjects: Vec<String> = npcs.iter().map(|npc| npc.name.text().into()).collect();
    let text = format!("{} {gone}", short_list(&subjects));
    Some(
        Change::new(GROUP.into(), ChangeKind::Removed, subjects, text)
            .noted(OTHER, format!("Removed: {}", known_names(npcs))),
    )
}

/// The constants that the engine reads to work out any damage.
fn rule_changes(both: Versions) -> impl Iterator<Item = Change> {
    let [old, new] = both.map(Project::damage_constants);
    old.into_iter()
        .zip(new)
        .filter_map(|((name, before), (new_name, after))| {
            let shift = Shift::new(name, "value", [before?, after?]);
            let text = format!("{name} {shift}, which changes the damage in every fight");
            (name == new_name && shift.is_change()).then(|| {
                Change::of_values("Damage".into(), text.clone(), vec![shift]).noted(OTHER, text)
            })
        })
}

/// The NPCs and prototypes whose own body sets a tactic in both projects, and now sets another.
fn reassignments(both @ [_, new]: Versions, renumbering: &Renumbering) -> Vec<Change> {
    let [old_users, new_users] = both.map(|project| {
        let mut users = BTreeMap::<_, (&str, BTreeSet<i32>)>::new();
        for &tactic in project.content.tactics().keys() {
            for name in project.content.users(tactic) {
                let (_, tactics) = users
                    .entry(name.to_uppercase())
                    .or_insert((name, BTreeSet::new()));
                tactics.insert(tactic);
            }
        }
        users
    });
    let mut changes = Vec::new();
    for (key, (name, after)) in &new_users {
        let Some((_, before)) = old_users.get(key) else {
            continue;
        };
        // A later call may overrule the line, and then only the tactic at spawn counts.
        let is_overruled = |(project, tactics): (&Project, &BTreeSet<i32>)| {
            project
                .content
                .npc(name)
                .and_then(|npc| npc.tactic)
                .is_some_and(|tactic| !tactics.contains(&tactic))
        };
        if both.into_iter().zip([before, after]).any(is_overruled) {
            continue;
        }
        let followed: BTreeSet<_> = before
            .iter()
            .map(|&number| renumbering.follow(number))
            .collect();
        if followed == *after {
            continue;
        }
        let numbers = [before, after].map(|numbers| Vec::from_iter(numbers.iter().copied()));
        let is_alike = matches!(numbers.each_ref().map(Vec::as_slice), [&[old], &[new]] if play_alike(both, [old, new]));
        let what = if before == after {
            format!(
                "still uses tactic {}, whose moves went to {}",
                short_list(after),
                short_list(followed)
            )
        } else {
            let alike = if is_alike {
                ", which has the same moves"
            } else {
                ""
            };
            format!(
                "uses tactic {} → {}{alike}",
                short_list(before),
                short_list(after)
            )
        };
        let npc = new.content.npc(name);
        let styles = short_list(after.iter().map(|&number| describe::nickname(new, number)));
        let note = format!(
            "{} now fights in the style \"{styles}\"",
            npc.as_deref().map_or(*name, Npc::known_as)
        );
        let change = Change::of_values(
            GROUP.into(),
            format!("{name} {what}"),
            vec![Shift::new(name, "tactics", numbers)],
        );
        changes.push(change.noted(if is_alike { UNNOTICED } else { OTHER }, note));
    }
    changes
}

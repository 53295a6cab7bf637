//! Instances whose name is a mistake: one that the engine never asks for, or another tactic's number.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{MIXED_TACTICS, UNKNOWN_SITUATION};
use crate::daedalus::Program;
use crate::gothic::Project;
use crate::gothic::engine::{Id, Instance};
use crate::gothic::schema::{INSTANCE_PREFIX, Lookup, SITUATIONS};
use crate::ide::words::{closest, did_you_mean, quote};
use crate::ide::{Findings, Safety};

/// What the misnamed instances were meant to be, so that the holes they leave get no findings of their own.
#[derive(Default)]
pub struct Misnamed {
    /// Each one's intended name, if that is free.
    corrections: FxHashMap<Id, Option<Lookup>>,
    meant: FxHashSet<Lookup>,
    tactics: FxHashSet<i32>,
}

impl Misnamed {
    fn add(&mut self, project: &Project, id: Id, meant: Option<Lookup>) -> Option<String> {
        self.tactics.extend(meant.map(|meant| meant.tactic));
        let correction = meant.filter(|&meant| {
            self.meant.insert(meant) && project.symbols.find(&meant.to_string()).is_none()
        });
        self.corrections.insert(id, correction);
        correction.map(|correction| correction.to_string())
    }

    pub fn contains(&self, id: Id) -> bool {
        self.corrections.contains_key(&id)
    }

    pub fn correction(&self, id: Id) -> Option<Lookup> {
        *self.corrections.get(&id)?
    }

    pub fn was_meant(&self, lookup: Lookup) -> bool {
        self.meant.contains(&lookup)
    }

    pub fn was_meant_for(&self, tactic: i32) -> bool {
        self.tactics.contains(&tactic)
    }
}

pub fn check(project: &Project, findings: &mut Findings) -> Misnamed {
    let mut misnamed = Misnamed::default();
    for script in project.symbols.judged() {
        let instances = || {
            project
                .instances_in(script)
                .iter()
                .filter(|instance| !project.is_prototype(instance))
        };
        let mut counts = BTreeMap::<i32, usize>::new();
        for lookup in instances().filter_map(|instance| project.lookup(instance)) {
            *counts.entry(lookup.tactic).or_default() += 1;
        }
        // A patch picks what it replaces from any tactic, and a compiled file holds them all.
        let is_one_tactic = !project.is_patch && !project.symbols.scripts[script].file.is_compiled;
        let main = if is_one_tactic {
            main_tactic(&counts)
        } else {
            None
        };
        for instance in instances() {
            match (project.lookup(instance), main) {
                (None, _) if project.declaration(instance).is_broken => {}
                (None, _) => unknown(project, instance, main, &mut misnamed, findings),
                (Some(lookup), Some(main)) if lookup.tactic != main => {
                    stray(project, instance, lookup, main, &mut misnamed, findings)
                }
                _ => {}
            }
        }
    }
    misnamed
}

/// The tactic that a file is about, if all others have a mere instance or two beside it.
fn main_tactic(counts: &BTreeMap<i32, usize>) -> Option<i32> {
    let (&main, &most) = counts.iter().max_by_key(|&(_, count)| count)?;
    let others: usize = counts.values().sum::<usize>() - most;
    (others * 3 <= most
        && counts
            .iter()
            .all(|(&number, &count)| number == main || count <= 2))
    .then_some(main)
}

fn stray(
    project: &Project,
    instance: &Instance,
    lookup: Lookup,
    main: i32,
    misnamed: &mut Misnamed,
    findings: &mut Findings,
) {
    let meant = Lookup {
        tactic: main,
        ..lookup
    };
    let correction = misnamed.add(project, instance.id, Some(meant));
    if project.symbols.find(&project.declaration(instance).key) != Some(instance.id) {
        return;
    }
    let loss = if correction.is_some() {
        format!(", and tactic {main} has no {}", lookup.situation().name)
    } else {
        String::new()
    };
    let message = format!(
        "The rest of this file is tactic {main}, but this instance goes to tactic {}{loss}.{}",
        lookup.tactic,
        did_you_mean(correction.as_ref())
    );
    findings.add(
        MIXED_TACTICS
            .at(project.name(instance), message)
            .respell(Safety::Unsafe, correction),
    );
}

fn unknown(
    project: &Project,
    instance: &Instance,
    main: Option<i32>,
    misnamed: &mut Misnamed,
    findings: &mut Findings,
) {
    let (declaration, place) = (project.declaration(instance), project.name(instance));
    let name = quote(place.text());
    if instance.lookup.is_some() {
        let message = format!(
            "{} probably never asks for {name}: the magic situations came with Gothic 2. Remove it. If this is Gothic 2, write `game = \"gothic2\"` in a combat-ls.toml beside Fight.src.",
            project.game.title()
        );
        return findings.add(UNKNOWN_SITUATION.at(place, message));
    }
    let key = declaration.key.as_str();
    let stem = key.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &key[stem.len()..];
    let word = stem.trim_end_matches('_');
    let word = word.strip_prefix(INSTANCE_PREFIX).unwrap_or(word);
    let names = SITUATIONS.iter().map(|situation| situation.name);
    let situation = names
        .clone()
        .find(|&name| name == word)
        .or_else(|| closest(word, names.clone()));
    let row = situation.and_then(|name| names.clone().position(|known| known == name));
    let meant = row
        .zip(digits.parse().ok().or(main))
        .map(|(row, tactic)| Lookup { row, tactic });
    let reason = match row {
        _ if digits.is_empty() => "the name lacks a tactic's number",
        Some(_) if digits.len() > 1 && digits.starts_with('0') => {
            "it writes the number without a leading zero"
        }
        _ => "it looks only for FA_<situation>_<tactic>, with one of its own situations",
    };
    let meant = meant.filter(|meant| meant.situation().exists(project.game, project.engine));
    let correction = misnamed.add(project, instance.id, meant);
    let message = format!(
        "The engine never asks for {name}: {reason}. Its moves are never picked.{}",
        did_you_mean(meant)
    );
    findings.add(
        UNKNOWN_SITUATION
            .at(place, message)
            .respell(Safety::Unsafe, correction),
    );
}

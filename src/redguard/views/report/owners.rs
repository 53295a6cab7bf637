//! Whose an attack or a list of taunts is: the maps' actors or, without maps, the shipped owners.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use crate::ide::words::short_list;
use crate::redguard::Combat;
use crate::redguard::schema::{Table, shipped};
use crate::redguard::syntax::Section;

/// The numbers in it, and its owner.
pub type TauntList = (RangeInclusive<i32>, String);

pub fn source(combat: &Combat) -> &'static str {
    if combat.game.has_maps {
        "Owners are the actors in the maps."
    } else {
        "Owners are those of the shipped file."
    }
}

pub fn nobody(combat: &Combat) -> &'static str {
    if combat.game.has_maps {
        "No actor in the maps"
    } else {
        "No shipped owner"
    }
}

/// The owner of each attack, by number. An actor also owns the steps of its combos.
pub fn of_attacks(combat: &Combat) -> impl Fn(i32) -> String {
    let mut actors = BTreeMap::<_, BTreeSet<_>>::new();
    for actor in combat.game.actors.keys() {
        for number in actor
            .slots()
            .filter_map(|(_, id)| id.number_in(Table::Attack))
        {
            let steps = combat
                .section(Table::Attack.id(number))
                .into_iter()
                .flat_map(Section::steps);
            steps
                .chain([number])
                .for_each(|number| _ = actors.entry(number).or_default().insert(&actor.name));
        }
    }
    move |number| {
        let shipped = shipped::owner(Table::Attack, number).filter(|_| !combat.game.has_maps);
        actors
            .get(&number)
            .map_or_else(|| shipped.unwrap_or(nobody(combat)).into(), short_list)
    }
}

pub fn of_taunts(combat: &Combat) -> Vec<TauntList> {
    if !combat.game.has_maps {
        return shipped::TAUNTS
            .iter()
            .map(|(list, owner)| (list.clone(), (*owner).into()))
            .collect();
    }
    let mut actors = BTreeMap::<_, BTreeSet<_>>::new();
    for actor in combat
        .game
        .actors
        .keys()
        .filter(|actor| !actor.taunts().is_empty())
    {
        actors
            .entry(actor.taunts().into_inner())
            .or_default()
            .insert(&actor.name);
    }
    actors
        .into_iter()
        .map(|((first, last), names)| (first..=last, short_list(names)))
        .collect()
}

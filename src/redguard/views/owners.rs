//! Whose an attack or a list of taunts is: the maps' actors or, without maps, those of the original game.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use crate::redguard::Combat;
use crate::redguard::game::{Actor, names_of};
use crate::redguard::schema::{Table, original};
use crate::redguard::syntax::Section;

/// The numbers in it, and the names of its owners.
pub type TauntList<'a> = (RangeInclusive<i32>, Vec<&'a str>);

pub struct Owners<'a> {
    combat: &'a Combat,
    /// An actor also owns the steps of its combos.
    by_attack: BTreeMap<i32, Vec<&'a Actor>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Player,
    Enemies,
}

impl<'a> Owners<'a> {
    pub fn new(combat: &'a Combat) -> Self {
        let mut by_attack = BTreeMap::<_, Vec<_>>::new();
        for actor in combat.game.actors.keys().filter(|actor| actor.fights) {
            let mut numbers = BTreeSet::new();
            for (_, id) in actor.slots() {
                if let Some(number) = id.number_in(Table::Attack) {
                    numbers.insert(number);
                    numbers.extend(combat.section(id).into_iter().flat_map(Section::steps));
                }
            }
            for number in numbers {
                by_attack.entry(number).or_default().push(actor);
            }
        }
        Self { combat, by_attack }
    }

    pub fn source(&self) -> &'static str {
        if self.combat.game.has_maps {
            "The names are those of the actors in the maps."
        } else {
            "The names say who uses each number in the original game, since no maps were found."
        }
    }

    pub fn nobody(&self) -> &'static str {
        if self.combat.game.has_maps {
            "No actor in the maps"
        } else {
            "Nobody in the original game"
        }
    }

    /// By name. None without maps.
    fn actors(&self, attack: i32) -> &[&'a Actor] {
        self.by_attack.get(&attack).map_or(&[], Vec::as_slice)
    }

    pub fn names(&self, attack: i32) -> Vec<&'a str> {
        if !self.combat.game.has_maps {
            return Vec::from_iter(original::owner(Table::Attack, attack));
        }
        names_of(self.actors(attack).iter().copied())
    }

    /// Whether anyone is known to use an attack. No slot can name attack 0, so only a combo can play that.
    pub fn is_used(&self, attack: i32) -> bool {
        let can_be_reached = attack != 0 || !self.combat.combos_playing(0).is_empty();
        can_be_reached && !self.names(attack).is_empty()
    }

    /// Nothing if both sides use an attack, or neither.
    pub fn side(&self, attack: i32) -> Option<Side> {
        let names = self.names(attack);
        let players = if self.combat.game.has_maps {
            self.actors(attack)
                .iter()
                .map(|actor| actor.is_player())
                .collect()
        } else {
            Vec::from_iter(names.iter().map(|name| original::is_player(name)))
        };
        match (players.contains(&true), players.contains(&false)) {
            (true, false) => Some(Side::Player),
            (false, true) => Some(Side::Enemies),
            _ => None,
        }
    }

    pub fn taunt_lists(&self) -> Vec<TauntList<'a>> {
        if !self.combat.game.has_maps {
            let lists = original::TAUNTS.iter();
            return lists
                .map(|(list, owner)| (list.clone(), vec![*owner]))
                .collect();
        }
        let mut names = BTreeMap::<_, BTreeSet<&str>>::new();
        for actor in self.combat.game.actors.keys() {
            if !actor.taunts().is_empty() {
                names
                    .entry(actor.taunts().into_inner())
                    .or_default()
                    .insert(&actor.name);
            }
        }
        let list = |((first, last), names)| (first..=last, Vec::from_iter(names));
        names.into_iter().map(list).collect()
    }
}

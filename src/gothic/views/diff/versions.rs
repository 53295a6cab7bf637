//! The two projects that are compared, and what has been found so far.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::declarations::ChangedDeclarations;
use crate::balance::Change;
use crate::daedalus::{Id, Program, key_of};
use crate::gothic::content::Content;
use crate::gothic::features::tactic_tests::TacticTests;
use crate::gothic::fights::Fights;
use crate::gothic::npcs::Npc;
use crate::gothic::sheets::{Difference, Fact, Sheet, differences};
use crate::text::Place;

pub const OLD: usize = 0;
pub const NEW_SIDE: usize = 1;

/// Each array has the old one first.
pub struct Versions<'a> {
    pub fights: [&'a Fights<'a>; 2],
    pub npcs: Paired<Npc>,
    pub opponents: Option<[Arc<Npc>; 2]>,
    pub declarations: ChangedDeclarations,
    pub tactic_tests: [TacticTests; 2],
    /// Whether it may lack scripts that the other has.
    pub lacks_scripts: [bool; 2],
}

/// NPCs, items or spells, matched by their names.
pub struct Paired<T> {
    pub both: Vec<[Arc<T>; 2]>,
    pub added: Vec<Arc<T>>,
    pub removed: Vec<Arc<T>>,
}

impl<T> Paired<T> {
    pub fn new([old, new]: [Vec<Arc<T>>; 2], name: fn(&T) -> &Place) -> Self {
        let key = |it: &T| key_of(name(it).text());
        let mut unmatched: FxHashMap<_, _> = old.iter().map(|it| (key(it), it)).collect();
        let (mut both, mut added) = (Vec::new(), Vec::new());
        for after in new {
            match unmatched.remove(&key(&after)) {
                Some(before) => both.push([before.clone(), after]),
                None => added.push(after),
            }
        }
        let removed = old.iter().filter(|it| unmatched.contains_key(&key(it)));
        Self {
            both,
            added,
            removed: removed.cloned().collect(),
        }
    }
}

impl<'a> Versions<'a> {
    pub fn content(&self, side: usize) -> &'a Content {
        &self.fights[side].project.content
    }

    pub fn key(&self, side: usize, id: Id) -> &'a SmolStr {
        &self.content(side).declaration(id).key
    }

    /// Whether a name is sure not to be in the game on one side. A mod may hold just a part of the content.
    pub fn is_absent(&self, side: usize, name: &Place) -> bool {
        !self.lacks_scripts[side] && self.content(side).find(&key_of(name.text())).is_none()
    }

    /// Without those that may only come of scripts which one side lacks.
    pub fn differences(&self, [old, new]: [&Sheet; 2]) -> Vec<Difference> {
        let mut found = differences(old, new);
        found.retain(|difference| {
            let mut sides = difference.values.iter().zip(self.lacks_scripts);
            !sides.any(|(value, lacks)| lacks && matches!(value, None | Some(Fact::Names(_))))
        });
        found
    }
}

#[derive(Default)]
pub struct Found {
    pub changes: Vec<Change>,
    /// The declarations that a change stands for, in upper case.
    pub named: FxHashSet<SmolStr>,
    /// Those of them that are only a cause of values on sheets.
    pub helpers: FxHashSet<SmolStr>,
    /// The NPCs and prototypes whose `fight_tactic` line has a change of its own.
    pub reassigned: FxHashSet<SmolStr>,
}

impl Found {
    pub fn name(&mut self, name: &str) {
        self.named.insert(key_of(name));
    }

    pub fn name_causes<'a>(&mut self, keys: impl IntoIterator<Item = &'a SmolStr>) {
        for key in keys {
            self.named.insert(key.clone());
            self.helpers.insert(key.clone());
        }
    }
}

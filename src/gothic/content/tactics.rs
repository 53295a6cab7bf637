//! What the content scripts say of tactics: their constants, and who is given which.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::naming::{Naming, TacticNames, TacticUsers};
use super::program::Content;
use super::script::ContentScript;
use crate::daedalus::{Constants, Id, Name, Program};
use crate::ide::Allow;
use crate::text::{Place, Source, Span};

impl Content {
    /// Each tactic number that the content names.
    pub fn tactics(&self) -> &BTreeMap<i32, Naming> {
        &self.tactic_names().by_number
    }

    fn tactic_names(&self) -> &TacticNames {
        self.tactic_names
            .get_or_init(|| self.derive(Self::read_tactics))
    }

    fn read_tactics(&self) -> TacticNames {
        let mut values = FxHashMap::default();
        let mut tactics = BTreeMap::<i32, Naming>::new();
        let mut constants = Constants::new(self);
        for (position, script) in self.notable_scripts() {
            let words = script.tactic_words();
            for &index in &words.constants {
                let outline = script.outline();
                let id = Id {
                    script: position,
                    index,
                };
                if self.is_replaced(id) {
                    continue;
                }
                let number = constants.number_at(id);
                values.insert(outline.heads[index].key.clone(), number);
                if let Some(number) = number
                    && let Some((tree, declaration)) = outline.parse(index)
                    && let Some(value) = tree.declarations[declaration].values.first()
                {
                    tactics
                        .entry(number)
                        .or_default()
                        .constants
                        .push((outline.name(index), value.span));
                }
            }
            for given in words.assignments.iter().filter(|given| given.is_literal) {
                if let Ok(number) = script.file[given.value].parse() {
                    tactics
                        .entry(number)
                        .or_default()
                        .literals
                        .push(script.file.place(given.value));
                }
            }
        }
        TacticNames {
            values,
            by_number: tactics,
        }
    }

    /// Whether a later script declares its name again, as a mod does with the game's.
    fn is_replaced(&self, id: Id) -> bool {
        self.find(&self.head(id).key)
            .is_some_and(|latest| latest.script != id.script)
    }

    /// The open scripts, and the few others with a tactic's constant or bare number, an `allow` comment,
    /// or a body that sets two tactics.
    pub fn notable_scripts(&self) -> impl Iterator<Item = (usize, &ContentScript)> {
        self.open_and(self.saved.notable.iter())
    }

    /// The open scripts, and the others that give `fight_tactic` a name that is no `FAI_` constant.
    pub fn scripts_with_other_names(&self) -> impl Iterator<Item = (usize, &ContentScript)> {
        let others = self
            .saved
            .given_names
            .iter()
            .filter(|(key, _)| !self.is_tactic_constant(key));
        self.open_and(others.flat_map(|(_, scripts)| scripts))
    }

    fn open_and<'a>(
        &'a self,
        others: impl Iterator<Item = &'a usize>,
    ) -> impl Iterator<Item = (usize, &'a ContentScript)> {
        let positions: BTreeSet<_> = others.chain(self.open.scripts.keys()).collect();
        positions
            .into_iter()
            .map(|&position| (position, self.script(position)))
    }

    pub fn allows(&self) -> impl Iterator<Item = &Allow> {
        self.notable_scripts()
            .flat_map(|(_, script)| &script.tactic_words().allows)
    }

    /// Without any constant this is too small a part of a mod to judge by.
    pub fn declares_tactics(&self) -> bool {
        self.tactic_names().values.values().any(Option::is_some)
    }

    pub fn has_unknown_tactic_constants(&self) -> bool {
        self.tactic_names().values.values().any(Option::is_none)
    }

    /// `key` is in upper case.
    pub fn is_tactic_constant(&self, key: &str) -> bool {
        self.tactic_names().values.contains_key(key)
    }

    /// The tactic that a constant's name or a literal stands for.
    pub fn number(&self, file: &Source, span: Span) -> Option<i32> {
        file[span]
            .parse()
            .ok()
            .or_else(|| *self.tactic_names().values.get(&Name::key(&file[span]))?)
    }

    /// The constants that have a tactic's number.
    pub fn names(&self, tactic: i32) -> impl Iterator<Item = &str> {
        let constants = self
            .tactics()
            .get(&tactic)
            .into_iter()
            .flat_map(|naming| &naming.constants);
        constants.map(|(name, _)| name.text())
    }

    /// The NPCs and prototypes whose own body gives them a tactic.
    pub fn users(&self, tactic: i32) -> impl Iterator<Item = &str> {
        let users = self
            .tactic_users
            .get_or_init(|| self.derive(Self::find_users));
        users.0.get(&tactic).into_iter().flatten().map(Place::text)
    }

    fn find_users(&self) -> TacticUsers {
        let mut users = BTreeMap::<_, Vec<Place>>::new();
        for (position, script) in self.scripts() {
            for given in &script.tactic_words().assignments {
                if let Some(number) = self.number(&script.file, given.value)
                    && let Some(owner) = script.owner(given)
                    && !self.is_replaced(Id {
                        script: position,
                        index: owner,
                    })
                {
                    users
                        .entry(number)
                        .or_default()
                        .push(script.outline().name(owner));
                }
            }
        }
        for places in users.values_mut() {
            places.dedup_by(|a, b| a.order() == b.order());
        }
        TacticUsers(users)
    }
}

//! What the content scripts say of tactics: their constants, and who is given which.

use std::collections::BTreeMap;

use super::naming::{Naming, TacticNames, TacticUsers};
use super::program::Content;
use crate::daedalus::{Constants, Id, Ident, Program};
use crate::ide::Allow;
use crate::text::{Place, Source, Span};

impl Content {
    /// Each tactic number that the content names.
    pub fn tactics(&self) -> &BTreeMap<i32, Naming> {
        &self.tactic_names().by_number
    }

    fn tactic_names(&self) -> &TacticNames {
        self.tactic_names.get_or_init(|| self.read_tactics())
    }

    fn read_tactics(&self) -> TacticNames {
        let (mut names, mut constants) = (TacticNames::default(), Constants::new(self));
        for (position, script) in self.scripts() {
            for &index in &script.tactic_words.constants {
                let (id, constant) = (
                    Id {
                        script: position,
                        index,
                    },
                    &script.declarations[index],
                );
                if self.is_replaced(id) {
                    continue;
                }
                let number = constants.number_at(id);
                names.values.insert(constant.ident, number);
                if let Some((number, value)) = number.zip(script.values(constant).next()) {
                    let naming = names.by_number.entry(number).or_default();
                    naming
                        .constants
                        .push((script.declared_name(index), value.span));
                }
            }
            for given in &script.tactic_words.assignments {
                if given.name.is_none()
                    && let Ok(number) = script.file[given.value].parse()
                {
                    let naming = names.by_number.entry(number).or_default();
                    naming.literals.push(script.file.place(given.value));
                }
            }
        }
        names
    }

    /// Whether a later script declares its name again, as a mod does with the game's.
    fn is_replaced(&self, id: Id) -> bool {
        self.look_up(self.declaration(id).ident)
            .is_some_and(|latest| latest.script != id.script)
    }

    pub fn allows(&self) -> impl Iterator<Item = &Allow> {
        let in_lists = self.listing.lists.iter().flat_map(|list| &list.allows);
        in_lists.chain(self.scripts().flat_map(|(_, script)| &script.allows))
    }

    /// Without any constant this is too small a part of a mod to judge by.
    pub fn declares_tactics(&self) -> bool {
        self.tactic_names().values.values().any(Option::is_some)
    }

    pub fn has_unknown_tactic_constants(&self) -> bool {
        self.tactic_names().values.values().any(Option::is_none)
    }

    pub fn is_tactic_constant(&self, name: &str) -> bool {
        self.has_tactic_constant(Ident::of(name))
    }

    pub fn has_tactic_constant(&self, ident: Ident) -> bool {
        self.tactic_names().values.contains_key(&ident)
    }

    /// The tactic that a constant's name or a literal stands for.
    pub fn number(&self, file: &Source, span: Span) -> Option<i32> {
        file[span]
            .parse()
            .ok()
            .or_else(|| *self.tactic_names().values.get(&Ident::of(&file[span]))?)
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
        let users = self.tactic_users.get_or_init(|| self.find_users());
        users.0.get(&tactic).into_iter().flatten().map(Place::text)
    }

    fn find_users(&self) -> TacticUsers {
        let mut users = BTreeMap::<_, Vec<Place>>::new();
        for (position, script) in self.scripts() {
            for given in &script.tactic_words.assignments {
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
                        .push(script.declared_name(owner));
                }
            }
        }
        for places in users.values_mut() {
            places.dedup_by(|a, b| a.order() == b.order());
        }
        TacticUsers(users)
    }
}

//! The content scripts that `Gothic.src` reaches. They compile apart from the Fight AI,
//! and only a tactic's number links the two.

mod skim;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
pub use skim::{Constant, Skim};
use smol_str::SmolStr;

use super::syntax::evaluate;
use crate::text::{Place, Source, Span};

#[derive(Default)]
pub struct Content {
    /// The scripts that speak of tactics, in compile order.
    pub skims: Vec<Arc<Skim>>,
    values: FxHashMap<SmolStr, i32>,
    pub tactics: BTreeMap<i32, Naming>,
    /// A constant's value depends on more than other `FAI_` constants.
    pub has_unknown_values: bool,
}

/// What the content says of one tactic number.
#[derive(Default)]
pub struct Naming {
    /// Each constant's name and value.
    pub constants: Vec<(Place, Span)>,
    /// The bare numbers given to `fight_tactic`.
    pub literals: Vec<Place>,
    /// The names of the NPCs and prototypes that are given it.
    pub users: Vec<Place>,
}

impl Content {
    pub fn new(skims: Vec<Arc<Skim>>) -> Self {
        let mut content = Self::default();
        for skim in &skims {
            for Constant {
                name,
                ops,
                value_span,
            } in &skim.constants
            {
                let Some(value) = evaluate(ops, |name, _| content.value(&name.key)) else {
                    content.has_unknown_values = true;
                    continue;
                };
                content.values.entry(name.key.clone()).or_insert(value);
                content
                    .tactics
                    .entry(value)
                    .or_default()
                    .constants
                    .push((skim.file.place(name.span), *value_span));
            }
        }
        for skim in &skims {
            for given in &skim.assignments {
                let Some(number) = content.number(&skim.file, given.value) else {
                    continue;
                };
                let naming = content.tactics.entry(number).or_default();
                naming
                    .users
                    .extend(given.owner.map(|owner| skim.file.place(owner)));
                naming
                    .literals
                    .extend(given.is_literal.then(|| skim.file.place(given.value)));
            }
        }
        Self { skims, ..content }
    }

    /// Without any constant this is too small a part of a mod to judge by.
    pub fn declares_tactics(&self) -> bool {
        !self.values.is_empty()
    }

    pub fn value(&self, key: &str) -> Option<i32> {
        self.values.get(key).copied()
    }

    /// The tactic that a constant's name or a literal stands for.
    pub fn number(&self, file: &Source, span: Span) -> Option<i32> {
        file[span]
            .parse()
            .ok()
            .or_else(|| self.value(&super::syntax::Name::key(&file[span])))
    }

    /// The constants that have a tactic's number.
    pub fn names(&self, tactic: i32) -> impl Iterator<Item = &str> {
        self.tactics
            .get(&tactic)
            .into_iter()
            .flat_map(|naming| &naming.constants)
            .map(|(name, _)| name.text())
    }

    pub fn users(&self, tactic: i32) -> impl Iterator<Item = &str> {
        self.tactics
            .get(&tactic)
            .into_iter()
            .flat_map(|naming| &naming.users)
            .map(Place::text)
    }
}

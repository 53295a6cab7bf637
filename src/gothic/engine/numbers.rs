//! Which number a new tactic can have.

use crate::daedalus::Program;
use rustc_hash::FxHashSet;

use super::project::Project;
use crate::gothic::schema::TACTIC_LIMIT;
use crate::ide::{Fix, Safety};
use crate::text::Edit;

impl Project {
    /// Whether any instance that the game compiles has this number.
    pub fn has_number(&self, number: i32) -> bool {
        let mut lookups = self
            .instances()
            .iter()
            .filter_map(|instance| instance.lookup);
        self.listed_numbers.contains(&number) || lookups.any(|lookup| lookup.tactic == number)
    }

    /// The one after the highest that loads, or else the lowest that is free, or else the first past the limit.
    /// No instance has it, nothing in the content scripts names it, and it is not among `others`.
    pub fn free_number(&self, others: impl IntoIterator<Item = i32>) -> Option<i32> {
        let mut taken: FxHashSet<_> = others.into_iter().collect();
        taken.extend(
            self.instances()
                .iter()
                .filter_map(|instance| Some(instance.lookup?.tactic)),
        );
        taken.extend(
            self.listed_numbers
                .iter()
                .chain(self.content.tactics().keys()),
        );
        let highest = taken
            .iter()
            .copied()
            .filter(|&number| self.loads(number))
            .max();
        let next = highest.unwrap_or(0).saturating_add(1);
        let lowest = (1..).find(|number| !taken.contains(number))?;
        let is_free = |number: &i32| !taken.contains(number);
        // Raising the limit any further would also load a tactic that doesn't load now.
        let loading = [next, lowest]
            .into_iter()
            .filter(is_free)
            .find(|&number| self.loads(number));
        loading.or(self
            .tactic_limit()
            .filter(is_free)
            .filter(|&limit| limit > 0))
    }

    /// The edit after which a tactic is below `MAX_FIGHTAI`.
    pub fn raise_limit(&self, number: i32) -> Option<Edit> {
        let id = self.symbols.find(TACTIC_LIMIT)?;
        let value = self
            .symbols
            .tree(id.script)
            .values(self.symbols.declaration(id))
            .next()?;
        let file = &self.symbols.scripts[id.script].file;
        Some(
            file.place(value.span)
                .replace(number.checked_add(1)?.to_string()),
        )
    }

    /// Gives one script's instances of a tactic another number, and raises the limit if that is needed.
    pub fn renumber_in(&self, script: usize, from: i32, to: i32) -> Option<Vec<Edit>> {
        let mut edits = Vec::new();
        for instance in self.instances_in(script) {
            if instance.lookup.is_some_and(|lookup| lookup.tactic == from) {
                edits.push(
                    self.file(instance)
                        .place(self.number_span(instance))
                        .replace(to.to_string()),
                );
            }
        }
        if !self.loads(to) {
            edits.push(self.raise_limit(to)?);
        }
        Some(edits)
    }

    /// For a script that declares a tactic which another script has too.
    pub fn renumbering(&self, script: usize, from: i32, to: i32) -> Option<Fix> {
        let title = format!("Renumber this file's tactic {from} to {to}");
        Some(Fix::new(
            Safety::Manual,
            title,
            self.renumber_in(script, from, to)?,
        ))
    }

    /// Whether another script declares one of this script's instances of a tactic too.
    pub fn is_declared_twice(&self, script: usize, tactic: i32) -> bool {
        let instances = self
            .instances()
            .iter()
            .filter_map(|instance| Some((instance.id.script, instance.lookup?)));
        let (here, elsewhere): (Vec<_>, Vec<_>) = instances
            .filter(|(_, lookup)| lookup.tactic == tactic)
            .partition(|&(other, _)| other == script);
        let rows: FxHashSet<_> = here.iter().map(|(_, lookup)| lookup.row).collect();
        !self.is_patch
            && elsewhere
                .iter()
                .any(|(_, lookup)| rows.contains(&lookup.row))
    }
}

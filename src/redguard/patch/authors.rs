//! Which mods set a value or build on a section, in words for hover and for a refused rename.

use std::collections::BTreeMap;

use super::layers::shown_value;
use super::stack::Stack;
use crate::ide::words::short_list;
use crate::redguard::other_mods::{Override, Overrides};
use crate::redguard::schema::{Field, SectionId, Table};
use crate::redguard::syntax::{Entry, Section};

impl Stack {
    /// "Set by Harder Guards. The original has 6."
    pub(super) fn entry_history(&self, section: &Section, entry: &Entry) -> Option<String> {
        let (id, field, layers) = (section.id()?, entry.field?, &self.layers);
        let layer = self.combat().author(entry.key)?;
        let settings = self.settings_of(section, entry);
        let mut sentences = vec![format!("Set by {}.", layers.mod_name(layer))];
        let earlier = settings.iter().filter(|setting| setting.layer < layer);
        let earlier = short_list(earlier.map(|setting| {
            format!(
                "{} sets {}",
                layers.mod_name(setting.layer),
                layers.value_of(setting)
            )
        }));
        if !earlier.is_empty() {
            sentences.push(format!("Before that, {earlier}."));
        }
        sentences.extend(self.original_value(id, field));
        if let Some(last) = settings.last().filter(|last| last.layer > layer) {
            sentences.push(format!(
                "{} is lower in Mod List.txt and sets it again, so the game gets {}.",
                layers.mod_name(last.layer),
                layers.value_of(last)
            ));
        }
        Some(sentences.join(" "))
    }

    /// Each value of the original that the game gets from a mod instead.
    pub(super) fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::new();
        for section in self.final_sections() {
            let Some(id) = section.id() else { continue };
            for entry in &section.fields {
                if let (Some(field), Some(last)) =
                    (entry.field, self.settings_of(section, entry).last())
                {
                    overrides.entry(id).or_default().push(Override {
                        key: field.key,
                        mod_name: self.layers.mod_name(last.layer),
                        value: self.layers.value_of(last),
                    });
                }
            }
        }
        overrides
    }

    fn original_value(&self, id: SectionId, field: &Field) -> Option<String> {
        let original = self.layers.original.as_ref()?;
        let Some(section) = original.section(id) else {
            return Some(format!("The original has no [{id}]."));
        };
        Some(match section.entry(field.key) {
            Some(entry) => format!(
                "The original has {}.",
                shown_value(original.text(entry.value))
            ),
            None => "The original doesn't set it.".into(),
        })
    }

    /// A sentence for each mod whose values a section has, as seen from the patch `own`:
    /// "Harder Guards sets damage to 9 and force to 50."
    pub(super) fn section_history(&self, own: usize, section: &Section) -> Vec<String> {
        let mut by_layer = BTreeMap::<usize, Vec<String>>::new();
        for entry in &section.fields {
            let settings = self.settings_of(section, entry);
            let applied = settings.iter().rfind(|setting| setting.layer <= own);
            let later = settings.last().filter(|last| last.layer > own);
            for setting in applied.into_iter().chain(later) {
                let key = self.combat().text(entry.key);
                let change = format!("{key} to {}", self.layers.value_of(setting));
                by_layer.entry(setting.layer).or_default().push(change);
            }
        }
        let sentence = |(layer, changes): (usize, Vec<String>)| {
            let when = if layer > own { " later" } else { "" };
            format!(
                "{}{when} sets {}.",
                self.layers.mod_name(layer),
                short_list(changes)
            )
        };
        by_layer.into_iter().map(sentence).collect()
    }

    /// Why the patch `own` can't give a section another number: only what it adds, in one place, is its own to move.
    pub(super) fn why_number_is_fixed(&self, own: usize, section: &Section) -> Option<String> {
        let id = section.id()?;
        let first = self.combat().section(id)?;
        let adder = self.addition_of(first).map(|addition| addition.layer);
        if adder.is_none_or(|adder| adder < own) {
            return Some(format!(
                "[{id}] comes from the original or from an earlier mod, and a patch can't renumber that."
            ));
        }
        if let Some(later) = adder.filter(|&adder| adder > own) {
            let name = self.layers.mod_name(later);
            return Some(format!(
                "{name}, which is applied after this mod, has [{id}]."
            ));
        }
        if let Some(later) = self.later_user(own, section) {
            let name = self.layers.mod_name(later);
            return Some(format!(
                "The mod {name} builds on [{id}], and would lose it."
            ));
        }
        let parts = &self.layers.all[own].patch.parts;
        let written = parts.iter().flat_map(|part| &part.sections);
        let headers = written.filter(|written| written.name == self.manager_name(section));
        (headers.count() > 1).then(|| format!("The patch has [{id}] twice. Join the two first."))
    }

    /// A mod below the patch `own` that changes a section, or that has it as a combo's step.
    fn later_user(&self, own: usize, section: &Section) -> Option<usize> {
        let mut users: Vec<_> = self
            .changes_to(section)
            .iter()
            .map(|change| change.layer)
            .collect();
        if let Some(attack) = section.id()?.number_in(Table::Attack) {
            let steps = self.layers.history.steps_that_play(attack);
            users.extend(steps.iter().map(|step| step.layer));
        }
        users.into_iter().filter(|&layer| layer > own).min()
    }
}

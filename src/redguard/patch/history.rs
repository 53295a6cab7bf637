//! Which mods set each key, for conflicts and for hover.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Layer, Stack};
use crate::ide::words::{short_list, visible};
use crate::redguard::schema::{Field, STEPS, SectionId, Table, ValueKind};
use crate::redguard::syntax::{Entry, Section};
use crate::text::{PathKey, Place, Source};

/// Names count as the manager counts them: only one spelling replaces another.
pub struct History {
    /// By section, then by key, in the order of applying.
    settings: FxHashMap<String, BTreeMap<String, Vec<Setting>>>,
    /// Each patch's text for each section, in the order of applying.
    changes: FxHashMap<String, Vec<Place>>,
    layers: FxHashMap<PathKey, usize>,
}

/// The last line with which one mod sets a key.
pub struct Setting {
    pub layer: usize,
    pub entry: Entry,
}

impl History {
    pub fn new(layers: &[Layer]) -> Self {
        let mut history = Self {
            settings: FxHashMap::default(),
            changes: FxHashMap::default(),
            layers: FxHashMap::default(),
        };
        for (layer, Layer { patch, .. }) in layers.iter().enumerate() {
            history.layers.insert(patch.file.key.clone(), layer);
            for section in patch.sections() {
                let changes = history.changes.entry(section.name.clone()).or_default();
                changes.push(patch.file.place(section.span(patch.file.text())));
                let keys = history.settings.entry(section.name.clone()).or_default();
                for entry in section.entries(patch.file.text()) {
                    let settings = keys.entry(patch.file[entry.key].into()).or_default();
                    settings.pop_if(|last| last.layer == layer);
                    settings.push(Setting { layer, entry });
                }
            }
        }
        history
    }

    pub fn layer_of(&self, file: &Source) -> Option<usize> {
        self.layers.get(&file.key).copied()
    }
}

impl Stack {
    /// Each mod that sets an entry of the merged text, also those that are applied later.
    pub(super) fn settings_of(&self, section: &Section, entry: &Entry) -> &[Setting] {
        let combat = self.combat();
        let keys = self.history.settings.get(self.manager_name(section));
        keys.and_then(|keys| keys.get(combat.text(entry.key)))
            .map_or(&[], Vec::as_slice)
    }

    /// What the patches say about a section of the merged text.
    pub fn changes_to(&self, section: &Section) -> &[Place] {
        let changes = self.history.changes.get(self.manager_name(section));
        changes.map_or(&[], Vec::as_slice)
    }

    /// The applied mods that change a section of the merged text, in order.
    pub fn mods_that_change(&self, section: &Section) -> Vec<String> {
        let changes = self.changes_to(section).iter();
        let mut layers: Vec<_> = changes
            .filter_map(|place| self.layer_of(&place.file))
            .collect();
        layers.retain(|&layer| layer < self.own.end);
        layers.dedup();
        layers
            .into_iter()
            .map(|layer| self.mod_name(layer))
            .collect()
    }

    /// An enabled mod that is applied later and has this section. Its keys would be mixed with ours.
    pub(super) fn later_mod_with(&self, id: SectionId) -> Option<String> {
        let changes = self.history.changes.get(&id.to_string())?;
        let mut layers = changes
            .iter()
            .filter_map(|place| self.layer_of(&place.file));
        let later = layers.find(|&layer| layer >= self.own.end && self.layers[layer].is_enabled)?;
        Some(self.mod_name(later))
    }

    /// The name under which the manager knows a section of the merged text.
    pub(super) fn manager_name(&self, section: &Section) -> &str {
        self.combat()
            .text(section.header.span)
            .trim_matches(['[', ']'])
    }

    pub(super) fn place_of(&self, setting: &Setting) -> Place {
        self.layers[setting.layer]
            .patch
            .file
            .place(setting.entry.span())
    }

    pub(super) fn mod_name(&self, layer: usize) -> String {
        visible(&self.layers[layer].name, 60)
    }

    pub(super) fn value_of(&self, setting: &Setting) -> String {
        shown_value(&self.layers[setting.layer].patch.file[setting.entry.value])
    }

    /// Whether two settings give the game the same value.
    pub(super) fn agree(&self, field: &Field, a: &Setting, b: &Setting) -> bool {
        match field.value {
            ValueKind::Label => self.value_of(a).eq_ignore_ascii_case(&self.value_of(b)),
            _ => a.entry.number == b.entry.number,
        }
    }

    /// "Set by Harder Guards. The original has 6."
    pub(super) fn entry_history(&self, section: &Section, entry: &Entry) -> Option<String> {
        let (id, field) = (section.id()?, entry.field?);
        let layer = self.layer_of(&self.origin(entry.key)?.file)?;
        let settings = self.settings_of(section, entry);
        let mut sentences = vec![format!("Set by {}.", self.mod_name(layer))];
        let earlier = settings.iter().filter(|setting| setting.layer < layer);
        let earlier = short_list(earlier.map(|setting| {
            format!(
                "{} sets {}",
                self.mod_name(setting.layer),
                self.value_of(setting)
            )
        }));
        if !earlier.is_empty() {
            sentences.push(format!("Before that, {earlier}."));
        }
        sentences.extend(self.original_value(id, field));
        if let Some(last) = settings.last().filter(|last| last.layer > layer) {
            sentences.push(format!(
                "{} is lower in Mod List.txt and sets it again, so the game gets {}.",
                self.mod_name(last.layer),
                self.value_of(last)
            ));
        }
        Some(sentences.join(" "))
    }

    fn original_value(&self, id: SectionId, field: &Field) -> Option<String> {
        let original = self.original.as_ref()?;
        let section = original
            .sections
            .iter()
            .find(|section| section.id() == Some(id));
        Some(match section.map(|section| section.entry(field.key)) {
            Some(Some(entry)) => {
                format!(
                    "The original has {}.",
                    shown_value(&original.file[entry.value])
                )
            }
            Some(None) => "The original doesn't set it.".into(),
            None => format!("The original has no [{id}]."),
        })
    }

    /// A sentence for each mod whose values a section has: "Harder Guards sets damage 9 and force 50."
    pub(super) fn section_history(&self, section: &Section) -> Vec<String> {
        let mut by_layer = BTreeMap::<usize, Vec<String>>::new();
        for entry in &section.fields {
            let settings = self.settings_of(section, entry);
            let applied = settings
                .iter()
                .rfind(|setting| setting.layer < self.own.end);
            let later = settings.last().filter(|last| last.layer >= self.own.end);
            for setting in applied.into_iter().chain(later) {
                let key = self.combat().text(entry.key);
                let change = format!("{key} to {}", self.value_of(setting));
                by_layer.entry(setting.layer).or_default().push(change);
            }
        }
        let sentence = |(layer, changes): (usize, Vec<String>)| {
            let when = if layer < self.own.end { "" } else { " later" };
            format!(
                "{}{when} sets {}.",
                self.mod_name(layer),
                short_list(changes)
            )
        };
        by_layer.into_iter().map(sentence).collect()
    }

    /// A mod below the patch that changes a section, or that has it as a combo's step.
    fn later_user(&self, section: &Section) -> Option<usize> {
        let changers = self
            .changes_to(section)
            .iter()
            .filter_map(|place| self.layer_of(&place.file));
        let attack = section.id()?.number_in(Table::Attack);
        let all_keys = self.history.settings.values().flatten();
        let steps =
            all_keys.filter(|(key, _)| STEPS.iter().any(|step| step.eq_ignore_ascii_case(key)));
        let players = steps
            .flat_map(|(_, settings)| settings)
            .filter(|step| Some(step.entry.number) == attack);
        changers
            .chain(players.map(|step| step.layer))
            .filter(|&layer| layer >= self.own.end)
            .min()
    }

    /// Why the patch can't give a section another number: only what it adds, in one place, is its own to move.
    pub(super) fn why_number_is_fixed(&self, section: &Section) -> Option<String> {
        let (id, name) = (section.id()?, self.manager_name(section));
        if self.before.combat.section(id).is_some() {
            return Some(format!(
                "[{id}] comes from the original or from an earlier mod, and a patch can't renumber that."
            ));
        }
        if let Some(layer) = self.later_user(section) {
            return Some(format!(
                "The mod {} builds on [{id}], and would lose it.",
                self.mod_name(layer)
            ));
        }
        let parts = self
            .own_layers()
            .iter()
            .flat_map(|layer| &layer.patch.parts);
        let headers = parts
            .flat_map(|part| &part.sections)
            .filter(|written| written.name == name);
        (headers.count() > 1).then(|| format!("The patch has [{id}] twice. Join the two first."))
    }
}

fn shown_value(value: &str) -> String {
    if value.is_empty() {
        "an empty value".into()
    } else {
        visible(value, 20)
    }
}

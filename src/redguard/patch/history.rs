//! Which mods name each section and set each key.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::syntax::PatchFile;
use crate::redguard::schema::STEPS;
use crate::redguard::syntax::Entry;
use crate::text::{PathKey, Place, Source};

/// Names count as the manager counts them: only one spelling replaces another. Each list is in the order of applying.
#[derive(Default)]
pub struct History {
    sections: FxHashMap<String, SectionHistory>,
    /// For each attack, the lines that make it a step of a combo.
    steps: FxHashMap<i32, Vec<Setting>>,
    layers: FxHashMap<PathKey, usize>,
}

#[derive(Default)]
struct SectionHistory {
    changes: Vec<SectionChange>,
    settings: BTreeMap<String, Vec<Setting>>,
}

/// One patch's text for a section.
pub struct SectionChange {
    pub layer: usize,
    pub place: Place,
}

/// The last line with which one mod sets a key.
#[derive(Clone, Copy)]
pub struct Setting {
    pub layer: usize,
    pub entry: Entry,
}

impl SectionChange {
    pub fn header(&self) -> Place {
        let Place { file, span } = &self.place;
        file.place(file.line(span.start).trim(file.text()))
    }
}

impl History {
    pub fn new<'a>(patches: impl Iterator<Item = &'a PatchFile>) -> Self {
        let mut history = Self::default();
        for (layer, patch) in patches.enumerate() {
            history.add(layer, patch);
        }
        history
    }

    fn add(&mut self, layer: usize, patch: &PatchFile) {
        let file = &patch.file;
        self.layers.insert(file.key.clone(), layer);
        for section in patch.sections() {
            let known = self.sections.entry(section.name.clone()).or_default();
            let place = file.place(section.span(file.text()));
            known.changes.push(SectionChange { layer, place });
            for entry in section.entries(file.text()) {
                let (key, setting) = (&file[entry.key], Setting { layer, entry });
                let settings = known.settings.entry(key.into()).or_default();
                settings.pop_if(|last| last.layer == layer);
                settings.push(setting);
                if STEPS.iter().any(|step| step.eq_ignore_ascii_case(key)) {
                    self.steps.entry(entry.number).or_default().push(setting);
                }
            }
        }
    }

    pub fn layer_of(&self, file: &Source) -> Option<usize> {
        self.layers.get(&file.key).copied()
    }

    pub fn changes(&self, section: &str) -> &[SectionChange] {
        self.sections
            .get(section)
            .map_or(&[], |known| &known.changes)
    }

    pub fn settings(&self, section: &str, key: &str) -> &[Setting] {
        let known = self.sections.get(section);
        let settings = known.and_then(|known| known.settings.get(key));
        settings.map_or(&[], Vec::as_slice)
    }

    pub fn steps_that_play(&self, attack: i32) -> &[Setting] {
        self.steps.get(&attack).map_or(&[], Vec::as_slice)
    }
}

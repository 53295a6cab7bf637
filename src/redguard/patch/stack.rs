//! The COMBAT.INI that the manager writes from the original and some patches.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::history::{SectionChange, Setting};
use super::layers::Layers;
use super::manager::{Loss, Manager};
use super::merged::LineMap;
use crate::limits::STACK_BYTES;
use crate::redguard::Combat;
use crate::redguard::other_mods::{Holders, InactiveMod};
use crate::redguard::syntax::{Entry, Ini, Section};
use crate::text::{Place, Source, Span};

pub struct Stack {
    /// The patch or the list that it is the result of.
    path: PathBuf,
    pub(super) layers: Arc<Layers>,
    /// How many of the layers are applied.
    applied: usize,
    combat: Combat,
    pub(super) map: LineMap,
}

impl Stack {
    /// What to do if there is no original.
    pub const WHERE_THE_ORIGINAL_GOES: &str = "It belongs in the game's `backup` folder. \
        Check `gamePath` in the mod manager's Settings.txt, or set `game-dir` in combat-ls.toml to the game's folder";

    /// What the game gets from the first `applied` layers.
    pub(super) fn new(path: &Path, layers: &Arc<Layers>, applied: usize) -> Self {
        let mut manager = manager_for(layers);
        for layer in &layers.all[..applied] {
            manager.apply(&layer.patch);
        }
        Self::written_by(&manager, path, layers, applied)
    }

    /// What the game gets from all layers. Below that, each section that a later mod changes again stands as the
    /// earlier mod had left it. So one text has each patch's lines, among those that the patch was laid over.
    ///
    /// Also gives what the manager loses while it applies each layer. Nothing if the text is past [`STACK_BYTES`].
    pub(super) fn with_earlier_versions(layers: &Arc<Layers>) -> Option<(Self, Vec<Vec<Loss>>)> {
        let (mut manager, mut losses) = (manager_for(layers), Vec::new());
        let original = layers.original.as_ref();
        let mut bytes = original.map_or(0, |original| original.file().text().len());
        for layer in &layers.all {
            bytes += layer.patch.file.text().len() + manager.keep_versions_before(&layer.patch);
            if bytes > STACK_BYTES {
                return None;
            }
            losses.push(manager.apply(&layer.patch));
        }
        let stack = Self::written_by(&manager, Path::new(""), layers, layers.all.len());
        Some((stack, losses))
    }

    fn written_by(manager: &Manager, path: &Path, layers: &Arc<Layers>, applied: usize) -> Self {
        let base = &layers.base;
        let (ini, map) = match &base.original {
            Some(original) if !manager.is_rewritten() => {
                (original.clone(), LineMap::copy_of(&original.file))
            }
            _ => {
                let (text, map) = manager.write();
                (Arc::new(Ini::parse(Source::new(path, text))), map)
            }
        };
        let mut combat = base.load(ini);
        combat.is_fragment = base.original.is_none();
        combat.inactive_mod = layers.inactive().map(|layer| InactiveMod {
            name: layers.mod_name(layer),
            listed: layers.all[layer].listed,
        });
        combat.set_holders(base.holders.clone());
        combat.patch_lines = map.patch_lines(|file| layers.history.layer_of(file));
        combat.earlier_versions_start = map.earlier_versions_start.unwrap_or(usize::MAX);
        Self {
            path: path.into(),
            layers: layers.clone(),
            applied,
            combat,
            map,
        }
    }

    /// In addition to those of the manager's mods.
    pub(super) fn add_holders(&mut self, mut more: Holders) {
        if !more.is_empty() {
            more.extend(Holders::clone(&self.layers.base.holders));
            self.combat.set_holders(Arc::new(more));
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn combat(&self) -> &Combat {
        &self.combat
    }

    pub fn has_original(&self) -> bool {
        self.layers.original.is_some()
    }

    /// Where text of [`Self::combat`] comes from, in a patch or in the original.
    pub fn origin(&self, span: Span) -> Option<Place> {
        self.map.origin(span)
    }

    /// Like [`Self::origin`], but only within one patch.
    pub(super) fn origin_in(&self, layer: usize, span: Span) -> Option<Place> {
        if self.combat.author(span) != Some(layer) {
            return None;
        }
        self.origin(span)
    }

    /// The names of the mods that are applied, in order.
    pub fn applied_mods(&self) -> impl Iterator<Item = &str> {
        self.layers.all[..self.applied]
            .iter()
            .map(|layer| &*layer.name)
    }

    /// The original, and the patches that are applied.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let original = self.layers.base.original.iter().map(|ini| &ini.file);
        let patches = self.layers.all[..self.applied]
            .iter()
            .map(|it| &it.patch.file);
        original.chain(patches).map(|file| &*file.path)
    }

    pub fn has_several_mods(&self) -> bool {
        self.applied > 1
    }

    /// The name under which the manager knows a section.
    pub(super) fn manager_name(&self, section: &Section) -> &str {
        self.combat
            .text(section.header.span)
            .trim_matches(['[', ']'])
    }

    /// What the patches say about a section, also those that aren't applied.
    pub fn changes_to(&self, section: &Section) -> &[SectionChange] {
        self.layers.history.changes(self.manager_name(section))
    }

    /// What one patch says about a section. It may name it once in each of its blocks.
    pub(super) fn changes_by(&self, layer: usize, section: &Section) -> &[SectionChange] {
        let all = self.changes_to(section);
        let start = all.partition_point(|change| change.layer < layer);
        &all[start..all.partition_point(|change| change.layer <= layer)]
    }

    /// The last mod before `layer` that names a section.
    pub(super) fn changer_before(&self, layer: usize, section: &Section) -> Option<usize> {
        let all = self.changes_to(section);
        let earlier = &all[..all.partition_point(|change| change.layer < layer)];
        Some(earlier.last()?.layer)
    }

    /// Nothing for a section of the original.
    pub(super) fn addition_of(&self, section: &Section) -> Option<&SectionChange> {
        if self.layers.original_section(section.id()?).is_some() {
            return None;
        }
        self.changes_to(section).first()
    }

    /// Each mod that sets an entry.
    pub(super) fn settings_of(&self, section: &Section, entry: &Entry) -> &[Setting] {
        let key = self.combat.text(entry.key);
        self.layers
            .history
            .settings(self.manager_name(section), key)
    }

    /// The applied mods that change a section, in order.
    pub fn mods_that_change(&self, section: &Section) -> Vec<String> {
        let mut layers: Vec<_> = self
            .changes_to(section)
            .iter()
            .map(|change| change.layer)
            .collect();
        layers.retain(|&layer| layer < self.applied);
        layers.dedup();
        layers
            .into_iter()
            .map(|layer| self.layers.mod_name(layer))
            .collect()
    }

    /// The sections of the game's file, without their earlier versions.
    pub(super) fn final_sections(&self) -> impl Iterator<Item = &Section> {
        let all = self.combat.ini.sections.iter();
        all.take_while(|section| !self.combat.is_earlier_version(section))
    }
}

fn manager_for(layers: &Layers) -> Manager {
    Manager::new(layers.base.original.as_ref().map(|ini| ini.file.clone()))
}

/// Where text of `combat` is written: in one of the patches that it is the result of, or else in its own file.
pub fn origin(combat: &Combat, stack: Option<&Stack>, span: Span) -> Option<Place> {
    match stack {
        Some(stack) => stack.origin(span),
        None => Some(combat.place(span)),
    }
}

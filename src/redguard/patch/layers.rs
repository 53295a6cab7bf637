//! What a stack is made of: the original, and the patches in the order of applying.

use std::sync::Arc;

use super::history::{History, Setting};
use super::syntax::PatchFile;
use crate::ide::words::visible;
use crate::redguard::Combat;
use crate::redguard::game::{GameData, ModData};
use crate::redguard::other_mods::{Holders, Listed};
use crate::redguard::schema::{Field, SectionId, ValueKind};
use crate::redguard::syntax::{Ini, Section};
use crate::text::Place;

/// What the patches are laid over.
#[derive(Clone, Default)]
pub struct Base {
    /// Without it, a patch is only a fragment.
    pub original: Option<Arc<Ini>>,
    pub game: Arc<GameData>,
    pub mods: Arc<ModData>,
    pub holders: Arc<Holders>,
}

/// One mod's patch.
#[derive(Clone)]
pub struct Layer {
    /// The name of the mod's folder.
    pub name: String,
    pub patch: Arc<PatchFile>,
    pub listed: Listed,
}

/// A layer's number is its place in `all`.
pub struct Layers {
    pub base: Base,
    /// What the game loads without any mod.
    pub original: Option<Combat>,
    pub all: Vec<Layer>,
    pub history: History,
}

impl Base {
    pub fn load(&self, ini: Arc<Ini>) -> Combat {
        Combat::of(ini, self.game.clone()).with_mods(self.mods.clone())
    }
}

impl Layers {
    pub fn new(base: Base, all: Vec<Layer>) -> Self {
        Self {
            original: base.original.clone().map(|ini| base.load(ini)),
            history: History::new(all.iter().map(|layer| &*layer.patch)),
            base,
            all,
        }
    }

    pub fn original_section(&self, id: SectionId) -> Option<&Section> {
        self.original.as_ref()?.section(id)
    }

    pub fn mod_name(&self, layer: usize) -> String {
        visible(&self.all[layer].name, 60)
    }

    /// A stack has such a mod only to show what that one would do.
    pub fn inactive(&self) -> Option<usize> {
        self.all
            .iter()
            .position(|layer| matches!(layer.listed, Listed::Off | Listed::NotYet))
    }

    /// The first patch that makes the manager rewrite COMBAT.INI.
    pub fn first_for_combat(&self) -> Option<usize> {
        let is_for_combat = |layer: &Layer| !layer.patch.parts.is_empty();
        self.all.iter().position(is_for_combat)
    }

    pub fn place_of(&self, setting: &Setting) -> Place {
        let file = &self.all[setting.layer].patch.file;
        file.place(setting.entry.span())
    }

    pub fn value_of(&self, setting: &Setting) -> String {
        shown_value(&self.all[setting.layer].patch.file[setting.entry.value])
    }

    /// Whether two settings give the game the same value.
    pub fn agree(&self, field: &Field, a: &Setting, b: &Setting) -> bool {
        match field.value {
            ValueKind::Label => self.value_of(a).eq_ignore_ascii_case(&self.value_of(b)),
            _ => a.entry.number == b.entry.number,
        }
    }
}

pub fn shown_value(value: &str) -> String {
    if value.is_empty() {
        "an empty value".into()
    } else {
        visible(value, 20)
    }
}

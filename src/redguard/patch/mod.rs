//! Mods as they ship: patches named `INI Changes.txt`, which a mod manager lays over the original.
//!
//! `manager` does the same here. The usual analysis runs on the result, and its answers are mapped back to the patch.

mod checks;
mod edits;
mod export;
mod features;
mod format;
mod history;
mod manager;
mod merged;
mod mod_list;
mod syntax;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use export::export;
pub use features::Patch;
use history::History;
use manager::{Loss, Manager};
use merged::LineMap;
pub use mod_list::{ModList, Mods, game_path};
pub use syntax::PatchFile;

use super::Combat;
use super::game::{GameData, Lines};
use super::syntax::Ini;
use crate::text::{Place, Source, Span};

/// What the patches are laid over.
#[derive(Default)]
pub struct Base {
    /// Without it, a patch is only a fragment.
    pub original: Option<Arc<Ini>>,
    pub game: Arc<GameData>,
    /// The voice lines that mods add to ENGLISH.RTX or change there.
    pub mod_lines: Arc<Lines>,
}

/// One mod's patch.
pub struct Layer {
    /// The name of the mod's folder.
    pub name: String,
    pub patch: PatchFile,
    /// Whether `Mod List.txt` turns it on.
    pub is_enabled: bool,
}

/// The original with patches over it, of which some are the subject.
pub struct Stack {
    /// The patch or the list that it is the result of.
    path: PathBuf,
    original: Option<Arc<Ini>>,
    /// In the order of applying. Those after `own` aren't applied, and only count for conflicts.
    layers: Vec<Layer>,
    own: Range<usize>,
    /// The original with the layers before `own`.
    before: Applied,
    /// With `own` as well.
    after: Applied,
    /// What the manager loses while it applies `own`.
    losses: Vec<Loss>,
    history: History,
}

/// A COMBAT.INI as the manager writes it.
struct Applied {
    combat: Combat,
    map: LineMap,
}

impl Stack {
    /// What to do if [`Self::has_original`] is false.
    pub const WHERE_THE_ORIGINAL_GOES: &str = "It belongs in the game's `backup` folder. \
        Check `gamePath` in the mod manager's Settings.txt, or set `game-dir` in combat-ls.toml to the game's folder";

    fn new(path: &Path, base: Base, layers: Vec<Layer>, own: Range<usize>) -> Self {
        let mut manager = Manager::new(base.original.as_ref().map(|ini| ini.file.clone()));
        for layer in &layers[..own.start] {
            manager.apply(&layer.patch);
        }
        let before = Applied::new(&manager, path, &base);
        manager.take_losses();
        for layer in &layers[own.clone()] {
            manager.apply(&layer.patch);
        }
        Self {
            path: path.into(),
            after: Applied::new(&manager, path, &base),
            losses: manager.take_losses(),
            history: History::new(&layers),
            original: base.original,
            layers,
            own,
            before,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the game gets.
    pub fn combat(&self) -> &Combat {
        &self.after.combat
    }

    pub fn has_original(&self) -> bool {
        self.original.is_some()
    }

    /// Where text of [`Self::combat`] comes from, in a patch or in the original.
    pub fn origin(&self, span: Span) -> Option<Place> {
        self.after.map.origin(span)
    }

    /// The names of the mods that are applied, in order.
    pub fn applied_mods(&self) -> impl Iterator<Item = &str> {
        self.layers[..self.own.end].iter().map(|layer| &*layer.name)
    }

    pub fn has_several_mods(&self) -> bool {
        self.own.end > 1
    }

    fn own_layers(&self) -> &[Layer] {
        &self.layers[self.own.clone()]
    }

    fn layer_of(&self, file: &Source) -> Option<usize> {
        self.history.layer_of(file)
    }

    fn is_own(&self, place: &Place) -> bool {
        self.layer_of(&place.file)
            .is_some_and(|layer| self.own.contains(&layer))
    }

    /// Like [`Self::origin`], but only within the subject.
    fn own_origin(&self, span: Span) -> Option<Place> {
        self.origin(span).filter(|place| self.is_own(place))
    }
}

impl Applied {
    fn new(manager: &Manager, path: &Path, base: &Base) -> Self {
        let (ini, map) = match &base.original {
            Some(original) if !manager.is_rewritten() => {
                (original.clone(), LineMap::copy_of(&original.file))
            }
            _ => {
                let (text, map) = manager.write();
                (Arc::new(Ini::parse(Source::new(path, text))), map)
            }
        };
        let mut combat = Combat::of(ini, base.game.clone()).with_lines(base.mod_lines.clone());
        combat.is_fragment = base.original.is_none();
        Self { combat, map }
    }
}

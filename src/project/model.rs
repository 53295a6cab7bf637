//! Loads the model of a unit: what the game makes of its files.

use std::sync::Arc;

use super::gothic::{compiled_project, listed_project, unlisted_project};
use super::redguard::{load_combat, load_mods, load_patch};
use super::settings::{Settings, derive_under};
use super::unit_files::UnitFiles;
use super::unit_id::UnitId;
use crate::db::Snapshot;
use crate::gothic::Project;
use crate::ide::Analysis;
use crate::redguard::Combat;
use crate::redguard::patch::{Mods, Patch, Stack};

pub enum Model {
    Combat(Arc<Combat>),
    Patch(Arc<Patch>),
    Mods(Arc<Mods>),
    /// It asks the snapshot for its NPCs when they are wanted. So its parts are derived, and not the whole.
    Fight(Box<Project>),
    /// A settings file, or one that couldn't be read.
    None,
}

pub fn load_model(snapshot: &Snapshot, id: &UnitId, settings: &Settings) -> (Model, UnitFiles) {
    let mut files = UnitFiles::default();
    let project = match id {
        UnitId::Combat(_) => return derived(snapshot, id, settings, load_combat, Model::Combat),
        UnitId::Patch(_) => return derived(snapshot, id, settings, load_patch, Model::Patch),
        UnitId::Mods(_) => return derived(snapshot, id, settings, load_mods, Model::Mods),
        UnitId::Settings(_) => None,
        UnitId::Fight(list) => Some(listed_project(snapshot, list, settings, &mut files)),
        UnitId::Stray { list, script } => Some(unlisted_project(
            snapshot,
            Some(list),
            script,
            settings,
            &mut files,
        )),
        UnitId::Lone(script) => Some(unlisted_project(
            snapshot, None, script, settings, &mut files,
        )),
        UnitId::Compiled(path) => compiled_project(snapshot, path, settings, &mut files),
    };
    let model = project.map_or(Model::None, |project| Model::Fight(Box::new(project)));
    (model, files)
}

fn derived<T: Send + Sync + 'static>(
    snapshot: &Snapshot,
    id: &UnitId,
    settings: &Settings,
    load: fn(&Snapshot, &std::path::Path, &Settings, &mut UnitFiles) -> Option<T>,
    into_model: fn(Arc<T>) -> Model,
) -> (Model, UnitFiles) {
    let loaded = derive_under(snapshot, &[id.root()], settings, |snapshot| {
        let mut files = UnitFiles::default();
        let model = load(snapshot, id.root(), settings, &mut files);
        (model.map(Arc::new), files)
    });
    let (model, files) = (*loaded).clone();
    (model.map_or(Model::None, into_model), files)
}

impl Model {
    /// A COMBAT.INI, or what patches make of one.
    pub fn combat(&self) -> Option<&Combat> {
        match self {
            Self::Combat(combat) => Some(combat),
            _ => self.stack().map(Stack::combat),
        }
    }

    pub fn stack(&self) -> Option<&Stack> {
        match self {
            Self::Patch(patch) => Some(patch.result()),
            Self::Mods(mods) => Some(mods.result()),
            _ => None,
        }
    }

    /// A sentence, if a Redguard mod changes maps.
    pub fn about_map_changes(&self) -> Option<String> {
        let combat = match self {
            Self::Patch(patch) => return patch.about_map_changes(),
            Self::Mods(mods) => return mods.about_map_changes(),
            _ => self.combat()?,
        };
        combat.mods.about_map_changes()
    }

    pub fn project(&self) -> Option<&Project> {
        match self {
            Self::Fight(project) => Some(project),
            _ => None,
        }
    }

    pub fn analysis(&self) -> Option<&dyn Analysis> {
        match self {
            Self::Combat(combat) => Some(&**combat),
            Self::Patch(patch) => Some(&**patch),
            Self::Mods(mods) => Some(&**mods),
            Self::Fight(project) => Some(&**project),
            Self::None => None,
        }
    }
}

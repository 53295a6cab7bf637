//! The files that a model is made from.

use std::path::Path;

use crate::daedalus::SrcList;
use crate::gothic::Project;
use crate::project::model::Model;
use crate::project::unit::Unit;
use crate::redguard::patch::Mods;

pub fn files_of(unit: &Unit) -> Vec<&Path> {
    let mut paths = lists_of(unit);
    match unit.model.project() {
        Some(project) => paths.extend(tactics_of(project).chain(content_of(project))),
        None => paths.extend(combat_files_of(unit)),
    }
    paths
}

pub fn tactics_of(project: &Project) -> impl Iterator<Item = &Path> {
    project.symbols.scripts.iter().map(|it| &*it.file.path)
}

pub fn content_of(project: &Project) -> impl Iterator<Item = &Path> {
    let scripts = project.content.scripts().map(|(_, it)| &*it.file.path);
    scripts.chain(project.models.paths())
}

pub fn combat_files_of(unit: &Unit) -> Vec<&Path> {
    match unit.model.stack() {
        Some(stack) => stack.files().collect(),
        None => vec![unit.id().root()],
    }
}

pub fn src_lists(project: &Project) -> impl Iterator<Item = &SrcList> {
    let lists = project.lists.iter().chain(&project.content.listing.lists);
    lists.map(|list| &**list)
}

pub fn lists_of(unit: &Unit) -> Vec<&Path> {
    match &unit.model {
        Model::Fight(project) => src_lists(project).map(|it| &*it.file.path).collect(),
        Model::Mods(mods) => vec![&mods.list.file.path],
        _ => Vec::new(),
    }
}

pub fn turned_on(mods: &Mods) -> impl Iterator<Item = &Path> {
    let lines = mods.list.mods.iter().filter(|line| line.is_enabled);
    lines.filter_map(|line| line.folder.as_deref())
}

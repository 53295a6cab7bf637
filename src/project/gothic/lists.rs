//! Which `.src` files make up a Gothic project: a mod's sources, its content alone, a Ninja patch or a Union plugin.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::install::installed_game;
use crate::db::Snapshot;
use crate::gothic::schema::Game;
use crate::project::names::{
    AUTORUN_FOLDER, CONTENT_LIST, FIGHT_LIST, NINJA_FOLDER, NINJA_VERSIONS, PLUGIN_ROOT,
};
use crate::text::{PathKey, is_named};

#[derive(Clone, Default)]
pub struct Lists {
    /// The one of the two that stands for the project.
    pub root: PathBuf,
    pub fight: Option<PathBuf>,
    pub content: Option<PathBuf>,
    pub is_patch: bool,
    /// A patch's lists name their game.
    pub game: Option<Game>,
}

/// The projects in a folder and above it, the nearest first.
pub struct ProjectsAbove(pub Vec<Lists>);

pub fn projects_above(snapshot: &Snapshot, folder: &Path) -> Arc<ProjectsAbove> {
    snapshot.derive(&[folder], |snapshot| {
        let mut projects = projects_in(snapshot, folder);
        if let Some(parent) = folder.parent() {
            projects.extend_from_slice(&projects_above(snapshot, parent).0);
        }
        // A script that a list reaches belongs to that list, whatever its folder is called.
        projects.sort_by_key(|lists| is_named(&lists.root, PLUGIN_ROOT));
        ProjectsAbove(projects)
    })
}

pub(super) fn lists_of(snapshot: &Snapshot, root: &Path) -> Lists {
    let projects = projects_above(snapshot, root.parent().unwrap_or(root));
    let found = projects
        .0
        .iter()
        .find(|lists| PathKey::new(&lists.root) == PathKey::new(root));
    // Its file has just gone, or has a twin in another letter case.
    found.cloned().unwrap_or_else(|| Lists {
        root: root.into(),
        fight: Some(root.into()),
        ..Lists::default()
    })
}

fn projects_in(snapshot: &Snapshot, folder: &Path) -> Vec<Lists> {
    let plain = snapshot.find(folder, FIGHT_LIST);
    let mut projects = Vec::new();
    for (version, game) in NINJA_VERSIONS {
        let fight = snapshot.find(folder, &format!("Fight_{version}.src"));
        let content = snapshot.find(folder, &format!("Content_{version}.src"));
        if let Some(root) = fight.clone().or(content.clone()) {
            let fight = fight.or(plain.clone());
            projects.push(Lists {
                root,
                fight,
                content,
                is_patch: true,
                game: Some(game),
            });
        }
    }
    if projects.len() > 1 {
        let game = installed_game(snapshot, &projects[0].root);
        projects.sort_by_key(|lists| game.is_some() && lists.game != game);
    }
    if plain.is_some() && projects.iter().any(|lists| lists.fight == plain) {
        return projects;
    }
    let is_patch = !projects.is_empty()
        || folder
            .parent()
            .is_some_and(|above| is_named(above, NINJA_FOLDER));
    let content = snapshot.find(folder, CONTENT_LIST);
    if let Some(root) = plain.clone().or(content.clone()) {
        let is_patch = is_patch && content.is_none();
        projects.push(Lists {
            root,
            fight: plain,
            content,
            is_patch,
            game: None,
        });
    } else if projects.is_empty() && is_named(folder, AUTORUN_FOLDER) {
        projects.push(Lists {
            root: folder.join(PLUGIN_ROOT),
            content: Some(folder.join(PLUGIN_ROOT)),
            is_patch: true,
            ..Lists::default()
        });
    }
    projects
}

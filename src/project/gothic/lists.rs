//! Which `.src` files make up a Gothic project: a mod's sources, its content alone, or a Ninja patch.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::install::installed_game;
use crate::db::Snapshot;
use crate::gothic::schema::Game;
use crate::project::names::{CONTENT_LIST, FIGHT_LIST, NINJA_FOLDER};
use crate::text::{PathKey, is_named};

/// A patch has lists for each version of the games. A script that several list belongs to the installed game's,
/// and else to the first here.
const NINJA_VERSIONS: [(&str, Game); 4] = [
    ("G2", Game::Gothic2),
    ("G130", Game::Gothic2),
    ("G1", Game::Gothic1),
    ("G112", Game::Gothic1),
];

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
    }
    projects
}

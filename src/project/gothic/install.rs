//! Finds the game that a mod runs on: the one that `game-dir` names, and the one that it lies in.

use std::path::Path;

use super::compiled::{read_content, read_fight_ai};
use super::game_files::{GameFiles, game_files, is_game_folder};
use crate::db::Snapshot;
use crate::gothic::engine::guess_game;
use crate::gothic::schema::Game;
use crate::project::settings::{Settings, settings_for};

/// For the mod that the file `root` stands for. An install of another game than the `wanted` one is passed over.
pub fn game_around(
    snapshot: &Snapshot,
    root: &Path,
    wanted: Option<Game>,
    settings: &Settings,
) -> GameFiles {
    let mut files = GameFiles::default();
    let mut add = |found: &GameFiles| {
        if wanted.is_none() || game_of(snapshot, found).is_none_or(|game| Some(game) == wanted) {
            files.lay_over(found);
        }
    };
    if let Some(scripts) = root.ancestors().nth(2) {
        add(&GameFiles::in_scripts(snapshot, scripts));
    }
    if let Some(game) = &settings.game_dir {
        add(&game_files(snapshot, game));
    }
    let above_game_dir = settings
        .game_dir
        .iter()
        .flat_map(|game| game.ancestors().skip(1));
    for folder in above_game_dir.chain(root.ancestors().skip(1)) {
        if is_game_folder(snapshot, folder) {
            add(&game_files(snapshot, folder));
        }
    }
    // A mod's own sources may lie where the game's would.
    let own_folder = root.parent().map(|folder| snapshot.real_path(folder));
    files
        .sources
        .retain(|list| list.parent().map(|folder| snapshot.real_path(folder)) != own_folder);
    files
}

/// Which Gothic the settings name for a mod, or else which is installed for it.
pub fn installed_game(snapshot: &Snapshot, root: &Path) -> Option<Game> {
    let settings = settings_for(snapshot, root);
    settings
        .game
        .or_else(|| game_of(snapshot, &game_around(snapshot, root, None, &settings)))
}

fn game_of(snapshot: &Snapshot, files: &GameFiles) -> Option<Game> {
    if let Some(Ok(script)) = files
        .fight_ai
        .as_ref()
        .map(|path| read_fight_ai(snapshot, path))
    {
        return guess_game(|name| {
            script
                .declarations
                .iter()
                .any(|declaration| declaration.name.key == name)
        });
    }
    read_content(snapshot, files.content.as_ref()?)
        .ok()?
        .guess_game()
}

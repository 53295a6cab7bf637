//! Lays a mod over the game that it runs on: the one that `game-dir` names, and the one that it lies in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::layers::{GameFiles, Layer, installed_layers, is_game_folder, layers_in_scripts};
use super::left_out::{OTHER_GAME, autorun_scripts, patches_in_archives, why_no_gothic_in};
use super::models::own_models;
use super::released::add_released_mod;
use super::which_game::{game_of, game_of_sources};
use crate::db::Snapshot;
use crate::gothic::ModIni;
use crate::gothic::schema::Game;
use crate::project::names::{is_source_root, ninja_version};
use crate::project::settings::settings_for;

/// The game's files for the mod that `root` stands for. A released mod's own are among them.
pub fn game_files(snapshot: &Snapshot, root: &Path) -> Arc<GameFiles> {
    snapshot.derive(&[root], |snapshot| {
        let games = game_folders(snapshot, root);
        let mut installs = installs(snapshot, root, &games);
        let (mut files, note) = if is_source_root(root) {
            let is_other = remove_other_game(snapshot, root, &mut installs);
            let files = GameFiles::of(snapshot, &installs.concat(), &ModIni::default());
            let note = (is_other && ninja_version(root).is_none()).then(|| OTHER_GAME.into());
            (files, note)
        } else {
            let files = add_released_mod(snapshot, root, installs.concat(), &games);
            let note = patches_in_archives(snapshot, &files);
            (files, note)
        };
        let named = settings_for(snapshot, root).game_dir.clone();
        let no_game = named.and_then(|named| why_no_gothic_in(snapshot, &named));
        let plugins = autorun_scripts(snapshot, &files, &games, root);
        let notes = [no_game, note, plugins].into_iter().flatten();
        files.left_out.extend(notes);
        files
    })
}

/// One `game-dir` in an editor serves all its mods, also those for the other Gothic. Tells whether that is so here.
fn remove_other_game(snapshot: &Snapshot, root: &Path, installs: &mut Vec<Vec<Layer>>) -> bool {
    let of_patch = ninja_version(root).map(|(_, game)| game);
    let named = of_patch.or(settings_for(snapshot, root).game);
    let wanted = || named.or_else(|| game_of_sources(snapshot, root));
    let before = installs.len();
    installs.retain(|install| {
        game_of(snapshot, install).is_none_or(|game| wanted().is_none_or(|wanted| wanted == game))
    });
    installs.len() < before
}

/// Which Gothic the settings name for a mod, or else which is installed for it.
pub fn installed_game(snapshot: &Snapshot, root: &Path) -> Option<Game> {
    settings_for(snapshot, root).game.or_else(|| {
        let installs = installs(snapshot, root, &game_folders(snapshot, root));
        game_of(snapshot, &installs.concat())
    })
}

/// The one that counts comes first.
fn game_folders(snapshot: &Snapshot, root: &Path) -> Vec<PathBuf> {
    let named = settings_for(snapshot, root).game_dir.clone();
    let starts = named.as_deref().into_iter().chain([root]);
    let mut games = Vec::from_iter(named.clone());
    for folder in starts.flat_map(|path| path.ancestors().skip(1)) {
        if is_game_folder(snapshot, folder) && !games.iter().any(|game| game == folder) {
            games.push(folder.into());
        }
    }
    games
}

/// The layers beside the mod's sources, and then those of each game.
fn installs(snapshot: &Snapshot, root: &Path, games: &[PathBuf]) -> Vec<Vec<Layer>> {
    let mut installs = Vec::from_iter(games.iter().map(|game| installed_layers(snapshot, game)));
    let place = snapshot.archive_around(root).unwrap_or(root);
    let scripts = place.ancestors().nth(2);
    let mut beside = scripts.map_or(Vec::new(), |it| layers_in_scripts(snapshot, it));
    beside.extend(own_models(snapshot, root).map(Layer::Models));
    // In a game's own folder they are loose files, over which its archives win.
    for packed in installs
        .iter()
        .filter(|it| it.iter().any(Layer::is_archive))
    {
        beside.retain(|layer| !packed.contains(layer));
    }
    installs.insert(0, beside);
    // A mod's own sources may lie where the game's would.
    let real_folder = |file: &Path| file.parent().map(|folder| snapshot.real_path(folder));
    let is_own =
        |it: &Layer| matches!(it, Layer::Sources(list) if real_folder(list) == real_folder(root));
    for install in &mut installs {
        install.retain(|layer| !is_own(layer));
    }
    installs
}

//! Finds the game that a mod runs on: the one that `game-dir` names, and the one that it lies in.

use std::path::Path;
use std::sync::Arc;

use super::compiled::{read_content, read_fight_ai};
use super::game_files::{GameFiles, game_files, is_game_folder};
use super::saved_script::saved_script;
use crate::db::Snapshot;
use crate::gothic::content::ContentScript;
use crate::gothic::engine::guess_game;
use crate::gothic::schema::Game;
use crate::ide::words::visible;
use crate::project::names::{CONTENT_LIST, FIGHT_LIST};
use crate::project::settings::{Settings, settings_for};
use crate::project::src_walk::layout_of;

/// How many of a mod's first scripts are asked which Gothic it is for. The classes come before all that uses them.
const FIRST_SCRIPTS: usize = 20;

/// For the mod that the file `root` stands for. An install of another game than the `wanted` one is passed over.
pub fn game_around(
    snapshot: &Snapshot,
    root: &Path,
    wanted: Option<Game>,
    settings: &Settings,
) -> GameFiles {
    let mut files = GameFiles::default();
    for found in installs_around(snapshot, root, settings) {
        if wanted.is_none() || game_of(snapshot, &found).is_none_or(|game| Some(game) == wanted) {
            files.lay_over(&found);
        }
    }
    if let Some(named) = &settings.game_dir {
        files.left_out.extend(why_no_gothic_in(snapshot, named));
    }
    files
}

/// What is wrong with the folder that `game-dir` names, and the cure.
pub fn why_no_gothic_in(snapshot: &Snapshot, named: &Path) -> Option<String> {
    let mut above = named.ancestors().skip(1);
    let problem = if !snapshot.is_folder(named) {
        "there is no such folder"
    } else if game_files(snapshot, named).is_empty()
        && !above.any(|folder| is_game_folder(snapshot, folder))
    {
        "the game's files aren't in it"
    } else {
        return None;
    };
    Some(format!(
        "The game's folder (`game-dir`) is set to {}, but {problem}. Name the folder in which the game is installed.",
        visible(&named.to_string_lossy(), 260)
    ))
}

/// [`game_around`] for a list of sources. One `game-dir` in an editor serves all its mods, also those for the other Gothic.
pub fn game_below(snapshot: &Snapshot, list: &Path, patch_game: Option<Game>) -> GameFiles {
    let settings = settings_for(snapshot, list);
    let any = game_around(snapshot, list, patch_game, &settings);
    if patch_game.is_some()
        || (any.models.is_empty() && any.sources.is_empty() && any.content.is_none())
    {
        return any;
    }
    let wanted = settings.game.or_else(|| game_of_sources(snapshot, list));
    let mut files = game_around(snapshot, list, wanted, &settings);
    if files.models != any.models || files.content != any.content {
        files.left_out.push(OTHER_GAME.into());
    }
    files
}

const OTHER_GAME: &str = "The installed game isn't the Gothic that this mod is for, so its scripts and models aren't used. \
    Set `game-dir` or `game` in combat-ls.toml.";

/// The one that counts comes first.
fn installs_around(snapshot: &Snapshot, root: &Path, settings: &Settings) -> Vec<GameFiles> {
    let mut installs = Vec::new();
    if let Some(scripts) = root.ancestors().nth(2) {
        installs.push(GameFiles::in_scripts(snapshot, scripts));
    }
    let named = settings.game_dir.as_deref();
    let above = named
        .into_iter()
        .chain([root])
        .flat_map(|path| path.ancestors().skip(1));
    for folder in named
        .into_iter()
        .chain(above.filter(|folder| is_game_folder(snapshot, folder)))
    {
        installs.push(GameFiles::clone(&game_files(snapshot, folder)));
    }
    // A mod's own sources may lie where the game's would.
    let real_folder = |file: &Path| file.parent().map(|folder| snapshot.real_path(folder));
    for install in &mut installs {
        install
            .sources
            .retain(|list| real_folder(list) != real_folder(root));
    }
    installs
}

/// By the moves or the class of NPCs that the lists in the folder of `list` start with, as they are saved.
fn game_of_sources(snapshot: &Snapshot, list: &Path) -> Option<Game> {
    let first_scripts = |name: &str| {
        let list = list.parent().and_then(|folder| snapshot.find(folder, name));
        let layout = list
            .map(|list| layout_of(snapshot, &list))
            .unwrap_or_default();
        let paths = layout.scripts.iter().take(FIRST_SCRIPTS);
        Vec::from_iter(paths.filter_map(|path| saved_script(snapshot, path).ok()))
    };
    let by_moves = |script: &Arc<ContentScript>| {
        guess_game(|name| script.declarations.iter().any(|head| head.key == name))
    };
    let by_class = || {
        first_scripts(CONTENT_LIST)
            .iter()
            .find_map(|script| script.guess_game())
    };
    first_scripts(FIGHT_LIST)
        .iter()
        .find_map(by_moves)
        .or_else(by_class)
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
                .any(|declaration| declaration.key == name)
        });
    }
    match &files.content {
        Some(path) => read_content(snapshot, path).ok()?.guess_game(),
        None => game_of_sources(snapshot, files.sources.first()?),
    }
}

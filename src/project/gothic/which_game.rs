//! Tells the two Gothic games apart by their scripts.

use std::path::Path;

use super::compiled::{read_content, read_fight_ai};
use super::layers::{GameFiles, Layer};
use super::saved_script::saved_script;
use crate::db::Snapshot;
use crate::gothic::ModIni;
use crate::gothic::engine::guess_game;
use crate::gothic::schema::Game;
use crate::project::names::{CONTENT_LIST, FIGHT_LIST};
use crate::project::src_walk::layout_of;

/// How many of a mod's first scripts are asked. The classes come before all that uses them.
const FIRST_SCRIPTS: usize = 20;

pub fn game_of(snapshot: &Snapshot, layers: &[Layer]) -> Option<Game> {
    let files = GameFiles::of(snapshot, layers, &ModIni::default());
    if let Some(Ok(script)) = files.fight_ai.map(|path| read_fight_ai(snapshot, &path)) {
        return guess_game(|name| script.declarations.iter().any(|it| it.key == name));
    }
    match &files.content {
        Some(path) => read_content(snapshot, path).ok()?.guess_game(),
        None => game_of_sources(snapshot, files.sources.first()?),
    }
}

/// By the moves or the class of NPCs that the lists in the folder of `list` start with, as they are saved.
pub fn game_of_sources(snapshot: &Snapshot, list: &Path) -> Option<Game> {
    let first_scripts = |name: &str| {
        let list = list.parent().and_then(|folder| snapshot.find(folder, name));
        let layout = list.map(|it| layout_of(snapshot, &it)).unwrap_or_default();
        let paths = layout.scripts.iter().take(FIRST_SCRIPTS);
        Vec::from_iter(paths.filter_map(|path| saved_script(snapshot, path).ok()))
    };
    let by_moves = first_scripts(FIGHT_LIST)
        .iter()
        .find_map(|script| guess_game(|name| script.declarations.iter().any(|it| it.key == name)));
    by_moves.or_else(|| {
        first_scripts(CONTENT_LIST)
            .iter()
            .find_map(|it| it.guess_game())
    })
}

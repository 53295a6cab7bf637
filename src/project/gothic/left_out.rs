//! Sentences on what an installed game loads and we don't, or the other way round.

use std::path::{Path, PathBuf};

use super::layers::{GameFiles, Layer, descend, installed_layers, is_game_folder};
use crate::db::Snapshot;
use crate::gothic::name_with_archive;
use crate::ide::words::{short_list, visible};
use crate::project::names::{AUTORUN_FOLDER, NINJA_FOLDER, is_script_or_list};
use crate::text::{has_extension, is_named};

pub const OTHER_GAME: &str = "The installed game isn't the Gothic that this mod is for, so its scripts and models aren't used. \
    Set `game-dir` or `game` in combat-ls.toml.";

/// What is wrong with the folder that `game-dir` names, and the cure.
pub fn why_no_gothic_in(snapshot: &Snapshot, named: &Path) -> Option<String> {
    let mut above = named.ancestors().skip(1);
    let problem = if !snapshot.is_folder(named) {
        "there is no such folder"
    } else if installed_layers(snapshot, named).is_empty()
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

/// Those that Union loads in one of the `games` or from an archive, but for the plugin `root` itself.
pub fn autorun_scripts(
    snapshot: &Snapshot,
    files: &GameFiles,
    games: &[PathBuf],
    root: &Path,
) -> Option<String> {
    let mut paths = packed_below(snapshot, files, AUTORUN_FOLDER);
    for game in games {
        if let Some(folder) = descend(snapshot, game, &["System", AUTORUN_FOLDER]) {
            paths.extend(
                snapshot
                    .list(&folder)
                    .entries
                    .iter()
                    .map(|it| it.path.clone()),
            );
        }
    }
    let is_own = |path: &Path| {
        root.parent()
            .is_some_and(|own| is_named(own, AUTORUN_FOLDER) && path.starts_with(own))
    };
    paths.retain(|path| is_script_or_list(path) && !is_own(path));
    let names = short_list(paths.iter().map(|path| name_with_archive(path)));
    (!names.is_empty()).then(|| {
        format!("The scripts in the game's System/Autorun weren't read: {names}. With Union, they may change NPCs.")
    })
}

pub fn patches_in_archives(snapshot: &Snapshot, files: &GameFiles) -> Option<String> {
    let files = packed_below(snapshot, files, NINJA_FOLDER);
    let parts = files
        .iter()
        .filter(|it| has_extension(it, "src") || has_extension(it, "mds"));
    let mut archives = Vec::from_iter(parts.filter_map(|it| snapshot.archive_around(it)));
    archives.dedup();
    let names = short_list(archives.into_iter().map(name_with_archive));
    (!names.is_empty()).then(|| {
        format!("The Ninja patches in {names} weren't read. Name such an archive to see its patch.")
    })
}

/// If one of the `given` archives has the file `name`, which the game takes from `found`.
pub fn overruled(
    snapshot: &Snapshot,
    given: &[PathBuf],
    name: &str,
    found: &Path,
) -> Option<String> {
    let has_it = |path: &&PathBuf| {
        Layer::Archive((*path).clone())
            .find(snapshot, name)
            .is_some()
    };
    let is_the_mods = given.iter().any(|path| found.starts_with(path));
    let own = name_with_archive(given.iter().find(has_it).filter(|_| !is_the_mods)?);
    let found = name_with_archive(found);
    Some(format!(
        "The game takes {found}, since that archive is later than {own}."
    ))
}

/// The scripts, lists and models that archives have below a folder of this name.
fn packed_below(snapshot: &Snapshot, files: &GameFiles, folder: &str) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for path in &files.models {
        if snapshot.archive_around(path) == Some(path)
            && let Ok(archive) = snapshot.archive(path)
        {
            let is_text = |name: &str| [".D", ".SRC", ".MDS"].iter().any(|it| name.ends_with(it));
            let is_below = |file: &PathBuf| {
                let mut above = file.ancestors().take_while(|it| it != path);
                above.any(|it| is_named(it, folder))
            };
            paths.extend(
                archive
                    .search(usize::MAX, is_text)
                    .into_iter()
                    .filter(is_below),
            );
        }
    }
    paths
}

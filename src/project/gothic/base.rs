//! Finds what a mod lies over: the game's compiled tactics, and for a patch also the game's content scripts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::lists::Lists;
use crate::db::Snapshot;
use crate::gothic::engine::guess_game;
use crate::gothic::{FightScript, compiled};
use crate::project::names::{COMPILED_FILE, CONTENT_LIST};
use crate::project::settings::Settings;
use crate::vfs::Unreadable;

/// From the game's folder down to its `FIGHT.DAT`.
const COMPILED_FOLDER: [&str; 4] = ["_work", "Data", "Scripts", "_compiled"];

pub type Compiled = Result<Arc<FightScript>, Unreadable>;

pub(super) fn read_compiled(snapshot: &Snapshot, path: &Path) -> Compiled {
    snapshot.load(path, |files| {
        compiled::read(path, &files.bytes(path)?)
            .map(Arc::new)
            .map_err(Unreadable::Damaged)
    })
}

/// The `FIGHT.DAT` that a mod runs on. One of another game than a patch is for is passed over.
pub(super) fn base_file(
    snapshot: &Snapshot,
    lists: &Lists,
    settings: &Settings,
) -> Option<PathBuf> {
    let mut files = Vec::new();
    let above = lists.root.parent()?.parent();
    files.extend(above.and_then(|folder| compiled_below(snapshot, folder, &COMPILED_FOLDER[3..])));
    files.extend(
        settings
            .game_dir
            .as_deref()
            .and_then(|game| compiled_in_game(snapshot, game)),
    );
    // A patch is installed as Ninja/NAME in the game's folder.
    if lists.is_patch
        && let Some(game) = above.and_then(Path::parent)
    {
        files.extend(compiled_in_game(snapshot, game));
    }
    files
        .into_iter()
        .find(|path| match (lists.game, read_compiled(snapshot, path)) {
            (Some(game), Ok(script)) => {
                let is_declared = |name: &str| {
                    script
                        .declarations
                        .iter()
                        .any(|declaration| declaration.name.key == name)
                };
                guess_game(is_declared).is_none_or(|guess| guess == game)
            }
            _ => true,
        })
}

/// `game` may also be any folder on the way down.
fn compiled_in_game(snapshot: &Snapshot, game: &Path) -> Option<PathBuf> {
    (0..=COMPILED_FOLDER.len())
        .find_map(|skipped| compiled_below(snapshot, game, &COMPILED_FOLDER[skipped..]))
}

fn compiled_below(snapshot: &Snapshot, folder: &Path, steps: &[&str]) -> Option<PathBuf> {
    let folder = steps.iter().try_fold(folder.to_owned(), |folder, step| {
        snapshot.find(&folder, step)
    })?;
    snapshot.find(&folder, COMPILED_FILE)
}

/// The game's `Gothic.src`, if its sources are installed beside its compiled files.
pub(super) fn base_content(snapshot: &Snapshot, base_file: &Path) -> Option<PathBuf> {
    let folder = snapshot.find(base_file.parent()?.parent()?, "Content")?;
    snapshot.find(&folder, CONTENT_LIST)
}

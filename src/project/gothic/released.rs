//! A mod as players get it: a `GOTHIC.DAT`, an archive, or the `.ini` in `System` that names its files.

use std::path::{Path, PathBuf};

use super::layers::{GameFiles, Layer, descend};
use super::left_out::overruled;
use crate::db::Snapshot;
use crate::gothic::{COMPILED_CONTENT, COMPILED_FIGHT_AI, ModIni};
use crate::project::names::DATA_FOLDER;
use crate::project::text::read_text;
use crate::text::{has_extension, is_named};
use crate::vfs::Unreadable;

/// Puts the mod that `root` stands for among the `layers` of the `games` around it.
pub fn add_released_mod(
    snapshot: &Snapshot,
    root: &Path,
    mut layers: Vec<Layer>,
    games: &[PathBuf],
) -> GameFiles {
    if has_extension(root, "dat") {
        return with_compiled(snapshot, root, layers);
    }
    let (given, ini) = match mod_ini(snapshot, root) {
        Some(ini) => (archives_named_in(snapshot, root, &ini), ini),
        None => {
            let ini = games.iter().find_map(|game| ini_for(snapshot, game, root));
            (vec![root.to_owned()], ini.unwrap_or_default())
        }
    };
    for path in &given {
        let own = Layer::Archive(path.clone());
        layers.retain(|other| *other != own);
        // A `.vdf` that is asked for by itself is looked into, whatever is later.
        let wins = |it: &Layer| it.is_archive() && it.order(snapshot) < own.order(snapshot);
        let last_winner = layers.iter().rposition(wins);
        let last_winner = last_winner.filter(|_| !has_extension(root, "vdf"));
        layers.insert(last_winner.map_or(0, |last| last + 1), own);
    }
    let mut files = GameFiles::of(snapshot, &layers, &ini);
    let (content, fight_ai) = (files.content.clone(), files.fight_ai.clone());
    for (name, found) in [(&ini.content, content), (&ini.fight_ai, fight_ai)] {
        if let Some(found) = found {
            let note = overruled(snapshot, &given, name, &found);
            files.left_out.extend(note);
        } else if name != COMPILED_CONTENT && name != COMPILED_FIGHT_AI {
            let why = format!("runs {name}, which is neither in its archives nor in the game");
            let lost = (root.into(), Unreadable::Damaged(why));
            files.unreadable.push(lost);
        }
    }
    GameFiles { given, ..files }
}

/// With the `FIGHT.DAT` beside it. In an archive, the order of the game's archives tells which goes with it.
fn with_compiled(snapshot: &Snapshot, content: &Path, mut layers: Vec<Layer>) -> GameFiles {
    if let (Some(folder), None) = (content.parent(), snapshot.archive_around(content)) {
        layers.insert(0, Layer::Compiled(folder.into()));
    }
    let mut files = GameFiles::of(snapshot, &layers, &ModIni::default());
    files.content = Some(content.into());
    files.given = Vec::from_iter(files.content.iter().chain(&files.fight_ai).cloned());
    files
}

pub fn mod_ini(snapshot: &Snapshot, path: &Path) -> Option<ModIni> {
    let path = Some(path).filter(|path| has_extension(path, "ini"))?;
    ModIni::parse(read_text(snapshot, path).ok()?.text())
}

/// The one in the game's `System` that starts this archive.
fn ini_for(snapshot: &Snapshot, game: &Path, archive: &Path) -> Option<ModIni> {
    let listing = snapshot.list(&snapshot.find(game, "System")?);
    let paths = listing.entries.iter().map(|entry| &entry.path);
    let mut inis = paths.filter_map(|path| mod_ini(snapshot, path));
    inis.find(|ini| ini.archives.iter().any(|name| is_named(archive, name)))
}

/// Each is in `Data/ModVDF` of the game above the `.ini`. One that is missing has the path at which it should be.
fn archives_named_in(snapshot: &Snapshot, path: &Path, ini: &ModIni) -> Vec<PathBuf> {
    let game = path.ancestors().nth(2).unwrap_or(path);
    let steps = [DATA_FOLDER, "ModVDF"];
    let folder = descend(snapshot, game, &steps).unwrap_or(game.join(steps[0]).join(steps[1]));
    let find = |name: &String| snapshot.find(&folder, name).unwrap_or(folder.join(name));
    ini.archives.iter().map(find).collect()
}

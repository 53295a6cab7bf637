//! A mod as players get it: a `GOTHIC.DAT`, an archive, or the `.ini` in `System` that names its archives.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::game_files::{DATA_FOLDER, GameFiles, descend};
use super::install::game_around;
use crate::db::Snapshot;
use crate::project::settings::settings_for;
use crate::project::text::read_text;
use crate::text::{has_extension, lines};
use crate::vfs::Unreadable;

pub struct Released {
    /// The mod's, over the game's.
    pub files: GameFiles,
    /// Its own files and archives.
    pub given: Vec<PathBuf>,
    /// Those of them that can't be read.
    pub unreadable: Vec<(PathBuf, Unreadable)>,
}

pub fn released_mod(snapshot: &Snapshot, root: &Path) -> Arc<Released> {
    snapshot.derive(&[root], |snapshot| {
        let is_dat = has_extension(root, "dat");
        let mut given = vec![root.to_owned()];
        if has_extension(root, "ini") {
            given = archives_named_in(snapshot, root);
        }
        let mut files = match root.parent() {
            _ if !is_dat => GameFiles::in_archives(snapshot, &given),
            // In an archive, the order of the game's archives tells which FIGHT.DAT goes with it.
            Some(folder) if snapshot.archive_around(folder).is_none() => {
                GameFiles::in_compiled(snapshot, folder)
            }
            _ => GameFiles::default(),
        };
        let unreadable = std::mem::take(&mut files.unreadable);
        // The folders in an archive are no part of the game around it.
        let place = snapshot.archive_around(root).unwrap_or(root);
        files.lay_over(&game_around(
            snapshot,
            place,
            None,
            &settings_for(snapshot, root),
        ));
        if is_dat {
            files.content = Some(root.into());
            given.extend(files.fight_ai.clone());
        }
        Released {
            files,
            given,
            unreadable,
        }
    })
}

/// Whether it has the section `[FILES]` with `VDF=`, which no COMBAT.INI has.
pub fn is_mod_ini(snapshot: &Snapshot, path: &Path) -> bool {
    has_extension(path, "ini")
        && read_text(snapshot, path).is_ok_and(|file| archive_names(file.text()).is_some())
}

fn archive_names(text: &str) -> Option<&str> {
    let mut is_in_files = false;
    for line in lines(text) {
        let line = text[line].split(';').next().unwrap_or_default().trim();
        if let Some(section) = line.strip_prefix('[') {
            is_in_files = section
                .trim_end_matches(']')
                .trim()
                .eq_ignore_ascii_case("FILES");
        } else if let Some((key, names)) = line.split_once('=')
            && is_in_files
            && key.trim().eq_ignore_ascii_case("VDF")
        {
            return Some(names);
        }
    }
    None
}

/// Each is in `Data/ModVDF` of the game above the `.ini`. One that is missing has the path at which it should be.
fn archives_named_in(snapshot: &Snapshot, ini: &Path) -> Vec<PathBuf> {
    let (Ok(file), Some(game)) = (read_text(snapshot, ini), ini.ancestors().nth(2)) else {
        return Vec::new();
    };
    let steps = [DATA_FOLDER, "ModVDF"];
    let folder =
        descend(snapshot, game, &steps).unwrap_or_else(|| game.join(steps[0]).join(steps[1]));
    let mut archives = Vec::new();
    for name in archive_names(file.text())
        .unwrap_or_default()
        .split_whitespace()
    {
        let name = name.rsplit(['/', '\\', ':']).next().unwrap_or_default();
        let path = snapshot
            .find(&folder, name)
            .unwrap_or_else(|| folder.join(name));
        archives.push(path);
    }
    archives.sort();
    archives.dedup();
    archives
}

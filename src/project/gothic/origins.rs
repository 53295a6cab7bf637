//! Gathers what a project has taken from the game, and what of the game it leaves out.

use std::path::Path;
use std::sync::Arc;

use super::game_files::{GameFiles, has_patch};
use super::install::game_below;
use super::lists::lists_of;
use super::partial::layout_with_game;
use super::released::released_mod;
use super::saved::saved_content;
use crate::db::Snapshot;
use crate::gothic::{Origins, name_with_archive};
use crate::ide::words::short_list;
use crate::text::has_extension;

/// The game below the mod that `root` stands for. A released mod's own files are among them.
pub fn files_below(snapshot: &Snapshot, root: &Path) -> GameFiles {
    if has_extension(root, "src") {
        game_below(snapshot, root, lists_of(snapshot, root).game)
    } else {
        released_mod(snapshot, root).files.clone()
    }
}

pub fn origins_of(snapshot: &Snapshot, root: &Path) -> Arc<Origins> {
    snapshot.derive(&[root], |snapshot| {
        let (saved, game) = (saved_content(snapshot, root), files_below(snapshot, root));
        let mut origins = Origins {
            borrowed: saved.content.listing.borrowed.clone(),
            given: Vec::new(),
            notes: [&saved.notes[..], &game.left_out].concat(),
        };
        for (path, reason) in &game.unreadable {
            origins
                .notes
                .push(format!("The game's {} {reason}.", name_with_archive(path)));
        }
        if has_extension(root, "src") {
            origins
                .given
                .extend(snapshot.archive_around(root).map(Into::into));
            if let Some(list) = &lists_of(snapshot, root).fight {
                origins
                    .borrowed
                    .extend(layout_with_game(snapshot, list).borrowed.iter().cloned());
            }
        } else {
            origins
                .given
                .clone_from(&released_mod(snapshot, root).given);
            origins.notes.extend(patches_left_out(snapshot, &game));
        }
        origins
    })
}

fn patches_left_out(snapshot: &Snapshot, game: &GameFiles) -> Option<String> {
    let archives = game
        .models
        .iter()
        .filter(|&place| snapshot.archive_around(place) == Some(place));
    let with_patch = archives.filter(|path| {
        snapshot
            .archive(path)
            .is_ok_and(|archive| has_patch(&archive))
    });
    let names = short_list(with_patch.map(|path| name_with_archive(path)));
    (!names.is_empty()).then(|| {
        format!("The Ninja patches in {names} weren't read. Name such an archive to see its patch.")
    })
}

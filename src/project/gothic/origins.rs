//! Gathers what a project has taken from the game, and what of the game it leaves out.

use std::path::Path;
use std::sync::Arc;

use super::install::game_files;
use super::lists::lists_of;
use super::partial::layout_with_game;
use super::saved::saved_content;
use crate::db::Snapshot;
use crate::gothic::{Origins, name_with_archive};
use crate::project::names::is_source_root;

pub fn origins_of(snapshot: &Snapshot, root: &Path) -> Arc<Origins> {
    snapshot.derive(&[root], |snapshot| {
        let (saved, game) = (saved_content(snapshot, root), game_files(snapshot, root));
        let mut origins = Origins {
            borrowed: saved.content.listing.borrowed.clone(),
            given: game.given.clone(),
            notes: [&saved.notes[..], &game.left_out].concat(),
            has_damaged: !game.unreadable.is_empty(),
        };
        for (path, reason) in &game.unreadable {
            let note = format!("The game's {} {reason}.", name_with_archive(path));
            origins.notes.push(note);
        }
        if is_source_root(root) {
            let archive = snapshot.archive_around(root);
            origins.given.extend(archive.map(Into::into));
            if let Some(list) = &lists_of(snapshot, root).fight {
                let layout = layout_with_game(snapshot, list);
                origins.borrowed.extend(layout.borrowed.iter().cloned());
            }
        }
        origins
    })
}

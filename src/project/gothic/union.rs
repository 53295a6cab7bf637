//! The signs of Union's zParserExtender that lie outside the scripts.

use std::path::Path;

use crate::db::Snapshot;
use crate::project::names::{AUTORUN_FOLDER, PLUGIN_ROOT};
use crate::project::settings::settings_for;
use crate::project::text::saved_text;
use crate::text::{has_extension, is_named};

const SECTION: &str = "[ZPARSE_EXTENDER]";

/// From `_work/Data/Scripts/Content/Gothic.src` up to the game's folder.
const STEPS_TO_GAME: usize = 5;

/// Whether the game that the list `root` lies in, or the one that the settings name, has it.
pub fn has_union_around(snapshot: &Snapshot, root: &Path) -> bool {
    let settings = settings_for(snapshot, root);
    let above = root.ancestors().skip(1).take(STEPS_TO_GAME);
    let mut folders = above.chain(settings.game_dir.as_deref());
    is_named(root, PLUGIN_ROOT) || folders.any(|folder| has_union(snapshot, folder))
}

fn has_union(snapshot: &Snapshot, game: &Path) -> bool {
    let Some(system) = snapshot.find(game, "System") else {
        return false;
    };
    let has_section = |path: &Path| {
        saved_text(snapshot, path).is_ok_and(|file| file.text().to_uppercase().contains(SECTION))
    };
    let listing = snapshot.list(&system);
    let mut inis = listing
        .entries
        .iter()
        .filter(|it| has_extension(&it.path, "ini"));
    snapshot.find(&system, AUTORUN_FOLDER).is_some() || inis.any(|ini| has_section(&ini.path))
}

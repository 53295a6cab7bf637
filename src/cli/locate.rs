//! What a path on the command line is, and whether its settings can be used.

use std::path::Path;

use super::Console;
use crate::db::Snapshot;
use crate::ide::Finding;
use crate::project::{self, Unit, UnitId};
use crate::text::{has_extension, is_named_like_archive};
use crate::vfs::Unreadable;

pub const KINDS: &str = "a COMBAT.INI, an INI Changes.txt, a Mod List.txt, a Fight.src, a Gothic.src, a FIGHT.DAT, \
    a GOTHIC.DAT, a .mod, a .vdf or a Fight-AI script";

pub enum Located {
    File(UnitId),
    /// The patches in an archive.
    Packed(Vec<UnitId>),
    Folder,
}

/// What a path on the command line is.
pub fn locate(snapshot: &Snapshot, path: &Path, console: &Console) -> Result<Located, String> {
    if snapshot.is_folder(path) {
        return Ok(Located::Folder);
    }
    let name = console.name(path);
    let unreadable = |reason: Unreadable| format!("{name} {reason}");
    if is_named_like_archive(path) {
        let patches = project::patches_in(snapshot, path).map_err(unreadable)?;
        if !patches.is_empty() {
            return Ok(Located::Packed(patches));
        }
        return Ok(Located::File(UnitId::Compiled(path.into())));
    }
    if let Err(error) = snapshot.files_for_later(path).open(path) {
        return Err(unreadable(error.into()));
    }
    let id = match project::unit_id_of(snapshot, path) {
        Some(id) => id,
        None if has_extension(path, "dat") || project::mod_ini(snapshot, path).is_some() => {
            UnitId::Compiled(path.into())
        }
        None if has_extension(path, "ini") => UnitId::Combat(path.into()),
        None => return Err(format!("{name} is not {KINDS}")),
    };
    Ok(Located::File(id))
}

/// Results under settings that are only half understood would mislead.
pub fn check_settings(snapshot: &Snapshot, id: &UnitId, console: &Console) -> Result<(), String> {
    let main = project::settings_for(snapshot, id.root());
    let unit = project::unit_of(snapshot, id);
    let others = unit.settings.iter().filter(|other| other.file != main.file);
    let mut lines = Vec::new();
    for settings in std::iter::once(&main).chain(others) {
        for Finding { place, message, .. } in &settings.problems {
            let line = place.file.line_number(place.span.start) + 1;
            lines.push(format!(
                "{}:{line}: {message}",
                console.name(&place.file.path)
            ));
        }
    }
    if lines.is_empty() {
        Ok(())
    } else {
        Err(lines.join("\nerror: "))
    }
}

/// What was taken from the game, and what wasn't read.
pub fn origin_notes(unit: &Unit) -> Vec<String> {
    let notes = unit
        .model
        .project()
        .into_iter()
        .flat_map(|project| &project.origins.notes);
    notes.map(|note| format!("note: {note}")).collect()
}

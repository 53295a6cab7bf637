//! What a path on the command line is, and whether its settings can be used.

use std::path::Path;

use super::Console;
use crate::db::Snapshot;
use crate::ide::Finding;
use crate::project::{self, UnitId};
use crate::text::has_extension;
use crate::vfs::Unreadable;

pub const KINDS: &str = "a COMBAT.INI, an INI Changes.txt, a Mod List.txt, a Fight.src, a Gothic.src, a FIGHT.DAT or a Fight-AI script";

/// The unit of a file that is named on the command line, and nothing for a folder.
pub fn locate(
    snapshot: &Snapshot,
    path: &Path,
    console: &Console,
) -> Result<Option<UnitId>, String> {
    if snapshot.is_folder(path) {
        return Ok(None);
    }
    if let Err(reason @ (Unreadable::Absent | Unreadable::Io(_))) =
        project::read_text(snapshot, path)
    {
        return Err(format!("{} {reason}", console.name(path)));
    }
    match project::unit_id_of(snapshot, path) {
        Some(id) => Ok(Some(id)),
        None if has_extension(path, "ini") => Ok(Some(UnitId::Combat(path.into()))),
        None if has_extension(path, "dat") => Ok(Some(UnitId::Compiled(path.into()))),
        None => Err(format!("{} is not {KINDS}", console.name(path))),
    }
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

//! A file's text, in the encoding that its settings name.

use std::path::Path;

use super::settings::settings_for;
use crate::db::Snapshot;
use crate::vfs::Text;

/// In the editor or, if it isn't open, on disk.
pub fn read_text(snapshot: &Snapshot, path: &Path) -> Text {
    snapshot
        .buffer(path)
        .unwrap_or_else(|| saved_text(snapshot, path))
}

/// On disk, open or not. Typing in the file leaves the result as it is.
pub fn saved_text(snapshot: &Snapshot, path: &Path) -> Text {
    snapshot.decoded(path, settings_for(snapshot, path).encoding)
}

//! Reads one content script.

use std::path::Path;
use std::sync::Arc;

use crate::db::Snapshot;
use crate::gothic::content::ContentScript;
use crate::project::settings::settings_for;
use crate::vfs::Unreadable;

type SavedScript = Result<Arc<ContentScript>, Unreadable>;

/// As it is on disk, open or not.
pub fn saved_script(snapshot: &Snapshot, path: &Path) -> SavedScript {
    let encoding = settings_for(snapshot, path).encoding;
    snapshot.load_variant(path, encoding.name(), |files| {
        let file = files.text(path, encoding)?;
        Ok(match snapshot.loaded_earlier::<SavedScript>(path) {
            Some(Ok(script)) if script.file.text() == file.text() => script,
            _ => ContentScript::parse(file),
        })
    })
}

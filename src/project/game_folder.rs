//! Whether a folder is one of the games, for a setting that may serve either.

use std::path::Path;

use super::gothic::why_no_gothic_in;
use super::names::{BACKUP_FOLDER, COMBAT_FILE};
use crate::db::Snapshot;

/// Nothing if it holds Redguard or a Gothic.
pub fn why_no_game_in(snapshot: &Snapshot, folder: &Path) -> Option<String> {
    let has = |name: &&str| snapshot.find(folder, name).is_some();
    let is_redguard = [COMBAT_FILE, BACKUP_FOLDER].iter().any(has);
    if is_redguard {
        return None;
    }
    why_no_gothic_in(snapshot, folder)
}

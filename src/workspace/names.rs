//! The names by which our files are found. Letter case never matters.

use std::path::Path;

use crate::text::{has_extension, is_named};

pub const SETTINGS_FILE: &str = "combat-ls.toml";
pub const COMBAT_FILE: &str = "COMBAT.INI";
pub const PATCH_FILE: &str = "INI Changes.txt";
pub const BACKUP_FOLDER: &str = "backup";
pub const FIGHT_LIST: &str = "Fight.src";
pub const CONTENT_LIST: &str = "Gothic.src";

/// Whether a file of this name can make a difference to what a folder's search finds.
pub fn may_be_ours(path: &Path) -> bool {
    let names = [SETTINGS_FILE, COMBAT_FILE, PATCH_FILE];
    names.iter().any(|name| is_named(path, name)) || is_script_or_list(path)
}

pub fn is_script_or_list(path: &Path) -> bool {
    has_extension(path, "d") || has_extension(path, "src")
}

/// Whether it is the mod manager's copy of the original, on which every patch builds.
pub fn is_original(path: &Path) -> bool {
    let is_in_backup = path
        .parent()
        .is_some_and(|folder| is_named(folder, BACKUP_FOLDER));
    is_in_backup && is_named(path, COMBAT_FILE)
}

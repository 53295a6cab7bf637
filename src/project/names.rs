//! The names by which our files are found. Letter case never matters.

use std::path::Path;

use crate::gothic::COMPILED_FIGHT_AI;
use crate::gothic::schema::Game;
use crate::text::{file_name, has_extension, is_named};

pub const SETTINGS_FILE: &str = "combat-ls.toml";
pub const COMBAT_FILE: &str = "COMBAT.INI";
pub const PATCH_FILE: &str = "INI Changes.txt";
pub const VOICE_PATCH_FILE: &str = "RTX Changes.txt";
pub const MAP_PATCH_FILE: &str = "Map Changes.txt";
pub const MOD_LIST_FILE: &str = "Mod List.txt";
pub const MANAGER_SETTINGS_FILE: &str = "Settings.txt";
pub const MODS_FOLDER: &str = "Mods";
pub const BACKUP_FOLDER: &str = "backup";
pub const FIGHT_LIST: &str = "Fight.src";
pub const CONTENT_LIST: &str = "Gothic.src";

pub const NINJA_FOLDER: &str = "Ninja";
pub const AUTORUN_FOLDER: &str = "Autorun";
pub const DATA_FOLDER: &str = "Data";
pub const SCRIPTS_FOLDER: &str = "Scripts";
pub const MODELS_FOLDER: &str = "Anims";

/// A Union plugin has no list, so this stands for the scripts in its folder `Autorun`.
pub const PLUGIN_ROOT: &str = "*.d";

/// A patch has lists for each version of the games. A script that several list belongs to the installed game's,
/// and else to the first here.
pub const NINJA_VERSIONS: [(&str, Game); 4] = [
    ("G2", Game::Gothic2),
    ("G130", Game::Gothic2),
    ("G1", Game::Gothic1),
    ("G112", Game::Gothic1),
];

/// The `G2` of a Ninja patch's `Content_G2.src` or `Anims_Wolf_G2.mds`, and its game.
pub fn ninja_version(path: &Path) -> Option<(&'static str, Game)> {
    let stem = path.file_stem()?.to_string_lossy();
    let (_, ending) = stem.rsplit_once('_')?;
    let mut versions = NINJA_VERSIONS.into_iter();
    versions.find(|(version, _)| version.eq_ignore_ascii_case(ending))
}

/// Whether the project that this file stands for has sources, and isn't a released mod.
pub fn is_source_root(root: &Path) -> bool {
    has_extension(root, "src") || is_named(root, PLUGIN_ROOT)
}

/// Whether a file of this name is part of a mod's work, rather than of the game or of the tools around it.
pub fn is_written_by_modders(path: &Path) -> bool {
    let is_ini = has_extension(path, "ini") && !is_original(path);
    let is_patch = is_named(path, PATCH_FILE) || is_named(path, VOICE_PATCH_FILE);
    is_ini || is_patch || is_script_or_list(path) || has_extension(path, "mds")
}

/// Whether a file of this name can make a difference to what a folder's search finds.
pub fn may_be_ours(path: &Path) -> bool {
    let names = [
        SETTINGS_FILE,
        COMBAT_FILE,
        PATCH_FILE,
        MOD_LIST_FILE,
        COMPILED_FIGHT_AI,
    ];
    names.iter().any(|name| is_named(path, name)) || is_script_or_list(path)
}

pub fn is_script_or_list(path: &Path) -> bool {
    has_extension(path, "d") || has_extension(path, "src")
}

/// Whether `diff` may replace a file of this name. Of a mod's own files, that is only a patch, by a patch.
pub fn may_hold_a_diff(path: &Path, is_patch: bool) -> bool {
    if is_named(path, PATCH_FILE) {
        return is_patch;
    }
    let is_the_managers = [MOD_LIST_FILE, MANAGER_SETTINGS_FILE]
        .iter()
        .any(|name| is_named(path, name))
        || is_managers_patch(path);
    let is_plain = ["txt", "md", "json", "diff", "patch", "log", "out"]
        .iter()
        .any(|extension| has_extension(path, extension));
    !is_the_managers && (is_plain || path.extension().is_none())
}

/// `INI Changes.txt`, `Map Changes.txt` and the like.
pub fn is_managers_patch(path: &Path) -> bool {
    file_name(path).to_lowercase().ends_with(" changes.txt")
}

/// Whether it is the mod manager's copy of the original, on which every patch builds.
pub fn is_original(path: &Path) -> bool {
    let is_in_backup = path
        .parent()
        .is_some_and(|folder| is_named(folder, BACKUP_FOLDER));
    is_in_backup && is_named(path, COMBAT_FILE)
}

/// The mod manager's folder, for a folder in its `Mods`.
pub fn manager_above(mod_folder: &Path) -> Option<&Path> {
    let mods = mod_folder.parent()?;
    mods.parent().filter(|_| is_named(mods, MODS_FOLDER))
}

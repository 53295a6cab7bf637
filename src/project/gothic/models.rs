//! Finds a Gothic project's model scripts. None is read here.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::game_files::{GameFiles, MODELS_FOLDER, SCRIPTS_FOLDER};
use crate::db::Snapshot;
use crate::gothic::compiled;
use crate::gothic::models::{ModelFile, Models};
use crate::limits::PROJECT_FILES;
use crate::project::settings::settings_for;
use crate::text::{has_extension, is_named};
use crate::vfs::{Text, Unreadable};

/// The mod's own come first, and then the game's. `root` is the file that stands for the mod.
pub fn models_of(snapshot: &Snapshot, root: &Path, game: &GameFiles) -> Models {
    let own = models_folder(snapshot, root);
    let others = game
        .models
        .iter()
        .filter(|&place| Some(place) != own.as_ref());
    let mut paths = Vec::new();
    for place in own.iter().chain(others) {
        let room = PROJECT_FILES.saturating_sub(paths.len());
        let mut found = if snapshot.archive_around(place) == Some(place) {
            packed_models(snapshot, place, room)
        } else {
            loose_models(snapshot, place, room)
        };
        // A source comes before what was compiled from it.
        found.sort_by_key(|path| has_extension(path, "msb"));
        paths.extend(found);
    }
    Models::new(paths.into_iter().map(|path| model_file(snapshot, path)))
}

/// Beside `Scripts`, as in the game. A project that is laid out otherwise may keep it beside its `.src`, and a patch
/// anywhere in its archive.
fn models_folder(snapshot: &Snapshot, root: &Path) -> Option<PathBuf> {
    if has_extension(root, "src")
        && let Some(archive) = snapshot.archive_around(root)
    {
        return Some(archive.into());
    }
    let is_source_or_beside_them = has_extension(root, "src") || has_extension(root, "dat");
    if !is_source_or_beside_them || snapshot.archive_around(root).is_some() {
        return None;
    }
    let scripts = root
        .ancestors()
        .find(|folder| is_named(folder, SCRIPTS_FOLDER));
    let mut places = scripts
        .and_then(Path::parent)
        .into_iter()
        .chain(root.parent());
    places.find_map(|folder| snapshot.find(folder, MODELS_FOLDER))
}

/// `name` is in upper case.
fn is_model(name: &str) -> bool {
    name.ends_with(".MDS") || name.ends_with(".MSB")
}

fn packed_models(snapshot: &Snapshot, archive: &Path, most: usize) -> Vec<PathBuf> {
    let archive = snapshot.archive(archive);
    archive
        .map(|archive| archive.search(most, is_model))
        .unwrap_or_default()
}

/// The shallowest first.
fn loose_models(snapshot: &Snapshot, top: &Path, most: usize) -> Vec<PathBuf> {
    let mut seen = FxHashSet::from_iter([snapshot.real_path(top)]);
    let (mut folders, mut files) = (vec![top.to_owned()], Vec::new());
    let mut next = 0;
    while next < folders.len().min(PROJECT_FILES) {
        for entry in &snapshot.list(&folders[next]).entries {
            if !entry.is_folder && is_model(&entry.key) {
                files.push(entry.path.clone());
            } else if entry.is_folder && seen.insert(snapshot.real_path(&entry.path)) {
                folders.push(entry.path.clone());
            }
        }
        next += 1;
    }
    files.truncate(most);
    files
}

fn model_file(snapshot: &Snapshot, path: PathBuf) -> ModelFile {
    let (files, open) = (snapshot.files_for_later(&path), snapshot.buffer(&path));
    let encoding = settings_for(snapshot, &path).encoding;
    let read = move |path: &Path| -> Text {
        if has_extension(path, "msb") {
            return compiled::model(path, &files.bytes(path)?, encoding)
                .map_err(Unreadable::Damaged);
        }
        open.clone().unwrap_or_else(|| files.text(path, encoding))
    };
    ModelFile::new(path, move |path| {
        read(path).map_err(|reason| reason.to_string())
    })
}

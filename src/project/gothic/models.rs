//! Finds a Gothic project's model scripts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::db::Snapshot;
use crate::gothic::models::{ModelScript, Models};
use crate::limits::PROJECT_FILES;
use crate::project::text::read_text;
use crate::text::{has_extension, is_named};

const SCRIPTS_FOLDER: &str = "Scripts";
const MODELS_FOLDER: &str = "Anims";

/// `list` is the project's `.src` file. A model script that can't be read is as good as missing.
pub fn models_of(snapshot: &Snapshot, list: &Path) -> Arc<Models> {
    snapshot.derive(&[list], |snapshot| {
        let paths = models_folder(snapshot, list).map(|folder| model_files(snapshot, folder));
        let files = paths
            .iter()
            .flatten()
            .filter_map(|path| read_text(snapshot, path).ok());
        Models::new(
            files.map(|file| snapshot.parsed(&file, || Arc::new(ModelScript::new(file.clone())))),
        )
    })
}

/// Beside `Scripts`, as in the game. A project that is laid out otherwise may keep it beside its `.src`.
fn models_folder(snapshot: &Snapshot, list: &Path) -> Option<PathBuf> {
    let scripts = list
        .ancestors()
        .find(|folder| is_named(folder, SCRIPTS_FOLDER));
    let mut places = scripts
        .and_then(Path::parent)
        .into_iter()
        .chain(list.parent());
    places.find_map(|folder| snapshot.find(folder, MODELS_FOLDER))
}

/// The shallowest first.
fn model_files(snapshot: &Snapshot, top: PathBuf) -> Vec<PathBuf> {
    let mut seen = FxHashSet::from_iter([snapshot.real_path(&top)]);
    let (mut folders, mut files) = (vec![top], Vec::new());
    let mut next = 0;
    while next < folders.len().min(PROJECT_FILES) {
        for entry in &snapshot.list(&folders[next]).entries {
            if !entry.is_folder && has_extension(&entry.path, "mds") {
                files.push(entry.path.clone());
            } else if entry.is_folder && seen.insert(snapshot.real_path(&entry.path)) {
                folders.push(entry.path.clone());
            }
        }
        next += 1;
    }
    files.truncate(PROJECT_FILES);
    files
}

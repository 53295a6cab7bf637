//! Finds a Gothic project's model scripts. None is read here.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::layers::GameFiles;
use crate::db::Snapshot;
use crate::gothic::compiled;
use crate::gothic::models::{ModelFile, Models};
use crate::limits::PROJECT_FILES;
use crate::project::names::{
    MODELS_FOLDER, NINJA_VERSIONS, SCRIPTS_FOLDER, is_source_root, ninja_version,
};
use crate::project::settings::settings_for;
use crate::text::{has_extension, is_named};
use crate::vfs::{Text, Unreadable};

/// The mod's own sources come first, and then the layers. `root` is the file that stands for the mod.
pub fn models_of(snapshot: &Snapshot, root: &Path, game: &GameFiles) -> Models {
    let own = own_models(snapshot, root).map(|place| models_in(snapshot, &place, PROJECT_FILES));
    let mut paths = own.unwrap_or_default();
    paths.retain(|path| has_extension(path, "mds"));
    for place in &game.models {
        let room = PROJECT_FILES.saturating_sub(paths.len());
        paths.extend(models_in(snapshot, place, room));
    }
    let mut models = Models::new(paths.into_iter().map(|path| model_file(snapshot, path)));
    for (model, path) in patched_models(snapshot, root) {
        models.add_patch(&model, model_file(snapshot, path));
    }
    models
}

/// A Ninja patch's `Anims_MODEL.mds`, each with its model. One for the patch's version of the game comes last.
fn patched_models(snapshot: &Snapshot, root: &Path) -> Vec<(String, PathBuf)> {
    let (mut found, version) = (Vec::new(), ninja_version(root));
    let folder = root.parent().filter(|_| has_extension(root, "src"));
    for entry in &folder
        .map(|it| snapshot.list(it))
        .unwrap_or_default()
        .entries
    {
        let model = entry.key.strip_prefix("ANIMS_");
        let Some(model) = model.and_then(|it| it.strip_suffix(".MDS")) else {
            continue;
        };
        match ninja_version(&entry.path) {
            None => found.insert(0, (model.into(), entry.path.clone())),
            Some((ending, _))
                if ninja_version(&entry.path) == version.or(Some(NINJA_VERSIONS[0])) =>
            {
                let model = &model[..model.len().saturating_sub(ending.len() + 1)];
                found.push((model.into(), entry.path.clone()));
            }
            Some(_) => {}
        }
    }
    found
}

/// In a folder or an archive. A source comes before what was compiled from it.
fn models_in(snapshot: &Snapshot, place: &Path, most: usize) -> Vec<PathBuf> {
    let mut found = match snapshot.archive_around(place) == Some(place) {
        true => snapshot
            .archive(place)
            .map_or(Vec::new(), |it| it.search(most, is_model)),
        false => loose_models(snapshot, place, most),
    };
    found.sort_by_key(|path| has_extension(path, "msb"));
    found
}

/// Beside `Scripts`, as in the game. A project that is laid out otherwise may keep it beside its `.src`, and a patch
/// anywhere in its archive.
pub fn own_models(snapshot: &Snapshot, root: &Path) -> Option<PathBuf> {
    if is_source_root(root)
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

/// `name` is in upper case. Ninja's additions to a model are none.
fn is_model(name: &str) -> bool {
    (name.ends_with(".MDS") && !name.starts_with("ANIMS_")) || name.ends_with(".MSB")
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

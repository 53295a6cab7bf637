//! Finds the `combat-ls.toml` that counts for a file.

use std::path::Path;
use std::sync::Arc;

use super::Settings;
use super::options::Options;
use crate::db::Snapshot;
use crate::project::names::SETTINGS_FILE;

/// The settings for a file or a folder: those of the nearest `combat-ls.toml` above it, over the editor's.
pub fn settings_for(snapshot: &Snapshot, path: &Path) -> Arc<Settings> {
    let folder = path.parent().unwrap_or(path);
    let settings = snapshot.derive(&[folder], |snapshot| settings_in(snapshot, folder));
    Arc::clone(&*settings)
}

fn settings_in(snapshot: &Snapshot, folder: &Path) -> Arc<Settings> {
    let options: &Options = snapshot.options();
    // Settings in an archive could name any folder on disk.
    let file = snapshot.find(folder, SETTINGS_FILE);
    match file.filter(|_| snapshot.archive_around(folder).is_none()) {
        Some(path) => {
            log::info!("Reading settings from {}", path.display());
            let saved = || snapshot.decoded(&path, encoding_rs::UTF_8);
            let text = snapshot.buffer(&path).unwrap_or_else(saved);
            Arc::new(options.with_file(&path, text))
        }
        None if folder.parent().is_some() => settings_for(snapshot, folder),
        None => Arc::new(options.without_file()),
    }
}

/// [`Snapshot::derive`], for a result that also depends on `settings`. One is kept for each `combat-ls.toml`.
pub fn derive_under<T: Send + Sync + 'static>(
    snapshot: &Snapshot,
    paths: &[&Path],
    settings: &Settings,
    make: impl FnOnce(&Snapshot) -> T,
) -> Arc<T> {
    let Some(file) = &settings.file else {
        return snapshot.derive(paths, make);
    };
    snapshot.derive(&[paths, &[file]].concat(), |snapshot| {
        // Read again, so that a change to them makes the result stale.
        settings_for(snapshot, file);
        make(snapshot)
    })
}

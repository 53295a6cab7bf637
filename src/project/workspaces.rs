//! A workspace for each place that files can come from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::names::{SETTINGS_FILE, is_written_by_modders, may_be_ours};
use super::settings::Options;
use crate::db::Workspace;
use crate::text::is_named;
use crate::vfs::{Disk, FileKinds, Files, Revision};

pub fn workspace_over(files: Arc<dyn Files>, options: Options) -> Workspace {
    Workspace::new(files, Arc::new(options), may_be_ours)
}

pub fn workspace_on_disk(options: Options) -> Workspace {
    workspace_over(Arc::new(Disk), options)
}

/// The files as a git revision has them, under today's settings. `paths` must be in one repository.
pub fn open_revision(name: &str, paths: &[PathBuf], run_in: &Path) -> Result<Revision, String> {
    let kinds = FileKinds {
        is_the_mods: is_written_by_modders,
        extensions: &["d", "src", "mds", "ini", "txt"],
        is_kept: |path| is_named(path, SETTINGS_FILE),
    };
    Revision::new(name, paths, run_in, kinds)
}

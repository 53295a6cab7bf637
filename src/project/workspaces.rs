//! A workspace for each place that files can come from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::names::{SETTINGS_FILE, is_written_by_modders, may_be_ours};
use super::settings::Options;
use crate::db::Workspace;
use crate::text::is_named;
use crate::vfs::{Disk, Files, Revision};

pub fn workspace_over(files: Arc<dyn Files>, options: Options) -> Workspace {
    Workspace::new(files, Arc::new(options), may_be_ours)
}

pub fn workspace_on_disk(options: Options) -> Workspace {
    workspace_over(Arc::new(Disk), options)
}

/// The files as a git revision has them, under today's settings. `paths` must be in one repository.
pub fn workspace_at_revision(
    name: &str,
    paths: &[PathBuf],
    options: Options,
) -> Result<Workspace, String> {
    let is_settings = |path: &Path| is_named(path, SETTINGS_FILE);
    let revision = Revision::new(&paths[0], name, is_written_by_modders, is_settings)?;
    if let Some(path) = paths.iter().find(|path| !revision.holds(path)) {
        return Err(format!(
            "--since reads one repository, and {} is in another",
            path.display()
        ));
    }
    Ok(workspace_over(Arc::new(revision), options))
}

//! The files of a unit, as they are read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::settings::{Settings, settings_for};
use super::text::read_text;
use crate::db::Snapshot;
use crate::ide::Finding;
use crate::text::Source;
use crate::vfs::Unreadable;

#[derive(Clone, Default)]
pub struct UnitFiles {
    pub files: Vec<Arc<Source>>,
    pub unreadable: Vec<(PathBuf, Unreadable)>,
    /// Files that only add to the model, and couldn't be read.
    pub skipped: Vec<(PathBuf, Unreadable)>,
    pub problems: Vec<Finding>,
    /// The settings that count for one of its files, each once.
    pub settings: Vec<Arc<Settings>>,
}

impl UnitFiles {
    pub fn read(&mut self, snapshot: &Snapshot, path: &Path) -> Option<Arc<Source>> {
        self.add_settings(&settings_for(snapshot, path));
        match read_text(snapshot, path) {
            Ok(file) => {
                self.files.push(file.clone());
                Some(file)
            }
            Err(reason) => {
                self.unreadable.push((path.into(), reason));
                None
            }
        }
    }

    pub fn add_settings(&mut self, settings: &Arc<Settings>) {
        if !self
            .settings
            .iter()
            .any(|known| known.file == settings.file)
        {
            self.settings.push(settings.clone());
        }
    }
}

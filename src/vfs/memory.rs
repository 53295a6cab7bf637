//! Files in memory, with which a test of state needs no disk and no waiting.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::{Entry, Files, Stream};

#[derive(Default)]
pub struct Memory(Mutex<BTreeMap<PathBuf, Vec<u8>>>);

impl Memory {
    pub fn write(&self, path: &Path, bytes: impl Into<Vec<u8>>) {
        self.0.lock().unwrap().insert(path.into(), bytes.into());
    }

    /// A file, or a folder with all that is in it.
    pub fn remove(&self, path: &Path) {
        let mut files = self.0.lock().unwrap();
        files.retain(|file, _| !file.starts_with(path));
    }

    pub fn copy(&self) -> Self {
        Self(Mutex::new(self.0.lock().unwrap().clone()))
    }
}

impl Files for Memory {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Stream>, u64)> {
        let files = self.0.lock().unwrap();
        let bytes = files.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok((Box::new(Cursor::new(bytes.clone())), bytes.len() as u64))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = BTreeSet::new();
        for file in self.0.lock().unwrap().keys() {
            if let Some(path) = file.ancestors().find(|path| path.parent() == Some(folder)) {
                entries.insert(Entry::new(path.into(), path != file));
            }
        }
        Ok(entries.into_iter().collect())
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.list(path).is_ok_and(|entries| !entries.is_empty())
    }
}

//! What a folder holds, as both games see it: without regard to letter case.

use std::path::PathBuf;

use crate::text::file_name;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// The name in upper case, which is how both games compare and sort.
    pub key: String,
    pub path: PathBuf,
    pub is_folder: bool,
    pub is_link: bool,
}

impl Entry {
    pub fn new(path: PathBuf, is_folder: bool) -> Self {
        Self {
            key: file_name(&path).to_uppercase(),
            path,
            is_folder,
            is_link: false,
        }
    }
}

#[derive(Clone, Default)]
pub struct Listing {
    /// Sorted.
    pub entries: Vec<Entry>,
    /// Why the folder couldn't be read.
    pub error: Option<std::sync::Arc<std::io::Error>>,
}

impl Listing {
    pub fn new(entries: std::io::Result<Vec<Entry>>) -> Self {
        match entries {
            Ok(mut entries) => {
                entries.sort_unstable();
                Self {
                    entries,
                    error: None,
                }
            }
            Err(error) => Self {
                entries: Vec::new(),
                error: Some(error.into()),
            },
        }
    }

    /// The entries with this name in any letter case.
    pub fn alike(&self, name: &str) -> &[Entry] {
        let key = name.to_uppercase();
        let start = self.entries.partition_point(|entry| entry.key < key);
        let end = self.entries.partition_point(|entry| entry.key <= key);
        &self.entries[start..end]
    }

    /// In any letter case; the exact spelling if there are several.
    pub fn find(&self, name: &str) -> Option<&Entry> {
        let alike = self.alike(name);
        let exact = alike.iter().find(|entry| entry.path.ends_with(name));
        exact.or(alike.first())
    }

    pub fn path_of(&self, name: &str) -> Option<PathBuf> {
        self.find(name).map(|entry| entry.path.clone())
    }
}

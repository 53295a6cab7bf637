//! Finds an archive's files by their paths.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::catalog::{Catalog, CatalogEntry, Item};
use super::contents::Contents;
use crate::vfs::files::{Files, Stream, Unreadable};
use crate::vfs::listing::Entry;

pub struct Archive {
    /// Those among which the archive lies.
    files: Arc<dyn Files>,
    pub path: PathBuf,
    catalog: Catalog,
}

impl Archive {
    pub fn open(files: Arc<dyn Files>, path: &Path) -> Result<Self, Unreadable> {
        let (stream, length) = files.open(path)?;
        Ok(Self {
            catalog: Catalog::read(stream, length)?,
            files,
            path: path.into(),
        })
    }

    /// Larger for an archive that was made later.
    pub fn time_stamp(&self) -> u32 {
        self.catalog.time_stamp
    }

    /// The paths of the first `most` files, in any of its folders, whose upper-case name is wanted.
    pub fn search(&self, most: usize, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let mut found = Vec::new();
        self.visit(self.root(), &mut self.path.clone(), &mut |folder, name| {
            if found.len() < most && is_wanted(name) {
                found.push(folder.join(name));
            }
        });
        found
    }

    fn visit(
        &self,
        entries: &[CatalogEntry],
        folder: &mut PathBuf,
        on_file: &mut impl FnMut(&Path, &str),
    ) {
        for entry in entries.iter().filter(|entry| !entry.name.is_empty()) {
            match &entry.item {
                Item::File { .. } => on_file(folder, &entry.name),
                Item::Folder(inner) => {
                    folder.push(&entry.name);
                    self.visit(self.catalog.entries_in(inner), folder, on_file);
                    folder.pop();
                }
            }
        }
    }

    fn root(&self) -> &[CatalogEntry] {
        &self.catalog.entries[self.catalog.root.clone()]
    }

    fn item(&self, path: &Path) -> Option<&Item> {
        let entries = self.entries_in(path.parent()?)?;
        let name = path.file_name()?.to_str()?.to_uppercase();
        let index = entries.binary_search_by(|entry| entry.name.as_str().cmp(&name));
        Some(&entries[index.ok()?].item)
    }

    fn entries_in(&self, folder: &Path) -> Option<&[CatalogEntry]> {
        if folder == self.path {
            return Some(self.root());
        }
        match self.item(folder)? {
            Item::Folder(inner) => Some(self.catalog.entries_in(inner)),
            Item::File { .. } => None,
        }
    }
}

impl Files for Archive {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Stream>, u64)> {
        let Some(&Item::File { offset, size }) = self.item(path) else {
            return Err(io::ErrorKind::NotFound.into());
        };
        let (archive, _) = self.files.open(&self.path)?;
        let contents = Contents::new(archive, offset, size, self.catalog.is_zipped)?;
        Ok((Box::new(contents), size.into()))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let entries = self.entries_in(folder).ok_or(io::ErrorKind::NotFound)?;
        let named = entries.iter().filter(|entry| !entry.name.is_empty());
        let entry = |entry: &CatalogEntry| {
            Entry::new(
                folder.join(&entry.name),
                matches!(entry.item, Item::Folder(_)),
            )
        };
        Ok(named.map(entry).collect())
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.entries_in(path).is_some()
    }

    fn is_read_only(&self, _path: &Path) -> bool {
        true
    }

    fn is_packed(&self) -> bool {
        true
    }
}

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use super::{Entry, Files, Stream};
use crate::text::normalize;

pub struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Stream>, u64)> {
        let metadata = fs::metadata(path)?;
        // Opening or reading a pipe or a device could take forever.
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        Ok((Box::new(File::open(path)?), metadata.len()))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for found in fs::read_dir(folder)?.flatten() {
            let Ok(kind) = found.file_type() else {
                continue;
            };
            let path = found.path();
            let is_link = kind.is_symlink();
            let is_folder = kind.is_dir() || (is_link && path.is_dir());
            entries.push(Entry {
                is_link,
                ..Entry::new(path, is_folder)
            });
        }
        Ok(entries)
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        dunce::canonicalize(path).unwrap_or_else(|_| path.into())
    }

    fn is_read_only(&self, path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|metadata| metadata.permissions().readonly())
    }
}

/// The normalized form of a full path that a user gave, for the file that the system would open.
///
/// Outside Windows, `link/..` is the folder above the link's target, not the one above the link.
pub fn resolve(path: &Path) -> PathBuf {
    if cfg!(windows) {
        return normalize(path);
    }
    let mut resolved = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir && resolved.is_symlink() {
            resolved = Disk.real_path(&resolved);
        }
        resolved = normalize(&resolved.join(component));
    }
    resolved
}

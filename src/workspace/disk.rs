//! Reads files and folders once, and notices when they change.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use encoding_rs::Encoding;
use walkdir::WalkDir;

use super::{SETTINGS_FILE, Shared};
use crate::ide::Finding;
use crate::ide::rules::UNREADABLE_FILE;
use crate::limits::FILE_BYTES;
use crate::text::{PathKey, Source, Span, file_name};

/// The names that are searched for in the folders above a file.
const MARKERS: [&str; 3] = [
    super::fight::FIGHT_LIST,
    SETTINGS_FILE,
    super::redguard::BACKUP_FOLDER,
];

#[derive(Clone, Debug, PartialEq)]
pub enum Unreadable {
    Io(String),
    TooLarge,
    Utf16,
}

impl Unreadable {
    pub fn finding(&self, path: &Path) -> Finding {
        UNREADABLE_FILE.at(
            Source::new(path, "").place(Span::at(0)),
            format!("This file {self}."),
        )
    }
}

/// To follow a file's name.
impl std::fmt::Display for Unreadable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Io(reason) => write!(f, "can't be read: {reason}"),
            Self::TooLarge => write!(f, "is larger than the limit of {} MiB, so it isn't checked", FILE_BYTES >> 20),
            Self::Utf16 => f.write_str(
                "is saved as UTF-16, which the game can't read. Save it again as ANSI (Windows-1252): \
                 in Notepad, under File, Save As, Encoding",
            ),
        }
    }
}

impl From<io::Error> for Unreadable {
    fn from(error: io::Error) -> Self {
        Self::Io(if error.kind() == io::ErrorKind::NotFound {
            "there is no such file or folder".into()
        } else {
            error.to_string()
        })
    }
}

/// Refuses a pipe or a device, where opening or reading could take forever.
pub fn open(path: &Path) -> io::Result<File> {
    if fs::metadata(path)?.is_file() {
        File::open(path)
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Unreadable> {
    let mut bytes = Vec::with_capacity(16 << 10);
    open(path)?
        .take(FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() > FILE_BYTES {
        Err(Unreadable::TooLarge)
    } else {
        Ok(bytes)
    }
}

pub fn read_text(path: &Path, encoding: &'static Encoding) -> Result<Arc<Source>, Unreadable> {
    let bytes = read_bytes(path)?;
    let (text, used, _) = encoding.decode(&bytes);
    if used.is_ascii_compatible() {
        Ok(Source::new(path, text))
    } else {
        Err(Unreadable::Utf16)
    }
}

/// The files at and below `root`, in order, but for hidden folders and those that `enter` declines.
/// Links to folders aren't followed, so no loop can form.
pub fn walk(
    root: &Path,
    mut enter: impl FnMut(&Path) -> bool,
) -> impl Iterator<Item = Result<PathBuf, (PathBuf, Unreadable)>> {
    let entries = WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |entry| {
            entry.depth() == 0
                || !entry.file_type().is_dir()
                || (!file_name(entry.path()).starts_with('.') && enter(entry.path()))
        });
    entries.filter_map(|entry| match entry {
        Ok(entry) => {
            (!entry.file_type().is_dir() && entry.depth() > 0).then(|| Ok(entry.into_path()))
        }
        Err(error) => Some(Err((
            error.path()?.to_owned(),
            error.into_io_error()?.into(),
        ))),
    })
}

type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path)
        .and_then(|metadata| Ok((metadata.modified()?, metadata.len())))
        .ok()
}

/// Something made from each file's bytes, kept until the file changes.
pub struct Cache<T>(Shared<PathKey, Arc<Cached<T>>>);

struct Cached<T> {
    path: PathBuf,
    stamp: Stamp,
    /// What else the value depends on.
    variant: &'static str,
    value: T,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Shared::default())
    }
}

impl<T: Clone> Cache<T> {
    pub fn get(
        &self,
        key: &PathKey,
        path: &Path,
        variant: &'static str,
        make: impl FnOnce() -> T,
    ) -> T {
        if let Some(cached) = self.0.get(key).filter(|cached| cached.variant == variant) {
            return cached.value.clone();
        }
        // Stamped first, so that a change during the read shows at the next sweep.
        let (stamp, value) = (stamp(path), make());
        self.0.insert(
            key.clone(),
            Arc::new(Cached {
                path: path.into(),
                stamp,
                variant,
                value: value.clone(),
            }),
        );
        value
    }

    /// Drops what has changed, and tells whether anything had.
    pub fn sweep(&self) -> bool {
        let stale = self
            .0
            .entries()
            .into_iter()
            .filter(|(_, cached)| stamp(&cached.path) != cached.stamp);
        stale.filter_map(|(key, _)| self.0.remove(&key)).count() > 0
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// The name in upper case, which is how both games compare and sort.
    pub key: String,
    pub path: PathBuf,
    pub is_folder: bool,
}

/// A folder's entries, sorted.
#[derive(Clone, PartialEq)]
pub struct Listing {
    folder: PathBuf,
    pub entries: Vec<Entry>,
}

impl Listing {
    fn read(folder: &Path, keep: fn(&std::ffi::OsStr) -> bool) -> Self {
        let entries = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| keep(&entry.file_name()))
            .map(|entry| {
                let path = entry.path();
                let is_folder = entry
                    .file_type()
                    .is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && path.is_dir()));
                Entry {
                    key: file_name(&path).to_uppercase(),
                    path,
                    is_folder,
                }
            });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_unstable();
        Self {
            folder: folder.into(),
            entries,
        }
    }

    pub fn with_files(mut listing: Arc<Self>, files: &[PathBuf]) -> Arc<Self> {
        for path in files {
            if !listing
                .entries
                .iter()
                .any(|entry| PathKey::new(&entry.path) == PathKey::new(path))
            {
                let entries = &mut Arc::make_mut(&mut listing).entries;
                entries.push(Entry {
                    key: file_name(path).to_uppercase(),
                    path: path.clone(),
                    is_folder: false,
                });
                entries.sort_unstable();
            }
        }
        listing
    }

    /// In any letter case; the exact spelling if there are several.
    pub fn find(&self, name: &str) -> Option<&Entry> {
        let key = name.to_uppercase();
        let mut alike = self.entries[self.entries.partition_point(|entry| entry.key < key)..]
            .iter()
            .take_while(|entry| entry.key == key);
        alike
            .clone()
            .find(|entry| entry.path.ends_with(name))
            .or_else(|| alike.next())
    }

    pub fn path_of(&self, name: &str) -> Option<PathBuf> {
        self.find(name).map(|entry| entry.path.clone())
    }
}

#[derive(Default)]
pub struct Disk {
    texts: Cache<Result<Arc<Source>, Unreadable>>,
    listings: Shared<PathKey, Arc<Listing>>,
    /// Only the [`MARKERS`], so that a busy folder far above a project isn't taken for a change to it.
    markers: Shared<PathKey, Arc<Listing>>,
}

fn is_marker(name: &std::ffi::OsStr) -> bool {
    MARKERS
        .iter()
        .any(|marker| name.eq_ignore_ascii_case(marker))
}

impl Disk {
    pub fn text(
        &self,
        key: &PathKey,
        path: &Path,
        encoding: &'static Encoding,
    ) -> Result<Arc<Source>, Unreadable> {
        self.texts
            .get(key, path, encoding.name(), || read_text(path, encoding))
    }

    pub fn list(&self, folder: &Path) -> Arc<Listing> {
        self.listings.get_or(&PathKey::new(folder), || {
            Arc::new(Listing::read(folder, |_| true))
        })
    }

    pub fn marker(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        self.markers
            .get_or(&PathKey::new(folder), || {
                Arc::new(Listing::read(folder, is_marker))
            })
            .path_of(name)
    }

    /// Drops what has changed, and tells whether anything had.
    /// Folders are read again, since not every file system stamps them.
    pub fn sweep(&self) -> bool {
        let sweep = |listings: &Shared<PathKey, Arc<Listing>>, keep| {
            let stale = listings
                .entries()
                .into_iter()
                .filter(|(_, old)| Listing::read(&old.folder, keep) != **old);
            stale.filter_map(|(key, _)| listings.remove(&key)).count() > 0
        };
        self.texts.sweep() | sweep(&self.listings, |_| true) | sweep(&self.markers, is_marker)
    }
}

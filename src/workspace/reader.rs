//! Reads from a snapshot, and records what it has read. Every model is made through one.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;

use super::files::{Entry, Files, Listing, Text, Unreadable};
use super::memo::{Derived, Key};
use super::names::SETTINGS_FILE;
use super::reads::{Item, Reads};
use super::settings::Settings;
use super::snapshot::{Buffer, Snapshot};
use crate::cancel::stop_if_cancelled;
use crate::limits::FILE_BYTES;
use crate::text::{PathKey, Source, file_name};

pub struct Reader<'a> {
    pub snapshot: &'a Snapshot,
    reads: RefCell<Reads>,
    /// Files mostly come a folder at a time.
    last_settings: RefCell<Option<(PathBuf, Arc<Settings>)>>,
}

impl Snapshot {
    /// Gives what `work` makes, and what it read for that.
    pub(super) fn record<T>(&self, work: impl FnOnce(&Reader) -> T) -> (T, Arc<Reads>) {
        let reader = Reader {
            snapshot: self,
            reads: RefCell::default(),
            last_settings: RefCell::default(),
        };
        let value = work(&reader);
        (value, reader.reads.into_inner().finish())
    }

    pub(super) fn read<T>(&self, work: impl FnOnce(&Reader) -> T) -> T {
        self.record(work).0
    }

    pub fn text(&self, path: &Path) -> Text {
        Text::clone(&self.read(|reader| reader.derive(&[path], |reader| reader.text(path))))
    }

    pub fn settings(&self, path: &Path) -> Arc<Settings> {
        self.read(|reader| reader.settings(path))
    }
}

pub fn key<T: Any>(paths: &[&Path]) -> Key {
    (
        TypeId::of::<T>(),
        paths.iter().map(|path| PathKey::new(path)).collect(),
    )
}

impl Reader<'_> {
    /// What `make` gives, kept until something that it read changes.
    /// The result's type and `paths` name it, so `make` must depend on nothing else.
    pub fn derive<T>(&self, paths: &[&Path], make: impl FnOnce(&Reader) -> T) -> Arc<T>
    where
        T: Any + Send + Sync,
    {
        stop_if_cancelled();
        let result = self.snapshot.derived(key::<T>(paths), || {
            let (value, reads) = self.snapshot.record(make);
            Derived {
                value: Arc::new(value),
                reads,
            }
        });
        self.reads.borrow_mut().add_part(&result.reads);
        result.value.downcast().expect("the key holds the type")
    }

    /// Reads from another snapshot of the same moment.
    pub fn through<T>(&self, snapshot: &Snapshot, work: impl FnOnce(&Reader) -> T) -> T {
        let (value, reads) = snapshot.record(work);
        self.reads.borrow_mut().add_part(&reads);
        value
    }

    /// What `make` gives for one file on disk, kept until that file changes.
    pub fn load<T>(&self, path: &Path, make: impl FnOnce(&dyn Files) -> T) -> T
    where
        T: Any + Clone + Send + Sync,
    {
        self.cached(path, Item::path(path), "", make)
    }

    fn cached<T>(
        &self,
        path: &Path,
        item: Item,
        variant: &'static str,
        make: impl FnOnce(&dyn Files) -> T,
    ) -> T
    where
        T: Any + Clone + Send + Sync,
    {
        stop_if_cancelled();
        let state = self.snapshot.state();
        let value = state
            .cache
            .get(path, &item, variant, || make(&*state.files));
        self.reads.borrow_mut().add(item);
        value
    }

    /// What `parse` makes of a text, kept as long as the text. It also gets what it made of the file's last text.
    pub fn parsed<T>(&self, file: &Arc<Source>, parse: impl FnOnce(Option<T>) -> T) -> T
    where
        T: Any + Clone + Send + Sync,
    {
        self.snapshot.state().cache.parsed(file, parse)
    }

    /// A file's text in the editor or, if it isn't open, on disk.
    pub fn text(&self, path: &Path) -> Text {
        self.buffer(path).unwrap_or_else(|| self.saved_text(path))
    }

    /// Typing in the file leaves the result as it is.
    pub fn is_open(&self, path: &Path) -> bool {
        self.reads.borrow_mut().add(Item::path(path));
        self.snapshot.buffers().contains_key(&PathKey::new(path))
    }

    /// Nothing if the file isn't open.
    pub fn buffer(&self, path: &Path) -> Option<Text> {
        let buffers = self.snapshot.buffers();
        let (key, buffer) = buffers.get_key_value(&PathKey::new(path))?;
        let mut reads = self.reads.borrow_mut();
        reads.add(Item::path(path));
        reads.add_buffer(key);
        if buffer.rope.len() > FILE_BYTES {
            return Some(Err(Unreadable::TooLarge));
        }
        Some(Ok(buffer.source().clone()))
    }

    /// A file's text on disk, open or not. Typing in the file leaves the result as it is.
    pub fn saved_text(&self, path: &Path) -> Text {
        self.decoded(path, self.settings(path).encoding)
    }

    fn decoded(&self, path: &Path, encoding: &'static Encoding) -> Text {
        self.cached(path, Item::path(path), encoding.name(), |files| {
            files.text(path, encoding)
        })
    }

    /// A folder's entries, with the open files that aren't saved there yet.
    pub fn list(&self, folder: &Path) -> Arc<Listing> {
        self.reads.borrow_mut().add(Item::listing(folder));
        self.unrecorded_list(folder)
    }

    /// Like [`Self::list`], but only a subfolder or one of our kinds of file makes the result stale.
    pub fn list_ours(&self, folder: &Path) -> Arc<Listing> {
        self.reads.borrow_mut().add(Item::our_names(folder));
        self.unrecorded_list(folder)
    }

    /// The file or folder of this name, in any letter case. The folder's other entries may come and go.
    pub fn find(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        self.reads.borrow_mut().add(Item::path(&folder.join(name)));
        self.unrecorded_list(folder).path_of(name)
    }

    fn unrecorded_list(&self, folder: &Path) -> Arc<Listing> {
        stop_if_cancelled();
        let state = self.snapshot.state();
        let read = || Arc::new(Listing::new(state.files.list(folder)));
        let listing = state.cache.get(folder, &Item::listing(folder), "", read);
        let folder_key = PathKey::new(folder);
        let is_unsaved = |(key, buffer): &(&PathKey, &Arc<Buffer>)| {
            let is_it = |entry: &Entry| PathKey::new(&entry.path) == **key;
            key.is_in(&folder_key) && !listing.alike(&file_name(&buffer.path)).iter().any(is_it)
        };
        let unsaved = state.buffers.iter().filter(is_unsaved);
        let mut entries: Vec<_> = unsaved
            .map(|(_, buffer)| Entry::new(buffer.path.clone(), false))
            .collect();
        if entries.is_empty() {
            return listing;
        }
        entries.extend(listing.entries.iter().cloned());
        Arc::new(Listing::new(Ok(entries)))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.reads.borrow_mut().add(Item::path(path));
        self.snapshot.is_folder(path)
    }

    /// With links resolved.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        self.snapshot.state().files.real_path(path)
    }

    /// The settings for a file or a folder: those of the nearest `combat-ls.toml` above it, over the editor's.
    pub fn settings(&self, path: &Path) -> Arc<Settings> {
        let folder = path.parent().unwrap_or(path);
        if let Some((last_folder, settings)) = &*self.last_settings.borrow()
            && last_folder.as_os_str() == folder.as_os_str()
        {
            return settings.clone();
        }
        let settings = self.derive(&[folder], |reader| reader.settings_in(folder));
        let settings = Arc::clone(&*settings);
        self.last_settings
            .replace(Some((folder.into(), settings.clone())));
        settings
    }

    fn settings_in(&self, folder: &Path) -> Arc<Settings> {
        let options = &self.snapshot.state().options;
        match self.find(folder, SETTINGS_FILE) {
            Some(path) => {
                log::info!("Reading settings from {}", path.display());
                let saved = || self.decoded(&path, encoding_rs::UTF_8);
                let text = self.buffer(&path).unwrap_or_else(saved);
                Arc::new(options.with_file(&path, text))
            }
            None if folder.parent().is_some() => self.settings(folder),
            None => Arc::new(options.without_file()),
        }
    }
}

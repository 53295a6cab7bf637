//! The workspace at one moment. It never changes, so any thread can work on it, and it notes all that is read from it.

use std::any::{Any, TypeId};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use encoding_rs::Encoding;
use rustc_hash::FxHashMap;

use super::buffer::{Buffer, Buffers};
use super::cache::FileCache;
use super::memo::{Derived, Key, Memo};
use super::reads::{Item, Reads};
use crate::cancel::stop_if_cancelled;
use crate::limits::FILE_BYTES;
use crate::lock;
use crate::text::{PathKey, Source, file_name, is_named_like_archive};
use crate::vfs::{Archive, Entry, Files, Listing, Text, Unreadable};

/// All that a result can depend on, and the stores of results.
#[derive(Clone)]
pub(super) struct State {
    pub files: Arc<dyn Files>,
    pub buffers: Arc<Buffers>,
    /// What the editor or the command line asks for. Only the layer above knows its type.
    pub options: Arc<dyn Any + Send + Sync>,
    /// The folders that are open in the editor.
    pub folders: Arc<[PathBuf]>,
    pub cache: Arc<FileCache>,
    /// That of the snapshot which this one reads anew.
    pub earlier_cache: Option<Arc<FileCache>>,
    pub memo: Arc<Mutex<Memo>>,
}

/// A derived result must not hold one: it would keep the cache alive from within.
#[derive(Clone)]
pub struct Snapshot {
    shared: Arc<Shared>,
    /// What the result that is being made has read so far.
    reads: Option<Arc<Mutex<Reads>>>,
}

struct Shared {
    state: State,
    revision: usize,
    /// What was asked for at this moment. A second thread waits here rather than make it again.
    results: Mutex<FxHashMap<Key, Arc<OnceLock<Derived>>>>,
}

impl Snapshot {
    pub(super) fn new(state: State) -> Self {
        let revision = lock(&state.memo).revision;
        let shared = Shared {
            state,
            revision,
            results: Mutex::default(),
        };
        Self {
            shared: Arc::new(shared),
            reads: None,
        }
    }

    /// The same moment with empty stores: it reads the disk anew, and what it makes doesn't stay in memory.
    pub fn scratch(&self) -> Self {
        Self::new(State {
            cache: Arc::default(),
            memo: Arc::default(),
            ..self.state().clone()
        })
    }

    /// Like [`Self::scratch`], but a file that proves unchanged needn't be parsed again: see [`Self::loaded_earlier`].
    pub fn read_anew(&self) -> Self {
        Self::new(State {
            cache: Arc::default(),
            earlier_cache: Some(self.state().cache.clone()),
            memo: Arc::default(),
            ..self.state().clone()
        })
    }

    /// What [`Self::load`] gave for a file before [`Self::read_anew`]. The file may have changed since.
    pub fn loaded_earlier<T: Any + Clone>(&self, path: &Path) -> Option<T> {
        self.state().earlier_cache.as_ref()?.peek(path)
    }

    /// What is read through the result counts as read by `reader`, which is of the same moment.
    pub fn on_behalf_of(&self, reader: &Self) -> Self {
        Self {
            shared: self.shared.clone(),
            reads: reader.reads.clone(),
        }
    }

    fn state(&self) -> &State {
        &self.shared.state
    }

    fn note(&self, add: impl FnOnce(&mut Reads)) {
        if let Some(reads) = &self.reads {
            add(&mut lock(reads));
        }
    }

    /// Gives what `work` makes, and what it read for that.
    pub fn record<T>(&self, work: impl FnOnce(&Self) -> T) -> (T, Arc<Reads>) {
        let reads = Arc::<Mutex<Reads>>::default();
        let value = work(&Self {
            shared: self.shared.clone(),
            reads: Some(reads.clone()),
        });
        let reads = std::mem::take(&mut *lock(&reads));
        (value, reads.finish())
    }

    /// What `make` gives, kept until something that it read changes.
    /// The result's type and `paths` name it, so `make` must depend on nothing else.
    pub fn derive<T>(&self, paths: &[&Path], make: impl FnOnce(&Self) -> T) -> Arc<T>
    where
        T: Any + Send + Sync,
    {
        let key = Key::new(TypeId::of::<T>(), paths);
        stop_if_cancelled();
        let Shared {
            state,
            revision,
            results,
        } = &*self.shared;

        let kept = lock(&state.memo).get(&key, *revision);
        let result = kept.unwrap_or_else(|| {
            let cell = lock(results).entry(key.clone()).or_default().clone();
            let made = cell.get_or_init(|| {
                let (value, reads) = self.record(make);
                let value = Arc::new(value);
                lock(&state.memo).insert(key, *revision, Derived { value, reads })
            });
            made.clone()
        });
        self.note(|reads| reads.add_part(&result.reads));
        result.value.downcast().expect("the key holds the type")
    }

    /// What `make` gives for one file on disk, kept until that file changes.
    pub fn load<T>(&self, path: &Path, make: impl FnOnce(&dyn Files) -> T) -> T
    where
        T: Any + Clone + Send + Sync,
    {
        self.load_variant(path, "", make)
    }

    /// [`Self::load`], for a value that also depends on something with this name, such as an encoding.
    pub fn load_variant<T>(
        &self,
        path: &Path,
        variant: &'static str,
        make: impl FnOnce(&dyn Files) -> T,
    ) -> T
    where
        T: Any + Clone + Send + Sync,
    {
        stop_if_cancelled();
        let (item, cache) = (Item::path(path), &self.state().cache);
        let value = cache.get(path, &item, variant, || {
            make(&*self.files_in(path.parent().unwrap_or(path)))
        });
        self.note(|reads| reads.add(item));
        value
    }

    /// What to read a file from if it is ever wanted. It counts as read now.
    pub fn files_for_later(&self, path: &Path) -> Arc<dyn Files> {
        self.note(|reads| reads.add(Item::path(path)));
        self.files_in(path.parent().unwrap_or(path))
    }

    /// An archive is a folder to all that reads through a snapshot.
    fn files_in(&self, folder: &Path) -> Arc<dyn Files> {
        match self.archive_around(folder).map(|path| self.archive(path)) {
            Some(Ok(archive)) => archive,
            _ => self.state().files.clone(),
        }
    }

    /// The archive that `path` is, or lies in.
    pub fn archive_around<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let is_archive =
            |path: &&Path| is_named_like_archive(path) && !self.files().is_folder(path);
        path.ancestors().filter(is_archive).last()
    }

    pub fn archive(&self, path: &Path) -> Result<Arc<Archive>, Unreadable> {
        let files = &self.state().files;
        self.load(path, |_| Archive::open(files.clone(), path).map(Arc::new))
    }

    /// A file's text on disk, open or not. Typing in the file leaves the result as it is.
    pub fn decoded(&self, path: &Path, encoding: &'static Encoding) -> Text {
        self.load_variant(path, encoding.name(), |files| files.text(path, encoding))
    }

    /// What `parse` makes of a text, kept as long as the text.
    pub fn parsed<T>(&self, file: &Arc<Source>, parse: impl FnOnce() -> T) -> T
    where
        T: Any + Clone + Send + Sync,
    {
        self.state().cache.parsed(file, parse)
    }

    /// A file's text in the editor. Nothing if it isn't open.
    pub fn buffer(&self, path: &Path) -> Option<Text> {
        if self.buffers().is_empty() {
            return None;
        }
        let (key, buffer) = self.buffers().get_key_value(&PathKey::new(path))?;
        self.note(|reads| reads.add(Item::path(path)));
        self.note(|reads| reads.add_buffer(key));
        if buffer.bytes() > FILE_BYTES {
            return Some(Err(Unreadable::TooLarge));
        }
        Some(Ok(buffer.source().clone()))
    }

    /// The open files. The result that is being made is outdated once any file is opened or closed.
    pub fn open_files(&self) -> impl Iterator<Item = (&PathKey, &Arc<Buffer>)> {
        self.note(|reads| reads.add(Item::open_files()));
        self.buffers().iter()
    }

    /// A folder's entries, with the open files that aren't saved there yet.
    pub fn list(&self, folder: &Path) -> Arc<Listing> {
        self.note(|reads| reads.add(Item::listing(folder)));
        self.unrecorded_list(folder)
    }

    /// Like [`Self::list`], but only a subfolder or one of our kinds of file makes the result stale.
    pub fn list_ours(&self, folder: &Path) -> Arc<Listing> {
        self.note(|reads| reads.add(Item::our_names(folder)));
        self.unrecorded_list(folder)
    }

    /// The file or folder of this name, in any letter case. The folder's other entries may come and go.
    pub fn find(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        Some(self.entry(folder, name)?.path)
    }

    /// [`Self::find`], which also tells a file from a folder.
    pub fn entry(&self, folder: &Path, name: &str) -> Option<Entry> {
        self.note(|reads| reads.add(Item::path(&folder.join(name))));
        self.unrecorded_list(folder).find(name).cloned()
    }

    fn unrecorded_list(&self, folder: &Path) -> Arc<Listing> {
        stop_if_cancelled();
        let state = self.state();
        let read = || Arc::new(Listing::new(self.files_in(folder).list(folder)));
        let listing = state.cache.get(folder, &Item::listing(folder), "", read);

        let folder = PathKey::new(folder);
        let mut unsaved = Vec::new();
        for (key, buffer) in state.buffers.iter().filter(|(key, _)| key.is_in(&folder)) {
            let mut alike = listing.alike(&file_name(&buffer.path)).iter();
            if !alike.any(|entry| PathKey::new(&entry.path) == *key) {
                unsaved.push(Entry::new(buffer.path.clone(), false));
            }
        }
        if unsaved.is_empty() {
            return listing;
        }
        unsaved.extend(listing.entries.iter().cloned());
        Arc::new(Listing::new(Ok(unsaved)))
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.note(|reads| reads.add(Item::path(path)));
        self.files().watch(path);
        self.files().is_folder(path)
    }

    /// With links resolved.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        self.files().real_path(path)
    }

    /// The files as they are this instant. Nothing that is read here is noted or kept.
    pub fn files(&self) -> &dyn Files {
        &*self.state().files
    }

    /// Of all that has been read.
    pub fn paths_read(&self) -> Vec<PathBuf> {
        self.state().cache.paths()
    }

    pub fn buffers(&self) -> &Arc<Buffers> {
        &self.state().buffers
    }

    /// The folders that are open in the editor.
    pub fn folders(&self) -> &[PathBuf] {
        &self.state().folders
    }

    pub fn options<T: Any>(&self) -> &T {
        let options = self.state().options.downcast_ref();
        options.expect("a workspace has options of one type")
    }
}

//! The workspace at one moment. It never changes, so any thread can work on it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::cache::FileCache;
use super::files::Files;
use super::memo::{Derived, Key, Memo};
use super::settings::Options;
use crate::lock;
use crate::text::{Document, PathKey, Source};

/// An open file.
pub struct Buffer {
    pub path: PathBuf,
    pub version: i32,
    pub(super) rope: Document,
    /// Made when it is first read, so that a burst of edits copies the text once.
    source: OnceLock<Arc<Source>>,
}

impl Buffer {
    pub(super) fn new(path: PathBuf, version: i32, rope: Document) -> Arc<Self> {
        Arc::new(Self {
            path,
            version,
            rope,
            source: OnceLock::new(),
        })
    }

    pub fn source(&self) -> &Arc<Source> {
        self.source
            .get_or_init(|| Source::new(&self.path, self.rope.text()))
    }
}

pub type Buffers = FxHashMap<PathKey, Arc<Buffer>>;

/// All that a result can depend on, and the stores of results.
#[derive(Clone)]
pub(super) struct State {
    pub files: Arc<dyn Files>,
    pub buffers: Arc<Buffers>,
    pub options: Arc<Options>,
    /// The folders that are open in the editor.
    pub folders: Arc<[PathBuf]>,
    pub cache: Arc<FileCache>,
    pub memo: Arc<Mutex<Memo>>,
}

#[derive(Clone)]
pub struct Snapshot(Arc<Moment>);

struct Moment {
    state: State,
    revision: usize,
    /// What was asked for at this moment. A second thread waits here rather than make it again.
    results: Mutex<FxHashMap<Key, Arc<OnceLock<Derived>>>>,
}

impl Snapshot {
    pub(super) fn new(state: State) -> Self {
        let revision = lock(&state.memo).revision;
        Self(Arc::new(Moment {
            state,
            revision,
            results: Mutex::default(),
        }))
    }

    /// The same moment with empty stores: it reads the disk anew, and what it makes doesn't stay in memory.
    pub fn scratch(&self) -> Self {
        Self::new(State {
            cache: Arc::default(),
            memo: Arc::default(),
            ..self.state().clone()
        })
    }

    pub(super) fn state(&self) -> &State {
        &self.0.state
    }

    pub fn buffers(&self) -> &Arc<Buffers> {
        &self.state().buffers
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.state().files.is_folder(path)
    }

    /// A result, if it needs no work.
    pub(super) fn ready(&self, key: &Key) -> Option<Derived> {
        lock(&self.state().memo).get(key, self.0.revision)
    }

    pub(super) fn derived(&self, key: Key, make: impl FnOnce() -> Derived) -> Derived {
        if let Some(result) = self.ready(&key) {
            return result;
        }
        let cell = lock(&self.0.results)
            .entry(key.clone())
            .or_default()
            .clone();
        let result = cell.get_or_init(|| {
            let result = make();
            lock(&self.state().memo).insert(key, self.0.revision, result)
        });
        result.clone()
    }
}

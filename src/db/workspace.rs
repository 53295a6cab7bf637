//! The one owner of state. Everything that happens is a [`Change`], and only [`Workspace::apply`] forgets anything.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::buffer::{Buffer, TextEdit};
use super::memo::Outdated;
use super::reads::{InUse, Item, Touched};
use super::snapshot::{Snapshot, State};
use crate::lock;
use crate::text::{Columns, Document, PathKey};
use crate::vfs::{Files, Signal};

pub enum Change {
    /// Lays a text over the disk's.
    Open {
        path: PathBuf,
        version: i32,
        text: String,
    },
    Edit {
        path: PathBuf,
        version: i32,
        edits: Vec<TextEdit>,
        columns: Columns,
    },
    Close(PathBuf),
    /// This file or folder was made, saved or removed.
    Disk(PathBuf),
    /// This file was written in place, so its folder holds the same names.
    Written(PathBuf),
    /// Anything on disk may have changed.
    WholeDisk,
    Options(Arc<dyn Any + Send + Sync>),
    /// The folders that are open in the editor.
    Folders(Vec<PathBuf>),
    /// Everything else may be dropped.
    InUse(InUse),
}

impl Change {
    pub fn from_signal(signal: Signal) -> Vec<Self> {
        match signal {
            Signal::Changed(paths) => paths.into_iter().map(Self::Disk).collect(),
            Signal::Written(paths) => paths.into_iter().map(Self::Written).collect(),
            Signal::Overflowed => vec![Self::WholeDisk],
            Signal::Reading => Vec::new(),
        }
    }
}

pub enum Affected {
    Nothing,
    /// Any findings, and what is shown within any text, may be different now.
    Results(Outdated),
}

pub struct Workspace {
    state: State,
    /// Shared by all who ask until the next change.
    snapshot: Option<Snapshot>,
    /// Something other than typing has happened since the last [`Change::InUse`].
    may_hold_unused: bool,
    /// Tells the kinds of file that [`Snapshot::list_ours`] looks for.
    may_be_ours: fn(&Path) -> bool,
}

impl Workspace {
    pub fn new(
        files: Arc<dyn Files>,
        options: Arc<dyn Any + Send + Sync>,
        may_be_ours: fn(&Path) -> bool,
    ) -> Self {
        let state = State {
            files,
            buffers: Arc::default(),
            options,
            folders: Arc::default(),
            cache: Arc::default(),
            earlier_cache: None,
            memo: Arc::default(),
        };
        Self {
            state,
            snapshot: None,
            may_hold_unused: false,
            may_be_ours,
        }
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let new = || Snapshot::new(self.state.clone());
        self.snapshot.get_or_insert_with(new).clone()
    }

    pub fn folders(&self) -> &[PathBuf] {
        &self.state.folders
    }

    pub fn may_hold_unused(&self) -> bool {
        self.may_hold_unused
    }

    pub fn apply(&mut self, changes: impl IntoIterator<Item = Change>) -> Affected {
        self.snapshot = None;
        let mut touched = Touched::default();
        let mut affects_results = false;
        for change in changes {
            match change {
                // What these affect depends on who has read that file.
                Change::Disk(_) | Change::Written(_) | Change::InUse(_) => {}
                Change::Edit { .. } => affects_results = true,
                _ => (affects_results, self.may_hold_unused) = (true, true),
            }
            self.take_in(change, &mut touched);
        }
        let is_on_disk = !touched.items.is_empty();
        // Files go first. A result that is made in between is judged against `touched` when it is stored.
        if is_on_disk {
            self.state.cache.retain(|item| !touched.includes(item));
        }
        let outdated = lock(&self.state.memo).invalidate(touched);
        if !outdated.is_empty() && is_on_disk {
            affects_results = true;
            self.may_hold_unused = true;
        }
        if affects_results {
            Affected::Results(outdated)
        } else {
            Affected::Nothing
        }
    }

    fn take_in(&mut self, change: Change, touched: &mut Touched) {
        match change {
            Change::Open {
                path,
                version,
                text,
            } => {
                self.touch(&path, touched);
                touched.items.insert(Item::open_files());
                let key = PathKey::new(&path);
                let buffer = Buffer::new(path, version, Document::new(&text));
                Arc::make_mut(&mut self.state.buffers).insert(key, buffer);
            }
            Change::Edit {
                path,
                version,
                edits,
                columns,
            } => {
                let key = PathKey::new(&path);
                if let Some(buffer) = Arc::make_mut(&mut self.state.buffers).get_mut(&key) {
                    *buffer = buffer.edited(version, edits, columns);
                    touched.buffers.insert(key);
                }
            }
            Change::Close(path) => {
                self.touch(&path, touched);
                touched.items.insert(Item::open_files());
                Arc::make_mut(&mut self.state.buffers).remove(&PathKey::new(&path));
            }
            Change::Disk(path) => self.touch(&path, touched),
            Change::Written(path) => _ = touched.items.insert(Item::path(&path)),
            Change::WholeDisk => {
                self.state.cache.retain(|_| false);
                touched.everything = true;
            }
            Change::Options(options) => {
                self.state.options = options;
                touched.everything = true;
            }
            Change::Folders(folders) => {
                for folder in &folders {
                    self.state.files.watch_below(folder);
                }
                self.state.folders = folders.into();
                touched.everything = true;
            }
            Change::InUse(in_use) => self.evict(&in_use),
        }
    }

    fn touch(&self, path: &Path, touched: &mut Touched) {
        touched.items.insert(Item::path(path));
        if let Some(folder) = path.parent() {
            touched.items.insert(Item::listing(folder));
            if (self.may_be_ours)(path) || self.state.files.is_folder(path) {
                touched.items.insert(Item::our_names(folder));
            }
        }
    }

    fn evict(&mut self, in_use: &InUse) {
        // Watches go first. A file that is read in between gets its watch again.
        self.state.files.keep_watching(&|path| in_use.watches(path));
        self.state.cache.retain(|item| in_use.has_file(item));
        lock(&self.state.memo).evict(in_use);
        self.may_hold_unused = false;
    }
}

//! The one owner of state. Everything that happens is a [`Change`], and only [`Workspace::apply`] forgets anything.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{Disk, Files, Revision, Signal};
use super::names::{SETTINGS_FILE, is_written_by_modders, may_be_ours, names_other_files};
use super::reads::{InUse, Item, Touched};
use super::settings::Options;
use super::snapshot::{Buffer, Snapshot, State};
use crate::lock;
use crate::text::{Columns, Document, PathKey, Position, is_named};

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
    /// Anything on disk may have changed.
    WholeDisk,
    Options(Box<Options>),
    /// The folders that are open in the editor.
    Folders(Vec<PathBuf>),
    /// Everything else may be dropped.
    InUse(InUse),
}

impl Change {
    /// At the least. What a change on disk affects depends on who has read that file.
    fn affects(&self) -> Affected {
        let is_typed =
            |edit: &TextEdit| edit.range.is_some() && edit.text.len() <= LONGEST_KEYSTROKE;
        match self {
            Self::Disk(_) | Self::InUse(_) => Affected::Nothing,
            Self::Edit { path, edits, .. }
                if !names_other_files(path) && edits.iter().all(is_typed) =>
            {
                Affected::TypedText
            }
            _ => Affected::Results,
        }
    }

    pub fn from_signal(signal: Signal) -> Vec<Self> {
        match signal {
            Signal::Changed(paths) => paths.into_iter().map(Self::Disk).collect(),
            Signal::Overflowed => vec![Self::WholeDisk],
            Signal::Reading => Vec::new(),
        }
    }
}

pub struct TextEdit {
    /// Nothing for the whole text.
    pub range: Option<(Position, Position)>,
    pub text: String,
}

/// What some changes have done, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Affected {
    Nothing,
    /// A few characters in a file that names no others. Its results take about as long as the last time.
    TypedText,
    /// Any findings, and what is shown within any text, may be different now.
    Results,
}

/// An edit with more bytes than this is a paste.
const LONGEST_KEYSTROKE: usize = 64;

pub struct Workspace {
    state: State,
    /// Shared by all who ask until the next change.
    snapshot: Option<Snapshot>,
    /// Something other than typing has happened since the last [`Change::InUse`].
    may_hold_unused: bool,
}

impl Workspace {
    pub fn new(files: Arc<dyn Files>, options: Options) -> Self {
        let state = State {
            files,
            buffers: Arc::default(),
            options: Arc::new(options),
            folders: Arc::default(),
            cache: Arc::default(),
            memo: Arc::default(),
        };
        Self {
            state,
            snapshot: None,
            may_hold_unused: false,
        }
    }

    pub fn on_disk(options: Options) -> Self {
        Self::new(Arc::new(Disk), options)
    }

    /// The files as a git revision has them, under today's settings. `paths` must be in one repository.
    pub fn at_revision(name: &str, paths: &[PathBuf], options: Options) -> Result<Self, String> {
        let is_settings = |path: &Path| is_named(path, SETTINGS_FILE);
        let revision = Revision::new(&paths[0], name, is_written_by_modders, is_settings)?;
        if let Some(path) = paths.iter().find(|path| !revision.holds(path)) {
            return Err(format!(
                "--since reads one repository, and {} is in another",
                path.display()
            ));
        }
        Ok(Self::new(Arc::new(revision), options))
    }

    pub fn snapshot(&mut self) -> Snapshot {
        let new = || Snapshot::new(self.state.clone());
        self.snapshot.get_or_insert_with(new).clone()
    }

    pub fn options(&self) -> &Options {
        &self.state.options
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
        let mut affected = Affected::Nothing;
        for change in changes {
            let of_change = change.affects();
            affected = affected.max(of_change);
            if of_change == Affected::Results {
                self.may_hold_unused = true;
            }
            self.take_in(change, &mut touched);
        }
        let is_on_disk = !touched.items.is_empty();
        // Files go first. A result that is made in between is judged against `touched` when it is stored.
        if is_on_disk {
            self.state.cache.retain(|item| !touched.includes(item));
        }
        if lock(&self.state.memo).invalidate(touched) > 0 && is_on_disk {
            affected = Affected::Results;
            self.may_hold_unused = true;
        }
        affected
    }

    fn take_in(&mut self, change: Change, touched: &mut Touched) {
        match change {
            Change::Open {
                path,
                version,
                text,
            } => {
                self.touch(&path, touched);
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
                    let rope = edited(buffer.rope.clone(), edits, columns);
                    *buffer = Buffer::new(buffer.path.clone(), version, rope);
                    touched.buffers.insert(key);
                }
            }
            Change::Close(path) => {
                self.touch(&path, touched);
                Arc::make_mut(&mut self.state.buffers).remove(&PathKey::new(&path));
            }
            Change::Disk(path) => self.touch(&path, touched),
            Change::WholeDisk => {
                self.state.cache.retain(|_| false);
                touched.everything = true;
            }
            Change::Options(options) => {
                self.state.options = options.into();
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
            if may_be_ours(path) || self.state.files.is_folder(path) {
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

fn edited(mut rope: Document, edits: Vec<TextEdit>, columns: Columns) -> Document {
    for TextEdit { range, text } in edits {
        match range {
            Some((from, to)) => rope.replace(from, to, &text, columns),
            None => rope = Document::new(&text),
        }
    }
    rope
}

//! What a result was made from, and what a change has touched. Where the two meet, the result is stale.

use std::path::{MAIN_SEPARATOR, Path};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashSet;

use crate::text::PathKey;

/// Something on disk that can be looked at, whether or not it is there.
///
/// It is a path in lower case, since the games find a file under any spelling.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Item(String);

impl Item {
    pub fn path(path: &Path) -> Self {
        Self(path.to_string_lossy().to_lowercase())
    }

    /// All names in a folder.
    pub fn listing(folder: &Path) -> Self {
        Self::path(&folder.join("*"))
    }

    /// Of the names in a folder, those of its subfolders and of our kinds of file.
    pub fn our_names(folder: &Path) -> Self {
        Self::path(&folder.join("?"))
    }

    /// Which files are open in the editor. No path is spelt so.
    pub fn open_files() -> Self {
        Self("<open files>".into())
    }

    /// Its own path, and that of each folder above it.
    fn paths(&self) -> impl Iterator<Item = &str> {
        Path::new(&self.0).ancestors().filter_map(Path::to_str)
    }

    /// Whether it is `other`, or lies below it.
    fn is_within(&self, other: &Self) -> bool {
        let rest = self
            .0
            .strip_prefix(other.0.trim_end_matches(MAIN_SEPARATOR));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(MAIN_SEPARATOR))
    }
}

#[derive(Default)]
pub struct Reads {
    /// Sorted, once finished.
    items: Vec<Item>,
    /// The open files whose unsaved text was read.
    buffers: FxHashSet<PathKey>,
    /// The reads of the other results that were used.
    parts: Vec<Arc<Reads>>,
    parts_have_buffers: bool,
    is_stale: AtomicBool,
}

impl Reads {
    pub(super) fn add(&mut self, item: Item) {
        self.items.push(item);
    }

    pub(super) fn add_buffer(&mut self, key: &PathKey) {
        if !self.buffers.contains(key) {
            self.buffers.insert(key.clone());
        }
    }

    pub(super) fn add_part(&mut self, part: &Arc<Reads>) {
        // Files mostly come a folder at a time, each with the same settings.
        if self
            .parts
            .last()
            .is_some_and(|last| Arc::ptr_eq(last, part))
        {
            return;
        }
        self.parts_have_buffers |= part.has_buffers();
        self.parts.push(part.clone());
    }

    pub(super) fn finish(mut self) -> Arc<Self> {
        self.items.sort_unstable();
        self.items.dedup();
        self.parts.sort_unstable_by_key(Arc::as_ptr);
        self.parts.dedup_by_key(|part| Arc::as_ptr(part));
        self.parts.shrink_to_fit();
        Arc::new(self)
    }

    fn has_buffers(&self) -> bool {
        self.parts_have_buffers || !self.buffers.is_empty()
    }

    pub(super) fn mark_stale(&self) {
        self.is_stale.store(true, Ordering::Relaxed);
    }

    /// Whether a change has come for one of the results that were used.
    pub fn has_stale_part(&self) -> bool {
        let mut parts = self.parts.iter();
        parts.any(|part| part.is_stale.load(Ordering::Relaxed))
    }

    fn has_item_within(&self, touched: &Item) -> bool {
        // What starts with the same letters stands together.
        let start = self.items.partition_point(|item| item < touched);
        let mut alike = self.items[start..]
            .iter()
            .take_while(|item| item.0.starts_with(&touched.0));
        alike.any(|item| item.is_within(touched))
    }
}

#[derive(Default)]
pub struct Touched {
    /// Each with all that lies below it.
    pub items: FxHashSet<Item>,
    pub buffers: FxHashSet<PathKey>,
    pub everything: bool,
}

impl Touched {
    pub fn includes(&self, item: &Item) -> bool {
        // Few are compared faster than the item's folders are looked up.
        if self.items.len() < 16 {
            return self.items.iter().any(|touched| item.is_within(touched));
        }
        item.paths()
            .any(|path| self.items.contains(&Item(path.into())))
    }

    /// `known` keeps the answers, since many results share their parts.
    pub fn meets(&self, reads: &Reads, known: &mut Verdicts) -> bool {
        if self.everything {
            return true;
        }
        if self.items.is_empty() && !reads.has_buffers() {
            return false;
        }
        if let Some(&verdict) = known.get(&address(reads)) {
            return verdict;
        }
        let meets_item = if self.items.len() < reads.items.len() {
            self.items.iter().any(|item| reads.has_item_within(item))
        } else {
            reads.items.iter().any(|item| self.includes(item))
        };
        let verdict = meets_item
            || !self.buffers.is_disjoint(&reads.buffers)
            || reads.parts.iter().any(|part| self.meets(part, known));
        known.insert(address(reads), verdict);
        verdict
    }
}

pub type Verdicts = rustc_hash::FxHashMap<usize, bool>;

fn address(reads: &Reads) -> usize {
    std::ptr::from_ref(reads).addr()
}

/// What must stay in memory, and what must stay watched.
#[derive(Default)]
pub struct InUse {
    results: FxHashSet<usize>,
    files: FxHashSet<Item>,
    watched: FxHashSet<Item>,
    seen_for_watching: FxHashSet<usize>,
}

impl InUse {
    /// Keeps the results that were used, with all that they were made from.
    pub fn keep_whole(&mut self, reads: &Reads) {
        self.watch(reads);
        self.files.extend(reads.items.iter().cloned());
        for part in &reads.parts {
            if self.results.insert(address(part)) {
                self.keep_whole(part);
            }
        }
    }

    /// Keeps only the results that were used. Call it after [`Self::keep_whole`].
    pub fn keep_results(&mut self, reads: &Reads) {
        self.watch(reads);
        self.results
            .extend(reads.parts.iter().map(|part| address(part)));
    }

    fn watch(&mut self, reads: &Reads) {
        if !self.seen_for_watching.insert(address(reads)) {
            return;
        }
        for item in &reads.items {
            for path in item.paths() {
                if !self.watched.insert(Item(path.into())) {
                    break;
                }
            }
        }
        for part in &reads.parts {
            self.watch(part);
        }
    }

    pub(super) fn has_result(&self, reads: &Reads) -> bool {
        self.results.contains(&address(reads))
    }

    pub(super) fn has_file(&self, item: &Item) -> bool {
        self.files.contains(item)
    }

    pub(super) fn watches(&self, path: &Path) -> bool {
        self.watched.contains(&Item::path(path))
    }
}

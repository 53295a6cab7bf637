//! What is made from several files, kept until a change touches something that it read.

use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::reads::{InUse, Reads, Touched, Verdicts};
use crate::text::PathKey;

/// A result that took longer than this many changes is not kept.
const CHANGES_REMEMBERED: usize = 256;

/// Names a result: its kind, and the paths that it is for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key(TypeId, SmallVec<[PathKey; 2]>);

impl Key {
    pub fn new(kind: TypeId, paths: &[&Path]) -> Self {
        Self(kind, paths.iter().map(|path| PathKey::new(path)).collect())
    }
}

#[derive(Clone)]
pub struct Derived {
    pub value: Arc<dyn Any + Send + Sync>,
    pub reads: Arc<Reads>,
}

/// Results that a change has made useless. Freeing those of all NPCs takes longer than checking a script,
/// so whoever holds them picks the moment.
pub struct Outdated(Vec<Derived>);

impl Outdated {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Default)]
pub struct Memo {
    /// The number of changes so far.
    pub revision: usize,
    /// Each holds from its revision up to now.
    results: FxHashMap<Key, (usize, Derived)>,
    /// The latest first, to judge a result that was begun before them.
    changes: VecDeque<Touched>,
}

impl Memo {
    pub fn get(&self, key: &Key, revision: usize) -> Option<Derived> {
        let (since, result) = self.results.get(key)?;
        (*since <= revision).then(|| result.clone())
    }

    /// Keeps a result that was made at `revision`, if it still holds. Gives the one to use.
    pub fn insert(&mut self, key: Key, revision: usize, result: Derived) -> Derived {
        let missed = self.revision - revision;
        let mut since = self.changes.iter().take(missed);
        if missed > self.changes.len()
            || since.any(|touched| touched.meets(&result.reads, &mut Verdicts::default()))
        {
            result.reads.mark_stale();
            return result;
        }

        // Another thread was faster. Nothing has touched either result, so they are equal.
        let (since, kept) = self.results.entry(key).or_insert((revision, result));
        *since = revision.min(*since);
        kept.clone()
    }

    pub fn invalidate(&mut self, touched: Touched) -> Outdated {
        let mut verdicts = Verdicts::default();
        // Collected, so that no address in `verdicts` is given to something else meanwhile.
        let stale: Vec<_> = self
            .results
            .extract_if(|_, (_, result)| touched.meets(&result.reads, &mut verdicts))
            .map(|(_, (_, result))| result)
            .collect();
        for result in &stale {
            result.reads.mark_stale();
        }
        self.revision += 1;
        self.changes.truncate(CHANGES_REMEMBERED - 1);
        self.changes.push_front(touched);
        Outdated(stale)
    }

    pub fn evict(&mut self, in_use: &InUse) {
        let unused = self
            .results
            .extract_if(|_, (_, result)| !in_use.has_result(&result.reads));
        // No change will be noticed for these, so whoever still holds one can't trust it.
        for (_, (_, result)) in unused {
            result.reads.mark_stale();
        }
        // What is still being made may have read from a folder that is no longer watched.
        self.revision += 1;
        self.changes.clear();
    }
}

//! Derives what comes of running the content scripts.
//!
//! A run reads few of the open scripts, but any of them could start to declare a name that it looks for.
//! So that typing elsewhere leaves it alone, its result is kept with the names, and not with all those scripts.

use std::any::TypeId;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::{Arc, Mutex};

use rustc_hash::{FxBuildHasher, FxHashSet};
use smol_str::SmolStr;

use super::saved::saved_content;
use crate::db::{Key, Snapshot};
use crate::gothic::content::{AnyResult, Cache, OpenScripts};
use crate::lock;
use crate::text::PathKey;

pub struct ContentCache {
    snapshot: Snapshot,
    root: Arc<Path>,
    open: Arc<OpenScripts>,
    /// Those that the result which is being made has looked for. Nothing outside such a result.
    names: Option<Mutex<Names>>,
}

/// By their hashes. Where two are alike, a result is only made once more.
type Names = FxHashSet<u64>;

struct Run {
    value: AnyResult,
    names: Names,
    /// Which of them were declared otherwise than on disk.
    changed_names: Vec<(SmolStr, usize)>,
}

impl ContentCache {
    pub fn new(snapshot: &Snapshot, root: &Path, open: Arc<OpenScripts>) -> Self {
        Self {
            snapshot: snapshot.clone(),
            root: root.into(),
            open,
            names: None,
        }
    }

    fn changed_among<'a>(&'a self, names: &'a Names) -> impl Iterator<Item = &'a (SmolStr, usize)> {
        let changed = self.open.changed_names.iter();
        changed.filter(|(key, _)| names.contains(&hash(key)))
    }

    fn run(&self, snapshot: &Snapshot, make: &dyn Fn(Arc<dyn Cache>) -> AnyResult) -> Run {
        // Every run reads these, and opening or closing one of them makes them anew.
        saved_content(snapshot, &self.root);
        let inner = Arc::new(Self {
            snapshot: snapshot.clone(),
            root: self.root.clone(),
            open: self.open.clone(),
            names: Some(Mutex::default()),
        });
        let value = make(inner.clone());
        let names = inner
            .names
            .as_ref()
            .map(|names| std::mem::take(&mut *lock(names)));
        let names = names.unwrap_or_default();
        Run {
            value,
            changed_names: self.changed_among(&names).cloned().collect(),
            names,
        }
    }
}

impl Cache for ContentCache {
    fn derive(
        &self,
        kind: TypeId,
        number: usize,
        make: &dyn Fn(Arc<dyn Cache>) -> AnyResult,
    ) -> AnyResult {
        let run = self.snapshot.derive_while(
            Key::new(kind, &[&self.root], number),
            |run: &Run| self.changed_among(&run.names).eq(&run.changed_names),
            |snapshot| self.run(snapshot, make),
        );
        if let Some(names) = &self.names {
            lock(names).extend(&run.names);
        }
        run.value.clone()
    }

    fn note_script(&self, file: &PathKey) {
        if self.names.is_some() {
            self.snapshot.note_buffer(file);
        }
    }

    fn note_name(&self, key: &str) {
        if let Some(names) = &self.names {
            lock(names).insert(hash(key));
        }
    }
}

fn hash(key: &str) -> u64 {
    FxBuildHasher.hash_one(key)
}

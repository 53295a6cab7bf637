//! What was worked out for one script, with all that it has used of the others.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex};

use crate::daedalus::{Uses, Version};
use crate::lock;

/// One result of each type. They go when the script does.
#[derive(Default)]
pub(super) struct Kept(Mutex<Vec<Entry>>);

/// What a result depends on, beside its script and the names that it has used.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Circumstances {
    pub position: usize,
    /// A hash of what else the work was given.
    pub input: u64,
}

struct Entry {
    kind: TypeId,
    circumstances: Circumstances,
    uses: Arc<Uses>,
    value: Arc<dyn Any + Send + Sync>,
}

impl Kept {
    pub fn get<T: Any + Send + Sync>(
        &self,
        now: Circumstances,
        version: Version,
    ) -> Option<Arc<T>> {
        let entries = lock(&self.0);
        let entry = entries.iter().find(|it| it.kind == TypeId::of::<T>())?;
        if entry.circumstances != now || !version.upholds(&entry.uses) {
            return None;
        }
        entry.value.clone().downcast().ok()
    }

    /// Whether or not it still holds.
    pub fn has<T: Any>(&self) -> bool {
        lock(&self.0).iter().any(|it| it.kind == TypeId::of::<T>())
    }

    pub fn put<T: Any + Send + Sync>(
        &self,
        circumstances: Circumstances,
        uses: Arc<Uses>,
        value: Arc<T>,
    ) {
        let (kind, mut entries) = (TypeId::of::<T>(), lock(&self.0));
        entries.retain(|entry| entry.kind != kind);
        entries.reserve_exact(1);
        entries.push(Entry {
            kind,
            circumstances,
            uses,
            value,
        });
    }
}

//! What is made from one file or folder alone: its text, its tree, its listing. All threads share it.

use std::any::{Any, TypeId};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::reads::Item;
use crate::text::{PathKey, Source};

pub struct FileCache(DashMap<(TypeId, PathKey), Arc<Slot>, FxBuildHasher>);

/// It is stored before the file is read. So a change during the read removes it, and the old text is not kept.
struct Slot {
    item: Item,
    /// What else the value depends on, such as an encoding.
    variant: &'static str,
    value: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Default for FileCache {
    fn default() -> Self {
        Self(DashMap::with_hasher_and_shard_amount(FxBuildHasher, 2))
    }
}

impl FileCache {
    /// One value of each type is kept for a path.
    pub fn get<T>(
        &self,
        path: &Path,
        item: &Item,
        variant: &'static str,
        make: impl FnOnce() -> T,
    ) -> T
    where
        T: Any + Clone + Send + Sync,
    {
        let new_slot = || Slot::new(item.clone(), variant, OnceLock::new());
        let slot = {
            let key = (TypeId::of::<T>(), PathKey::new(path));
            let mut slot = self.0.entry(key).or_insert_with(new_slot);
            if slot.variant != variant {
                *slot = new_slot();
            }
            slot.clone()
        };
        let value = slot.value.get_or_init(|| Box::new(make()));
        value
            .downcast_ref::<T>()
            .expect("the key holds the type")
            .clone()
    }

    pub fn peek<T: Any + Clone>(&self, path: &Path) -> Option<T> {
        let slot = self.0.get(&(TypeId::of::<T>(), PathKey::new(path)))?;
        slot.value.get()?.downcast_ref().cloned()
    }

    /// What `parse` makes of this very text.
    pub fn parsed<T>(&self, file: &Arc<Source>, parse: impl FnOnce() -> T) -> T
    where
        T: Any + Clone + Send + Sync,
    {
        let key = (TypeId::of::<(Arc<Source>, T)>(), file.key.clone());
        if let Some(slot) = self.0.get(&key)
            && let Some(pair) = slot.value.get()
            && let Some((source, value)) = pair.downcast_ref::<(Arc<Source>, T)>()
            && Arc::ptr_eq(source, file)
        {
            return value.clone();
        }
        let value = parse();
        let pair: Box<dyn Any + Send + Sync> = Box::new((file.clone(), value.clone()));
        self.0
            .insert(key, Slot::new(Item::path(&file.path), "", pair.into()));
        value
    }

    /// Of all that has been read.
    pub fn paths(&self) -> Vec<std::path::PathBuf> {
        self.0
            .iter()
            .map(|entry| entry.key().1.path().into())
            .collect()
    }

    pub fn retain(&self, keep: impl Fn(&Item) -> bool) {
        self.0.retain(|_, slot| keep(&slot.item));
    }
}

impl Slot {
    fn new(
        item: Item,
        variant: &'static str,
        value: OnceLock<Box<dyn Any + Send + Sync>>,
    ) -> Arc<Self> {
        Arc::new(Self {
            item,
            variant,
            value,
        })
    }
}

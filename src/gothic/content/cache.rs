//! How results of running the content reach the workspace's one cache, which this layer can't name.

use std::any::{Any, TypeId};
use std::sync::Arc;

use crate::text::PathKey;

pub type AnyResult = Arc<dyn Any + Send + Sync>;

pub trait Cache: Send + Sync {
    /// What `make` gives, kept until something that it read changes. `kind` and `number` name it.
    fn derive(
        &self,
        kind: TypeId,
        number: usize,
        make: &dyn Fn(Arc<dyn Cache>) -> AnyResult,
    ) -> AnyResult;

    /// The result that is being made has read this open script.
    fn note_script(&self, file: &PathKey);

    /// It has looked for this name, whether or not that is declared.
    fn note_name(&self, key: &str);
}

/// For scripts that are no files, such as those that an edit would give.
pub struct NoCache;

impl Cache for NoCache {
    fn derive(&self, _: TypeId, _: usize, make: &dyn Fn(Arc<dyn Cache>) -> AnyResult) -> AnyResult {
        make(Arc::new(Self))
    }

    fn note_script(&self, _: &PathKey) {}

    fn note_name(&self, _: &str) {}
}

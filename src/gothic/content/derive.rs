//! Work on many scripts, whose results survive an edit.

use std::any::Any;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::kept::Circumstances;
use super::program::Content;
use crate::cancel::stop_if_cancelled;
use crate::daedalus::{Depth, Program, Version};
use crate::parallel;

/// Scripts that one thread takes at a time. They share their look-ups, and so their record of what they have used.
const AT_A_TIME: usize = 64;

/// Gives a result for each of some scripts. Being a plain function, it can depend on nothing but its arguments.
pub type Work<I, T> = fn(&dyn Program, &I, &[usize]) -> Vec<T>;

impl Content {
    /// A result for each of `scripts`. It is kept until its script is edited, or a declaration that it has looked up
    /// changes within `depth`, or a name that it has missed is declared.
    ///
    /// The result's type names it.
    pub fn derive<I: Hash + Sync, T: Any + Send + Sync>(
        &self,
        scripts: &[usize],
        depth: Depth,
        input: &I,
        make: Work<I, T>,
    ) -> Vec<Arc<T>> {
        let (version, hash) = (
            Version::new(&self.names, depth),
            FxBuildHasher.hash_one((input, self.globals())),
        );
        let now = |position| Circumstances {
            position,
            input: hash,
        };
        let kept = |&position: &usize| self.script(position).kept.get(now(position), version);
        let results: Vec<Option<Arc<T>>> = scripts.iter().map(kept).collect();
        let missing = scripts.iter().zip(&results).filter(|(_, it)| it.is_none());
        // A script that is being typed in goes apart, or each key would outdate those that share its record.
        let (outdated, edited): (Vec<_>, Vec<_>) = missing
            .map(|(&position, _)| position)
            .partition(|&position| self.script(position).kept.has::<T>());
        let groups = outdated.chunks(AT_A_TIME).chain(edited.chunks(AT_A_TIME));
        let made = parallel::map(&Vec::from_iter(groups), |&positions| {
            stop_if_cancelled();
            let (values, uses) =
                version.record(self.globals(), |program| make(program, input, positions));
            let (values, uses) = (
                Vec::from_iter(values.into_iter().map(Arc::new)),
                Arc::new(uses),
            );
            for (&position, value) in positions.iter().zip(&values) {
                let kept = &self.script(position).kept;
                kept.put(now(position), uses.clone(), value.clone());
            }
            Vec::from_iter(positions.iter().copied().zip(values))
        });
        let made = FxHashMap::from_iter(made.into_iter().flatten());
        let all = scripts.iter().zip(results);
        all.filter_map(|(position, kept)| kept.or_else(|| made.get(position).cloned()))
            .collect()
    }
}

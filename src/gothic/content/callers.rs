//! Whether a script's functions are called anywhere else.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::calls::hash_of_last_word;
use super::program::Content;
use crate::daedalus::Head;

/// What a batch of scripts calls, by the hashes of the names.
struct Called {
    scripts: Range<usize>,
    names: FxHashSet<u32>,
}

impl Content {
    /// `script` is open. A word in a comment may count as a call.
    pub fn others_may_call_any(&self, script: usize, functions: &[&Head]) -> bool {
        if functions.is_empty() {
            return false;
        }
        let mut batches = self.derive_in_batches(Self::called_in);
        batches.retain(|batch| !batch.scripts.contains(&script));
        functions.iter().any(|function| {
            let name = hash_of_last_word(&function.key);
            batches.iter().any(|batch| batch.names.contains(&name))
        })
    }

    fn called_in(&self, scripts: Range<usize>) -> Called {
        let mut names = FxHashSet::default();
        for script in scripts.clone() {
            names.extend(self.script(script).called_names().hashes());
        }
        Called { scripts, names }
    }
}

//! The few content scripts that are open in the editor, laid over the saved ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::saved::SavedContent;
use super::script::ContentScript;
use crate::daedalus::Id;

#[derive(Default)]
pub struct OpenScripts {
    /// By their place in compile order.
    pub(super) scripts: BTreeMap<usize, Arc<ContentScript>>,
    /// The latest declaration of each name in them.
    pub(super) names: FxHashMap<SmolStr, Id>,
    /// Each name that one of them declares though its file doesn't, or the other way round, with the script's place.
    pub changed_names: Vec<(SmolStr, usize)>,
}

impl OpenScripts {
    /// Those that aren't among the saved ones are left out.
    pub fn new(
        saved: &SavedContent,
        scripts: impl IntoIterator<Item = Arc<ContentScript>>,
    ) -> Self {
        let mut open = Self::default();
        for script in scripts {
            if let Some(&position) = saved.positions.get(&script.file.key) {
                open.scripts.insert(position, script);
            }
        }
        for (&position, script) in &open.scripts {
            for (index, key) in keys(script).enumerate() {
                open.names.insert(
                    key.clone(),
                    Id {
                        script: position,
                        index,
                    },
                );
            }
            let on_disk = &saved.scripts[position];
            if keys(script).eq(keys(on_disk)) {
                continue;
            }
            let [typed, on_disk] =
                [script, on_disk].map(|script| FxHashSet::from_iter(keys(script)));
            for &key in typed.symmetric_difference(&on_disk) {
                open.changed_names.push((key.clone(), position));
            }
        }
        open.changed_names.sort_unstable();
        open
    }
}

fn keys(script: &ContentScript) -> impl Iterator<Item = &SmolStr> {
    script.outline().heads.iter().map(|head| &head.key)
}

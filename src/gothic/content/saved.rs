//! All content scripts as they are on disk, and what is worked out from them once for all keystrokes.

use std::sync::{Arc, LazyLock, OnceLock};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::gaps::Gaps;
use super::script::ContentScript;
use crate::daedalus::{Id, Name};
use crate::text::{PathKey, Source};

/// It comes first, so that a project's own declarations replace its.
static BUILT_IN: LazyLock<Arc<ContentScript>> = LazyLock::new(|| {
    Arc::new(ContentScript::new(Source::new(
        "",
        include_str!("built_in.d"),
    )))
});

pub struct SavedContent {
    /// The built-in script, then the project's in compile order.
    pub(super) scripts: Vec<Arc<ContentScript>>,
    pub(super) positions: FxHashMap<PathKey, usize>,
    /// Every script that `Gothic.src` lists could be read.
    pub is_whole: bool,
    pub gaps: Gaps,
    /// The few scripts that have more to check than the name of a tactic.
    pub(super) notable: Vec<usize>,
    /// For each name that is given to `fight_tactic`, the scripts that do so.
    pub(super) given_names: FxHashMap<SmolStr, Vec<usize>>,
    /// Only NPCs need this, so `check` seldom pays for it.
    names: OnceLock<Names>,
}

#[derive(Default)]
struct Names {
    latest: FxHashMap<SmolStr, Id>,
    /// The declaration that one with the same name replaced.
    replaced: FxHashMap<Id, Id>,
}

impl Default for SavedContent {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl SavedContent {
    /// `scripts` are in compile order.
    pub fn new(mut scripts: Vec<Arc<ContentScript>>) -> Self {
        scripts.insert(0, BUILT_IN.clone());
        let mut positions = FxHashMap::default();
        let mut notable = Vec::new();
        let mut given_names = FxHashMap::<_, Vec<_>>::default();
        for (position, script) in scripts.iter().enumerate().skip(1) {
            crate::cancel::stop_if_cancelled();
            positions.insert(script.file.key.clone(), position);
            if is_notable(script) {
                notable.push(position);
            }
            for given in script
                .tactic_words()
                .assignments
                .iter()
                .filter(|given| !given.is_literal)
            {
                let users = given_names
                    .entry(Name::key(&script.file[given.value]))
                    .or_default();
                if users.last() != Some(&position) {
                    users.push(position);
                }
            }
        }
        Self {
            scripts,
            positions,
            is_whole: true,
            gaps: Gaps::default(),
            notable,
            given_names,
            names: OnceLock::new(),
        }
    }

    /// The declarations of a name, the latest first.
    pub(super) fn declarations_of(&self, key: &str) -> impl Iterator<Item = Id> {
        let names = self.names.get_or_init(|| self.index_names());
        std::iter::successors(names.latest.get(key), |id| names.replaced.get(id)).copied()
    }

    fn index_names(&self) -> Names {
        let mut names = Names::default();
        let heads = crate::parallel::map(&self.scripts, |script| {
            crate::cancel::stop_if_cancelled();
            script.outline().heads.len()
        });
        names.latest.reserve(heads.into_iter().sum());
        for (script, text) in self.scripts.iter().enumerate() {
            for (index, head) in text.outline().heads.iter().enumerate() {
                let id = Id { script, index };
                if let Some(earlier) = names.latest.insert(head.key.clone(), id) {
                    names.replaced.insert(id, earlier);
                }
            }
        }
        names
    }
}

fn is_notable(script: &ContentScript) -> bool {
    let words = script.tactic_words();
    !words.constants.is_empty()
        || !words.allows.is_empty()
        || words.assignments.iter().any(|given| given.is_literal)
        || words
            .assignments
            .windows(2)
            .any(|pair| pair[0].head == pair[1].head)
}

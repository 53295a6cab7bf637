//! All content scripts as one program, as they are in the editor.

use std::any::{Any, TypeId};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::cache::{AnyResult, Cache, NoCache};
use super::gaps::Gaps;
use super::naming::{TacticNames, TacticUsers};
use super::open::OpenScripts;
use super::saved::SavedContent;
use super::script::ContentScript;
use crate::daedalus::{Id, Outline, Program};
use crate::gothic::schema::Game;
use crate::parallel;
use crate::text::{PathKey, Place, Source};

/// Scripts that are worked on together. Smaller batches are less to redo, but each meets the helpers anew.
const BATCH: usize = 128;

/// It is made for each use, and must not be part of a derived result.
pub struct Content {
    pub(super) saved: Arc<SavedContent>,
    pub(super) open: Arc<OpenScripts>,
    cache: Arc<dyn Cache>,
    /// These two hold derived results, so that answers can borrow from them.
    pub(super) tactic_names: OnceLock<Arc<TacticNames>>,
    pub(super) tactic_users: OnceLock<Arc<TacticUsers>>,
}

impl Default for Content {
    fn default() -> Self {
        Self::new(Arc::default(), Arc::default(), Arc::new(NoCache))
    }
}

impl Content {
    pub fn new(saved: Arc<SavedContent>, open: Arc<OpenScripts>, cache: Arc<dyn Cache>) -> Self {
        Self {
            saved,
            open,
            cache,
            tactic_names: OnceLock::new(),
            tactic_users: OnceLock::new(),
        }
    }

    /// What `make` gives, kept until a script that it read is edited, or a name that it looked for comes or goes.
    /// The result's type names it, and being a plain function, `make` can depend on nothing else.
    pub fn derive<T: Any + Send + Sync>(&self, make: fn(&Self) -> T) -> Arc<T> {
        self.derive_numbered(0, make)
    }

    /// [`Self::derive`] for work on all scripts, a batch of positions at a time and in compile order.
    /// So a keystroke redoes only the batches that read the edited script.
    pub fn derive_in_batches<T>(&self, make: fn(&Self, Range<usize>) -> T) -> Vec<Arc<T>>
    where
        T: Any + Send + Sync,
    {
        self.derive_batches(0, make)
    }

    /// [`Self::derive_in_batches`] for work that depends on `input` too. That holds what was found in all scripts,
    /// and is mostly the same after a keystroke.
    pub fn derive_in_batches_from<I, T>(
        &self,
        input: &I,
        make: fn(&Self, &I, Range<usize>) -> T,
    ) -> Vec<Arc<T>>
    where
        I: Hash + Sync,
        T: Any + Send + Sync,
    {
        let first_number = BuildHasherDefault::<DefaultHasher>::default().hash_one(input) as usize;
        self.derive_batches(first_number, |content, batch| make(content, input, batch))
    }

    fn derive_batches<T: Any + Send + Sync>(
        &self,
        first_number: usize,
        make: impl Fn(&Self, Range<usize>) -> T + Sync,
    ) -> Vec<Arc<T>> {
        parallel::map(&self.batches(), |batch| {
            let number = first_number.wrapping_add(batch.start);
            self.derive_numbered(number, |content| make(content, batch.clone()))
        })
    }

    /// One batch of [`Self::derive_in_batches`], for other work on that same batch.
    pub fn derive_batch<T>(&self, batch: Range<usize>, make: fn(&Self, Range<usize>) -> T) -> Arc<T>
    where
        T: Any + Send + Sync,
    {
        self.derive_numbered(batch.start, |content| make(content, batch.clone()))
    }

    /// An open script is a batch by itself. Opening or closing one makes every result anew.
    fn batches(&self) -> Vec<Range<usize>> {
        let all = self.positions();
        let mut borders: Vec<_> = all.clone().step_by(BATCH).collect();
        for &open in self.open.scripts.keys() {
            borders.extend([open, open + 1]);
        }
        borders.push(all.end);
        borders.sort_unstable();
        borders.dedup();
        borders.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    fn derive_numbered<T>(&self, number: usize, make: impl Fn(&Self) -> T) -> Arc<T>
    where
        T: Any + Send + Sync,
    {
        let make = |cache| -> AnyResult {
            Arc::new(make(&Self::new(
                self.saved.clone(),
                self.open.clone(),
                cache,
            )))
        };
        let result = self.cache.derive(TypeId::of::<T>(), number, &make);
        result.downcast().expect("the kind is its type")
    }

    pub fn is_empty(&self) -> bool {
        self.saved.positions.is_empty()
    }

    /// Whether a name that isn't found here is sure not to be in the game.
    pub fn is_whole(&self) -> bool {
        self.saved.is_whole
    }

    pub fn gaps(&self) -> &Gaps {
        &self.saved.gaps
    }

    pub fn script(&self, position: usize) -> &ContentScript {
        match self.open.scripts.get(&position) {
            Some(script) => {
                self.cache.note_script(&script.file.key);
                script
            }
            None => &self.saved.scripts[position],
        }
    }

    pub fn is_open(&self, position: usize) -> bool {
        self.open.scripts.contains_key(&position)
    }

    pub fn position(&self, key: &PathKey) -> Option<usize> {
        self.saved.positions.get(key).copied()
    }

    pub fn file(&self, key: &PathKey) -> Option<&Arc<Source>> {
        Some(&self.script(self.position(key)?).file)
    }

    /// Those of the project's scripts, in compile order.
    pub fn positions(&self) -> Range<usize> {
        1..self.saved.scripts.len()
    }

    /// The project's, in compile order and with their positions.
    pub fn scripts(&self) -> impl Iterator<Item = (usize, &ContentScript)> {
        self.positions()
            .map(|position| (position, self.script(position)))
    }

    /// Nothing if no script declares the class of NPCs.
    pub fn guess_game(&self) -> Option<Game> {
        let class = self.find("C_NPC").filter(|class| !class.is_built_in())?;
        self.script(class.script).guess_game()
    }

    pub fn name(&self, id: Id) -> Place {
        self.outline(id.script).name(id.index)
    }
}

impl Program for Content {
    /// Of two declarations the later counts, as it does in a patch.
    fn find(&self, key: &str) -> Option<Id> {
        self.cache.note_name(key);
        let mut saved = self.saved.declarations_of(key);
        let closed = saved.find(|id| !self.open.scripts.contains_key(&id.script));
        let id = closed.max(self.open.names.get(key).copied())?;
        // An edit to that script may give the declaration another index.
        self.script(id.script);
        Some(id)
    }

    fn outline(&self, script: usize) -> &Outline {
        self.script(script).outline()
    }
}

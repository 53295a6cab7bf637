//! The content scripts that `Gothic.src` reaches. They compile apart from the Fight AI,
//! and only a tactic's number links the two.
//!
//! A game has some 1,750 of them. [`SavedContent`] is made once from all, and a [`Content`] lays the few edited ones
//! over it, so that a keystroke costs no more in a large mod than in a small one.

mod edits;
mod memo;
mod saved;
mod script;
mod tactics;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use self::memo::Memos;
pub use self::saved::SavedContent;
pub use self::script::ContentScript;
pub use self::tactics::Naming;
use crate::daedalus::{Id, Outline, Program};
use crate::gothic::schema::Game;
use crate::text::{PathKey, Place, Source};

#[derive(Default)]
pub struct Content {
    saved: Arc<SavedContent>,
    /// The open scripts that differ from their files, by their place in compile order.
    edited: BTreeMap<usize, Arc<ContentScript>>,
    edited_names: OnceLock<Option<FxHashMap<SmolStr, Id>>>,
    memos: Memos,
    /// The `FAI_` constants. One that depends on something unknown has no value.
    tactic_constants: FxHashMap<SmolStr, Option<i32>>,
    pub tactics: BTreeMap<i32, Naming>,
}

impl Content {
    /// Open scripts that aren't among the saved ones are left out.
    pub fn new(
        saved: Arc<SavedContent>,
        open: impl IntoIterator<Item = Arc<ContentScript>>,
    ) -> Self {
        let mut edited = BTreeMap::new();
        for script in open {
            if let Some(&position) = saved.positions.get(&script.file.key)
                && saved.scripts[position].file.text() != script.file.text()
            {
                edited.insert(position, script);
            }
        }
        let mut content = Self {
            saved,
            edited,
            edited_names: OnceLock::new(),
            memos: Memos::default(),
            tactic_constants: FxHashMap::default(),
            tactics: BTreeMap::new(),
        };
        content.read_tactics();
        content
    }

    pub fn is_empty(&self) -> bool {
        self.saved.positions.is_empty()
    }

    /// Whether a name that isn't found here is sure not to be in the game.
    pub fn is_whole(&self) -> bool {
        self.saved.is_whole
    }

    pub fn script(&self, position: usize) -> &ContentScript {
        self.edited
            .get(&position)
            .unwrap_or(&self.saved.scripts[position])
    }

    pub fn position(&self, key: &PathKey) -> Option<usize> {
        self.saved.positions.get(key).copied()
    }

    pub fn file(&self, key: &PathKey) -> Option<&Arc<Source>> {
        Some(&self.script(self.position(key)?).file)
    }

    /// The project's, in compile order and with their positions.
    pub fn scripts(&self) -> impl Iterator<Item = (usize, &ContentScript)> {
        (1..self.saved.scripts.len()).map(|position| (position, self.script(position)))
    }

    /// Only Gothic 2's NPCs have a hit chance. Nothing if no script declares their class.
    pub fn guess_game(&self) -> Option<Game> {
        let class = self.find("C_NPC").filter(|class| !class.is_built_in())?;
        let (tree, index) = self.outline(class.script).parse(class.index)?;
        Some(match tree.declarations[index].local("HITCHANCE") {
            Some(_) => Game::Gothic2,
            None => Game::Gothic1,
        })
    }

    pub fn name(&self, id: Id) -> Place {
        self.outline(id.script).name(id.index)
    }

    /// What the edited scripts declare. Nothing while those are the names that their files declare.
    fn edited_names(&self) -> Option<&FxHashMap<SmolStr, Id>> {
        self.edited_names
            .get_or_init(|| self.index_edited_names())
            .as_ref()
    }

    fn index_edited_names(&self) -> Option<FxHashMap<SmolStr, Id>> {
        fn keys(script: &ContentScript) -> impl Iterator<Item = &SmolStr> {
            script.outline().heads.iter().map(|head| &head.key)
        }
        if self
            .edited
            .iter()
            .all(|(&position, script)| keys(script).eq(keys(&self.saved.scripts[position])))
        {
            return None;
        }
        let mut names = FxHashMap::default();
        for (&script, edited) in &self.edited {
            for (index, key) in keys(edited).enumerate() {
                names.insert(key.clone(), Id { script, index });
            }
        }
        Some(names)
    }
}

impl Program for Content {
    /// Of two declarations the later counts, as it does in a patch.
    fn find(&self, key: &str) -> Option<Id> {
        let mut saved = self.saved.declarations_of(key);
        match self.edited_names() {
            Some(edited) => saved
                .find(|id| !self.edited.contains_key(&id.script))
                .max(edited.get(key).copied()),
            None => saved.next(),
        }
    }

    fn outline(&self, script: usize) -> &Outline {
        self.script(script).outline()
    }
}

//! Results of runs, kept for as long as no script that they read is edited.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::Content;
use crate::daedalus::Id;
use crate::gothic::npcs::{GuildRanges, Item, Machine, Npc, Numbers};
use crate::text::Place;

#[derive(Default)]
pub struct Memos {
    pub numbers: Shelf<Numbers>,
    pub guilds: Shelf<GuildRanges>,
    pub items: Shelf<Item>,
    pub npcs: Shelf<Npc>,
    /// These depend on every script.
    pub all_npcs: OnceLock<Vec<Arc<Npc>>>,
    pub(super) users: OnceLock<BTreeMap<i32, Vec<Place>>>,
}

/// By the declaration that was run, if there is one.
pub struct Shelf<T>(Mutex<FxHashMap<Option<Id>, Memo<T>>>);

struct Memo<T> {
    value: Arc<T>,
    scripts_read: Vec<usize>,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Shelf<T> {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<Option<Id>, Memo<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Content {
    /// Where results that depend on every script are kept.
    pub(in crate::gothic) fn memos_of_all(&self) -> &Memos {
        if self.edited.is_empty() {
            &self.saved.memos
        } else {
            &self.memos
        }
    }

    /// What `run` gives, or gave before. `asker` learns which scripts that depends on.
    pub(in crate::gothic) fn remembered<'a, T>(
        &'a self,
        shelf: fn(&Memos) -> &Shelf<T>,
        id: Option<Id>,
        asker: &mut Machine,
        run: impl FnOnce(&mut Machine<'a>) -> T,
    ) -> Arc<T> {
        let mut hand_over = |memo: &Memo<T>| {
            asker.scripts_read.extend(&memo.scripts_read);
            memo.value.clone()
        };
        if let Some(memo) = shelf(&self.saved.memos).lock().get(&id)
            && self.is_as_saved(&memo.scripts_read)
        {
            return hand_over(memo);
        }
        if let Some(memo) = shelf(&self.memos).lock().get(&id) {
            return hand_over(memo);
        }
        let mut machine = Machine::new(self);
        let value = Arc::new(run(&mut machine));
        let memo = Memo {
            value,
            scripts_read: machine.scripts_read.into_iter().collect(),
        };
        let value = hand_over(&memo);
        let memos = if self.is_as_saved(&memo.scripts_read) {
            &self.saved.memos
        } else {
            &self.memos
        };
        shelf(memos).lock().insert(id, memo);
        value
    }

    /// Whether a run that reads only these scripts gives the same with the open buffers as without them.
    fn is_as_saved(&self, scripts_read: &[usize]) -> bool {
        self.edited_names().is_none()
            && !self
                .edited
                .keys()
                .any(|edited| scripts_read.contains(edited))
    }
}

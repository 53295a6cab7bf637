//! A project's NPCs, items and spells: one by its name, or all in compile order.

use std::ops::Range;
use std::sync::Arc;

use super::item::Item;
use super::npc::Npc;
use super::spawner::Spawner;
use super::spell::Spell;
use super::subject::Subject;
use crate::daedalus::{DeclarationKind, Id, Name, Program};
use crate::gothic::content::Content;

impl Content {
    /// An NPC, or a prototype for NPCs, by its name in the scripts.
    pub fn npc(&self, name: &str) -> Option<Arc<Npc>> {
        self.npc_at(self.find(&Name::key(name))?)
    }

    pub fn npc_at(&self, id: Id) -> Option<Arc<Npc>> {
        let is_npc = Subject::of(self, id)? == Subject::Npc;
        is_npc.then(|| Arc::new(Spawner::new(self).npc(id)))
    }

    /// Of any kind.
    pub fn item_at(&self, id: Id) -> Option<Arc<Item>> {
        (Subject::of(self, id)? == Subject::Item).then(|| Spawner::new(self).item(id))
    }

    pub fn spell_at(&self, id: Id) -> Option<Arc<Spell>> {
        (Subject::of(self, id)? == Subject::Spell).then(|| Spawner::new(self).spell(id))
    }

    pub fn npcs(&self) -> Vec<Arc<Npc>> {
        joined(self.derive_in_batches(Self::run_npcs))
    }

    pub fn npcs_in(&self, batch: Range<usize>) -> Arc<Vec<Arc<Npc>>> {
        self.derive_batch(batch, Self::run_npcs)
    }

    fn run_npcs(&self, scripts: Range<usize>) -> Vec<Arc<Npc>> {
        self.run_all(scripts, Subject::Npc, |spawner, id| {
            Arc::new(spawner.npc(id))
        })
    }

    /// Those that are for a fight, or may be.
    pub fn items(&self) -> Vec<Arc<Item>> {
        let mut items = self.all_items();
        items.retain(|item| item.kind != Ok(None));
        items
    }

    /// With food, keys and so on.
    pub fn all_items(&self) -> Vec<Arc<Item>> {
        joined(self.derive_in_batches(Self::run_items))
    }

    pub fn all_items_in(&self, batch: Range<usize>) -> Arc<Vec<Arc<Item>>> {
        self.derive_batch(batch, Self::run_items)
    }

    fn run_items(&self, scripts: Range<usize>) -> Vec<Arc<Item>> {
        self.run_all(scripts, Subject::Item, Spawner::item)
    }

    pub fn spells(&self) -> Vec<Arc<Spell>> {
        joined(self.derive_in_batches(|content, scripts| {
            content.run_all(scripts, Subject::Spell, Spawner::spell)
        }))
    }

    pub(super) fn run_all<'a, T>(
        &'a self,
        scripts: Range<usize>,
        subject: Subject,
        mut run: impl FnMut(&mut Spawner<'a>, Id) -> T,
    ) -> Vec<T> {
        // Most batches have none, and then don't depend on the constants.
        let mut spawner = None;
        let mut all = Vec::new();
        for script in scripts {
            for (index, head) in self.outline(script).heads.iter().enumerate() {
                let id = Id { script, index };
                if head.kind == DeclarationKind::Instance
                    && Subject::of(self, id) == Some(subject)
                    && self.find(&head.key) == Some(id)
                {
                    all.push(run(spawner.get_or_insert_with(|| Spawner::new(self)), id));
                }
            }
        }
        all
    }

    /// Those that spawn with a tactic, also from a prototype or a function.
    pub fn npcs_with_tactic(&self, tactic: i32) -> Vec<Arc<Npc>> {
        let mut npcs = self.npcs();
        npcs.retain(|npc| npc.tactic == Ok(tactic));
        npcs
    }

    /// Whether a declaration's own body has `fight_tactic = ...`.
    pub fn sets_tactic(&self, id: Id) -> bool {
        let assignments = &self.script(id.script).tactic_words().assignments;
        let start = self.head(id).span.start;
        let first = assignments.partition_point(|given| given.value.start < start);
        assignments
            .get(first)
            .is_some_and(|given| self.head(id).span.contains(given.value))
    }
}

pub(super) fn joined<T: Clone>(batches: Vec<Arc<Vec<T>>>) -> Vec<T> {
    let all = batches.iter().flat_map(|batch| batch.iter());
    all.cloned().collect()
}

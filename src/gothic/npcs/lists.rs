//! A project's NPCs, items and spells: one by its name, or all in compile order.

use std::any::Any;
use std::hash::Hash;
use std::sync::Arc;

use super::item::Item;
use super::npc::Npc;
use super::spawner::Spawner;
use super::spell::Spell;
use super::subject::Subject;
use crate::daedalus::{DeclarationKind, Depth, Id, Program};
use crate::gothic::content::{Content, Work};

impl Content {
    /// An NPC, or a prototype for NPCs, by its name in the scripts.
    pub fn npc(&self, name: &str) -> Option<Arc<Npc>> {
        self.npc_at(self.find(name)?)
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
        self.run_all(&(), |program, (), scripts| {
            run_in(program, scripts, Subject::Npc, |spawner, id| {
                Arc::new(spawner.npc(id))
            })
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
        self.run_all(&(), |program, (), scripts| {
            run_in(program, scripts, Subject::Item, Spawner::item)
        })
    }

    pub fn spells(&self) -> Vec<Arc<Spell>> {
        self.run_all(&(), |program, (), scripts| {
            run_in(program, scripts, Subject::Spell, Spawner::spell)
        })
    }

    /// The results of [`run_in`] for all scripts, without those of instances that a later one replaces.
    pub(super) fn run_all<I: Hash + Sync, T: Any + Clone + Send + Sync>(
        &self,
        input: &I,
        run: Work<I, Runs<T>>,
    ) -> Vec<T> {
        let scripts = Vec::from_iter(self.positions());
        let mut all = Vec::new();
        for runs in self.derive(&scripts, Depth::Whole, input, run) {
            let counting = runs.iter().filter(|(id, _)| self.counts(*id));
            all.extend(counting.map(|(_, result)| result.clone()));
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
        let assignments = &self.script(id.script).tactic_words.assignments;
        let start = self.declaration(id).span.start;
        let first = assignments.partition_point(|given| given.value.start < start);
        assignments
            .get(first)
            .is_some_and(|given| self.declaration(id).span.contains(given.value))
    }
}

/// The instances of one kind in one script, each with its result.
pub(super) type Runs<T> = Vec<(Id, T)>;

pub(super) fn run_in<'a, T>(
    program: &'a dyn Program,
    scripts: &[usize],
    subject: Subject,
    mut run: impl FnMut(&mut Spawner<'a>, Id) -> T,
) -> Vec<Runs<T>> {
    // Most scripts have none, and then don't depend on the constants.
    let (mut spawner, mut all) = (None, Vec::new());
    for &script in scripts {
        let mut runs = Runs::new();
        for (index, declaration) in program.tree(script).declarations.iter().enumerate() {
            let id = Id { script, index };
            if declaration.kind == DeclarationKind::Instance
                && Subject::of(program, id) == Some(subject)
            {
                runs.push((
                    id,
                    run(spawner.get_or_insert_with(|| Spawner::new(program)), id),
                ));
            }
        }
        runs.shrink_to_fit();
        all.push(runs);
    }
    all
}

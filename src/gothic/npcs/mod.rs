//! One NPC's fight: its values at spawn, the damage that it does, and the animations that it plays.
//!
//! Everything here comes from running the scripts. Mods rewrite the helpers that set NPCs up, so none is known by name.

mod animation;
mod damage;
mod equipment;
mod externals;
mod numbers;
mod spawn;

use std::ops::Range;
use std::sync::Arc;

pub use self::animation::{ANIMATED_MOVES, Played, Repertoire};
pub use self::damage::{Blow, Damage, Hits};
pub use self::equipment::Armament;
pub use self::numbers::DamageKind;
use self::spawn::Spawner;
pub use self::spawn::{CallEffect, Npc};
use super::Project;
use super::content::Content;
use crate::daedalus::{self, DeclarationKind, Id, Name, Program};
use crate::ide::words::closest;

pub type Machine<'a> = daedalus::Machine<'a, externals::Deed<'a>>;
type Object<'a> = daedalus::Object<'a, externals::Deed<'a>>;

const NPC_CLASS: &str = "C_NPC";

/// The player's character, and the opponent unless another is named.
pub const HERO: &str = "PC_Hero";

impl Content {
    /// An NPC, or a prototype for NPCs, by its name in the scripts.
    pub fn npc(&self, name: &str) -> Option<Arc<Npc>> {
        self.npc_at(self.find(&Name::key(name))?)
    }

    pub fn npc_at(&self, id: Id) -> Option<Arc<Npc>> {
        if !self.is_of_npc_class(id) {
            return None;
        }
        Some(Arc::new(Spawner::new(self).spawn(id)))
    }

    /// All of them, in compile order.
    pub fn npcs(&self) -> Vec<Arc<Npc>> {
        let batches = self.derive_in_batches(Self::spawn_all_in);
        batches
            .iter()
            .flat_map(|batch| batch.iter().cloned())
            .collect()
    }

    fn spawn_all_in(&self, scripts: Range<usize>) -> Vec<Arc<Npc>> {
        let mut spawner = Spawner::new(self);
        self.npc_ids(scripts)
            .map(|id| Arc::new(spawner.spawn(id)))
            .collect()
    }

    /// Those that spawn with a tactic, also from a prototype or a function.
    pub fn npcs_with_tactic(&self, tactic: i32) -> Vec<Arc<Npc>> {
        let mut npcs = self.npcs();
        npcs.retain(|npc| npc.tactic == Some(tactic));
        npcs
    }

    /// The one with this name in the scripts, or else all that players see under it. Letter case doesn't matter.
    pub fn npcs_named(&self, name: &str) -> Vec<Arc<Npc>> {
        if let Some(npc) = self.npc(name) {
            return vec![npc];
        }
        let key = Name::key(name);
        let is_named = |npc: &&Arc<Npc>| {
            npc.display_name
                .as_deref()
                .is_some_and(|shown| Name::key(shown) == key)
        };
        self.npcs().iter().filter(is_named).cloned().collect()
    }

    /// The name that `name` is probably a slip for.
    pub fn closest_npc_name(&self, name: &str) -> Option<String> {
        let npcs = self.npcs();
        let in_scripts = npcs.iter().map(|npc| npc.name.text());
        let shown = npcs.iter().filter_map(|npc| npc.display_name.as_deref());
        let closest = closest(name, in_scripts).or_else(|| closest(name, shown));
        closest.map(String::from)
    }

    fn npc_ids(&self, scripts: Range<usize>) -> impl Iterator<Item = Id> {
        let ids = scripts.flat_map(|script| {
            (0..self.outline(script).heads.len()).map(move |index| Id { script, index })
        });
        ids.filter(|&id| {
            let head = self.head(id);
            head.kind == DeclarationKind::Instance
                && self.is_of_npc_class(id)
                && self.find(&head.key) == Some(id)
        })
    }

    fn is_of_npc_class(&self, id: Id) -> bool {
        let head = self.head(id);
        if head.parent.is_none() || !head.has_body || externals::is_engine_variable(&head.key) {
            return false;
        }
        let ancestors = self.ancestors(id);
        match ancestors.last().map(|&root| self.head(root)) {
            Some(root) if root.kind == DeclarationKind::Class => root.key == NPC_CLASS,
            // Its prototype is in a missing script. Only NPCs have a tactic.
            _ => ancestors
                .iter()
                .chain([&id])
                .any(|&id| self.sets_tactic(id)),
        }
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

impl Project {
    /// The NPC that the `against` setting names. Of several with that name, the first.
    pub fn opponent(&self) -> Option<Arc<Npc>> {
        match &self.against {
            Some(name) => self.content.npcs_named(name).into_iter().next(),
            None => self.content.npc(HERO),
        }
    }
}

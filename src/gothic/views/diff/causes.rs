//! Which changed declaration made a value of an NPC differ.
//!
//! It is found by trying: the NPC is run in the new scripts, with just one change taken back.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::versions::{NEW_SIDE, OLD, Versions};
use crate::daedalus::{DeclarationKind, Id, Ident, Program, Script, Start};
use crate::gothic::content::Content;
use crate::gothic::npcs::{Formulas, Npc, Spawner, Subject};
use crate::gothic::sheets::{Difference, Sheet, Users, item_sheets, spawn_sheet, spell_sheet};
use crate::limits::CAUSES_PER_NPC;
use crate::parallel;

/// Names in upper case.
pub type Keys = BTreeSet<SmolStr>;

/// Each item that has a change of its own, with all declarations that make it.
pub type ChangedItems = FxHashMap<SmolStr, Keys>;

/// An NPC with the rows that differ.
pub struct Changed {
    pub pair: [Arc<Npc>; 2],
    pub differences: Vec<Difference>,
}

/// Finds the changed declarations that a run gets to.
pub struct Reach<'a> {
    versions: &'a Versions<'a>,
    spawners: [Spawner<'a>; 2],
    /// For each body, itself and the constants that it uses, as far as those have changed.
    of_bodies: [FxHashMap<Id, Keys>; 2],
}

impl<'a> Reach<'a> {
    pub fn new(versions: &'a Versions<'a>) -> Self {
        Self {
            versions,
            spawners: [OLD, NEW_SIDE].map(|side| Spawner::new(versions.content(side))),
            of_bodies: Default::default(),
        }
    }

    /// `ids` are the old and the new version of an NPC, an item or a spell.
    fn changed(&mut self, ids: [Id; 2], subject: Subject) -> Keys {
        let versions = self.versions;
        let mut keys = Keys::new();
        for (side, id) in ids.into_iter().enumerate() {
            let mut called = match subject {
                Subject::Item => self.spawners[side].called_by_item(id),
                _ => self.spawners[side].called_by(id, subject),
            };
            if subject == Subject::Npc {
                called.extend(&versions.fights[side].formulas.range_sources);
            }
            for body in called {
                let of_body = self.of_bodies[side].entry(body).or_insert_with(|| {
                    let is_constant = |kind| kind == DeclarationKind::Constant;
                    let used = versions
                        .content(side)
                        .with_all_used(vec![body], is_constant);
                    let used = used.into_iter().map(|id| versions.key(side, id));
                    used.filter(|key| versions.declarations.has(key))
                        .cloned()
                        .collect()
                });
                keys.extend(of_body.iter().cloned());
            }
        }
        keys
    }

    /// All changed declarations that an NPC's run gets to, the new ones too.
    pub fn of_npc(&mut self, npc: &Changed) -> Keys {
        self.changed(npc.pair.each_ref().map(|npc| npc.id), Subject::Npc)
    }

    /// The changed declarations that make an item's or a spell's `differences`.
    pub fn causes_of_gear(
        &mut self,
        ids: [Id; 2],
        subject: Subject,
        differences: &[Difference],
    ) -> Keys {
        let versions = self.versions;
        let mut keys = self.changed(ids, subject);
        if !(2..=CAUSES_PER_NPC).contains(&keys.len()) {
            return keys;
        }
        // Its price, for example, may have changed too.
        keys.retain(|key| {
            let program = Reverted::new(versions, Keys::from([key.clone()]));
            let Some(id) = program.find(versions.key(NEW_SIDE, ids[NEW_SIDE])) else {
                return true;
            };
            let (mut spawner, nobody) = (Spawner::new(&program), Users::default());
            let game = versions.fights[NEW_SIDE].project.game;
            let sheet = match subject {
                Subject::Spell => spell_sheet(&program, &spawner.spell(id), &nobody),
                _ => item_sheets(&program, game, &[spawner.item(id)], &nobody).remove(0),
            };
            differences
                .iter()
                .any(|it| share(&sheet, it) != Share::None)
        });
        keys
    }
}

/// For each NPC and each of its differences, the causes. None stands for its own body, or for a cause that wasn't found.
pub fn causes(versions: &Versions, npcs: &[Changed], items: &ChangedItems) -> Vec<Vec<Keys>> {
    let mut reach = Reach::new(versions);
    let mut suspects = BTreeMap::<SmolStr, Vec<usize>>::new();
    for (position, npc) in npcs.iter().enumerate() {
        for key in suspects_of(versions, &mut reach, npc, items) {
            suspects.entry(key).or_default().push(position);
        }
    }
    let suspects = Vec::from_iter(suspects);
    let trials = parallel::map(&suspects, |(key, positions)| {
        let own = Keys::from([key.clone()]);
        let npcs = positions.iter().map(|&position| &npcs[position]);
        try_without(versions, items.get(key).unwrap_or(&own), npcs)
    });
    let mut results = vec![Vec::new(); npcs.len()];
    for ((key, positions), trial) in suspects.iter().zip(trials) {
        for (&position, shares) in positions.iter().zip(trial) {
            results[position].push((key, shares));
        }
    }
    let of_npc = |(npc, results): (&Changed, Vec<(&SmolStr, Vec<Share>)>)| {
        let own_key = versions.key(NEW_SIDE, npc.pair[NEW_SIDE].id);
        let causes = (0..npc.differences.len()).map(|at| {
            let with = |share| {
                let keys = results.iter().filter(|(_, shares)| shares[at] == share);
                Keys::from_iter(keys.map(|(key, _)| (*key).clone()))
            };
            let whole = with(Share::Whole);
            if whole.is_empty() && !versions.declarations.has(own_key) {
                return with(Share::Part);
            }
            whole
        });
        causes.collect()
    };
    npcs.iter().zip(results).map(of_npc).collect()
}

/// Only what both sides declare can be taken back. Whatever uses a new name has changed too.
fn suspects_of(
    versions: &Versions,
    reach: &mut Reach,
    npc: &Changed,
    items: &ChangedItems,
) -> Keys {
    let ids = npc.pair.each_ref().map(|npc| npc.id);
    let mut keys = reach.of_npc(npc);
    keys.remove(versions.key(NEW_SIDE, ids[NEW_SIDE]));
    keys.retain(|key| {
        [OLD, NEW_SIDE]
            .iter()
            .all(|&side| versions.content(side).find(key).is_some())
    });
    for (side, npc) in npc.pair.iter().enumerate() {
        let all = npc
            .items_in_use()
            .chain(npc.owned.iter().map(|(item, _)| item));
        let own = all.map(|item| versions.key(side, item.id));
        keys.extend(own.filter(|&key| items.contains_key(key)).cloned());
    }
    if keys.len() > CAUSES_PER_NPC {
        keys.clear();
    }
    keys
}

/// How much of a difference one change makes.
#[derive(Clone, Copy, PartialEq)]
enum Share {
    None,
    Part,
    Whole,
}

fn try_without<'n>(
    versions: &Versions,
    keys: &Keys,
    npcs: impl Iterator<Item = &'n Changed>,
) -> Vec<Vec<Share>> {
    let program = Reverted::new(versions, keys.clone());
    let project = versions.fights[NEW_SIDE].project;
    let formulas = Formulas::new(&program, project.game, project.engine);
    let mut spawner = Spawner::new(&program);
    let shares = npcs.map(|npc| {
        let sheet = spawn_sheet(&program, &formulas, &spawner.npc(npc.pair[NEW_SIDE].id));
        npc.differences.iter().map(|it| share(&sheet, it)).collect()
    });
    shares.collect()
}

fn share(taken_back: &Sheet, difference: &Difference) -> Share {
    let Some(row) = taken_back.row(&difference.field) else {
        return Share::None;
    };
    let is_value = |side: usize| row.value.as_ref().ok() == difference.values[side].as_ref();
    if is_value(OLD) {
        Share::Whole
    } else if is_value(NEW_SIDE) {
        Share::None
    } else {
        Share::Part
    }
}

/// The new scripts, with the old declarations of some names.
struct Reverted<'a> {
    old: &'a Content,
    new: &'a Content,
    names: Vec<Ident>,
}

impl<'a> Reverted<'a> {
    fn new(versions: &Versions<'a>, keys: Keys) -> Self {
        Self {
            old: versions.content(OLD),
            new: versions.content(NEW_SIDE),
            names: keys.iter().map(|key| Ident::of(key)).collect(),
        }
    }

    /// The old scripts follow the new ones.
    fn first_old(&self) -> usize {
        self.new.positions().end
    }
}

impl Program for Reverted<'_> {
    fn player(&self) -> Option<&str> {
        self.new.player()
    }

    fn look_up(&self, ident: Ident) -> Option<Id> {
        let in_old = || {
            let id = self.old.look_up(ident)?;
            let script = self.first_old() + id.script;
            Some(Id { script, ..id })
        };
        if self.names.contains(&ident) {
            return in_old();
        }
        // An old declaration may use a name that is gone.
        self.new.look_up(ident).or_else(in_old)
    }

    fn tree(&self, script: usize) -> &Script {
        match script.checked_sub(self.first_old()) {
            Some(script) => self.old.tree(script),
            None => self.new.tree(script),
        }
    }

    fn start_of(&self, variable: Ident) -> Start {
        self.new.start_of(variable)
    }

    fn versions(&self, ident: Ident) -> &[Id] {
        self.new.versions(ident)
    }

    /// An old declaration stands where the new one would.
    fn declared_before(&self, id: Id, user: Id) -> Option<Id> {
        if id.script.max(user.script) >= self.first_old() {
            return Some(id);
        }
        self.new.declared_before(id, user)
    }
}

//! What an NPC's own body sets, where a function that wasn't found may change it afterwards.

use super::known::{Known, Reason};
use super::npc::Npc;
use super::spawner::{CallEffect, Spawner};
use crate::daedalus::{Cause, Ident, Program};

pub struct AsWritten<'a> {
    npc: &'a Npc,
    calls: Vec<CallEffect>,
    /// The fields that the body changes with `+=` or the like, and so builds on what it doesn't know.
    adjusted: Vec<Ident>,
}

fn is_missing_code(reason: Reason) -> bool {
    matches!(reason, Reason::Script(unknown) if unknown.cause == Cause::Undeclared)
}

impl<'a> AsWritten<'a> {
    /// Nothing unless such a function hides its name, its level or its hit points.
    pub fn of(program: &dyn Program, npc: &'a Npc) -> Option<Self> {
        let name = npc.display_name.as_ref().err().copied();
        let reasons = [name, npc.level.err(), npc.hitpoints().err()];
        let is_hidden = reasons.into_iter().flatten().any(is_missing_code);
        if !is_hidden {
            return None;
        }
        let (tree, nodes) = (
            program.tree(npc.id.script),
            program.declaration(npc.id).nodes(),
        );
        let assignments = nodes.filter_map(|node| tree.assignment(node));
        let adjustments = assignments.filter(|it| it.compound.is_some());
        Some(Self {
            npc,
            calls: Spawner::new(program).call_effects(npc.id),
            adjusted: adjustments.map(|it| it.target.ident).collect(),
        })
    }

    /// The value before the calls that made it unknown. Nothing if it is known, was never set, or has another cause.
    pub fn value<T: PartialEq + Default>(
        &self,
        field: &str,
        of: impl Fn(&Npc) -> Known<T>,
    ) -> Option<T> {
        if self.adjusted.contains(&Ident::of(field)) {
            return None;
        }
        let mut reason = of(self.npc).err()?;
        for call in self.calls.iter().rev() {
            if !is_missing_code(reason) || of(&call.after) != Err(reason) {
                return None;
            }
            match of(&call.before) {
                Ok(value) => return Some(value).filter(|value| *value != T::default()),
                Err(earlier) => reason = earlier,
            }
        }
        None
    }
}

//! Where the scripts put each NPC into a world: the calls of `Wld_InsertNpc` that name it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::known::{Known, Reason};
use super::npc::Npc;
use crate::daedalus::{DeclarationKind, Id, Op, Program, Statement};
use crate::gothic::content::Content;
use crate::text::Span;

/// The engine runs `STARTUP_<world>` once, when that world is first entered.
const START_PREFIX: &str = "STARTUP_";

#[derive(Clone, Copy)]
pub struct Placement {
    /// The function that it stands in.
    pub function: Id,
    /// In that function's script.
    pub waypoint: Span,
}

pub struct Placements {
    content: Arc<Content>,
    /// By the NPC's name in upper case, in compile order.
    by_npc: FxHashMap<SmolStr, Vec<Placement>>,
}

impl Placements {
    pub fn new(content: Arc<Content>) -> Self {
        let mut by_npc = FxHashMap::<_, Vec<_>>::default();
        for (position, script) in content.scripts() {
            for calls in script.placements().chunk_by(|a, b| a.around == b.around) {
                let function = Id {
                    script: position,
                    index: calls[0].around,
                };
                // A patch may replace the function.
                if !content.counts(function) {
                    continue;
                }
                for call in calls {
                    let waypoint = call.waypoint;
                    let placements = by_npc.entry(call.npc.clone()).or_default();
                    placements.push(Placement { function, waypoint });
                }
            }
        }
        Self { content, by_npc }
    }

    /// Without any, the scripts that place NPCs are probably not among those that were read.
    pub fn is_empty(&self) -> bool {
        self.by_npc.is_empty()
    }

    pub fn of(&self, npc: &Npc) -> &[Placement] {
        let key = self.content.declaration(npc.id).key.as_str();
        self.by_npc.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn count(&self, npc: &Npc) -> Known<i32> {
        match self.of(npc).len() {
            0 if !self.content.gaps().is_empty() => Err(Reason::Other(
                "it isn't placed by the scripts that were read, but others are missing",
            )),
            count => Ok(count as i32),
        }
    }

    /// A summoned NPC or a test model, which no player meets in the world. The player himself is neither.
    pub fn is_never_placed(&self, npc: &Npc) -> bool {
        !self.is_empty() && !npc.is_player() && self.count(npc) == Ok(0)
    }

    /// Each function that places it, with how often.
    pub fn by_function(&self, npc: &Npc) -> Vec<(Id, usize)> {
        let groups = self.of(npc).chunk_by(|a, b| a.function == b.function);
        groups
            .map(|group| (group[0].function, group.len()))
            .collect()
    }

    /// The `STARTUP_` functions, and those that they call outside any `if`.
    /// The games place the NPCs of later chapters by calls under one.
    pub fn start_functions(&self) -> FxHashSet<Id> {
        let content = &self.content;
        let mut starts = Vec::new();
        for (script, text) in content.scripts() {
            for (index, head) in text.declarations.iter().enumerate() {
                if head.kind == DeclarationKind::Function && head.key.starts_with(START_PREFIX) {
                    starts.push(Id { script, index });
                }
            }
        }
        let mut found = FxHashSet::from_iter(starts.iter().copied());
        while let Some(id) = starts.pop() {
            let tree = content.tree(id.script);
            for statement in tree.statements(content.declaration(id)) {
                if let Statement::Expression(expr, _) = statement
                    && let Op::Call(..) = tree.op(expr.last)
                    && let Some(called) = tree
                        .name(expr.last)
                        .and_then(|name| content.resolve(id, name))
                    && found.insert(called)
                {
                    starts.push(called);
                }
            }
        }
        found
    }
}

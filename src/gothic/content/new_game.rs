//! What the global variables hold when a new game starts.

use super::program::Content;
use crate::daedalus::{
    DeclarationKind, Globals, Ident, Machine, NoEngine, Program, Start, assigned_constants,
};

/// That of the player's instance, who is the opponent unless another is named.
pub fn hero_name(program: &dyn Program) -> &str {
    program.player().unwrap_or("PC_Hero")
}

/// Ikarus reads `Gothic.ini` with it.
const READ_OPTION: &str = "MEM_GetGothOpt";

impl Content {
    pub(super) fn globals(&self) -> &Globals {
        self.globals.get_or_init(|| {
            let assigned = assigned_constants(&self.names);
            let mut starts = Vec::new();
            for global in &self.set_globals {
                let found = self.find(global.name.text()).map(|id| self.declaration(id));
                if let Some(it) = found
                    && (it.kind == DeclarationKind::Variable || assigned.contains(&it.ident))
                {
                    starts.push((it.ident, Start::Set(global.value)));
                }
            }
            starts.extend(self.read_from_options().map(|name| (name, Start::Optional)));
            starts.extend(assigned.into_iter().map(|name| (name, Start::Assigned)));
            starts.extend(self.written_by_hero());
            Globals::new(starts)
        })
    }

    fn read_from_options(&self) -> impl Iterator<Item = Ident> {
        self.scripts().flat_map(|(_, tree)| {
            tree.calls(Ident::of(READ_OPTION)).filter_map(|call| {
                let around = &tree.declarations[tree.declaration_of(call)?];
                let mut assignments = around.nodes().filter_map(|node| tree.assignment(node));
                let target = assignments
                    .find(|it| it.value.nodes().contains(&call))?
                    .target;
                tree.local(around, target.ident)
                    .is_none()
                    .then_some(target.ident)
            })
        })
    }

    /// The engine makes him before anyone else.
    fn written_by_hero(&self) -> Vec<(Ident, Start)> {
        let Some(hero) = self
            .find(hero_name(self))
            .filter(|&id| self.declaration(id).kind.has_parent())
        else {
            return Vec::new();
        };
        let mut machine = Machine::new(&*self.names, NoEngine);
        machine.run(hero, "C_NPC");
        let written = machine.written_globals().map(|(id, value)| {
            let start = value.integer().map_or(Start::Unknown, Start::Written);
            (self.declaration(id).ident, start)
        });
        written.collect()
    }
}

//! Which declarations are NPCs, items and spells.

use super::externals::is_engine_variable;
use crate::daedalus::{DeclarationKind, Id, Program};
use crate::ide::words::fits_pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Npc,
    Item,
    Spell,
}

impl Subject {
    const ALL: [Self; 3] = [Self::Npc, Self::Item, Self::Spell];

    /// In upper case.
    pub fn class(self) -> &'static str {
        ["C_NPC", "C_ITEM", "C_SPELL"][self as usize]
    }

    /// The names that give it away where its prototype is in a missing script: those of the games' prototypes,
    /// and fields and functions that no other class has. A `*` at the end stands for anything.
    #[rustfmt::skip]
    fn signs(self) -> &'static [&'static str] {
        match self {
            Self::Npc => &[
                "Npc_Default*", "Mst_Default*", "fight_tactic", "attribute", "level", "guild", "npcType", "aivar",
                "daily_routine", "start_aistate", "EquipItem", "CreateInvItem*", "Mdl_*", "Npc_Set*", "B_Set*",
            ],
            Self::Item => &["mainflag", "damageTotal", "cond_value"],
            Self::Spell => &["C_Spell_Proto", "damage_per_level"],
        }
    }

    /// Of an instance with a body, or of a prototype.
    pub fn of(program: &dyn Program, id: Id) -> Option<Self> {
        let declaration = program.declaration(id);
        if declaration.parent().is_none()
            || declaration.body.is_none()
            || is_engine_variable(&declaration.key)
        {
            return None;
        }
        let ancestors = program.ancestors(id);
        let root_id = ancestors.last().copied().unwrap_or(id);
        let root = program.declaration(root_id);
        if root.kind == DeclarationKind::Class {
            let mut all = Self::ALL.into_iter();
            return all.find(|subject| root.key == subject.class());
        }
        // The games' classes all start so, and none of their prototypes but this one.
        let parent = program.tree(root_id.script).spelling(root.parent()?);
        if fits_pattern(parent, "C_*") && !fits_pattern(parent, "C_Spell_Proto") {
            return None;
        }
        let mut lineage = ancestors.iter().chain([&id]);
        lineage.find_map(|&id| Self::by_signs(program, id))
    }

    fn by_signs(program: &dyn Program, id: Id) -> Option<Self> {
        let tree = program.tree(id.script);
        let mut names = program
            .declaration(id)
            .nodes()
            .filter_map(|node| tree.name(node));
        names.find_map(|name| {
            let (name, mut all) = (tree.spelling(name), Self::ALL.into_iter());
            all.find(|subject| subject.signs().iter().any(|sign| fits_pattern(name, sign)))
        })
    }
}

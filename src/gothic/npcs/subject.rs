//! Which declarations are NPCs, items and spells.

use super::externals::is_engine_variable;
use crate::daedalus::{DeclarationKind, Id, Program, code_tokens};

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
        let head = program.head(id);
        if head.parent.is_none() || !head.has_body || is_engine_variable(&head.key) {
            return None;
        }
        let ancestors = program.ancestors(id);
        let root = program.head(ancestors.last().copied().unwrap_or(id));
        if root.kind == DeclarationKind::Class {
            let mut all = Self::ALL.into_iter();
            return all.find(|subject| root.key == subject.class());
        }
        // The games' classes all start so, and none of their prototypes but this one.
        let parent = root.parent.as_deref().unwrap_or_default();
        if parent.starts_with("C_") && parent != "C_SPELL_PROTO" {
            return None;
        }
        let mut lineage = ancestors.iter().chain([&id]);
        lineage.find_map(|&id| Self::by_signs(program, id))
    }

    fn by_signs(program: &dyn Program, id: Id) -> Option<Self> {
        let head = program.head(id);
        let tokens = code_tokens(program.text(id.script), head.span);
        let mut names = tokens.filter(|token| token.is_name() && token.span != head.name);
        names.find_map(|name| {
            let mut all = Self::ALL.into_iter();
            all.find(|subject| subject.signs().iter().any(|sign| fits(name.text, sign)))
        })
    }
}

fn fits(name: &str, sign: &str) -> bool {
    match sign.strip_suffix('*') {
        Some(start) => name
            .get(..start.len())
            .is_some_and(|ours| ours.eq_ignore_ascii_case(start)),
        None => name.eq_ignore_ascii_case(sign),
    }
}

//! The engine's functions that set an NPC up, and what each argument of a call takes.

use smol_str::SmolStr;

use crate::daedalus::{Id, Name, Op, Program};
use crate::gothic::content::Content;

/// Helpers that hand an argument on to each other.
const MOST_HELPERS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Npc,
    /// Any item.
    Item,
    /// An item that can be equipped.
    Gear,
    Armour,
    Model,
    /// The constants that start so.
    Constant(&'static str),
    Other,
}

pub struct External {
    pub name: &'static str,
    pub does: &'static str,
    /// Each with a word for it.
    pub parameters: &'static [(&'static str, Takes)],
}

const NPC: (&str, Takes) = ("npc", Takes::Npc);
const ITEM: (&str, Takes) = ("item", Takes::Item);
const AMOUNT: (&str, Takes) = ("amount", Takes::Other);
const MODEL: (&str, Takes) = ("model", Takes::Model);
const TALENT: (&str, Takes) = ("talent", Takes::Constant("NPC_TALENT_"));

pub const EXTERNALS: [External; 15] = [
    External {
        name: "EquipItem",
        does: "Gives it an item, and equips that.",
        parameters: &[NPC, ("item", Takes::Gear)],
    },
    External {
        name: "CreateInvItem",
        does: "Gives it an item to carry.",
        parameters: &[NPC, ITEM],
    },
    External {
        name: "CreateInvItems",
        does: "Gives it several of an item to carry.",
        parameters: &[NPC, ITEM, AMOUNT],
    },
    External {
        name: "Npc_HasItems",
        does: "How many of an item it carries.",
        parameters: &[NPC, ITEM],
    },
    External {
        name: "Npc_RemoveInvItem",
        does: "Takes an item away.",
        parameters: &[NPC, ITEM],
    },
    External {
        name: "Npc_RemoveInvItems",
        does: "Takes several of an item away.",
        parameters: &[NPC, ITEM, AMOUNT],
    },
    External {
        name: "Npc_ChangeAttribute",
        does: "Adds to one of its attributes.",
        parameters: &[NPC, ("attribute", Takes::Constant("ATR_")), AMOUNT],
    },
    External {
        name: "Npc_SetToFistMode",
        does: "Makes it fight with its fists or claws.",
        parameters: &[NPC],
    },
    External {
        name: "Npc_SetToFightMode",
        does: "Makes it spawn with a weapon in its hand.",
        parameters: &[NPC, ("weapon", Takes::Gear)],
    },
    External {
        name: "Npc_SetTalentSkill",
        does: "Sets a talent's level. For a melee weapon, 1 or 2 gives better animations.",
        parameters: &[NPC, TALENT, ("level", Takes::Other)],
    },
    External {
        name: "Npc_SetTalentValue",
        does: "Sets a talent's value. In Gothic 1 that is the chance of a critical hit.",
        parameters: &[NPC, TALENT, ("value", Takes::Other)],
    },
    External {
        name: "Mdl_SetVisual",
        does: "Names the model script that has its animations.",
        parameters: &[NPC, MODEL],
    },
    External {
        name: "Mdl_SetVisualBody",
        does: "Sets its looks, and equips the armour unless that is -1.",
        parameters: &[
            NPC,
            ("body", Takes::Other),
            ("body texture", Takes::Other),
            ("skin", Takes::Other),
            ("head", Takes::Other),
            ("head texture", Takes::Other),
            ("teeth", Takes::Other),
            ("armour", Takes::Armour),
        ],
    },
    External {
        name: "Mdl_ApplyOverlayMds",
        does: "Replaces some of its animations with those of another model script.",
        parameters: &[NPC, MODEL],
    },
    External {
        name: "Mdl_RemoveOverlayMds",
        does: "Takes such an overlay off again.",
        parameters: &[NPC, MODEL],
    },
];

impl External {
    pub fn named(name: &str) -> Option<&'static Self> {
        EXTERNALS
            .iter()
            .find(|known| known.name.eq_ignore_ascii_case(name))
    }

    /// "EquipItem (npc, item)".
    pub fn signature(&self) -> String {
        let words: Vec<_> = self.parameters.iter().map(|&(word, _)| word).collect();
        format!("{} ({})", self.name, words.join(", "))
    }
}

/// What a function takes as the argument at `position`. Mods rewrite the helpers, so none is known by name:
/// a helper takes what the engine's function takes that it hands the argument to.
pub fn argument_takes(content: &Content, function: &str, position: usize) -> Takes {
    let mut calls = vec![(Name::key(function), position)];
    let mut result = Takes::Other;
    for next in 0..MOST_HELPERS {
        let Some((key, position)) = calls.get(next).cloned() else {
            break;
        };
        if let Some(external) = External::named(&key) {
            let takes = external.parameters.get(position).map(|&(_, takes)| takes);
            match takes.unwrap_or(Takes::Other) {
                Takes::Other => {}
                // The helper may go on to equip it.
                Takes::Item => result = Takes::Item,
                takes => return takes,
            }
        } else if let Some(helper) = content.find(&key)
            && let Some((parameter, type_name)) = parameter(content, helper, position)
        {
            if type_name == "C_NPC" {
                return Takes::Npc;
            }
            calls.extend(calls_with(content, helper, &parameter));
        }
    }
    result
}

/// The keys of its name and its type.
fn parameter(content: &Content, function: Id, position: usize) -> Option<(SmolStr, SmolStr)> {
    let outline = content.outline(function.script);
    let local = *outline.parameters(function.index).get(position)?;
    let key = |span| Name::key(&outline.file[span]);
    Some((key(local.name), key(local.type_name)))
}

/// The calls in a function's body that get `name` as a whole argument: each function's key, and the argument's position.
fn calls_with(content: &Content, function: Id, name: &str) -> Vec<(SmolStr, usize)> {
    let Some((tree, _)) = content.outline(function.script).parse(function.index) else {
        return Vec::new();
    };
    let mut calls = Vec::new();
    // For each operand that waits for its operator, whether it is that name.
    let mut operands = Vec::new();
    for op in &tree.ops {
        let first = operands.len().saturating_sub(op.operand_count());
        if let Op::Call(callee, _) = op
            && let Some(position) = operands[first..].iter().position(|&is_name| is_name)
        {
            calls.push((callee.key.clone(), position));
        }
        operands.truncate(first);
        operands.push(matches!(op, Op::Name(used) if used.key == name));
    }
    calls
}

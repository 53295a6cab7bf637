//! The engine's functions that matter to a fight, as OpenGothic has them. Any other does nothing, and its result is unknown.

use smol_str::SmolStr;

use super::known::{Known, certain, number};
use crate::daedalus::{self, Call, Effect, External, Externals, Id, Unknown, Value};

pub type Machine<'a> = daedalus::Machine<'a, Scene>;
pub type Object<'a> = daedalus::Object<'a, NpcChange<'a>>;

pub const HAS_SPELL: &str = "NPC_HASSPELL";
pub const READY_SPELL: &str = "AI_READYSPELL";
pub const READY_MELEE_WEAPON: &str = "AI_READYMELEEWEAPON";

/// The engine keeps the hit points and the mana, which are attributes 0 and 2, within the attribute that follows.
const LIMITED_ATTRIBUTES: [usize; 2] = [0, 2];

/// What a call did to the NPC that is running.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NpcChange<'a> {
    SetModel(Value<'a>),
    ApplyOverlay(Value<'a>),
    RemoveOverlay(Value<'a>),
    /// The armour that comes with a body.
    Wear(Value<'a>),
    Equip(Value<'a>),
    /// An item, and how many of it.
    Carry(Value<'a>, Value<'a>),
    Remove(Value<'a>, Value<'a>),
    /// It spawns with the item in its hand.
    Hold(Value<'a>),
    UseFists,
    SetTalent {
        aspect: Talent,
        talent: Value<'a>,
        to: Value<'a>,
    },
    /// Code that couldn't be run.
    Anything(Unknown),
}

impl From<Unknown> for NpcChange<'_> {
    fn from(why: Unknown) -> Self {
        Self::Anything(why)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Talent {
    /// 0, 1 or 2, which picks the animations.
    Skill,
    /// In Gothic 1, the chance of a critical hit.
    Value,
}

/// What is going on in the game during a run.
#[derive(Default)]
pub enum Scene {
    #[default]
    Spawn,
    /// The player puts items on.
    Equipping,
    Fight(Choice),
}

/// An NPC picks what to fight with.
#[derive(Default)]
pub struct Choice {
    /// The spell of each rune or scroll that it has, with the condition for that if there is one.
    pub carried_spells: Vec<(i32, Option<Unknown>)>,
    pub carries_unknown: bool,
    /// Global variables, each with the NPC that it stands for. Nothing stands for this one.
    pub aliases: Vec<(SmolStr, Option<Id>)>,
    /// From every branch that may be taken.
    pub readied_spells: Vec<Known<i32>>,
    pub readies_weapon: bool,
}

/// Declared as instances, but the engine points them at whoever is concerned.
pub fn is_engine_variable(key: &str) -> bool {
    matches!(key, "SELF" | "OTHER" | "VICTIM" | "HERO" | "ITEM")
}

impl<'a> Externals<'a> for Scene {
    type SideEffect = NpcChange<'a>;

    fn call(&mut self, call: &Call<'_, 'a>, object: &mut Object<'a>) -> Option<Value<'a>> {
        let (is_on_this, unknown) = (
            call.argument(0) == Value::This,
            Value::Unknown(call.unknown),
        );
        let may_be_on_this = call.argument(0).unknown().filter(|npc| npc.may_be_this);
        if let Some(change) = change_by(call) {
            if is_on_this || may_be_on_this.is_some() {
                object.add_effect_if(change, may_be_on_this);
            }
            return Some(unknown);
        }
        match (self, call.key) {
            (_, "NPC_CHANGEATTRIBUTE") if is_on_this => {
                change_attribute(object, call.argument(1), call.argument(2));
                Some(unknown)
            }
            (_, "NPC_CHANGEATTRIBUTE") if may_be_on_this.is_some() => {
                change_attribute(object, call.argument(1), call.argument(0));
                Some(unknown)
            }
            (Self::Equipping, "NPC_ISPLAYER") if is_on_this => Some(true.into()),
            (Self::Fight(choice), _) if is_on_this => {
                choice.call(call, object).or_else(|| answer(call, object))
            }
            _ => answer(call, object),
        }
    }

    fn is_variable(key: &str) -> bool {
        is_engine_variable(key)
    }

    fn variable(&self, key: &str) -> Option<Value<'a>> {
        match (self, key) {
            (_, "SELF") | (Self::Equipping, "HERO") => Some(Value::This),
            (Self::Fight(choice), _) => {
                let (_, npc) = choice.aliases.iter().find(|(name, _)| name == key)?;
                Some(npc.map_or(Value::This, Value::Symbol))
            }
            _ => None,
        }
    }

    fn is_missing_script_function(call: &Call) -> bool {
        if call.key.starts_with("B_") {
            return true;
        }
        let can_reach_npc = call.arguments.is_empty() || call.arguments.contains(&Value::This);
        // A plugin names its functions like those of the engine.
        can_reach_npc && !External::has_family_of(call.key)
    }
}

fn change_by<'a>(call: &Call<'_, 'a>) -> Option<NpcChange<'a>> {
    let set_talent = |aspect| NpcChange::SetTalent {
        aspect,
        talent: call.argument(1),
        to: call.argument(2),
    };
    Some(match call.key {
        "MDL_SETVISUAL" => NpcChange::SetModel(call.argument(1)),
        "MDL_SETVISUALBODY" => NpcChange::Wear(call.argument(7)),
        "MDL_APPLYOVERLAYMDS" => NpcChange::ApplyOverlay(call.argument(1)),
        "MDL_REMOVEOVERLAYMDS" => NpcChange::RemoveOverlay(call.argument(1)),
        "EQUIPITEM" => NpcChange::Equip(call.argument(1)),
        "CREATEINVITEM" => NpcChange::Carry(call.argument(1), Value::Integer(1)),
        "CREATEINVITEMS" => NpcChange::Carry(call.argument(1), call.argument(2)),
        "NPC_REMOVEINVITEM" => NpcChange::Remove(call.argument(1), Value::Integer(1)),
        "NPC_REMOVEINVITEMS" => NpcChange::Remove(call.argument(1), call.argument(2)),
        "NPC_SETTOFIGHTMODE" => NpcChange::Hold(call.argument(1)),
        "NPC_SETTOFISTMODE" => NpcChange::UseFists,
        "NPC_SETTALENTSKILL" => set_talent(Talent::Skill),
        "NPC_SETTALENTVALUE" => set_talent(Talent::Value),
        _ => return None,
    })
}

pub fn change_attribute<'a>(npc: &mut Object<'a>, attribute: Value, by: Value<'a>) {
    let attributes = npc.field_mut("ATTRIBUTE");
    if let Value::Unknown(why) = attribute {
        return attributes.fill(Value::Unknown(why));
    }
    let index = attribute.integer().and_then(|at| usize::try_from(at).ok());
    let Some(index) = index.filter(|&index| index < attributes.len()) else {
        return;
    };
    let most = match attributes.get(index + 1) {
        Some(&most) if LIMITED_ATTRIBUTES.contains(&index) => most,
        _ => Value::Integer(i32::MAX),
    };
    attributes[index] = match [attributes[index], by, most] {
        [
            Value::Integer(old),
            Value::Integer(by),
            Value::Integer(most),
        ] => Value::Integer(old.wrapping_add(by).max(0).min(most)),
        operands => {
            let unknown = operands.into_iter().find_map(Value::unknown);
            unknown.map_or(attributes[index], Value::Unknown)
        }
    };
}

/// The result of a function that only asks.
pub fn answer<'a>(call: &Call<'_, 'a>, object: &Object<'a>) -> Option<Value<'a>> {
    let talent_of = |aspect, which| {
        let known = talent(object.effects(), aspect, which);
        known.map_or(Value::Unknown(call.unknown), Value::Integer)
    };
    Some(match (call.key, call.arguments) {
        ("HLP_GETNPC" | "HLP_GETINSTANCEID", &[npc @ (Value::This | Value::Symbol(_))]) => npc,
        ("HLP_ISVALIDNPC", [Value::This]) => true.into(),
        ("HLP_STRCMP", [Value::Text(a), Value::Text(b)]) if a == b => true.into(),
        // Whether letter case counts isn't known.
        ("HLP_STRCMP", [Value::Text(a), Value::Text(b)]) if !a.eq_ignore_ascii_case(b) => {
            false.into()
        }
        ("NPC_GETTALENTSKILL", &[Value::This, Value::Integer(which)]) => {
            talent_of(Talent::Skill, which)
        }
        ("NPC_GETTALENTVALUE", &[Value::This, Value::Integer(which)]) => {
            talent_of(Talent::Value, which)
        }
        _ => return None,
    })
}

impl Choice {
    fn call<'a>(&mut self, call: &Call<'_, 'a>, npc: &Object<'a>) -> Option<Value<'a>> {
        let mut result = None;
        match call.key {
            READY_SPELL => self.readied_spells.push(number(call.argument(1))),
            READY_MELEE_WEAPON | "AI_READYRANGEDWEAPON" | "AI_DRAWWEAPON" => {
                self.readies_weapon = true
            }
            HAS_SPELL => result = self.has_spell(call.argument(1)),
            "NPC_HASITEMS" => result = (!may_have(npc, call.argument(1))).then_some(false),
            _ => return None,
        }
        Some(result.map_or(Value::Unknown(call.unknown), Value::from))
    }

    fn has_spell(&self, spell: Value) -> Option<bool> {
        let spell = spell.integer()?;
        if self.carried_spells.contains(&(spell, None)) {
            return Some(true);
        }
        let may_have = self.carried_spells.iter().any(|&(known, _)| known == spell);
        (!may_have && !self.carries_unknown).then_some(false)
    }
}

fn may_have(npc: &Object, wanted: Value) -> bool {
    let is_given = |effect: &Effect<NpcChange>| match effect.what {
        NpcChange::Wear(item)
        | NpcChange::Equip(item)
        | NpcChange::Carry(item, _)
        | NpcChange::Hold(item) => item == wanted || item.unknown().is_some(),
        _ => false,
    };
    wanted.unknown().is_some() || npc.effects().iter().any(is_given)
}

/// What a talent was last set to.
pub fn talent(effects: &[Effect<NpcChange>], wanted_aspect: Talent, wanted: i32) -> Known<i32> {
    for effect in effects.iter().rev() {
        match effect.what {
            NpcChange::SetTalent { aspect, talent, to }
                if aspect == wanted_aspect && number(talent)? == wanted =>
            {
                certain(effect.condition)?;
                return number(to);
            }
            NpcChange::Anything(why) => return Err(why.into()),
            _ => {}
        }
    }
    Ok(0)
}

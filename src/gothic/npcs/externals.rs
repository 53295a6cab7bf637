//! The engine's functions that matter to a fight, as OpenGothic has them. Any other does nothing, and its result is unknown.

use crate::daedalus::{Effect, Externals, Value};

/// What a call did to the NPC that is spawning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed<'a> {
    SetModel(Value<'a>),
    ApplyOverlay(Value<'a>),
    RemoveOverlay(Value<'a>),
    /// The armour that comes with a body.
    Wear(Value<'a>),
    Equip(Value<'a>),
    Carry(Value<'a>),
    /// It spawns with the item in its hand.
    Hold(Value<'a>),
    UseFists,
    SetTalent {
        aspect: Talent,
        talent: Option<i32>,
        to: Option<i32>,
    },
    Anything,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Talent {
    /// 0, 1 or 2, which picks the animations.
    Skill,
    /// In Gothic 1, the chance of a critical hit.
    Value,
}

/// Declared as instances, but the engine points them at whoever is concerned.
pub fn is_engine_variable(key: &str) -> bool {
    matches!(key, "SELF" | "OTHER" | "VICTIM" | "HERO" | "ITEM")
}

impl<'a> Externals<'a> for Deed<'a> {
    const ANYTHING: Self = Self::Anything;

    fn call(
        key: &str,
        arguments: &[Value<'a>],
        effects: &mut Vec<Effect<Self>>,
    ) -> Option<Value<'a>> {
        let argument = |index: usize| arguments.get(index).copied().unwrap_or(Value::Unknown);
        let set_talent = |aspect| Self::SetTalent {
            aspect,
            talent: argument(1).integer(),
            to: argument(2).integer(),
        };
        let what = match key {
            "MDL_SETVISUAL" => Self::SetModel(argument(1)),
            "MDL_SETVISUALBODY" => Self::Wear(argument(7)),
            "MDL_APPLYOVERLAYMDS" => Self::ApplyOverlay(argument(1)),
            "MDL_REMOVEOVERLAYMDS" => Self::RemoveOverlay(argument(1)),
            "EQUIPITEM" => Self::Equip(argument(1)),
            "CREATEINVITEMS" if argument(2) == Value::Integer(0) => return Some(Value::Unknown),
            "CREATEINVITEM" | "CREATEINVITEMS" => Self::Carry(argument(1)),
            "NPC_SETTOFIGHTMODE" => Self::Hold(argument(1)),
            "NPC_SETTOFISTMODE" => Self::UseFists,
            "NPC_SETTALENTSKILL" => set_talent(Talent::Skill),
            "NPC_SETTALENTVALUE" => set_talent(Talent::Value),
            _ => return answer(key, [argument(0), argument(1)], effects),
        };
        if argument(0) == Value::This {
            effects.push(Effect {
                what,
                is_certain: true,
            });
        }
        Some(Value::Unknown)
    }

    fn variable(key: &str) -> Option<Value<'a>> {
        match key {
            "SELF" => Some(Value::This),
            _ => is_engine_variable(key).then_some(Value::Unknown),
        }
    }

    fn is_missing_script_function(key: &str) -> bool {
        key.starts_with("B_")
    }
}

/// The result of a function that only asks.
fn answer<'a>(key: &str, arguments: [Value<'a>; 2], effects: &[Effect<Deed>]) -> Option<Value<'a>> {
    Some(match (key, arguments) {
        ("HLP_GETNPC" | "HLP_GETINSTANCEID", [npc @ (Value::This | Value::Symbol(_)), _]) => npc,
        ("HLP_ISVALIDNPC", [Value::This, _]) => true.into(),
        ("HLP_STRCMP", [Value::Text(a), Value::Text(b)]) if a == b => true.into(),
        // Whether letter case counts isn't known.
        ("HLP_STRCMP", [Value::Text(a), Value::Text(b)]) if !a.eq_ignore_ascii_case(b) => {
            false.into()
        }
        ("NPC_GETTALENTSKILL", [Value::This, Value::Integer(which)]) => {
            talent(effects, Talent::Skill, which).into()
        }
        ("NPC_GETTALENTVALUE", [Value::This, Value::Integer(which)]) => {
            talent(effects, Talent::Value, which).into()
        }
        _ => return None,
    })
}

/// What a talent was last set to.
pub fn talent(effects: &[Effect<Deed>], wanted_aspect: Talent, wanted: i32) -> Option<i32> {
    for effect in effects.iter().rev() {
        match effect.what {
            Deed::SetTalent { aspect, talent, to }
                if aspect == wanted_aspect && talent? == wanted =>
            {
                return if effect.is_certain { to } else { None };
            }
            Deed::Anything => return None,
            _ => {}
        }
    }
    Some(0)
}

//! What a script can ask of an NPC in a fight.

use super::externals::{NpcChange, Object, Talent};
use super::fields;
use super::kinds::{Attribute, ByKind};
use super::known::Known;
use super::numbers::Numbers;
use crate::daedalus::{self, Value};

pub struct Traits {
    /// With all its hit points, and the protection of all that it wears.
    pub fields: daedalus::Numbers,
    /// In the order in which they are set.
    talents: Box<[SetTalent]>,
}

/// With the talent's number and what it is set to, as far as those are known.
type SetTalent = (Talent, Option<i32>, Option<i32>);

impl Traits {
    pub(super) fn of(npc: &Object, protection: &ByKind, numbers: &Numbers) -> Self {
        let mut fighting = npc.clone();
        let known = |number: Known<i32>| number.map_or(Value::IN_GAME, Value::Integer);
        for (index, &amount) in numbers.protection.into_iter().zip(protection) {
            fields::set(&mut fighting, "PROTECTION", index, known(amount));
        }
        let [now, most] = [numbers.present_attributes, numbers.attributes]
            .map(|indices| indices[Attribute::Hitpoints as usize]);
        let most = known(fields::element(npc, "ATTRIBUTE", most));
        fields::set(&mut fighting, "ATTRIBUTE", now, most);
        let mut talents = Vec::new();
        for effect in npc.effects() {
            match effect.what {
                NpcChange::SetTalent { aspect, talent, to } => {
                    let to = to.integer().filter(|_| effect.condition.is_none());
                    talents.push((aspect, talent.integer(), to));
                }
                NpcChange::Anything(_) => {
                    talents = vec![(Talent::Skill, None, None), (Talent::Value, None, None)];
                }
                _ => {}
            }
        }
        Self {
            fields: fighting.numbers(),
            talents: talents.into(),
        }
    }

    pub(super) fn talent(&self, aspect: Talent, wanted: i32) -> Option<i32> {
        let mut all = self.talents.iter();
        let last = all.rfind(|it| it.0 == aspect && it.1.is_none_or(|talent| talent == wanted));
        last.map_or(Some(0), |&(_, talent, to)| talent.and(to))
    }
}

//! Melee damage, and the landed hits that it takes to bring an opponent down.

use std::sync::Arc;

use super::equipment::{Armament, Weapon};
use super::numbers::{
    ByKind, CRITICAL_MULTIPLIER_NAME, DamageKind, MINIMAL_DAMAGE_NAME, MINIMAL_PERCENT_NAME,
    Numbers,
};
use super::{HERO, Npc, Object};
use crate::gothic::Project;
use crate::gothic::schema::{Engine, Game};
use crate::ide::words::list;
use crate::limits::HIT_POINTS_FOR_MEAN;

/// Gothic 2's least damage, and a normal hit's share of a critical one. OpenGothic uses these whatever the scripts say.
const MINIMAL_DAMAGE: i32 = 5;
const MINIMAL_PERCENT: i32 = 10;

/// The fields `damagetype` and `damage` of an NPC or a weapon.
#[derive(Clone, PartialEq)]
pub(super) struct DamageTypes {
    /// Nothing if they are unknown.
    kinds: Option<Vec<DamageKind>>,
    amounts: ByKind,
}

impl DamageTypes {
    pub fn of(object: &Object, numbers: &Numbers) -> Self {
        let bits = object.amount("DAMAGETYPE", Some(0));
        Self {
            kinds: bits.and_then(|bits| kinds_in(bits, numbers)),
            amounts: numbers.damage.map(|index| object.amount("DAMAGE", index)),
        }
    }

    fn is_unset(&self) -> bool {
        self.kinds.as_ref().is_some_and(Vec::is_empty) && !self.has_amounts()
    }

    fn has_amounts(&self) -> bool {
        self.amounts.iter().any(|&amount| amount != Some(0))
    }
}

fn kinds_in(mut bits: i32, numbers: &Numbers) -> Option<Vec<DamageKind>> {
    let mut kinds = Vec::new();
    for (kind, index) in DamageKind::ALL.into_iter().zip(numbers.damage) {
        let bit = 1i32.checked_shl(index?.try_into().ok()?)?;
        if bits & bit != 0 {
            kinds.push(kind);
        }
        bits &= !bit;
    }
    // What remains is the barrier or a fall, which no blow is known to do.
    (bits == 0).then_some(kinds)
}

/// What an NPC strikes with, before any protection.
#[derive(Clone, PartialEq)]
pub enum Blow {
    Plain {
        kind: DamageKind,
        strength: i32,
        weapon: i32,
    },
    /// Several kinds at once, each with the amount that the script gives it. How the original adds them up isn't known.
    Mixed(Vec<(DamageKind, Option<i32>)>),
    Unknown,
}

impl Blow {
    /// "fire 139 and fly 1", for a blow of several kinds.
    pub fn parts_in_words(&self) -> Option<String> {
        let Self::Mixed(parts) = self else {
            return None;
        };
        Some(list(parts.iter().map(|(kind, amount)| match amount {
            Some(amount) => format!("{} {amount}", kind.name()),
            None => kind.name().into(),
        })))
    }

    /// Strength and weapon together.
    pub fn total(&self) -> Option<i32> {
        match self {
            Self::Plain {
                strength, weapon, ..
            } => strength.checked_add(*weapon),
            _ => None,
        }
    }
}

/// What one landed hit takes from one opponent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Damage {
    pub normal: i32,
    pub critical: i32,
    /// Of a critical hit, from 0 to 100.
    pub chance: i32,
}

/// Landed hits until an opponent is down. Each is nothing where that never happens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hits {
    pub best: Option<u32>,
    pub worst: Option<u32>,
    /// Also nothing for hit points past the limit.
    pub mean: Option<f64>,
}

impl Project {
    pub fn blow(&self, npc: &Npc) -> Blow {
        self.known_blow(npc).unwrap_or(Blow::Unknown)
    }

    fn known_blow(&self, npc: &Npc) -> Option<Blow> {
        let weapon = self.counted_weapon(npc)?;
        let types = match weapon {
            Some(weapon) if !weapon.item.types.is_unset() => &weapon.item.types,
            _ => &npc.types,
        };
        let kinds = types.kinds.as_ref()?;
        if kinds.len() > 1 || types.has_amounts() {
            let mut parts = Vec::new();
            for (kind, amount) in DamageKind::ALL.into_iter().zip(types.amounts) {
                if amount? != 0 || kinds.contains(&kind) {
                    parts.push((kind, amount.filter(|&amount| amount != 0)));
                }
            }
            return Some(Blow::Mixed(parts));
        }
        Some(Blow::Plain {
            kind: kinds.first().copied().unwrap_or(DamageKind::Blunt),
            strength: npc.strength?,
            weapon: weapon.map_or(Some(0), |weapon| weapon.item.damage)?,
        })
    }

    /// The weapon that adds to an NPC's damage, if there is one. Nothing where that isn't known.
    pub fn counted_weapon<'a>(&self, npc: &'a Npc) -> Option<Option<&'a Weapon>> {
        let weapon = match &npc.armament {
            Armament::Fists => return Some(None),
            Armament::Weapon(weapon) => weapon,
            Armament::Unknown => return None,
        };
        if !weapon.is_only_held || self.engine == Engine::OpenGothic || !npc.is_monster? {
            return Some(Some(weapon));
        }
        match self.game {
            Game::Gothic1 => None,
            Game::Gothic2 => Some(None),
        }
    }

    fn numbers(&self) -> Arc<Numbers> {
        Numbers::of(&self.content)
    }

    /// The scripts' constants that this game and engine work out damage with, by name.
    pub fn damage_constants(&self) -> Vec<(&'static str, Option<i32>)> {
        let numbers = self.numbers();
        match (self.game, self.engine) {
            (Game::Gothic1, _) => vec![(CRITICAL_MULTIPLIER_NAME, numbers.critical_multiplier)],
            (Game::Gothic2, Engine::Original) => vec![
                (MINIMAL_DAMAGE_NAME, numbers.minimal_damage),
                (MINIMAL_PERCENT_NAME, numbers.minimal_percent),
            ],
            (Game::Gothic2, Engine::OpenGothic) => Vec::new(),
        }
    }

    /// In percent.
    pub fn critical_chance(&self, npc: &Npc) -> Option<i32> {
        let Some(weapon) = self.counted_weapon(npc)? else {
            let is_always_critical = self.game == Game::Gothic2 && npc.is_monster?;
            return Some(if is_always_critical { 100 } else { 0 });
        };
        let chances = match self.game {
            Game::Gothic1 => npc.talent_values,
            Game::Gothic2 if self.engine == Engine::Original && npc.is_monster? => {
                return Some(100);
            }
            Game::Gothic2 => npc.hit_chances,
        };
        let [one_handed, two_handed] = chances;
        let chance = if weapon.item.is_two_handed? {
            two_handed
        } else {
            one_handed
        };
        Some(chance?.clamp(0, 100))
    }

    /// Nothing where it is unknown. Immortality is left aside.
    pub fn damage(&self, attacker: &Npc, victim: &Npc) -> Option<Damage> {
        let Blow::Plain {
            kind,
            strength,
            weapon,
        } = self.blow(attacker)
        else {
            return None;
        };
        let protection = victim.protection[kind as usize]?;
        let through = strength.checked_add(weapon)?.checked_sub(protection)?;
        let numbers = self.numbers();
        let (normal, critical) = match self.game {
            // Gothic 1's scripts write 9999 for immunity; what it makes of a negative protection isn't known.
            Game::Gothic1 if protection < 0 => return None,
            Game::Gothic1 => {
                let is_hero = victim.name.text().eq_ignore_ascii_case(HERO);
                let least = i32::from(is_hero && self.engine == Engine::Original);
                let bonus = weapon.checked_mul(numbers.critical_multiplier?.checked_sub(1)?)?;
                (through.max(least), through.checked_add(bonus)?.max(least))
            }
            Game::Gothic2 if protection < 0 => (0, 0),
            Game::Gothic2 => self.gothic2_damage(through, &numbers)?,
        };
        Some(Damage {
            normal,
            critical,
            chance: self.critical_chance(attacker)?,
        })
    }

    /// A normal and a critical hit, from what gets through the protection.
    fn gothic2_damage(&self, through: i32, numbers: &Numbers) -> Option<(i32, i32)> {
        let (least, share) = match self.engine {
            Engine::Original => {
                let percent = numbers.minimal_percent.unwrap_or(MINIMAL_PERCENT);
                (
                    numbers.minimal_damage.unwrap_or(MINIMAL_DAMAGE).max(0),
                    through.checked_mul(percent)? / 100,
                )
            }
            Engine::OpenGothic => (
                MINIMAL_DAMAGE,
                through.checked_sub(1)?.checked_mul(MINIMAL_PERCENT)? / 100,
            ),
        };
        Some((share.max(least), through.max(least)))
    }

    /// Nothing where it is unknown. Immortality is left aside.
    pub fn hits(&self, attacker: &Npc, victim: &Npc) -> Option<Hits> {
        Some(self.damage(attacker, victim)?.hits(victim.hitpoints?))
    }
}

impl Damage {
    /// The least and the most that a hit can do.
    pub fn range(self) -> (i32, i32) {
        match self.chance {
            0 => (self.normal, self.normal),
            100 => (self.critical, self.critical),
            _ => (
                self.normal.min(self.critical),
                self.normal.max(self.critical),
            ),
        }
    }

    fn hits(self, hitpoints: i32) -> Hits {
        let hitpoints = hitpoints.max(0).unsigned_abs();
        let needed = |damage: i32| (damage > 0).then(|| hitpoints.div_ceil(damage.unsigned_abs()));
        let (least, most) = self.range();
        let (best, worst) = (needed(most), needed(least));
        let mean = if best == worst {
            best.map(f64::from)
        } else {
            self.mean_hits(hitpoints as usize)
        };
        Hits { best, worst, mean }
    }

    /// Works up from 0 hit points: one hit, and then the mean for what that leaves.
    fn mean_hits(self, hitpoints: usize) -> Option<f64> {
        if hitpoints > HIT_POINTS_FOR_MEAN {
            return None;
        }
        let chance = f64::from(self.chance) / 100.0;
        let outcomes = [(self.critical, chance), (self.normal, 1.0 - chance)];
        let hurting = || outcomes.into_iter().filter(|&(damage, _)| damage > 0);
        // A hit that does nothing leaves the same hit points, which only makes every step take longer.
        let chance_to_hurt: f64 = hurting().map(|(_, chance)| chance).sum();
        let mut means = vec![0.0; hitpoints + 1];
        for left in 1..=hitpoints {
            let afterwards: f64 = hurting()
                .map(|(damage, chance)| chance * means[left.saturating_sub(damage as usize)])
                .sum();
            means[left] = (1.0 + afterwards) / chance_to_hurt;
        }
        Some(means[hitpoints])
    }
}

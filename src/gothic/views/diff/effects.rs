//! What a change does to the hits between an NPC and the opponent.

use std::sync::Arc;

use serde_json::Value;

use super::causes::Changed;
use super::versions::{NEW_SIDE, OLD, Versions};
use super::wording::Reader;
use crate::balance::Shift;
use crate::gothic::features::npc_card::two_decimals;
use crate::gothic::fights::{Fights, attacks};
use crate::gothic::npcs::{Attack, Npc, Spell};
use crate::gothic::questions::Outcome;

/// How the fields start that decide the hits which an NPC can take.
const DEFENCE: [&str; 2] = ["hitpoints", "protection"];

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Melee,
    Ranged,
    /// The best one.
    Spell,
}

impl Way {
    const ALL: [Self; 3] = [Self::Melee, Self::Ranged, Self::Spell];

    fn of(attack: Attack) -> Self {
        match attack {
            Attack::Melee => Self::Melee,
            Attack::Ranged(_) => Self::Ranged,
            Attack::Spell(_) => Self::Spell,
        }
    }

    /// How the fields start that decide what it does.
    fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Melee => &[
                "strength",
                "weapon",
                "melee_damage",
                "damage_type",
                "critical_percent",
            ],
            Self::Ranged => &["dexterity", "ranged_", "skills.bow", "skills.crossbow"],
            Self::Spell => &["spells"],
        }
    }

    /// As in JSON, and as a sentence counts them.
    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Melee => ["hits", "hits"],
            Self::Ranged => ["ranged_hits", "shots"],
            Self::Spell => ["spell_hits", "spells"],
        }
    }
}

/// The landed hits that it takes on average. It is infinite for one that can't hurt.
type MeanHits = f64;

/// A number of hits that changes, and is known before and after.
pub struct Effect<'a> {
    npc: &'a Npc,
    opponent: &'a Npc,
    /// They are the opponent's hits on the NPC.
    is_taken: bool,
    way: Way,
    means: [MeanHits; 2],
}

impl Effect<'_> {
    pub fn shift(&self) -> Shift {
        let taken = if self.is_taken { "_taken" } else { "" };
        let field = format!("{}{taken}", self.way.names()[0]);
        // JSON has `null` for an infinite number.
        Shift::new(self.npc.name.text(), field, self.means.map(Value::from))
    }

    /// "Wolf takes 2 → 1 hits to bring down PC_Hero".
    /// Nothing for a player who wouldn't notice it.
    pub fn words(&self, reader: Reader) -> Option<String> {
        let [before, after] = self.means;
        if reader == Reader::Player && (before - after).abs() < (before.min(after) / 10.0).max(0.25)
        {
            return None;
        }
        let (mut attacker, mut victim) = (reader.name(self.npc), reader.name(self.opponent));
        if self.is_taken {
            std::mem::swap(&mut attacker, &mut victim);
        }
        let (noun, [old, new]) = (self.way.names()[1], self.means.map(two_decimals));
        let how = match self.way {
            Way::Melee => String::new(),
            _ => format!(" with {noun}"),
        };
        Some(if new.is_infinite() {
            format!("{attacker} can no longer hurt {victim}{how}")
        } else if old.is_infinite() {
            format!("{attacker} can now bring down {victim}, in {new} {noun}")
        } else {
            format!("{attacker} takes {old} → {new} {noun} to bring down {victim}")
        })
    }

    fn changes(&self) -> bool {
        two_decimals(self.means[OLD]) != two_decimals(self.means[NEW_SIDE])
    }
}

/// In both directions, and for each way to fight that the NPC's differences have a part in.
pub fn effects<'a>(versions: &'a Versions, npc: &'a Changed) -> Vec<Effect<'a>> {
    let (pair, opponents) = (&npc.pair, versions.opponents.as_ref());
    let Some(opponents) = opponents.filter(|it| !it[NEW_SIDE].is(&pair[NEW_SIDE])) else {
        return Vec::new();
    };
    let has_any = |starts: &[&str]| {
        let mut fields = npc.differences.iter().map(|difference| &difference.field);
        fields.any(|field| starts.iter().any(|start| field.starts_with(start)))
    };
    // One that is new stands in for himself, and can be run only in the new scripts.
    let is_stand_in = Arc::ptr_eq(&opponents[OLD], &opponents[NEW_SIDE]);
    let mut effects = Vec::new();
    for (is_taken, attackers, victims) in [(false, pair, opponents), (true, opponents, pair)] {
        for way in Way::ALL {
            if !has_any(if is_taken { &DEFENCE } else { way.fields() }) {
                continue;
            }
            let mean = |side: usize| {
                let home = if is_taken && is_stand_in {
                    NEW_SIDE
                } else {
                    side
                };
                let casting = versions.fights[home].casting(&attackers[side]);
                let all = attacks(&attackers[side], &casting).into_iter().flatten();
                let hits = |attack| {
                    mean_hits(
                        versions.fights[side],
                        &attackers[side],
                        attack,
                        &victims[side],
                    )
                };
                let of_way = all.filter(|&attack| Way::of(attack) == way);
                of_way.filter_map(hits).min_by(f64::total_cmp)
            };
            effects.extend(mean(OLD).zip(mean(NEW_SIDE)).map(|means| Effect {
                npc: &pair[NEW_SIDE],
                opponent: &opponents[NEW_SIDE],
                is_taken,
                way,
                means: means.into(),
            }));
        }
    }
    effects.retain(Effect::changes);
    effects
}

/// Of one spell, when `caster` casts it on the opponent.
pub fn spell_effect<'a>(
    versions: &'a Versions,
    caster: &'a Npc,
    spells: &[Arc<Spell>; 2],
) -> Option<Effect<'a>> {
    let opponents = versions.opponents.as_ref()?;
    let mean = |side: usize| {
        let spell = Some(&spells[side]).filter(|spell| !spell.is_harmless())?;
        mean_hits(
            versions.fights[side],
            caster,
            Attack::Spell(spell),
            &opponents[side],
        )
    };
    let effect = Effect {
        npc: caster,
        opponent: &opponents[NEW_SIDE],
        is_taken: false,
        way: Way::Spell,
        means: [mean(OLD)?, mean(NEW_SIDE)?],
    };
    effect.changes().then_some(effect)
}

fn mean_hits(fights: &Fights, attacker: &Npc, attack: Attack, victim: &Npc) -> Option<MeanHits> {
    let hits = Outcome::of(fights, attacker, attack, victim).ok()?.hits;
    match hits.best {
        Some(_) => hits.mean,
        None => Some(f64::INFINITY),
    }
}

/// The effects on the first of some NPCs that has any, in words.
pub fn first_in_words<'a>(
    versions: &Versions,
    npcs: impl IntoIterator<Item = &'a Changed>,
    reader: Reader,
) -> Vec<String> {
    let mut all = npcs.into_iter().map(|npc| effects(versions, npc));
    let mut first = all.find(|effects| !effects.is_empty()).unwrap_or_default();
    // One way to fight in each direction is enough for a sentence.
    first.dedup_by_key(|effect| effect.is_taken);
    first
        .iter()
        .filter_map(|effect| effect.words(reader))
        .collect()
}

//! What a move does when it meets a target: whether it can hit, what blocks it, and how many it takes to kill.

use super::game::Actor;
use super::schema::*;
use super::{Attack, Move};

/// What stops a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    /// The defence slot of this name.
    By(&'static str),
    /// `defense` names none of the four slots (inferred).
    NoSlot,
    NoWindow,
    /// A block is only tested while a hit is (inferred).
    WindowMissesHit,
}

/// Why a move never hits. All but the first two are inferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    NoFrames,
    EmptyRange,
    NoArc,
    NegativeSphere,
    UnknownElevation,
}

impl Move<'_> {
    pub fn has_sphere(&self) -> bool {
        self.number(SPHERE_SIZE) != 0
    }

    /// Whether a target straight ahead is within its swing.
    pub fn has_arc(&self) -> bool {
        i64::from(self.number(ARC)) + i64::from(self.number(ARC_CENTER)) > 0
    }

    /// Each reason why it never hits.
    pub fn misses(&self) -> impl Iterator<Item = Miss> + use<> {
        let is_swing = !self.has_sphere();
        let has_elevation = choice_of(ELEVATIONS, self.elevation()).is_some();
        let tests = [
            (Miss::NoFrames, self.number(HIT_DURATION) == 0),
            (Miss::EmptyRange, is_swing && self.distances().is_empty()),
            (Miss::NoArc, is_swing && !self.has_arc()),
            (Miss::NegativeSphere, self.number(SPHERE_SIZE) < 0),
            (Miss::UnknownElevation, is_swing && !has_elevation),
        ];
        tests
            .into_iter()
            .filter_map(|(miss, holds)| holds.then_some(miss))
    }

    pub fn can_hit(&self) -> bool {
        self.misses().next().is_none()
    }

    /// Nothing for a move that never hits, since there is nothing to stop.
    pub fn block(&self) -> Option<Block> {
        self.can_hit().then(|| self.block_if_it_hits())
    }

    pub fn block_if_it_hits(&self) -> Block {
        let (number, block) = (self.number(DEFENCE_SLOT), self.block_window());
        if block.is_empty() {
            return Block::NoWindow;
        }
        let Some(slot) = choice_of(DEFENCE_SLOTS, number).filter(|_| number != 0) else {
            return Block::NoSlot;
        };
        let hit = self.hit_window();
        if hit.start.max(block.start) < hit.end.min(block.end) {
            Block::By(slot.name)
        } else {
            Block::WindowMissesHit
        }
    }
}

impl Attack<'_> {
    /// The damage of each of its moves that can hit.
    fn landing(&self) -> impl Iterator<Item = i32> {
        let moves = self.moves.iter().filter(|step| step.can_hit());
        moves.map(|step| step.number(DAMAGE))
    }

    pub fn can_hit(&self) -> bool {
        self.landing().next().is_some()
    }

    /// Like `damage`, but without the moves that never hit.
    pub fn landing_damage(&self) -> i32 {
        self.landing().fold(0, i32::wrapping_add)
    }

    /// How many moves must land, when this attack is used again and again. Nothing if it never kills.
    pub fn blows_to_kill(&self, attacker: &Actor, victim: &Actor) -> Option<i64> {
        let losses: Vec<_> = self
            .landing()
            .map(|damage| loss(damage, attacker, victim))
            .collect();
        let mut health = i64::from(victim.health());
        // A round that takes anything takes at least 1, so this many rounds decide it.
        let most_blows = losses.len() * usize::from(victim.health());
        for (blows, loss) in (1..).zip(losses.iter().cycle().take(most_blows)) {
            health -= loss;
            if health <= 0 {
                return Some(blows);
            }
        }
        None
    }
}

/// The hit points that one blow takes. Both divisions round towards 0, as the engine's do.
pub(super) fn loss(damage: i32, attacker: &Actor, victim: &Actor) -> i64 {
    let needs_other_weapon = victim
        .only_hurt_by
        .is_some_and(|weapon| weapon != attacker.weapon);
    if victim.is_invulnerable || needs_other_weapon {
        return 0;
    }
    let strengthened = (i64::from(attacker.strength) + 100) * i64::from(damage) / 100;
    strengthened - strengthened * i64::from(victim.armour) / 100
}

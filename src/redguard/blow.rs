//! What a move does when it meets a target: whether it can hit, what blocks it, and how many it takes to kill.

use super::game::Actor;
use super::schema::*;
use super::{Attack, Move};

/// What stops a move (inferred).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    /// The defence slot of this name.
    By(&'static str),
    /// `defense` names none of the four slots.
    NoSlot,
    NoWindow,
    /// A block is only tested while a hit is.
    WindowMissesHit,
}

impl Move<'_> {
    /// A negative duration opens no window, but still gets one late test.
    pub fn is_tested_late(&self, duration: Key) -> bool {
        self.number(duration) < 0
    }

    pub fn can_hit(&self) -> bool {
        let has_frames = !self.hit_window().is_empty() || self.is_tested_late(HIT_DURATION);
        let range = i64::from(self.number(MAX_RANGE)) - i64::from(self.number(MIN_RANGE));
        has_frames && (range > 1 || self.number(SPHERE_SIZE) != 0)
    }

    /// Nothing for a move that never hits, since there is nothing to stop.
    pub fn block(&self) -> Option<Block> {
        if !self.can_hit() {
            return None;
        }
        let number = self.number(DEFENCE_SLOT);
        let slot = match choice_of(DEFENCE_SLOTS, number) {
            Some(slot) if number != 0 => slot,
            _ => return Some(Block::NoSlot),
        };
        let (hit, block) = (self.hit_window(), self.block_window());
        // The frame of a late test isn't known, so it may well meet the other window.
        let block_is_late = self.is_tested_late(BLOCK_DURATION);
        let may_meet = block_is_late || self.is_tested_late(HIT_DURATION);
        Some(if block.is_empty() && !block_is_late {
            Block::NoWindow
        } else if may_meet || hit.start.max(block.start) < hit.end.min(block.end) {
            Block::By(slot.name)
        } else {
            Block::WindowMissesHit
        })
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
fn loss(damage: i32, attacker: &Actor, victim: &Actor) -> i64 {
    let strengthened = (i64::from(attacker.strength) + 100) * i64::from(damage) / 100;
    strengthened - strengthened * i64::from(victim.armour) / 100
}

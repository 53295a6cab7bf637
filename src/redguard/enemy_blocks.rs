//! When an enemy starts to block one of the player's moves.

use std::ops::Range;

use super::game::Actor;
use super::schema::*;
use super::{Block, Combat, Move};

#[derive(Clone, PartialEq)]
pub enum Blocking {
    /// With this defence slot, starting in these frames of the move. Never empty.
    Timed(&'static str, Vec<Range<i64>>),
    /// His timing never fits, but his guess may in these frames.
    ByLuck(&'static str, Range<i64>),
    /// The hit comes before this defence is up.
    TooLate(&'static str),
    LacksDefence(&'static str),
    /// His slot names this defence, which doesn't load. What the engine does then is unknown.
    Unloaded(SectionId),
    Unblockable(Block),
}

impl Blocking {
    /// Nothing for a move that never hits.
    pub fn of(combat: &Combat, enemy: &Actor, step: &Move) -> Option<Self> {
        let name = match step.block()? {
            Block::By(name) => name,
            block => return Some(Self::Unblockable(block)),
        };
        let Some((_, number)) = enemy.defence_slots().find(|&(slot, _)| slot == name) else {
            return Some(Self::LacksDefence(name));
        };
        let id = Table::Defend.id(number);
        if !combat.loads(id) {
            return Some(Self::Unloaded(id));
        }
        let up = i64::from(combat.number(id, HIT_START));
        let down = up + i64::from(combat.number(id, HIT_DURATION));
        let [hit, blockable] = [HIT_START, BLOCK_START].map(|key| i64::from(step.number(key)));

        // From these frames, the hit comes strictly between the defence's going up and its going down.
        let possible = (hit - down + 1).max(0)..hit - up;
        // The block window must open within that time too, or be open already.
        let first = possible.start.max(blockable - down + 1);
        let before_opening = first..possible.end.min(blockable - up);
        let once_open = first.max(blockable)..possible.end;
        let mut timed = vec![before_opening, once_open];
        timed.retain(|frames| !frames.is_empty());
        if let [early, late] = &timed[..]
            && early.end >= late.start
        {
            let joined = early.start..late.end.max(early.end);
            timed = vec![joined];
        }
        Some(if !timed.is_empty() {
            Self::Timed(name, timed)
        } else if possible.is_empty() || up < 0 {
            // The guess compares without a sign, so a negative start never fits it.
            Self::TooLate(name)
        } else {
            Self::ByLuck(name, possible)
        })
    }

    /// Nothing if that is unknown.
    pub fn can_block(&self) -> Option<bool> {
        match self {
            Self::Timed(..) | Self::ByLuck(..) => Some(true),
            Self::Unloaded(_) => None,
            Self::TooLate(_) | Self::LacksDefence(_) | Self::Unblockable(_) => Some(false),
        }
    }
}

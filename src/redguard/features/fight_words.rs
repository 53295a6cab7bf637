//! An enemy's picks and blocks in words, for hover and the views.

use std::ops::{Range, RangeInclusive};

use crate::ide::words::list;
use crate::redguard::Block;
use crate::redguard::enemy_blocks::Blocking;
use crate::redguard::fight::{Outcome, Picks, UnloadedSlot, Unpicked};
use crate::redguard::schema::{ELEVATION, Slot};
use crate::redguard::sheet::PlayersMove;

/// A moment in which an enemy doesn't roll.
pub struct Occasion {
    /// In JSON.
    pub key: &'static str,
    pub label: &'static str,
    /// For a sentence about the player.
    pub clause: &'static str,
    pub pick: fn(&Picks) -> Option<Slot>,
}

pub const OCCASIONS: [Occasion; 3] = [
    Occasion {
        key: "against_block",
        label: "if you block",
        clause: "against a block",
        pick: |picks| picks.against_block,
    },
    Occasion {
        key: "punish",
        label: "to punish",
        clause: "to punish a swing",
        pick: |picks| picks.punish,
    },
    Occasion {
        key: "against_exposed",
        label: "if you are exposed",
        clause: "against an exposed player",
        pick: |picks| picks.against_exposed,
    },
];

/// "up to 30000", or "30001 to 34999".
pub fn distances(range: &RangeInclusive<i64>) -> String {
    match (*range.start(), *range.end()) {
        (first, last) if first == last => first.to_string(),
        (1, last) => format!("up to {last}"),
        (first, last) => format!("{first} to {last}"),
    }
}

/// "5/6".
pub fn odds(results: u8) -> String {
    format!("{results}/{}", Slot::ROLLED.len())
}

/// To follow a pick, with its leading space.
pub fn outcome(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Lands => "",
        Outcome::Misses => " (misses)",
        Outcome::MayMiss => " (may miss)",
    }
}

/// "single 4/6 (misses), thrust 1/6, nothing 1/6".
pub fn roll(picks: &Picks) -> String {
    let (mut parts, mut rest) = (Vec::new(), Slot::ROLLED.len() as u8);
    for (slot, results) in picks.roll() {
        parts.push(format!(
            "{} {}{}",
            slot.name(),
            odds(results),
            outcome(picks.outcome(slot))
        ));
        rest -= results;
    }
    if parts.is_empty() {
        return "nothing".into();
    }
    if rest > 0 {
        parts.push(format!("nothing {}", odds(rest)));
    }
    parts.join(", ")
}

/// "thrust", "lunge (misses)", or "by chance" where he is left to roll.
pub fn pick(picks: &Picks, slot: Option<Slot>) -> String {
    slot.map_or("by chance".into(), |slot| {
        format!("{}{}", slot.name(), outcome(picks.outcome(slot)))
    })
}

/// With at most one decimal.
pub fn mean(damage: f64) -> String {
    ((damage * 10.0).round() / 10.0).to_string()
}

pub fn why_unknown(UnloadedSlot(slot, id): UnloadedSlot) -> String {
    format!("the {} slot names {id}, which doesn't load", slot.name())
}

pub fn unpicked(why: Unpicked) -> String {
    match why {
        Unpicked::PlayersSlot(slot) => {
            format!("probably never picked in the {} slot", slot.name())
        }
        Unpicked::OtherHeight => "not picked on level ground".into(),
        Unpicked::UnknownElevation(value) => {
            format!("probably never picked, since {ELEVATION} is {value}")
        }
        Unpicked::NeverInRange => "never picked, since it is never in range".into(),
    }
}

/// "thrust", or "double attack, step 2".
pub fn players_move(it: &PlayersMove) -> String {
    match it.step {
        Some(step) => format!("{}, step {step}", it.slot.noun()),
        None => it.slot.noun(),
    }
}

/// "right block, started in frames 1 and 3", or why there is none.
pub fn blocking(blocking: &Blocking) -> String {
    match blocking {
        Blocking::Timed(slot, _) => format!("{slot} block, started {}", block_start(blocking)),
        Blocking::ByLuck(slot, _) => format!("{slot} block, but {}", block_start(blocking)),
        Blocking::TooLate(slot) => format!("probably no block: the {slot} one isn't up in time"),
        Blocking::LacksDefence(slot) => format!("no block: he lacks the {slot} one"),
        Blocking::Unloaded(id) => format!("unknown: his slot names {id}, which doesn't load"),
        Blocking::Unblockable(block) => unblockable(*block).into(),
    }
}

/// "in frames 1 and 3", or "only by luck, in frame 0".
pub fn block_start(blocking: &Blocking) -> String {
    match blocking {
        Blocking::Timed(_, ranges) => format!("in {}", frames(ranges)),
        Blocking::ByLuck(_, range) => {
            format!("only by luck, in {}", frames(std::slice::from_ref(range)))
        }
        _ => "never".into(),
    }
}

/// For any but [`Block::By`].
pub fn unblockable(block: Block) -> &'static str {
    match block {
        Block::NoWindow => "unblockable",
        _ => "probably unblockable",
    }
}

/// "frame 2", or "frames 0 to 1 and 3". No range is empty.
fn frames(ranges: &[Range<i64>]) -> String {
    let words = ranges.iter().map(|range| match range.end - 1 {
        last if last == range.start => last.to_string(),
        last => format!("{} to {last}", range.start),
    });
    let is_one = matches!(ranges, [only] if only.end - only.start == 1);
    format!(
        "{} {}",
        if is_one { "frame" } else { "frames" },
        list(words)
    )
}

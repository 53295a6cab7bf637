//! Moves that never hit, and moves that nothing blocks. What the original file may have too is a hint.

use super::{LATE_BLOCK, NEVER_HITS, UNBLOCKABLE};
use crate::ide::words::short_list;
use crate::ide::{Finding, Findings, Severity};
use crate::redguard::schema::*;
use crate::redguard::syntax::{Form, Section};
use crate::redguard::{Block, Combat, Miss, Move};

pub fn check_move(combat: &Combat, section: &Section, findings: &mut Findings) {
    let number = section.id().and_then(|id| id.number_in(Table::Attack));
    let Some(number) = number.filter(|_| !section.is_combo()) else {
        return;
    };
    let step = Move::new(number, Some(section));
    let damage = section.valid(DAMAGE).filter(|damage| damage.number != 0);
    if step.distances().is_empty()
        && !combat.is_only_a_later_step(number)
        && let Some(finding) = empty_range(combat, section, &step)
    {
        findings.add(finding);
    }
    let Some(damage) = damage else { return };
    for miss in step.misses() {
        if let Some(finding) = never_hits(combat, section, miss) {
            findings.add(finding.because(combat.place(damage.span()), "this is never dealt"));
        }
    }
    let block = step.block_if_it_hits();
    if !matches!(block, Block::By(_))
        && damage.number > 0
        && combat.as_played(step).can_hit()
        && let Some(finding) = unblockable(combat, section, &step, block)
    {
        findings.add(finding);
    }
}

/// Nothing for a value that is missing or no number, which has its own finding.
fn never_hits(combat: &Combat, section: &Section, miss: Miss) -> Option<Finding> {
    let at =
        |key, message: &str| Some(NEVER_HITS.at(combat.place(section.valid(key)?.value), message));
    match miss {
        Miss::NoFrames => at(
            HIT_DURATION,
            "This move never hits: it has no frame in which it could. Make this 1 or more.",
        ),
        Miss::NegativeSphere => at(
            SPHERE_SIZE,
            "This move probably never hits: no target is inside a sphere of negative size. Make this 0 or more.",
        ),
        Miss::NoArc => {
            let message = "This move probably never hits: `arc` and `arc_center` add up to 0 or less, \
                so no target is within its swing. Raise one of them.";
            Some(at(ARC, message)?.severity(Severity::Hint))
        }
        Miss::EmptyRange | Miss::UnknownElevation => None,
    }
}

/// The range of a combo's first step counts for all, so it matters even where that step does no damage.
fn empty_range(combat: &Combat, section: &Section, step: &Move) -> Option<Finding> {
    let (near, max) = (section.valid(MIN_RANGE)?.number, section.valid(MAX_RANGE)?);
    let loses_damage = |step: &Move| !step.has_sphere() && step.number(DAMAGE) != 0;
    let mut combos = Vec::new();
    for combo in combat.combos_led_by(step.number) {
        let id = Table::Attack.id(combo);
        let mut later_steps = combat.section(id)?.steps().skip(1);
        if later_steps.any(|later| loses_damage(&combat.step(later))) {
            combos.push(id);
        }
    }
    let damage = section.valid(DAMAGE).filter(|_| loses_damage(step));
    let reason = format!("no target is both beyond {near} and within {}", max.number);
    let message = match (damage, &*short_list(combos)) {
        (None, "") => return None,
        (Some(_), "") => format!("This move never hits: {reason}. Widen the range."),
        (Some(_), combos) => format!(
            "This move never hits: {reason}. Nor do the later steps of {combos}, which have its range. Widen the range."
        ),
        (None, combos) => format!(
            "The later steps of {combos} never hit: they have this move's range, and {reason}. Widen the range."
        ),
    };
    let finding = NEVER_HITS.at(combat.place(max.value), message);
    Some(match damage {
        Some(damage) => finding.because(combat.place(damage.span()), "this is never dealt"),
        None => finding,
    })
}

fn unblockable(combat: &Combat, section: &Section, step: &Move, block: Block) -> Option<Finding> {
    let defence = section.valid(DEFENCE_SLOT)?;
    // A line that is misspelt or no number may be the cause, and has its own finding.
    let has_slip = section
        .entries()
        .any(|entry| entry.field.is_none() || entry.form == Form::Text);
    if has_slip || choice_of(DEFENCE_SLOTS, defence.number).is_none() {
        return None;
    }
    let duration = section.valid(BLOCK_DURATION);
    let (entry, message) = match block {
        Block::By(_) => return None,
        Block::NoSlot => (
            defence,
            "Probably nothing blocks this move, since 0 names no defence. If it should be blocked, use 1, 2, 3 or 4.".into(),
        ),
        Block::NoWindow => (
            duration.unwrap_or(defence),
            format!(
                "Nothing blocks this move, since it has no block window. If it should be blocked, make `{BLOCK_DURATION}` 1 or more."
            ),
        ),
        Block::WindowMissesHit => (
            duration?,
            format!(
                "Probably nothing blocks this move, since its block window isn't open when it hits. \
                 If it should be blocked, let the window cover frame {}.",
                step.hit_window().start
            ),
        ),
    };
    Some(UNBLOCKABLE.at(combat.place(entry.value), message))
}

pub fn check_defence(combat: &Combat, section: &Section, findings: &mut Findings) {
    // No slot can name the first.
    if section.id() == Some(Table::Defend.id(0)) {
        return;
    }
    if let Some(duration) = section
        .valid(HIT_DURATION)
        .filter(|duration| duration.number <= 1)
    {
        let message = "This window is too short: an enemy with this defence probably never blocks before the hit. Make this 2 or more.";
        findings.add(LATE_BLOCK.at(combat.place(duration.value), message));
    }
}

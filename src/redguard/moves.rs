//! What the loader makes of one section: a move, or a combo of them.

use std::ops::Range;

use super::Combat;
use super::schema::animations::{self, MOVE_BASE, TAUNT_BASE};
use super::schema::*;
use super::syntax::{Entry, Section};

/// A section read as one move. An absent one reads as all zeros (inferred).
#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub number: i32,
    pub section: Option<&'a Section>,
}

pub struct Attack<'a> {
    pub is_combo: bool,
    pub moves: Vec<Move<'a>>,
    pub min_range: i32,
    pub max_range: i32,
    pub damage: i32,
}

impl Combat {
    pub fn step(&self, number: i32) -> Move<'_> {
        Move {
            number,
            section: self.section(Table::Attack.id(number)),
        }
    }

    /// What an attack section gives if it loads.
    pub fn attack<'a>(&'a self, number: i32, section: &'a Section) -> Attack<'a> {
        let is_combo = section.is_combo();
        let (moves, (min, max)) = if is_combo {
            (
                section.steps().map(|step| self.step(step)).collect(),
                COMBO_START_RANGE,
            )
        } else {
            (
                vec![Move {
                    number,
                    section: Some(section),
                }],
                (i32::MAX, i32::MIN),
            )
        };
        let values = |key| moves.iter().map(move |step: &Move| step.number(key));
        let (min_range, max_range) = (
            values(MIN_RANGE).fold(min, i32::min),
            values(MAX_RANGE).fold(max, i32::max),
        );
        let damage = values(DAMAGE).fold(0, i32::wrapping_add);
        Attack {
            is_combo,
            moves,
            min_range,
            max_range,
            damage,
        }
    }
}

impl Section {
    pub fn table(&self) -> Option<Table> {
        match self.meant? {
            SectionId::Misc => None,
            SectionId::Numbered(table, _) => Some(table),
        }
    }

    /// Whether the scan of its table takes this section and goes on.
    pub fn passes_scan(&self) -> bool {
        match self.table() {
            Some(Table::Attack) => self.filled(TYPE).is_some() || self.filled(DAMAGE).is_some(),
            Some(Table::Defend) => self.number(MAX_RANGE) != 0,
            _ => true,
        }
    }

    pub fn is_combo(&self) -> bool {
        self.table() == Some(Table::Attack) && self.number(TYPE) == COMBO_TYPE
    }

    /// The step keys that a combo reads. There is room for three, whatever the count says.
    pub fn counted_steps(&self) -> &'static [Key] {
        let count = if self.is_combo() {
            self.number(STEP_COUNT).clamp(0, STEPS.len() as i32)
        } else {
            0
        };
        &STEPS[..count as usize]
    }

    /// The attacks that a combo plays. An omitted step reads as attack 0 (inferred).
    pub fn steps(&self) -> impl Iterator<Item = i32> {
        self.counted_steps().iter().map(|key| self.number(key))
    }

    /// Each entry that names an attack, whether or not the engine reads it.
    pub fn step_entries(&self) -> impl Iterator<Item = &Entry> {
        STEPS.iter().filter_map(|key| self.valid(key))
    }

    /// Nothing for a taunt that plays no animation.
    pub fn animation_group(&self) -> Option<i32> {
        let base = if self.table() == Some(Table::Taunt) {
            TAUNT_BASE
        } else {
            MOVE_BASE
        };
        animations::group(base, self.number(ANIMATION))
    }
}

impl Move<'_> {
    pub fn id(&self) -> SectionId {
        Table::Attack.id(self.number)
    }

    pub fn number(&self, key: Key) -> i32 {
        self.section.map_or(0, |section| section.number(key))
    }

    pub fn animation_group(&self) -> i32 {
        self.section
            .and_then(Section::animation_group)
            .unwrap_or(MOVE_BASE)
    }

    /// The frames in which it can hit.
    pub fn hit_window(&self) -> Range<i64> {
        self.window(HIT_START, HIT_DURATION)
    }

    /// The frames in which it can be blocked.
    pub fn block_window(&self) -> Range<i64> {
        self.window(BLOCK_START, BLOCK_DURATION)
    }

    fn window(&self, start: Key, duration: Key) -> Range<i64> {
        let start = i64::from(self.number(start));
        start.max(0)..start + i64::from(self.number(duration))
    }
}

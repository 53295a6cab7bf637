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
    /// The section whose range and elevation count: in a combo the first step's, and else its own.
    lead: Option<&'a Section>,
}

pub struct Attack<'a> {
    pub is_combo: bool,
    pub moves: Vec<Move<'a>>,
    /// As it loads, over all moves. That sets only the distances that a fighter keeps; hits go by [`Self::reach`].
    pub min_range: i32,
    pub max_range: i32,
    pub damage: i32,
}

impl Combat {
    pub fn step(&self, number: i32) -> Move<'_> {
        Move::new(number, self.section(Table::Attack.id(number)))
    }

    /// Whether combos play an attack, but none as its first step, and no actor is known to play it by itself.
    pub fn is_only_a_later_step(&self, number: i32) -> bool {
        !self.combos_playing(number).is_empty()
            && self.combos_led_by(number).next().is_none()
            && !self.game.attacks_in_slots.contains(&number)
    }

    /// The loaded combos whose first step is this attack.
    pub fn combos_led_by(&self, number: i32) -> impl Iterator<Item = i32> {
        let combos = self.combos_playing(number).iter().copied();
        combos.filter(move |&combo| self.number(Table::Attack.id(combo), STEPS[0]) == number)
    }

    /// A move as the game plays it. If that is only as a later step, it has the range of its first combo.
    pub fn as_played<'a>(&'a self, step: Move<'a>) -> Move<'a> {
        if !self.is_only_a_later_step(step.number) {
            return step;
        }
        let combo = Table::Attack.id(self.combos_playing(step.number)[0]);
        let lead = self.step(self.number(combo, STEPS[0])).section;
        Move { lead, ..step }
    }

    /// Like [`Self::attack`], but a single move is [`Self::as_played`].
    pub fn attack_as_played<'a>(&'a self, number: i32, section: &'a Section) -> Attack<'a> {
        let mut attack = self.attack(number, section);
        if !attack.is_combo {
            attack.moves[0] = self.as_played(attack.moves[0]);
        }
        attack
    }

    /// What an attack section gives if it loads.
    pub fn attack<'a>(&'a self, number: i32, section: &'a Section) -> Attack<'a> {
        let is_combo = section.is_combo();
        let (moves, (min, max)) = if is_combo {
            let lead = self.step(section.number(STEPS[0])).section;
            let steps = section.steps().map(|step| Move {
                lead,
                ..self.step(step)
            });
            (steps.collect(), COMBO_START_RANGE)
        } else {
            (vec![Move::new(number, Some(section))], (i32::MAX, i32::MIN))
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

impl<'a> Attack<'a> {
    /// Its first move. A combo without any reads as all zeros.
    pub fn lead(&self) -> Move<'a> {
        self.moves.first().copied().unwrap_or(Move::new(0, None))
    }

    /// The two distances between which it hits, but for the moves that have a sphere.
    pub fn reach(&self) -> (i32, i32) {
        let lead = self.lead();
        (lead.of_lead(MIN_RANGE), lead.of_lead(MAX_RANGE))
    }
}

impl<'a> Move<'a> {
    /// Played by itself.
    pub fn new(number: i32, section: Option<&'a Section>) -> Self {
        Self {
            number,
            section,
            lead: section,
        }
    }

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

    /// The distances at which a target is in range.
    pub fn distances(&self) -> Range<i64> {
        let [min, max] = [MIN_RANGE, MAX_RANGE].map(|key| i64::from(self.of_lead(key)));
        (min + 1).max(0)..max
    }

    pub fn elevation(&self) -> i32 {
        self.of_lead(ELEVATION)
    }

    fn of_lead(&self, key: Key) -> i32 {
        self.lead.map_or(0, |lead| lead.number(key))
    }

    /// The frames that `first_collide_frame` and `collide_duration` name.
    pub fn collide_window(&self) -> Range<i64> {
        self.window(HIT_START, HIT_DURATION)
    }

    /// Unless its duration is 0, a move whose window has no frame still gets one test.
    pub fn is_tested_late(&self) -> bool {
        self.number(HIT_DURATION) != 0 && self.collide_window().is_empty()
    }

    /// The frames in which it can hit.
    pub fn hit_window(&self) -> Range<i64> {
        let window = self.collide_window();
        if !self.is_tested_late() {
            return window;
        }
        let frame = window.end.max(0);
        frame..frame + 1
    }

    /// The frames in which it can be blocked. There is no late test.
    pub fn block_window(&self) -> Range<i64> {
        self.window(BLOCK_START, BLOCK_DURATION)
    }

    fn window(&self, start: Key, duration: Key) -> Range<i64> {
        let start = i64::from(self.number(start));
        start.max(0)..start + i64::from(self.number(duration))
    }
}

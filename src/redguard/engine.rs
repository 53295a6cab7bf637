//! What the loader makes of the text.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cutoff::Cutoff;
use super::game::GameData;
use super::schema::animations::{self, MOVE_BASE, TAUNT_BASE};
use super::schema::*;
use super::syntax::{Entry, Ini, Section};
use crate::ide::{Allow, find_allows};
use crate::text::{Place, Source, Span};

pub struct Combat {
    pub ini: Arc<Ini>,
    pub game: Arc<GameData>,
    pub(super) allows: Vec<Allow>,
    /// The text is only part of a file, so nothing can be said about what loads.
    pub(super) is_fragment: bool,
    /// In a patched file, the lines that come from the original rather than from the patch.
    pub(super) inherited: Vec<Span>,
    /// Indices into `ini.sections`: the first with each name.
    first: FxHashMap<SectionId, usize>,
    /// The first whose header is a slip for each name.
    near_misses: FxHashMap<SectionId, usize>,
    /// For each table, the lowest number that doesn't load.
    ends: [i32; 3],
    cutoffs: [Option<Cutoff>; 2],
    /// The loaded combos that play each attack number.
    combos: FxHashMap<i32, Vec<i32>>,
}

/// What the engine does with a section.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Loads,
    /// Past the cutoff, but a loaded combo reads it (inferred).
    ReadByCombo,
    PastCutoff,
    PastTauntLimit,
    /// An earlier section has its name.
    Repeat,
    /// The engine asks for no such name.
    NeverFound,
    /// The text is a fragment.
    Unknown,
}

impl Standing {
    pub fn is_read(self) -> bool {
        matches!(self, Self::Loads | Self::ReadByCombo)
    }
}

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
    pub fn new(file: Arc<Source>, game: Arc<GameData>) -> Self {
        Self::of(Arc::new(Ini::parse(file)), game)
    }

    pub fn of(ini: Arc<Ini>, game: Arc<GameData>) -> Self {
        let mut first = FxHashMap::with_capacity_and_hasher(ini.sections.len(), Default::default());
        let mut near_misses = FxHashMap::default();
        for (index, section) in ini.sections.iter().enumerate() {
            if let Some(id) = section.meant {
                if section.id().is_some() {
                    &mut first
                } else {
                    &mut near_misses
                }
                .entry(id)
                .or_insert(index);
            }
        }
        let allows = find_allows(&ini.file, &ini.comments, |offset| {
            ini.section_at(offset)
                .map(|section| section.span)
                .filter(|span| span.start == offset)
        });
        let (inherited, ends, cutoffs, combos) = Default::default();
        let mut combat = Self {
            ini,
            game,
            allows,
            is_fragment: false,
            inherited,
            first,
            near_misses,
            ends,
            cutoffs,
            combos,
        };
        combat.load();
        combat
    }

    fn load(&mut self) {
        for table in Table::SCANNED {
            let passes = |&number: &i32| {
                self.section(table.id(number))
                    .is_some_and(Section::passes_scan)
            };
            self.ends[table as usize] = (0..).take_while(passes).count() as i32;
            self.cutoffs[table as usize] = Cutoff::find(self, table);
        }
        self.ends[Table::Taunt as usize] = self
            .section(SectionId::Misc)
            .map_or(0, |misc| misc.number(MAX_TAUNTS));
        for number in 0..self.end(Table::Attack) {
            let steps = self
                .section(Table::Attack.id(number))
                .into_iter()
                .flat_map(Section::steps);
            for step in steps.collect::<Vec<_>>() {
                let combos = self.combos.entry(step).or_default();
                if combos.last() != Some(&number) {
                    combos.push(number);
                }
            }
        }
    }

    pub fn file(&self) -> &Arc<Source> {
        &self.ini.file
    }

    pub fn place(&self, span: Span) -> Place {
        self.ini.file.place(span)
    }

    pub fn text(&self, span: Span) -> &str {
        &self.ini.file[span]
    }

    /// Whether text is in the file that the user edits.
    pub fn is_own(&self, span: Span) -> bool {
        let next = self
            .inherited
            .partition_point(|lines| lines.end <= span.start);
        self.inherited
            .get(next)
            .is_none_or(|lines| !lines.contains(span))
    }

    /// The section that the engine finds under a name, whether or not it loads.
    pub fn section(&self, id: SectionId) -> Option<&Section> {
        self.first.get(&id).map(|&index| &self.ini.sections[index])
    }

    /// A section that would have this absent name, but for a slip in its header.
    pub fn near_miss(&self, id: SectionId) -> Option<&Section> {
        self.near_misses
            .get(&id)
            .filter(|_| self.section(id).is_none())
            .map(|&index| &self.ini.sections[index])
    }

    /// The lowest number that doesn't load: the scan's cutoff, or `max_taunts`.
    pub fn end(&self, table: Table) -> i32 {
        self.ends[table as usize]
    }

    /// Nothing unless the table's scan leaves sections behind.
    pub fn cutoff(&self, table: Table) -> Option<&Cutoff> {
        self.cutoffs.get(table as usize)?.as_ref()
    }

    /// All that the engine could find in a table, by number.
    pub fn numbered(&self, table: Table) -> Vec<(i32, &Section)> {
        let mut numbered: Vec<_> = self.in_file_order(table).collect();
        numbered.sort_by_key(|&(number, _)| number);
        numbered.dedup_by_key(|&mut (number, _)| number);
        numbered
    }

    /// Repeats included.
    pub fn in_file_order(&self, table: Table) -> impl Iterator<Item = (i32, &Section)> {
        self.ini
            .sections
            .iter()
            .filter_map(move |section| Some((section.id()?.number_in(table)?, section)))
    }

    /// What loads of a table, by number.
    pub fn loaded(&self, table: Table) -> impl Iterator<Item = (i32, &Section)> {
        self.numbered(table)
            .into_iter()
            .take_while(move |&(number, _)| number < self.end(table))
    }

    pub fn next_free(&self, table: Table) -> i32 {
        match table {
            // Gaps among the taunts lie within other actors' lists.
            Table::Taunt => self
                .in_file_order(table)
                .map(|(number, _)| number.saturating_add(1))
                .max()
                .unwrap_or(0),
            _ => (0..)
                .take_while(|&number| self.section(table.id(number)).is_some())
                .count() as i32,
        }
    }

    /// The loaded combos that play an attack.
    pub fn combos_playing(&self, number: i32) -> &[i32] {
        self.combos.get(&number).map_or(&[], Vec::as_slice)
    }

    pub fn standing(&self, section: &Section) -> Standing {
        let Some(id) = section.id() else {
            return Standing::NeverFound;
        };
        match id {
            _ if !self
                .section(id)
                .is_some_and(|first| std::ptr::eq(first, section)) =>
            {
                Standing::Repeat
            }
            _ if self.is_fragment => Standing::Unknown,
            SectionId::Misc => Standing::Loads,
            SectionId::Numbered(table, number) if number < self.end(table) => Standing::Loads,
            SectionId::Numbered(Table::Taunt, _) => Standing::PastTauntLimit,
            SectionId::Numbered(Table::Attack, number) if self.combos.contains_key(&number) => {
                Standing::ReadByCombo
            }
            SectionId::Numbered(..) => Standing::PastCutoff,
        }
    }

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

    /// A taunt's label as the engine keeps it.
    pub fn label(&self, taunt: &Section) -> &str {
        let label = taunt
            .entry(LABEL)
            .map_or("", |entry| self.text(entry.value));
        label
            .char_indices()
            .nth(LABEL_LENGTH)
            .map_or(label, |(end, _)| &label[..end])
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

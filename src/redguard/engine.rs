//! What the loader makes of the text.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cutoff::Cutoff;
use super::game::{GameData, Lines, Placed};
use super::lost_header::LostHeader;
use super::schema::animations::{self, MOVE_BASE, TAUNT_BASE};
use super::schema::*;
use super::syntax::{Entry, Ini, Section};
use crate::ide::{Allow, find_allows};
use crate::text::{Place, Source, Span};

pub struct Combat {
    pub ini: Arc<Ini>,
    pub game: Arc<GameData>,
    /// The voice lines that mods add to ENGLISH.RTX or change there.
    pub(super) mod_lines: Arc<Lines>,
    pub(super) allows: Vec<Allow>,
    /// The text is only part of a file, so nothing can be said about what loads.
    pub(super) is_fragment: bool,
    /// In a patched file, the lines that come from the original rather than from the patch.
    pub(super) inherited: Vec<Span>,
    /// Indices into `ini.sections`: the first with each name.
    first: FxHashMap<SectionId, usize>,
    /// The first whose header is a slip for each name.
    near_misses: FxHashMap<SectionId, usize>,
    /// The first line that is meant as each header, but is no header at all.
    mistyped_headers: FxHashMap<SectionId, LostHeader>,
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
        let mut mistyped_headers = FxHashMap::default();
        for (index, section) in ini.sections.iter().enumerate() {
            if let Some(id) = section.id() {
                first.entry(id).or_insert(index);
            } else if let Some(id) = section.meant {
                near_misses.entry(id).or_insert(index);
            }
            for entry in &section.strays {
                if let Some(header) = ini.mistyped_header(section, entry) {
                    mistyped_headers.entry(header.meant).or_insert(header);
                }
            }
        }
        let allows = find_allows(&ini.file, &ini.comments, |offset| {
            ini.section_at(offset)
                .map(|section| section.span)
                .filter(|span| span.start == offset)
        });
        let mut combat = Self {
            ini,
            game,
            mod_lines: Arc::default(),
            allows,
            is_fragment: false,
            inherited: Vec::new(),
            first,
            near_misses,
            mistyped_headers,
            ends: [0; 3],
            cutoffs: [None, None],
            combos: FxHashMap::default(),
        };
        combat.load();
        combat
    }

    pub fn with_lines(self, mod_lines: Arc<Lines>) -> Self {
        Self { mod_lines, ..self }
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

    /// A line that would be the header of this absent section, if it had its brackets.
    pub(super) fn mistyped_header(&self, id: SectionId) -> Option<Span> {
        if self.section(id).is_some() || self.near_miss(id).is_some() {
            return None;
        }
        self.mistyped_headers.get(&id).map(|header| header.span)
    }

    /// The header of this section, or else the line that is meant as that.
    pub fn attempt(&self, id: SectionId) -> Option<Span> {
        let section = self.section(id).or(self.near_miss(id));
        section
            .map(|section| section.header.span)
            .or(self.mistyped_header(id))
    }

    /// Whether the text tries to have this absent section.
    pub fn is_attempted(&self, id: SectionId) -> bool {
        self.near_miss(id).is_some() || self.mistyped_header(id).is_some()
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
        let is_first = self
            .section(id)
            .is_some_and(|first| std::ptr::eq(first, section));
        if !is_first {
            return Standing::Repeat;
        }
        if self.is_fragment {
            return Standing::Unknown;
        }
        match id {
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

    /// The fighting actors whose slots name a section or a combo that plays it, and those whose taunts include it.
    pub fn users(&self, id: SectionId) -> impl Iterator<Item = Placed<'_>> {
        self.game.actors.iter().filter(move |(actor, _)| match id {
            SectionId::Numbered(Table::Taunt, number) => actor.taunts().contains(&number),
            _ => actor.fights && actor.slots().any(|(_, slot)| self.plays(slot, id)),
        })
    }

    /// Whether choosing one section plays another: it is the same, or a loaded combo with that step.
    fn plays(&self, chosen: SectionId, id: SectionId) -> bool {
        match (chosen.number_in(Table::Attack), id.number_in(Table::Attack)) {
            (Some(combo), Some(step)) if combo != step => {
                self.combos_playing(step).binary_search(&combo).is_ok()
            }
            _ => chosen == id,
        }
    }

    /// The engine lowers a label's case before it looks for it.
    pub fn subtitle(&self, label: &str) -> Option<&str> {
        let label = label.to_ascii_lowercase();
        let in_game = || self.game.lines.as_ref()?.get(&label);
        self.mod_lines
            .get(&label)
            .or_else(in_game)
            .map(String::as_str)
    }

    /// Every known label, with its subtitle.
    pub fn voice_lines(&self) -> impl Iterator<Item = (&String, &String)> {
        let in_game = self.game.lines.as_deref().into_iter().flatten();
        let unchanged = in_game.filter(|(label, _)| !self.mod_lines.contains_key(*label));
        self.mod_lines.iter().chain(unchanged)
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

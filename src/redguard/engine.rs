//! What the loader makes of the text.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cutoff::{Attempt, Cutoff};
use super::game::{Actor, GameData, ModData, Placed};
use super::index::Index;
use super::lost_header::{DeletedHeader, LostHeader};
use super::other_mods::{Holder, Holders, InactiveMod, Overrides};
use super::schema::*;
use super::syntax::{Ini, Section};
use crate::ide::{Allow, find_allows};
use crate::text::{Place, Source, Span};

pub struct Combat {
    pub ini: Arc<Ini>,
    pub game: Arc<GameData>,
    pub mods: Arc<ModData>,
    pub(super) inactive_mod: Option<InactiveMod>,
    /// The sections of the manager's mods, whether or not they are applied here.
    holders: Arc<Holders>,
    /// Only for the manager's original.
    pub overrides: Overrides,
    pub(super) allows: Vec<Allow>,
    /// The text is only part of a file, so nothing can be said about what loads.
    pub(super) is_fragment: bool,
    /// In a patched file, each line that comes from a patch, with the number of that patch.
    pub(super) patch_lines: Vec<(Span, usize)>,
    /// The game's text ends here. A stack of patches adds each section as an earlier mod had left it.
    pub(super) earlier_versions_start: usize,
    pub(super) index: Index,
    /// The position of the first section whose header is a slip for each name.
    near_misses: FxHashMap<SectionId, usize>,
    /// The first line that is meant as each header, but is no header at all.
    mistyped_headers: FxHashMap<SectionId, LostHeader>,
    /// In file order, and at most one for each name.
    deleted_headers: Vec<DeletedHeader>,
    deleted_by_name: FxHashMap<SectionId, usize>,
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

impl Combat {
    pub fn new(file: Arc<Source>, game: Arc<GameData>) -> Self {
        Self::of(Arc::new(Ini::parse(file)), game)
    }

    pub fn of(ini: Arc<Ini>, game: Arc<GameData>) -> Self {
        let index = Index::of(&ini.sections);
        let mut near_misses = FxHashMap::default();
        let mut mistyped_headers = FxHashMap::default();
        for (position, section) in ini.sections.iter().enumerate() {
            if let (None, Some(meant)) = (section.id(), section.meant) {
                near_misses.entry(meant).or_insert(position);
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
            mods: Arc::default(),
            inactive_mod: None,
            holders: Arc::default(),
            overrides: Overrides::new(),
            allows,
            is_fragment: false,
            patch_lines: Vec::new(),
            earlier_versions_start: usize::MAX,
            index,
            near_misses,
            mistyped_headers,
            deleted_headers: Vec::new(),
            deleted_by_name: FxHashMap::default(),
            ends: [0; 3],
            cutoffs: [None, None],
            combos: FxHashMap::default(),
        };
        combat.find_deleted_headers();
        combat.load();
        combat
    }

    pub fn with_mods(self, mods: Arc<ModData>) -> Self {
        Self { mods, ..self }
    }

    pub(super) fn set_holders(&mut self, holders: Arc<Holders>) {
        self.holders = holders;
        for table in Table::SCANNED {
            let holder = self.holder(table.id(self.end(table)));
            let advice = holder.map(|holder| holder.advice.clone());
            if let (Some(cutoff), Some(advice)) = (&mut self.cutoffs[table as usize], advice) {
                cutoff.advice = advice;
            }
        }
    }

    /// The mod that has a section of which this text has no trace.
    pub(super) fn holder(&self, id: SectionId) -> Option<&Holder> {
        let holder = self.holders.get(&id)?;
        self.attempt(id).is_none().then_some(holder)
    }

    fn find_deleted_headers(&mut self) {
        let ini = self.ini.clone();
        let first = ini.deleted_first_header(|id| self.attempt(id).is_none());
        self.add_deleted_header(first);
        for position in 0..ini.sections.len() {
            let header = ini.deleted_header(position, |id| self.attempt(id).is_none());
            self.add_deleted_header(header);
        }
    }

    fn add_deleted_header(&mut self, header: Option<DeletedHeader>) {
        if let Some(header) = header {
            self.deleted_by_name
                .insert(header.meant, self.deleted_headers.len());
            self.deleted_headers.push(header);
        }
    }

    fn load(&mut self) {
        for table in Table::SCANNED {
            let passes = |&number: &i32| {
                self.section(table.id(number))
                    .is_some_and(Section::passes_scan)
            };
            let end = (0..).take_while(passes).count() as i32;
            let lost = &self.numbered(table)[end as usize..];
            let id = table.id(end);
            let attempt = match self.deleted_header(id) {
                Some(header) => Some(Attempt::Deleted(header.first_key)),
                None => self.attempt(id).map(Attempt::Header),
            };
            self.cutoffs[table as usize] = Cutoff::new(table, end, lost, attempt);
            self.ends[table as usize] = end;
        }
        self.ends[Table::Taunt as usize] = self
            .section(SectionId::Misc)
            .map_or(0, |misc| misc.number(MAX_TAUNTS));
        let mut combos = FxHashMap::<i32, Vec<i32>>::default();
        for number in 0..self.end(Table::Attack) {
            let attack = self.section(Table::Attack.id(number));
            for step in attack.into_iter().flat_map(Section::steps) {
                let playing = combos.entry(step).or_default();
                if playing.last() != Some(&number) {
                    playing.push(number);
                }
            }
        }
        self.combos = combos;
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

    /// The number of the patch that text comes from. Nothing for the original, or a file without patches.
    pub fn author(&self, span: Span) -> Option<usize> {
        let lines = &self.patch_lines;
        let next = lines.partition_point(|(line, _)| line.end < span.start);
        let &(line, patch) = lines.get(next)?;
        line.touches(span.start).then_some(patch)
    }

    /// The section that the engine finds under a name, whether or not it loads.
    pub fn section(&self, id: SectionId) -> Option<&Section> {
        Some(&self.ini.sections[self.index.position(id)?])
    }

    /// A section that would have this absent name, but for a slip in its header.
    pub fn near_miss(&self, id: SectionId) -> Option<&Section> {
        if self.section(id).is_some() {
            return None;
        }
        Some(&self.ini.sections[*self.near_misses.get(&id)?])
    }

    /// A line that would be the header of this absent section, if it had its brackets.
    pub(super) fn mistyped_header(&self, id: SectionId) -> Option<Span> {
        if self.section(id).is_some() || self.near_miss(id).is_some() {
            return None;
        }
        self.mistyped_headers.get(&id).map(|header| header.span)
    }

    /// Lines that would be this absent section, if they had their header.
    pub(super) fn deleted_header(&self, id: SectionId) -> Option<&DeletedHeader> {
        Some(&self.deleted_headers[*self.deleted_by_name.get(&id)?])
    }

    /// The header that is missing somewhere in `span`.
    pub(super) fn header_deleted_in(&self, span: Span) -> Option<&DeletedHeader> {
        let all = &self.deleted_headers;
        let next = all.get(all.partition_point(|header| header.first_key.start < span.start))?;
        span.touches(next.first_key.start).then_some(next)
    }

    /// The header of this section, or else the line that is meant as that or that has lost it.
    pub fn attempt(&self, id: SectionId) -> Option<Span> {
        let section = self.section(id).or(self.near_miss(id));
        section
            .map(|section| section.header.span)
            .or(self.mistyped_header(id))
            .or(self.deleted_header(id).map(|header| header.first_key))
    }

    /// Whether the text tries to have this absent section.
    pub fn is_attempted(&self, id: SectionId) -> bool {
        self.section(id).is_none() && self.attempt(id).is_some()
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
        let positions = self.index.table(table).iter();
        positions
            .map(|&(number, position)| (number, &self.ini.sections[position]))
            .collect()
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

    /// One more than the highest number in a table.
    pub fn after_last(&self, table: Table) -> i32 {
        let last = self.index.table(table).last();
        last.map_or(0, |(number, _)| number.saturating_add(1))
    }

    /// A number for a new section, which no mod has, turned on or not.
    pub fn next_free(&self, table: Table) -> i32 {
        if table != Table::Taunt {
            let is_taken = |&number: &i32| {
                let id = table.id(number);
                self.section(id).is_some() || self.holders.contains_key(&id)
            };
            return (0..).take_while(is_taken).count() as i32;
        }
        // Gaps among the taunts lie within other actors' lists.
        let last_of_mods = self.holders.keys().last();
        let last_of_mods = last_of_mods.and_then(|id| id.number_in(table));
        let after_mods = last_of_mods.map_or(0, |number| number.saturating_add(1));
        self.after_last(table).max(after_mods)
    }

    /// The loaded combos that play an attack.
    pub fn combos_playing(&self, number: i32) -> &[i32] {
        self.combos.get(&number).map_or(&[], Vec::as_slice)
    }

    pub fn standing(&self, section: &Section) -> Standing {
        let Some(id) = section.id() else {
            return Standing::NeverFound;
        };
        if self.index.is_repeat(section) && !self.stands_for_the_first(section, id) {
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

    pub fn is_earlier_version(&self, section: &Section) -> bool {
        section.span.start >= self.earlier_versions_start
    }

    /// Whether a section is an earlier version of the one that the engine finds under its name.
    fn stands_for_the_first(&self, section: &Section, id: SectionId) -> bool {
        let header = |section: &Section| self.text(section.header.span);
        self.is_earlier_version(section) && self.section(id).map(header) == Some(header(section))
    }

    /// The fighting actors whose slots name a section or a combo that plays it, and those whose taunts include it.
    pub fn users(&self, id: SectionId) -> impl Iterator<Item = Placed<'_>> {
        let all = self.game.actors.iter();
        all.filter(move |(actor, _)| self.is_used_by(actor, id))
    }

    pub fn is_used_by(&self, actor: &Actor, id: SectionId) -> bool {
        match id {
            SectionId::Numbered(Table::Taunt, number) => actor.taunts().contains(&number),
            _ => actor.fights && actor.slots().any(|(_, slot)| self.plays(slot, id)),
        }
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
        self.mods
            .lines
            .get(&label)
            .or_else(in_game)
            .map(String::as_str)
    }

    /// Every known label, with its subtitle.
    pub fn voice_lines(&self) -> impl Iterator<Item = (&String, &String)> {
        let in_game = self.game.lines.as_deref().into_iter().flatten();
        let unchanged = in_game.filter(|(label, _)| !self.mods.lines.contains_key(*label));
        self.mods.lines.iter().chain(unchanged)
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

//! Lines that were meant as a header but aren't one, so that the keys below them join the section above.

use super::schema::{LABEL, SectionId, TYPE};
use super::syntax::{Entry, Form, Ini, Section, Spelling, entry_at, identify};
use crate::text::Span;

#[derive(Clone, Copy)]
pub struct LostHeader {
    pub span: Span,
    pub meant: SectionId,
}

/// Lines that look like a whole section, without a header above them.
#[derive(Clone, Copy)]
pub struct DeletedHeader {
    pub meant: SectionId,
    /// The key of the first line.
    pub first_key: Span,
    /// The header itself, if it has only become a comment.
    pub comment: Option<Span>,
}

impl Ini {
    /// Lines at the end of a section that look like a whole other one, while the number before the next section or
    /// after this one is absent.
    pub fn deleted_header(
        &self,
        position: usize,
        is_absent: impl Fn(SectionId) -> bool,
    ) -> Option<DeletedHeader> {
        let section = &self.sections[position];
        let first_stray = section.strays.first()?;
        let mut entries: Vec<_> = section.entries().collect();
        entries.sort_by_key(|entry| entry.key);
        let (above, lines) =
            entries.split_at(self.start_of_other_section(section, &entries, first_stray));
        let gap = Span::new(above.last()?.value.end, lines[0].key.start);
        let mut keys = Vec::new();
        for entry in lines {
            keys.push((entry.form != Form::NoEquals).then_some(entry.key)?);
        }
        let next = self.sections.get(position + 1).and_then(Section::id);
        self.header_for(
            &keys,
            gap,
            [beside(next, -1), beside(section.id(), 1)],
            is_absent,
        )
    }

    /// Likewise for the lines above the first header.
    pub fn deleted_first_header(
        &self,
        is_absent: impl Fn(SectionId) -> bool,
    ) -> Option<DeletedHeader> {
        let gap = Span::new(0, self.orphans.first()?.start);
        let mut keys = Vec::new();
        for &line in &self.orphans {
            keys.push(entry_at(self.file.text(), line)?.key);
        }
        let next = self.sections.first().and_then(Section::id);
        self.header_for(
            &keys,
            gap,
            [Some(SectionId::Misc), beside(next, -1)],
            is_absent,
        )
    }

    /// An index into `entries`. The other section may start above its first stray, with keys that this one lacks.
    fn start_of_other_section(
        &self,
        section: &Section,
        entries: &[&Entry],
        first_stray: &Entry,
    ) -> usize {
        let mut start = entries.partition_point(|entry| entry.key < first_stray.key);
        let is_foreign = |entry: &Entry| {
            entry
                .field
                .is_some_and(|field| !field.fits(section.is_combo()))
        };
        while start > 0 && is_foreign(entries[start - 1]) {
            start -= 1;
        }
        if entries[start].field == entries[0].field {
            return start;
        }
        // Then only a blank line or a comment tells.
        let line = |index: usize| self.file.line_number(entries[index].key.start);
        (1..=start)
            .rfind(|&index| line(index) > line(index - 1) + 1)
            .unwrap_or(start)
    }

    /// `gap` is the text above the first of `keys`. A header that is a comment there goes before the `guesses`.
    fn header_for(
        &self,
        keys: &[Span],
        gap: Span,
        guesses: [Option<SectionId>; 2],
        is_absent: impl Fn(SectionId) -> bool,
    ) -> Option<DeletedHeader> {
        let comment = self.first_commented_header(gap);
        let words: Vec<_> = keys.iter().map(|&key| &self.file[key]).collect();
        let mut candidates = comment
            .map(|header| header.meant)
            .into_iter()
            .chain(guesses.into_iter().flatten());
        let meant = candidates.find(|&id| is_absent(id) && look_like(id, &words))?;
        Some(DeletedHeader {
            meant,
            first_key: keys[0],
            comment: comment
                .filter(|header| header.meant == meant)
                .map(|header| header.span),
        })
    }

    /// Such as `attack01]` or `(attack01)`.
    pub fn mistyped_header(&self, section: &Section, entry: &Entry) -> Option<LostHeader> {
        if entry.form != Form::NoEquals {
            return None;
        }
        let text = &self.file[entry.key];
        let meant = meant_section(text)?;
        // In a combo, a bare `attack01` is a step that is being typed.
        let is_key = section
            .known_fields()
            .iter()
            .any(|field| field.key.eq_ignore_ascii_case(text));
        let span = entry.key;
        (!(is_key && section.is_combo())).then_some(LostHeader { span, meant })
    }

    pub fn first_mistyped_header(&self, section: &Section) -> Option<LostHeader> {
        section
            .strays
            .iter()
            .find_map(|entry| self.mistyped_header(section, entry))
    }

    /// Such as `;[attack01]`. Within a section's span, it still has entries below it.
    pub fn first_commented_header(&self, span: Span) -> Option<LostHeader> {
        let first = self
            .comments
            .partition_point(|comment| comment.start < span.start);
        let within = self.comments[first..]
            .iter()
            .take_while(|comment| comment.start < span.end);
        within
            .filter(|&&comment| self.file[comment].contains('['))
            .find_map(|&span| {
                let meant = meant_section(&self.file[span])?;
                Some(LostHeader { span, meant })
            })
    }
}

/// The section whose number is `step` away.
pub(super) fn beside(id: Option<SectionId>, step: i32) -> Option<SectionId> {
    let SectionId::Numbered(table, number) = id? else {
        return None;
    };
    Some(table.id(number.checked_add(step).filter(|&number| number >= 0)?))
}

/// Whether a section of this kind knows all the keys, and they are more than a few repeated lines.
pub(super) fn look_like(id: SectionId, keys: &[&str]) -> bool {
    let is_known = |key: &str| {
        id.fields()
            .iter()
            .any(|field| field.key.eq_ignore_ascii_case(key))
    };
    let has = |wanted: &str| keys.iter().any(|key| key.eq_ignore_ascii_case(wanted));
    let are_enough = keys.len() > 2 || has(LABEL);
    are_enough && has(TYPE) == is_known(TYPE) && keys.iter().all(|key| is_known(key))
}

fn meant_section(line: &str) -> Option<SectionId> {
    let core = line.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    let after_bracket = core.split_once('[').map_or(core, |(_, rest)| rest);
    let name = after_bracket.split(']').next()?.trim();
    let (meant, spelling) = identify(name);
    // Without any sign around it, a word must be spelt right to count.
    if spelling == Spelling::Unknown && name == line {
        return None;
    }
    meant
}

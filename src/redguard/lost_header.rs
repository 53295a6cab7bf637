//! Lines that were meant as a header but aren't one, so that the keys below them join the section above.

use super::schema::SectionId;
use super::syntax::{Entry, Form, Ini, Section, Spelling, identify};
use crate::text::Span;

#[derive(Clone, Copy)]
pub struct LostHeader {
    pub span: Span,
    pub meant: SectionId,
}

impl Ini {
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

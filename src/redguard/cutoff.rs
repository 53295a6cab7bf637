//! Why a scan ended early, and what that loses, in the words that findings and hovers share.

use super::schema::{MAX_RANGE, Table};
use super::syntax::Section;
use crate::text::Span;

pub struct Cutoff {
    pub table: Table,
    /// The header of the section that ends the scan, or where that is misspelt or deleted.
    /// If the file has no trace of that section, the header of the first one lost.
    pub header: Span,
    /// "[attack10] has neither `type` nor `damage`".
    pub reason: String,
    /// How to fix it, as a sentence.
    pub advice: String,
    /// The numbers of the sections that don't load, in order. Never empty.
    pub lost: Vec<i32>,
}

/// What the text has of a section.
#[derive(Clone, Copy)]
pub(super) enum Attempt {
    /// Its header, or a line that is meant as that.
    Header(Span),
    /// Only its lines, of which this starts the first.
    Deleted(Span),
}

impl Cutoff {
    /// The scan of `table` stops at the number `end`, and leaves the sections `lost` behind. Nothing if there are none.
    /// `attempt` is for the section `end`.
    pub(super) fn new(
        table: Table,
        end: i32,
        lost: &[(i32, &Section)],
        attempt: Option<Attempt>,
    ) -> Option<Self> {
        let (id, &(number, first_lost)) = (table.id(end), lost.first()?);
        let last_read = (number == end).then_some(first_lost);
        let (reason, advice) = match (last_read, table) {
            (None, _) if matches!(attempt, Some(Attempt::Deleted(_))) => (
                format!("there is no [{id}]"),
                "Its lines are there, so put their header back.".into(),
            ),
            (None, _) if attempt.is_some() => {
                (format!("there is no [{id}]"), "Correct its header.".into())
            }
            (None, _) => (
                format!("there is no [{id}]"),
                format!("Add [{id}], even as a placeholder."),
            ),
            (Some(_), Table::Attack) => (
                format!("[{id}] has neither `type` nor `damage`"),
                format!("Give [{id}] a `type`."),
            ),
            (Some(section), _) => {
                let lack = if section.filled(MAX_RANGE).is_some() {
                    "a `max_range` of 0"
                } else {
                    "no `max_range`"
                };
                (
                    format!("[{id}] has {lack}"),
                    format!("Give [{id}] a `max_range` above 0."),
                )
            }
        };
        Some(Self {
            table,
            header: match attempt {
                Some(Attempt::Header(span) | Attempt::Deleted(span)) => span,
                None => first_lost.header.span,
            },
            reason,
            advice,
            lost: lost.iter().map(|&(number, _)| number).collect(),
        })
    }

    /// "attacks 10 to 88 never load".
    pub fn loss(&self) -> String {
        match self.lost[..] {
            [first, .., last] => format!("{}s {first} to {last} never load", self.table.noun()),
            _ => format!("{} never loads", self.table.id(self.lost[0])),
        }
    }
}

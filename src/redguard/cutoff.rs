//! Why a scan ended early, and what that loses, in the words that findings and hovers share.

use super::schema::{MAX_RANGE, Table};
use super::syntax::Section;
use crate::text::Span;

pub struct Cutoff {
    pub table: Table,
    /// The header of the section that ends the scan or, if that is absent, of the first one lost.
    pub header: Span,
    /// "[attack10] has neither `type` nor `damage`".
    pub reason: String,
    /// How to fix it, as a sentence.
    pub advice: String,
    /// The numbers of the sections that don't load, in order. Never empty.
    pub lost: Vec<i32>,
}

impl Cutoff {
    /// The scan of `table` stops at the number `end`, and leaves the sections `lost` behind. Nothing if there are none.
    /// `attempt` is the header of `end`, or the line that is meant as that.
    pub(super) fn new(
        table: Table,
        end: i32,
        lost: &[(i32, &Section)],
        attempt: Option<Span>,
    ) -> Option<Self> {
        let (id, &(number, first_lost)) = (table.id(end), lost.first()?);
        let last_read = (number == end).then_some(first_lost);
        let (reason, advice) = match (last_read, table) {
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
            header: first_lost.header.span,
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

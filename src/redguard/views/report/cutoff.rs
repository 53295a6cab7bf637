//! The banner above what doesn't load, which leads to the line that causes it.

use maud::{Markup, html};

use super::writer::Writer;
use crate::balance::parts::prose;
use crate::redguard::schema::{MAX_TAUNTS, SectionId, Table};
use crate::text::Span;

impl Writer<'_> {
    pub fn scan_cutoff(&mut self, table: Table) -> Markup {
        let combat = self.combat;
        let Some(cutoff) = combat.cutoff(table) else {
            return html! {};
        };
        let reason = format!("{}. {}", cutoff.reason, cutoff.advice);
        self.banner(&cutoff.loss(), &reason, Some(cutoff.header))
    }

    pub fn taunt_cutoff(&mut self) -> Markup {
        let misc = self.combat.section(SectionId::Misc);
        let limit = misc
            .and_then(|misc| misc.entry(MAX_TAUNTS))
            .map(|limit| limit.key);
        let reason = format!("`{MAX_TAUNTS}` is {}.", self.combat.end(Table::Taunt));
        let cause = limit.or(misc.map(|misc| misc.header.span));
        self.banner("these taunts never load", &reason, cause)
    }

    fn banner(&mut self, loss: &str, reason: &str, cause: Option<Span>) -> Markup {
        let cause = cause.and_then(|span| self.origin(span));
        html! { p.cutoff data-at=[cause.as_ref().map(|place| self.page.link(place))] {
            b { "Cutoff: " (loss) } ", because " (prose(reason))
            @if let Some(place) = cause {
                " " small { "See " (self.page.position(&place)) "." }
            }
        } }
    }
}

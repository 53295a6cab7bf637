//! The values of `[misc]`.

use maud::{Markup, html};

use super::writer::Writer;
use crate::redguard::schema::{MISC_FIELDS, SectionId};

impl Writer<'_> {
    pub fn settings(&mut self) -> Markup {
        let misc = self.combat.section(SectionId::Misc);
        let findings = misc
            .map(|misc| self.take_findings(misc))
            .unwrap_or_default();
        html! { section #settings data-group="settings misc" {
            h2 { "Settings" }
            table.lines {
                @for field in MISC_FIELDS {
                    @let entry = misc.and_then(|misc| misc.entry(field.key));
                    @let place = entry.and_then(|entry| self.origin(entry.key));
                    tbody data-item { tr data-at=[place.map(|place| self.page.link(&place))] {
                        th { (field.key) }
                        td { b { (self.combat.number(SectionId::Misc, field.key)) } " " small { (field.about) } }
                    } }
                }
                @if !findings.is_empty() { tbody data-item { (self.page.findings_row(&findings, 2)) } }
            }
        } }
    }
}

//! `report`: all that a COMBAT.INI loads and loses, as a page.

mod moves;
mod owners;
mod taunts;

use maud::{Markup, html};

use crate::balance::{Page, Report};
use crate::ide::Finding;
use crate::ide::words::{count, list};
use crate::redguard::Combat;
use crate::redguard::patch::Patch;
use crate::redguard::schema::{MISC_FIELDS, SectionId, Table};
use crate::redguard::syntax::Section;

struct Writer<'a> {
    combat: &'a Combat,
    /// What `combat` is the result of, if anything.
    patch: Option<&'a Patch>,
    page: Page<'a>,
}

pub fn page(combat: &Combat, patch: Option<&Patch>, findings: &[Finding]) -> Report {
    let page = Page::new(findings, |offset| {
        patch.map_or(Some(offset), |patch| patch.patched_offset(offset))
    });
    let mut writer = Writer {
        combat,
        patch,
        page,
    };
    let body = html! {
        nav { @for title in Table::ALL.map(Table::title).into_iter().chain(["Settings"]) {
            a href={ "#" (title.to_lowercase()) } { (title) } " "
        } }
        (writer.attacks()) (writer.defences()) (writer.taunts()) (writer.settings())
    };
    let loaded = list(Table::ALL.map(|table| count(combat.loaded(table).count(), table.noun())));
    let losses = Table::SCANNED
        .iter()
        .filter_map(|&table| combat.cutoff(table));
    let losses: String = losses
        .map(|cutoff| format!("; {}", cutoff.loss()))
        .collect();
    writer.page.finish(
        &combat.file().path,
        &format!("Redguard loads {loaded}{losses}."),
        body,
    )
}

impl<'a> Writer<'a> {
    /// To a section's header, in the patch or else in the original.
    fn link(&mut self, section: &Section) -> Option<String> {
        let span = section.header.span;
        let place = self
            .patch
            .map_or_else(|| Some(self.combat.place(span)), |patch| patch.origin(span))?;
        Some(self.page.link(&place))
    }

    fn take_findings(&mut self, section: &Section) -> Vec<&'a Finding> {
        self.page.take_findings(&self.combat.place(section.span))
    }

    fn settings(&mut self) -> Markup {
        let misc = self.combat.section(SectionId::Misc);
        let findings = misc
            .map(|misc| self.take_findings(misc))
            .unwrap_or_default();
        html! { section #settings data-group="settings misc" {
            h2 { "Settings" }
            table.lines { tbody data-item data-at=[misc.and_then(|misc| self.link(misc))] {
                tr { th { "misc" } td { @for field in MISC_FIELDS {
                    span.line title=(field.about) {
                        (field.key) " " b { (self.combat.number(SectionId::Misc, field.key)) }
                    } " "
                } } }
                (self.page.findings_row(&findings, 2))
            } }
        } }
    }
}

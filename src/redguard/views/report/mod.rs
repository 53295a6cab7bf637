//! `report`: all that a COMBAT.INI loads and loses, as a page.

mod cutoff;
mod moves;
mod taunts;

use maud::{Markup, html};

use super::owners::Owners;
use crate::balance::{Page, Report};
use crate::ide::Finding;
use crate::ide::words::{count, list};
use crate::redguard::Combat;
use crate::redguard::patch::Stack;
use crate::redguard::schema::{MISC_FIELDS, SectionId, Table};
use crate::redguard::syntax::Section;
use crate::text::{Place, Span};

struct Writer<'a> {
    combat: &'a Combat,
    /// What `combat` is the result of, if anything.
    stack: Option<&'a Stack>,
    owners: Owners<'a>,
    page: Page<'a>,
}

pub fn page(combat: &Combat, stack: Option<&Stack>, findings: &[Finding]) -> Report {
    let findings = taunts::with_one_line_for_lost_taunts(combat, findings);
    let mut writer = Writer {
        combat,
        stack,
        owners: Owners::new(combat),
        page: Page::new(&findings),
    };
    writer.page.names_folders = stack.is_some_and(Stack::has_several_mods);
    let body = html! {
        nav { @for title in Table::ALL.map(Table::title).into_iter().chain(["Settings"]) {
            a href={ "#" (title.to_lowercase()) } { (title) } " "
        } }
        (writer.attacks())
        (writer.defences())
        (writer.taunts())
        (writer.settings())
    };
    let path = stack.map_or(&*combat.file().path, Stack::path);
    writer.page.finish(path, &facts(combat, stack), body)
}

fn facts(combat: &Combat, stack: Option<&Stack>) -> String {
    let loaded = list(Table::ALL.map(|table| count(combat.loaded(table).count(), table.noun())));
    let mut facts = format!("Redguard loads {loaded}");
    for cutoff in Table::SCANNED
        .iter()
        .filter_map(|&table| combat.cutoff(table))
    {
        facts += &format!("; {}", cutoff.loss());
    }
    facts.push('.');
    if let Some(stack) = stack {
        facts += &match list(stack.applied_mods()) {
            mods if mods.is_empty() => " No mod changes the original.".into(),
            mods => format!(" This is the original with {mods}."),
        };
    }
    facts
}

impl<'a> Writer<'a> {
    /// Where text of `combat` is written: in a patch, or else in the original.
    fn origin(&self, span: Span) -> Option<Place> {
        match self.stack {
            Some(stack) => stack.origin(span),
            None => Some(self.combat.place(span)),
        }
    }

    fn link(&mut self, section: &Section) -> Option<String> {
        let header = self.origin(section.header.span)?;
        Some(self.page.link(&header))
    }

    fn take_findings(&mut self, section: &Section) -> Vec<&'a Finding> {
        let Some(stack) = self.stack else {
            return self.page.take_findings(&self.combat.place(section.span));
        };
        let places = stack.changes_to(section).iter();
        places
            .flat_map(|place| self.page.take_findings(place))
            .collect()
    }

    /// The mods that change a section, where there are several to tell apart.
    fn changed_by(&self, section: &Section) -> Markup {
        let stack = self.stack.filter(|stack| stack.has_several_mods());
        let mods = stack.map(|stack| list(stack.mods_that_change(section)));
        html! { @if let Some(mods) = mods.filter(|mods| !mods.is_empty()) {
            br; small { "set by " (mods) }
        } }
    }

    fn settings(&mut self) -> Markup {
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

/// The first few, for a heading.
fn some_of(names: &[&str]) -> String {
    match names {
        [first, second, third, rest @ ..] if rest.len() > 1 => {
            format!("{first}, {second}, {third} and {} more", rest.len())
        }
        _ => list(names),
    }
}

//! `report`: all that a COMBAT.INI loads and loses, as a page.

mod cutoff;
mod enemies;
mod moves;
mod settings;
mod taunts;
mod writer;

use maud::html;
use writer::Writer;

use super::owners::Owners;
use crate::balance::{Page, Report};
use crate::ide::Finding;
use crate::ide::words::{count, list};
use crate::redguard::Combat;
use crate::redguard::patch::Stack;
use crate::redguard::schema::Table;

pub fn page(combat: &Combat, stack: Option<&Stack>, findings: &[Finding]) -> Report {
    let findings = taunts::with_one_line_for_lost_taunts(combat, findings);
    let mut writer = Writer {
        combat,
        stack,
        owners: Owners::new(combat),
        page: Page::new(&findings),
    };
    writer.page.names_folders = stack.is_some_and(Stack::has_several_mods);
    let enemies = combat.game.has_maps.then_some("Enemies");
    let titles = enemies
        .into_iter()
        .chain(Table::ALL.map(Table::title))
        .chain(["Settings"]);
    let body = html! {
        nav { @for title in titles {
            a href={ "#" (title.to_lowercase()) } { (title) } " "
        } }
        (writer.rankings())
        (writer.enemies())
        (writer.attacks())
        (writer.defences())
        (writer.taunts())
        (writer.settings())
    };
    let path = stack.map_or(&*combat.file().path, Stack::path);
    writer.page.finish(path, &facts(combat, stack), body)
}

pub(super) fn facts(combat: &Combat, stack: Option<&Stack>) -> String {
    let loaded = list(Table::ALL.map(|table| count(combat.loaded(table).count(), table.noun())));
    let mut facts = match &combat.inactive_mod {
        Some(inactive) => format!(
            "{}. With it turned on, Redguard would load {loaded}",
            inactive.state()
        ),
        None => format!("Redguard loads {loaded}"),
    };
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
    if let Some(note) = combat.mods.about_map_changes() {
        facts += &format!(" {note}");
    }
    facts
}

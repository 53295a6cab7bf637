//! Taunts by trigger, then by the list that they are drawn from.

use std::collections::BTreeMap;

use maud::{Markup, html};
use rustc_hash::FxHashSet;

use super::Writer;
use super::owners::{self, TauntList};
use crate::ide::words::percent;
use crate::limits::REPORT_TAUNT_LISTS;
use crate::redguard::features::describe;
use crate::redguard::schema::*;
use crate::redguard::{Combat, taunts};

/// Taunts by number, with their odds where those are known.
type Lines = Vec<(i32, Option<f64>)>;

impl Writer<'_> {
    pub fn taunts(&mut self) -> Markup {
        let (combat, end) = (self.combat, self.combat.end(Table::Taunt));
        let lost = combat
            .numbered(Table::Taunt)
            .into_iter()
            .filter(|&(number, _)| number >= end);
        let lost: Lines = lost.map(|(number, _)| (number, None)).collect();
        let lists = owners::of_taunts(combat);
        html! { section #taunts data-group="taunts" {
            h2 { "Taunts" }
            p.about {
                (owners::source(combat))
                @if lists.len() > REPORT_TAUNT_LISTS { " Only the first " (REPORT_TAUNT_LISTS) " of their lists count here." }
            }
            @for (trigger, rows) in by_trigger(combat, &lists) {
                @let name = type_name(TAUNT_TYPES, trigger);
                div data-group=(name) {
                    h3 { (name) " " small { @if let Some(known) = choice_of(TAUNT_TYPES, trigger) {
                        (known.about) @if !WALKED_TAUNTS.contains(&trigger) { " Picked at random." }
                    } } }
                    table.lines { @for (owner, lines) in rows { (self.lines(&owner, &lines)) } }
                }
            }
            @if !lost.is_empty() { div.lost data-group="cutoff lost" {
                p.cutoff { b { "Cutoff: these taunts never load" } ", because " (MAX_TAUNTS) " is " (end) "." }
                table.lines { (self.lines("Lost", &lost)) }
            } }
        } }
    }

    fn lines(&mut self, owner: &str, lines: &Lines) -> Markup {
        let combat = self.combat;
        let lines = lines
            .iter()
            .map(|&(number, odds)| (Table::Taunt.id(number), odds));
        let lines: Vec<_> = lines
            .filter_map(|(id, odds)| Some((id, combat.section(id)?, odds)))
            .collect();
        let findings: Vec<_> = lines
            .iter()
            .flat_map(|(_, section, _)| self.take_findings(section))
            .collect();
        html! { tbody data-item {
            tr { th { (owner) } td { @for (id, section, odds) in lines {
                span.line data-at=[self.link(section)] {
                    small { (id) } " " (describe::spoken(combat, combat.label(section)))
                    @if let Some(odds) = odds { " " b { (percent(odds)) } }
                } " "
            } } }
            (self.page.findings_row(&findings, 2))
        } }
    }
}

/// Each taunt that loads is there at least once: in every list that holds it, or else under no owner.
fn by_trigger(combat: &Combat, lists: &[TauntList]) -> BTreeMap<i32, Vec<(String, Lines)>> {
    let loaded: Vec<_> = combat
        .loaded(Table::Taunt)
        .map(|(number, taunt)| (number, taunt.number(TYPE)))
        .collect();
    let group = |taunts: &mut dyn Iterator<Item = &(i32, i32)>| {
        let mut groups = BTreeMap::<_, Lines>::new();
        taunts
            .for_each(|&(number, trigger)| groups.entry(trigger).or_default().push((number, None)));
        groups
    };
    let (mut rows, mut owned) = (BTreeMap::<_, Vec<_>>::new(), FxHashSet::default());
    for (list, owner) in lists.iter().take(REPORT_TAUNT_LISTS) {
        let from_first =
            loaded[loaded.partition_point(|(number, _)| number < list.start())..].iter();
        let members = from_first.take_while(|(number, _)| list.contains(number));
        let mut groups = group(&mut members.inspect(|(number, _)| _ = owned.insert(*number)));
        for trigger in WALKED_TAUNTS {
            let drawn = taunts::draw(combat, list, trigger).unwrap_or_default();
            // The walk passes over a line without a label, and at death it may take lines of another type.
            let mut lines = BTreeMap::from_iter(groups.remove(&trigger).unwrap_or_default());
            lines.extend(drawn.into_iter().map(|(number, odds)| (number, Some(odds))));
            groups.extend((!lines.is_empty()).then(|| (trigger, Vec::from_iter(lines))));
        }
        groups.into_iter().for_each(|(trigger, lines)| {
            rows.entry(trigger)
                .or_default()
                .push((owner.clone(), lines))
        });
    }
    for (trigger, lines) in group(&mut loaded.iter().filter(|(number, _)| !owned.contains(number)))
    {
        rows.entry(trigger)
            .or_default()
            .push((owners::nobody(combat).into(), lines));
    }
    rows
}

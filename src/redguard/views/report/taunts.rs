//! Taunts by trigger, then by the list that they are picked from.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};
use rustc_hash::FxHashSet;

use super::writer::Writer;
use crate::balance::parts::open_list;
use crate::ide::Finding;
use crate::ide::words::percent;
use crate::limits::REPORT_TAUNT_LISTS;
use crate::redguard::features::describe;
use crate::redguard::rules::TAUNT_PAST_LIMIT;
use crate::redguard::schema::*;
use crate::redguard::views::owners::TauntList;
use crate::redguard::{Combat, taunts};

/// Taunts by number, with their odds where those are known.
type Lines = Vec<(i32, Option<f64>)>;

/// Too low a `max_taunts` is one mistake, however many taunts it loses.
pub fn with_one_line_for_lost_taunts(combat: &Combat, findings: &[Finding]) -> Vec<Finding> {
    let (lost, mut others): (Vec<_>, Vec<_>) = findings
        .iter()
        .cloned()
        .partition(|finding| *finding.rule == TAUNT_PAST_LIMIT);
    let Some(mut line) = lost.into_iter().next() else {
        return others;
    };
    let end = combat.end(Table::Taunt);
    let numbers: Vec<_> = lost_taunts(combat).collect();
    if let [first, .., last] = numbers[..] {
        line.message = format!(
            "{} taunts, from {} to {}, never load: only numbers below `{MAX_TAUNTS}`, {end}, do. Raise that to {}.",
            numbers.len(),
            Table::Taunt.id(first),
            Table::Taunt.id(last),
            combat.after_last(Table::Taunt)
        );
        if let Some((limit, _)) = line
            .cause
            .take_if(|(limit, _)| limit.file.key == line.place.file.key)
        {
            line.place = limit;
        }
    }
    others.push(line);
    others
}

fn lost_taunts(combat: &Combat) -> impl Iterator<Item = i32> {
    let numbers = combat
        .numbered(Table::Taunt)
        .into_iter()
        .map(|(number, _)| number);
    numbers.filter(|&number| number >= combat.end(Table::Taunt))
}

impl Writer<'_> {
    pub fn taunts(&mut self) -> Markup {
        let combat = self.combat;
        let lists = self.owners.taunt_lists();
        let lost = lost_by_list(combat, &lists);
        html! { section #taunts data-group="taunts" {
            h2 { "Taunts" }
            p.about {
                (self.owners.source())
                @if lists.len() > REPORT_TAUNT_LISTS { " Only the first " (REPORT_TAUNT_LISTS) " of their lists count here." }
            }
            @for (trigger, rows) in by_trigger(combat, &lists) {
                @let name = type_name(TAUNT_TYPES, trigger);
                div data-group=(name) {
                    h3 { (name) " " small { @if let Some(known) = choice_of(TAUNT_TYPES, trigger) {
                        (known.about) @if !WALKED_TAUNTS.contains(&trigger) { " Picked at random, probably with these odds, and only now and then." }
                    } } }
                    table.lines { @for (owners, lines) in rows { (self.lines(owners, &lines)) } }
                }
            }
            @if !lost.is_empty() { div.lost data-group="cutoff lost" {
                (self.taunt_cutoff())
                table.lines { @for (owners, lines) in &lost { (self.lines(owners, lines)) } }
            } }
        } }
    }

    fn lines(&mut self, owners: &[&str], lines: &Lines) -> Markup {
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
            tr { th { @if owners.is_empty() { (self.owners.nobody()) } @else { (open_list(owners)) } } td { @for (id, section, odds) in lines {
                span.line data-at=[self.link(section)] {
                    small { (id) } " " (describe::spoken(combat, combat.label(section)))
                    @if let Some(odds) = odds { " " b { (percent(odds)) } }
                } " "
            } } }
            (self.page.findings_row(&findings, 2))
        } }
    }
}

/// Each taunt past `max_taunts`: in every list that holds it, or else under no owner.
fn lost_by_list<'a>(combat: &Combat, lists: &'a [TauntList]) -> Vec<(&'a [&'a str], Lines)> {
    let lost: BTreeSet<_> = lost_taunts(combat).collect();
    let (mut rows, mut unowned) = (Vec::new(), lost.clone());
    for (list, owners) in lists.iter().take(REPORT_TAUNT_LISTS) {
        let mut lines = Lines::new();
        for &number in lost.range(list.clone()) {
            unowned.remove(&number);
            lines.push((number, None));
        }
        rows.push((&owners[..], lines));
    }
    rows.push((
        &[],
        unowned.into_iter().map(|number| (number, None)).collect(),
    ));
    rows.retain(|(_, lines)| !lines.is_empty());
    rows
}

/// Each taunt that loads is there at least once: in every list that holds it, or else under no owner.
fn by_trigger<'a>(
    combat: &Combat,
    lists: &'a [TauntList],
) -> BTreeMap<i32, Vec<(&'a [&'a str], Lines)>> {
    let triggers: BTreeMap<_, _> = combat
        .loaded(Table::Taunt)
        .map(|(number, taunt)| (number, taunt.number(TYPE)))
        .collect();
    let mut rows = BTreeMap::<_, Vec<(&[&str], Lines)>>::new();
    let mut owned = FxHashSet::default();
    for (list, owners) in lists.iter().take(REPORT_TAUNT_LISTS) {
        let mut groups = BTreeMap::<i32, BTreeMap<_, _>>::new();
        for (&number, &trigger) in triggers.range(list.clone()) {
            owned.insert(number);
            groups.entry(trigger).or_default().insert(number, None);
        }
        // The engine passes over a line without a label, and at death it may take lines of another type.
        for trigger in 0..TAUNT_TYPES.len() as i32 {
            for (number, odds) in taunts::choices(combat, list, trigger) {
                groups
                    .entry(trigger)
                    .or_default()
                    .insert(number, Some(odds));
            }
        }
        for (trigger, lines) in groups {
            rows.entry(trigger)
                .or_default()
                .push((owners, Vec::from_iter(lines)));
        }
    }

    let mut unowned = BTreeMap::<i32, Lines>::new();
    for (number, trigger) in triggers {
        if !owned.contains(&number) {
            unowned.entry(trigger).or_default().push((number, None));
        }
    }
    for (trigger, lines) in unowned {
        rows.entry(trigger).or_default().push((&[], lines));
    }
    rows
}

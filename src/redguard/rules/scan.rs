//! Sections that are found but never loaded: past a scan's cutoff, or past `max_taunts`.

use super::{SCAN_CUTOFF, TAUNT_PAST_LIMIT, UNLOADED_SECTION, edits, keys, sections};
use crate::ide::words::count;
use crate::ide::{Findings, Fix, Safety};
use crate::redguard::cutoff::Cutoff;
use crate::redguard::schema::*;
use crate::redguard::syntax::Section;
use crate::redguard::{Combat, Standing};
use crate::text::Edit;

pub const ENDS_HERE: &str = "the scan ends here";

/// A wider gap is a slip in a number, not a few deleted sections.
const MOST_PLACEHOLDERS: usize = 32;

pub fn check(combat: &Combat, findings: &mut Findings) {
    for cutoff in Table::SCANNED
        .into_iter()
        .filter_map(|table| combat.cutoff(table))
    {
        check_cutoff(combat, cutoff, findings);
    }
    check_taunt_limit(combat, findings);
}

fn check_cutoff(combat: &Combat, cutoff: &Cutoff, findings: &mut Findings) {
    let Cutoff {
        table,
        reason,
        advice,
        ..
    } = cutoff;
    let noun = table.noun();
    let lost = count(cutoff.lost.len(), "section");
    let message = format!(
        "The scan for {noun}s stops because {reason}, so {} ({lost}). {advice}",
        cutoff.loss()
    );
    let finding = SCAN_CUTOFF
        .at(combat.place(cutoff.header), message)
        .fix(close_gaps(combat, cutoff));
    findings.add(finding);

    for &number in &cutoff.lost {
        let id = table.id(number);
        if let Some(section) = combat
            .section(id)
            .filter(|section| section.header.span != cutoff.header)
            .filter(|section| combat.standing(section) == Standing::PastCutoff)
        {
            let finding = UNLOADED_SECTION.at(
                combat.place(section.header.span),
                format!("{id} never loads: {reason}."),
            );
            findings.add(
                finding
                    .because(combat.place(cutoff.header), ENDS_HERE)
                    .faded(),
            );
        }
    }
}

/// Closes every gap of the table and leaves all numbers as the maps know them.
fn close_gaps(combat: &Combat, cutoff: &Cutoff) -> Option<Fix> {
    let table = cutoff.table;
    let (mut edits, mut placeholders) = (Vec::new(), Vec::new());
    let mut next = combat.end(table);
    if let Some(holder) = combat.holder(table.id(next)) {
        return holder.fix.clone();
    }
    for &number in &cutoff.lost {
        // A placeholder must not take the number of another mod's section.
        let mut gap = (next..number).take(MOST_PLACEHOLDERS + 1);
        if gap.any(|absent| combat.holder(table.id(absent)).is_some()) {
            break;
        }
        let section = combat.section(table.id(number))?;
        let mut lines = Vec::new();
        for id in (next..number).map(|absent| table.id(absent)) {
            if let Some(slip) = combat.near_miss(id) {
                edits.extend(sections::correction(combat, slip));
                edits.extend(let_pass(combat, slip));
            } else if let Some(edit) = sections::restore_header(combat, id) {
                edits.push(edit);
            } else if placeholders.len() < MOST_PLACEHOLDERS {
                lines.extend(edits::placeholder(combat, id, section));
                placeholders.push(id);
            } else {
                return None;
            }
        }
        if !lines.is_empty() {
            edits.push(edits::insert_before(combat, section, &lines));
        }
        edits.extend(let_pass(combat, section));
        next = number.saturating_add(1);
    }
    let end = table.id(combat.end(table));
    let title = match placeholders[..] {
        [] if combat.deleted_header(end).is_some() => sections::put_back_title(end),
        [] => format!("Let the scan pass [{end}]"),
        _ => placeholders_title(&placeholders),
    };
    (!edits.is_empty()).then(|| Fix::new(Safety::Unsafe, title, edits))
}

fn placeholders_title(ids: &[SectionId]) -> String {
    match ids {
        [id] => format!("Add a placeholder [{id}]"),
        _ => format!("Add {} placeholder sections", ids.len()),
    }
}

/// Brings in an absent section whose number is past the last one. A gap before that has the cutoff's fix.
pub fn add_missing(combat: &Combat, id: SectionId) -> Option<Fix> {
    if let Some(holder) = combat.holder(id) {
        return holder.fix.clone();
    }
    let SectionId::Numbered(table, number) = id else {
        return None;
    };
    let first = combat.after_last(table);
    let last = combat.section(table.id(first - 1))?;
    let numbers = (first..=number).take(MOST_PLACEHOLDERS);
    let ids: Vec<_> = numbers.map(|number| table.id(number)).collect();
    let is_spoken_for = |&id: &SectionId| combat.is_attempted(id) || combat.holder(id).is_some();
    if ids.last() != Some(&id) || ids.iter().any(is_spoken_for) {
        return None;
    }
    let mut lines = vec![String::new()];
    for &id in &ids {
        lines.extend(edits::placeholder(combat, id, last));
    }
    lines.pop();
    let edit = combat.file().insert_below(last.span.end, &lines);
    // The number may as well be a slip, and then a placeholder would only hide that.
    Some(Fix::new(Safety::Manual, placeholders_title(&ids), [edit]))
}

/// Gives a section what the scan looks for.
fn let_pass(combat: &Combat, section: &Section) -> Vec<Edit> {
    let key = if section.table() == Some(Table::Attack) {
        TYPE
    } else {
        MAX_RANGE
    };
    let Some(field) = section
        .known_fields()
        .iter()
        .find(|field| field.key == key && !section.passes_scan())
    else {
        return Vec::new();
    };
    let slip = keys::attempt(combat, section, key)
        .filter(|slip| slip.number != 0 || (key == TYPE && !slip.value.is_empty()));
    let value = if section.entry(STEP_COUNT).is_some() {
        COMBO_TYPE.to_string()
    } else {
        field.usual.into()
    };
    match slip.and_then(|slip| keys::correction(combat, section, slip, key)) {
        Some(fix) => fix.edits,
        None => edits::set(combat, section, [(key, value)]),
    }
}

fn check_taunt_limit(combat: &Combat, findings: &mut Findings) {
    let Some(limit) = combat
        .section(SectionId::Misc)
        .and_then(|misc| misc.valid(MAX_TAUNTS))
    else {
        return;
    };
    let needed = combat.after_last(Table::Taunt);
    // The next free number stops at the largest one, which a taunt may have itself.
    if needed <= limit.number && needed < i32::MAX {
        return;
    }
    for (number, section) in combat.in_file_order(Table::Taunt) {
        if number < limit.number || combat.standing(section) != Standing::PastTauntLimit {
            continue;
        }
        let (id, size) = (Table::Taunt.id(number), limit.number);
        let message = format!(
            "{id} never loads: only numbers below `max_taunts`, {size}, do. Raise that to {needed}."
        );
        let edit = combat.place(limit.value).replace(needed.to_string());
        let fix = (number < needed).then(|| {
            Fix::new(
                Safety::Unsafe,
                format!("Raise `max_taunts` to {needed}"),
                [edit],
            )
        });
        let finding = TAUNT_PAST_LIMIT.at(combat.place(section.header.span), message);
        findings.add(
            finding
                .because(combat.place(limit.span()), "the limit")
                .fix(fix),
        );
    }
}

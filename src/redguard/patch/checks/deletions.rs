//! Values that a patch empties on purpose.

use crate::ide::Finding;
use crate::redguard::patch::stack::Stack;
use crate::redguard::rules::{MISSING_FIELD, SCAN_CUTOFF, UNLOADED_SECTION};
use crate::redguard::schema::{DAMAGE, LABEL, MAX_RANGE, TYPE, Table};
use crate::redguard::syntax::{Form, Section};

/// Whether a finding is only about what a patch empties, which is its one way to delete.
pub fn is_deletion(stack: &Stack, finding: &Finding) -> bool {
    let combat = stack.combat();
    let Some(section) = combat.ini.section_at(finding.place.span.start) else {
        return false;
    };
    if *finding.rule == MISSING_FIELD {
        return section.table() == Some(Table::Taunt) && is_deleted(stack, section);
    }
    if ![&SCAN_CUTOFF, &UNLOADED_SECTION].contains(&finding.rule) || !is_deleted(stack, section) {
        return false;
    }
    let cutoff = section.table().and_then(|table| combat.cutoff(table));
    *finding.rule == UNLOADED_SECTION
        || cutoff.is_some_and(|cutoff| {
            let ids = cutoff.lost.iter().map(|&number| cutoff.table.id(number));
            let mut lost = ids.filter_map(|id| combat.section(id));
            lost.all(|section| is_deleted(stack, section) || was_lost_anyway(stack, section))
        })
}

/// The original doesn't load it, and no patch asks for it.
fn was_lost_anyway(stack: &Stack, section: &Section) -> bool {
    let original = stack.layers.original.as_ref();
    let loaded = original
        .zip(section.id())
        .is_some_and(|(original, id)| original.loads(id));
    !loaded && stack.changes_to(section).is_empty()
}

fn is_deleted(stack: &Stack, section: &Section) -> bool {
    let is_emptied = |key| {
        let entry = section.entry(key);
        let blank = entry
            .filter(|entry| entry.form == Form::Empty || (key == MAX_RANGE && entry.number == 0));
        let Some(layer) = blank.and_then(|entry| stack.combat().author(entry.key)) else {
            return false;
        };
        // A patch doesn't delete what it adds itself.
        section.id().is_some()
            && stack
                .addition_of(section)
                .is_none_or(|addition| addition.layer < layer)
    };
    match section.table() {
        Some(Table::Attack) => !section.passes_scan() && (is_emptied(TYPE) || is_emptied(DAMAGE)),
        Some(Table::Defend) => is_emptied(MAX_RANGE),
        Some(Table::Taunt) => is_emptied(LABEL),
        None => false,
    }
}

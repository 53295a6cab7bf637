//! Which patch a finding in the merged text belongs to.

use crate::ide::{Finding, Rule};
use crate::redguard::patch::stack::Stack;
use crate::redguard::rules::*;
use crate::redguard::schema::{DAMAGE, MAX_RANGE, TYPE, Table};
use crate::redguard::syntax::Section;
use crate::text::{Place, Span};

/// These look only at the sections that the game gets, and not at their earlier versions.
static ABOUT_THE_WHOLE: [&Rule; 6] = [
    &OUT_OF_REACH,
    &NEVER_PICKED,
    &SCAN_CUTOFF,
    &UNLOADED_SECTION,
    &ACTOR_MOVE_UNLOADED,
    &ACTOR_LACKS_ANIMATION,
];

/// No fault of a patch, unless they are on its own lines: it can't remove the keys that a section no longer needs.
static HARMLESS: [&Rule; 2] = [&UNLOADED_SECTION, &IGNORED_KEY];

/// With these, a later mod breaks a section that it doesn't name, and no other finding tells it so.
static FROM_AFAR: [&Rule; 3] = [&NESTED_COMBO, &TAUNT_PAST_LIMIT, &OUT_OF_REACH];

/// Each is a layer, and a place in its patch.
pub struct Blame {
    /// The finding is on a line of this patch.
    pub own_line: Option<(usize, Place)>,
    /// This patch causes it on a line of another file.
    pub culprit: Option<(usize, Place)>,
}

pub fn of(stack: &Stack, finding: &Finding) -> Blame {
    let (combat, span) = (stack.combat(), finding.place.span);
    let section = combat.ini.section_at(span.start);
    let layer = match section {
        Some(section) if !ABOUT_THE_WHOLE.contains(&finding.rule) => {
            combat.author(section.header.span)
        }
        _ => decider(stack, span),
    };
    let own_line = layer.and_then(|layer| Some((layer, place_in(stack, layer, span)?)));

    let cause = finding.cause.as_ref().map(|(place, _)| place.span);
    let start_of_section = |span: Span| Some(combat.ini.section_at(span.start)?.span.start);
    let far_cause = cause.filter(|&cause| start_of_section(cause) != start_of_section(span));
    let from_afar = far_cause.and_then(|cause| decider(stack, cause));
    let culprit = if HARMLESS.contains(&finding.rule) {
        None
    } else if own_line.is_some() {
        from_afar.filter(|_| from_afar > layer && FROM_AFAR.contains(&finding.rule))
    } else {
        let last_changer =
            |span: Span| combat.author(combat.ini.section_at(span.start)?.header.span);
        from_afar
            .or(layer)
            .or_else(|| last_changer(span))
            .or_else(|| last_changer(cause?))
            .or_else(|| stack.layers.first_for_combat())
    };
    let culprit = culprit.and_then(|layer| Some((layer, line_behind(stack, layer, span, cause)?)));
    Blame { own_line, culprit }
}

/// The patch that wrote a line. For a header, which several may have, it is the one that decides whether the section
/// loads: that which has emptied what the scan looks for, or else the first to name it.
fn decider(stack: &Stack, span: Span) -> Option<usize> {
    let combat = stack.combat();
    let Some((section, None)) = combat.item_at(span.start) else {
        return combat.author(span);
    };
    let first = stack.changes_to(section).first().map(|change| change.layer);
    if section.passes_scan() {
        return first;
    }
    let scanned: &[_] = if section.table() == Some(Table::Attack) {
        &[TYPE, DAMAGE]
    } else {
        &[MAX_RANGE]
    };
    let entries = scanned.iter().filter_map(|key| section.entry(key));
    entries
        .filter_map(|entry| combat.author(entry.key))
        .max()
        .or(first)
}

/// Merged text in one patch. Any patch that names a section has its header.
fn place_in(stack: &Stack, layer: usize, span: Span) -> Option<Place> {
    if let Some(place) = stack.origin_in(layer, span) {
        return Some(place);
    }
    match stack.combat().item_at(span.start)? {
        (section, None) => Some(stack.changes_by(layer, section).last()?.header()),
        _ => None,
    }
}

/// The line of a patch that is behind a finding at `span`, which is in another file.
fn line_behind(stack: &Stack, layer: usize, span: Span, cause: Option<Span>) -> Option<Place> {
    let in_section = |span: Span| {
        let section: &Section = stack.combat().ini.section_at(span.start)?;
        let mut entries = section.fields.iter();
        entries
            .find_map(|entry| stack.origin_in(layer, entry.span()))
            .or_else(|| place_in(stack, layer, section.header.span))
    };
    let patch = &stack.layers.all[layer].patch;
    cause
        .and_then(|cause| place_in(stack, layer, cause))
        .or_else(|| in_section(span))
        .or_else(|| in_section(cause?))
        .or_else(|| Some(patch.file.place(patch.combat_name()?)))
}

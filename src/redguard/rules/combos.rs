//! A combo's count and steps, and keys on the wrong side of being a combo.

use super::missing::is_would_be_combo;
use super::{
    COMBO_COUNT, COMBO_MISSING_ATTACK, COMBO_PAST_CUTOFF, IGNORED_KEY, NESTED_COMBO, edits, keys,
    scan,
};
use crate::ide::{Finding, Findings, Fix, Safety};
use crate::redguard::Combat;
use crate::redguard::schema::*;
use crate::redguard::syntax::{Entry, Section};

fn has_valid_count(section: &Section) -> bool {
    section
        .valid(STEP_COUNT)
        .is_some_and(|count| (1..=STEPS.len() as i32).contains(&count.number))
}

/// Sets the count to the steps that are written from the first on, if each names an attack.
fn match_count(combat: &Combat, section: &Section) -> Option<Fix> {
    let steps: Vec<_> = STEPS.iter().map_while(|key| section.valid(key)).collect();
    let all_exist = steps
        .iter()
        .all(|step| combat.step(step.number).section.is_some());
    let edits = edits::set(combat, section, [(STEP_COUNT, steps.len().to_string())]);
    (all_exist && !steps.is_empty()).then(|| {
        Fix::new(
            Safety::Unsafe,
            format!("Set `{STEP_COUNT}` to {}", steps.len()),
            edits,
        )
    })
}

pub fn check_count(combat: &Combat, section: &Section, findings: &mut Findings) {
    let is_combo = section.is_combo() || (combat.is_fragment && section.entry(TYPE).is_none());
    if !is_combo || has_valid_count(section) {
        return;
    }
    let Some(count) = section.valid(STEP_COUNT) else {
        return;
    };
    let message = match count.number {
        number @ ..=0 => {
            format!("With a count of {number} this combo plays no move. Use 1, 2 or 3.")
        }
        number => format!(
            "A combo has room for three moves, so the engine can't hold {number}. Use 1, 2 or 3."
        ),
    };
    findings.add(
        COMBO_COUNT
            .at(combat.place(count.value), message)
            .fix(match_count(combat, section)),
    );
}

pub fn check_steps(combat: &Combat, section: &Section, findings: &mut Findings) {
    for step in section
        .counted_steps()
        .iter()
        .filter_map(|key| section.valid(key))
    {
        if let Some(finding) = check_step(combat, section, step) {
            findings.add(finding);
        }
    }
}

fn check_step(combat: &Combat, combo: &Section, step: &Entry) -> Option<Finding> {
    let id = Table::Attack.id(step.number);
    let Some(target) = combat.section(id) else {
        return (!combat.is_attempted(id)).then(|| missing_step(combat, step));
    };
    if target.is_combo() {
        let which = if combo.id() == Some(id) {
            "this very combo"
        } else {
            "a combo too"
        };
        let message = format!(
            "{id} is {which}, and combos don't nest: the engine probably reads it as one plain move, without its steps. \
             Name a single attack."
        );
        let finding = NESTED_COMBO.at(combat.place(step.value), message);
        return Some(finding.because(
            combat.place(target.entry(TYPE)?.span()),
            "this makes it a combo",
        ));
    }
    if step.number < combat.end(Table::Attack) {
        return None;
    }
    let cutoff = combat.cutoff(Table::Attack)?;
    let message = format!(
        "{id} is past the scan cutoff: {}, so {}. This combo probably still plays it, but no actor can select it. {}",
        cutoff.reason,
        cutoff.loss(),
        cutoff.advice
    );
    Some(
        COMBO_PAST_CUTOFF
            .at(combat.place(step.value), message)
            .because(combat.place(cutoff.header), scan::ENDS_HERE),
    )
}

fn missing_step(combat: &Combat, step: &Entry) -> Finding {
    let id = Table::Attack.id(step.number);
    let advice = match combat.holder(id) {
        Some(holder) => &holder.advice,
        None => "Name an attack that exists, or add it.",
    };
    let message = format!(
        "There is no [{id}], so this step probably plays a move of all zeros: no damage, and it never hits. {advice}"
    );
    let finding = COMBO_MISSING_ATTACK
        .at(combat.place(step.value), message)
        .fix(scan::add_missing(combat, id));
    let is_in_gap = (0..combat.after_last(Table::Attack)).contains(&step.number);
    match combat.cutoff(Table::Attack) {
        Some(cutoff) if is_in_gap && finding.fixes.is_empty() => {
            finding.because(combat.place(cutoff.header), scan::ENDS_HERE)
        }
        _ => finding,
    }
}

pub fn check_ignored_keys(combat: &Combat, section: &Section, findings: &mut Findings) {
    if is_would_be_combo(section) || combat.ini.first_mistyped_header(section).is_some() {
        return;
    }
    let is_combo = section.is_combo();
    let extra_steps = section
        .strays
        .iter()
        .filter(|entry| keys::is_extra_step(combat, section, entry));
    for entry in section.fields.iter().chain(extra_steps) {
        let is_step = entry
            .field
            .is_none_or(|field| field.value == ValueKind::Step);
        let fits = entry.field.map_or(is_combo, |field| field.fits(is_combo));
        let is_counted = || section.counted_steps().iter().any(|key| entry.is(key));
        if !fits || (is_step && has_valid_count(section) && !is_counted()) {
            ignored(combat, section, entry, fits)
                .into_iter()
                .for_each(|finding| findings.add(finding));
        }
    }
}

fn ignored(
    combat: &Combat,
    section: &Section,
    entry: &Entry,
    is_uncounted_step: bool,
) -> Option<Finding> {
    let key = combat.text(entry.key).to_ascii_lowercase();
    let at = |message: String| IGNORED_KEY.at(combat.place(entry.key), message);
    // With the line gone, a repeat of it would be read in its place.
    let strays = if entry.field.is_some() {
        &section.strays[..]
    } else {
        &[]
    };
    let copies = strays.iter().filter(|other| other.field == entry.field);
    let removal = |safety| {
        let edits = std::iter::once(entry)
            .chain(copies.clone())
            .map(|entry| combat.place(entry.span()).remove());
        Fix::new(safety, "Remove this ignored line", edits)
    };
    Some(if is_uncounted_step && entry.field.is_none() {
        at(
            "A combo has room for three steps, so the engine never reads this one. Remove it."
                .into(),
        )
        .fix(removal(Safety::Manual))
    } else if is_uncounted_step {
        let count = section.valid(STEP_COUNT)?;
        let message = format!(
            "`{STEP_COUNT}` is {}, so the combo never plays this step. Raise the count.",
            count.number
        );
        let would_count = STEPS
            .iter()
            .map_while(|key| section.valid(key))
            .any(|step| std::ptr::eq(step, entry));
        let mut finding = at(message).because(combat.place(count.span()), "the count");
        if would_count {
            finding = finding.fix(match_count(combat, section));
        }
        finding.fix(removal(Safety::Manual))
    } else if section.is_combo() {
        // Named as a step, a combo is read as a move after all; `nested-combo` says so.
        if !combat
            .combos_playing(section.id()?.number_in(Table::Attack)?)
            .is_empty()
        {
            return None;
        }
        // The value is kept nowhere else, and may be that of a section whose header is lost.
        let move_keys = section
            .fields
            .iter()
            .filter_map(|entry| entry.field)
            .filter(|field| !field.fits(true));
        let may_be_anothers =
            move_keys.count() > 2 || combat.ini.first_commented_header(section.span).is_some();
        let safety = if may_be_anothers {
            Safety::Manual
        } else {
            Safety::Unsafe
        };
        at(format!(
            "A combo takes `{key}` from its steps and ignores this line. Set it there."
        ))
        .fix(removal(safety))
    } else {
        at(format!(
            "Only a combo reads `{key}`, and this attack is none. Set `type` to {COMBO_TYPE}, or remove the line."
        ))
        .fix(removal(Safety::Manual))
    })
}

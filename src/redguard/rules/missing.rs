//! Fields that are omitted or empty, and so load as 0.

use super::{MISSING_FIELD, edits, keys};
use crate::ide::words::list;
use crate::ide::{Findings, Fix, Safety, Severity};
use crate::redguard::schema::*;
use crate::redguard::syntax::Section;
use crate::redguard::{Combat, Miss, Move};

pub fn check(combat: &Combat, section: &Section, findings: &mut Findings) {
    // What it lacks can't be told while another section's lines are mixed in.
    if combat.ini.first_mistyped_header(section).is_some() {
        return;
    }
    let is_combo = section.is_combo();
    let mut missing = Vec::new();
    for field in section.unfilled_fields() {
        if field.need > Need::Optional
            && field.fits(is_combo)
            && is_wanted(combat, section, field)
            && keys::attempt(combat, section, field.key).is_none()
        {
            missing.push(field);
        }
    }
    let (Some(need), Some(id)) = (missing.iter().map(|field| field.need).max(), section.id())
    else {
        return;
    };
    let gravest = || missing.iter().filter(|field| field.need == need);
    let empty_entries: Option<Vec<_>> = gravest().map(|field| section.entry(field.key)).collect();
    let span = empty_entries.map_or(section.header.span, |entries| entries[0].key);

    let names = list(missing.iter().map(|field| format!("`{}`", field.key)));
    let (each, them) = if missing.len() == 1 {
        ("", "it")
    } else {
        (" for each", "them")
    };
    let mut effects: Vec<_> = missing
        .iter()
        .filter_map(|field| effect(combat, section, field))
        .collect();
    effects.dedup();
    let effects = if effects.is_empty() {
        String::new()
    } else {
        format!(": {}", list(effects))
    };
    let message = format!(
        "[{id}] has no value for {names}, so the engine uses 0{each}{effects}. Set {them}."
    );
    let severity = if need == Need::Required {
        Severity::Warning
    } else {
        Severity::Hint
    };
    findings.add(
        MISSING_FIELD
            .at(combat.place(span), message)
            .severity(severity)
            .fix(fix(combat, section, &missing)),
    );
}

/// Without `[misc]` there is no header to point at, so the first taunt stands in.
pub fn check_misc(combat: &Combat, findings: &mut Findings) {
    if combat.section(SectionId::Misc).is_some() || combat.is_attempted(SectionId::Misc) {
        return;
    }
    let Some((_, taunt)) = combat.in_file_order(Table::Taunt).next() else {
        return;
    };
    let message =
        "There is no [misc] with `max_taunts`, so the engine uses 0: no taunt loads. Add it.";
    let size = combat.after_last(Table::Taunt);
    let mut lines = edits::placeholder(combat, SectionId::Misc, taunt);
    for line in lines.iter_mut().filter(|line| line.contains(MAX_TAUNTS)) {
        *line = format!(
            "{}{size}",
            line.trim_end_matches(|c: char| c.is_ascii_digit())
        );
    }
    let fix = Fix::new(
        Safety::Unsafe,
        "Add [misc]",
        [edits::insert_before(combat, taunt, &lines)],
    );
    findings.add(
        MISSING_FIELD
            .at(combat.place(taunt.header.span), message)
            .fix(fix),
    );
}

/// A count of steps beside a missing or unreadable `type`: probably meant as a combo.
pub fn is_would_be_combo(section: &Section) -> bool {
    section.valid(TYPE).is_none() && section.entry(STEP_COUNT).is_some()
}

fn is_wanted(combat: &Combat, section: &Section, field: &Field) -> bool {
    if field.key == TYPE {
        return true;
    }
    if is_would_be_combo(section) {
        return false;
    }
    match field.key {
        ARC => section.number(SPHERE_SIZE) == 0,
        MAX_TAUNTS => !combat.index.table(Table::Taunt).is_empty(),
        key if field.value == ValueKind::Step => {
            section.number(STEP_COUNT) <= STEPS.len() as i32
                && section.counted_steps().contains(&key)
        }
        _ => true,
    }
}

/// What 0 means for a field.
fn effect(combat: &Combat, section: &Section, field: &Field) -> Option<String> {
    let number = section.id().and_then(|id| id.number_in(Table::Attack));
    let is_later_step = number.is_some_and(|number| combat.is_only_a_later_step(number));
    let is_attack = section.table() == Some(Table::Attack);
    Some(match (field.key, field.value) {
        (TYPE, ValueKind::Choice(choices)) => format!("it counts as \"{}\"", choices[0].name),
        (_, ValueKind::Animation(base)) => format!(
            "it plays {} (group {base})",
            animations::name_or_number(base)
        ),
        (MAX_RANGE, _) if is_attack && section.number(SPHERE_SIZE) == 0 && !is_later_step => {
            "no target is ever in range".into()
        }
        (HIT_DURATION, _) if is_attack => "it never hits".into(),
        (ARC, _)
            if is_attack && Move::new(0, Some(section)).misses().next() == Some(Miss::NoArc) =>
        {
            "it probably never hits".into()
        }
        (DAMAGE, _) => "it does no damage".into(),
        (STEP_COUNT, _) => "the combo plays no move".into(),
        (_, ValueKind::Step) => "the combo probably plays attack00 there".into(),
        (LABEL, _) => "nothing is said".into(),
        (MAX_TAUNTS, _) => "no taunt loads".into(),
        (PLAYER_CAN_DIE, _) => "the player probably can't die".into(),
        _ => return None,
    })
}

/// Writes out the zeros that the engine uses anyway, unless a better value is evident.
fn fix(combat: &Combat, section: &Section, missing: &[&Field]) -> Option<Fix> {
    let steps = STEPS
        .iter()
        .take_while(|key| section.filled(key).is_some())
        .count();
    let is_misc = section.table().is_none();
    let value = |field: &Field| match (field.key, field.value) {
        (_, ValueKind::Label | ValueKind::Step) => None,
        (TYPE, _) if is_would_be_combo(section) => Some(COMBO_TYPE.to_string()),
        (STEP_COUNT, _) => (steps > 0).then(|| steps.to_string()),
        (MAX_TAUNTS, _) => Some(combat.after_last(Table::Taunt).to_string()),
        _ => Some(if is_misc { field.usual } else { "0" }.into()),
    };
    if missing.iter().all(|field| field.value == ValueKind::Step) && steps > 0 {
        let edits = edits::set(combat, section, [(STEP_COUNT, steps.to_string())]);
        let has_later_steps = section.step_entries().count() > steps;
        return (!has_later_steps).then(|| {
            Fix::new(
                Safety::Unsafe,
                format!("Set `{STEP_COUNT}` to {steps}"),
                edits,
            )
        });
    }
    let values: Vec<_> = missing
        .iter()
        .map(|field| Some((field.key, value(field)?)))
        .collect::<Option<_>>()?;
    let safety = if values.iter().all(|(_, value)| value == "0") {
        Safety::Safe
    } else {
        Safety::Unsafe
    };
    let title = match (&values[..], safety) {
        ([(key, value)], _) => format!("Set `{key}` to {value}"),
        (_, Safety::Safe) => "Add the missing fields, as 0".into(),
        _ => "Add the missing fields".into(),
    };
    Some(Fix::new(safety, title, edits::set(combat, section, values)))
}

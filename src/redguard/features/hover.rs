use super::describe;
use crate::ide::words::{short_list, visible};
use crate::ide::{Card, Hover};
use crate::redguard::schema::*;
use crate::redguard::syntax::{Entry, Form, Section};
use crate::redguard::{Combat, Standing};

pub fn hover(combat: &Combat, offset: usize) -> Option<Hover> {
    let (section, entry) = combat.item_at(offset)?;
    let Some(entry) = entry else {
        return Some(Hover {
            span: section.header.span,
            card: describe::card(combat, section).notes(about_overrides(combat, section, None)),
        });
    };
    let span = if entry.value.touches(offset) && !entry.value.is_empty() {
        entry.value
    } else {
        entry.key
    };
    let card = match entry.field {
        Some(field) => entry_card(combat, section, entry, field).notes(about_overrides(
            combat,
            section,
            Some(field.key),
        )),
        None => Card::new(format!(
            "{}: not a key that the engine reads here",
            visible(combat.text(entry.key), 60)
        )),
    };
    Some(Hover { span, card })
}

/// What the enabled mods make of one key of the original, or of a whole section.
fn about_overrides(combat: &Combat, section: &Section, key: Option<Key>) -> Option<String> {
    let mut changes = Vec::new();
    for it in combat.overrides.get(&section.id()?)? {
        if key.is_none_or(|key| key == it.key) {
            changes.push(format!("{} sets {} to {}", it.mod_name, it.key, it.value));
        }
    }
    (!changes.is_empty()).then(|| {
        format!(
            "This is the original, and mods override it in the game: {}.",
            short_list(changes)
        )
    })
}

fn entry_card(combat: &Combat, section: &Section, entry: &Entry, field: &Field) -> Card {
    let written = visible(combat.text(entry.value), 60);
    let card = match field.value {
        ValueKind::Label => {
            let label: String = combat
                .text(entry.value)
                .chars()
                .take(LABEL_LENGTH)
                .collect();
            Card::new(format!(
                "{} = {}",
                field.key,
                describe::spoken(combat, &label)
            ))
            .note(field.about)
        }
        _ => value_card(combat, field, entry.number),
    };
    let reading = match entry.form {
        Form::Empty if field.value != ValueKind::Label => {
            Some("The value is empty, which loads as 0.".into())
        }
        Form::Text if field.value != ValueKind::Label => Some(format!(
            "{written} is no number; it probably loads as {}.",
            entry.number
        )),
        _ => None,
    };
    let unread = why_unread(combat, section, entry, field);
    let is_setting = section.table().is_none();
    let usual = is_setting.then(|| format!("The original game has {}.", field.usual));
    card.notes(reading).notes(unread).notes(usual)
}

fn why_unread(
    combat: &Combat,
    section: &Section,
    entry: &Entry,
    field: &Field,
) -> Option<&'static str> {
    let is_first = section
        .entry(field.key)
        .is_some_and(|first| std::ptr::eq(first, entry));
    let standing = combat.standing(section);
    if !is_first {
        Some("Ignored: the engine keeps this key's first value.")
    } else if standing == Standing::Unknown {
        None
    } else if !standing.is_read() {
        Some("This section does not load.")
    } else if !field.fits(section.is_combo()) {
        Some("Ignored: this type of attack doesn't read it.")
    } else if field.value == ValueKind::Step && !section.counted_steps().contains(&field.key) {
        Some("Ignored: num_attacks doesn't reach this step.")
    } else {
        None
    }
}

/// What a number means for a field.
pub fn value_card(combat: &Combat, field: &Field, value: i32) -> Card {
    let says = |meaning: String| {
        Card::new(format!("{} = {value} → {meaning}", field.key)).note(field.about)
    };
    let scaled = |factor: f64| (f64::from(value) * factor * 10.0).round() / 10.0;
    match field.value {
        ValueKind::Choice(choices) => match choice_of(choices, value) {
            Some(choice) => says(choice.name.into()).note(choice.about),
            None => says("not in the engine's table".into()),
        },
        ValueKind::Animation(base) => {
            let Some(group) = animations::group(base, value) else {
                return says("no animation".into());
            };
            let unnamed = if animations::GROUPS.contains(&group) {
                "name unknown"
            } else {
                "which doesn't exist"
            };
            let name = animations::name(group).unwrap_or(unnamed.into());
            let card = says(format!("group {group}, {name}  ({value} + {base})"));
            match animations::original_comment_name(group) {
                Some(name) if base == animations::MOVE_BASE => card.note(format!(
                    "The comment at the top of the original COMBAT.INI calls this value {name}."
                )),
                _ => card,
            }
        }
        ValueKind::Range => says(format!(
            "{} map units",
            scaled(1.0 / RANGE_UNITS_PER_MAP_UNIT)
        )),
        ValueKind::Angle => says(format!("{}°", scaled(360.0 / ANGLE_UNITS_PER_TURN))),
        ValueKind::Ticks => says(format!("{:.2} s", f64::from(value) / TICKS_PER_SECOND)),
        ValueKind::Switch => says(if value == 0 { "no" } else { "yes" }.into()),
        ValueKind::Step => match combat.step(value).section {
            Some(target) => describe::card(combat, target),
            None if combat.is_fragment => says(Table::Attack.id(value).to_string()),
            None => says(format!("there is no {}", Table::Attack.id(value))),
        },
        ValueKind::Plain if field.key == COMBAT_THRESHOLD && value > FARTHEST_FIGHT => {
            says(format!("works as {FARTHEST_FIGHT}"))
        }
        ValueKind::Plain | ValueKind::Sound | ValueKind::StepCount | ValueKind::Label => {
            Card::new(format!("{} = {value}", field.key)).note(field.about)
        }
    }
}

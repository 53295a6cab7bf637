//! Values that the engine can't use.

use super::{INVALID_NUMBER, TAUNT_LABEL, UNKNOWN_VALUE};
use crate::ide::words::{closest, count, list, quote};
use crate::ide::{Finding, Findings, Fix, Safety};
use crate::redguard::Combat;
use crate::redguard::schema::*;
use crate::redguard::syntax::{Entry, Form, Section};
use crate::text::Span;

pub fn check(combat: &Combat, section: &Section, findings: &mut Findings) {
    for entry in &section.fields {
        let Some(field) = entry.field else { continue };
        match (entry.form, field.value) {
            (Form::Empty, _) => {}
            (_, ValueKind::Label) => check_label(combat, entry, findings),
            (Form::Text, _) => findings.add(invalid_number(combat, entry, field)),
            (_, ValueKind::Choice(choices)) if choice_of(choices, entry.number).is_none() => {
                let known = list(
                    choices
                        .iter()
                        .enumerate()
                        .map(|(value, choice)| format!("{value} {}", choice.name)),
                );
                let effect = match field.key {
                    ELEVATION => {
                        ", so an attack that starts with this move probably never hits, and no enemy picks it"
                    }
                    _ => "",
                };
                let message = format!(
                    "The engine knows no `{}` {}{effect}. It has {known}.",
                    field.key, entry.number
                );
                findings.add(UNKNOWN_VALUE.at(combat.place(entry.value), message));
            }
            (_, ValueKind::Animation(base)) => check_animation(combat, entry, base, findings),
            _ => {}
        }
    }
}

fn check_label(combat: &Combat, entry: &Entry, findings: &mut Findings) {
    let label = combat.text(entry.value);
    let length = label.chars().count();
    if length == LABEL_LENGTH {
        return;
    }
    let kept: String = label.chars().take(LABEL_LENGTH).collect();
    let effect = if length > LABEL_LENGTH {
        format!("keeps only {}", quote(&kept))
    } else {
        "probably finds no line".into()
    };
    let message = format!(
        "{} has {}, so the engine {effect}. A label has four.",
        quote(label),
        count(length, "character")
    );
    let excess = combat.place(Span::new(entry.value.start + kept.len(), entry.value.end));
    let can_cut = length > LABEL_LENGTH && !kept.ends_with([' ', '\t']);
    let fix = can_cut.then(|| {
        Fix::new(
            Safety::Manual,
            "Keep the first four characters",
            [excess.replace("")],
        )
    });
    findings.add(TAUNT_LABEL.at(combat.place(entry.value), message).fix(fix));
}

fn check_animation(combat: &Combat, entry: &Entry, base: i32, findings: &mut Findings) {
    let (value, groups) = (entry.number, animations::GROUPS);
    let Some(group) = animations::group(base, value).filter(|group| !groups.contains(group)) else {
        return;
    };
    let mut message = format!(
        "The engine adds {base} and gets group {group}, but groups run from {} to {}.",
        groups.start(),
        groups.end()
    );
    let meant = (base + 1..=*groups.end())
        .contains(&value)
        .then(|| value - base);
    message.extend(meant.map(|meant| format!(" For group {value}, write {meant}.")));
    let finding = UNKNOWN_VALUE.at(combat.place(entry.value), message);
    findings.add(finding.respell(Safety::Unsafe, meant.map(|meant| meant.to_string())));
}

fn invalid_number(combat: &Combat, entry: &Entry, field: &Field) -> Finding {
    let text = combat.text(entry.value);
    let comment = text
        .find("//")
        .or_else(|| text.find('#'))
        .filter(|&at| text[..at].trim_end().parse::<i32>().is_ok());
    let meant = meant_number(text, field);
    let is_too_big = text.len() > 9
        && text
            .trim_start_matches('-')
            .bytes()
            .all(|byte| byte.is_ascii_digit());
    let advice = if comment.is_some() {
        "After a value, only `;` starts a comment".into()
    } else if let Some(number) = meant {
        format!("Write {number}")
    } else if is_too_big {
        format!("Stay within {} and {}", i32::MIN, i32::MAX)
    } else {
        "Write a whole decimal number".into()
    };
    let message = format!(
        "{} is not a 32-bit whole number, and nobody knows for sure what the engine makes of it: probably {}. {advice}.",
        quote(text),
        entry.number
    );
    let marker = comment.map(|at| combat.place(Span::at(entry.value.start + at)).replace("; "));
    INVALID_NUMBER
        .at(combat.place(entry.value), message)
        .respell(Safety::Unsafe, meant.map(|number| number.to_string()))
        .fix(marker.map(|edit| Fix::new(Safety::Unsafe, "Start the comment with `;`", [edit])))
}

/// The number behind a name, quotes, hex or a fraction of nothing.
fn meant_number(text: &str, field: &Field) -> Option<i32> {
    let text = text
        .trim_matches(['"', '\'', '\u{a0}', ' '])
        .to_ascii_lowercase();
    let named = match field.value {
        ValueKind::Choice(choices) => closest(&text, choices.iter().map(|choice| choice.name))
            .and_then(|name| choices.iter().position(|choice| choice.name == name))
            .map(|value| value as i32),
        ValueKind::Animation(base) => animations::named_groups()
            .find(|&(_, name)| name == text.trim_start_matches("anim_"))
            .map(|(group, _)| group - base),
        ValueKind::Step => text
            .strip_prefix("attack")
            .and_then(|number| number.parse().ok()),
        _ => None,
    };
    let hex = || i32::from_str_radix(text.strip_prefix("0x")?, 16).ok();
    named
        .or_else(hex)
        .or_else(|| text.strip_suffix(".0").unwrap_or(&text).parse().ok())
}

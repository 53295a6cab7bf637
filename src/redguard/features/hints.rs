use super::describe;
use crate::ide::Hint;
use crate::ide::words::visible;
use crate::redguard::Combat;
use crate::redguard::schema::*;
use crate::redguard::syntax::{Entry, Form, Section};
use crate::text::Span;

pub fn hints(combat: &Combat, range: Span) -> Vec<Hint> {
    let mut hints = Vec::new();
    for section in combat
        .ini
        .sections
        .iter()
        .filter(|section| section.span.end >= range.start && section.span.start <= range.end)
    {
        hints.extend(totals(combat, section).map(|label| Hint {
            offset: section.header.span.end,
            label,
        }));
        hints.extend(section.fields.iter().filter_map(|entry| {
            Some(Hint {
                offset: entry.value.end,
                label: meaning(combat, entry)?,
            })
        }));
    }
    hints
}

fn totals(combat: &Combat, section: &Section) -> Option<String> {
    let attack = combat.attack(section.meant?.number_in(Table::Attack)?, section);
    (attack.is_combo && !attack.moves.is_empty() && !combat.is_fragment)
        .then(|| describe::totals(&attack))
}

fn meaning(combat: &Combat, entry: &Entry) -> Option<String> {
    let kind = entry.field?.value;
    if kind == ValueKind::Label {
        let subtitle = combat.subtitle(combat.text(entry.value))?;
        return Some(format!("\"{}\"", visible(subtitle, 60)));
    }
    if entry.form != Form::Number {
        return None;
    }
    match kind {
        ValueKind::Choice(choices) => {
            choice_of(choices, entry.number).map(|choice| choice.name.into())
        }
        ValueKind::Animation(base) => {
            let group = animations::group(base, entry.number)?;
            // The name comes first, since digits right after the value would read as a part of it.
            Some(match animations::name(group) {
                Some(name) => format!("→ {name} (group {group})"),
                None => format!("→ group {group}"),
            })
        }
        ValueKind::Step if !combat.is_fragment => {
            let step = Some(combat.step(entry.number)).filter(|step| step.section.is_some())?;
            Some(format!(
                "{}, damage {}",
                animations::name_or_number(step.animation_group()),
                step.number(DAMAGE)
            ))
        }
        _ => None,
    }
}

//! Lines within a section that the engine skips: repeats, unknown keys and lines without `=`.

use std::collections::BTreeSet;

use super::{DUPLICATE_KEY, MALFORMED_LINE, UNKNOWN_KEY, edits, sections};
use crate::ide::words::{closest, did_you_mean, quote};
use crate::ide::{Finding, Findings, Fix, Safety};
use crate::redguard::Combat;
use crate::redguard::schema::{Key, STEPS, SectionId, TYPE, Table};
use crate::redguard::syntax::{Entry, Form, Section, Spelling, identify};
use crate::text::Span;

pub fn check(combat: &Combat, section: &Section, findings: &mut Findings) {
    let suspicion = Suspicion::of(combat, section);
    let mut is_below_lost_header = false;
    let deleted = section
        .strays
        .first()
        .and_then(|_| combat.header_deleted_in(section.span));
    let with_header_fix = |mut finding: Finding| {
        let fix = deleted.and_then(|header| sections::put_back_from(combat, header, &finding));
        finding.fixes.splice(..0, fix);
        finding
    };
    for entry in &section.strays {
        if let Some(header) = combat.ini.mistyped_header(section, entry) {
            findings.add(sections::mistyped(combat, section, header));
            is_below_lost_header = true;
        } else if is_below_lost_header {
            // These lines are another section's, and are right once it has its header.
        } else if entry.form == Form::NoEquals || entry.key.is_empty() {
            findings.add(malformed(combat, section, entry));
        } else if let Some(first) = first_of(section, entry) {
            findings.add(with_header_fix(repeat(combat, entry, first, &suspicion)));
        } else if section.meant.is_some() && !is_extra_step(combat, section, entry) {
            findings.add(with_header_fix(unknown(combat, section, entry)));
        }
    }
}

/// The entry that the engine reads in place of a repeat.
fn first_of<'a>(section: &'a Section, repeat: &Entry) -> Option<&'a Entry> {
    section.entry(repeat.field?.key)
}

/// Signs that a section's repeated keys are those of another section, which has lost its header.
/// Then each of them is worth keeping, even one with the same value.
#[derive(Default)]
struct Suspicion {
    commented_header: Option<Span>,
    has_other_signs: bool,
}

impl Suspicion {
    fn of(combat: &Combat, section: &Section) -> Self {
        let (mut keys, mut differs) = (BTreeSet::new(), false);
        for entry in &section.strays {
            if let (Some(field), Some(first)) = (entry.field, first_of(section, entry)) {
                keys.insert(field.key);
                differs |= combat.text(entry.value) != combat.text(first.value);
            }
        }
        if keys.is_empty() {
            return Self::default();
        }
        let are_many = keys.len() > 2 || (keys.len() == 2 && keys.contains(TYPE));
        let has_odd_line = section
            .strays
            .iter()
            .any(|entry| entry.form == Form::NoEquals);
        Self {
            commented_header: combat
                .ini
                .first_commented_header(section.span)
                .map(|header| header.span),
            has_other_signs: (are_many && (differs || has_odd_line))
                || combat.header_deleted_in(section.span).is_some(),
        }
    }
}

/// `attack03` and beyond: spelt like a step, though a combo has no room for it.
pub fn is_extra_step(combat: &Combat, section: &Section, entry: &Entry) -> bool {
    let (id, spelling) = identify(combat.text(entry.key));
    let is_step = section.table() == Some(Table::Attack)
        && spelling == Spelling::Exact
        && entry.form != Form::NoEquals;
    is_step
        && id
            .and_then(|id| id.number_in(Table::Attack))
            .is_some_and(|slot| slot as usize >= STEPS.len())
}

/// The key, or on a line without `=` the first word.
fn key_word(combat: &Combat, entry: &Entry) -> Span {
    if entry.form != Form::NoEquals {
        return entry.key;
    }
    let text = combat.text(entry.key);
    let end = text.find([' ', '\t', ':']).unwrap_or(text.len());
    Span::new(entry.key.start, entry.key.start + end)
}

/// The key that an unread line is a slip for.
fn meant_key(combat: &Combat, section: &Section, entry: &Entry) -> Option<Key> {
    let word = combat.text(key_word(combat, entry));
    let mut keys = section.known_fields().iter().map(|field| field.key);
    match identify(word) {
        (Some(id @ SectionId::Numbered(Table::Attack, _)), _) => {
            keys.find(|&key| key == id.to_string())
        }
        _ => closest(word.trim_matches('\u{a0}'), keys),
    }
}

/// The unread line that is a slip for `key`.
pub fn attempt<'a>(combat: &Combat, section: &'a Section, key: Key) -> Option<&'a Entry> {
    section
        .strays
        .iter()
        .find(|entry| entry.field.is_none() && meant_key(combat, section, entry) == Some(key))
}

/// Makes an unread line set `key`, which its section lacks.
pub fn correction(combat: &Combat, section: &Section, entry: &Entry, key: Key) -> Option<Fix> {
    if section.entry(key).is_some() {
        return None;
    }
    if entry.form != Form::NoEquals {
        return Some(Fix::new(
            Safety::Unsafe,
            format!("Change to `{key}`"),
            [combat.place(entry.key).replace(key)],
        ));
    }
    let value = combat
        .text((key_word(combat, entry).end..entry.key.end).into())
        .trim_start_matches([' ', '\t', ':']);
    value.parse::<i32>().ok()?;
    let start = format!("{key}{}", edits::equals(combat, Some(section)));
    let edit = combat
        .place((entry.key.start..entry.key.end - value.len()).into())
        .replace(&start);
    Some(Fix::new(
        Safety::Unsafe,
        format!("Change to `{start}{value}`"),
        [edit],
    ))
}

fn malformed(combat: &Combat, section: &Section, entry: &Entry) -> Finding {
    let message = format!(
        "{} is not a header, an entry or a comment, so the engine takes nothing from it. \
         Write `key=value`, or start the line with `;`.",
        quote(combat.text(entry.span()))
    );
    let fix =
        meant_key(combat, section, entry).and_then(|key| correction(combat, section, entry, key));
    MALFORMED_LINE
        .at(combat.place(entry.span()), message)
        .fix(fix)
}

fn repeat(combat: &Combat, entry: &Entry, first: &Entry, suspicion: &Suspicion) -> Finding {
    let differs = combat.text(entry.value) != combat.text(first.value);
    let header = suspicion
        .commented_header
        .filter(|header| header.start < entry.key.start);
    let (safety, advice) = if let Some(header) = header {
        let advice = format!(
            "The header {} above is a comment, so its lines belong to this section. Restore it, or make them comments too.",
            quote(combat.text(header))
        );
        (Safety::Manual, advice)
    } else if suspicion.has_other_signs {
        (
            Safety::Manual,
            "Remove one of the two, or add the header that is missing between them.".into(),
        )
    } else {
        let safety = if differs {
            Safety::Unsafe
        } else {
            Safety::Safe
        };
        (safety, "Remove one of the two.".into())
    };
    let message = format!(
        "The engine keeps the first value, {}, and ignores this line. {advice}",
        quote(combat.text(first.span()))
    );
    let remove = |entry: &Entry| [combat.place(entry.span()).remove()];
    let finding = DUPLICATE_KEY
        .at(combat.place(entry.key), message)
        .because(combat.place(first.span()), "this one is read");
    finding
        .fix(Fix::new(safety, "Remove this ignored line", remove(entry)))
        .fix(differs.then(|| {
            Fix::new(
                Safety::Manual,
                "Remove the first line instead",
                remove(first),
            )
        }))
}

fn unknown(combat: &Combat, section: &Section, entry: &Entry) -> Finding {
    let key = combat.text(entry.key);
    let homes = Table::ALL
        .map(|table| table.id(0))
        .into_iter()
        .chain([SectionId::Misc]);
    let home = homes.into_iter().find(|id| {
        id.fields()
            .iter()
            .any(|field| field.key.eq_ignore_ascii_case(key))
    });
    let meant = if home.is_none() {
        meant_key(combat, section, entry)
    } else {
        None
    };
    let advice = match home {
        Some(SectionId::Misc) => " It belongs in [misc].".into(),
        Some(SectionId::Numbered(table, _)) => format!(" It belongs in [{}NN].", table.prefix()),
        None if meant.is_none() => " Remove it, or make it a comment with `;`.".into(),
        None => did_you_mean(meant),
    };
    let message = format!(
        "The engine reads no key {} in this section, so this line does nothing.{advice}",
        quote(key)
    );
    UNKNOWN_KEY
        .at(combat.place(entry.key), message)
        .fix(meant.and_then(|key| correction(combat, section, entry, key)))
}

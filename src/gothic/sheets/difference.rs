//! The rows that differ between two versions of a sheet.

use std::borrow::Cow;
use std::cmp::Ordering;

use serde_json::Value;

use super::fact::{Fact, is_same_name};
use super::sheet::{Compared, NAME_KEY, Row, Sheet, Stronger};
use crate::ide::words::short_list;

#[derive(Clone)]
pub struct Difference {
    /// As in JSON.
    pub field: Cow<'static, str>,
    pub label: Cow<'static, str>,
    unit: &'static str,
    /// The old one and the new one. Nothing stands for unknown.
    pub values: [Option<Fact>; 2],
    /// Why the new one is unknown, if it is.
    pub reason: Option<String>,
    /// `Greater` if it makes its subject stronger.
    pub trend: Ordering,
    /// Whether JSON has "none" for a value that isn't there, since `null` means unknown.
    is_name: bool,
}

impl Difference {
    fn new(old: &Row, new: &Row) -> Self {
        let values = [old, new].map(|row| row.value.clone().ok());
        let [before, after] = values
            .each_ref()
            .map(|value| strength(value.as_ref()?, new));
        Self {
            field: new.field(),
            label: new.label.clone(),
            unit: new.unit,
            reason: new.value.clone().err(),
            trend: after
                .zip(before)
                .map_or(Ordering::Equal, |(after, before)| after.total_cmp(&before)),
            values,
            is_name: new.key == NAME_KEY,
        }
    }

    fn step(&self) -> Option<f64> {
        let [old, new] = &self.values;
        Some(new.as_ref()?.number()? - old.as_ref()?.number()?)
    }

    /// "30 → 77", or for a list "now also A, no longer B".
    pub fn shift_in_words(&self) -> String {
        if let [Some(Fact::Names(old)), Some(Fact::Names(new))] = &self.values
            && old.len() + new.len() > 2
        {
            let only_in = |ours: &[String], theirs: &[String]| {
                let is_shared = |name: &&String| theirs.iter().any(|it| is_same_name(name, it));
                short_list(ours.iter().filter(|name| !is_shared(name)))
            };
            let parts = [
                ("now ", only_in(new, old)),
                ("no longer ", only_in(old, new)),
            ];
            let parts = parts.into_iter().filter(|(_, names)| !names.is_empty());
            let parts: Vec<_> = parts.map(|(how, names)| format!("{how}{names}")).collect();
            return parts.join(" and ");
        }
        let words = |value: &Option<Fact>| value.as_ref().map_or("unknown".into(), Fact::words);
        let [old, new] = self.values.each_ref().map(words);
        let has_unit = self.values[1].as_ref().is_some_and(|new| !new.is_nothing());
        format!("{old} → {new}{}", if has_unit { self.unit } else { "" })
    }

    pub fn json(&self) -> [Value; 2] {
        self.values.each_ref().map(|value| match value {
            Some(Fact::None) if self.is_name => "none".into(),
            _ => serde_json::to_value(value).unwrap_or_default(),
        })
    }
}

/// A number that is higher for the stronger of two values.
fn strength(value: &Fact, row: &Row) -> Option<f64> {
    let number = value.number().or(value.is_nothing().then_some(0.0))?;
    match row.stronger {
        Stronger::Neither => None,
        Stronger::Lower => Some(-number),
        Stronger::Protection if number < 0.0 => Some(f64::MAX),
        Stronger::Higher | Stronger::Protection => Some(number),
    }
}

/// In the order of the rows. One that only repeats another is left out.
pub fn differences(old: &Sheet, new: &Sheet) -> Vec<Difference> {
    let mut found = Vec::new();
    for (position, row) in new.rows.iter().enumerate() {
        let is_twin = |other: &&Row| (other.group, other.key) == (row.group, row.key);
        let twin = old.rows.get(position).filter(is_twin);
        let Some(before) = twin.or_else(|| old.rows.iter().find(is_twin)) else {
            continue;
        };
        let is_compared = match row.compared {
            Compared::Always => true,
            Compared::Elsewhere => false,
            _ => before.value.is_ok() && row.value.is_ok(),
        };
        if is_compared && before.value.as_ref().ok() != row.value.as_ref().ok() {
            found.push((Difference::new(before, row), row.compared));
        }
    }
    let differing = |field: &str| {
        let mut all = found.iter().map(|(difference, _)| difference);
        all.find(|difference| difference.field == field)
    };
    let mut named: Vec<Difference> = Vec::new();
    for (difference, compared) in &found {
        let repeats = match *compared {
            Compared::UnlessMovesWith(field) => {
                differing(field).is_some_and(|other| other.step() == difference.step())
            }
            Compared::UnlessFollowsFrom(fields) => {
                fields.iter().any(|field| differing(field).is_some())
            }
            _ => false,
        };
        // Several moves may play one animation.
        let is_same_animation = matches!(difference.values[1], Some(Fact::Playing(_)))
            && named.iter().any(|other| other.values == difference.values);
        if !repeats && !is_same_animation {
            named.push(difference.clone());
        }
    }
    named
}

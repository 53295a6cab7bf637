//! Rename, for a section: it moves to a free number or swaps with a taken one, and steps follow.

use super::navigation::numbered_at;
use crate::ide::Refusal;
use crate::ide::words::quote;
use crate::redguard::schema::Table;
use crate::redguard::{Combat, Standing};
use crate::text::{Edit, Span};

pub const NOTHING_HERE: &str = "Put the cursor on a numbered header or on a combo's step.";

pub fn renumber(combat: &Combat, offset: usize, new_name: &str) -> Result<Vec<Edit>, Refusal> {
    let (table, from, _) = numbered_at(combat, offset).ok_or(NOTHING_HERE)?;
    let prefix = table.prefix();
    let name = new_name
        .trim()
        .trim_matches(['[', ']'])
        .to_ascii_lowercase();
    let to = name
        .strip_prefix(prefix)
        .unwrap_or(&name)
        .parse()
        .ok()
        .filter(|&to: &i32| to >= 0);
    let to = to.ok_or_else(|| {
        format!(
            "{} is not a number for this section. Write `12` or `{prefix}12`.",
            quote(new_name)
        )
    })?;
    if combat.section(table.id(from)).is_none() {
        return Err(format!("There is no [{}] to renumber.", table.id(from)));
    }
    let is_swap = combat.section(table.id(to)).is_some();
    if from == to {
        return Ok(Vec::new());
    }
    let new_number = |old: i32| {
        if old == from {
            Some(to)
        } else if is_swap && old == to {
            Some(from)
        } else {
            None
        }
    };

    let mut edits = Vec::new();
    for (number, section) in combat.in_file_order(table) {
        let digits = Span::new(
            section.header.name.start + prefix.len(),
            section.header.name.end,
        );
        edits.extend(
            new_number(number).map(|new| combat.place(digits).replace(format!("{new:02}"))),
        );
        let implied = section
            .counted_steps()
            .iter()
            .find(|key| section.valid(key).is_none() && new_number(section.number(key)).is_some());
        if let Some(key) = implied
            && combat.standing(section) != Standing::Repeat
        {
            let played = Table::Attack.id(section.number(key));
            return Err(format!(
                "[{}] has no valid `{key}`, so it plays {played} without naming it. Set that step first.",
                table.id(number)
            ));
        }
        for step in section.entries().filter(|entry| entry.names_an_attack()) {
            let Some(new) = new_number(step.number) else {
                continue;
            };
            let width = if step.value.len() > 1 && combat.text(step.value).starts_with('0') {
                step.value.len()
            } else {
                1
            };
            edits.push(combat.place(step.value).replace(format!("{new:0width$}")));
        }
    }
    Ok(edits)
}

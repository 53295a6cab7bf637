//! The action that copies an attack to the next free number.

use crate::ide::{Fix, Safety};
use crate::redguard::Combat;
use crate::redguard::rules::edits;
use crate::redguard::schema::{SectionId, Table};

/// Offered only where the copy loads, and leaves no gap.
pub fn copy_attack(combat: &Combat, offset: usize) -> Option<Fix> {
    let source = combat.ini.section_at(offset)?;
    let is_within = offset <= combat.file().line(source.span.end).end;
    let Some(id @ SectionId::Numbered(Table::Attack, _)) = source.id() else {
        return None;
    };
    let number = combat.end(Table::Attack);
    let free = Table::Attack.id(number);
    let is_free = combat.section(free).is_none() && !combat.is_attempted(free);
    if !is_within || !is_free || !source.passes_scan() || combat.is_fragment {
        return None;
    }

    let indent = edits::indent_at(combat, source.span.start);
    let mut lines = vec![String::new(), format!("{indent}[{free}]")];
    for entry in &source.fields {
        let line = edits::entry_line(combat, source, entry.field?.key, combat.text(entry.value));
        lines.push(line.trim_end().to_owned());
    }
    if !lines.iter().all(|line| line.is_ascii()) {
        return None;
    }
    let previous = combat
        .section(Table::Attack.id(number - 1))
        .unwrap_or(source);
    let edit = combat.file().insert_below(previous.span.end, &lines);
    let title = format!("Copy to the next free attack ({id} to {free})");
    Some(Fix::new(Safety::Manual, title, [edit]))
}

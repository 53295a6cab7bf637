//! From a combo's step to its attack, and back.

use std::collections::BTreeMap;

use crate::ide::words::{count, short_list};
use crate::ide::{Lens, Reference};
use crate::redguard::Combat;
use crate::redguard::schema::Table;
use crate::redguard::syntax::{Entry, Section};
use crate::text::{Place, Span};

/// The section that a header or a step under the cursor names, and the text that names it.
pub fn numbered_at(combat: &Combat, offset: usize) -> Option<(Table, i32, Span)> {
    match combat.item_at(offset)? {
        (section, None) => Some((
            section.table()?,
            section.id()?.number_in(section.table()?)?,
            section.header.name,
        )),
        (_, Some(step)) if step.names_an_attack() => Some((Table::Attack, step.number, step.value)),
        _ => None,
    }
}

pub fn definition(combat: &Combat, offset: usize) -> Option<Place> {
    let (table, number, _) = numbered_at(combat, offset)?;
    Some(combat.place(combat.section(table.id(number))?.header.span))
}

/// Each step of each combo, with the combo's number.
fn steps(combat: &Combat) -> impl Iterator<Item = (i32, &Entry)> {
    let combos = combat
        .in_file_order(Table::Attack)
        .filter(|(_, section)| section.is_combo());
    combos.flat_map(|(number, combo): (i32, &Section)| {
        combo.step_entries().map(move |step| (number, step))
    })
}

pub fn references(combat: &Combat, offset: usize) -> Vec<Reference> {
    let Some((table, number, _)) = numbered_at(combat, offset) else {
        return Vec::new();
    };
    let uses = steps(combat).filter(|(_, step)| table == Table::Attack && step.number == number);
    let uses = uses.map(|(_, step)| Reference::usage(combat.place(step.value)));
    definition(combat, offset)
        .map(Reference::declaration)
        .into_iter()
        .chain(uses)
        .collect()
}

pub fn lenses(combat: &Combat) -> Vec<Lens<'_>> {
    let mut uses = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for (combo, step) in steps(combat) {
        let (combos, places) = uses.entry(step.number).or_default();
        combos.push(Table::Attack.id(combo));
        places.push(combat.place(step.value));
    }
    let lenses = uses
        .into_iter()
        .filter_map(|(number, (mut combos, places))| {
            combos.sort();
            combos.dedup();
            let title = format!(
                "used by {}: {}",
                count(combos.len(), "combo"),
                short_list(combos)
            );
            Some(Lens {
                span: combat.step(number).section?.header.span,
                title,
                places: Box::new(move || places.clone()),
            })
        });
    lenses.collect()
}

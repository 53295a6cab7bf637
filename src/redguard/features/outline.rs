//! Sections by kind and by who uses them in the original game.

use super::describe;
use crate::ide::words::{count, visible};
use crate::ide::{Kind, Symbol};
use crate::redguard::schema::{Table, original};
use crate::redguard::syntax::Section;
use crate::redguard::{Combat, Standing};
use crate::text::Span;

fn owner(section: &Section) -> Option<&'static str> {
    let table = section.table()?;
    original::owner(table, section.meant?.number_in(table)?)
}

pub fn outline(combat: &Combat) -> Vec<Symbol> {
    let of_table = |table| {
        combat
            .ini
            .sections
            .iter()
            .filter(move |section| section.table() == table)
    };
    let mut symbols: Vec<_> = of_table(None)
        .map(|section| symbol(combat, section))
        .collect();
    for table in Table::ALL {
        let mut sections: Vec<_> = of_table(Some(table)).collect();
        sections.sort_by_key(|section| section.meant);
        let mut children = Vec::new();
        for block in sections.chunk_by(|a, b| owner(a) == owner(b)) {
            let members = block.iter().map(|section| symbol(combat, section));
            match owner(block[0]) {
                Some(owner) => {
                    let detail =
                        format!("{} in the original game", count(block.len(), table.noun()));
                    children.extend(Symbol::group(owner, detail, members.collect()));
                }
                None => children.extend(members),
            }
        }
        let loaded = sections
            .iter()
            .filter(|section| combat.standing(section) == Standing::Loads)
            .count();
        symbols.extend(Symbol::group(
            table.title(),
            format!("{loaded} of {} load", sections.len()),
            children,
        ));
    }
    symbols
}

fn symbol(combat: &Combat, section: &Section) -> Symbol {
    let name =
        Some(visible(combat.text(section.header.name), 60)).filter(|name| !name.trim().is_empty());
    let state = if combat.standing(section) == Standing::Loads {
        ""
    } else {
        "not loaded; "
    };
    Symbol {
        name: name.unwrap_or("[]".into()),
        detail: format!("{state}{}", describe::summary(combat, section)),
        kind: Kind::Block,
        span: section.span,
        selection: section.header.span,
        children: Vec::new(),
    }
}

/// Only sections. Sticky scroll would show the first header of any longer fold as the parent of the others.
pub fn folds(combat: &Combat) -> Vec<Span> {
    combat
        .ini
        .sections
        .iter()
        .map(|section| section.span)
        .collect()
}

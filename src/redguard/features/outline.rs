//! Sections by kind and shipped owner, for the outline and for folding.

use super::describe;
use crate::ide::words::{count, visible};
use crate::ide::{Kind, Symbol};
use crate::redguard::schema::{Table, shipped};
use crate::redguard::syntax::Section;
use crate::redguard::{Combat, Standing};
use crate::text::Span;

fn owner(section: &Section) -> Option<&'static str> {
    let table = section.table()?;
    shipped::owner(table, section.meant?.number_in(table)?)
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
    for (table, name) in Table::ALL
        .into_iter()
        .zip(["Attacks", "Defences", "Taunts"])
    {
        let mut sections: Vec<_> = of_table(Some(table)).collect();
        sections.sort_by_key(|section| section.meant);
        let mut children = Vec::new();
        for block in sections.chunk_by(|a, b| owner(a) == owner(b)) {
            let members = block.iter().map(|section| symbol(combat, section));
            match owner(block[0]) {
                Some(owner) => {
                    let detail = format!("shipped owner, {}", count(block.len(), table.noun()));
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
            name,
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

/// Each section, and each run of sections with one owner or of one kind.
pub fn folds(combat: &Combat) -> Vec<Span> {
    let sections = &combat.ini.sections;
    let kinds = sections.chunk_by(|a, b| a.table() == b.table());
    let owners = sections.chunk_by(|a, b| a.table() == b.table() && owner(a) == owner(b));
    // Editors keep one fold a line, so a run starts on the line above its first header where it can.
    let runs = kinds.chain(owners).filter(|run| run.len() > 1).map(|run| {
        let (start, end) = (run[0].span.start, run[run.len() - 1].span.end);
        let above = combat
            .file()
            .full_line(combat.file().full_line(start).start.saturating_sub(1))
            .start;
        let is_free = combat
            .ini
            .section_at(above)
            .is_none_or(|previous| previous.span.end < above);
        Span::new(if is_free { above } else { start }, end)
    });
    sections
        .iter()
        .map(|section| section.span)
        .chain(runs)
        .collect()
}

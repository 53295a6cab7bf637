//! The action that copies an attack to the next free number.

use crate::ide::{Action, Fix, Refusal, Safety};
use crate::redguard::Combat;
use crate::redguard::rules::edits;
use crate::redguard::schema::{SectionId, Table};
use crate::redguard::syntax::Section;

const TITLE: &str = "Copy to the next free attack";

/// Offered in any attack. Where the copy wouldn't load, picking it says why.
/// `place` turns the copy into edits of the file that the user has open.
pub fn action<'a>(
    combat: &Combat,
    offset: usize,
    place: impl FnOnce(Fix) -> Option<Fix>,
) -> Option<Action<'a>> {
    let source = combat.ini.section_at(offset)?;
    let Some(id @ SectionId::Numbered(Table::Attack, _)) = source.id() else {
        return None;
    };
    if offset > combat.file().line(source.span.end).end {
        return None;
    }
    let no_place = || format!("The patch has no place for a copy of {id}.");
    Some(
        match copy(combat, id, source).and_then(|copy| place(copy).ok_or_else(no_place)) {
            Ok(copy) => copy.into(),
            Err(reason) => Action::new(TITLE, move || Err(reason.clone())),
        },
    )
}

fn copy(combat: &Combat, id: SectionId, source: &Section) -> Result<Fix, Refusal> {
    if combat.is_fragment {
        return Err(
            "The original COMBAT.INI wasn't found, so it is unknown which numbers are free.".into(),
        );
    }
    if !source.passes_scan() {
        return Err(format!(
            "[{id}] has neither `type` nor `damage`, so a copy wouldn't load. Give it a `type` first."
        ));
    }
    let end = combat.end(Table::Attack);
    let last_read = Table::Attack.id(end);
    if combat.is_attempted(last_read) {
        return Err(format!(
            "The next number is that of {last_read}, whose header is broken. Fix that first."
        ));
    }
    if combat.section(last_read).is_some() {
        return Err(format!(
            "The scan for attacks stops at [{last_read}], which has neither `type` nor `damage`, so a copy after it wouldn't load. Fix that first."
        ));
    }
    let number = combat.next_free(Table::Attack);
    let free = Table::Attack.id(number);
    if source.is_combo()
        && let Some(combo) = combo_naming(combat, number)
    {
        return Err(format!(
            "The next number is that of {free}, which is missing and is a step of {combo}. \
             A combo can't be a step. Add {free} as a single attack first, or change that step."
        ));
    }

    let indent = edits::indent_at(combat, source.span.start);
    let mut lines = vec![String::new(), format!("{indent}[{free}]")];
    for entry in &source.fields {
        let Some(field) = entry.field else { continue };
        let line = edits::entry_line(combat, source, field.key, combat.text(entry.value));
        if !line.is_ascii() {
            return Err(format!(
                "`{}` of [{id}] is no plain number. Fix that first.",
                field.key
            ));
        }
        lines.push(line.trim_end().to_owned());
    }
    let previous = combat.section(Table::Attack.id(end - 1)).unwrap_or(source);
    let edit = combat.file().insert_below(previous.span.end, &lines);
    let title = format!("{TITLE} ({id} to {free})");
    Ok(Fix::new(Safety::Manual, title, [edit]))
}

/// Also one that is past the cutoff, since the copy may close the gap before it.
fn combo_naming(combat: &Combat, step: i32) -> Option<SectionId> {
    let mut attacks = combat.numbered(Table::Attack).into_iter();
    let (number, _) = attacks.find(|(_, attack)| attack.steps().any(|other| other == step))?;
    Some(Table::Attack.id(number))
}

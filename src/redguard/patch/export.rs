//! The smallest `INI Changes.txt` that makes one file load as another does.

use crate::ide::Refusal;
use crate::ide::words::{quote, short_list};
use crate::redguard::Combat;
use crate::redguard::schema::*;
use crate::redguard::syntax::Section;

/// Empty if the two load alike. The manager matches names exactly, so each is spelt as in `old`.
pub fn export(old: &Combat, new: &Combat) -> Result<String, Refusal> {
    refuse_deletions(old, new)?;
    let mut patch = String::new();
    for (id, fields) in wanted(old, new) {
        let original = old.section(id);
        let header = original.map_or_else(
            || format!("[{id}]"),
            |section| old.text(section.header.span).into(),
        );
        patch += &format!("  {header}\n");
        for field in fields {
            let key = original
                .and_then(|section| section.entry(field.key))
                .map_or(field.key, |own| old.text(own.key));
            patch += &format!("  {key} = {}\n", value(new, id, field)?);
        }
    }
    Ok(if patch.is_empty() {
        patch
    } else {
        format!("COMBAT.INI\n{patch}")
    })
}

/// The fields to set, by section.
fn wanted(old: &Combat, new: &Combat) -> impl Iterator<Item = (SectionId, Vec<&'static Field>)> {
    // Taunts that the old file has and the new one leaves empty.
    let cleared = taunt_places(old, new).filter(|&id| !new.loads(id));
    let mut sections = new.read_sections();
    sections.extend(cleared);
    let last_defence = Table::Defend.id(new.end(Table::Defend));
    sections.insert(last_defence);

    let fields = sections.into_iter().map(move |id| {
        let matters = |field: &Field| match id {
            SectionId::Numbered(Table::Taunt, _) => true,
            // This is how a patch ends the scan for defences.
            _ if id == last_defence => field.key == MAX_RANGE,
            _ => new.reads(id, field),
        };
        let mut fields: Vec<_> = id
            .fields()
            .iter()
            .filter(|field| matters(field) && !old.agrees_with(new, id, field))
            .collect();
        let passes_scan = passes_scan(old, id)
            || fields
                .iter()
                .any(|field| [TYPE, DAMAGE].contains(&field.key));
        if id.number_in(Table::Attack).is_some() && new.loads(id) && !passes_scan {
            fields.splice(..0, id.fields().iter().filter(|field| field.key == TYPE));
        }
        (id, fields)
    });
    fields.filter(|(_, fields)| !fields.is_empty())
}

fn passes_scan(combat: &Combat, id: SectionId) -> bool {
    combat.section(id).is_some_and(Section::passes_scan)
}

/// The old file's taunts that lie within the new file's table.
fn taunt_places(old: &Combat, new: &Combat) -> impl Iterator<Item = SectionId> {
    let numbers = old
        .numbered(Table::Taunt)
        .into_iter()
        .map(|(number, _)| number);
    numbers
        .filter(|&number| number < new.end(Table::Taunt))
        .map(|number| Table::Taunt.id(number))
}

/// An omitted number can be set to 0, but only an empty value would drop an attack or a label,
/// and the manager isn't known to apply one.
fn refuse_deletions(old: &Combat, new: &Combat) -> Result<(), Refusal> {
    let attacks = (new.end(Table::Attack)..).map(|number| Table::Attack.id(number));
    let attacks = attacks.take_while(|&id| passes_scan(old, id));
    let taunts = taunt_places(old, new)
        .filter(|&id| new.label_of(id).is_empty() && !old.label_of(id).is_empty());
    match short_list(attacks.chain(taunts)) {
        dropped if dropped.is_empty() => Ok(()),
        dropped => Err(format!(
            "a patch can set and add, but not delete, and the new file drops {dropped}"
        )),
    }
}

fn value(new: &Combat, id: SectionId, field: &Field) -> Result<String, Refusal> {
    if field.value != ValueKind::Label {
        return Ok(new.number(id, field.key).to_string());
    }
    let label = new
        .section(id)
        .and_then(|taunt| taunt.entry(LABEL))
        .map_or("", |entry| new.text(entry.value));
    if label
        .bytes()
        .all(|byte| byte == b' ' || byte.is_ascii_graphic())
    {
        Ok(label.into())
    } else {
        Err(format!(
            "the label {} of {id} isn't plain ASCII, so a patch may not carry it unchanged",
            quote(label)
        ))
    }
}

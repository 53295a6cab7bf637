//! A small `INI Changes.txt` that makes one file load as another does.

use std::collections::{BTreeMap, BTreeSet};

use super::edits::INDENT;
use super::manager::Manager;
use super::syntax::{COMBAT_NAME, PatchFile};
use crate::ide::Refusal;
use crate::ide::words::quote;
use crate::redguard::Combat;
use crate::redguard::schema::*;
use crate::redguard::syntax::Section;
use crate::text::Source;

/// The values to set in one section. An empty one deletes.
type Values = Vec<(Key, String)>;

/// Empty if the two load alike. The manager matches names exactly, so each is spelt as in `old`.
pub fn export(old: &Combat, new: &Combat) -> Result<String, Refusal> {
    if wanted(old, new).is_empty() {
        return Ok(String::new());
    }
    // The manager can change `old` by merely rewriting it, and again in each section that the patch names.
    let rewritten = applied(old, "");
    let named: BTreeSet<_> = wanted(&rewritten, new).into_keys().collect();
    let headers: String = named
        .iter()
        .map(|&id| header_line(&rewritten, id))
        .collect();
    let base = applied(old, &headers);
    let mut values = wanted(&base, new);

    let mut patch = format!("{COMBAT_NAME}\n");
    for id in named {
        patch += &header_line(&rewritten, id);
        for (key, value) in values.remove(&id).unwrap_or_default() {
            if !value
                .bytes()
                .all(|byte| byte == b' ' || byte.is_ascii_graphic())
            {
                return Err(format!(
                    "the label {} of {id} isn't plain ASCII, so a patch may not carry it unchanged",
                    quote(&value)
                ));
            }
            let entry = base.section(id).and_then(|section| section.entry(key));
            let key = entry.map_or(key, |entry| base.text(entry.key));
            patch += format!("{INDENT}{key} = {value}").trim_end();
            patch.push('\n');
        }
    }
    Ok(patch)
}

/// What the manager makes of `old` and a block with these lines.
fn applied(old: &Combat, lines: &str) -> Combat {
    let patch = Source::new("", format!("{COMBAT_NAME}\n{lines}"));
    let mut manager = Manager::new(Some(old.file().clone()));
    manager.apply(&PatchFile::parse(patch, false));
    Combat::new(Source::new("", manager.write().0), old.game.clone())
}

fn header_line(base: &Combat, id: SectionId) -> String {
    match base.section(id) {
        Some(section) => format!("{INDENT}{}\n", base.text(section.header.span)),
        None => format!("{INDENT}[{id}]\n"),
    }
}

fn wanted(base: &Combat, new: &Combat) -> BTreeMap<SectionId, Values> {
    let mut wanted = BTreeMap::new();
    let taunts = base
        .numbered(Table::Taunt)
        .into_iter()
        .map(|(number, _)| number);
    let taunts = taunts.filter(|&number| number < new.end(Table::Taunt));
    for id in new
        .read_sections()
        .into_iter()
        .chain(taunts.map(|number| Table::Taunt.id(number)))
    {
        wanted.insert(id, changed_values(base, new, id));
    }
    for table in Table::SCANNED {
        let ids = (new.end(table)..).map(|number| table.id(number));
        for (index, id) in ids.take_while(|&id| passes_scan(base, id)).enumerate() {
            // Once the scan has ended, a section that NEW still has needs no deleting.
            if index == 0 || !passes_scan(new, id) {
                delete(base, id, wanted.entry(id).or_default());
            }
        }
    }
    wanted.retain(|_, values| !values.is_empty());
    wanted
}

fn changed_values(base: &Combat, new: &Combat, id: SectionId) -> Values {
    let is_taunt = id.number_in(Table::Taunt).is_some();
    let old_section = base.section(id);
    let is_new =
        old_section.is_none_or(|section| section.fields.is_empty()) && id != SectionId::Misc;
    let must_pass_scan =
        id.number_in(Table::Attack).is_some() && new.loads(id) && !passes_scan(base, id);
    let mut values = Values::new();
    for field in id.fields() {
        let entry = new
            .section(id)
            .and_then(|section| section.filled(field.key));
        let is_read = is_taunt || new.reads(id, field);
        let differs = is_read && !base.agrees_with(new, id, field);
        // A 0 that NEW spells out stays, or the patch would get `missing-field`.
        let is_unwritten = old_section.is_none_or(|section| section.filled(field.key).is_none());
        let is_newly_read = new.reads(id, field) && !base.reads(id, field);
        let completes = entry.is_some()
            && is_unwritten
            && (is_newly_read || (is_new && new.loads(id) && !base.loads(id)));
        let lets_pass = must_pass_scan && entry.is_some() && [TYPE, DAMAGE].contains(&field.key);
        if differs || completes || lets_pass {
            let value = match (field.value, entry) {
                (ValueKind::Label, entry) => entry.map_or("", |entry| new.text(entry.value)).into(),
                // A 0 here would carry the scan on.
                (_, None) if !new.loads(id) && [TYPE, DAMAGE].contains(&field.key) && !is_taunt => {
                    String::new()
                }
                _ => new.number(id, field.key).to_string(),
            };
            values.push((field.key, value));
        }
    }
    values
}

/// Takes away what the scan looks for.
fn delete(base: &Combat, id: SectionId, values: &mut Values) {
    if id.number_in(Table::Defend).is_some() {
        values.push((MAX_RANGE, "0".into()));
        return;
    }
    for key in [TYPE, DAMAGE] {
        if base
            .section(id)
            .is_some_and(|section| section.filled(key).is_some())
        {
            values.retain(|&(other, _)| other != key);
            values.push((key, String::new()));
        }
    }
}

fn passes_scan(combat: &Combat, id: SectionId) -> bool {
    combat.section(id).is_some_and(Section::passes_scan)
}

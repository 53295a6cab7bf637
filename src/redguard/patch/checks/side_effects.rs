//! Values that change though no patch sets them, since the manager misreads the file that it rewrites.

use std::collections::BTreeMap;

use crate::ide::words::count;
use crate::ide::{Finding, Fix, Safety};
use crate::redguard::Combat;
use crate::redguard::patch::edits::{Additions, Editor};
use crate::redguard::patch::manager::{Loss, LossKind};
use crate::redguard::patch::stack::Stack;
use crate::redguard::rules::PATCH_SIDE_EFFECT;
use crate::redguard::schema::SectionId;
use crate::redguard::syntax::{Code, Section, identify, parse_line};
use crate::text::Place;

/// One finding for all of them. `losses` are those while the manager applies `layer`.
pub fn check(stack: &Stack, layer: usize, losses: &[Loss], editor: &Editor) -> Option<Finding> {
    let patch = &stack.layers.all[layer].patch;
    let mut suspects = BTreeMap::new();
    for loss in losses {
        if loss.header.file.key != patch.file.key
            && let Some(id) = meant_section(&loss.header)
        {
            suspects.entry(id).or_insert(loss);
        }
    }
    let (mut repairs, mut first) = (Additions::new(), None);
    for (id, loss) in suspects {
        let lines = lines_that_restore(stack, id, loss);
        if !lines.is_empty() {
            let section = stack.combat().section(id);
            let name = section.map_or(id.to_string(), |section| stack.manager_name(section).into());
            repairs.insert(name, lines);
            first.get_or_insert((id, loss));
        }
    }
    let (id, loss) = first?;
    let (mut message, cause) = describe(stack, id, loss);
    if repairs.len() > 1 {
        message += &format!(
            " The like happens to {}.",
            count(repairs.len() - 1, "more section")
        );
    }
    message += " Set the lost values in the patch.";
    let fix = editor
        .add(repairs)
        .map(|edits| Fix::new(Safety::Unsafe, "Set the lost values in the patch", edits));
    let finding = PATCH_SIDE_EFFECT.at(patch.file.place(patch.combat_name()?), message);
    Some(
        finding
            .because(cause, "the mod manager trips over this")
            .fix(fix),
    )
}

fn meant_section(line: &Place) -> Option<SectionId> {
    match parse_line(line.file.text(), line.span).0 {
        Code::Header(header) => identify(&line.file[header.name]).0,
        _ => None,
    }
}

/// The section in which the manager loses something, as the game read it before: the original's, or an earlier mod's.
fn section_before<'a>(
    stack: &'a Stack,
    id: SectionId,
    loss: &Loss,
) -> Option<(&'a Combat, &'a Section)> {
    let Place { file, span } = &loss.header;
    if let Some(offset) = stack
        .map
        .lines_of(file)
        .to_merged(span.trim(file.text()).start)
    {
        return Some((stack.combat(), stack.combat().ini.section_at(offset)?));
    }
    let original = stack.layers.original.as_ref()?;
    Some((original, original.section(id)?))
}

/// `key = value` for each field that the game got before, and that is gone or different without a patch saying so.
fn lines_that_restore(stack: &Stack, id: SectionId, loss: &Loss) -> Vec<String> {
    let before = section_before(stack, id, loss);
    let Some((before, old)) = before.filter(|(before, old)| before.standing(old).is_read()) else {
        return Vec::new();
    };
    let (after, owner) = (stack.combat(), before.author(old.header.span));
    let new = after.section(id);
    let mut lines = Vec::new();
    for field in id.fields() {
        let entry = new.and_then(|new| new.entry(field.key));
        if entry.is_some_and(|entry| after.author(entry.key) > owner) {
            continue;
        }
        let old_entry = old.filled(field.key);
        let is_gone = old_entry.is_some() && entry.is_none();
        if is_gone || before.value(Some(old), field) != after.value(new, field) {
            let key = entry.map_or(field.key, |entry| after.text(entry.key));
            let value = old_entry.map_or("", |entry| before.text(entry.value));
            lines.push(format!("{key} = {value}").trim_end().to_owned());
        }
    }
    lines
}

fn describe(stack: &Stack, id: SectionId, loss: &Loss) -> (String, Place) {
    let owner = match stack.layers.history.layer_of(&loss.header.file) {
        Some(layer) => format!("the mod {}", stack.layers.mod_name(layer)),
        None => "the original".into(),
    };
    let (message, line) = match &loss.kind {
        LossKind::GarbledHeader => (
            format!(
                "To apply any patch, the mod manager rewrites COMBAT.INI. It mangles the header of [{id}] in {owner}, \
                which has a comment or other text after it, so the game loses that section{}.",
                cutoff_at(stack, id)
            ),
            &loss.header,
        ),
        LossKind::RepeatedHeader => (
            format!(
                "To apply any patch, the mod manager rewrites COMBAT.INI. There are two [{id}] in {owner}: \
                the game read the first, but the manager keeps only the last."
            ),
            &loss.header,
        ),
        LossKind::RepeatedKey { later, .. } => (
            format!(
                "To change [{id}], the mod manager rewrites it. A key stands there twice in {owner}: \
                the game read the first value, but the manager keeps only the last."
            ),
            later,
        ),
    };
    (message, line.file.place(line.span.trim(line.file.text())))
}

/// ", and attacks 2 to 88 never load", if the scan now ends at this section.
fn cutoff_at(stack: &Stack, id: SectionId) -> String {
    let combat = stack.combat();
    match id {
        SectionId::Numbered(table, number) if number == combat.end(table) => combat
            .cutoff(table)
            .map(|cutoff| format!(", and {}", cutoff.loss()))
            .unwrap_or_default(),
        _ => String::new(),
    }
}

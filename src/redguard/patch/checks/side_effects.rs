//! Values that change though no patch sets them, since the manager misreads the file that it rewrites.

use std::collections::BTreeMap;

use crate::ide::words::count;
use crate::ide::{Findings, Fix, Safety};
use crate::redguard::patch::Stack;
use crate::redguard::patch::edits::{Additions, Editor};
use crate::redguard::patch::manager::{Loss, LossKind};
use crate::redguard::rules::PATCH_SIDE_EFFECT;
use crate::redguard::schema::SectionId;
use crate::redguard::syntax::{Code, identify, parse_line};
use crate::text::Place;

/// One finding for all of them. Tells whether there is one.
pub fn check(stack: &Stack, editors: &[Editor], findings: &mut Findings) -> bool {
    let mut suspects = BTreeMap::new();
    for loss in stack
        .losses
        .iter()
        .filter(|loss| !stack.is_own(&loss.header))
    {
        if let Some(id) = meant_section(&loss.header) {
            suspects.entry(id).or_insert(loss);
        }
    }
    let (mut repairs, mut first) = (Additions::new(), None);
    for (id, loss) in suspects {
        let lines = lines_that_restore(stack, id);
        if !lines.is_empty() {
            let section = stack.combat().section(id);
            let name = section.map_or(id.to_string(), |section| stack.manager_name(section).into());
            repairs.insert(name, lines);
            first.get_or_insert((id, loss));
        }
    }
    let blamed = stack.own.clone().find_map(|layer| {
        let patch = &stack.layers[layer].patch;
        Some((layer, patch.file.place(patch.combat_name()?)))
    });
    let (Some((id, loss)), Some((layer, place))) = (first, blamed) else {
        return false;
    };

    let (mut message, cause) = describe(stack, id, loss);
    if repairs.len() > 1 {
        message += &format!(
            " The like happens to {}.",
            count(repairs.len() - 1, "more section")
        );
    }
    message += " Set the lost values in the patch.";
    let fix = editors[layer]
        .add(repairs)
        .map(|edits| Fix::new(Safety::Unsafe, "Set the lost values in the patch", edits));
    let finding = PATCH_SIDE_EFFECT.at(place, message);
    findings.add(
        finding
            .because(cause, "the mod manager trips over this")
            .fix(fix),
    );
    true
}

fn meant_section(line: &Place) -> Option<SectionId> {
    match parse_line(line.file.text(), line.span).0 {
        Code::Header(header) => identify(&line.file[header.name]).0,
        _ => None,
    }
}

/// `key = value` for each field that the game got before, and that is gone or different without the patch saying so.
fn lines_that_restore(stack: &Stack, id: SectionId) -> Vec<String> {
    let (before, after) = (&stack.before.combat, stack.combat());
    let Some(old) = before
        .section(id)
        .filter(|old| before.standing(old).is_read())
    else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    for field in id.fields() {
        let entry = after
            .section(id)
            .and_then(|section| section.entry(field.key));
        if entry.is_some_and(|entry| stack.own_origin(entry.key).is_some()) {
            continue;
        }
        let old_entry = old.filled(field.key);
        let is_gone = old_entry.is_some() && entry.is_none();
        if is_gone || !before.agrees_with(after, id, field) {
            let key = entry.map_or(field.key, |entry| after.text(entry.key));
            let value = old_entry.map_or("", |entry| before.text(entry.value));
            lines.push(format!("{key} = {value}").trim_end().to_owned());
        }
    }
    lines
}

fn describe(stack: &Stack, id: SectionId, loss: &Loss) -> (String, Place) {
    let owner = match stack.layer_of(&loss.header.file) {
        Some(layer) => format!("the mod {}", stack.mod_name(layer)),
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

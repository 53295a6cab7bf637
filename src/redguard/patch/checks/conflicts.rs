//! Two enabled mods that set one key to different values, or that both add one section.
//! Both sides hear of it, since each mod's author sees only their own patch.

use crate::ide::{Finding, Findings, Fix, Safety};
use crate::redguard::Standing;
use crate::redguard::other_mods::Listed;
use crate::redguard::patch::history::{SectionChange, Setting};
use crate::redguard::patch::layers::Layers;
use crate::redguard::patch::stack::Stack;
use crate::redguard::rules::PATCH_CONFLICT;
use crate::redguard::schema::*;
use crate::redguard::syntax::Section;

pub fn check(stack: &Stack, findings: &mut Findings) {
    let is_on = |layer: usize| stack.layers.all[layer].listed == Listed::On;
    let free = Table::ALL.map(|table| stack.combat().next_free(table));
    for section in stack.final_sections() {
        let Some(id) = section.id() else { continue };
        if stack.changes_to(section).len() < 2
            || stack.combat().standing(section) == Standing::Repeat
        {
            continue;
        }
        let conflicts = key_conflicts(stack, id, section);
        if conflicts.is_empty() {
            continue;
        }
        let adders = several_adders(stack, id, section);
        for (layer, finding) in conflicts {
            if is_on(layer) && !adders.iter().any(|adder| adder.layer == layer) {
                findings.add(finding);
            }
        }
        if let SectionId::Numbered(table, number) = id {
            for adder in adders.iter().filter(|adder| is_on(adder.layer)) {
                let fix = renumbering(stack, section, adder, (table, number), free[table as usize]);
                findings.add(added_twice(&stack.layers, id, adder, &adders).fix(fix));
            }
        }
    }
}

/// Each with the layer that it is on.
fn key_conflicts(stack: &Stack, id: SectionId, section: &Section) -> Vec<(usize, Finding)> {
    let mut conflicts = Vec::new();
    for entry in &section.fields {
        let Some(field) = entry.field else { continue };
        let settings = stack.settings_of(section, entry);
        for setting in settings {
            if let Some(finding) = conflict(&stack.layers, id, field, setting, settings) {
                conflicts.push((setting.layer, finding));
            }
        }
    }
    conflicts
}

fn conflict(
    layers: &Layers,
    id: SectionId,
    field: &Field,
    setting: &Setting,
    all: &[Setting],
) -> Option<Finding> {
    let winner = all.last()?;
    let wins = winner.layer == setting.layer;
    let other = if wins {
        all.iter()
            .rfind(|other| !layers.agree(field, setting, other))?
    } else if layers.agree(field, setting, winner) {
        return None;
    } else {
        winner
    };
    let (advice, others_fate) = if wins {
        ("If that is wrong, change the order of the mods.", "loses")
    } else {
        ("To keep this value, change the order of the mods.", "wins")
    };
    let other_name = layers.mod_name(other.layer);
    let message = format!(
        "The mod {other_name} also sets `{}` of [{id}], to {}. {} wins, because it is lower in Mod List.txt, so the game gets {}. {advice}",
        field.key,
        layers.value_of(other),
        layers.mod_name(winner.layer),
        layers.value_of(winner),
    );
    let finding = PATCH_CONFLICT.at(layers.place_of(setting), message);
    Some(finding.because(
        layers.place_of(other),
        format!("{other_name} {others_fate}"),
    ))
}

/// The mod that adds a section, and each later one that writes all of it again rather than change a part.
/// Empty unless there is such a later one.
fn several_adders<'a>(
    stack: &'a Stack,
    id: SectionId,
    section: &Section,
) -> Vec<&'a SectionChange> {
    let Some(first) = stack.addition_of(section).filter(|_| id != SectionId::Misc) else {
        return Vec::new();
    };
    let mut adders = vec![first];
    for change in stack.changes_to(section) {
        if writes_whole(stack, id, section, change.layer) {
            adders.push(change);
        }
    }
    adders.dedup_by_key(|adder| adder.layer);
    if adders.len() < 2 {
        adders.clear();
    }
    adders
}

fn writes_whole(stack: &Stack, id: SectionId, section: &Section, layer: usize) -> bool {
    let value = |key| {
        let settings = stack
            .layers
            .history
            .settings(stack.manager_name(section), key);
        let index = settings.binary_search_by_key(&layer, |setting| setting.layer);
        Some(settings[index.ok()?].entry.number)
    };
    let is_combo = section.table() == Some(Table::Attack) && value(TYPE) == Some(COMBO_TYPE);
    let is_needed = |field: &&Field| {
        field.need == Need::Required && field.fits(is_combo) && !STEPS[1..].contains(&field.key)
    };
    id.fields()
        .iter()
        .filter(is_needed)
        .all(|field| value(field.key).is_some())
}

fn added_twice(
    layers: &Layers,
    id: SectionId,
    adder: &SectionChange,
    all: &[&SectionChange],
) -> Finding {
    let winner = all[all.len() - 1];
    let other = if adder.layer == winner.layer {
        all[all.len() - 2]
    } else {
        winner
    };
    let other_name = layers.mod_name(other.layer);
    let message = format!(
        "The mod {other_name} adds [{id}] too, so the game gets one section in place of two. \
        The values of {} win, because it is lower in Mod List.txt. Give one of the two a free number.",
        layers.mod_name(winner.layer)
    );
    let finding = PATCH_CONFLICT.at(adder.header(), message);
    finding.because(other.header(), format!("{other_name} adds it here"))
}

/// Moves one mod's section to the number `free`. The steps of that mod's own combos follow.
fn renumbering(
    stack: &Stack,
    section: &Section,
    adder: &SectionChange,
    (table, number): (Table, i32),
    free: i32,
) -> Fix {
    let new = format!("[{}]", table.id(free));
    let changes = stack.changes_by(adder.layer, section).iter();
    let mut edits: Vec<_> = changes
        .map(|change| change.header().replace(&new))
        .collect();
    if table == Table::Attack {
        let steps = stack.layers.history.steps_that_play(number);
        let first = steps.partition_point(|step| step.layer < adder.layer);
        for step in steps[first..]
            .iter()
            .take_while(|step| step.layer == adder.layer)
        {
            edits.push(
                adder
                    .place
                    .file
                    .place(step.entry.value)
                    .replace(free.to_string()),
            );
        }
    }
    Fix::new(Safety::Manual, format!("Change to `{new}`"), edits)
}

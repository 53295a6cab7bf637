//! Keys that two enabled mods set to different values.

use crate::ide::{Finding, Findings};
use crate::redguard::Standing;
use crate::redguard::patch::Stack;
use crate::redguard::patch::history::Setting;
use crate::redguard::rules::PATCH_CONFLICT;
use crate::redguard::schema::{Field, SectionId};

pub fn check(stack: &Stack, findings: &mut Findings) {
    if stack.layers.len() < 2 {
        return;
    }
    let combat = stack.combat();
    for section in &combat.ini.sections {
        let Some(id) = section.id() else { continue };
        if combat.standing(section) == Standing::Repeat {
            continue;
        }
        for entry in &section.fields {
            let Some(field) = entry.field else { continue };
            let settings = stack.settings_of(section, entry);
            for setting in settings {
                if stack.own.contains(&setting.layer)
                    && stack.layers[setting.layer].is_enabled
                    && let Some(finding) = conflict(stack, id, field, setting, settings)
                {
                    findings.add(finding);
                }
            }
        }
    }
}

/// Both sides hear of it, since each mod's author sees only their own patch.
fn conflict(
    stack: &Stack,
    id: SectionId,
    field: &Field,
    setting: &Setting,
    all: &[Setting],
) -> Option<Finding> {
    let winner = all.last()?;
    let wins = winner.layer == setting.layer;
    let other = if wins {
        all.iter()
            .rfind(|other| !stack.agree(field, setting, other))?
    } else if stack.agree(field, setting, winner) {
        return None;
    } else {
        winner
    };
    let advice = if wins {
        "If that is wrong, change the order of the mods."
    } else {
        "To keep this value, change the order of the mods."
    };
    let message = format!(
        "The mod {} also sets `{}` of [{id}], to {}. {} wins, because it is lower in Mod List.txt, so the game gets {}. {advice}",
        stack.mod_name(other.layer),
        field.key,
        stack.value_of(other),
        stack.mod_name(winner.layer),
        stack.value_of(winner),
    );
    let label = if wins {
        "this one loses"
    } else {
        "this one wins"
    };
    let finding = PATCH_CONFLICT.at(stack.place_of(setting), message);
    Some(finding.because(stack.place_of(other), label))
}

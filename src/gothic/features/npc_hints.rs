//! What a call in an NPC's body sets, after that call.

use crate::gothic::content::Content;
use crate::gothic::npcs::{CallEffect, DamageKind, Npc};
use crate::ide::Hint;
use crate::text::Span;

pub fn hints(content: &Content, script: usize, range: Span) -> Vec<Hint> {
    let mut hints = Vec::new();
    for call in content.call_effects(script, range) {
        let changes = changes(&call);
        if !changes.is_empty() {
            hints.push(Hint {
                offset: call.span.end,
                label: changes.join(", "),
            });
        }
    }
    hints
}

fn changes(call: &CallEffect) -> Vec<String> {
    let new = |value: &dyn Fn(&Npc) -> Option<i32>| {
        value(&call.after).filter(|&new| value(&call.before) != Some(new))
    };
    let new_chance =
        |hands: usize| new(&|npc| npc.hit_chances[hands]).or(new(&|npc| npc.talent_values[hands]));
    let mut protection = Vec::new();
    for kind in DamageKind::ALL {
        protection.extend(
            new(&|npc| npc.protection[kind as usize])
                .map(|amount| format!("{} {amount}", kind.name())),
        );
    }
    let changes = [
        new(&|npc| npc.level).map(|level| format!("level {level}")),
        new(&|npc| npc.hitpoints).map(|points| format!("{points} hit points")),
        new(&|npc| npc.strength).map(|strength| format!("strength {strength}")),
        new(&|npc| npc.tactic).map(|tactic| format!("tactic {tactic}")),
        new(&|npc| npc.armament.weapon()?.item.damage)
            .map(|damage| format!("weapon damage {damage}")),
        new(&|npc| npc.armament.weapon()?.item.range).map(|range| format!("range {range} cm")),
        new_chance(0).map(|chance| format!("one-handed {chance}%")),
        new_chance(1).map(|chance| format!("two-handed {chance}%")),
        (!protection.is_empty()).then(|| format!("protection: {}", protection.join(", "))),
    ];
    changes.into_iter().flatten().collect()
}

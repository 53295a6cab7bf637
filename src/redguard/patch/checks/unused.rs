//! An attack that a mod adds, and that nothing can ever play.

use rustc_hash::FxHashSet;

use crate::ide::Findings;
use crate::redguard::patch::stack::Stack;
use crate::redguard::rules::UNUSED_ATTACK;
use crate::redguard::schema::Table;

/// `loses_lines` says for each patch whether the manager drops some of it, and with that perhaps a combo.
pub fn check(stack: &Stack, loses_lines: &[bool], findings: &mut Findings) {
    let (combat, game) = (stack.combat(), &stack.combat().game);
    let knows_all_actors =
        game.has_maps && game.damaged.is_empty() && combat.mods.map_changers.is_empty();
    if !knows_all_actors || !stack.has_original() {
        return;
    }
    let slots = game.actors.keys().flat_map(|actor| actor.slots());
    let in_slots: FxHashSet<_> = slots.map(|(_, id)| id).collect();
    for (number, section) in combat.loaded(Table::Attack) {
        let id = Table::Attack.id(number);
        let is_used = in_slots.contains(&id)
            || !stack.layers.history.steps_that_play(number).is_empty()
            || !combat.combos_playing(number).is_empty();
        if let Some(addition) = stack.addition_of(section)
            && !is_used
            && !loses_lines[addition.layer]
        {
            let advice = if section.is_combo() {
                "Give it to an actor in a map."
            } else {
                "Make it a step of a combo, or give it to an actor in a map."
            };
            let message = format!(
                "No actor in the maps has {id}, and no combo plays it, so nobody uses it unless a script hands it out. {advice}"
            );
            findings.add(UNUSED_ATTACK.at(addition.header(), message));
        }
    }
}

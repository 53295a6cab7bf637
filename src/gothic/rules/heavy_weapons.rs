//! An NPC that equips a weapon whose needs it doesn't meet.

use std::ops::Range;
use std::sync::Arc;

use super::catalog::WEAPON_TOO_HEAVY;
use super::causes::{Mistake, add_by_cause};
use super::reach::{check_batches, may_shape_other_npcs};
use crate::daedalus::{
    DeclarationKind, Head, Id, Name, Program, code_tokens, mentions, occurrences,
};
use crate::gothic::Project;
use crate::gothic::content::Content;
use crate::gothic::npcs::{Item, ItemKind, Npc, Role, Spawner, Subject};
use crate::gothic::schema::{Engine, Game};
use crate::ide::words::{list, quote};
use crate::ide::{Findings, Severity};
use crate::text::Place;

/// OpenGothic doesn't, and Gothic 1 seems not to.
fn checks_needs(project: &Project) -> bool {
    project.game == Game::Gothic2 && project.engine == Engine::Original
}

/// The weapons that it equips but probably can't use.
pub fn too_heavy_weapons<'a>(project: &Project, npc: &'a Npc) -> Vec<&'a Arc<Item>> {
    // A hero from the settings gets a message of his own.
    if !checks_needs(project) || npc.role == Role::Hero {
        return Vec::new();
    }
    with_unmet_needs(npc)
}

fn with_unmet_needs(npc: &Npc) -> Vec<&Arc<Item>> {
    let weapons = npc.equipped_weapons.iter().flatten().flatten();
    weapons
        .filter(|weapon| !npc.unmet_needs(weapon).is_empty())
        .collect()
}

/// "`Boss` probably won't use `ItMw_Axe`: it needs strength 90 but has 50."
pub fn why_too_heavy(npc: &Npc, weapon: &Item) -> String {
    let unmet = npc.unmet_needs(weapon).into_iter();
    let needs =
        unmet.map(|(attribute, need, has)| format!("{} {need} but has {has}", attribute.label()));
    format!(
        "{} probably won't use {}: it needs {}.",
        quote(npc.name.text()),
        quote(weapon.name.text()),
        list(needs)
    )
}

struct TooHeavy(Vec<Mistake>);

pub fn check(project: &Project, findings: &mut Findings) {
    if !checks_needs(project) {
        return;
    }
    let content = &project.content;
    let batches = check_batches(content, findings, check_batch, may_be_blamed);
    add_by_cause(batches.iter().flat_map(|batch| &batch.0), "NPC", findings);
}

/// Whether an NPC of another script may get a weapon here.
fn may_be_blamed(content: &Content, script: usize) -> bool {
    may_shape_other_npcs(content, script, |head| names_an_item(content, script, head))
}

fn names_an_item(content: &Content, script: usize, head: &Head) -> bool {
    for token in code_tokens(content.text(script), head.span) {
        if token.is_name()
            && let Some(id) = content.find(&Name::key(token.text))
            && Subject::of(content, id) == Some(Subject::Item)
        {
            return true;
        }
    }
    false
}

fn check_batch(content: &Content, batch: Range<usize>) -> TooHeavy {
    let (mut spawner, mut found) = (None, Vec::new());
    for npc in content.npcs_in(batch).iter() {
        for weapon in with_unmet_needs(npc) {
            let spawner = spawner.get_or_insert_with(|| Spawner::new(content));
            let message =
                why_too_heavy(npc, weapon) + " Raise that value, or give it another weapon.";
            let (place, cause) = match where_equipped(content, spawner, npc.id, weapon) {
                Some((owner, line)) if is_fit_prototype(content, spawner, owner, weapon) => (
                    npc.name.clone(),
                    (line, "its prototype equips the weapon here"),
                ),
                found => {
                    let place = found.map_or(npc.name.clone(), |(_, line)| line);
                    (place, (weapon.name.clone(), "its needs are set here"))
                }
            };
            let mut finding = WEAPON_TOO_HEAVY
                .at(place, message)
                .because(cause.0, cause.1);
            if weapon.is(ItemKind::Ranged) {
                finding = finding.severity(Severity::Hint);
            }
            found.push((npc.name.clone(), finding));
        }
    }
    TooHeavy(found)
}

/// Then it is the NPC's own body that makes it too weak.
fn is_fit_prototype(content: &Content, spawner: &mut Spawner, id: Id, weapon: &Item) -> bool {
    content.head(id).kind == DeclarationKind::Prototype
        && spawner.npc(id).unmet_needs(weapon).is_empty()
}

/// The weapon's name in a declaration that the NPC's run gets to: best on a line that equips it, and in its own body.
fn where_equipped(
    content: &Content,
    spawner: &mut Spawner,
    npc: Id,
    weapon: &Item,
) -> Option<(Id, Place)> {
    let mut found = Vec::new();
    for id in spawner.called_by(npc, Subject::Npc) {
        let file = &content.outline(id.script).file;
        for name in mentions(file.text(), content.head(id).span, weapon.name.text()) {
            let line = file.line(name.span.start);
            let equips = !occurrences(file.text(), line, &["EquipItem"]).is_empty();
            found.push(((equips, id == npc, id), file.place(name.span)));
        }
    }
    let ((.., owner), place) = found.into_iter().max_by_key(|&(rank, _)| rank)?;
    Some((owner, place))
}

//! An NPC that equips a weapon whose needs it doesn't meet.

use std::sync::Arc;

use super::catalog::WEAPON_TOO_HEAVY;
use super::causes::{Mistake, add_by_cause};

use crate::daedalus::{DeclarationKind, Id, Program};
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
        .filter(|weapon| npc.assumes.is_empty() && !npc.unmet_needs(weapon).is_empty())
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

pub fn check(project: &Project, findings: &mut Findings) {
    if checks_needs(project) {
        add_by_cause(mistakes(&project.content).iter(), "NPC", findings);
    }
}

fn mistakes(content: &Content) -> Vec<Mistake> {
    let (mut spawner, mut found) = (None, Vec::new());
    for npc in &content.npcs() {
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
    found
}

/// Then it is the NPC's own body that makes it too weak.
fn is_fit_prototype(content: &Content, spawner: &mut Spawner, id: Id, weapon: &Item) -> bool {
    content.declaration(id).kind == DeclarationKind::Prototype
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
        let (tree, nodes) = (content.tree(id.script), content.declaration(id).nodes());
        for name in nodes.filter_map(|node| tree.name(node)) {
            if name.ident == content.declaration(weapon.id).ident {
                // The last argument stands right before its call.
                let next = tree
                    .nodes()
                    .nth(name.node + 1)
                    .and_then(|node| tree.name(node));
                let equips = next.is_some_and(|call| call.is("EquipItem"));
                found.push((
                    (equips, id == npc, id),
                    tree.file.place(tree.name_span(name.node)),
                ));
            }
        }
    }
    let ((.., owner), place) = found.into_iter().max_by_key(|&(rank, _)| rank)?;
    Some((owner, place))
}

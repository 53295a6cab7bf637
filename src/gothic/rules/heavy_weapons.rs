//! An NPC that equips a weapon whose needs it doesn't meet.

use std::sync::Arc;

use super::catalog::WEAPON_TOO_HEAVY;
use super::causes::ByCause;
use crate::daedalus::{DeclarationKind, Id, Program, mentions, occurrences};
use crate::gothic::Project;
use crate::gothic::content::Content;
use crate::gothic::npcs::{Item, ItemKind, Npc, Role, Spawner, Subject};
use crate::gothic::schema::{Engine, Game};
use crate::ide::words::{list, quote};
use crate::ide::{Findings, Severity};
use crate::text::Place;

/// The weapons that it equips but probably can't use. OpenGothic doesn't check, and Gothic 1 seems not to.
pub fn too_heavy_weapons<'a>(project: &Project, npc: &'a Npc) -> Vec<&'a Arc<Item>> {
    // A hero from the settings gets a message of his own.
    if project.game != Game::Gothic2 || project.engine != Engine::Original || npc.role == Role::Hero
    {
        return Vec::new();
    }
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

pub fn check(project: &Project, npcs: &[Arc<Npc>], findings: &mut Findings) {
    let content = &*project.content;
    let mut spawner = None;
    let mut causes = ByCause::default();
    for npc in npcs {
        for weapon in too_heavy_weapons(project, npc) {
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
            causes.add(&npc.name, finding);
        }
    }
    causes.finish("NPC", findings);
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
            let equips = occurrences(file.text(), file.line(name.span.start), "EquipItem")
                .next()
                .is_some();
            found.push(((equips, id == npc, id), file.place(name.span)));
        }
    }
    let ((.., owner), place) = found.into_iter().max_by_key(|&(rank, _)| rank)?;
    Some((owner, place))
}

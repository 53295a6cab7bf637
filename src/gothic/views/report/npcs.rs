//! Every NPC's values at spawn, as a table that sorts.

use maud::{Markup, html};

use super::plot::{Point, plot};
use super::{Writer, npc_id, tactic_id};
use crate::balance::parts::{SortBy, prose, sortable};
use crate::gothic::Project;
use crate::gothic::features::{describe, npc_card};
use crate::gothic::npcs::Npc;

const UNKNOWN: &str = "?";

impl Writer<'_> {
    pub fn npcs(&mut self) -> Markup {
        let project = self.project;
        let (npcs, opponent) = (&project.content.npcs(), project.opponent());
        let points: Vec<_> = npcs.iter().filter_map(|npc| point(project, npc)).collect();
        html! { @if !npcs.is_empty() { section #npcs data-group="npcs" {
            h2 { "NPCs" }
            p.about {
                "These are the values at spawn. Damage is before the enemy's protection. "
                @if let Some(opponent) = &opponent {
                    "Hits says how many it needs to bring down " (opponent.name.text()) ", on average. "
                }
                "A question mark means that the scripts alone don't decide the value."
            }
            (plot(&points, npcs.len()))
            table.npcs data-long {
                thead { tr {
                    (sortable("NPC", SortBy::Text))
                    (sortable("Level", SortBy::Number))
                    (sortable("Hit points", SortBy::Number))
                    (sortable("Damage", SortBy::Number))
                    @if opponent.is_some() { (sortable("Hits", SortBy::Number)) }
                    th.weapon { "Weapon" }
                    th.tactic { "Tactic" }
                } }
                @for npc in npcs { (self.npc(npc, opponent.as_deref())) }
            }
        } } }
    }

    fn npc(&mut self, npc: &Npc, opponent: Option<&Npc>) -> Markup {
        let project = self.project;
        let card = npc_card::short_card(project, npc);
        html! { tbody id=(npc_id(npc)) data-item { tr data-at=[self.link(&npc.name)] {
            th { details {
                summary { (npc.known_as()) " " small {
                    (npc.name.text()) @if npc.is_immortal == Some(true) { ", immortal" }
                } }
                div.card data-no-filter {
                    pre { (card.answer) }
                    @for note in &card.notes { p { (prose(note)) } }
                }
            } }
            td { (figure(npc.level)) }
            td { (figure(npc.hitpoints)) }
            td { (figure(project.blow(npc).total())) }
            @if let Some(opponent) = opponent { td { (hits(project, npc, opponent)) } }
            td.weapon { @if let Some(weapon) = npc.armament.weapon() { (weapon.item.name.text()) } }
            td.tactic { (tactic(project, npc)) }
        } } }
    }
}

fn point(project: &Project, npc: &Npc) -> Option<Point> {
    Some(Point {
        name: npc.name.text().into(),
        row: npc_id(npc),
        hitpoints: npc.hitpoints?,
        damage: project.blow(npc).total()?,
    })
}

fn figure(value: Option<i32>) -> String {
    value.map_or(UNKNOWN.into(), |value| value.to_string())
}

fn hits(project: &Project, npc: &Npc, opponent: &Npc) -> String {
    match project.hits(npc, opponent) {
        Some(hits) if hits.best.is_none() => "can't hurt".into(),
        Some(hits) => hits.mean.map_or(UNKNOWN.into(), |mean| {
            npc_card::two_decimals(mean).to_string()
        }),
        None => UNKNOWN.into(),
    }
}

fn tactic(project: &Project, npc: &Npc) -> Markup {
    let Some(number) = npc.tactic else {
        return html! { (UNKNOWN) };
    };
    html! { @if project.tactics.contains_key(&number) {
        a href={ "#" (tactic_id(number)) } { (describe::nickname(project, number)) } " " small { "tactic " (number) }
    } @else {
        small { "tactic " (number) }
    } }
}

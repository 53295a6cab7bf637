//! Every NPC's values at spawn, as a table that sorts.

use maud::{Markup, html};

use super::plot::{Point, plot};
use super::writer::{Writer, npc_id, tactic_id, tactic_names};
use crate::balance::parts::{SortBy, prose, sortable};
use crate::gothic::Project;
use crate::gothic::features::npc_card;
use crate::gothic::fights::Fights;
use crate::gothic::npcs::{Attack, Known, Npc};
use crate::gothic::questions::Outcome;
use crate::gothic::views::encoding::encoding_note;
use crate::gothic::views::show::mean_hits_in_words;

const UNKNOWN: &str = "?";

impl Writer<'_> {
    pub fn npcs(&mut self) -> Markup {
        let project = self.project;
        let fights = &Fights::new(project);
        let (npcs, mut notes) = (&fights.npcs(), fights.all_notes());
        let opponent = fights.opponent().unwrap_or_else(|problem| {
            notes.push(problem);
            None
        });
        notes.extend(opponent.iter().flat_map(|opponent| opponent.notes.clone()));
        let names: String = npcs.iter().map(|npc| npc.known_as()).collect();
        notes.extend(encoding_note(project, &names));
        let opponent = opponent.map(|opponent| opponent.npc);
        let points: Vec<_> = npcs.iter().filter_map(|npc| point(fights, npc)).collect();
        html! { @if !npcs.is_empty() { section #npcs data-group="npcs" {
            h2 { "NPCs" }
            p.about {
                "These are the values at spawn. Damage is before the enemy's protection. "
                @if let Some(opponent) = &opponent {
                    "Hits says how many it needs to bring down " (opponent.name.text()) ", on average. "
                }
                "A question mark means that the scripts alone don't decide the value. The NPC's card says why."
            }
            @for note in &notes { p.about { (prose(note)) } }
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
                @for npc in npcs { (self.npc(fights, npc, opponent.as_deref())) }
            }
        } } }
    }

    fn npc(&mut self, fights: &Fights, npc: &Npc, opponent: Option<&Npc>) -> Markup {
        let project = self.project;
        let card = npc_card::short_card(fights, npc, opponent.filter(|opponent| !opponent.is(npc)));
        html! { tbody id=(npc_id(npc)) data-item { tr data-at=[self.link(&npc.name)] {
            th { details {
                summary { (npc.known_as()) " " small {
                    (npc.name.text()) @if npc.is_immortal == Ok(true) { ", immortal" }
                } }
                div.card data-no-filter {
                    pre { (card.answer) }
                    @for note in &card.notes { p { (prose(note)) } }
                }
            } }
            td { (figure(npc.level)) }
            td { (figure(npc.hitpoints())) }
            td { (figure(fights.formulas.total(npc, Attack::Melee))) }
            @if let Some(opponent) = opponent { td { (hits(fights, npc, opponent)) } }
            td.weapon { @if let Some(weapon) = npc.melee_item() { (weapon.name.text()) } }
            td.tactic { (tactic(project, npc)) }
        } } }
    }
}

fn point(fights: &Fights, npc: &Npc) -> Option<Point> {
    Some(Point {
        name: npc.name.text().into(),
        row: npc_id(npc),
        hitpoints: npc.hitpoints().ok()?,
        damage: fights.formulas.total(npc, Attack::Melee).ok()?,
    })
}

fn figure(value: Known<i32>) -> String {
    value.map_or(UNKNOWN.into(), |value| value.to_string())
}

fn hits(fights: &Fights, npc: &Npc, opponent: &Npc) -> String {
    match Outcome::best(fights, npc, opponent) {
        Some(Err(_)) => UNKNOWN.into(),
        outcome => mean_hits_in_words(outcome.as_ref()),
    }
}

fn tactic(project: &Project, npc: &Npc) -> Markup {
    let Ok(number) = npc.tactic else {
        return html! { (UNKNOWN) };
    };
    html! { @if project.tactics.contains_key(&number) {
        @let (name, detail) = tactic_names(project, number);
        a href={ "#" (tactic_id(number)) } { (name) } " " small { (detail) }
    } @else {
        small { "tactic " (number) }
    } }
}

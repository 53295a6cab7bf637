//! Every NPC's values at spawn, as plots and as a table that sorts.

use std::sync::Arc;

use maud::{Markup, html};

use super::cells::{UNKNOWN, figure, mean_hits, name_with_card};
use super::heroes::Heroes;
use super::plot::{Axis, Plot, Point};
use super::writer::{Writer, npc_id, tactic_id, tactic_names};
use crate::balance::parts::{SortBy, choice, part_if_chosen, sortable};
use crate::gothic::Project;
use crate::gothic::features::npc_card;
use crate::gothic::fights::{Fights, attacks};
use crate::gothic::npcs::{Attack, Attribute, Known, Npc};
use crate::gothic::questions::Outcome;
use crate::ide::words::count;

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Damage,
    Strength,
    Hitpoints,
    Level,
}

/// What goes up, and what across.
const PLOTS: [(Measure, Measure); 4] = [
    (Measure::Damage, Measure::Level),
    (Measure::Strength, Measure::Level),
    (Measure::Hitpoints, Measure::Level),
    (Measure::Damage, Measure::Hitpoints),
];

/// What one hit brings, before any protection.
#[derive(Clone, Copy)]
enum Blow {
    Melee(i32),
    /// The strongest, of an NPC that only casts.
    Spell(i32),
    /// How the game adds several kinds of damage up isn't known.
    SumOfParts(i32),
}

impl Blow {
    fn of(fights: &Fights, npc: &Npc) -> Known<Self> {
        let (formulas, casting) = (&fights.formulas, fights.casting(npc));
        if casting.only_casts {
            let mut most = 0;
            for attack in attacks(npc, &casting) {
                most = most.max(formulas.total(npc, attack?)?);
            }
            return Ok(Self::Spell(most));
        }
        formulas
            .total(npc, Attack::Melee)
            .map(Self::Melee)
            .or_else(|why| {
                let sum = formulas.melee_types(npc)?.sum_of_parts();
                sum.map(Self::SumOfParts).ok_or(why)
            })
    }

    fn amount(self) -> i32 {
        match self {
            Self::Melee(amount) | Self::Spell(amount) | Self::SumOfParts(amount) => amount,
        }
    }
}

impl Measure {
    fn axis(self) -> Axis<'static> {
        let label = match self {
            Self::Damage => "Damage",
            Self::Strength => "Strength",
            Self::Hitpoints => "Hit points",
            Self::Level => "Level",
        };
        Axis {
            label,
            is_by_tens: true,
        }
    }

    fn of(self, npc: &Npc, blow: Known<Blow>) -> Known<i32> {
        match self {
            Self::Damage => blow.map(Blow::amount),
            Self::Strength => npc.attribute(Attribute::Strength),
            Self::Hitpoints => npc.hitpoints(),
            Self::Level => npc.level,
        }
    }
}

impl Writer<'_> {
    pub fn npcs(&mut self, fights: &Fights, heroes: &Heroes, npcs: &[Arc<Npc>]) -> Markup {
        let (aside, met): (Vec<_>, Vec<_>) = npcs
            .iter()
            .map(Arc::as_ref)
            .partition(|npc| fights.placements().is_never_placed(npc));
        html! {
            @if !npcs.is_empty() {
                section #npcs data-group="npcs" {
                    h2 { "NPCs" }
                    p.about {
                        "These are the values at spawn. Damage is before the enemy's protection. "
                        @if let Some(first) = heroes.all.first() {
                            "Hits says how many it needs to bring down the hero, on average and with its best way to fight. "
                            @if heroes.all.len() > 1 { "The cards count against " (first.npc.name.text()) ". " }
                        }
                        "A question mark means that the scripts alone don't decide the value. The card says why."
                        @if !aside.is_empty() {
                            " Not in the plot and this table: " a href="#never-placed" { (count(aside.len(), "NPC")) }
                            " that no script places."
                        }
                    }
                    (plots(fights, &met))
                    (self.npc_table(fights, heroes, &met))
                }
            }
            @if !aside.is_empty() {
                section #never-placed data-group="never placed" {
                    h2 { "Never placed" }
                    p.about { "No Wld_InsertNpc names these. Most such NPCs are summoned, or are test models." }
                    (self.npc_table(fights, heroes, &aside))
                }
            }
        }
    }

    fn npc_table(&mut self, fights: &Fights, heroes: &Heroes, npcs: &[&Npc]) -> Markup {
        html! {
            table.sheets.npcs data-long {
                thead {
                    tr {
                        (sortable("NPC", SortBy::Text)) (sortable("Level", SortBy::Number))
                        (sortable("Hit points", SortBy::Number)) (sortable("Damage", SortBy::Number))
                        @if !heroes.all.is_empty() { (sortable("Hits", SortBy::Number)) }
                        th.weapon { "Weapon" } th.tactic { "Tactic" }
                    }
                }
                @for npc in npcs { (self.npc(fights, heroes, npc)) }
            }
        }
    }

    fn npc(&mut self, fights: &Fights, heroes: &Heroes, npc: &Npc) -> Markup {
        let opponent = heroes.all.first().map(|hero| &*hero.npc);
        let card = npc_card::short_card(fights, npc, opponent.filter(|opponent| !opponent.is(npc)));
        let detail = html! { (npc.name.text()) @if npc.is_immortal == Ok(true) { ", immortal" } };
        let hits = |index: usize| html! { (mean_hits(Outcome::best(fights, npc, &heroes.all[index].npc).as_ref())) };
        let weapon = npc.melee_item().filter(|_| !fights.casting(npc).only_casts);
        html! {
            tbody id=(npc_id(npc)) data-item {
                tr data-at=[self.link(&npc.name)] {
                    (name_with_card(npc.known_as(), detail, &card))
                    td { (figure(npc.level)) }
                    td { (figure(npc.hitpoints())) }
                    td { (damage(Blow::of(fights, npc))) }
                    @if opponent.is_some() { td { (heroes.inline(hits)) } }
                    td.weapon { @if let Some(weapon) = weapon { (weapon.name.text()) } }
                    td.tactic { (tactic(self.project, npc)) }
                }
            }
        }
    }
}

fn damage(blow: Known<Blow>) -> Markup {
    html! {
        (figure(blow.map(Blow::amount)))
        @match blow {
            Ok(Blow::Spell(_)) => { " " small { "spell" } }
            Ok(Blow::SumOfParts(_)) => { " " small { "sum of parts" } }
            _ => {}
        }
    }
}

fn plots(fights: &Fights, npcs: &[&Npc]) -> Markup {
    let blows: Vec<_> = npcs.iter().map(|npc| Blow::of(fights, npc)).collect();
    let (mut titles, mut figures) = (Vec::new(), Vec::new());
    for (up, across) in PLOTS {
        let mut points = Vec::new();
        for (npc, &blow) in npcs.iter().zip(&blows) {
            if let (Ok(height), Ok(distance)) = (up.of(npc, blow), across.of(npc, blow)) {
                points.push(Point {
                    name: npc.name.text().into(),
                    row: npc_id(npc),
                    across: distance,
                    up: height,
                    is_hollow: up == Measure::Damage && matches!(blow, Ok(Blow::SumOfParts(_))),
                });
            }
        }
        let plot = Plot {
            up: up.axis(),
            across: across.axis(),
            noun: "NPC",
            hollow: "the sum of several kinds of damage, which the game may add up otherwise",
        };
        if !points.is_empty() {
            titles.push(plot.title());
            figures.push(plot.draw(&points, npcs.len()));
        }
    }
    html! {
        @if titles.len() > 1 { p.plot { (choice("plot", "Plot", &titles)) } }
        @for (index, figure) in figures.into_iter().enumerate() { (part_if_chosen("plot", index, titles.len(), figure)) }
    }
}

fn tactic(project: &Project, npc: &Npc) -> Markup {
    let Ok(number) = npc.tactic else {
        return html! { (UNKNOWN) };
    };
    html! {
        @if project.tactics.contains_key(&number) {
            @let (name, detail) = tactic_names(project, number);
            a href={ "#" (tactic_id(number)) } { (name) } " " small { (detail) }
        } @else {
            small { "tactic " (number) }
        }
    }
}

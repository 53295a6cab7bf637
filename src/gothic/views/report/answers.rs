//! A view for each of a balancer's questions.

use std::collections::BTreeMap;
use std::sync::Arc;

use maud::{Markup, html};

use super::cells::{UNKNOWN, item_id, mean_hits};
use super::heroes::Heroes;
use super::writer::npc_id;
use crate::balance::parts::{SortBy, choice, inline_if_chosen, open_list, sortable};
use crate::gothic::features::npc_card::SPELLS_NOTE;
use crate::gothic::fights::{Fighter, Fights};
use crate::gothic::npcs::{Item, ItemKind, Known, Npc};
use crate::gothic::questions::{self, Armoury, KINDS_OF_WEAPON, Outcome, Trial};
use crate::gothic::views::answers::hits_cell;
use crate::ide::words::count;

const DEADLY_HITS: u32 = 2;
/// A page has a number for each armour and each of these. The games have under 60.
const MOST_GUILDS: usize = 100;

pub fn answers(fights: &Fights, heroes: &Heroes, npcs: &[Arc<Npc>]) -> Markup {
    let mut enemies = npcs.to_vec();
    enemies.retain(|npc| !npc.is_player() && !fights.placements().is_never_placed(npc));
    html! {
        @if !heroes.all.is_empty() && !enemies.is_empty() {
            section #answers data-group="" {
                h2 { "For the hero" }
                (threats(fights, heroes))
                (best_weapons(fights, heroes, &enemies))
                (armour(fights, heroes, &enemies))
            }
        }
    }
}

fn npc_link(npc: &Npc) -> Markup {
    html! { a href={ "#" (npc_id(npc)) } { (npc.known_as()) } }
}

/// Without the way to fight, which the column's head tells.
fn hits_alone(outcome: &Known<Outcome>) -> String {
    if outcome.is_ok() {
        hits_cell(outcome)
    } else {
        UNKNOWN.into()
    }
}

fn item_name(item: &Item) -> Markup {
    html! {
        // Runes have no table.
        @if item.is(ItemKind::Rune) { (item.known_as()) } @else { a href={ "#" (item_id(item)) } { (item.known_as()) } }
    }
}

fn threats(fights: &Fights, heroes: &Heroes) -> Markup {
    html! {
        @if !fights.placements().is_empty() {
            section #threats data-group="deadly at the start" {
                h3 { "Deadly at the start" }
                p.about {
                    "These are placed when a world is first entered, and can bring him down in " (DEADLY_HITS) " hits. Friends are listed too."
                }
                (heroes.parts(|hero| threats_to(fights, hero)))
            }
        }
    }
}

fn threats_to(fights: &Fights, hero: &Fighter) -> Markup {
    let threats = questions::threats_at_start(fights, &hero.npc, DEADLY_HITS);
    html! {
        @if threats.deadly.is_empty() {
            p { "None is known." }
        } @else {
            table.sheets data-long {
                thead {
                    tr {
                        (sortable("Enemy", SortBy::Text)) (sortable("Placed", SortBy::Number))
                        (sortable("Most damage", SortBy::Number)) (sortable("With", SortBy::Text))
                    }
                }
                @for threat in &threats.deadly {
                    tbody data-item data-minor {
                        tr {
                            th { (npc_link(&threat.npc)) " " small { (threat.npc.name.text()) } }
                            td { (threat.placed) } td { (threat.outcome.damage.range().1) } td { (threat.outcome.way) }
                        }
                    }
                }
            }
        }
        @if !threats.unknown.is_empty() {
            div.about { "Some damage is unknown, and may be as deadly: " (open_list(threats.unknown.iter().map(|npc| npc_link(npc)))) }
        }
    }
}

/// NPCs with the same hit points and protection have the same answer, and share a row.
fn alike(enemies: &[Arc<Npc>]) -> Vec<Vec<&Npc>> {
    let mut groups = BTreeMap::<_, Vec<&Npc>>::new();
    for npc in enemies {
        let key = (npc.hitpoints().ok(), npc.protection.map(Result::ok));
        let group = groups.entry(key).or_default();
        if !group.iter().any(|other| other.known_as() == npc.known_as()) {
            group.push(npc);
        }
    }
    groups.into_values().rev().collect()
}

fn best_weapons(fights: &Fights, heroes: &Heroes, enemies: &[Arc<Npc>]) -> Markup {
    let armouries: Vec<_> = heroes
        .all
        .iter()
        .map(|hero| Armoury::of(fights, hero))
        .collect();
    let kinds = KINDS_OF_WEAPON
        .into_iter()
        .zip(["In melee", "With a bow", "With a rune"]);
    let kinds: Vec<_> = kinds.filter(|&(kind, _)| armouries[0].has(kind)).collect();
    let cell = |best: Option<Trial>| match best {
        Some(best) => {
            html! { (hits_alone(&best.outcome)) " " small data-no-filter { (item_name(&best.item)) } }
        }
        None => html! { "none" },
    };
    html! {
        @if !kinds.is_empty() {
            section #best-weapons data-group="best weapon" {
                h3 { "The best weapon against each enemy" }
                p.about {
                    "The hits that he needs on average, with the best of each kind that he can use. "
                    (SPELLS_NOTE) " Nor are mana, the circle of magic and immortality."
                }
                table.sheets data-long {
                    thead { tr { (sortable("Enemy", SortBy::Text)) @for (_, head) in &kinds { (sortable(head, SortBy::Number)) } } }
                    @for group in alike(enemies) {
                        tbody data-item data-minor {
                            tr {
                                th { (open_list(group.iter().map(|npc| npc_link(npc)))) }
                                @for &(kind, _) in &kinds {
                                    td { (heroes.inline(|hero| cell(armouries[hero].best(fights, kind, group[0])))) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Each guild's NPCs, under the name of the one that is placed most often.
fn guilds(fights: &Fights, enemies: &[Arc<Npc>]) -> Vec<(String, Vec<Arc<Npc>>)> {
    let mut by_number = BTreeMap::<_, Vec<_>>::new();
    for npc in enemies {
        if let Ok(guild) = npc.guild {
            by_number.entry(guild).or_default().push(npc.clone());
        }
    }
    let mut guilds = Vec::new();
    for (number, members) in by_number {
        let usual = members
            .iter()
            .rev()
            .max_by_key(|npc| fights.placements().of(npc).len());
        let name = usual.map(|npc| npc.known_as()).unwrap_or_default();
        let label = format!("{name} (guild {number}, {})", count(members.len(), "NPC"));
        guilds.push((label, members));
    }
    guilds.sort_by(|(a, _), (b, _)| a.cmp(b));
    guilds
}

fn armour(fights: &Fights, heroes: &Heroes, enemies: &[Arc<Npc>]) -> Markup {
    let mut guilds = guilds(fights, enemies);
    let left_out = guilds.split_off(guilds.len().min(MOST_GUILDS)).len();
    // For each hero, each armour with him in it.
    let dressed: Vec<_> = heroes
        .all
        .iter()
        .map(|hero| questions::in_each_armour(fights, hero))
        .collect();
    let hits = |hero: &Npc| {
        html! {
            @for (index, (_, members)) in guilds.iter().enumerate() {
                (inline_if_chosen("guild", index, guilds.len(), hits_from(fights, members, hero)))
            }
        }
    };
    html! {
        @if !guilds.is_empty() && !dressed[0].is_empty() {
            section #armour-needed data-group="armour needed" {
                h3 { "The armour for some enemies" }
                p { (choice("guild", "Against", guilds.iter().map(|(label, _)| label))) }
                p.about {
                    "The hits that he takes on average from the worst of that guild. A question mark means that another of them may do more."
                    @if left_out > 0 { " Left out: " (count(left_out, "guild")) " past the limit of " (MOST_GUILDS) "." }
                }
                table.sheets data-long {
                    thead { tr { (sortable("He wears", SortBy::Text)) (sortable("Hits that he takes", SortBy::Number)) } }
                    @for (row, (item, _)) in dressed[0].iter().enumerate() {
                        tbody data-item data-minor {
                            tr {
                                th { (item_name(item)) " " small { (item.name.text()) } }
                                td data-no-filter { (heroes.inline(|hero| hits(&dressed[hero][row].1))) }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn hits_from(fights: &Fights, enemies: &[Arc<Npc>], hero: &Npc) -> Markup {
    let worst = questions::worst_of(fights, enemies, hero).map(|(_, outcome)| outcome);
    let is_known = matches!(worst, Some(Ok(_)));
    html! {
        (mean_hits(worst.as_ref()))
        @if is_known && !questions::with_unknown_damage(fights, enemies, hero).is_empty() { "?" }
    }
}

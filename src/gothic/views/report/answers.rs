//! A view for each of a balancer's questions.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use maud::{Markup, html};

use super::best_weapons::best_weapons;
use super::cells::{Names, in_scripts, item_id, mean_hits};
use super::heroes::Heroes;
use super::threats::threats;
use crate::balance::choices::{Choice, list_of_choices};
use crate::balance::parts::{SortBy, sortable};
use crate::gothic::fights::Fights;
use crate::gothic::npcs::Npc;
use crate::gothic::questions;
use crate::ide::words::count;
use crate::parallel;

/// A page has a number for each armour and each of these. The games have under 60.
const MOST_GUILDS: usize = 100;

pub fn answers(fights: &Fights, heroes: &Heroes, names: &Names, npcs: &[Arc<Npc>]) -> Markup {
    let mut enemies = npcs.to_vec();
    // The mod's newest may have no place yet.
    let is_met =
        |npc: &Npc| names.is_mods_own(&npc.name) || !fights.placements().is_never_placed(npc);
    enemies.retain(|npc| !npc.is_player() && is_met(npc));
    html! {
        @if !heroes.all.is_empty() && !enemies.is_empty() {
            section #answers data-group="" {
                h2 { "For the hero " (heroes.inline(|hero| html! { (heroes.all[hero].npc.name.text()) })) }
                (threats(fights, heroes, names))
                (best_weapons(fights, heroes, names, &enemies))
                (armour(fights, heroes, names, &enemies))
            }
        }
    }
}

/// Each guild's NPCs, under the name of the one that is placed most often.
fn guilds(fights: &Fights, enemies: &[Arc<Npc>]) -> Vec<(Choice, Vec<Arc<Npc>>)> {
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
        let names = members
            .iter()
            .flat_map(|npc| [npc.known_as(), npc.name.text()]);
        let choice = Choice {
            key: number.to_string(),
            label,
            names: BTreeSet::from_iter(names)
                .into_iter()
                .map(Into::into)
                .collect(),
        };
        guilds.push((choice, members));
    }
    guilds.sort_by(|(a, _), (b, _)| a.label.cmp(&b.label));
    guilds
}

fn armour(fights: &Fights, heroes: &Heroes, names: &Names, enemies: &[Arc<Npc>]) -> Markup {
    let mut guilds = guilds(fights, enemies);
    let left_out = guilds.split_off(guilds.len().min(MOST_GUILDS)).len();
    let (choices, guilds): (Vec<_>, Vec<_>) = guilds.into_iter().unzip();
    let dressed = parallel::map(&heroes.all, |hero| questions::in_each_armour(fights, hero));
    // For each hero, each armour and each guild.
    let mut hits = Vec::new();
    for in_each in &dressed {
        hits.push(parallel::map(in_each, |(_, hero)| {
            Vec::from_iter(
                guilds
                    .iter()
                    .map(|members| hits_from(fights, members, hero)),
            )
        }));
    }
    html! {
        @if !guilds.is_empty() && !dressed[0].is_empty() {
            section #armour-needed data-group="armour needed" {
                h3 { "The armour for some enemies" }
                p { (list_of_choices("guild", "Against", choices)) }
                p.about {
                    "The hits that he takes on average from the worst of that guild. A question mark means that some of their damage is unknown, and may be worse."
                    @if left_out > 0 { " Left out: " (count(left_out, "guild")) " past the limit of " (MOST_GUILDS) "." }
                }
                table.sheets data-long {
                    thead { tr { (sortable("He wears", SortBy::Text)) (sortable("Hits that he takes", SortBy::Number)) } }
                    @for (row, (item, _)) in dressed[0].iter().enumerate() {
                        tbody data-item data-minor {
                            tr {
                                th { a href={ "#" (item_id(item)) } { (item.known_as()) } (in_scripts(item.known_as(), &item.name)) " " (names.mark(&item.name)) }
                                td data-no-filter { (heroes.inline(|hero| heroes.choices.inline("guild", hits[hero][row].clone()))) }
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

//! The best few weapons against each enemy.

use std::collections::BTreeMap;
use std::sync::Arc;

use maud::{Markup, html};

use super::cells::{Names, UNKNOWN};
use super::heroes::Heroes;
use crate::balance::parts::{SortBy, open_list, sortable, sortable_words};
use crate::gothic::features::npc_card::SPELLS_NOTE;
use crate::gothic::fights::Fights;
use crate::gothic::npcs::Npc;
use crate::gothic::questions::{Armoury, KINDS_OF_WEAPON, Trial};
use crate::gothic::views::answers::hits_cell;
use crate::parallel;

/// NPCs that take the same from every hit share a row. The mod's own come first, and then the toughest.
fn alike<'a>(
    fights: &Fights,
    armouries: &[Armoury],
    names: &Names,
    enemies: &'a [Arc<Npc>],
) -> Vec<Vec<&'a Npc>> {
    let mut groups = BTreeMap::<_, Vec<&Npc>>::new();
    let shares = parallel::map(enemies, |npc| {
        Vec::from_iter(armouries.iter().map(|it| it.shares(fights, npc)))
    });
    for (npc, shares) in enemies.iter().zip(shares) {
        // A mod's own code may ask anything.
        let apart = (!fights.own_damage_code().is_empty()).then_some(npc.id);
        let is_own = names.is_mods_own(&npc.name);
        let key = (
            is_own,
            npc.hitpoints().ok(),
            npc.protection.map(Result::ok),
            shares,
            apart,
        );
        groups.entry(key).or_default().push(npc);
    }
    groups.into_values().rev().collect()
}

pub fn best_weapons(
    fights: &Fights,
    heroes: &Heroes,
    names: &Names,
    enemies: &[Arc<Npc>],
) -> Markup {
    let armouries = parallel::map(&heroes.all, |hero| Armoury::of(fights, hero));
    let kinds = KINDS_OF_WEAPON
        .into_iter()
        .zip(["In melee", "With a bow", "With a rune"]);
    let kinds: Vec<_> = kinds.filter(|&(kind, _)| armouries[0].has(kind)).collect();
    if kinds.is_empty() {
        return html! {};
    }
    let groups = alike(fights, &armouries, names, enemies);
    // For each row, each kind and each hero.
    let cells = parallel::map(&groups, |group| {
        let for_heroes = |kind| {
            let cell = |armoury: &Armoury| few(names, &armoury.best_few(fights, kind, group[0]));
            Vec::from_iter(armouries.iter().map(cell))
        };
        Vec::from_iter(kinds.iter().map(|&(kind, _)| for_heroes(kind)))
    });
    html! {
        section #best-weapons data-group="best weapons" {
            h3 { "The best weapons against each enemy" }
            p.about {
                "The hits that he needs on average, with the best that he can use and with what he carries. "
                "Of weapons with one name, only the best is listed. "
                (SPELLS_NOTE) " Mana, the circle of magic and immortality are left aside."
            }
            table.sheets data-long {
                thead { tr { (sortable("Enemy", SortBy::Text)) @for (_, head) in &kinds { (sortable_words(head, SortBy::Number)) } } }
                @for (group, row) in groups.iter().zip(cells) {
                    tbody data-item data-minor data-games[names.is_the_games(&group[0].name)] {
                        tr {
                            th { (open_list(group.iter().map(|npc| names.npc_link(npc)))) " " (names.mark(&group[0].name)) }
                            @for ((_, head), options) in kinds.iter().zip(row) {
                                td.words data-head=(head) data-no-filter { (heroes.block_of(options)) }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn few(names: &Names, trials: &[Trial]) -> Markup {
    let Some(best) = trials.first() else {
        return html! { ul.few { li { b { "none" } } } };
    };
    let hits = |trial: &Trial| match trial.outcome {
        Ok(_) => hits_cell(&trial.outcome),
        Err(_) => UNKNOWN.into(),
    };
    html! { ul.few {
        @if !best.is_known_to_hurt() { li { b { (hits(best)) } } }
        @for trial in trials.iter().filter(|it| it.is_known_to_hurt() || it.is_carried) {
            li { b { (hits(trial)) } " " (names.item_link(&trial.item)) @if trial.is_carried { " " small.own { "carried" } } }
        }
    } }
}

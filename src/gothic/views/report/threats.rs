//! The NPCs that can bring the hero down in a few hits.

use maud::{Markup, html};

use super::cells::{Names, way};
use super::heroes::Heroes;
use crate::balance::parts::{SortBy, open_list, sortable, sortable_words};
use crate::gothic::fights::Fights;
use crate::gothic::questions::{self, Threat};
use crate::gothic::views::answers::fewest_hits;
use crate::parallel;

const DEADLY_HITS: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
enum When {
    AtStart,
    Later,
}

pub fn threats(fights: &Fights, heroes: &Heroes, names: &Names) -> Markup {
    if fights.placements().is_empty() {
        return html! {};
    }
    let all = parallel::map(&heroes.all, |hero| {
        questions::threats(fights, &hero.npc, DEADLY_HITS)
    });
    html! {
        section #threats data-group="deadly at the start" {
            h3 { "Deadly at the start" }
            p.about {
                "These are placed when a world is first entered, and can bring him down in " (DEADLY_HITS) " hits. Friends are listed too."
            }
            (heroes.block(|hero| table(names, &all[hero].at_start, When::AtStart)))
        }
        section #later data-group="deadly later" {
            h3 { "Deadly later" }
            p.about { "These can do that too, but only the story places them." }
            (heroes.block(|hero| html! {
                @let unknown = &all[hero].unknown;
                (table(names, &all[hero].later, When::Later))
                @if !unknown.is_empty() {
                    div.about { "Some damage is unknown, and may be as deadly: " (open_list(unknown.iter().map(|npc| names.npc_link(npc)))) }
                }
            }))
        }
    }
}

fn table(names: &Names, threats: &[Threat], when: When) -> Markup {
    if threats.is_empty() {
        return html! { p { "None is known." } };
    }
    let mut threats = Vec::from_iter(threats);
    threats.sort_by_key(|threat| !names.is_mods_own(&threat.npc.name));
    html! {
        table.sheets data-long {
            thead {
                tr {
                    (sortable("Enemy", SortBy::Text)) (sortable("Fewest hits", SortBy::Number))
                    (sortable("Most damage", SortBy::Number)) (sortable("Placed", SortBy::Number))
                    @if when == When::Later { (sortable_words("Placed by", SortBy::Text)) }
                }
            }
            @for threat in threats {
                @let (npc, outcome) = (&threat.npc, &threat.outcome);
                tbody data-item data-minor data-games[names.is_the_games(&npc.name)] {
                    tr {
                        th { (names.npc_link(npc)) " " (names.mark(&npc.name)) }
                        td { (fewest_hits(outcome)) }
                        td { (outcome.damage.range().1) (way(outcome)) }
                        td { (threat.placed()) }
                        @if when == When::Later {
                            td.words { (open_list(threat.placed_by.iter().map(|(function, _)| function))) }
                        }
                    }
                }
            }
        }
    }
}

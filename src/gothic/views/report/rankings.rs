//! The most aggressive and the most passive tactics.

use std::cmp::Ordering;

use maud::{Markup, html};

use super::odds::{self, ACTIVE, ATTACKING};
use super::situations::never_asked;
use super::writer::{loaded, tactic_id, tactic_names};
use crate::balance::parts::{RANKS, Rank, ranking};
use crate::gothic::Project;
use crate::gothic::engine::{Draw, Tactic};

/// Compares as "more aggressive", field by field.
#[derive(PartialEq, PartialOrd)]
struct Aggression {
    attacks_in_melee: f64,
    activity_in_melee: f64,
    attacks_anywhere: f64,
}

struct Ranked {
    number: i32,
    aggression: Aggression,
    draw: Draw,
}

impl Ranked {
    fn new(project: &Project, tactic: &Tactic) -> Option<Self> {
        let draw = odds::melee(project, tactic)?;
        let mut attacks_anywhere = 0.0;
        for (lookup, member) in project.members(tactic) {
            if never_asked(project, lookup.situation()).is_none()
                && let Some(draw) = member.draw()
            {
                attacks_anywhere += odds::share(project, &draw, ATTACKING);
            }
        }
        let aggression = Aggression {
            attacks_in_melee: odds::share(project, &draw, ATTACKING),
            activity_in_melee: odds::share(project, &draw, ACTIVE),
            attacks_anywhere,
        };
        Some(Self {
            number: tactic.number,
            aggression,
            draw,
        })
    }

    fn compare(&self, other: &Self) -> Ordering {
        let order = self.aggression.partial_cmp(&other.aggression);
        order.unwrap_or(Ordering::Equal)
    }
}

pub fn rankings(project: &Project) -> Markup {
    let mut tactics: Vec<_> = loaded(project).collect();
    // Where nobody is known to use any, the content scripts are missing.
    if tactics.iter().any(|tactic| is_used(project, tactic.number)) {
        tactics.retain(|tactic| is_used(project, tactic.number));
    }
    let mut tactics: Vec<_> = tactics
        .into_iter()
        .filter_map(|tactic| Ranked::new(project, tactic))
        .collect();
    let shown = RANKS.min(tactics.len().div_ceil(2));
    tactics.sort_by(|a, b| b.compare(a));
    let aggressive = ranks(project, &tactics);
    tactics.sort_by(Ranked::compare);
    let passive = ranks(project, &tactics);
    html! { div.rankings {
        (ranking("Most aggressive", "Odds of an attack, with the enemy in weapon range and in focus", &aggressive, shown))
        (ranking("Most passive", "The same odds. In a tie, the tactic that waits more comes first", &passive, shown))
    } }
}

fn is_used(project: &Project, tactic: i32) -> bool {
    let content = &project.content;
    content
        .npcs_with_tactic(tactic)
        .into_iter()
        .next()
        .is_some()
        || content.users(tactic).next().is_some()
}

fn ranks(project: &Project, tactics: &[Ranked]) -> Vec<Rank> {
    let rank = |ranked: &Ranked| {
        let (name, detail) = tactic_names(project, ranked.number);
        Rank {
            name,
            detail,
            picture: odds::stacked_bar(project, Some(&ranked.draw), true),
            figure: odds::whole_percent(ranked.aggression.attacks_in_melee),
            row: tactic_id(ranked.number),
        }
    };
    tactics.iter().map(rank).collect()
}

//! The most aggressive and the most passive tactics.

use std::cmp::Ordering;

use maud::{Markup, html};

use super::odds::{self, ACTIVE, ATTACKING};
use super::tactics::never_asked;
use super::{Writer, loaded};
use crate::balance::parts::{RANKS, Rank, ranking};
use crate::gothic::Project;
use crate::gothic::engine::{Draw, Instance, Tactic};
use crate::gothic::features::describe;

/// Compares as "more aggressive", field by field.
#[derive(PartialEq, PartialOrd)]
struct Aggression {
    attacks_in_melee: f64,
    activity_in_melee: f64,
    attacks_anywhere: f64,
}

struct Ranked<'a> {
    number: i32,
    aggression: Aggression,
    instance: &'a Instance,
    draw: Draw,
}

impl<'a> Ranked<'a> {
    fn new(project: &'a Project, tactic: &'a Tactic) -> Option<Self> {
        let (instance, draw) = odds::melee(project, tactic)?;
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
            instance,
            draw,
        })
    }

    fn compare(&self, other: &Self) -> Ordering {
        let order = self.aggression.partial_cmp(&other.aggression);
        order.unwrap_or(Ordering::Equal)
    }
}

impl Writer<'_> {
    pub fn rankings(&mut self) -> Markup {
        let project = self.project;
        let tactics = loaded(project).filter_map(|tactic| Ranked::new(project, tactic));
        let mut tactics: Vec<_> = tactics.collect();
        let shown = RANKS.min(tactics.len().div_ceil(2));
        tactics.sort_by(|a, b| b.compare(a));
        let aggressive = self.ranks(&tactics[..shown]);
        tactics.sort_by(Ranked::compare);
        let passive = self.ranks(&tactics[..shown]);
        html! { div.rankings {
            (ranking("Most aggressive", "Odds of an attack, with the enemy in weapon range and in focus", &aggressive))
            (ranking("Most passive", "The same odds. In a tie, the tactic that waits more comes first", &passive))
        } }
    }

    fn ranks(&mut self, tactics: &[Ranked]) -> Vec<Rank> {
        let project = self.project;
        let ranks = tactics.iter().map(|ranked| Rank {
            name: describe::nickname(project, ranked.number),
            detail: format!("tactic {}", ranked.number),
            picture: odds::stacked_bar(project, Some(&ranked.draw), true),
            figure: odds::whole_percent(ranked.aggression.attacks_in_melee),
            link: self.link(&project.name(ranked.instance)),
        });
        ranks.collect()
    }
}

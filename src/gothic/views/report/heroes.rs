//! The heroes that a reader can choose between. Every number is worked out here, once for each.

use maud::{Markup, html};

use crate::balance::parts::{choice, inline_if_chosen, part_if_chosen, prose};
use crate::gothic::fights::{Fighter, Fights};
use crate::gothic::npcs::hero_name;

const CHOICE: &str = "hero";

pub struct Heroes {
    /// The opponent that the settings name comes first.
    pub all: Vec<Fighter>,
    /// Why there is no such opponent.
    problem: Option<String>,
}

impl Heroes {
    pub fn of(fights: &Fights) -> Self {
        let (mut all, problem) = match fights.opponent() {
            Ok(opponent) => (Vec::from_iter(opponent), None),
            Err(problem) => (Vec::new(), Some(problem)),
        };
        let described = fights.project.heroes.iter().map(|hero| fights.hero(hero));
        let player = fights
            .project
            .content
            .npc(hero_name(&*fights.project.content))
            .map(Fighter::from);
        for hero in described.chain(player) {
            if !all.iter().any(|known| known.npc.is(&hero.npc)) {
                all.push(hero);
            }
        }
        Self { all, problem }
    }

    /// The list to choose from, and what there is to say about the chosen one.
    pub fn chooser(&self) -> Markup {
        let names = self.all.iter().map(|hero| hero.npc.name.text());
        html! {
            @if let Some(problem) = &self.problem { p.about { (prose(problem)) } }
            @match &self.all[..] {
                [] => {}
                [only] => p.about { "Hits are counted against " (only.npc.name.text()) "." },
                _ => p { (choice(CHOICE, "Count hits against", names)) },
            }
            (self.parts(|hero| html! { @for note in &hero.notes { p.about { (prose(note)) } } }))
        }
    }

    /// Whole paragraphs or tables, of which the chosen hero's show.
    pub fn parts(&self, mut part: impl FnMut(&Fighter) -> Markup) -> Markup {
        html! {
            @for (index, hero) in self.all.iter().enumerate() { (part_if_chosen(CHOICE, index, self.all.len(), part(hero))) }
        }
    }

    /// The same within a cell. `words` gets the hero's index.
    pub fn inline(&self, mut words: impl FnMut(usize) -> Markup) -> Markup {
        html! {
            @for index in 0..self.all.len() { (inline_if_chosen(CHOICE, index, self.all.len(), words(index))) }
        }
    }
}

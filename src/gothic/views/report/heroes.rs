//! The heroes that a reader can choose between. Every number is worked out here, once for each.

use maud::{Markup, html};

use crate::balance::choices::{Choice, Choices, list_of_choices};
use crate::balance::parts::prose;
use crate::gothic::fights::{Fighter, Fights};
use crate::gothic::npcs::hero_name;

const CHOICE: &str = "hero";

pub struct Heroes {
    /// The opponent that the settings name comes first.
    pub all: Vec<Fighter>,
    /// Why there is no such opponent.
    problem: Option<String>,
    pub choices: Choices,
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
        Self {
            all,
            problem,
            choices: Choices::default(),
        }
    }

    /// The list to choose from, and what there is to say about the chosen one.
    pub fn chooser(&self) -> Markup {
        let names = self
            .all
            .iter()
            .map(|hero| Choice::new(hero.npc.name.text()));
        html! {
            @if let Some(problem) = &self.problem { p.about { (prose(problem)) } }
            @match &self.all[..] {
                [] => {}
                [only] => p.about { "Hits are counted against " (only.npc.name.text()) "." },
                _ => p { (list_of_choices(CHOICE, "Count hits against", names)) },
            }
            (self.block(|hero| html! { @for note in &self.all[hero].notes { p.about { (prose(note)) } } }))
        }
    }

    /// Whole paragraphs or tables, of which the chosen hero's show. `part` gets the hero's index.
    pub fn block(&self, part: impl FnMut(usize) -> Markup) -> Markup {
        self.block_of((0..self.all.len()).map(part).collect())
    }

    pub fn block_of(&self, parts: Vec<Markup>) -> Markup {
        self.choices.block(CHOICE, parts)
    }

    /// The same within a line.
    pub fn inline(&self, words: impl FnMut(usize) -> Markup) -> Markup {
        self.inline_of((0..self.all.len()).map(words).collect())
    }

    pub fn inline_of(&self, words: Vec<Markup>) -> Markup {
        self.choices.inline(CHOICE, words)
    }
}

//! What the compiler and the engine make of a project: its names, each instance's slots, and the tactics.

mod compilation;
mod draw;
mod instances;
mod layers;
mod numbers;
mod symbols;

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

pub use crate::daedalus::Id;
pub use compilation::{Compilation, LastCompilation, ScriptEdit};
pub use draw::{Draw, Share};
use instances::Bodies;
pub use instances::{Instance, Write};
pub use layers::Base;
pub use symbols::{Symbols, guess_game};

use super::FightScript;
use super::content::Content;
use super::models::Models;
use super::schema::{Engine, Game, Lookup, SITUATIONS, Situation, TACTIC_LIMIT};
use crate::daedalus::{Declaration, SrcList};
use crate::text::{Place, Source, Span};

/// How much of a project is at hand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Whole,
    /// Something that it lists is missing or unreadable.
    Partial,
    /// One script with no `Fight.src` above it.
    Lone,
    /// The last script is one that `Fight.src` doesn't reach; the others only lend it their names.
    Stray,
}

#[derive(Default)]
pub struct Inputs {
    pub scope: Scope,
    pub base: Base,
    /// It is a Ninja patch, in which a name that is declared again replaces the earlier one.
    pub is_patch: bool,
    /// For a script that no list reaches, the tactics of those that one does.
    pub listed_numbers: Arc<BTreeSet<i32>>,
    /// The first line of a list of content scripts that matches no file.
    pub missing_content: Option<Place>,
    /// `Fight.src` first.
    pub lists: Vec<Arc<SrcList>>,
    /// In compile order.
    pub scripts: Vec<Arc<FightScript>>,
    pub content: Arc<Content>,
    pub models: Arc<Models>,
    /// The opponent that hits are counted against, if it isn't the hero.
    pub against: Option<String>,
    /// Told from the scripts unless set.
    pub game: Option<Game>,
    pub engine: Engine,
    pub last_compilation: Arc<LastCompilation>,
}

pub struct Project {
    pub scope: Scope,
    pub base: Base,
    pub is_patch: bool,
    listed_numbers: Arc<BTreeSet<i32>>,
    pub missing_content: Option<Place>,
    pub lists: Vec<Arc<SrcList>>,
    pub content: Arc<Content>,
    pub models: Arc<Models>,
    /// The opponent that hits are counted against, if it isn't the hero.
    pub against: Option<String>,
    pub engine: Engine,
    compilation: Arc<Compilation>,
}

impl Deref for Project {
    type Target = Compilation;

    fn deref(&self) -> &Compilation {
        &self.compilation
    }
}

#[derive(Clone)]
pub struct Tactic {
    pub number: i32,
    /// Indices into [`Compilation::instances`], by row of [`SITUATIONS`].
    rows: [Option<usize>; SITUATIONS.len()],
    first: usize,
}

impl Project {
    pub fn new(inputs: Inputs) -> Self {
        Self {
            compilation: Compilation::of(&inputs),
            scope: inputs.scope,
            base: inputs.base,
            is_patch: inputs.is_patch,
            listed_numbers: inputs.listed_numbers,
            missing_content: inputs.missing_content,
            lists: inputs.lists,
            content: inputs.content,
            models: inputs.models,
            against: inputs.against,
            engine: inputs.engine,
        }
    }

    pub fn declaration(&self, instance: &Instance) -> &Declaration {
        self.symbols.declaration(instance.id)
    }

    pub fn file(&self, instance: &Instance) -> &Arc<Source> {
        &self.symbols.scripts[instance.id.script].file
    }

    pub fn name(&self, instance: &Instance) -> Place {
        self.symbols.name(instance.id)
    }

    /// The digits that end the name of an instance that the engine finds.
    pub fn number_span(&self, instance: &Instance) -> Span {
        let name = self.name(instance);
        Span::new(
            name.span.start
                + name
                    .text()
                    .trim_end_matches(|c: char| c.is_ascii_digit())
                    .len(),
            name.span.end,
        )
    }

    /// Nothing for a name that this game and engine never ask for.
    pub fn lookup(&self, instance: &Instance) -> Option<Lookup> {
        instance
            .lookup
            .filter(|lookup| lookup.situation().exists(self.game, self.engine))
    }

    /// Whether a fight in this game and engine can ever get to a situation. If not, its moves are never played.
    pub fn asks_for(&self, situation: &Situation) -> bool {
        situation.is_asked(self.game, self.engine)
    }

    pub fn is_prototype(&self, instance: &Instance) -> bool {
        instance.is_prototype
    }

    pub fn instance(&self, id: Id) -> Option<&Instance> {
        self.instances()
            .binary_search_by_key(&id, |instance| instance.id)
            .ok()
            .map(|index| &self.instances()[index])
    }

    /// The instance that the engine finds.
    pub fn find(&self, lookup: Lookup) -> Option<&Instance> {
        self.member(self.tactics.get(&lookup.tactic)?, lookup.row)
    }

    pub fn member(&self, tactic: &Tactic, row: usize) -> Option<&Instance> {
        Some(&self.instances()[tactic.rows[row]?])
    }

    /// A tactic's instances, in priority order.
    pub fn members<'a>(
        &'a self,
        tactic: &'a Tactic,
    ) -> impl Iterator<Item = (Lookup, &'a Instance)> {
        let rows = tactic.rows.iter().enumerate();
        rows.filter_map(|(row, index)| {
            Some((
                Lookup {
                    row,
                    tactic: tactic.number,
                },
                &self.instances()[(*index)?],
            ))
        })
    }

    /// The one that is compiled first, of the project's own if it has any.
    pub fn first_member(&self, tactic: &Tactic) -> &Instance {
        &self.instances()[tactic.first]
    }

    /// `MAX_FIGHTAI`, where it is known. A whole project without it loads nothing.
    pub fn tactic_limit(&self) -> Option<i32> {
        match self.symbols.get(TACTIC_LIMIT) {
            Some(id) => self.symbols.value(id, 0),
            None => self
                .is_sound()
                .then_some(0)
                .filter(|_| !self.symbols.uses_built_in_class()),
        }
    }

    /// Whether everything was read, so that what isn't found isn't there.
    pub fn is_sound(&self) -> bool {
        self.scope == Scope::Whole
            && self
                .symbols
                .scripts
                .iter()
                .all(|script| script.errors.is_empty())
    }

    pub fn loads(&self, tactic: i32) -> bool {
        tactic >= self.engine.first_tactic()
            && self.tactic_limit().is_none_or(|limit| tactic < limit)
    }

    pub fn loaded_tactics(&self) -> impl Iterator<Item = &Tactic> {
        self.tactics
            .values()
            .filter(|tactic| self.loads(tactic.number))
    }

    /// "Tactic 17", or "Tactic 17 (FAI_SKELETON)".
    pub fn title(&self, tactic: i32) -> String {
        match self
            .content
            .names(tactic)
            .take(3)
            .collect::<Vec<_>>()
            .join(", ")
        {
            names if names.is_empty() => format!("Tactic {tactic}"),
            names => format!("Tactic {tactic} ({names})"),
        }
    }
}

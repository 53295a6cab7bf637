//! All that the Fight-AI scripts alone decide.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use super::instances::{Bodies, Instance};
use super::sources::{Base, Scope, Sources};
use super::symbols::Symbols;
use crate::daedalus::SrcList;
use crate::daedalus::check::{BuiltIns, Checked, Checker};
use crate::gothic::schema::{Engine, Game, Lookup, SITUATIONS};
use crate::text::has_extension;

pub struct Compilation {
    pub game: Game,
    pub engine: Engine,
    pub scope: Scope,
    pub base: Base,
    pub is_patch: bool,
    pub lists: Vec<Arc<SrcList>>,
    pub symbols: Symbols,
    pub(super) bodies: Bodies,
    checked: OnceLock<Vec<(usize, Arc<Checked>)>>,
    /// Every number that an instance has, whether or not it loads.
    pub tactics: BTreeMap<i32, Tactic>,
    pub(super) base_numbers: BTreeSet<i32>,
    pub(super) listed_numbers: Arc<BTreeSet<i32>>,
}

pub struct Tactic {
    pub number: i32,
    /// Indices into [`Compilation::instances`], by row of [`SITUATIONS`].
    pub(super) rows: [Option<usize>; SITUATIONS.len()],
    pub(super) first: usize,
}

impl Compilation {
    /// The instances and prototypes of the Fight-AI class, in compile order.
    pub fn instances(&self) -> &[Instance] {
        &self.bodies.instances
    }

    pub fn instances_in(&self, script: usize) -> &[Instance] {
        &self.instances()[self.bodies.range_of(script)]
    }

    /// What the compiler says of each of the project's own scripts. A compiled file has passed it already.
    pub fn checked(&self) -> &[(usize, Arc<Checked>)] {
        self.checked.get_or_init(|| {
            let (mut checker, scripts) = (
                Checker::new(&self.symbols, BuiltIns::Complete),
                self.symbols.judged_scripts(),
            );
            let sources = scripts.filter(|(_, script)| !has_extension(&script.file.path, "dat"));
            sources
                .map(|(script, _)| (script, Arc::new(checker.check(script))))
                .collect()
        })
    }

    /// `game_of_content` is asked if neither a setting nor the moves tell the game.
    pub fn new(sources: Sources, game_of_content: impl FnOnce() -> Option<Game>) -> Self {
        let (symbols, game) = Symbols::new(&sources, game_of_content);
        let mut compilation = Self {
            game,
            engine: sources.engine,
            scope: sources.scope,
            base: sources.base,
            is_patch: sources.is_patch,
            lists: sources.lists,
            bodies: Bodies::of(&symbols),
            checked: OnceLock::new(),
            symbols,
            tactics: BTreeMap::new(),
            base_numbers: BTreeSet::new(),
            listed_numbers: sources.listed_numbers,
        };
        for index in 0..compilation.instances().len() {
            if let Some(lookup) = compilation.instances()[index].lookup
                && lookup.situation().exists(game, sources.engine)
            {
                compilation.add_to_tactic(index, lookup);
            }
        }
        compilation
    }

    fn add_to_tactic(&mut self, index: usize, lookup: Lookup) {
        let tactic = self.tactics.entry(lookup.tactic).or_insert_with(|| Tactic {
            number: lookup.tactic,
            rows: Default::default(),
            first: index,
        });
        if tactic.rows[lookup.row].is_none() || self.is_patch {
            tactic.rows[lookup.row] = Some(index);
        }
        let instances = &self.bodies.instances;
        if !self.symbols.is_judged(instances[index].id) {
            self.base_numbers.insert(lookup.tactic);
        } else if !self.symbols.is_judged(instances[tactic.first].id) {
            tactic.first = index;
        }
    }
}

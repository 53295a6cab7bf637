//! All that the Fight-AI scripts alone decide. It outlives a project, so typing in a content script doesn't redo it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Base, Inputs, Instance, Scope, Symbols, Tactic, Write, instances};
use crate::gothic::rules::ScriptFindings;
use crate::gothic::schema::{Engine, Game, Lookup};

pub struct Compilation {
    pub game: Game,
    pub symbols: Symbols,
    /// The instances and prototypes of the Fight-AI class, in compile order.
    pub instances: Vec<Instance>,
    pub(super) writes: Vec<Write>,
    /// Every number that an instance has, whether or not it loads.
    pub tactics: BTreeMap<i32, Tactic>,
    pub(super) base_numbers: BTreeSet<i32>,
    pub findings: OnceLock<ScriptFindings>,
    made_under: Conditions,
}

/// All of the inputs that a compilation depends on, but for the scripts.
type Conditions = (Scope, bool, Option<Game>, Engine);

fn conditions(inputs: &Inputs) -> Conditions {
    (inputs.scope, inputs.is_patch, inputs.game, inputs.engine)
}

/// Keeps a project's latest compilation for the next one.
#[derive(Default)]
pub struct LastCompilation(Mutex<Option<Arc<Compilation>>>);

impl Compilation {
    pub(super) fn of(inputs: &Inputs) -> Arc<Self> {
        let last = || {
            inputs
                .last_compilation
                .0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(compilation) = last().as_ref()
            && compilation.is_of(inputs)
        {
            return compilation.clone();
        }
        let compilation = Arc::new(Self::new(inputs));
        *last() = Some(compilation.clone());
        compilation
    }

    fn is_of(&self, inputs: &Inputs) -> bool {
        let base = match &inputs.base {
            Base::Compiled(script) => Some(script),
            _ => None,
        };
        let scripts = base.into_iter().chain(&inputs.scripts).map(Arc::as_ptr);
        self.made_under == conditions(inputs)
            && !self.symbols.has_game_from_content
            && self.symbols.scripts[1..]
                .iter()
                .map(Arc::as_ptr)
                .eq(scripts)
    }

    fn new(inputs: &Inputs) -> Self {
        let (symbols, game) = Symbols::new(inputs);
        let (instances, writes) = instances::run_bodies(&symbols);
        let mut compilation = Self {
            game,
            symbols,
            instances,
            writes,
            tactics: BTreeMap::new(),
            base_numbers: BTreeSet::new(),
            findings: OnceLock::new(),
            made_under: conditions(inputs),
        };
        for index in 0..compilation.instances.len() {
            if let Some(lookup) = compilation.instances[index].lookup
                && lookup.situation().exists(game, inputs.engine)
            {
                compilation.add_to_tactic(index, lookup, inputs.is_patch);
            }
        }
        compilation
    }

    fn add_to_tactic(
        &mut self,
        index: usize,
        Lookup {
            row,
            tactic: number,
        }: Lookup,
        is_patch: bool,
    ) {
        let new = || Tactic {
            number,
            rows: Default::default(),
            first: index,
        };
        let tactic = self.tactics.entry(number).or_insert_with(new);
        if tactic.rows[row].is_none() || is_patch {
            tactic.rows[row] = Some(index);
        }
        if !self.symbols.is_judged(self.instances[index].id) {
            self.base_numbers.insert(number);
        } else if !self.symbols.is_judged(self.instances[tactic.first].id) {
            tactic.first = index;
        }
    }
}

//! All that the Fight-AI scripts alone decide. It outlives a project, so typing in a content script doesn't redo it,
//! and typing in a tactic's instances redoes only that script.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock};

use super::{Base, Bodies, Inputs, Instance, Scope, Symbols, Tactic};
use crate::gothic::FightScript;
use crate::gothic::rules::ScriptFindings;
use crate::gothic::schema::{Engine, Game, Lookup};
use crate::lock;

#[derive(Clone)]
pub struct Compilation {
    pub game: Game,
    pub symbols: Symbols,
    pub(super) bodies: Bodies,
    /// Every number that an instance has, whether or not it loads.
    pub tactics: BTreeMap<i32, Tactic>,
    pub(super) base_numbers: BTreeSet<i32>,
    pub findings: OnceLock<ScriptFindings>,
    pub last_edit: Option<ScriptEdit>,
    made_under: Conditions,
}

/// An edit after which only one script was compiled again.
#[derive(Clone)]
pub struct ScriptEdit {
    pub script: usize,
    pub has_renamed: bool,
    pub findings_before: ScriptFindings,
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
        // Taken out, so that it can be changed without a copy.
        let last = lock(&inputs.last_compilation.0).take();
        let compilation = last
            .and_then(|last| last.updated(inputs))
            .unwrap_or_else(|| Arc::new(Self::new(inputs)));
        *lock(&inputs.last_compilation.0) = Some(compilation.clone());
        compilation
    }

    /// The instances and prototypes of the Fight-AI class, in compile order.
    pub fn instances(&self) -> &[Instance] {
        &self.bodies.instances
    }

    pub fn instances_in(&self, script: usize) -> &[Instance] {
        &self.instances()[self.bodies.range_of(script)]
    }

    fn new(inputs: &Inputs) -> Self {
        let (symbols, game) = Symbols::new(inputs);
        let mut compilation = Self {
            game,
            bodies: Bodies::of(&symbols, 0..symbols.scripts.len()),
            symbols,
            tactics: BTreeMap::new(),
            base_numbers: BTreeSet::new(),
            findings: OnceLock::new(),
            last_edit: None,
            made_under: conditions(inputs),
        };
        compilation.gather_tactics(inputs);
        compilation
    }

    fn gather_tactics(&mut self, inputs: &Inputs) {
        self.tactics.clear();
        self.base_numbers.clear();
        for index in 0..self.instances().len() {
            if let Some(lookup) = self.instances()[index].lookup
                && lookup.situation().exists(self.game, inputs.engine)
            {
                self.add_to_tactic(index, lookup, inputs.is_patch);
            }
        }
    }

    fn add_to_tactic(&mut self, index: usize, lookup: Lookup, is_patch: bool) {
        let tactic = self.tactics.entry(lookup.tactic).or_insert_with(|| Tactic {
            number: lookup.tactic,
            rows: Default::default(),
            first: index,
        });
        if tactic.rows[lookup.row].is_none() || is_patch {
            tactic.rows[lookup.row] = Some(index);
        }
        let instances = &self.bodies.instances;
        if !self.symbols.is_judged(instances[index].id) {
            self.base_numbers.insert(lookup.tactic);
        } else if !self.symbols.is_judged(instances[tactic.first].id) {
            tactic.first = index;
        }
    }

    /// Nothing if the whole project must be compiled again.
    fn updated(mut self: Arc<Self>, inputs: &Inputs) -> Option<Arc<Self>> {
        match self.changed_scripts(inputs)?[..] {
            [] => {}
            [(index, script)] if self.symbols.can_take(index, script) => {
                Arc::make_mut(&mut self).recompile(index, script.clone(), inputs)?;
            }
            _ => return None,
        }
        Some(self)
    }

    /// With their indices. Nothing if more has changed than the texts of scripts.
    fn changed_scripts<'a>(
        &self,
        inputs: &'a Inputs,
    ) -> Option<Vec<(usize, &'a Arc<FightScript>)>> {
        let base = match &inputs.base {
            Base::Compiled(script) => Some(script),
            _ => None,
        };
        if self.made_under != conditions(inputs) || self.symbols.has_game_from_content {
            return None;
        }
        // The first script is the built-in one.
        let mut old_scripts = self.symbols.scripts.iter().enumerate().skip(1);
        let mut changed = Vec::new();
        for new in base.into_iter().chain(&inputs.scripts) {
            let (index, old) = old_scripts.next()?;
            if !Arc::ptr_eq(old, new) {
                changed.push((index, new));
            }
        }
        old_scripts.next().is_none().then_some(changed)
    }

    /// Gives nothing, and is of no more use, if the script no longer has the same instances of the class.
    fn recompile(&mut self, index: usize, script: Arc<FightScript>, inputs: &Inputs) -> Option<()> {
        let has_renamed = self.symbols.take(index, script);
        let bodies = Bodies::of(&self.symbols, index..index + 1);
        let id = |instance: &Instance| instance.id;
        let old_ids = self.instances_in(index).iter().map(id);
        if !old_ids.eq(bodies.instances.iter().map(id)) {
            return None;
        }
        self.bodies.replace(index, bodies);
        if has_renamed {
            self.gather_tactics(inputs);
        }
        self.last_edit = self.findings.take().map(|findings_before| ScriptEdit {
            script: index,
            has_renamed,
            findings_before,
        });
        Some(())
    }
}

//! The listed scripts whose names an unlisted one can use. With all of them, many such scripts would cost the square.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::daedalus::{DeclarationKind, Ident};
use crate::gothic::fight_script::FightScript;

/// Scripts with constants or prototypes that an unlisted script is offered, beyond those that it uses.
const MOST_SPARE: usize = 32;

#[derive(Default)]
pub struct ListedNames {
    scripts: Vec<Arc<FightScript>>,
    by_name: FxHashMap<Ident, usize>,
    spare: Vec<usize>,
    /// Of their tactics.
    pub numbers: Arc<BTreeSet<i32>>,
}

impl ListedNames {
    pub fn new(scripts: &[Arc<FightScript>]) -> Self {
        let (mut by_name, mut spare, mut numbers) =
            (FxHashMap::default(), Vec::new(), BTreeSet::new());
        for (index, script) in scripts.iter().enumerate() {
            numbers.extend(script.lookups.iter().flatten().map(|lookup| lookup.tactic));
            let mut has_more_than_instances = false;
            for declaration in &script.declarations {
                by_name.entry(declaration.ident).or_insert(index);
                has_more_than_instances |= declaration.kind != DeclarationKind::Instance;
            }
            if has_more_than_instances && spare.len() < MOST_SPARE {
                spare.push(index);
            }
        }
        Self {
            scripts: scripts.to_vec(),
            by_name,
            spare,
            numbers: Arc::new(numbers),
        }
    }

    /// In compile order: those whose names it needs, and one whose name it repeats.
    pub fn needed_by(&self, stray: &FightScript) -> Vec<Arc<FightScript>> {
        let declaring = |name: &Ident| self.by_name.get(name).copied();
        let mut wanted = self.spare.clone();
        wanted.extend(stray.words().iter().filter_map(declaring));
        wanted.extend(
            stray
                .declarations
                .iter()
                .find_map(|declaration| declaring(&declaration.ident)),
        );
        let mut chosen = BTreeSet::new();
        while let Some(index) = wanted.pop() {
            if chosen.insert(index) {
                wanted.extend(self.scripts[index].words().iter().filter_map(declaring));
            }
        }
        chosen
            .into_iter()
            .map(|index| self.scripts[index].clone())
            .collect()
    }
}

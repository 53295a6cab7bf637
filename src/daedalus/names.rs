//! A program's scripts in compile order, and the table from each global name to its declaration.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::id::Id;
use super::ident::{Ident, hash_of, mix};
use super::program::Program;
use super::syntax::{Declaration, Form, Script};

pub struct Names {
    /// The first is the built-in one, whose names count only where no other script declares them.
    pub scripts: Vec<Arc<Script>>,
    table: Arc<Table>,
    /// See [`Program::player`].
    pub player: Option<String>,
}

struct Table {
    counting: FxHashMap<Ident, CompactId>,
    versions: FxHashMap<Ident, Vec<Id>>,
    duplicates: Vec<(Id, Id)>,
}

/// Which of two declarations with one name counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Winner {
    First,
    /// As in a Ninja patch, and under Union.
    Last,
}

/// The table is made anew at each keystroke in a name, so it is kept small.
#[derive(Clone, Copy)]
struct CompactId(u32, u32);

/// How much of a declaration a result depends on.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// All but a body's statements.
    Signature,
    Whole,
}

impl Names {
    /// Only the declarations that `is_included` get into the table.
    pub fn new(
        scripts: Vec<Arc<Script>>,
        winner: Winner,
        is_included: impl Fn(Id, &Declaration) -> bool,
    ) -> Self {
        let total = scripts.iter().map(|it| it.declarations.len()).sum();
        let mut table = Table {
            counting: FxHashMap::with_capacity_and_hasher(total, Default::default()),
            versions: FxHashMap::default(),
            duplicates: Vec::new(),
        };
        for script in (1..scripts.len()).chain([0]) {
            for (index, declaration) in scripts[script].declarations.iter().enumerate() {
                let id = Id { script, index };
                if is_included(id, declaration) {
                    table.declare(id, declaration, winner);
                }
            }
        }
        Self {
            scripts,
            table: Arc::new(table),
            player: None,
        }
    }

    /// For other texts of the same scripts. Nothing if they declare other names.
    pub fn with_same_table(&self, scripts: &[Arc<Script>]) -> Option<Self> {
        let entry = |it: &Declaration| (it.ident, it.form, it.is_ascii);
        let is_alike = |(old, new): (&Arc<Script>, &Arc<Script>)| {
            let [before, after] = [old, new].map(|it| it.declarations.iter().map(entry));
            Arc::ptr_eq(old, new) || before.eq(after)
        };
        self.scripts
            .iter()
            .zip(scripts)
            .all(is_alike)
            .then(|| Self {
                scripts: scripts.into(),
                table: self.table.clone(),
                player: self.player.clone(),
            })
    }

    /// Each declaration whose name was taken, with the one that had it then.
    pub fn duplicates(&self) -> &[(Id, Id)] {
        &self.table.duplicates
    }

    /// In compile order, with the built-in ones.
    pub fn declarations(&self) -> impl Iterator<Item = (Id, &Declaration)> {
        self.scripts.iter().enumerate().flat_map(|(script, tree)| {
            let all = tree.declarations.iter().enumerate();
            all.map(move |(index, declaration)| (Id { script, index }, declaration))
        })
    }

    /// It changes if any of a name's declarations does, or moves among the others. Spaces and comments don't count.
    pub(super) fn fingerprint(&self, ident: Ident, depth: Depth) -> u64 {
        let of = |id: Id| {
            let declaration = self.declaration(id);
            let tokens = match depth {
                Depth::Signature => declaration.signature,
                Depth::Whole => declaration.whole,
            };
            mix(tokens, hash_of(id))
        };
        let Some(id) = self.look_up(ident) else {
            return 0;
        };
        let versions = self.versions(ident).iter();
        versions.fold(of(id), |hash, &version| mix(hash, of(version)))
    }

    /// While it stays the same, so does every [`Self::fingerprint`].
    pub(super) fn fingerprint_of_all(&self, depth: Depth) -> u64 {
        let scripts = self.scripts.iter();
        scripts.fold(0, |hash, script| match depth {
            Depth::Signature => mix(hash, script.signatures),
            Depth::Whole => mix(hash, script.wholes),
        })
    }
}

impl Table {
    #[inline]
    fn declare(&mut self, id: Id, declaration: &Declaration, winner: Winner) {
        let compact = CompactId(id.script as u32, id.index as u32);
        match self.counting.entry(declaration.ident) {
            Entry::Vacant(entry) => _ = entry.insert(compact),
            Entry::Occupied(_) if id.is_built_in() || declaration.form == Form::Extern => return,
            Entry::Occupied(mut entry) => {
                let earlier = entry.get().id();
                if winner == Winner::Last {
                    entry.insert(compact);
                }
                self.add_version(declaration.ident, earlier, id);
                self.duplicates.push((id, earlier));
            }
        }
        if !declaration.is_ascii {
            let alike = Ident::in_any_encoding(&declaration.key);
            if let Some(earlier) = self.counting.insert(alike, compact) {
                self.add_version(alike, earlier.id(), id);
            }
        }
    }

    fn add_version(&mut self, ident: Ident, earlier: Id, id: Id) {
        let versions = self.versions.entry(ident).or_insert_with(|| vec![earlier]);
        versions.push(id);
    }
}

impl CompactId {
    fn id(self) -> Id {
        Id {
            script: self.0 as usize,
            index: self.1 as usize,
        }
    }
}

impl Program for Names {
    #[inline]
    fn tree(&self, script: usize) -> &Script {
        &self.scripts[script]
    }

    #[inline]
    fn look_up(&self, ident: Ident) -> Option<Id> {
        Some(self.table.counting.get(&ident)?.id())
    }

    #[inline]
    fn versions(&self, ident: Ident) -> &[Id] {
        self.table.versions.get(&ident).map_or(&[], Vec::as_slice)
    }
}

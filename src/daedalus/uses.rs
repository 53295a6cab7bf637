//! What a result has looked up in a program. The result holds for as long as those answers do.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::globals::{Globals, Start};
use super::id::Id;
use super::ident::{Ident, mix};
use super::names::{Depth, Names};
use super::program::Program;
use super::syntax::Script;

/// A program that notes what it is asked.
struct Recorder<'a> {
    names: &'a Names,
    globals: &'a Globals,
    looked_up: RefCell<FxHashSet<Ident>>,
    pointed_into: RefCell<FxHashSet<usize>>,
}

pub struct Uses {
    /// Declared or not.
    names: Box<[Ident]>,
    /// Of all their fingerprints.
    digest: u64,
    /// The scripts that the result has places in, each with a hash of its text.
    texts: Box<[(usize, u64)]>,
    /// The fingerprint of the last program in which the names were found unchanged.
    confirmed_for: AtomicU64,
}

/// A program, as far as results of one depth can tell it from another.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    names: &'a Names,
    depth: Depth,
    fingerprint: u64,
}

impl<'a> Version<'a> {
    pub fn new(names: &'a Names, depth: Depth) -> Self {
        Self {
            names,
            depth,
            fingerprint: mix(
                names.fingerprint_of_all(depth),
                FxBuildHasher.hash_one(&names.player),
            ),
        }
    }

    /// Gives what `work` makes of the program, and what it has used for that.
    pub fn record<T>(self, globals: &Globals, work: impl FnOnce(&dyn Program) -> T) -> (T, Uses) {
        let recorder = Recorder {
            names: self.names,
            globals,
            looked_up: RefCell::default(),
            pointed_into: RefCell::default(),
        };
        let result = work(&recorder);
        let names: Box<[_]> = recorder.looked_up.take().into_iter().collect();
        let scripts = recorder.pointed_into.take().into_iter();
        let texts = scripts.map(|script| (script, self.names.tree(script).text_hash()));
        let uses = Uses {
            digest: self.digest(&names),
            names,
            texts: texts.collect(),
            confirmed_for: self.fingerprint.into(),
        };
        (result, uses)
    }

    pub fn upholds(self, uses: &Uses) -> bool {
        if uses.confirmed_for.load(Ordering::Relaxed) != self.fingerprint {
            if self.digest(&uses.names) != uses.digest {
                return false;
            }
            uses.confirmed_for
                .store(self.fingerprint, Ordering::Relaxed);
        }
        uses.texts.iter().all(|&(script, hash)| {
            let script = self.names.scripts.get(script);
            script.is_some_and(|script| script.text_hash() == hash)
        })
    }

    fn digest(self, names: &[Ident]) -> u64 {
        let fingerprints = names
            .iter()
            .map(|&it| self.names.fingerprint(it, self.depth));
        fingerprints.fold(FxBuildHasher.hash_one(&self.names.player), mix)
    }
}

impl Program for Recorder<'_> {
    fn player(&self) -> Option<&str> {
        self.names.player.as_deref()
    }

    fn tree(&self, script: usize) -> &Script {
        self.names.tree(script)
    }

    fn look_up(&self, ident: Ident) -> Option<Id> {
        self.looked_up.borrow_mut().insert(ident);
        self.names.look_up(ident)
    }

    fn versions(&self, ident: Ident) -> &[Id] {
        self.looked_up.borrow_mut().insert(ident);
        self.names.versions(ident)
    }

    fn start_of(&self, variable: Ident) -> Start {
        self.globals.start_of(variable)
    }

    fn record_use(&self, id: Id) {
        self.looked_up
            .borrow_mut()
            .insert(self.declaration(id).ident);
    }

    fn record_place(&self, id: Id) {
        self.pointed_into.borrow_mut().insert(id.script);
    }
}

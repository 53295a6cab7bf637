//! Runs an instance's body, with its prototypes and the functions that it calls.
//!
//! Global variables are unknown. An `if` on something unknown runs both ways, and what they agree on is kept.

mod constants;
mod names;
mod program;
mod run;
mod state;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use self::constants::Constants;
use self::names::Routine;
pub use self::program::Program;
use self::run::Frame;
use self::state::Layout;
pub use self::state::{Effect, Object};
use super::{Id, Value};
use crate::limits::{RUN_DEPTH, RUN_STEPS};
use crate::text::Span;

/// What the engine adds to the language. A value of this type is one thing that a call of it did.
pub trait Externals<'a>: Copy + PartialEq {
    /// Stands for code that couldn't be run.
    const ANYTHING: Self;

    /// Nothing for a function that isn't one of these. `key` is in upper case.
    fn call(
        key: &str,
        arguments: &[Value<'a>],
        effects: &mut Vec<Effect<Self>>,
    ) -> Option<Value<'a>>;

    /// Nothing for a name that the engine doesn't set.
    fn variable(key: &str) -> Option<Value<'a>>;

    /// Whether a function that is declared nowhere must be in a missing script, since the engine has no such name.
    fn is_missing_script_function(key: &str) -> bool;
}

/// A run went past a limit, or met what it can't follow.
struct Stopped;
type Run<T> = Result<T, Stopped>;

/// A call in an instance's own body.
pub struct TracedCall<'a, E> {
    /// With its `;`.
    pub span: Span,
    pub before: Object<'a, E>,
    pub after: Object<'a, E>,
}

/// What it learns of functions, prototypes and constants serves all its later runs, which must be of the same class.
pub struct Machine<'a, E> {
    program: &'a dyn Program,
    routines: FxHashMap<Id, Rc<Routine<'a>>>,
    classes: FxHashMap<Id, Rc<Layout>>,
    constants: FxHashMap<Id, SmallVec<[Value<'a>; 1]>>,
    /// Only a change to one of these, or to the program's names, can change what its runs gave.
    pub scripts_read: FxHashSet<usize>,
    instance: Option<Id>,
    object: Object<'a, E>,
    trace: Option<Vec<TracedCall<'a, E>>>,
    steps: usize,
    depth: usize,
}

impl<'a, E: Externals<'a>> Machine<'a, E> {
    pub fn new(program: &'a dyn Program) -> Self {
        Self {
            program,
            routines: FxHashMap::default(),
            classes: FxHashMap::default(),
            constants: FxHashMap::default(),
            scripts_read: FxHashSet::default(),
            instance: None,
            object: Object::new(Rc::default()),
            trace: None,
            steps: 0,
            depth: 0,
        }
    }

    /// The number that a constant stands for. `key` is in upper case.
    pub fn constant(&mut self, key: &str) -> Option<i32> {
        let id = self.find(key)?;
        self.constant_at(id)
    }

    pub fn constant_at(&mut self, id: Id) -> Option<i32> {
        self.steps = 0;
        self.scripts_read.insert(id.script);
        self.constant_element(id, Value::Integer(0)).ok()?.integer()
    }

    /// Runs an instance or a prototype as one of the class with the name `class_key`.
    pub fn run(&mut self, id: Id, class_key: &str) -> Object<'a, E> {
        self.steps = 0;
        self.instance = Some(id);
        if self.construct(id, class_key).is_err() {
            self.object.forget();
        }
        std::mem::replace(&mut self.object, Object::new(Rc::default()))
    }

    /// Like [`Self::run`], and gives the object around each call that stands in the body itself, outside any `if`.
    pub fn trace(&mut self, id: Id, class_key: &str) -> Vec<TracedCall<'a, E>> {
        self.trace = Some(Vec::new());
        self.run(id, class_key);
        self.trace.take().unwrap_or_default()
    }

    fn construct(&mut self, id: Id, class_key: &str) -> Run<()> {
        let class = self.find(class_key).ok_or(Stopped)?;
        self.object = Object::new(self.class(class)?);
        let mut prototypes = self.program.ancestors(id);
        self.scripts_read
            .extend(prototypes.iter().chain([&id]).map(|id| id.script));
        if prototypes.last() == Some(&class) {
            prototypes.pop();
        } else {
            self.object.forget();
        }
        let trace = self.trace.take();
        for &prototype in prototypes.iter().rev() {
            self.call(prototype, &[])?;
        }
        self.trace = trace;
        self.call(id, &[]).map(drop)
    }

    fn spend(&mut self, steps: usize) -> Run<()> {
        self.steps += steps;
        if self.steps > RUN_STEPS {
            Err(Stopped)
        } else {
            Ok(())
        }
    }

    fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        if self.depth >= RUN_DEPTH {
            return Err(Stopped);
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }
}

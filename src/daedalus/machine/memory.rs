//! What one run has done so far.
//!
//! Daedalus has no stack: a function has one set of locals, which outlast a call and which recursion shares.
//! So they lie in one row with the globals that the run has set.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::object::{Object, Row, Slots, join_rows};
use crate::daedalus::{Id, Unknown, Value};

/// One of the ways that a run may have gone.
#[derive(Clone)]
pub(super) struct Course<'a, D> {
    pub object: Object<'a, D>,
    pub variables: Row<'a>,
    /// The fields of the other objects.
    pub others: Vec<Row<'a>>,
}

pub(super) struct Memory<'a, D> {
    pub course: Course<'a, D>,
    /// What each variable holds until it is set. A course that never got to one takes its value from here.
    initial: Vec<Value<'a>>,
    /// Where the locals of each routine start that was called.
    pub locals: FxHashMap<Id, usize>,
    pub globals: FxHashMap<Id, Slots>,
}

impl<'a, D: Copy + PartialEq + From<Unknown>> Memory<'a, D> {
    pub fn new() -> Self {
        Self {
            course: Course {
                object: Object::new(Rc::default()),
                variables: Rc::default(),
                others: Vec::new(),
            },
            initial: Vec::new(),
            locals: FxHashMap::default(),
            globals: FxHashMap::default(),
        }
    }

    pub fn start_with(&mut self, object: Object<'a, D>) {
        self.course.object = object;
        Rc::make_mut(&mut self.course.variables).clear();
        self.course.others.clear();
        self.initial.clear();
        self.locals.clear();
        self.globals.clear();
    }

    /// The values that a copy of the course has.
    pub fn size(&self) -> usize {
        let object = &self.course.object;
        object.fields.len() + object.effects().len() + self.initial.len()
    }

    /// Makes room for variables, and gives where it starts.
    pub fn add(&mut self, initial: &[Value<'a>]) -> usize {
        let start = self.initial.len();
        self.initial.extend_from_slice(initial);
        pad(&mut self.course, &self.initial);
        start
    }

    /// Goes on with another course, and gives the one that was left.
    pub fn switch_to(&mut self, mut course: Course<'a, D>) -> Course<'a, D> {
        pad(&mut course, &self.initial);
        std::mem::replace(&mut self.course, course)
    }

    /// Keeps what it and the present course agree on. `condition` is what decides between them.
    pub fn join(&mut self, mut other: Course<'a, D>, condition: Unknown) {
        pad(&mut other, &self.initial);
        self.course.object.join(&other.object, condition);
        join_rows(&mut self.course.variables, &other.variables, condition);
        for (ours, theirs) in self.course.others.iter_mut().zip(&other.others) {
            join_rows(ours, theirs, condition);
        }
    }

    /// Those of a routine that was called, and has this many.
    pub fn forget_locals(&mut self, routine: Id, count: usize, why: Unknown) {
        if let Some(&start) = self.locals.get(&routine) {
            Rc::make_mut(&mut self.course.variables)[start..start + count]
                .fill(Value::Unknown(why));
        }
    }

    /// After code that may have done anything.
    pub fn forget(&mut self, why: Unknown) {
        self.course.object.forget(why);
        for fields in &mut self.course.others {
            Rc::make_mut(fields).fill(Value::Unknown(why));
        }
        for slots in self.globals.values() {
            Rc::make_mut(&mut self.course.variables)[slots.range()].fill(Value::Unknown(why));
        }
    }
}

fn pad<'a, D>(course: &mut Course<'a, D>, initial: &[Value<'a>]) {
    let length = course.variables.len();
    if length < initial.len() {
        Rc::make_mut(&mut course.variables).extend_from_slice(&initial[length..]);
    }
}

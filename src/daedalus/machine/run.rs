//! Starts a run, and calls bodies.

use std::rc::Rc;

use super::externals::{Externals, Unset};
use super::memory::{Course, Memory};
use super::object::{Layout, Object, Read};
use super::rolls::Rolls;
use super::routine::Routine;
use super::routines::Routines;
use crate::cancel::stop_if_cancelled;
use crate::daedalus::{Assumed, Cause, Constants, Id, Ident, Program, Unknown, Value};
use crate::limits::{RUN_DEPTH, RUN_STEPS};
use crate::text::Span;

/// Copying this many values costs about as much as one step.
pub(super) const VALUES_PER_STEP: usize = 16;

pub(super) const FIRST: Value = Value::Integer(0);

/// An error ends the whole run: it went past a limit, or met what it can't follow.
pub type Run<T> = Result<T, Unknown>;

/// A call in an instance's own body.
pub struct TracedCall<'a, D> {
    /// With its `;`.
    pub span: Span,
    pub before: Object<'a, D>,
    pub after: Object<'a, D>,
}

/// An assignment to a field of the instance that is running.
#[derive(Clone, Copy)]
pub struct FieldWrite {
    /// Nothing for a name that isn't declared, and may have been meant as a field.
    pub field: Option<Ident>,
    pub index: Option<i32>,
    pub value: Option<i32>,
    /// The declaration that it stands in, and the assignment's node there.
    pub owner: Id,
    pub node: usize,
}

/// What it has prepared serves all its later runs, but no run's result depends on an earlier one.
pub struct Machine<'a, E: Externals<'a>> {
    pub externals: E,
    pub unset: Unset,
    /// The global variables that the last run took as 0, each once.
    pub(super) assumed: Vec<Id>,
    /// The class of each other object, and the instance that it was made from.
    pub(super) others: Vec<(Rc<Layout>, Option<Id>)>,
    /// Noted only in a run with others.
    pub(super) reads: Vec<Read>,
    pub(super) rolls: Rolls,
    pub(super) routines: Routines<'a>,
    pub(super) memory: Memory<'a, E::SideEffect>,
    pub(super) instance: Option<Id>,
    class: Option<Id>,
    /// That of the innermost `if` that runs both ways.
    pub(super) condition: Unknown,
    pub(super) past_limit: Unknown,
    pub(super) trace: Option<Vec<TracedCall<'a, E::SideEffect>>>,
    pub(super) writes: Option<Vec<FieldWrite>>,
    pub(super) steps: usize,
    pub(super) depth: usize,
}

/// One call of a routine.
pub(super) struct Frame<'r, 'a, D> {
    pub routine: &'r Routine<'a>,
    /// Where its locals start among the variables.
    pub locals: usize,
    /// What the courses that have met a `return` agree on.
    pub returned: Option<(Parted<'a, D>, Value<'a>)>,
}

/// A course that was put aside, and the condition at which it parted from the others.
pub(super) struct Parted<'a, D> {
    pub course: Course<'a, D>,
    pub condition: Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    GoesOn,
    Returned,
    Broke,
    Continued,
}

impl<'a, E: Externals<'a>> Machine<'a, E> {
    pub fn new(program: &'a dyn Program, externals: E) -> Self {
        let nowhere = Unknown::of(
            Cause::Limit,
            Id {
                script: 0,
                index: 0,
            },
        );
        Self {
            externals,
            unset: Unset::Unknown,
            assumed: Vec::new(),
            others: Vec::new(),
            reads: Vec::new(),
            rolls: Rolls::default(),
            routines: Routines::new(program),
            memory: Memory::new(),
            instance: None,
            class: None,
            condition: nowhere,
            past_limit: nowhere,
            trace: None,
            writes: None,
            steps: 0,
            depth: 0,
        }
    }

    pub fn constants(&mut self) -> &mut Constants<'a> {
        &mut self.routines.constants
    }

    /// The names of the global variables that the last run took as 0.
    pub fn assumed(&self) -> Assumed {
        self.assumed
            .iter()
            .map(|&id| self.routines.program.spelling(id).into())
            .collect()
    }

    /// Those that the last run took.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The instance, prototypes and functions that the last run got to.
    pub fn called(&self) -> impl Iterator<Item = Id> {
        self.memory.locals.keys().copied()
    }

    /// An object of the class with this name, with all fields 0.
    pub fn blank(&mut self, class: &str) -> Object<'a, E::SideEffect> {
        let class = self.routines.program.find(class);
        let layout = class.and_then(|class| self.routines.class(class).ok());
        Object::new(layout.unwrap_or_default())
    }

    /// Runs an instance or a prototype as one of the class with this name.
    pub fn run(&mut self, id: Id, class: &str) -> Object<'a, E::SideEffect> {
        self.class = self.routines.program.find(class);
        let blank = self.blank(class);
        self.start(id, Some(id), blank, |machine| machine.construct(id))
    }

    /// Like [`Self::run`], and gives the object around each call that stands in the body itself, outside any `if`.
    pub fn trace(&mut self, id: Id, class: &str) -> Vec<TracedCall<'a, E::SideEffect>> {
        self.trace = Some(Vec::new());
        self.run(id, class);
        self.trace.take().unwrap_or_default()
    }

    /// Like [`Self::run`], and also gives each assignment to a field in its order, also those that may not happen.
    pub fn writes(&mut self, id: Id, class: &str) -> (Object<'a, E::SideEffect>, Vec<FieldWrite>) {
        self.writes = Some(Vec::new());
        let object = self.run(id, class);
        (object, self.writes.take().unwrap_or_default())
    }

    /// Calls functions one after the other, with `object` as [`Value::This`]. It was made from `instance`.
    pub fn run_functions(
        &mut self,
        functions: &[Id],
        arguments: &[Value<'a>],
        instance: Option<Id>,
        object: Object<'a, E::SideEffect>,
    ) -> Object<'a, E::SideEffect> {
        let Some(&first) = functions.first() else {
            return object;
        };
        self.start(first, instance, object, |machine| {
            for &function in functions {
                machine.call(function, arguments)?;
            }
            Ok(())
        })
    }

    fn start(
        &mut self,
        id: Id,
        instance: Option<Id>,
        object: Object<'a, E::SideEffect>,
        run: impl Fn(&mut Self) -> Run<()>,
    ) -> Object<'a, E::SideEffect> {
        self.prepare_for(id, instance);
        self.start_with(object.clone());
        if let Err(why) = run(self) {
            self.memory.forget(why);
        }
        std::mem::replace(&mut self.memory.course.object, object)
    }

    pub(super) fn prepare_for(&mut self, id: Id, instance: Option<Id>) {
        stop_if_cancelled();
        (self.instance, self.steps) = (instance, 0);
        self.past_limit = Unknown::of(Cause::Limit, id);
        self.assumed.clear();
        self.others.clear();
        self.reads.clear();
    }

    pub(super) fn start_with(&mut self, object: Object<'a, E::SideEffect>) {
        (self.condition, self.depth) = (self.past_limit, 0);
        self.memory.start_with(object);
        self.writes.iter_mut().for_each(Vec::clear);
    }

    /// The global variables and constants that the run has written, each with its first element.
    pub fn written_globals(&self) -> impl Iterator<Item = (Id, Value<'a>)> {
        let (all, values) = (self.memory.globals.iter(), &self.memory.course.variables);
        all.filter_map(|(&id, slots)| Some((id, *values[slots.range()].first()?)))
    }

    /// Within [`Self::odds`]: calls a function, and gives each assignment to a field of the running object.
    pub fn writes_of_call(&mut self, function: Id) -> Vec<FieldWrite> {
        self.writes = Some(Vec::new());
        // What it did before it met a limit still counts.
        _ = self.call(function, &[]);
        self.writes.take().unwrap_or_default()
    }

    /// Runs the prototypes of an instance, and then its own body.
    pub(super) fn construct(&mut self, id: Id) -> Run<()> {
        let mut prototypes = self.routines.program.ancestors(id);
        if prototypes.last().is_some() && prototypes.last().copied() == self.class {
            prototypes.pop();
        } else {
            let orphan = prototypes.last().copied().unwrap_or(id);
            self.memory.forget(self.missing_prototype(orphan));
        }
        let trace = self.trace.take();
        for &prototype in prototypes.iter().rev() {
            self.call(prototype, &[])?;
        }
        let is_outermost = self.depth == 0;
        self.trace = trace.map(|calls| if is_outermost { Vec::new() } else { calls });
        self.call(id, &[]).map(drop)
    }

    fn missing_prototype(&self, orphan: Id) -> Unknown {
        let declaration = self.routines.program.declaration(orphan);
        match declaration.parent() {
            Some(parent) => Unknown::at(Cause::MissingPrototype, orphan, declaration, parent.node),
            None => Unknown::of(Cause::MissingPrototype, orphan),
        }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Run<()> {
        self.steps += steps;
        if self.steps > RUN_STEPS {
            return Err(self.past_limit);
        }
        Ok(())
    }

    pub(super) fn spend_on_copy(&mut self) -> Run<()> {
        self.spend(self.memory.size() / VALUES_PER_STEP)
    }

    pub(super) fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        if self.depth >= RUN_DEPTH {
            return Err(self.past_limit);
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    /// From outside, only within [`Self::odds`].
    pub fn call(&mut self, id: Id, arguments: &[Value<'a>]) -> Run<Value<'a>> {
        let routine = match self.routines.routine(id, self.class) {
            Ok(routine) => routine,
            Err(why) => {
                self.memory.locals.insert(id, 0);
                return self.run_unknown_code(why);
            }
        };
        let before = (routine.has_loop).then(|| (self.memory.course.clone(), self.condition));
        match (self.deeper(|it| it.enter(&routine, arguments)), before) {
            // What follows the call can still be known, though nobody can tell how often the loop runs.
            (Err(why), Some((course, condition))) if why != self.past_limit => {
                self.memory.switch_to(course);
                self.memory.forget_locals(id, routine.locals.size, why);
                self.condition = condition;
                self.run_unknown_code(why)
            }
            (result, _) => result,
        }
    }

    pub(super) fn run_unknown_code(&mut self, why: Unknown) -> Run<Value<'a>> {
        self.spend_on_copy()?;
        self.memory.forget(why);
        Ok(Value::Unknown(why))
    }

    fn enter(&mut self, routine: &Routine<'a>, arguments: &[Value<'a>]) -> Run<Value<'a>> {
        self.spend(1 + routine.locals.size / VALUES_PER_STEP)?;
        let scope = &routine.scope;
        let locals = match self.memory.locals.get(&scope.id) {
            Some(&start) => start,
            None => {
                let start = self.memory.add(&routine.initial);
                self.memory.locals.insert(scope.id, start);
                start
            }
        };
        let mut frame = Frame {
            routine,
            locals,
            returned: None,
        };
        for (slots, &argument) in routine.parameters().iter().zip(arguments) {
            self.write_variable(slots.shifted(locals), FIRST, argument)?;
        }
        let flow = self.statements(&mut frame, scope.tree.statements(scope.declaration))?;
        let Some((parted, value)) = frame.returned else {
            return Ok(Value::Unknown(Unknown::of(Cause::NoNumber, scope.id)));
        };
        if flow == Flow::Returned {
            self.memory.switch_to(parted.course);
            return Ok(value);
        }
        self.memory.join(parted.course, parted.condition);
        Ok(Value::Unknown(parted.condition))
    }
}

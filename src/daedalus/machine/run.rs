//! Calls, statements and expressions.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::constants::Constants;
use super::externals::{Call, Externals};
use super::memory::{Course, Memory};
use super::names::Names;
use super::object::{Object, Slots, join_values};
use super::program::Program;
use super::routine::{Binding, Routine};
use crate::cancel::stop_if_cancelled;
use crate::daedalus::evaluate::{element, evaluate, undecided};
use crate::daedalus::{
    Assignment, Branch, Cause, Expr, Id, Name, Op, Statement, Unknown, Value, code_tokens,
};
use crate::limits::{OBJECT_SLOTS, RUN_DEPTH, RUN_EFFECTS, RUN_STEPS};
use crate::text::Span;

/// Copying this many values costs about as much as one step.
const VALUES_PER_STEP: usize = 16;

const FIRST: Value = Value::Integer(0);

/// An error ends the whole run: it went past a limit, or met what it can't follow.
type Run<T> = Result<T, Unknown>;

/// A call in an instance's own body.
pub struct TracedCall<'a, D> {
    /// With its `;`.
    pub span: Span,
    pub before: Object<'a, D>,
    pub after: Object<'a, D>,
}

/// An assignment to a field of the instance that is running.
pub struct FieldWrite {
    /// The field's name in upper case.
    pub key: SmolStr,
    pub index: Option<i32>,
    /// The declaration that it stands in.
    pub owner: Id,
    pub span: Span,
}

/// What it has parsed serves all its later runs, but no run's result depends on an earlier one.
pub struct Machine<'a, E: Externals<'a>> {
    pub externals: E,
    names: Names<'a>,
    memory: Memory<'a, E::Deed>,
    instance: Option<Id>,
    class: Option<Id>,
    /// The constants that this run assigns to. What one holds before that depends on who ran earlier in the game.
    assigned_constants: FxHashSet<Id>,
    /// That of the innermost `if` that runs both ways.
    condition: Unknown,
    past_limit: Unknown,
    trace: Option<Vec<TracedCall<'a, E::Deed>>>,
    writes: Option<Vec<FieldWrite>>,
    steps: usize,
    depth: usize,
}

/// One call of a routine.
struct Frame<'r, 'a, D> {
    routine: &'r Routine<'a>,
    /// Where its locals start among the variables.
    locals: usize,
    /// What the courses that have met a `return` agree on.
    returned: Option<(Parted<'a, D>, Value<'a>)>,
}

/// A course that was put aside, and the condition at which it parted from the others.
struct Parted<'a, D> {
    course: Course<'a, D>,
    condition: Unknown,
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    GoesOn,
    Returned,
}

impl<'a, E: Externals<'a>> Machine<'a, E> {
    pub fn new(program: &'a dyn Program, externals: E) -> Self {
        let nowhere = Unknown::new(Cause::Limit, 0, Span::at(0));
        Self {
            externals,
            names: Names::new(program),
            memory: Memory::new(),
            instance: None,
            class: None,
            assigned_constants: FxHashSet::default(),
            condition: nowhere,
            past_limit: nowhere,
            trace: None,
            writes: None,
            steps: 0,
            depth: 0,
        }
    }

    pub fn constants(&mut self) -> &mut Constants<'a> {
        &mut self.names.constants
    }

    /// Those that the last run took.
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The instance, prototypes and functions that the last run got to.
    pub fn called(&self) -> impl Iterator<Item = Id> {
        self.memory.locals.keys().copied()
    }

    /// An object of the class with the name `class_key`, with all fields 0.
    pub fn blank(&mut self, class_key: &str) -> Object<'a, E::Deed> {
        let class = self.names.program.find(class_key);
        let layout = class.and_then(|class| self.names.class(class).ok());
        Object::new(layout.unwrap_or_default())
    }

    /// Runs an instance or a prototype as one of the class with the name `class_key`.
    pub fn run(&mut self, id: Id, class_key: &str) -> Object<'a, E::Deed> {
        self.class = self.names.program.find(class_key);
        let blank = self.blank(class_key);
        self.start(id, Some(id), blank, |machine| machine.construct(id))
    }

    /// Like [`Self::run`], and gives the object around each call that stands in the body itself, outside any `if`.
    pub fn trace(&mut self, id: Id, class_key: &str) -> Vec<TracedCall<'a, E::Deed>> {
        self.trace = Some(Vec::new());
        self.run(id, class_key);
        self.trace.take().unwrap_or_default()
    }

    /// Like [`Self::run`], and gives each assignment to a field in its order, also those that may not happen.
    pub fn writes(&mut self, id: Id, class_key: &str) -> Vec<FieldWrite> {
        self.writes = Some(Vec::new());
        self.run(id, class_key);
        self.writes.take().unwrap_or_default()
    }

    /// Calls functions one after the other, with `object` as [`Value::This`]. It was made from `instance`.
    pub fn run_functions(
        &mut self,
        functions: &[Id],
        arguments: &[Value<'a>],
        instance: Option<Id>,
        object: Object<'a, E::Deed>,
    ) -> Object<'a, E::Deed> {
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
        object: Object<'a, E::Deed>,
        run: impl Fn(&mut Self) -> Run<()>,
    ) -> Object<'a, E::Deed> {
        stop_if_cancelled();
        (self.instance, self.steps, self.depth) = (instance, 0, 0);
        self.past_limit = self.names.program.unknown(Cause::Limit, id);
        self.condition = self.past_limit;
        self.assigned_constants.clear();
        loop {
            let assigned_before = self.assigned_constants.len();
            self.memory.start_with(object.clone());
            if let Err(why) = run(self) {
                self.memory.forget(why);
                break;
            }
            // Otherwise it may have read one of those as it is declared.
            if self.assigned_constants.len() == assigned_before {
                break;
            }
        }
        std::mem::replace(&mut self.memory.course.object, object)
    }

    fn construct(&mut self, id: Id) -> Run<()> {
        let mut prototypes = self.names.program.ancestors(id);
        if prototypes.last().copied() == self.class {
            prototypes.pop();
        } else {
            let orphan = prototypes.last().copied().unwrap_or(id);
            self.memory.forget(self.missing_prototype(orphan));
        }
        let trace = self.trace.take();
        for &prototype in prototypes.iter().rev() {
            self.call(prototype, &[])?;
        }
        self.trace = trace.map(|_| Vec::new());
        self.call(id, &[]).map(drop)
    }

    fn missing_prototype(&self, orphan: Id) -> Unknown {
        let program = self.names.program;
        let head = program.head(orphan);
        let mut tokens = code_tokens(program.text(orphan.script), head.span);
        let parent = tokens.find(|token| token.is("(")).and(tokens.next());
        let span = parent.map_or(head.name, |parent| parent.span);
        Unknown::new(Cause::MissingPrototype, orphan.script, span)
    }

    fn spend(&mut self, steps: usize) -> Run<()> {
        self.steps += steps;
        if self.steps > RUN_STEPS {
            return Err(self.past_limit);
        }
        Ok(())
    }

    fn spend_on_copy(&mut self) -> Run<()> {
        self.spend(self.memory.size() / VALUES_PER_STEP)
    }

    fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        if self.depth >= RUN_DEPTH {
            return Err(self.past_limit);
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    fn call(&mut self, id: Id, arguments: &[Value<'a>]) -> Run<Value<'a>> {
        let why = match self.names.routine(id, self.class) {
            Ok(routine) if routine.is_understood => {
                return self.deeper(|machine| machine.enter(&routine, arguments));
            }
            Ok(_) => self.names.program.unknown(Cause::Unreadable, id),
            Err(why) => why,
        };
        self.memory.locals.insert(id, 0);
        self.run_unknown_code(why)
    }

    fn run_unknown_code(&mut self, why: Unknown) -> Run<Value<'a>> {
        self.spend_on_copy()?;
        self.memory.forget(why);
        Ok(Value::Unknown(why))
    }

    fn enter(&mut self, routine: &Routine<'a>, arguments: &[Value<'a>]) -> Run<Value<'a>> {
        self.spend(1 + routine.locals.size / VALUES_PER_STEP)?;
        let locals = match self.memory.locals.get(&routine.id) {
            Some(&start) => start,
            None => {
                let start = self.memory.add(&routine.initial);
                self.memory.locals.insert(routine.id, start);
                start
            }
        };
        let mut frame = Frame {
            routine,
            locals,
            returned: None,
        };
        for (slots, &argument) in routine.parameters.iter().zip(arguments) {
            self.write_variable(slots.shifted(locals), FIRST, argument)?;
        }
        let flow = self.statements(&mut frame, routine.declaration().statements())?;
        let no_result = routine.unknown(Cause::NoNumber, routine.declaration().name.span);
        let Some((parted, value)) = frame.returned else {
            return Ok(Value::Unknown(no_result));
        };
        if flow == Flow::Returned {
            self.memory.switch_to(parted.course);
            return Ok(value);
        }
        self.memory.join(parted.course, parted.condition);
        Ok(Value::Unknown(parted.condition))
    }

    fn statements(
        &mut self,
        frame: &mut Frame<'_, 'a, E::Deed>,
        statements: &[Statement],
    ) -> Run<Flow> {
        for statement in statements {
            match statement {
                Statement::Assignment(assignment) => self.assign(frame, assignment)?,
                Statement::Expression(expr, span) if self.depth == 1 && self.trace.is_some() => {
                    self.spend_on_copy()?;
                    let before = self.memory.course.object.clone();
                    self.evaluate(frame, expr)?;
                    let call = TracedCall {
                        span: *span,
                        before,
                        after: self.memory.course.object.clone(),
                    };
                    self.trace.get_or_insert_default().push(call);
                }
                Statement::Expression(expr, _) => _ = self.evaluate(frame, expr)?,
                Statement::If(branches) => {
                    if self.deeper(|machine| machine.branch(frame, branches))? == Flow::Returned {
                        return Ok(Flow::Returned);
                    }
                }
                Statement::Return(expr) => {
                    self.leave(frame, expr.as_ref())?;
                    return Ok(Flow::Returned);
                }
            }
        }
        Ok(Flow::GoesOn)
    }

    fn leave(&mut self, frame: &mut Frame<'_, 'a, E::Deed>, expr: Option<&Expr>) -> Run<()> {
        let mut value = match expr {
            Some(expr) => self.evaluate(frame, expr)?,
            None => {
                let name = frame.routine.declaration().name.span;
                Value::Unknown(frame.routine.unknown(Cause::NoNumber, name))
            }
        };
        self.spend_on_copy()?;
        let mut condition = self.condition;
        if let Some((earlier, earlier_value)) = frame.returned.take() {
            condition = earlier.condition;
            self.memory.join(earlier.course, condition);
            join_values(&mut value, earlier_value, condition);
        }
        let course = self.memory.course.clone();
        frame.returned = Some((Parted { course, condition }, value));
        Ok(())
    }

    /// Runs each branch that may be taken.
    fn branch(&mut self, frame: &mut Frame<'_, 'a, E::Deed>, branches: &[Branch]) -> Run<Flow> {
        let mut survivors = None;
        let mut flow = Flow::GoesOn;
        for branch in branches {
            if let Some(expr) = &branch.condition {
                let value = self.evaluate(frame, expr)?;
                if value.truth() == Some(false) {
                    continue;
                }
                if value.truth().is_none() {
                    let no_number = frame.routine.unknown(Cause::NoNumber, expr.span);
                    let condition = value.unknown().unwrap_or(no_number);
                    self.try_branch(frame, branch, condition, &mut survivors)?;
                    continue;
                }
            }
            flow = self.statements(frame, &branch.statements)?;
            break;
        }
        let Some(Parted { course, condition }) = survivors else {
            return Ok(flow);
        };
        if flow == Flow::Returned {
            self.memory.switch_to(course);
        } else {
            self.memory.join(course, condition);
        }
        Ok(Flow::GoesOn)
    }

    /// Runs a branch on a copy. If it comes to its end, that joins `survivors`.
    fn try_branch(
        &mut self,
        frame: &mut Frame<'_, 'a, E::Deed>,
        branch: &Branch,
        mut condition: Unknown,
        survivors: &mut Option<Parted<'a, E::Deed>>,
    ) -> Run<()> {
        self.spend_on_copy()?;
        let before = self.memory.course.clone();
        let outer_condition = std::mem::replace(&mut self.condition, condition);
        let flow = self.statements(frame, &branch.statements)?;
        self.condition = outer_condition;
        if flow == Flow::Returned {
            self.memory.switch_to(before);
            return Ok(());
        }
        if let Some(earlier) = survivors.take() {
            condition = earlier.condition;
            self.memory.join(earlier.course, condition);
        }
        let course = self.memory.switch_to(before);
        *survivors = Some(Parted { course, condition });
        Ok(())
    }

    fn assign(&mut self, frame: &Frame<'_, 'a, E::Deed>, assignment: &Assignment) -> Run<()> {
        let name = &assignment.target;
        let target = match &assignment.owner {
            Some(owner) => self.member(frame, owner, name),
            None => self.binding(frame.routine, name),
        };
        let index = match &assignment.index {
            Some(index) => self.evaluate(frame, index)?,
            None => FIRST,
        };
        let mut value = self.evaluate(frame, &assignment.value)?;
        if let Some(operator) = assignment.compound {
            let old = self.read(frame, name, target, index);
            let no_number = frame.routine.unknown(Cause::NoNumber, assignment.span);
            let result = operator.apply(old, value);
            value = result.unwrap_or_else(|| undecided(&[old, value], no_number));
        }
        match target {
            Binding::Local(slots) => self.write_variable(slots.shifted(frame.locals), index, value),
            Binding::Field(slots) | Binding::MaybeField(slots, _) => {
                if let Binding::MaybeField(_, why) = target {
                    value = Value::Unknown(why);
                }
                if let Some(writes) = &mut self.writes {
                    writes.push(FieldWrite {
                        key: name.key.clone(),
                        index: index.integer(),
                        owner: frame.routine.id,
                        span: assignment.span,
                    });
                }
                self.spend_on_write(slots, index)?;
                let fields = Rc::make_mut(&mut self.memory.course.object.fields);
                write(&mut fields[slots.range()], index, value);
                Ok(())
            }
            Binding::Constant(id, _) | Binding::Variable(id) => {
                if matches!(target, Binding::Constant(..)) {
                    self.assigned_constants.insert(id);
                }
                let slots = self.room_for_global(frame, name, target, id)?;
                self.write_variable(slots, index, value)
            }
            _ => Ok(()),
        }
    }

    fn room_for_global(
        &mut self,
        frame: &Frame<'_, 'a, E::Deed>,
        name: &Name,
        binding: Binding<'a>,
        id: Id,
    ) -> Run<Slots> {
        if let Some(&slots) = self.memory.globals.get(&id) {
            return Ok(slots);
        }
        let count = self.names.global_size(id).min(OBJECT_SLOTS);
        self.spend(count / VALUES_PER_STEP)?;
        let initial = self.read(frame, name, binding, FIRST);
        let start = self.memory.add(&vec![initial; count]);
        self.memory.globals.insert(id, Slots { start, count });
        Ok(Slots { start, count })
    }

    fn write_variable(&mut self, slots: Slots, index: Value, value: Value<'a>) -> Run<()> {
        self.spend_on_write(slots, index)?;
        let variables = Rc::make_mut(&mut self.memory.course.variables);
        write(&mut variables[slots.range()], index, value);
        Ok(())
    }

    fn spend_on_write(&mut self, slots: Slots, index: Value) -> Run<()> {
        match index {
            Value::Integer(_) => Ok(()),
            _ => self.spend(slots.count / VALUES_PER_STEP),
        }
    }

    #[inline]
    fn binding(&mut self, routine: &Routine<'a>, name: &Name) -> Binding<'a> {
        let known = name
            .usage
            .and_then(|usage| routine.bindings.get(usage as usize));
        if let Some(binding) = known.and_then(Cell::get) {
            return binding;
        }
        let (class, key) = (&self.memory.course.object.class, &name.key);
        let binding = self.names.look_up(routine, class, key, E::is_variable(key));
        if let Some(known) = known {
            known.set(Some(binding));
        }
        binding
    }

    /// What `owner.field` stands for. Only the running instance's fields are followed.
    fn member(
        &mut self,
        frame: &Frame<'_, 'a, E::Deed>,
        owner: &Name,
        field: &Name,
    ) -> Binding<'a> {
        let whose = match self.binding(frame.routine, owner) {
            // The compiler lets `slf.level` pass in an instance's body, where no `slf` is declared.
            Binding::Undeclared if frame.routine.sees_fields() => Value::This,
            binding => self.read(frame, owner, binding, FIRST),
        };
        let slots = self.memory.course.object.class.slots.get(&field.key);
        match (whose, slots) {
            (Value::This, Some(&slots)) => Binding::Field(slots),
            (Value::This, None) => Binding::Undeclared,
            (Value::Unknown(why), Some(&slots)) if why.may_be_this => {
                Binding::MaybeField(slots, why)
            }
            (Value::Unknown(why), _) => Binding::Elsewhere(why),
            _ => Binding::Elsewhere(frame.routine.unknown(Cause::Variable, owner.span)),
        }
    }

    #[inline]
    fn read(
        &mut self,
        frame: &Frame<'_, 'a, E::Deed>,
        name: &Name,
        binding: Binding<'a>,
        index: Value,
    ) -> Value<'a> {
        let unknown = |cause| frame.routine.unknown(cause, name.span);
        let at_index = |elements: &[Value<'a>]| element(elements, index, unknown(Cause::NoNumber));
        let course = &self.memory.course;
        if let Binding::Constant(id, _) | Binding::Variable(id) = binding
            && let Some(slots) = self.memory.globals.get(&id)
        {
            return at_index(&course.variables[slots.range()]);
        }
        match binding {
            Binding::Local(slots) => {
                at_index(&course.variables[slots.shifted(frame.locals).range()])
            }
            Binding::Field(slots) => at_index(&course.object.fields[slots.range()]),
            Binding::Constant(id, _) if self.assigned_constants.contains(&id) => {
                Value::Unknown(unknown(Cause::Variable))
            }
            Binding::Constant(_, first) if index == FIRST => first,
            Binding::Constant(id, _) => at_index(self.names.constants.values_at(id)),
            Binding::Variable(_) => {
                let known = self.externals.variable(&name.key);
                known.unwrap_or(Value::Unknown(unknown(Cause::Variable)))
            }
            Binding::Instance(id) if self.instance == Some(id) => Value::This,
            Binding::Instance(id) | Binding::Function(id) => Value::Symbol(id),
            Binding::Undeclared => Value::Unknown(unknown(Cause::Undeclared)),
            Binding::MaybeField(_, why) | Binding::Elsewhere(why) => Value::Unknown(why),
        }
    }

    fn evaluate(&mut self, frame: &Frame<'_, 'a, E::Deed>, expr: &Expr) -> Run<Value<'a>> {
        self.spend(expr.ops.len())?;
        let routine = frame.routine;
        let ops = &routine.tree.ops[expr.ops.clone()];
        let no_number = routine.unknown(Cause::NoNumber, expr.span);
        evaluate(ops, no_number, |op, operands| {
            let (name, binding) = match op {
                Op::Name(name) | Op::Element(name) => (name, self.binding(routine, name)),
                Op::Member(member) => {
                    let binding = self.member(frame, &member.owner, &member.field);
                    (&member.field, binding)
                }
                Op::Text(span) => {
                    let text = self.names.program.text(routine.id.script);
                    return Ok(Value::Text(&text[*span]));
                }
                Op::Call(name, _) => return self.call_by_name(routine, name, operands),
                _ => return Err(routine.unknown(Cause::Unreadable, expr.span)),
            };
            let index = operands.first().copied().unwrap_or(FIRST);
            Ok(self.read(frame, name, binding, index))
        })
    }

    fn call_by_name(
        &mut self,
        routine: &Routine<'a>,
        name: &Name,
        arguments: &[Value<'a>],
    ) -> Run<Value<'a>> {
        let call = Call {
            key: &name.key,
            arguments,
            unknown: routine.unknown(Cause::External, name.span),
        };
        let object = &mut self.memory.course.object;
        if let Some(value) = self.externals.call(&call, object) {
            if object.effects().len() > RUN_EFFECTS {
                return Err(self.past_limit);
            }
            return Ok(value);
        }
        match self.binding(routine, name) {
            Binding::Function(id) => self.call(id, arguments),
            Binding::Undeclared if !E::is_missing_script_function(&call) => {
                Ok(Value::Unknown(call.unknown))
            }
            Binding::Undeclared => {
                self.run_unknown_code(routine.unknown(Cause::Undeclared, name.span))
            }
            _ => self.run_unknown_code(routine.unknown(Cause::Variable, name.span)),
        }
    }
}

/// A write to an unknown element may have hit any.
fn write<'a>(elements: &mut [Value<'a>], index: Value, value: Value<'a>) {
    match index {
        Value::Integer(index) => {
            let position = usize::try_from(index).ok();
            if let Some(element) = position.and_then(|at| elements.get_mut(at)) {
                *element = value;
            }
        }
        Value::Unknown(why) => elements.fill(Value::Unknown(why)),
        // To the compiler an instance is a number far past the end.
        _ => {}
    }
}

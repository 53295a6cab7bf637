//! Calls, statements and expressions.

use smallvec::{SmallVec, smallvec};

use super::names::{Binding, Routine};
use super::state::keep_agreed;
use super::{Externals, Machine, Object, Run, Stopped, TracedCall};
use crate::daedalus::evaluate::evaluate;
use crate::daedalus::{Assignment, Branch, Expr, Id, Name, Op, Statement, Value};

use crate::limits::RUN_EFFECTS;

/// Copying this many values costs about as much as one step.
const VALUES_PER_STEP: usize = 16;

const FIRST: Value = Value::Integer(0);

type Locals<'a> = SmallVec<[Value<'a>; 6]>;

/// One call of a routine.
pub(super) struct Frame<'r, 'a> {
    routine: &'r Routine<'a>,
    locals: Locals<'a>,
}

impl<'r, 'a> Frame<'r, 'a> {
    /// Locals keep their values from call to call, so what they start with is unknown.
    pub fn new(routine: &'r Routine<'a>) -> Self {
        Self {
            routine,
            locals: smallvec![Value::Unknown; routine.locals.size],
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Flow {
    GoesOn,
    Returned,
}

/// What the courses of a call that have met a `return` agree on.
type Exit<'a, E> = Option<(Object<'a, E>, Value<'a>)>;

/// What the courses that have come through an `if` agree on.
type Survivors<'a, E> = Option<(Object<'a, E>, Locals<'a>)>;

impl<'a, E: Externals<'a>> Machine<'a, E> {
    pub(super) fn call(&mut self, id: Id, arguments: &[Value<'a>]) -> Run<Value<'a>> {
        self.deeper(|machine| match machine.routine(id)? {
            Some(routine) if routine.is_understood => machine.enter(&routine, arguments),
            _ => machine.run_unknown_code(),
        })
    }

    fn run_unknown_code(&mut self) -> Run<Value<'a>> {
        self.spend_on_copy()?;
        self.object.forget();
        Ok(Value::Unknown)
    }

    fn spend_on_copy(&mut self) -> Run<()> {
        self.spend((self.object.fields.len() + self.object.effects.len()) / VALUES_PER_STEP)
    }

    fn enter(&mut self, routine: &Routine<'a>, arguments: &[Value<'a>]) -> Run<Value<'a>> {
        self.spend(1 + routine.locals.size / VALUES_PER_STEP)?;
        let mut frame = Frame::new(routine);
        for (slots, &argument) in routine.parameters.iter().zip(arguments) {
            slots.write(&mut frame.locals, FIRST, argument);
        }
        self.set_local_constants(&mut frame)?;
        let mut exit = None;
        let flow = self.statements(&mut frame, routine.declaration().statements(), &mut exit)?;
        let Some((returned, value)) = exit else {
            return Ok(Value::Unknown);
        };
        if flow == Flow::Returned {
            self.object = returned;
            return Ok(value);
        }
        self.object.join(&returned);
        Ok(Value::Unknown)
    }

    fn set_local_constants(&mut self, frame: &mut Frame<'_, 'a>) -> Run<()> {
        let routine = frame.routine;
        let Some(body) = &routine.declaration().body else {
            return Ok(());
        };
        for &position in &routine.constants {
            let constant = &body.locals[position];
            let slots = routine.locals.slots[&constant.name.key];
            for (expr, index) in constant.values.iter().zip(0..) {
                let value = self.evaluate(frame, expr)?;
                slots.write(&mut frame.locals, Value::Integer(index), value);
            }
        }
        Ok(())
    }

    fn statements(
        &mut self,
        frame: &mut Frame<'_, 'a>,
        statements: &[Statement],
        exit: &mut Exit<'a, E>,
    ) -> Run<Flow> {
        for statement in statements {
            match statement {
                Statement::Assignment(assignment) => self.assign(frame, assignment)?,
                Statement::Expression(expr, span) if self.depth == 1 && self.trace.is_some() => {
                    self.spend_on_copy()?;
                    let before = self.object.clone();
                    self.evaluate(frame, expr)?;
                    let call = TracedCall {
                        span: *span,
                        before,
                        after: self.object.clone(),
                    };
                    self.trace.get_or_insert_default().push(call);
                }
                Statement::Expression(expr, _) => _ = self.evaluate(frame, expr)?,
                Statement::If(branches) => {
                    if self.deeper(|machine| machine.branch(frame, branches, exit))?
                        == Flow::Returned
                    {
                        return Ok(Flow::Returned);
                    }
                }
                Statement::Return(expr) => {
                    self.leave(frame, expr.as_ref(), exit)?;
                    return Ok(Flow::Returned);
                }
            }
        }
        Ok(Flow::GoesOn)
    }

    fn leave(
        &mut self,
        frame: &Frame<'_, 'a>,
        expr: Option<&Expr>,
        exit: &mut Exit<'a, E>,
    ) -> Run<()> {
        let value = match expr {
            Some(expr) => self.evaluate(frame, expr)?,
            None => Value::Unknown,
        };
        self.spend_on_copy()?;
        match exit {
            Some((object, earlier_value)) => {
                object.join(&self.object);
                keep_agreed(std::slice::from_mut(earlier_value), &[value]);
            }
            None => *exit = Some((self.object.clone(), value)),
        }
        Ok(())
    }

    /// Runs each branch that may be taken.
    fn branch(
        &mut self,
        frame: &mut Frame<'_, 'a>,
        branches: &[Branch],
        exit: &mut Exit<'a, E>,
    ) -> Run<Flow> {
        let mut survivors: Survivors<'a, E> = None;
        let mut flow = Flow::GoesOn;
        for branch in branches {
            let is_taken = match &branch.condition {
                Some(condition) => self.evaluate(frame, condition)?.truth(),
                None => Some(true),
            };
            match is_taken {
                Some(true) => {
                    flow = self.statements(frame, &branch.statements, exit)?;
                    break;
                }
                Some(false) => {}
                None => self.try_branch(frame, branch, exit, &mut survivors)?,
            }
        }
        let Some((object, locals)) = survivors else {
            return Ok(flow);
        };
        if flow == Flow::Returned {
            (self.object, frame.locals) = (object, locals);
        } else {
            self.object.join(&object);
            keep_agreed(&mut frame.locals, &locals);
        }
        Ok(Flow::GoesOn)
    }

    /// Runs a branch on a copy, which then joins `survivors`.
    fn try_branch(
        &mut self,
        frame: &mut Frame<'_, 'a>,
        branch: &Branch,
        exit: &mut Exit<'a, E>,
        survivors: &mut Survivors<'a, E>,
    ) -> Run<()> {
        self.spend_on_copy()?;
        self.spend(frame.locals.len() / VALUES_PER_STEP)?;
        let (object_before, locals_before) = (self.object.clone(), frame.locals.clone());
        let flow = self.statements(frame, &branch.statements, exit)?;
        let object = std::mem::replace(&mut self.object, object_before);
        let locals = std::mem::replace(&mut frame.locals, locals_before);
        if flow == Flow::Returned {
            return Ok(());
        }
        match survivors {
            Some((agreed_object, agreed_locals)) => {
                agreed_object.join(&object);
                keep_agreed(agreed_locals, &locals);
            }
            None => *survivors = Some((object, locals)),
        }
        Ok(())
    }

    fn assign(&mut self, frame: &mut Frame<'_, 'a>, assignment: &Assignment) -> Run<()> {
        let target = match &assignment.owner {
            Some(owner) => self.member(frame, owner, &assignment.target)?,
            None => self.binding(frame.routine, &assignment.target)?,
        };
        let index = match &assignment.index {
            Some(index) => self.evaluate(frame, index)?,
            None => FIRST,
        };
        let mut value = self.evaluate(frame, &assignment.value)?;
        if let Some(operator) = assignment.compound {
            value = operator.apply(self.read(frame, target, index)?, value);
        }
        match target {
            Binding::Local(slots) => slots.write(&mut frame.locals, index, value),
            Binding::Field(slots) => slots.write(&mut self.object.fields, index, value),
            _ => {}
        }
        Ok(())
    }

    /// What `owner.field` stands for. Only the running instance's fields are followed.
    fn member(&mut self, frame: &Frame<'_, 'a>, owner: &Name, field: &Name) -> Run<Binding<'a>> {
        let is_this = match self.binding(frame.routine, owner)? {
            // The compiler lets `slf.level` pass in an instance's body, where no `slf` is declared.
            Binding::Undeclared => frame.routine.sees_fields(),
            binding => self.read(frame, binding, FIRST)? == Value::This,
        };
        Ok(match self.object.class.slots.get(&field.key) {
            Some(&slots) if is_this => Binding::Field(slots),
            _ => Binding::Value(Value::Unknown),
        })
    }

    fn read(
        &mut self,
        frame: &Frame<'_, 'a>,
        binding: Binding<'a>,
        index: Value,
    ) -> Run<Value<'a>> {
        Ok(match binding {
            Binding::Local(slots) => slots.read(&frame.locals, index),
            Binding::Field(slots) => slots.read(&self.object.fields, index),
            Binding::Value(value) if index == FIRST => value,
            Binding::Array(id) => self.constant_element(id, index)?,
            Binding::Instance(id) if self.instance == Some(id) => Value::This,
            Binding::Instance(id) | Binding::Function(id) => Value::Symbol(id),
            Binding::Value(_) | Binding::Undeclared => Value::Unknown,
        })
    }

    pub(super) fn evaluate(&mut self, frame: &Frame<'_, 'a>, expr: &Expr) -> Run<Value<'a>> {
        self.spend(expr.ops.len())?;
        let routine = frame.routine;
        evaluate(&routine.tree.ops[expr.ops.clone()], |op, operands| {
            let binding = match op {
                Op::Name(name) | Op::Element(name) => self.binding(routine, name)?,
                Op::Member(member) => self.member(frame, &member.owner, &member.field)?,
                Op::Text(span) => return Ok(Value::Text(&routine.text[*span])),
                Op::Call(name, _) => return self.call_by_name(routine, name, operands),
                Op::InnerAssignment => return Err(Stopped),
                _ => return Ok(Value::Unknown),
            };
            self.read(frame, binding, operands.first().copied().unwrap_or(FIRST))
        })
    }

    fn call_by_name(
        &mut self,
        routine: &Routine<'a>,
        name: &Name,
        arguments: &[Value<'a>],
    ) -> Run<Value<'a>> {
        // The compiler calls nothing for a constant's value or an array's size.
        if !routine.has_statements() {
            return Ok(Value::Unknown);
        }
        if let Some(value) = E::call(&name.key, arguments, &mut self.object.effects) {
            return if self.object.effects.len() > RUN_EFFECTS {
                Err(Stopped)
            } else {
                Ok(value)
            };
        }
        match self.binding(routine, name)? {
            Binding::Function(id) => self.call(id, arguments),
            Binding::Undeclared if !E::is_missing_script_function(&name.key) => Ok(Value::Unknown),
            _ => self.run_unknown_code(),
        }
    }
}

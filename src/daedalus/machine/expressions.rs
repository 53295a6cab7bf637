//! Reads and writes names, and makes calls.

use std::rc::Rc;

use super::externals::{Call, Externals, Unset};
use super::ikarus;
use super::object::{Read, Slots};
use super::routine::{Binding, Routine};
use super::run::{FIRST, FieldWrite, Frame, Machine, Run, VALUES_PER_STEP};
use crate::daedalus::evaluate::{element, evaluate, undecided};
use crate::daedalus::{
    Assignment, Cause, DeclarationKind, Expr, Id, Name, Op, Start, Unary, Unknown, Value, key_of,
};
use crate::limits::{OBJECT_SLOTS, RUN_EFFECTS};

impl<'a, E: Externals<'a>> Machine<'a, E> {
    pub(super) fn assign(
        &mut self,
        frame: &Frame<'_, 'a, E::SideEffect>,
        assignment: &Assignment,
    ) -> Run<()> {
        let (routine, name) = (frame.routine, assignment.target);
        let target = match assignment.owner {
            Some(owner) => {
                let whose = self.owner(frame, owner);
                self.member(routine, whose, Some(owner), name)
            }
            None => self.binding(routine, name),
        };
        let index = match assignment.index {
            Some(index) => {
                let value = self.evaluate(frame, index)?;
                self.as_index(routine, index.last, value)
            }
            None => FIRST,
        };
        let mut value = self.evaluate(frame, assignment.value)?;
        if let Some(operator) = assignment.compound {
            let old = self.read(frame, name, target, index);
            let no_number = routine.unknown(Cause::NoNumber, assignment.node);
            let result = self.rolls.apply(operator, old, value);
            value = result.unwrap_or_else(|| undecided(&[old, value], no_number));
        }
        if let Binding::MaybeField(_, why) = target {
            value = Value::Unknown(why);
        }
        let is_field = matches!(target, Binding::Field(_) | Binding::MaybeField(..));
        if let Some(writes) = &mut self.writes
            && (is_field || matches!(target, Binding::Undeclared))
        {
            writes.push(FieldWrite {
                field: is_field.then_some(name.ident),
                index: index.integer(),
                value: value.integer(),
                owner: routine.scope.id,
                node: assignment.node,
            });
        }
        self.write(frame, name, target, index, value)
    }

    #[inline]
    pub(super) fn write(
        &mut self,
        frame: &Frame<'_, 'a, E::SideEffect>,
        name: Name,
        target: Binding<'a>,
        index: Value<'a>,
        value: Value<'a>,
    ) -> Run<()> {
        let index = self.settle(index);
        match target {
            Binding::OtherField(other, slots) => {
                let fields = Rc::make_mut(&mut self.memory.course.others[usize::from(other)]);
                write(&mut fields[slots.range()], index, value);
                Ok(())
            }
            Binding::Local(slots) => self.write_variable(slots.shifted(frame.locals), index, value),
            Binding::Field(slots) | Binding::MaybeField(slots, _) => {
                self.spend_on_write(slots, index)?;
                let fields = Rc::make_mut(&mut self.memory.course.object.fields);
                write(&mut fields[slots.range()], index, value);
                Ok(())
            }
            Binding::Constant(id, _) | Binding::Variable(id) => {
                let slots = self.room_for_global(frame, name, target, id)?;
                self.write_variable(slots, index, value)
            }
            _ => Ok(()),
        }
    }

    fn room_for_global(
        &mut self,
        frame: &Frame<'_, 'a, E::SideEffect>,
        name: Name,
        binding: Binding<'a>,
        id: Id,
    ) -> Run<Slots> {
        if let Some(&slots) = self.memory.globals.get(&id) {
            return Ok(slots);
        }
        let count = self.routines.global_size(id).min(OBJECT_SLOTS);
        self.spend(count / VALUES_PER_STEP)?;
        let assumed = self.assumed.len();
        let initial = self.read(frame, name, binding, FIRST);
        if count == 1 {
            self.assumed.truncate(assumed);
        }
        let start = self.memory.add(&vec![initial; count]);
        self.memory.globals.insert(id, Slots { start, count });
        Ok(Slots { start, count })
    }

    pub(super) fn write_variable(
        &mut self,
        slots: Slots,
        index: Value,
        value: Value<'a>,
    ) -> Run<()> {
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
    pub(super) fn binding(&mut self, routine: &Routine<'a>, name: Name) -> Binding<'a> {
        let class = &self.memory.course.object.class;
        routine.binding(name.node, || {
            self.routines.value(routine, class, name, E::is_variable)
        })
    }

    /// What stands before a dot.
    pub(super) fn owner(&mut self, frame: &Frame<'_, 'a, E::SideEffect>, owner: Name) -> Value<'a> {
        let routine = frame.routine;
        let value = match self.binding(routine, owner) {
            // The compiler lets `slf.level` pass in an instance's body, where no `slf` is declared.
            Binding::Undeclared if routine.scope.declaration.kind.has_parent() => Value::This,
            binding => self.read(frame, owner, binding, FIRST),
        };
        match value {
            Value::This | Value::Pointer { offset: 0, .. } | Value::Unknown(_) => value,
            _ => Value::Unknown(routine.unknown(Cause::Variable, owner.node)),
        }
    }

    /// Only the fields of the run's own objects are followed.
    pub(super) fn member(
        &mut self,
        routine: &Routine<'a>,
        whose: Value,
        owner: Option<Name>,
        field: Name,
    ) -> Binding<'a> {
        let in_game = || Binding::Elsewhere(routine.unknown(Cause::InGame, field.node));
        if let Value::Pointer { to, .. } = whose {
            let slots = self.field_of_other(routine, to, owner, field.ident);
            return slots.map_or_else(in_game, |slots| Binding::OtherField(to, slots));
        }
        let slots = self.memory.course.object.class.by_name.get(&field.ident);
        match (whose, slots) {
            (Value::This, Some(&slots)) => Binding::Field(slots),
            (Value::This, None) if self.others.is_empty() => Binding::Undeclared,
            (Value::This, None) => in_game(),
            (Value::Unknown(why), Some(&slots)) if why.may_be_this => {
                Binding::MaybeField(slots, why)
            }
            (Value::Unknown(why), _) => Binding::Elsewhere(why),
            _ => Binding::Elsewhere(routine.unknown(Cause::Variable, field.node)),
        }
    }

    #[inline]
    pub(super) fn read(
        &mut self,
        frame: &Frame<'_, 'a, E::SideEffect>,
        name: Name,
        binding: Binding<'a>,
        index: Value<'a>,
    ) -> Value<'a> {
        let index = self.settle(index);
        let unknown = |cause| frame.routine.unknown(cause, name.node);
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
            Binding::Field(slots) if self.others.is_empty() => {
                at_index(&course.object.fields[slots.range()])
            }
            Binding::Field(slots) | Binding::OtherField(_, slots) => {
                let (other, fields) = match binding {
                    Binding::OtherField(other, _) => {
                        (Some(other), &course.others[usize::from(other)])
                    }
                    _ => (None, &course.object.fields),
                };
                let at = index.integer().and_then(|at| usize::try_from(at).ok());
                self.reads
                    .extend(at.map(|at| Read::Field(other, slots.start + at)));
                at_index(&fields[slots.range()]).read_at(unknown(Cause::InGame))
            }
            Binding::Constant(_, first) if index == FIRST => first,
            Binding::Constant(id, _) => at_index(self.routines.constants.values_at(id)),
            Binding::Variable(id) => match self.variable(id) {
                Ok(value) => value.read_at(unknown(Cause::InGame)),
                Err(cause) => Value::Unknown(unknown(cause)),
            },
            Binding::Instance(id) if !self.others.is_empty() => self.among_others(id),
            Binding::Instance(id) if self.instance == Some(id) => Value::This,
            Binding::Instance(id) | Binding::Function(id) => Value::Symbol(id),
            Binding::External(_) | Binding::Undeclared => {
                Value::Unknown(unknown(Cause::Undeclared))
            }
            Binding::MaybeField(_, why) | Binding::Elsewhere(why) => Value::Unknown(why),
        }
    }

    /// What a global variable holds until the run sets it.
    fn variable(&mut self, id: Id) -> Result<Value<'a>, Cause> {
        let program = self.routines.program;
        let declaration = program.declaration(id);
        if let Some(value) = self.externals.variable(&declaration.key) {
            return Ok(value);
        }
        if declaration.body.is_some() || !declaration.has_type("int") {
            return Err(Cause::Variable);
        }
        Ok(Value::Integer(
            match (program.start_of(declaration.ident), self.unset) {
                (Start::Set(value), _) | (Start::Written(value), Unset::AsAtStart) => value,
                (Start::Zero, Unset::AsAtStart) => {
                    if !self.assumed.contains(&id) {
                        self.assumed.push(id);
                    }
                    0
                }
                (Start::Optional, _) => return Err(Cause::Optional),
                (Start::Assigned, _) => return Err(Cause::Assigned),
                _ => return Err(Cause::Variable),
            },
        ))
    }

    pub(super) fn evaluate(
        &mut self,
        frame: &Frame<'_, 'a, E::SideEffect>,
        expr: Expr,
    ) -> Run<Value<'a>> {
        self.spend(expr.nodes().len())?;
        let (routine, tree) = (frame.routine, frame.routine.scope.tree);
        let no_number = routine.unknown(Cause::NoNumber, expr.last);
        evaluate(tree, expr, no_number, |node, operands| {
            let Some(name) = tree.name(node) else {
                let result = match (tree.op(node), operands) {
                    (Op::Unary(Unary::Not), &[roll]) => {
                        Unary::Not.apply(self.rolls.as_condition(roll))
                    }
                    (Op::Unary(operator), &[roll]) => operator.apply(self.settle(roll)),
                    (Op::Binary(operator), &[left, right]) => {
                        self.rolls.apply(operator, left, right)
                    }
                    _ => return Err(routine.unknown(Cause::Unreadable, node)),
                };
                return Ok(result.unwrap_or_else(|| undecided(operands, no_number)));
            };
            let (binding, index) = match (tree.op(node), operands) {
                (Op::Call(..), _) => return self.call_by_name(frame, name, operands),
                (Op::Owner(_), _) => return Ok(self.owner(frame, name)),
                (Op::Field(_) | Op::FieldElement(_), [whose, index @ ..]) => {
                    let is_pointer = matches!(whose, Value::Pointer { .. });
                    let owner = is_pointer.then(|| tree.name(tree.operands(node)[0].last));
                    (
                        self.member(routine, *whose, owner.flatten(), name),
                        index.first(),
                    )
                }
                _ => (self.binding(routine, name), operands.first()),
            };
            let index = index.map_or(FIRST, |&it| self.as_index(routine, node - 1, it));
            Ok(self.read(frame, name, binding, index))
        })
    }

    /// The compiler works an index out once, so it doesn't follow a variable there.
    #[inline]
    fn as_index(&mut self, routine: &Routine<'a>, node: usize, value: Value<'a>) -> Value<'a> {
        let (scope, program) = (&routine.scope, self.routines.program);
        if let (Op::Name(_), Some(name)) = (scope.tree.op(node), scope.tree.name(node))
            && !matches!(self.binding(routine, name), Binding::Constant(..))
            && let Some(named) = scope.find(name)
            && named.declaration(program).kind == DeclarationKind::Variable
        {
            return Value::Unknown(routine.unknown(Cause::Index, node));
        }
        value
    }

    fn call_by_name(
        &mut self,
        frame: &Frame<'_, 'a, E::SideEffect>,
        name: Name,
        arguments: &[Value<'a>],
    ) -> Run<Value<'a>> {
        let routine = frame.routine;
        let settled: Vec<_>;
        let has_roll = arguments.iter().any(Value::is_roll);
        let arguments = if has_roll && E::needs_numbers(&key_of(routine.scope.tree.spelling(name)))
        {
            settled = arguments.iter().map(|&it| self.settle(it)).collect();
            &settled
        } else {
            arguments
        };
        let unknown = |cause| routine.unknown(cause, name.node);
        let call = |key| Call {
            key,
            arguments,
            unknown: unknown(Cause::External),
        };
        match routine.binding(name.node, || self.routines.callee(routine, name)) {
            Binding::External(external) => self.call_external(&call(&external.key)),
            Binding::Function(id) => {
                let call = call(&self.routines.program.declaration(id).key);
                if let Some(range) = self.externals.roll(&call) {
                    return Ok(self.rolls.roll(range));
                }
                if let Some(value) = self.call_ikarus(frame, name.node, call.key, arguments)? {
                    return Ok(value);
                }
                match self.externals.replace(id, &call) {
                    Some(value) => Ok(value),
                    None => self.call_function(id, arguments, unknown),
                }
            }
            // Its body runs on the object at hand.
            Binding::Instance(id) if routine.scope.declaration.kind.has_parent() => {
                self.deeper(|machine| machine.construct(id))?;
                Ok(Value::Unknown(unknown(Cause::NoNumber)))
            }
            Binding::Undeclared => {
                let key = key_of(routine.scope.tree.spelling(name));
                let call = Call {
                    key: &key,
                    ..call("")
                };
                if E::is_missing_script_function(&call) {
                    return self.run_unknown_code(unknown(Cause::Undeclared));
                }
                Ok(Value::Unknown(call.unknown))
            }
            _ => self.run_unknown_code(unknown(Cause::Unreadable)),
        }
    }

    fn call_external(&mut self, call: &Call<'_, 'a>) -> Run<Value<'a>> {
        if let Some(range) = self.externals.roll(call) {
            return Ok(self.rolls.roll(range));
        }
        let object = &mut self.memory.course.object;
        let value = self.externals.call(call, object);
        if object.effects().len() > RUN_EFFECTS {
            return Err(self.past_limit);
        }
        Ok(value.unwrap_or(Value::Unknown(call.unknown)))
    }

    fn call_function(
        &mut self,
        id: Id,
        arguments: &[Value<'a>],
        unknown: impl Fn(Cause) -> Unknown,
    ) -> Run<Value<'a>> {
        let tree = self.routines.program.tree(id.script);
        let function = &tree.declarations[id.index];
        if ikarus::writes_memory(&function.key) {
            return self.run_unknown_code(unknown(Cause::Unreadable));
        }
        if ikarus::reads_memory(&function.key) {
            let mut why = unknown(Cause::External);
            // A pointer to the running instance may be turned back into it.
            let is_this =
                |it: &Value| *it == Value::This || it.unknown().is_some_and(|it| it.may_be_this);
            why.may_be_this = arguments.iter().any(is_this);
            return Ok(Value::Unknown(why));
        }
        if !function.has_mistake() && tree.parameters(function).len() != arguments.len() {
            return self.run_unknown_code(unknown(Cause::ArgumentCount));
        }
        self.call(id, arguments)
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

//! Runs statements and branches.

use super::externals::Externals;
use super::object::join_values;
use super::run::{Flow, Frame, Machine, Parted, Run, TracedCall};
use crate::daedalus::syntax::{Block, Branch, Branches};
use crate::daedalus::{Cause, Expr, Statement, Unknown, Value};
use crate::text::Span;

impl<'a, E: Externals<'a>> Machine<'a, E> {
    pub(super) fn statements(
        &mut self,
        frame: &mut Frame<'_, 'a, E::SideEffect>,
        mut rest: Block<'a>,
    ) -> Run<Flow> {
        while let Some(statement) = rest.next() {
            let flow = match statement {
                Statement::Assignment(assignment) => {
                    self.assign(frame, &assignment)?;
                    continue;
                }
                Statement::Expression(expr, span) => {
                    if let Some(flow) = self.loop_statement(frame, expr, &mut rest)? {
                        flow
                    } else {
                        self.expression_statement(frame, expr, span)?;
                        continue;
                    }
                }
                Statement::If(branches) => self.deeper(|it| it.branch(frame, branches, false))?,
                Statement::Test(branches) => self.deeper(|it| it.branch(frame, branches, true))?,
                Statement::While(condition, body) => self.run_while(frame, condition, body)?,
                Statement::Return(value, _) => self.leave(frame, value)?,
            };
            if flow != Flow::GoesOn {
                return Ok(flow);
            }
        }
        Ok(Flow::GoesOn)
    }

    fn expression_statement(
        &mut self,
        frame: &Frame<'_, 'a, E::SideEffect>,
        expr: Expr,
        span: Span,
    ) -> Run<()> {
        if self.depth != 1 || self.trace.is_none() {
            return self.evaluate(frame, expr).map(drop);
        }
        self.spend_on_copy()?;
        let before = self.memory.course.object.clone();
        self.evaluate(frame, expr)?;
        let after = self.memory.course.object.clone();
        let call = TracedCall {
            span,
            before,
            after,
        };
        self.trace.get_or_insert_default().push(call);
        Ok(())
    }

    fn leave(&mut self, frame: &mut Frame<'_, 'a, E::SideEffect>, expr: Option<Expr>) -> Run<Flow> {
        let mut value = match expr {
            Some(expr) => self.evaluate(frame, expr)?,
            None => Value::Unknown(Unknown::of(Cause::NoNumber, frame.routine.scope.id)),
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
        Ok(Flow::Returned)
    }

    /// Whether a condition holds, or why that isn't known.
    pub(super) fn truth(
        &mut self,
        frame: &Frame<'_, 'a, E::SideEffect>,
        condition: Expr,
    ) -> Run<Result<bool, Unknown>> {
        let value = self.evaluate(frame, condition)?;
        let value = self.rolls.as_condition(value);
        let no_number = frame.routine.unknown(Cause::NoNumber, condition.last);
        Ok(value.truth().ok_or(value.unknown().unwrap_or(no_number)))
    }

    /// Runs each branch that may be taken. Union's `test` asks what is declared or installed, so any of its may.
    fn branch(
        &mut self,
        frame: &mut Frame<'_, 'a, E::SideEffect>,
        branches: Branches<'a>,
        is_test: bool,
    ) -> Run<Flow> {
        let mut survivors = None;
        let mut flow = Flow::GoesOn;
        for branch in branches {
            let truth = match branch.condition {
                None => Ok(true),
                Some(it) if is_test => Err(frame.routine.unknown(Cause::Undecided, it.last)),
                Some(condition) => self.truth(frame, condition)?,
            };
            match truth {
                Ok(false) => {}
                Ok(true) => {
                    flow = self.statements(frame, branch.statements)?;
                    break;
                }
                Err(condition) => self.try_branch(frame, branch, condition, &mut survivors)?,
            }
        }
        let Some(Parted { course, condition }) = survivors else {
            return Ok(flow);
        };
        match flow {
            Flow::Returned => _ = self.memory.switch_to(course),
            Flow::GoesOn => self.memory.join(course, condition),
            Flow::Broke | Flow::Continued => return Err(condition),
        }
        Ok(Flow::GoesOn)
    }

    /// Runs a branch on a copy. If it comes to its end, that joins `survivors`.
    fn try_branch(
        &mut self,
        frame: &mut Frame<'_, 'a, E::SideEffect>,
        branch: Branch<'a>,
        mut condition: Unknown,
        survivors: &mut Option<Parted<'a, E::SideEffect>>,
    ) -> Run<()> {
        self.spend_on_copy()?;
        let before = self.memory.course.clone();
        let outer_condition = std::mem::replace(&mut self.condition, condition);
        let flow = self.statements(frame, branch.statements)?;
        self.condition = outer_condition;
        match flow {
            Flow::GoesOn => {}
            Flow::Returned => {
                self.memory.switch_to(before);
                return Ok(());
            }
            Flow::Broke | Flow::Continued => return Err(condition),
        }
        if let Some(earlier) = survivors.take() {
            condition = earlier.condition;
            self.memory.join(earlier.course, condition);
        }
        let course = self.memory.switch_to(before);
        *survivors = Some(Parted { course, condition });
        Ok(())
    }
}

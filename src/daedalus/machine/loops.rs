//! Runs Union's loops and those of Ikarus. One whose number of rounds is unknown ends its function.

use super::externals::Externals;
use super::ikarus::{LoopWord, loop_word, take_loop_body};
use super::routine::Binding;
use super::run::{FIRST, Flow, Frame, Machine, Run};
use crate::daedalus::syntax::Block;
use crate::daedalus::{Binary, Cause, Expr, Value};

impl<'a, E: Externals<'a>> Machine<'a, E> {
    /// Nothing for a statement that is no part of a loop. One that starts a loop takes its body from `rest`.
    pub(super) fn loop_statement(
        &mut self,
        frame: &mut Frame<'_, 'a, E::SideEffect>,
        expr: Expr,
        rest: &mut Block<'a>,
    ) -> Run<Option<Flow>> {
        let (routine, tree) = (frame.routine, frame.routine.scope.tree);
        let word = routine.has_loop.then(|| loop_word(tree, expr));
        let unreadable = routine.unknown(Cause::Unreadable, expr.last);
        let mut body = |machine: &mut Self| {
            let body = take_loop_body(tree, rest).ok_or(unreadable)?;
            machine.spend(body.count()).map(|()| body)
        };
        Ok(Some(match word.flatten() {
            None => return Ok(None),
            Some(LoopWord::While(condition)) => {
                let body = body(self)?;
                self.run_while(frame, condition, body)?
            }
            Some(LoopWord::Repeat { variable, limit }) => {
                let body = body(self)?;
                self.run_repeat(frame, variable, limit, body)?
            }
            Some(LoopWord::End) => return Err(unreadable),
            Some(LoopWord::Break) => Flow::Broke,
            Some(LoopWord::Continue) => Flow::Continued,
        }))
    }

    pub(super) fn run_while(
        &mut self,
        frame: &mut Frame<'_, 'a, E::SideEffect>,
        condition: Expr,
        body: Block<'a>,
    ) -> Run<Flow> {
        while self.truth(frame, condition)?? {
            if let Some(flow) = self.round(frame, body)? {
                return Ok(flow);
            }
        }
        Ok(Flow::GoesOn)
    }

    fn run_repeat(
        &mut self,
        frame: &mut Frame<'_, 'a, E::SideEffect>,
        variable: Expr,
        limit: Expr,
        body: Block<'a>,
    ) -> Run<Flow> {
        let routine = frame.routine;
        let unreadable = routine.unknown(Cause::Unreadable, variable.last);
        let name = routine.scope.tree.lone_name(variable).ok_or(unreadable)?;
        let counter = self.binding(routine, name);
        if !matches!(counter, Binding::Local(_) | Binding::Variable(_)) {
            return Err(unreadable);
        }
        let limit = self.evaluate(frame, limit)?;
        let limit = self.settle(limit);
        let limit = limit
            .integer()
            .ok_or(limit.unknown().unwrap_or(unreadable))?;
        let mut count = Value::Integer(0);
        loop {
            self.write(frame, name, counter, FIRST, count)?;
            match count {
                Value::Integer(count) if count >= limit => return Ok(Flow::GoesOn),
                Value::Integer(_) => {}
                _ => return Err(count.unknown().unwrap_or(unreadable)),
            }
            if let Some(flow) = self.round(frame, body)? {
                return Ok(flow);
            }
            // The body may have changed it.
            let now = self.read(frame, name, counter, FIRST);
            count = Binary::Add.apply(now, Value::Integer(1)).unwrap_or(now);
        }
    }

    /// Gives how the code after the loop goes on, if this was its last round.
    fn round(
        &mut self,
        frame: &mut Frame<'_, 'a, E::SideEffect>,
        body: Block<'a>,
    ) -> Run<Option<Flow>> {
        self.spend(1)?;
        Ok(match self.deeper(|it| it.statements(frame, body))? {
            Flow::GoesOn | Flow::Continued => None,
            Flow::Broke => Some(Flow::GoesOn),
            Flow::Returned => Some(Flow::Returned),
        })
    }
}

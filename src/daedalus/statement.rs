//! Parses the statements of a body. After an error it goes on at the next one.

use super::parser::{Parsed, Parser};
use super::{Assignment, Body, Branch, Op, Statement};
use crate::text::Span;

impl Parser<'_> {
    /// The statements after a `{`, and the `}`. Locals go to `body`, however deep they stand.
    pub(super) fn block(&mut self, body: &mut Body, statements: &mut Vec<Statement>) -> Parsed<()> {
        while !self.eat("}") {
            if self.at_end() || self.at_top_level() {
                return self.fail("`}`");
            }
            let (first_token, first_op) = (self.next, self.ops.len());
            match self.statement(body) {
                Ok(statement) => statements.extend(statement),
                Err(_) => {
                    // Names in a half-typed statement aren't judged.
                    self.ops[first_op..].fill(Op::Opaque);
                    body.is_broken = true;
                    self.next = self.next.max(first_token + 1);
                    self.skip_statement();
                }
            }
        }
        Ok(())
    }

    fn skip_statement(&mut self) {
        let mut depth = 0usize;
        while !(self.at_end() || self.at_top_level()) {
            let starts_assignment =
                self.peek(0).is_name() && self.peek(1).is("[") && self.at_new_line();
            if depth == 0 && (self.peek(0).is("}") || starts_assignment || self.eat(";")) {
                return;
            }
            let token = self.bump();
            depth = depth + usize::from(token.is("{")) - usize::from(token.is("}"));
        }
    }

    /// Nothing for the declaration of a local.
    fn statement(&mut self, body: &mut Body) -> Parsed<Option<Statement>> {
        if self.peek(0).is_any(&["const", "var"]) && self.peek(1).is_name() {
            self.storage(&mut body.locals)?;
            self.semicolon()?;
            return Ok(None);
        }
        if self.eat("if") {
            let branches = self.nested(|parser| parser.branches(body))?;
            if !self.peek(0).is("if") {
                self.semicolon()?;
            }
            return Ok(Some(Statement::If(branches)));
        }
        if self.eat("return") {
            let value = if self.peek(0).is(";") {
                None
            } else {
                Some(self.expression()?)
            };
            self.semicolon()?;
            return Ok(Some(Statement::Return(value)));
        }
        self.assignment_or_call(body)
    }

    fn assignment_or_call(&mut self, body: &mut Body) -> Parsed<Option<Statement>> {
        let left = self.operand()?;
        if !self.peek(0).is_assignment() {
            if !self.eat(";") {
                return self.fail("`=` or `;`");
            }
            let span = Span::new(left.span.start, self.last_end());
            return Ok(Some(Statement::Expression(left, span)));
        }
        let compound = self.bump().compound();
        let index = self.last_index.take();
        let target = match &self.ops[left.ops] {
            [Op::Name(name)] => Some((None, name.clone(), None)),
            [.., Op::Element(name)] => Some((None, name.clone(), index)),
            [.., Op::Member(member)] => {
                let index = if member.has_index { index } else { None };
                Some((
                    Some(Box::new(member.owner.clone())),
                    member.field.clone(),
                    index,
                ))
            }
            _ => None,
        };
        let value = self.expression()?;
        self.semicolon()?;
        let Some((owner, target, index)) = target else {
            body.is_broken = true;
            return Ok(None);
        };
        let span = Span::new(left.span.start, self.last_end());
        Ok(Some(Statement::Assignment(Assignment {
            owner,
            target,
            index,
            compound,
            value,
            span,
        })))
    }

    /// What follows an `if`.
    fn branches(&mut self, body: &mut Body) -> Parsed<Vec<Branch>> {
        let mut branches = Vec::new();
        let mut has_condition = true;
        loop {
            let condition = if has_condition {
                Some(self.expression()?)
            } else {
                None
            };
            let mut statements = Vec::new();
            self.expect("{")?;
            self.block(body, &mut statements)?;
            branches.push(Branch {
                condition,
                statements,
            });
            if !(has_condition && self.eat("else")) {
                return Ok(branches);
            }
            has_condition = self.eat("if");
        }
    }
}

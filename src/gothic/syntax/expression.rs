//! Expressions: parsed into postfix order, and evaluated where constants decide them.

use super::parser::{Parsed, Parser};
use super::{Expr, Name, Token, TokenKind};
use crate::text::Span;

/// Gives nothing where the compiler could not, as for a division by zero.
pub type Binary = fn(i32, i32) -> Option<i32>;

#[derive(Clone, Debug)]
pub enum Op {
    Integer(i32),
    Name(Name),
    /// Takes the index before it.
    Element(Name),
    Unary(fn(i32) -> i32),
    Binary(Binary),
    /// A string, a float, a call or a member: nothing that constants decide.
    Opaque,
}

impl Op {
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Name(name) | Self::Element(name) => Some(name),
            _ => None,
        }
    }
}

const ASSIGNMENTS: [&str; 5] = ["=", "+=", "-=", "*=", "/="];

/// How tightly an operator binds, and what it does.
fn binary(symbol: &str) -> Option<(u8, Binary)> {
    Some(match symbol {
        "*" => (10, |a, b| Some(a.wrapping_mul(b))),
        "/" => (10, i32::checked_div),
        "%" => (10, i32::checked_rem),
        "+" => (9, |a, b| Some(a.wrapping_add(b))),
        "-" => (9, |a, b| Some(a.wrapping_sub(b))),
        "<<" => (8, |a, b| a.checked_shl(b.try_into().ok()?)),
        ">>" => (8, |a, b| a.checked_shr(b.try_into().ok()?)),
        "<" => (7, |a, b| Some((a < b).into())),
        ">" => (7, |a, b| Some((a > b).into())),
        "<=" => (7, |a, b| Some((a <= b).into())),
        ">=" => (7, |a, b| Some((a >= b).into())),
        "==" => (6, |a, b| Some((a == b).into())),
        "!=" => (6, |a, b| Some((a != b).into())),
        "&" => (5, |a, b| Some(a & b)),
        "|" => (4, |a, b| Some(a | b)),
        "&&" => (3, |a, b| Some((a != 0 && b != 0).into())),
        "||" => (2, |a, b| Some((a != 0 || b != 0).into())),
        _ => return None,
    })
}

fn unary(symbol: &str) -> Option<Op> {
    Some(Op::Unary(match symbol {
        "+" => |a| a,
        "-" => i32::wrapping_neg,
        "!" => |a| (a == 0).into(),
        "~" => |a| !a,
        _ => return None,
    }))
}

impl Token<'_> {
    pub fn is_infix(&self) -> bool {
        self.is_any(&ASSIGNMENTS) || binary(self.text).is_some()
    }
}

/// `constant` gives the value of a name at an index, which is 0 for a plain name.
#[inline]
pub fn evaluate(ops: &[Op], constant: impl Fn(&Name, i32) -> Option<i32>) -> Option<i32> {
    match ops {
        // Nearly every expression is one of these, which need no stack.
        [Op::Integer(value)] => Some(*value),
        [Op::Name(name)] => constant(name, 0),
        _ => evaluate_on_stack(ops, &constant),
    }
}

fn evaluate_on_stack(ops: &[Op], constant: &dyn Fn(&Name, i32) -> Option<i32>) -> Option<i32> {
    let mut stack = Vec::new();
    for op in ops {
        let value = match op {
            Op::Integer(value) => *value,
            Op::Name(name) => constant(name, 0)?,
            Op::Element(name) => constant(name, stack.pop()?)?,
            Op::Unary(apply) => apply(stack.pop()?),
            Op::Binary(apply) => {
                let right = stack.pop()?;
                apply(stack.pop()?, right)?
            }
            Op::Opaque => return None,
        };
        stack.push(value);
    }
    stack.pop()
}

/// The expression that `tokens` make up, if they are exactly one.
pub fn parse_expression(tokens: Vec<Token>) -> Option<Vec<Op>> {
    let mut parser = Parser::new("", tokens);
    parser
        .expression()
        .ok()
        .filter(|_| parser.peek(0).kind == TokenKind::End)?;
    Some(parser.ops)
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.spanned(|parser| {
            parser.operation(0)?;
            while parser.assignment_operator().is_some() {
                parser.operation(0)?;
                parser.ops.push(Op::Opaque);
            }
            Ok(())
        })
    }

    /// An expression without assignments.
    pub(super) fn operand(&mut self) -> Parsed<Expr> {
        self.spanned(|parser| parser.operation(0))
    }

    /// Takes `=` or a compound like `+=`, and gives the latter's operator.
    pub(super) fn assignment_operator(&mut self) -> Option<Option<Binary>> {
        self.peek(0)
            .is_any(&ASSIGNMENTS)
            .then(|| binary(self.bump().text.trim_end_matches('=')).map(|(_, op)| op))
    }

    fn spanned(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<Expr> {
        let (first_op, start) = (self.ops.len(), self.peek(0).span.start);
        self.nested(parse)?;
        Ok(Expr {
            ops: first_op..self.ops.len(),
            span: Span::new(start, self.last_end()),
        })
    }

    fn operation(&mut self, weaker_than: u8) -> Parsed<()> {
        self.term()?;
        while let Some((precedence, op)) =
            binary(self.peek(0).text).filter(|&(precedence, _)| precedence > weaker_than)
        {
            self.bump();
            self.operation(precedence)?;
            self.ops.push(Op::Binary(op));
        }
        Ok(())
    }

    fn term(&mut self) -> Parsed<()> {
        let token = self.peek(0);
        let op = match token.kind {
            TokenKind::Name => return self.path(),
            TokenKind::Integer => match token.text.parse::<u32>() {
                Ok(value) => Op::Integer(value as i32),
                Err(_) => return self.fail("a number that fits in 32 bits"),
            },
            TokenKind::Float | TokenKind::String => Op::Opaque,
            _ if self.eat("(") => {
                self.expression()?;
                return self.expect(")");
            }
            _ => {
                let Some(op) = unary(token.text) else {
                    return self.fail("a value");
                };
                self.bump();
                self.nested(Self::term)?;
                self.ops.push(op);
                return Ok(());
            }
        };
        self.bump();
        self.ops.push(op);
        Ok(())
    }

    /// A name, an element, a member or a call.
    fn path(&mut self) -> Parsed<()> {
        let name = self.used_name("a value")?;
        let op = if self.eat("(") {
            if !self.peek(0).is(")") {
                self.separated(|parser| parser.expression().map(drop))?;
            }
            self.expect(")")?;
            Op::Opaque
        } else if self.eat(".") {
            self.word("a field's name")?;
            self.index()?;
            Op::Opaque
        } else if self.index()?.is_some() {
            Op::Element(name)
        } else {
            Op::Name(name)
        };
        self.ops.push(op);
        Ok(())
    }

    pub(super) fn index(&mut self) -> Parsed<Option<Expr>> {
        if !self.eat("[") {
            return Ok(None);
        }
        let index = self.expression()?;
        self.expect("]")?;
        self.last_index = Some(index.clone());
        Ok(Some(index))
    }
}

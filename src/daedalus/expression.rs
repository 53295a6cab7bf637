//! Parses expressions into postfix order.

use super::parser::{Parsed, Parser};
use super::{Binary, Expr, Member, Name, Op, Token, TokenKind, Unary};
use crate::text::Span;

/// How tightly an operator binds, and which it is.
fn binary(symbol: &str) -> Option<(u8, Binary)> {
    Some(match symbol {
        "*" => (10, Binary::Multiply),
        "/" => (10, Binary::Divide),
        "%" => (10, Binary::Remainder),
        "+" => (9, Binary::Add),
        "-" => (9, Binary::Subtract),
        "<<" => (8, Binary::ShiftLeft),
        ">>" => (8, Binary::ShiftRight),
        "<" => (7, Binary::Less),
        ">" => (7, Binary::Greater),
        "<=" => (7, Binary::LessOrEqual),
        ">=" => (7, Binary::GreaterOrEqual),
        "==" => (6, Binary::Equal),
        "!=" => (6, Binary::NotEqual),
        "&" => (5, Binary::BitAnd),
        "|" => (4, Binary::BitOr),
        "&&" => (3, Binary::And),
        "||" => (2, Binary::Or),
        _ => return None,
    })
}

fn unary(symbol: &str) -> Option<Unary> {
    Some(match symbol {
        "+" => Unary::Plus,
        "-" => Unary::Minus,
        "!" => Unary::Not,
        "~" => Unary::Complement,
        _ => return None,
    })
}

impl Token<'_> {
    pub fn is_infix(&self) -> bool {
        self.is_assignment() || binary(self.text).is_some()
    }

    pub(super) fn is_assignment(&self) -> bool {
        matches!(self.text, "=" | "+=" | "-=" | "*=" | "/=")
    }

    /// The operator within an assignment such as `+=`.
    pub(super) fn compound(&self) -> Option<Binary> {
        binary(self.text.trim_end_matches('=')).map(|(_, operator)| operator)
    }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.spanned(|parser| {
            parser.operation(0)?;
            while parser.peek(0).is_assignment() {
                parser.bump();
                parser.operation(0)?;
                parser.ops.push(Op::InnerAssignment);
            }
            Ok(())
        })
    }

    /// An expression without assignments.
    pub(super) fn operand(&mut self) -> Parsed<Expr> {
        self.spanned(|parser| parser.operation(0))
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
        while let Some((precedence, operator)) = binary(self.peek(0).text)
            && precedence > weaker_than
        {
            self.bump();
            self.operation(precedence)?;
            self.ops.push(Op::Binary(operator));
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
            TokenKind::String => Op::Text(Span::new(token.span.start + 1, token.span.end - 1)),
            TokenKind::Float => Op::Opaque,
            _ => return self.prefixed(),
        };
        self.bump();
        self.ops.push(op);
        Ok(())
    }

    /// A term that starts with a bracket or a sign.
    fn prefixed(&mut self) -> Parsed<()> {
        if self.eat("(") {
            self.expression()?;
            return self.expect(")");
        }
        let Some(operator) = unary(self.peek(0).text) else {
            return self.fail("a value");
        };
        self.bump();
        self.nested(Self::term)?;
        self.ops.push(Op::Unary(operator));
        Ok(())
    }

    /// A name, an element, a member or a call.
    fn path(&mut self) -> Parsed<()> {
        let name = self.used_name("a value")?;
        let op = if self.eat("(") {
            Op::Call(name, self.arguments()?)
        } else if self.eat(".") {
            let field = Name::new(&self.word("a field's name")?);
            let has_index = self.index()?.is_some();
            Op::Member(Box::new(Member {
                owner: name,
                field,
                has_index,
            }))
        } else if self.index()?.is_some() {
            Op::Element(name)
        } else {
            Op::Name(name)
        };
        self.ops.push(op);
        Ok(())
    }

    /// Takes them with the closing bracket, and counts them.
    fn arguments(&mut self) -> Parsed<u32> {
        let mut count = 0;
        if !self.peek(0).is(")") {
            self.separated(|parser| {
                count += 1;
                parser.expression().map(drop)
            })?;
        }
        self.expect(")")?;
        Ok(count)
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

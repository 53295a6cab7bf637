//! Parses expressions.

use super::lexeme::{Kind, Lexeme, Word};
use super::node::{Binary, Op, Unary};
use super::parser::{Parsed, Parser};

impl Parser {
    pub fn expression(&mut self) -> Parsed<()> {
        let first = self.next;
        self.operation(0)?;
        self.inner_assignments(first)
    }

    /// `first` is the index of the expression's first token.
    pub fn inner_assignments(&mut self, first: usize) -> Parsed<()> {
        while let Kind::Assign(_) = self.peek(0).kind {
            self.bump();
            self.operation(0)?;
            self.push(Op::InnerAssignment, first);
        }
        Ok(())
    }

    /// An expression without assignments, and without operators that bind as weakly as `precedence`.
    pub fn operation(&mut self, precedence: u8) -> Parsed<()> {
        let first = self.next;
        self.term()?;
        while let Kind::Binary(operator) = self.peek(0).kind
            && operator.precedence() > precedence
        {
            self.bump();
            self.operation(operator.precedence())?;
            self.push(Op::Binary(operator), first);
        }
        Ok(())
    }

    fn term(&mut self) -> Parsed<()> {
        let (first, token) = (self.next, self.peek(0));
        let op = match token.kind {
            Kind::Word(_) => return self.path(),
            Kind::Mark(b'(') => return self.nested(Self::brackets),
            Kind::Integer => match self.text(token).parse::<u32>() {
                Ok(value) => Op::Integer(value as i32),
                Err(_) => return self.fail("a number that fits in 32 bits"),
            },
            Kind::String => Op::Text,
            Kind::Float => Op::Float,
            Kind::Unary(operator) => Op::Unary(operator),
            Kind::Binary(Binary::Add) => Op::Unary(Unary::Plus),
            Kind::Binary(Binary::Subtract) => Op::Unary(Unary::Minus),
            _ => return self.fail("a value"),
        };
        self.bump();
        if let Op::Unary(_) = op {
            self.nested(Self::term)?;
        }
        self.push(op, first);
        Ok(())
    }

    fn brackets(&mut self) -> Parsed<()> {
        let first = self.next;
        self.bump();
        if self.eat(b')') {
            self.push(Op::Empty, first);
            return Ok(());
        }
        self.expression()?;
        self.expect(b')')
    }

    /// A name, an element, a field or a call.
    fn path(&mut self) -> Parsed<()> {
        let mut first = self.next;
        let name = self.word("a value")?.name;
        let op = if self.eat(b'(') {
            Op::Call(name, self.nested(Self::arguments)?)
        } else if self.peek(0).is(b'.') {
            self.push(Op::Owner(name), first);
            self.bump();
            first = self.next;
            let field = self.word("a field's name")?.name;
            match self.index()? {
                true => Op::FieldElement(field),
                false => Op::Field(field),
            }
        } else if self.index()? {
            Op::Element(name)
        } else {
            Op::Name(name)
        };
        self.push(op, first);
        Ok(())
    }

    /// Takes them with the closing bracket, and counts them.
    fn arguments(&mut self) -> Parsed<u16> {
        let mut count = 0;
        while !self.eat(b')') {
            if count == u16::MAX {
                return self.fail_past_limit("a call with too many arguments");
            }
            self.expression()?;
            count += 1;
            if !self.eat(b',') && !self.peek(0).is(b')') {
                return self.fail("`,` or `)`");
            }
        }
        Ok(count)
    }

    /// Tells whether there is one.
    fn index(&mut self) -> Parsed<bool> {
        if !self.eat(b'[') {
            return Ok(false);
        }
        self.nested(Self::expression)?;
        self.expect(b']')?;
        Ok(true)
    }

    /// Most keywords may be names, so those end a name only where a whole declaration evidently starts.
    #[inline]
    pub fn word(&mut self, expected: &str) -> Parsed<Lexeme> {
        match self.peek(0).kind {
            Kind::Word(Word::Name) => Ok(self.bump()),
            Kind::Word(Word::If | Word::Else | Word::Return) => self.fail(expected),
            Kind::Word(_) if !self.at_top_level() && !self.at_storage() => Ok(self.bump()),
            _ => self.fail(expected),
        }
    }
}

//! Parses the statements of a body. After an error it goes on at the next one.

use super::lexeme::{Kind, Word};
use super::node::Op;
use super::parser::{Opened, Parsed, Parser};

impl Parser {
    /// The statements after a `{`, and the `}`. Tells whether none of them is broken.
    pub fn statements(&mut self, opener: usize) -> Parsed<bool> {
        let mut is_sound = true;
        while !self.eat(b'}') {
            if self.at_end() || self.at_top_level() {
                return self.fail_unclosed_block(opener);
            }
            if self.eat(b';') {
                continue;
            }
            let start = Opened {
                node: self.script.nodes.len(),
                token: self.next,
            };
            match self.statement(opener) {
                Ok(is_inside_sound) => is_sound &= is_inside_sound,
                Err(_) => {
                    self.skip_statement(start);
                    is_sound = false;
                }
            }
        }
        Ok(is_sound)
    }

    fn skip_statement(&mut self, start: Opened) {
        // The blocks within it have kept their own words.
        let mut first_word = self.next;
        while first_word > start.token && !self.tokens[first_word - 1].is(b';') {
            first_word -= 1;
        }
        if self.script.nodes.len() == start.node {
            self.open();
        }
        self.next = self.next.max(start.token + 1);
        let mut depth = 0usize;
        while !(self.at_end() || self.at_top_level()) {
            if depth == 0 && (self.peek(0).is(b'}') || self.at_statement() || self.eat(b';')) {
                break;
            }
            let token = self.bump();
            depth = depth + usize::from(token.is(b'{')) - usize::from(token.is(b'}'));
        }
        self.keep_words(first_word);
        self.close(start, Op::Broken);
    }

    fn at_statement(&self) -> bool {
        let is_assignment = self.peek(0).is_word() && self.peek(1).is(b'[');
        (is_assignment || self.at_storage()) && self.at_new_line()
    }

    /// Tells whether no statement within it is broken.
    fn statement(&mut self, opener: usize) -> Parsed<bool> {
        match self.peek(0).kind {
            Kind::Word(Word::Const | Word::Var) if self.peek(1).is_word() => {
                // It has no node of its own, so this one stands for it if it is broken.
                self.open();
                self.local_storage()?;
            }
            Kind::Word(Word::If) => return self.nested(|it| it.branches(Op::If, opener)),
            Kind::Word(Word::Test) if self.leads_to_block() || self.peek(1).is_word() => {
                self.script.has_union_syntax = true;
                return self.nested(|it| it.branches(Op::Test, opener));
            }
            Kind::Word(Word::While) if self.leads_to_block() => {
                self.script.has_union_syntax = true;
                return self.nested(|it| it.branches(Op::While, opener));
            }
            Kind::Word(Word::Return) => self.wrapped(Op::Return, Self::return_statement)?,
            Kind::Mark(b'#') => {
                self.note_directive();
                return self.fail("a statement");
            }
            _ => self.assignment_or_call()?,
        }
        Ok(true)
    }

    fn return_statement(&mut self) -> Parsed<()> {
        self.bump();
        if !self.peek(0).is(b';') && !self.peek(0).is(b'}') {
            self.expression()?;
        }
        self.semicolon()
    }

    fn assignment_or_call(&mut self) -> Parsed<()> {
        let opened = self.open();
        self.operation(0)?;
        let target = u16::try_from(self.script.nodes.len() - opened.node - 1);
        let last = self.script.op(self.script.nodes.len() - 1);
        let is_place = matches!(
            last,
            Op::Name(_) | Op::Element(_) | Op::Field(_) | Op::FieldElement(_)
        );
        if let (Kind::Assign(compound), Ok(target), true) = (self.peek(0).kind, target, is_place) {
            self.bump();
            self.expression()?;
            self.semicolon()?;
            self.close(opened, |parts| Op::Assignment {
                parts,
                target,
                compound,
            });
            return Ok(());
        }
        self.inner_assignments(opened.token)?;
        if matches!(last, Op::Call(..)) {
            self.semicolon()?;
        } else if !self.eat(b';') {
            return self.fail(if is_place { "`=` or `;`" } else { "`;`" });
        }
        self.close(opened, Op::Evaluate);
        Ok(())
    }

    /// An `if`, a `test` or a `while`, with its `;`.
    fn branches(&mut self, op: fn(u32) -> Op, opener: usize) -> Parsed<bool> {
        let opened = self.open();
        let keyword = self.bump();
        let (mut has_condition, mut is_sound) = (true, true);
        loop {
            if has_condition {
                self.wrapped(Op::Condition, Self::expression)?;
            }
            let block = self.open();
            let has_braces = !keyword.is_keyword(Word::Test) || self.peek(0).is(b'{');
            is_sound &= if has_braces {
                self.expect(b'{')?;
                self.statements(opener)?
            } else {
                self.statement(opener)?
            };
            self.close(block, Op::Block);
            let may_go_on = has_condition && !keyword.is_keyword(Word::While);
            if may_go_on && self.peek(0).is(b';') && self.peek(1).is_keyword(Word::Else) {
                self.report_semicolon_before_else();
                self.bump();
            }
            if may_go_on && self.eat_keyword(Word::Else) {
                has_condition = self.peek(0).kind == keyword.kind;
                self.next += usize::from(has_condition);
                continue;
            }
            if keyword.is_keyword(Word::Test) {
                self.eat(b';');
            } else if !self.peek(0).is_keyword(Word::If) {
                self.semicolon()?;
            }
            self.close(opened, op);
            return Ok(is_sound);
        }
    }
}

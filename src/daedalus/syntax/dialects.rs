//! What Union's zParserExtender adds between declarations, and the signs of other compilers.

use super::lexeme::{Kind, Word};
use super::node::Unary;
use super::parser::{Parsed, Parser};
use super::script::Form;
use crate::daedalus::ident::key_of;
use crate::text::Span;

impl Parser {
    /// Takes `META { Key = value; };`. Tells whether the rest is for one of our two programs, and not for the menu or the like.
    pub fn meta_block(&mut self) -> bool {
        let has_block = self.peek(0).is_keyword(Word::Meta) && self.peek(1).is(b'{');
        let end = has_block.then(|| self.tokens.iter().position(|token| token.is(b'}')));
        let Some(Some(end)) = end else {
            return true;
        };
        let (mut key, mut is_for_game) = (key_of(""), true);
        for index in (2..end).filter(|&index| self.tokens[index].is_word()) {
            let word = key_of(self.text(self.tokens[index]));
            match key.as_str() {
                _ if self.tokens[index + 1].kind == Kind::Assign(None) => key = word,
                "PARSER" => is_for_game = word == "GAME" || word == "FIGHT",
                "NAMESPACE" => self.namespace = format!("{word}:").into(),
                "USING" => self.script.using.push(word),
                _ => {}
            }
        }
        self.next = end + 1;
        self.eat(b';');
        self.script.meta = Some(self.span_from(0));
        self.script.has_union_syntax = true;
        is_for_game
    }

    /// Takes a `namespace`, a `test` or a line with `#`. Tells whether there was one.
    pub fn dialect_item(&mut self) -> bool {
        let (first, second) = (self.next, self.peek(1));
        let parse = match self.peek(0).kind {
            Kind::Word(Word::Namespace) if second.is_word() && self.peek(2).is(b'{') => {
                Self::namespace
            }
            Kind::Word(Word::Test) if !self.is_recovering && !second.is(b';') => Self::test,
            Kind::Mark(b'#') if self.note_directive() => {
                self.skip_directive();
                return true;
            }
            _ => return false,
        };
        (self.script.has_union_syntax, self.is_recovering) = (true, false);
        if self.nested(parse).is_err() {
            self.next = self.next.max(first + 1);
        }
        true
    }

    fn namespace(&mut self) -> Parsed<()> {
        self.bump();
        let name = self.bump();
        let inner = format!("{}{}:", self.namespace, key_of(self.text(name)));
        if inner.len() > LONGEST_NAMESPACE {
            return self.fail_past_limit("a namespace with too long a name");
        }
        let outer = std::mem::replace(&mut self.namespace, inner.into());
        let result = self.items();
        self.namespace = outer;
        result
    }

    /// Both branches declare their names.
    fn test(&mut self) -> Parsed<()> {
        self.bump();
        self.expression()?;
        let outer = std::mem::replace(&mut self.form, Form::Conditional);
        let mut result = self.items();
        if result.is_ok() && self.eat_keyword(Word::Else) {
            result = self.items();
        }
        self.form = outer;
        result
    }

    /// Any number in braces, or one without.
    fn items(&mut self) -> Parsed<()> {
        let opener = self.next;
        if self.peek(0).kind == Kind::End {
            return self.fail("a declaration");
        }
        if !self.eat(b'{') {
            self.item();
            return Ok(());
        }
        while !self.eat(b'}') {
            if self.peek(0).kind == Kind::End {
                return self.fail_unclosed_block(opener);
            }
            self.item();
        }
        Ok(())
    }

    pub fn extern_keyword(&mut self) {
        self.bump();
        self.script.has_union_syntax = true;
        if self.form == Form::Plain {
            self.form = Form::Extern;
        }
    }

    /// At a `#`. Tells whether the script is known to have `#if`.
    pub fn note_directive(&mut self) -> bool {
        let word = self.peek(1);
        if word.is_word() && key_of(self.text(word)).starts_with("IF") {
            self.note_foreign(self.peek(0).span().cover(word.span()));
        }
        self.script.foreign_syntax.is_some()
    }

    fn skip_directive(&mut self) {
        let is_end = self.text(self.peek(1)).eq_ignore_ascii_case("endif");
        self.form = if is_end {
            Form::Plain
        } else {
            Form::Conditional
        };
        self.bump();
        while self.peek(0).kind != Kind::End && !self.at_new_line() {
            self.bump();
        }
    }

    /// At what may be the `!` of `func int name!(`.
    pub fn note_template(&mut self) {
        if self.peek(0).kind == Kind::Unary(Unary::Not) && self.peek(1).is(b'(') {
            self.note_foreign(self.peek(0).span());
        }
    }

    pub fn note_foreign(&mut self, span: Span) {
        self.script.foreign_syntax.get_or_insert(span);
    }
}

/// Each name in it gets a copy.
const LONGEST_NAMESPACE: usize = 256;

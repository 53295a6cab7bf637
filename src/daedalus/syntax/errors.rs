//! Syntax errors. One mistake gives one: after it, the parser is silent until the next declaration.

use super::lexeme::{Kind, Lexeme, Word};
use super::parser::{Failed, Parsed, Parser};
use crate::ide::words::quote;
use crate::ide::{Finding, Fix, Rule, Safety, Severity};
use crate::limits::{FINDINGS_PER_FILE, NESTING};
use crate::text::Span;

pub static SYNTAX_ERROR: Rule = Rule {
    name: "syntax-error",
    severity: Severity::Error,
    summary: "The script is not valid Daedalus.",
    why: "The compiler stops at the first such error. combat-ls goes on at the next declaration, \
          and the values that rest on the broken one are unknown. `fmt` leaves the file alone.",
    fix: Some("Add a missing `;`, remove one before `else`, or replace a no-break space (safe)."),
    example: &[(
        "FAI_Wolf.d",
        "instance FA_MY_W_FOCUS_22 (C_FightAI)\n{\n    move[0] = MOVE_ATTACK\n};\n",
    )],
};

impl Parser {
    pub fn error_at(&self, span: Span, message: impl Into<String>) -> Finding {
        SYNTAX_ERROR.at(self.script.file.place(span), message)
    }

    fn is_listening(&self) -> bool {
        !self.is_recovering && self.script.errors.len() <= FINDINGS_PER_FILE
    }

    /// For a mistake that hides nothing.
    pub fn report(&mut self, error: impl FnOnce(&Self) -> Finding) {
        if self.is_listening() {
            self.script.errors.push(error(self));
        }
    }

    pub fn fail_with<T>(&mut self, error: impl FnOnce(&Self) -> Finding) -> Parsed<T> {
        self.report(error);
        self.is_recovering = true;
        Err(Failed)
    }

    #[cold]
    pub fn fail<T>(&mut self, expected: &str) -> Parsed<T> {
        self.fail_with(|parser| parser.unexpected(expected))
    }

    pub fn fail_outside_declarations<T>(&mut self) -> Parsed<T> {
        self.fail_with(|parser| {
            let mut error =
                parser.unexpected("`instance`, `prototype`, `const`, `var`, `func` or `class`");
            let last_body = parser
                .script
                .declarations
                .last()
                .and_then(|it| it.body.as_ref());
            let last_body = last_body.filter(|body| body.is_closed);
            let is_indented = parser.at_new_line() && !parser.at_margin();
            if let Some(body) = last_body.filter(|_| is_indented || parser.peek(0).is(b'}')) {
                error.message += " Look above for a `}` too many, or a missing `{`.";
                let brace = Span::new(body.span.end - 1, body.span.end);
                error = error.because(parser.script.file.place(brace), "the body ends here");
            }
            error
        })
    }

    fn unexpected(&self, expected: &str) -> Finding {
        let token = self.peek(0);
        if let Some(error) = self.string_over_lines() {
            return error;
        }
        let found = match token.kind {
            Kind::Unclosed => return self.unclosed(token),
            Kind::End => "the end of the file".into(),
            _ => quote(self.text(token)),
        };
        let message = format!("The compiler stops here: it expects {expected}, but finds {found}.");
        self.error_at(token.span(), message)
    }

    fn unclosed(&self, token: Lexeme) -> Finding {
        let (what, opener, closer) = if self.text(token).starts_with('"') {
            ("string", 1, "\"")
        } else {
            ("comment", 2, "*/")
        };
        let start = token.span().start;
        let message = format!(
            "This {what} never ends, so the rest of the file is lost. Close it with `{closer}`."
        );
        self.error_at(Span::new(start, start + opener), message)
    }

    /// A string may have several lines, but one that ends right at an error has probably lost its `"`.
    fn string_over_lines(&self) -> Option<Finding> {
        let near = self.tokens[self.next.saturating_sub(1)..].iter().take(2);
        let mut strings = near.filter(|token| token.kind == Kind::String);
        let string = strings.find(|&&token| self.text(token).contains(['\r', '\n']))?;
        let start = string.span().start;
        Some(self.error_at(
            Span::new(start, start + 1),
            "A `\"` is probably missing on this line, so the compiler takes the code after it for text, and stops.",
        ))
    }

    pub fn expect(&mut self, mark: u8) -> Parsed<()> {
        if self.eat(mark) {
            return Ok(());
        }
        self.fail(&format!("`{}`", char::from(mark)))
    }

    /// A `;` that is missing at the end of a line or a block hides nothing, so parsing goes on.
    #[inline]
    pub fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(b';') {
            return Ok(());
        }
        let (next, follows_block) = (self.peek(0), self.tokens[self.next - 1].is(b'}'));
        let starts_anew = next.is_word() && (self.at_new_line() || follows_block);
        if !(next.kind == Kind::End || next.is(b'}') || starts_anew)
            || next.is_keyword(Word::Else)
            || self.string_over_lines().is_some()
        {
            return self.fail("`;`");
        }
        self.report(|parser| {
            let last = parser.last_span();
            let edit = parser.script.file.place(Span::at(last.end)).replace(";");
            let message = "A `;` is missing after this, so the compiler stops here.";
            let fix = Fix::new(Safety::Safe, "Add the missing `;`", [edit]);
            parser.error_at(last, message).fix(fix)
        });
        Ok(())
    }

    /// At the `;` of `}; else`.
    pub fn report_semicolon_before_else(&mut self) {
        self.report(|parser| {
            let span = parser.peek(0).span();
            let edit = parser.script.file.place(span).replace("");
            let message = "This `;` ends the `if`, so the compiler stops at the `else`. Remove it.";
            let fix = Fix::new(Safety::Safe, "Remove the `;`", [edit]);
            parser.error_at(span, message).fix(fix)
        });
    }

    /// `first` is the index of the token that opens the block.
    pub fn fail_unclosed_block<T>(&mut self, first: usize) -> Parsed<T> {
        if self.peek(0).kind == Kind::Unclosed {
            return self.fail("`}`");
        }
        self.fail_with(|parser| {
            let message = "This `{` is never closed, so the compiler stops. Add its `};`.";
            let ends = parser.script.file.place(parser.peek(0).span());
            let error = parser.error_at(parser.least_closed(first), message);
            error.because(ends, "it must be closed before this")
        })
    }

    /// The first `{` whose `}` stands further left, since that was probably meant for an outer one.
    fn least_closed(&self, first: usize) -> Span {
        let file = &self.script.file;
        let mut open = Vec::new();
        for token in &self.tokens[first..self.next] {
            if token.is(b'{') {
                open.push(token.span());
            } else if token.is(b'}')
                && let Some(opener) = open.pop()
                && file.line_number(opener.start) != file.line_number(token.span().start)
                && indent_width(file.indent(token.span().start))
                    < indent_width(file.indent(opener.start))
            {
                return opener;
            }
        }
        self.tokens[first].span()
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= NESTING {
            return self
                .fail_past_limit(&format!("nested deeper than the limit of {NESTING} levels"));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    #[cold]
    pub fn fail_past_limit<T>(&mut self, what: &str) -> Parsed<T> {
        let message = format!("This is {what}, so it isn't checked.");
        self.fail_with(|parser| parser.error_at(parser.peek(0).span(), message))
    }

    /// They are parsed as spaces, but to the compiler they are letters. One finding stands for all in a file.
    pub fn report_no_break_spaces(&mut self, spaces: &[Span]) {
        let Some(&first) = spaces.first() else {
            return;
        };
        let file = &self.script.file;
        let edits = spaces.iter().map(|&span| file.place(span).replace(" "));
        let fix = Fix::new(Safety::Safe, "Replace each no-break space", edits);
        let message = "This is a no-break space, as web pages have them. \
                       The compiler takes it for a letter, and stops. Type a normal space.";
        let error = self.error_at(first, message).fix(fix);
        self.script.errors.push(error);
    }
}

fn indent_width(indent: &str) -> usize {
    const TAB: usize = 4;
    indent.chars().fold(0, |width, blank| match blank {
        '\t' => (width / TAB + 1) * TAB,
        _ => width + 1,
    })
}

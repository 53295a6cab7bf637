//! Reads a script by token, for what it says of tactics. It may be in any dialect, so its syntax is never judged.

use std::sync::Arc;

use crate::gothic::schema::{CLASS, INSTANCE_PREFIX, Lookup, TACTIC_FIELD, TACTIC_PREFIX};
use crate::gothic::syntax::{Name, Op, Token, TokenKind, parse_expression, tokens};
use crate::ide::{Allow, find_allows};
use crate::text::{Source, Span};

pub struct Skim {
    pub file: Arc<Source>,
    pub constants: Vec<Constant>,
    /// Each `FAI_` name outside its declaration.
    pub mentions: Vec<Span>,
    pub assignments: Vec<Assignment>,
    pub allows: Vec<Allow>,
    /// It declares the Fight-AI class, or something of that class.
    pub is_fight_script: bool,
    pub has_fight_instances: bool,
}

/// `const int FAI_WOLF = 22`.
pub struct Constant {
    pub name: Name,
    pub ops: Vec<Op>,
    pub value_span: Span,
}

/// `fight_tactic = FAI_WOLF;`, or with a literal.
pub struct Assignment {
    pub value: Span,
    pub is_literal: bool,
    /// The name of the instance or prototype around it.
    pub owner: Option<Span>,
}

fn starts_with(text: &[u8], prefix: &str) -> bool {
    text.get(..prefix.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// Most scripts have none of the words, and a search for their `_` tells so without a lexer.
fn may_matter(text: &[u8]) -> bool {
    let words = [
        (TACTIC_PREFIX, 3),
        (TACTIC_FIELD, 5),
        (CLASS, 1),
        (INSTANCE_PREFIX, 2),
    ];
    memchr::memchr_iter(b'_', text).any(|at| {
        words
            .iter()
            .any(|&(word, before)| at >= before && starts_with(&text[at - before..], word))
    })
}

impl Skim {
    /// Nothing for a script that says nothing of tactics.
    pub fn new(file: &Arc<Source>) -> Option<Self> {
        if !may_matter(file.text().as_bytes()) {
            return None;
        }
        let (mut code, mut comments) = (Vec::with_capacity(file.text().len() / 6), Vec::new());
        for token in tokens(file.text()) {
            if token.kind == TokenKind::Comment {
                comments.push(token.span)
            } else {
                code.push(token)
            }
        }
        let (constants, mentions, assignments, allows, is_fight_script, has_fight_instances) =
            Default::default();
        let mut skim = Self {
            file: file.clone(),
            constants,
            mentions,
            assignments,
            allows,
            is_fight_script,
            has_fight_instances,
        };
        let blocks = skim.read(&code);
        skim.allows = find_allows(file, &comments, |offset| {
            let index = blocks.binary_search(&offset).ok()?;
            Some(Span::new(
                offset,
                blocks
                    .get(index + 1)
                    .map_or(file.text().len(), |next| next - 1),
            ))
        });
        Some(skim)
    }

    /// Gives the starts of the instances, prototypes and functions.
    fn read(&mut self, code: &[Token]) -> Vec<usize> {
        let (mut owner, mut in_constants, mut blocks) = (None, false, Vec::new());
        for (index, token) in code.iter().enumerate() {
            match &code[index..] {
                [end, ..] if !end.is_name() => in_constants &= !end.is(";"),
                [keyword, kind, ..] if keyword.is("const") => in_constants = kind.is("int"),
                [keyword, name, open, parent, ..]
                    if keyword.is_any(&["instance", "prototype"])
                        && name.is_name()
                        && open.is_any(&["(", ","]) =>
                {
                    owner = Some(name.span);
                    blocks.push(keyword.span.start);
                    let is_fight =
                        parent.is(CLASS) || Lookup::parse(&Name::key(name.text)).is_some();
                    self.is_fight_script |= is_fight;
                    self.has_fight_instances |= is_fight && keyword.is("instance");
                }
                [keyword, _, _, open, ..] if keyword.is("func") && open.is("(") => {
                    owner = None;
                    blocks.push(keyword.span.start);
                }
                [keyword, name, ..] if keyword.is("class") => {
                    self.is_fight_script |= name.is(CLASS)
                }
                [field, equals, value, end, ..]
                    if field.is(TACTIC_FIELD) && equals.is("=") && end.is_any(&[";", "}"]) =>
                {
                    self.assignments.push(Assignment {
                        value: value.span,
                        is_literal: value.kind == TokenKind::Integer,
                        owner,
                    });
                }
                _ if !starts_with(token.text.as_bytes(), TACTIC_PREFIX) => {}
                [name, equals, rest @ ..] if in_constants && equals.is("=") => {
                    let value: Vec<_> = rest
                        .iter()
                        .copied()
                        .take_while(|token| !token.is_any(&[";", ",", "const", "="]))
                        .collect();
                    let value_span = value
                        .iter()
                        .map(|token| token.span)
                        .reduce(Span::cover)
                        .unwrap_or(equals.span);
                    self.constants.push(Constant {
                        name: Name::new(name),
                        ops: parse_expression(value).unwrap_or_default(),
                        value_span,
                    });
                }
                _ => self.mentions.push(token.span),
            }
        }
        blocks
    }
}

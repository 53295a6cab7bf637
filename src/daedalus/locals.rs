//! The `var` and `const` declarations within a text. Found by token, so also in a dialect or a half-typed body.

use super::lexer::{Token, code_tokens};
use super::search::mentions;
use super::tree::DeclarationKind::{self, Constant, Variable};
use crate::text::Span;

/// A parameter, a body's own constant or variable, or a field of a class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Local {
    pub kind: DeclarationKind,
    pub type_name: Span,
    pub name: Span,
    /// Its name, with its size and its value.
    pub span: Span,
}

/// In file order.
pub fn locals(text: &str, part: Span) -> Vec<Local> {
    let mut found = Vec::new();
    for kind in [Variable, Constant] {
        for keyword in mentions(text, part, kind.keyword()) {
            let rest = code_tokens(text, Span::new(keyword.span.end, part.end));
            read_names(kind, rest.take_while(|token| !ends_all(token)), &mut found);
        }
    }
    found.sort_by_key(|local| local.name);
    found
}

fn ends_all(token: &Token) -> bool {
    token.is_any(&[";", "var", "const"])
}

/// `tokens` are such as `int a[2], b`.
fn read_names<'a>(
    kind: DeclarationKind,
    mut tokens: impl Iterator<Item = Token<'a>>,
    found: &mut Vec<Local>,
) -> Option<()> {
    let type_name = tokens.next().filter(Token::is_name)?.span;
    loop {
        let name = tokens.next().filter(Token::is_name)?.span;
        let (mut span, mut depth, mut has_next) = (name, 0, false);
        for token in tokens.by_ref() {
            match token.text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" if depth > 0 => depth -= 1,
                ")" | "]" | "}" | "," if depth == 0 => {
                    has_next = token.is(",");
                    break;
                }
                _ => {}
            }
            span.end = token.span.end;
        }
        found.push(Local {
            kind,
            type_name,
            name,
            span,
        });
        if !has_next {
            return Some(());
        }
    }
}

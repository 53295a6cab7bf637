//! Where a name or a model of the content scripts is used.

use std::ops::Range;

use crate::cancel::stop_if_cancelled;
use crate::daedalus::{Ident, Named, Op, Program, Token, TokenKind, code_tokens};
use crate::gothic::content::Content;
use crate::ide::Reference;
use crate::text::Span;

/// Within the scripts at these positions, with its declaration.
pub fn uses(program: &dyn Program, named: Named, scripts: Range<usize>) -> Vec<Reference> {
    let declaration = named.declaration(program);
    // In a namespace it has a short name and a full one.
    let mut words = vec![declaration.ident, Ident::of(named.name(program).text())];
    words.dedup();
    let mut found = Vec::new();
    for position in scripts {
        stop_if_cancelled();
        let tree = program.tree(position);
        for span in words.iter().flat_map(|&word| tree.mentions(word)) {
            let Some(other) = Named::at(program, position, span) else {
                continue;
            };
            let theirs = other.declaration(program);
            // A patch may declare a name again.
            let are_globals = matches!((named, other), (Named::Global(_), Named::Global(_)));
            if other == named || (are_globals && theirs.ident == declaration.ident) {
                found.push(Reference {
                    place: tree.file.place(span),
                    is_declaration: other.id().script == position && theirs.name == span,
                });
            }
        }
    }
    found
}

/// What stands between the quotes of a string such as `"Wolf.mds"` at the cursor.
pub fn model_name_at(program: &Content, script: usize, offset: usize) -> Option<Span> {
    let tree = program.tree(script);
    let text = tree.file.text();
    let token = code_tokens(text, tree.text_from_declaration_before(offset))
        .find(|token| token.span.end > offset)
        .filter(|token| token.span.start <= offset)?;
    string_contents(&token).filter(|&name| text[name].to_ascii_uppercase().ends_with(".MDS"))
}

fn string_contents(token: &Token) -> Option<Span> {
    if token.kind != TokenKind::String {
        return None;
    }
    Some(Span::new(token.span.start + 1, token.span.end - 1))
}

/// The strings that name a model, within the scripts at these positions.
pub fn model_uses(program: &Content, model: &str, scripts: Range<usize>) -> Vec<Reference> {
    let mut found = Vec::new();
    for position in scripts {
        stop_if_cancelled();
        let tree = program.tree(position);
        for node in tree.nodes().filter(|&node| tree.op(node) == Op::Text) {
            let name = Span::new(tree.span(node).start + 1, tree.span(node).end - 1);
            if name.len() == model.len() && tree.file[name].eq_ignore_ascii_case(model) {
                found.push(Reference::usage(tree.file.place(name)));
            }
        }
    }
    found
}

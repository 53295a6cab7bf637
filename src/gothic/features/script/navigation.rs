//! Where a name or a model of the content scripts is used.

use std::ops::Range;

use crate::cancel::stop_if_cancelled;
use crate::daedalus::{
    Named, Program, Resolver, Token, TokenKind, code_tokens, mentions, occurrences,
};
use crate::gothic::content::Content;
use crate::ide::Reference;
use crate::parallel;
use crate::text::{Span, content};

/// The scripts that one thread takes at a time.
const SEARCHED_TOGETHER: usize = 64;

/// Within the scripts at these positions, with its declaration.
pub fn uses(program: &Content, named: Named, scripts: Range<usize>) -> Vec<Reference> {
    let starts: Vec<_> = scripts.clone().step_by(SEARCHED_TOGETHER).collect();
    let found = parallel::map(&starts, |&start| {
        uses_in(
            program,
            named,
            start..scripts.end.min(start + SEARCHED_TOGETHER),
        )
    });
    found.into_iter().flatten().collect()
}

fn uses_in(program: &Content, named: Named, scripts: Range<usize>) -> Vec<Reference> {
    let declared = named.name(program);
    let mut resolver = Resolver::new(program);
    let mut found = Vec::new();
    for position in scripts {
        stop_if_cancelled();
        let file = &program.script(position).file;
        let part = match named {
            Named::Local(id, _) if id.script == position => program.head(id).span,
            Named::Local(..) => continue,
            _ => content(file.text()),
        };
        for name in mentions(file.text(), part, declared.text()) {
            let is_declaration = match (named, resolver.resolve(position, &name)) {
                // A patch may declare a name again.
                (Named::Global(_), Some(Named::Global(id))) => {
                    id.script == position && program.head(id).name == name.span
                }
                (_, Some(other)) if other == named => {
                    position == named.id().script && name.span == declared.span
                }
                _ => continue,
            };
            found.push(Reference {
                place: file.place(name.span),
                is_declaration,
            });
        }
    }
    found
}

/// What stands between the quotes of a string such as `"Wolf.mds"` at the cursor.
pub fn model_name_at(program: &Content, script: usize, offset: usize) -> Option<Span> {
    let outline = program.outline(script);
    let text = outline.file.text();
    let token = code_tokens(text, outline.text_from_head_before(offset))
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
        let file = &program.script(position).file;
        let (text, all) = (file.text(), content(file.text()));
        let Some(last) = occurrences(text, all, &[model]).pop() else {
            continue;
        };
        for token in code_tokens(text, all).take_while(|token| token.span.start < last) {
            if let Some(name) = string_contents(&token)
                && text[name].eq_ignore_ascii_case(model)
            {
                found.push(Reference::usage(file.place(name)));
            }
        }
    }
    found
}

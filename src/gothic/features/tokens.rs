use std::collections::BTreeSet;

use crate::daedalus::{DeclarationKind, Program};
use crate::gothic::Project;
use crate::ide::{Kind, Token};
use crate::text::Span;

pub fn tokens(project: &Project, script: usize) -> Vec<Token> {
    let (parsed, symbols) = (&project.symbols.scripts[script], &project.symbols);
    let mut tokens = Vec::new();
    for instance in project
        .instances_in(script)
        .iter()
        .filter(|instance| !project.is_prototype(instance))
    {
        let (name, number) = (
            project.declaration(instance).name,
            project.number_span(instance),
        );
        if project
            .lookup(instance)
            .is_some_and(|lookup| project.loads(lookup.tactic))
        {
            tokens.push(Token {
                span: Span::new(name.start, number.start),
                kind: Kind::Situation,
            });
            tokens.push(Token {
                span: number,
                kind: Kind::Group,
            });
        } else {
            tokens.push(Token {
                span: name,
                kind: Kind::Unread,
            });
        }
    }
    let declared = parsed.declarations.iter().map(|it| (it.ident, it.name));
    let used = parsed
        .nodes()
        .filter_map(|node| Some((parsed.name(node)?.ident, parsed.name_span(node))));
    let array = symbols.slot_array().map(|(_, array)| array.ident);
    // Broken code may have a name twice.
    let names: BTreeSet<_> = declared.chain(used).collect();
    for (ident, span) in names {
        let kind = match symbols
            .look_up(ident)
            .map(|id| (id, symbols.declaration(id).kind))
        {
            _ if array == Some(ident) => Kind::Key,
            Some((id, _)) if project.is_move_constant(id) => Kind::Choice,
            Some((_, DeclarationKind::Constant)) => Kind::Constant,
            Some((_, DeclarationKind::Class | DeclarationKind::Prototype)) => Kind::Block,
            Some((_, DeclarationKind::Function)) => Kind::Function,
            _ => continue,
        };
        tokens.push(Token { span, kind });
    }
    tokens
}

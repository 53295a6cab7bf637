use crate::daedalus::{DeclarationKind, Op};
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
            project.declaration(instance).name.span,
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
    let declared = parsed
        .declarations
        .iter()
        .flat_map(|declaration| declaration.parent.iter().chain([&declaration.name]));
    let array = symbols.slot_array().map(|(_, array)| &array.name.key);
    for name in declared.chain(parsed.ops.iter().filter_map(Op::name)) {
        let kind = match symbols
            .get(&name.key)
            .map(|id| (id, symbols.declaration(id).kind))
        {
            _ if array == Some(&name.key) => Kind::Key,
            Some((id, _)) if project.is_move_constant(id) => Kind::Choice,
            Some((_, DeclarationKind::Constant)) => Kind::Constant,
            Some((_, DeclarationKind::Class | DeclarationKind::Prototype)) => Kind::Block,
            Some((_, DeclarationKind::Function)) => Kind::Function,
            _ => continue,
        };
        tokens.push(Token {
            span: name.span,
            kind,
        });
    }
    tokens
}

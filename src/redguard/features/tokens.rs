use crate::ide::{Kind, Token};
use crate::redguard::schema::ValueKind;
use crate::redguard::syntax::{Entry, Form};
use crate::redguard::{Combat, Standing};

pub fn tokens(combat: &Combat) -> Vec<Token> {
    let mut tokens = Vec::new();
    for section in &combat.ini.sections {
        let standing = combat.standing(section);
        if !standing.is_read() && standing != Standing::Unknown {
            let spans =
                std::iter::once(section.header.span).chain(section.entries().map(Entry::span));
            tokens.extend(spans.map(|span| Token {
                span,
                kind: Kind::Unread,
            }));
            continue;
        }
        tokens.push(Token {
            span: section.header.name,
            kind: Kind::Block,
        });
        for (entry, field) in section
            .fields
            .iter()
            .filter_map(|entry| Some((entry, entry.field?)))
        {
            tokens.push(Token {
                span: entry.key,
                kind: Kind::Key,
            });
            if entry.form != Form::Number && field.value != ValueKind::Label {
                continue;
            }
            let kind = match field.value {
                ValueKind::Label => Kind::Label,
                ValueKind::Choice(_) | ValueKind::Animation(_) | ValueKind::Switch => Kind::Choice,
                ValueKind::Step => Kind::Block,
                _ => Kind::Number,
            };
            tokens.push(Token {
                span: entry.value,
                kind,
            });
        }
    }
    tokens
}

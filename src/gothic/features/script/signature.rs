//! The parameters of the function whose call is being typed.

use super::hover::{comment, external_notes, signature};
use crate::daedalus::{DeclarationKind, External, Id, Named, Program};
use crate::gothic::features::typing::Typing;
use crate::ide::{Card, Signature};

pub fn signature_at(program: &dyn Program, script: usize, offset: usize) -> Option<Signature> {
    let tree = program.tree(script);
    let typing = Typing::new(
        tree.file.text(),
        tree.text_from_declaration_before(offset),
        offset,
    )?;
    let (function, active) = typing.argument().filter(|_| typing.is_in_block())?;
    let around = tree
        .declaration_before(offset)
        .map(|index| Id { script, index });
    let Some(id) = program.resolve_word(around, function) else {
        let external = External::named(function)?;
        return Some(Signature {
            start: format!("{} {}", external.result.type_name(), external.name),
            parameters: external.parameters.iter().map(|it| it.label()).collect(),
            active,
            docs: Card::default().notes(external_notes(external)),
        });
    };
    let (home, declaration) = (program.tree(id.script), program.declaration(id));
    if declaration.kind != DeclarationKind::Function {
        return None;
    }
    let parameters = 0..home.parameters(declaration).len();
    Some(Signature {
        start: format!(
            "func {} {}",
            home.spelling(declaration.type_name?),
            program.spelling(id)
        ),
        parameters: parameters
            .map(|at| signature(program, Named::Local(id, at)))
            .collect(),
        active,
        docs: Card::default().notes(comment(program, Named::Global(id))),
    })
}

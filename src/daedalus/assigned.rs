//! The constants that code assigns to.

use super::id::Id;
use super::ident::Ident;
use super::names::Names;
use super::program::Program;
use super::scope::{Named, Scope};
use super::syntax::DeclarationKind;

/// The compiler allows that, and mods on Ikarus keep in them what must outlast a saved game.
pub fn assigned_constants(names: &Names) -> Vec<Ident> {
    let is_constant = |id| names.declaration(id).kind == DeclarationKind::Constant;
    let mut found = Vec::new();
    for (script, tree) in names.scripts.iter().enumerate() {
        for name in tree.assigned_names() {
            // Most are fields, which no global is named like.
            if !tree.has_union_syntax && !names.look_up(name.ident).is_some_and(is_constant) {
                continue;
            }
            let Some(index) = tree.declaration_of(name.node) else {
                continue;
            };
            if let Some(Named::Global(id)) = Scope::new(names, Id { script, index }).find(name)
                && is_constant(id)
            {
                found.push(names.declaration(id).ident);
            }
        }
    }
    found
}

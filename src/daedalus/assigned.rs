//! The constants that code assigns to.

use super::id::Id;
use super::ident::Ident;
use super::names::Names;
use super::program::Program;
use super::scope::Scope;
use super::syntax::DeclarationKind;

/// The compiler allows that, and mods on Ikarus keep in them what must outlast a saved game.
pub fn assigned_constants(names: &Names) -> Vec<Ident> {
    let mut found = Vec::new();
    for (script, tree) in names.scripts.iter().enumerate() {
        for &(index, name) in tree.assigned_names() {
            let user = Id { script, index };
            // Most are fields, for which `resolve` would try every dialect's spelling in vain.
            let global = match tree.declarations[index].sees_namespaces {
                true => names.resolve(user, name),
                false => names.look_up(name.ident),
            };
            if let Some(target) = global.map(|id| names.declaration(id))
                && target.kind == DeclarationKind::Constant
                && Scope::new(names, user).inner(name.ident).is_none()
            {
                found.push(target.ident);
            }
        }
    }
    found
}

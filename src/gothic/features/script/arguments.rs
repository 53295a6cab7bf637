//! What each argument of a call takes.

use crate::daedalus::{Declaration, Expr, External, Id, Ident, Op, Program, Takes};

/// Helpers that hand an argument on to each other.
const MOST_HELPERS: usize = 32;

/// What a function takes as the argument at `position`. Mods rewrite the helpers, so none is known by name:
/// a helper takes what the engine's function takes that it hands the argument to.
pub fn argument_takes(program: &dyn Program, function: &str, position: usize) -> Option<Takes> {
    let mut calls = vec![(Ident::of(function), position)];
    let mut result = None;
    for next in 0..MOST_HELPERS {
        let Some(&(function, position)) = calls.get(next) else {
            break;
        };
        if let Some(helper) = program.look_up(function) {
            let parameters = program
                .tree(helper.script)
                .parameters(program.declaration(helper));
            match parameters.get(position) {
                Some(parameter) if parameter.has_type("C_NPC") => return Some(Takes::Npc),
                Some(parameter) => calls.extend(calls_with(program, helper, parameter)),
                None => {}
            }
        } else if let Some(external) = External::find(function) {
            match external.parameters.get(position).map(|it| it.takes) {
                None | Some(Takes::Plain(_) | Takes::Symbol) => {}
                // The helper may go on to equip it.
                Some(Takes::Item) => result = Some(Takes::Item),
                takes => return takes,
            }
        }
    }
    result
}

/// The calls in a function's body that get a parameter as a whole argument: each callee, and the argument's position.
fn calls_with(program: &dyn Program, function: Id, parameter: &Declaration) -> Vec<(Ident, usize)> {
    let (tree, mut calls) = (program.tree(function.script), Vec::new());
    let is_parameter = |&argument: &Expr| {
        tree.lone_name(argument)
            .is_some_and(|it| it.ident == parameter.ident)
    };
    for callee in program
        .declaration(function)
        .nodes()
        .filter_map(|node| tree.name(node))
    {
        if let Op::Call(..) = tree.op(callee.node)
            && let Some(position) = tree.operands(callee.node).iter().position(is_parameter)
        {
            calls.push((callee.ident, position));
        }
    }
    calls
}

//! Completion that knows the place: what an index, a field or an argument takes.

use super::arguments::argument_takes;
use super::offers::Offers;
use super::templates::templates;
use crate::daedalus::{Id, Program, Scope, Takes, Token, owner_before};
use crate::gothic::Project;
use crate::gothic::families::{constants_for_index, constants_for_value};
use crate::gothic::features::typing::Typing;
use crate::gothic::schema::TACTIC_FIELD;
use crate::ide::Completion;

pub fn completions(project: &Project, script: usize, offset: usize) -> Vec<Completion> {
    let tree = project.content.tree(script);
    let text = tree.file.text();
    let Some(typing) = Typing::new(text, tree.text_from_declaration_before(offset), offset) else {
        return Vec::new();
    };
    let around = tree
        .declaration_before(offset)
        .map(|index| Id { script, index });
    let mut offers = Offers::new(project, &typing);
    let argument = typing.argument().filter(|_| typing.follows(&["(", ","]));
    let takes = argument
        .and_then(|(function, position)| argument_takes(&*project.content, function, position));
    if typing.is_in_string {
        if takes == Some(Takes::Model) {
            offers.models();
        }
        return offers.finish();
    }
    let scope = around.map(|id| Scope::new(&*project.content, id));
    if let Some(owner) = owner_before(text, typing.word.start) {
        offers.fields(scope.and_then(|scope| scope.members_of(owner)));
        return offers.finish();
    }
    match typing.statement() {
        [keyword, .., bracket] if keyword.is_any(&["instance", "prototype"]) && bracket.is("(") => {
            offers.parents(around);
        }
        [] if !typing.is_in_block() => return templates(project, &tree.file, &typing),
        [.., keyword] if keyword.is_any(&["var", "const", "func"]) => offers.types(),
        // The name of something new.
        [.., keyword] if keyword.is_any(&["instance", "prototype", "class"]) => {}
        [.., keyword, _] if keyword.is_any(&["var", "const", "func"]) => {}
        statement => {
            let around = around.filter(|_| typing.is_in_block());
            // A function's body has no class, and so no fields.
            let class = around.and(scope).and_then(|scope| scope.class);
            let has_place = offer_for_place(&mut offers, statement, takes);
            if statement.is_empty() {
                offers.fields(class);
                offers.externals();
            }
            offers.fields(around);
            if !typing.typed.is_empty() && !has_place {
                if !statement.is_empty() {
                    offers.fields(class);
                    offers.externals();
                }
                offers.globals();
            } else if typing.typed.is_empty() && !has_place && !statement.is_empty() {
                // A `(` or `=` that leads to nothing in particular shouldn't open a list.
                return Vec::new();
            }
        }
    }
    offers.finish()
}

/// Tells whether anything fits the place and the typed letters.
fn offer_for_place(offers: &mut Offers, statement: &[Token], takes: Option<Takes>) -> bool {
    if let [.., array, bracket] = statement
        && bracket.is("[")
    {
        offers.constants(constants_for_index(array.text));
    } else if let Some(field) = field_given_to(statement) {
        match field {
            _ if field.eq_ignore_ascii_case(TACTIC_FIELD) => offers.tactics(),
            _ if field.eq_ignore_ascii_case("munition") => offers.items(Takes::Item),
            _ => offers.constants(constants_for_value(field)),
        }
    } else {
        match takes {
            Some(Takes::Npc) => offers.engine_variables(),
            Some(takes @ (Takes::Item | Takes::Gear | Takes::Armour)) => offers.items(takes),
            Some(Takes::Model) => offers.models(),
            Some(Takes::Constant(prefix)) => offers.constants(&[prefix]),
            Some(Takes::Plain(_) | Takes::Symbol) | None => {}
        }
    }
    !offers.is_empty()
}

/// The `flags` of `flags = `, `self.flags == A | ` or `flags[0] = `.
fn field_given_to<'a>(mut statement: &[Token<'a>]) -> Option<&'a str> {
    while let [rest @ .., _, bar] = statement
        && bar.is("|")
    {
        statement = rest;
    }
    let (operator, target) = statement.split_last()?;
    if !operator.is_any(&["=", "==", "!="]) {
        return None;
    }
    match target {
        [.., field, open, _, close] if open.is("[") && close.is("]") => Some(field.text),
        [.., field] => Some(field.text),
        [] => None,
    }
}

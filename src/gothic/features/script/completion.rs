//! Completion that knows the place: what an index, a field or an argument takes.

use super::externals::{Takes, argument_takes};
use super::offers::Offers;
use super::templates::templates;
use crate::daedalus::{Id, Program, Resolver, Token, owner_before};
use crate::gothic::Project;
use crate::gothic::families::{constants_for_index, constants_for_value};
use crate::gothic::features::typing::Typing;
use crate::gothic::schema::TACTIC_FIELD;
use crate::ide::Completion;

pub fn completions(project: &Project, script: usize, offset: usize) -> Vec<Completion> {
    let outline = project.content.outline(script);
    let text = outline.file.text();
    let Some(typing) = Typing::new(text, outline.text_from_head_before(offset), offset) else {
        return Vec::new();
    };
    let around = outline
        .head_before(offset)
        .map(|index| Id { script, index });
    let mut offers = Offers::new(project, &typing);
    let argument = typing.argument().filter(|_| typing.follows(&["(", ","]));
    let takes =
        argument.map(|(function, position)| argument_takes(&project.content, function, position));
    if typing.is_in_string {
        if takes == Some(Takes::Model) {
            offers.models();
        }
        return offers.finish();
    }
    let mut resolver = Resolver::new(&*project.content);
    if let Some(owner) = owner_before(text, typing.word.start) {
        offers.fields(resolver.class_of_owner(around, owner));
        return offers.finish();
    }
    match typing.statement() {
        [keyword, .., bracket] if keyword.is_any(&["instance", "prototype"]) && bracket.is("(") => {
            offers.parents(around);
        }
        [] if !typing.is_in_block() => return templates(project, &outline.file, &typing),
        [.., keyword] if keyword.is_any(&["var", "const", "func"]) => offers.types(),
        // The name of something new.
        [.., keyword] if keyword.is_any(&["instance", "prototype", "class"]) => {}
        [.., keyword, _] if keyword.is_any(&["var", "const", "func"]) => {}
        statement => {
            let around = around.filter(|_| typing.is_in_block());
            // A function's body has no class, and so no fields.
            let class = around.and_then(|id| resolver.class_of(id));
            let has_place = offer_for_place(&mut offers, statement, takes);
            if statement.is_empty() {
                offers.fields(class);
                offers.externals();
            }
            offers.locals(around);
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
            Some(Takes::Other) | None => {}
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

//! The statements of a body that no sheet shows, so that one compared change doesn't hide them.

use rustc_hash::FxHashSet;

use crate::daedalus::{DeclarationKind, Id, Program, Token, code_tokens, key_of};
use crate::gothic::content::Content;
use crate::limits::RUN_DEPTH;

/// All that is given to these shows on a sheet.
#[rustfmt::skip]
const SHOWN_FIELDS: [&str; 23] = [
    "name", "guild", "level", "attribute", "protection", "hitChance", "fight_tactic", "damageType", "damage",
    "damageTotal", "range", "mainflag", "cond_atr", "cond_value", "change_atr", "change_value", "spell", "mag_circle",
    "value", "damage_per_level", "fight_range_base", "fight_range_fist", "fight_range_g",
];

/// And all that these do.
#[rustfmt::skip]
const SHOWN_CALLS: [&str; 8] = [
    "EquipItem", "Mdl_SetVisual", "Npc_SetToFistMode", "Npc_SetToFightMode", "Npc_SetTalentValue", "Npc_ChangeAttribute",
    "Wld_InsertNpc", "Wld_InsertNpcAndRespawn",
];

/// These show, if they give an item that is for a fight.
const CALLS_WITH_ITEM: [&str; 2] = ["CreateInvItem", "CreateInvItems"];

/// Each with the conditions around it, as words in upper case. The declaration's head is the first.
pub fn hidden_statements(content: &Content, id: Id) -> Vec<String> {
    let (head, statements) = statements_of(content, id);
    let mut search = Search {
        content,
        entered: FxHashSet::from_iter([id]),
    };
    let mut hidden = vec![words(&head)];
    // A variable matters only where something hidden may read it.
    if statements.iter().any(|it| search.is_hidden(id, &it.tokens)) {
        search.entered = FxHashSet::from_iter([id]);
        for statement in &statements {
            if is_about_variable(content, id, &statement.tokens)
                || search.is_hidden(id, &statement.tokens)
            {
                hidden.push(statement.conditions.clone() + &words(&statement.tokens));
            }
        }
    }
    hidden
}

struct Statement<'a> {
    conditions: String,
    tokens: Vec<Token<'a>>,
}

fn words(tokens: &[Token]) -> String {
    tokens
        .iter()
        .map(|it| format!("{} ", key_of(it.text)))
        .collect()
}

/// What stands before its body, and each simple statement in that.
fn statements_of(content: &Content, id: Id) -> (Vec<Token<'_>>, Vec<Statement<'_>>) {
    let (text, span) = (
        content.tree(id.script).file.text(),
        content.declaration(id).span,
    );
    let mut all = code_tokens(text, span);
    let head = all.by_ref().take_while(|token| !token.is("{")).collect();
    let (mut statements, mut tokens) = (Vec::new(), Vec::new());
    let (mut conditions, mut last_closed) = (Vec::<String>::new(), String::new());
    for token in all {
        if token.is("{") {
            let is_else = tokens.first().is_some_and(|it: &Token| it.is("else"));
            let earlier = if is_else { &*last_closed } else { "" };
            conditions.push(format!("{earlier}{}", words(&tokens)));
            tokens.clear();
        } else if !token.is_any(&[";", "}"]) {
            tokens.push(token);
        } else {
            if !tokens.is_empty() {
                let (conditions, tokens) = (conditions.concat(), std::mem::take(&mut tokens));
                statements.push(Statement { conditions, tokens });
            }
            if token.is("}") {
                last_closed = conditions.pop().unwrap_or_default();
            }
        }
    }
    (head, statements)
}

fn is_about_variable(content: &Content, owner: Id, statement: &[Token]) -> bool {
    let (first, tree) = (statement[0], content.tree(owner.script));
    let is_local = || {
        tree.locals(content.declaration(owner))
            .iter()
            .any(|it| it.key == key_of(first.text))
    };
    let has_member = statement.get(1).is_some_and(|it| it.is("."));
    first.is_any(&["var", "const", "return"]) || (is_local() && !has_member)
}

struct Search<'a> {
    content: &'a Content,
    /// The functions that are being searched, or have nothing hidden.
    entered: FxHashSet<Id>,
}

impl Search<'_> {
    fn is_hidden(&mut self, owner: Id, statement: &[Token]) -> bool {
        if is_about_variable(self.content, owner, statement) {
            return false;
        }
        match statement {
            [name, bracket, arguments @ ..] if bracket.is("(") => {
                self.is_hidden_call(name, arguments)
            }
            [_, dot, field, ..] if dot.is(".") => !field.is_any(&SHOWN_FIELDS),
            _ => !statement[0].is_any(&SHOWN_FIELDS),
        }
    }

    fn is_hidden_call(&mut self, name: &Token, arguments: &[Token]) -> bool {
        let content = self.content;
        if name.is_any(&CALLS_WITH_ITEM) {
            let item = arguments
                .get(2)
                .and_then(|it| content.item_at(content.find(it.text)?));
            return !item.is_some_and(|item| matches!(item.kind, Ok(Some(_))));
        }
        let is_function = |&id: &Id| content.declaration(id).kind == DeclarationKind::Function;
        let Some(function) = content.find(name.text).filter(is_function) else {
            return !name.is_any(&SHOWN_CALLS);
        };
        if self.entered.len() > RUN_DEPTH {
            return true;
        }
        if !self.entered.insert(function) {
            return false;
        }
        let (_, statements) = statements_of(content, function);
        let is_hidden = statements
            .iter()
            .any(|it| self.is_hidden(function, &it.tokens));
        if is_hidden {
            self.entered.remove(&function);
        }
        is_hidden
    }
}

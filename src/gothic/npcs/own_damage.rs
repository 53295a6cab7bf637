//! A mod's own damage code: a function that Ikarus and LeGo hook into the engine's `oCNpc::OnDamage_Hit`.
//! It can't be run, so all that can be done is to name it.

use std::ops::Range;
use std::sync::Arc;

use crate::daedalus::{
    Branch, Constants, Expr, Id, Name, Program, Script, Statement, Token, TokenKind, Value,
};
use crate::gothic::content::{CallSite, Content};
use crate::gothic::schema::Game;
use crate::text::{Place, Span};

/// Each takes an address, a length and a function.
const HOOKS: [&str; 4] = ["HOOKENGINE", "HOOKENGINEF", "HOOKENGINEI", "HOOKENGINES"];

/// Ikarus's function that takes a value for each game.
const BY_GAME: &str = "MEMINT_SwitchG1G2";

fn damage_addresses(game: Game) -> Range<i32> {
    match game {
        Game::Gothic1 => 0x73_1410..0x73_7C60,
        Game::Gothic2 => 0x66_6610..0x66_CF30,
    }
}

pub struct OwnDamageCode {
    pub name: String,
    /// Nothing if no script declares it.
    pub function: Option<Id>,
    /// Its declaration, or else the call that hooks it.
    pub place: Place,
}

pub fn own_damage_code(content: &Content, game: Game) -> Vec<OwnDamageCode> {
    let mut constants = Constants::new(content);
    let mut found: Vec<OwnDamageCode> = Vec::new();
    for (script, text) in content.scripts() {
        for call in HOOKS.into_iter().flat_map(|key| text.calls(key)) {
            crate::cancel::stop_if_cancelled();
            let index = call.head;
            let mut hook = Hook {
                content,
                constants: &mut constants,
                around: Id { script, index },
                tree: text.outline().parse(index),
            };
            if let Some(code) = hook.damage_code(call, game)
                && !found.iter().any(|other| other.place.is(&code.place))
            {
                found.push(code);
            }
        }
    }
    found
}

/// A call of one of [`HOOKS`].
struct Hook<'h, 'a> {
    content: &'a Content,
    constants: &'h mut Constants<'a>,
    around: Id,
    tree: Option<(Arc<Script>, usize)>,
}

impl<'a> Hook<'_, 'a> {
    fn damage_code(&mut self, call: CallSite, game: Game) -> Option<OwnDamageCode> {
        let content = self.content;
        let file = &content.script(self.around.script).file;
        let arguments = call.arguments(file.text());
        let [address, _length, function] = &arguments[..] else {
            return None;
        };
        let is_replaced = content.find(&content.head(self.around).key) != Some(self.around);
        if is_replaced || !self.is_damage_address(address, game) || !self.may_run(call) {
            return None;
        }
        let is_word = |token: &&Token| matches!(token.kind, TokenKind::Name | TokenKind::String);
        let word = function.iter().rfind(is_word).or(function.first())?;
        let name = self.text_of(word);
        let function = content.find(&Name::key(&name));
        Some(match function {
            Some(id) => OwnDamageCode {
                name: content.name(id).text().into(),
                function,
                place: content.name(id),
            },
            None => OwnDamageCode {
                name,
                function,
                place: file.place(word.span),
            },
        })
    }

    /// An address may be a sum or the result of a call, so it is enough that one of its numbers is one.
    fn is_damage_address(&mut self, mut tokens: &[Token], game: Game) -> bool {
        if tokens.first().is_some_and(|first| first.is(BY_GAME)) {
            let mut by_game = tokens.split(|token| token.is(","));
            tokens = by_game.nth(game as usize).unwrap_or_default();
        }
        let mut numbers = tokens.iter().filter_map(|token| {
            let key = Name::key(token.text);
            let hexadecimal = || i32::from_str_radix(key.strip_prefix("0X")?, 16).ok();
            let literal = key.parse().ok().or_else(hexadecimal);
            literal.or_else(|| self.value_of(&key)?.integer())
        });
        numbers.any(|number| damage_addresses(game).contains(&number))
    }

    fn text_of(&mut self, word: &Token) -> String {
        match self.value_of(&Name::key(word.text)) {
            Some(Value::Text(text)) => text.trim().into(),
            _ => word.text.trim_matches('"').trim().into(),
        }
    }

    /// That of a constant, which may be one of the function's own.
    fn value_of(&mut self, key: &str) -> Option<Value<'a>> {
        if let Some((tree, position)) = &self.tree
            && let Some(local) = tree.declarations[*position].local(key)
        {
            let (script, expr) = (self.around.script, local.values.first()?);
            return Some(self.constants.evaluate(script, tree, expr, |_| None));
        }
        let id = self.constants.find(key)?;
        self.constants.values_at(id).first().copied()
    }

    /// A library may hold a call for the other game, under an `if` on a constant.
    fn may_run(&mut self, call: CallSite) -> bool {
        let Some((tree, position)) = self.tree.clone() else {
            return true;
        };
        let mut dead = Vec::new();
        let statements = tree.declarations[position].statements();
        self.find_dead(&tree, statements, false, &mut dead);
        !dead.iter().any(|span| span.contains(call.name))
    }

    /// Adds the spans of the statements that never run. Tells whether what follows them is dead too.
    fn find_dead(
        &mut self,
        tree: &Script,
        statements: &[Statement],
        mut is_dead: bool,
        dead: &mut Vec<Span>,
    ) -> bool {
        for statement in statements {
            match statement {
                Statement::Expression(_, span) if is_dead => dead.push(*span),
                Statement::Return(_) => is_dead = true,
                Statement::If(branches) => {
                    is_dead = self.find_dead_in(tree, branches, is_dead, dead)
                }
                _ => {}
            }
        }
        is_dead
    }

    fn find_dead_in(
        &mut self,
        tree: &Script,
        branches: &[Branch],
        is_dead: bool,
        dead: &mut Vec<Span>,
    ) -> bool {
        let (mut is_decided, mut all_return) = (is_dead, true);
        for branch in branches {
            let truth = match &branch.condition {
                Some(condition) => self.truth(tree, condition),
                None => Some(true),
            };
            let is_skipped = is_decided || truth == Some(false);
            all_return &= self.find_dead(tree, &branch.statements, is_skipped, dead);
            is_decided |= truth == Some(true);
        }
        is_decided && all_return
    }

    /// Only global constants decide. A function's own ones mostly note that it has run.
    fn truth(&mut self, tree: &Script, condition: &Expr) -> Option<bool> {
        let (_, position) = self.tree.as_ref()?;
        let function = &tree.declarations[*position];
        let hidden = |key: &str| function.local(key).map(|_| &[][..]);
        let script = self.around.script;
        let value = self.constants.evaluate(script, tree, condition, hidden);
        Some(value.integer()? != 0)
    }
}

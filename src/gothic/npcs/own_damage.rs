//! A mod's own damage code: a function that Ikarus and LeGo hook into the engine's `oCNpc::OnDamage_Hit`.
//! It can't be run, so all that can be done is to name it.

use std::ops::Range;

use crate::daedalus::{
    Block, Branches, Constants, Expr, Id, Ident, Op, Program, Script, Statement, Value,
};
use crate::gothic::content::Content;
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
    let hooks = HOOKS.map(Ident::of);
    for (script, tree) in content.scripts() {
        for call in hooks.into_iter().flat_map(|hook| tree.calls(hook)) {
            crate::cancel::stop_if_cancelled();
            let Some(index) = tree.declaration_of(call) else {
                continue;
            };
            let mut hook = Hook {
                content,
                constants: &mut constants,
                around: Id { script, index },
                tree,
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
    tree: &'a Script,
}

impl<'a> Hook<'_, 'a> {
    fn damage_code(&mut self, call: usize, game: Game) -> Option<OwnDamageCode> {
        let (content, tree) = (self.content, self.tree);
        let [address, _length, function] = tree.operands(call)[..] else {
            return None;
        };
        if !content.counts(self.around)
            || !self.is_damage_address(address, game)
            || !self.may_run(call)
        {
            return None;
        }
        let is_word = |&node: &usize| matches!(tree.op(node), Op::Name(_) | Op::Text);
        let word = function.nodes().rfind(is_word).unwrap_or(function.first);
        let name = match self.value_of(word) {
            Some(Value::Text(text)) => text.trim(),
            _ => tree.file[tree.span(word)].trim_matches('"').trim(),
        };
        let function = content.find(name);
        Some(OwnDamageCode {
            name: function.map_or(name, |id| content.spelling(id)).into(),
            function,
            place: function.map_or(tree.file.place(tree.span(word)), |id| {
                content.declared_name(id)
            }),
        })
    }

    /// An address may be a sum or the result of a call, so it is enough that one of its numbers is one.
    fn is_damage_address(&mut self, mut address: Expr, game: Game) -> bool {
        let tree = self.tree;
        if tree.name(address.last).is_some_and(|name| name.is(BY_GAME))
            && let Some(&own) = tree.operands(address.last).get(game as usize)
        {
            address = own;
        }
        let mut numbers = address.nodes().filter_map(|node| {
            if let Op::Integer(number) = tree.op(node) {
                return Some(number);
            }
            let word = tree.spelling(tree.name(node)?).to_ascii_uppercase();
            let hexadecimal = word
                .strip_prefix("0X")
                .and_then(|it| i32::from_str_radix(it, 16).ok());
            hexadecimal.or_else(|| self.value_of(node)?.integer())
        });
        numbers.any(|number| damage_addresses(game).contains(&number))
    }

    /// That of the constant which a node names. It may be one of the function's own.
    fn value_of(&mut self, node: usize) -> Option<Value<'a>> {
        let (tree, name) = (self.tree, self.tree.name(node)?);
        if let Some(local) = tree.local(self.content.declaration(self.around), name.ident) {
            let expr = tree.values(local).next()?;
            return Some(self.constants.evaluate(self.around, expr, |_| None));
        }
        let id = self.content.resolve(self.around, name)?;
        self.constants.values_at(id).first().copied()
    }

    /// A library may hold a call for the other game, under an `if` on a constant.
    fn may_run(&mut self, call: usize) -> bool {
        let mut dead = Vec::new();
        let statements = self.tree.statements(self.content.declaration(self.around));
        self.find_dead(statements, false, &mut dead);
        !dead.iter().any(|span| span.contains(self.tree.span(call)))
    }

    /// Adds the spans of the statements that never run. Tells whether what follows them is dead too.
    fn find_dead(&mut self, statements: Block, mut is_dead: bool, dead: &mut Vec<Span>) -> bool {
        for statement in statements {
            match statement {
                Statement::Expression(_, span) if is_dead => dead.push(span),
                Statement::Return(..) => is_dead = true,
                Statement::If(branches) => is_dead = self.find_dead_in(branches, is_dead, dead),
                _ => {}
            }
        }
        is_dead
    }

    fn find_dead_in(&mut self, branches: Branches, is_dead: bool, dead: &mut Vec<Span>) -> bool {
        let (mut is_decided, mut all_return) = (is_dead, true);
        for branch in branches {
            let truth = branch.condition.map_or(Some(true), |it| self.truth(it));
            let is_skipped = is_decided || truth == Some(false);
            all_return &= self.find_dead(branch.statements, is_skipped, dead);
            is_decided |= truth == Some(true);
        }
        is_decided && all_return
    }

    /// Only global constants decide. A function's own ones mostly note that it has run.
    fn truth(&mut self, condition: Expr) -> Option<bool> {
        let (tree, function) = (self.tree, self.content.declaration(self.around));
        let hidden = |ident| tree.local(function, ident).map(|_| &[][..]);
        let value = self.constants.evaluate(self.around, condition, hidden);
        Some(value.integer()? != 0)
    }
}

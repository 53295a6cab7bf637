//! Finds a mod's own damage code: the functions that it hooks into the engine's `oCNpc::OnDamage_Hit`.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::scene::{damage_register, is_of_library};
use crate::daedalus::{
    Block, Branches, Constants, DeclarationKind, Expr, Id, Ident, Op, Program, Script, Statement,
    Value,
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
        Game::Gothic2 => 0x66_60E0..0x66_CF30,
    }
}

/// The start of the engine's function, and the moment before it takes the hit points.
fn known_addresses(game: Game) -> [i32; 2] {
    match game {
        Game::Gothic1 => [7_541_776, 7_567_329],
        Game::Gothic2 => [6_710_800, 6_736_583],
    }
}

/// What Union's plugins for damage call.
const PLUGIN_FUNCTION: &str = "OnDamage_Hit";

#[derive(Clone, Copy, PartialEq)]
pub enum Hooked {
    AtStart,
    AsUsual,
    Elsewhere,
    /// Not as usual, and it has nothing to do with a hit's numbers.
    Harmless,
    ByPlugin,
    BySettings,
}

pub struct OwnDamageCode {
    pub(super) hooked: Hooked,
    pub name: String,
    /// Nothing if no script declares it.
    pub function: Option<Id>,
    /// Its declaration, or else the call that hooks it.
    pub place: Place,
}

impl OwnDamageCode {
    pub(super) fn of(content: &Content, function: Id, hooked: Hooked) -> Self {
        Self {
            hooked,
            name: content.spelling(function).into(),
            function: Some(function),
            place: content.declared_name(function),
        }
    }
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
    let by_plugin =
        called_by_plugin(content).filter(|&id| found.iter().all(|it| it.function != Some(id)));
    found.extend(by_plugin.map(|id| OwnDamageCode::of(content, id, Hooked::ByPlugin)));
    // One that only keeps the descriptor for the usual hook must run before it.
    if found.iter().all(|it| it.hooked != Hooked::AsUsual) {
        for code in found.iter_mut().filter(|it| it.hooked == Hooked::AtStart) {
            code.hooked = elsewhere(content, code.function, game);
        }
    }
    found
}

/// One that no script names, or the first of a script on damage that Union loads by itself.
fn called_by_plugin(content: &Content) -> Option<Id> {
    let is_function = |id: &Id| content.declaration(*id).kind == DeclarationKind::Function;
    let name = Ident::of(PLUGIN_FUNCTION);
    let is_unused = |_: &Id| {
        content
            .scripts()
            .all(|(_, tree)| tree.uses(name).next().is_none())
    };
    let in_autorun = || {
        content.scripts().find_map(|(script, tree)| {
            let mut parts = tree.file.path.iter().map(|it| it.to_string_lossy());
            parts.find(|it| it.eq_ignore_ascii_case("autorun"))?;
            parts.find(|it| it.to_lowercase().contains("damage"))?;
            (0..tree.declarations.len())
                .map(|index| Id { script, index })
                .find(is_function)
        })
    };
    let by_name = content.look_up(name).filter(is_function).filter(is_unused);
    by_name.or_else(|| content.listing.has_union.then(in_autorun)?)
}

/// For a hook that isn't run: whether it, or what it calls, has to do with a hit's numbers.
fn elsewhere(content: &Content, function: Option<Id>, game: Game) -> Hooked {
    let signs = [
        "attribute",
        "protection",
        "Npc_ChangeAttribute",
        "MEM_WriteInt",
        "MEM_WriteStatArr",
    ]
    .map(Ident::of);
    let register = Ident::of(damage_register(game));
    let (mut waiting, mut seen) = (Vec::from_iter(function), FxHashSet::default());
    while let Some(id) = waiting.pop() {
        let tree = content.tree(id.script);
        let nodes = content.declaration(id).nodes();
        let assignments: Vec<_> = nodes.clone().filter_map(|it| tree.assignment(it)).collect();
        if assignments.iter().any(|it| it.owner.is_some()) {
            return Hooked::Elsewhere;
        }
        let is_set = |node| {
            assignments
                .iter()
                .any(|it| it.target.node == node && it.compound.is_none())
        };
        for name in nodes.filter_map(|node| tree.name(node)) {
            if signs.contains(&name.ident) || name.ident == register && !is_set(name.node) {
                return Hooked::Elsewhere;
            }
            let used = content.resolve(id, name);
            let called =
                used.filter(|&it| content.declaration(it).kind == DeclarationKind::Function);
            waiting.extend(called.filter(|&it| !is_of_library(content, it) && seen.insert(it)));
        }
    }
    function.map_or(Hooked::Elsewhere, |_| Hooked::Harmless)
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
        let address = self.damage_address(address, game)?;
        if !content.counts(self.around) || !self.may_run(call) {
            return None;
        }
        let is_word = |&node: &usize| matches!(tree.op(node), Op::Name(_) | Op::Text);
        let word = function.nodes().rfind(is_word).unwrap_or(function.first);
        let name = match self.value_of(word) {
            Some(Value::Text(text)) => text.trim(),
            _ => tree.file[tree.span(word)].trim_matches('"').trim(),
        };
        let function = content
            .find(name)
            .filter(|&id| content.declaration(id).kind == DeclarationKind::Function);
        Some(OwnDamageCode {
            hooked: match known_addresses(game).map(|it| Some(it) == address) {
                [true, _] => Hooked::AtStart,
                [_, true] => Hooked::AsUsual,
                _ => elsewhere(content, function, game),
            },
            name: function.map_or(name, |id| content.spelling(id)).into(),
            function,
            place: function.map_or(tree.file.place(tree.span(word)), |id| {
                content.declared_name(id)
            }),
        })
    }

    /// An address may be a sum or the result of a call, so it is enough that one of its numbers is one.
    /// Which it is, is known only if that stands alone.
    fn damage_address(&mut self, mut address: Expr, game: Game) -> Option<Option<i32>> {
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
        let number = numbers.find(|number| damage_addresses(game).contains(number))?;
        Some((address.nodes().len() == 1).then_some(number))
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

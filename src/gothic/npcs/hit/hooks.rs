//! Finds a mod's own damage code: the functions that it hooks into the engine's `oCNpc::OnDamage_Hit`.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::reach::{Reach, reach_of};
use super::scene::{damage_register, is_of_library};
use crate::daedalus::{Constants, DeclarationKind, Expr, Id, Ident, Op, Program, Script, Value};
use crate::gothic::content::Content;
use crate::gothic::schema::Game;
use crate::text::Place;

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
    /// As usual, but only for some value of a variable that the settings don't give.
    UnderCondition,
    /// As usual, but by a function that no script names.
    ByUnusedCode,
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
        let reach = reach_of(content, self.constants, self.around, tree.span(call));
        if !content.counts(self.around) || reach == Reach::Never {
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
        let hooked = match known_addresses(game).map(|it| Some(it) == address) {
            [true, _] => Hooked::AtStart,
            [_, true] => Hooked::AsUsual,
            _ => elsewhere(content, function, game),
        };
        Some(OwnDamageCode {
            hooked: match (hooked, reach) {
                (Hooked::AsUsual, Reach::NotInNewGame) => Hooked::UnderCondition,
                (Hooked::AsUsual, Reach::Uncalled) => Hooked::ByUnusedCode,
                _ => hooked,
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

    /// That of the constant which a node names, or what one of the function's own variables was given last.
    fn value_of(&mut self, node: usize) -> Option<Value<'a>> {
        let (tree, name) = (self.tree, self.tree.name(node)?);
        if let Some(local) = tree.local(self.content.declaration(self.around), name.ident) {
            let before = (self.content.declaration(self.around).nodes().start..node).rev();
            let mut given = before.filter_map(|it| tree.assignment(it));
            let last = given.find(|it| it.owner.is_none() && it.target.ident == name.ident);
            let expr = last.map(|it| it.value).or(tree.values(local).next())?;
            return Some(self.constants.evaluate(self.around, expr, |_| None));
        }
        let id = self.content.resolve(self.around, name)?;
        self.constants.values_at(id).first().copied()
    }
}

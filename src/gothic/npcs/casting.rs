//! The spells that an NPC may cast.
//!
//! That is the scripts' choice, which ends in `AI_ReadySpell`. So the functions that make it are run with the NPC and
//! an unknown enemy, and the spells of every branch that may be taken are collected.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::externals::{
    Choice, HAS_SPELL, NpcChange, Object, READY_MELEE_WEAPON, READY_SPELL, Scene,
    is_engine_variable,
};
use super::fields;
use super::item::Item;
use super::kinds::{Attribute, ItemKind};
use super::known::{Known, Reason};
use super::lists::run_in;
use super::npc::{Npc, Role};
use super::spawner::Spawner;
use super::spell::Spell;
use super::subject::Subject;
use crate::cancel::stop_if_cancelled;
use crate::daedalus::{
    Cause, DeclarationKind, Id, Ident, Named, Program, Scope, Unknown, Unset, Value,
};
use crate::gothic::content::Content;
use crate::limits::SPELL_FUNCTIONS;

const TOO_MANY: &str = "more functions lead to `AI_ReadySpell` than combat-ls follows";
const NOT_HERE: &str = "the scripts that pick spells aren't among those that were read";
const NO_CHOOSER: &str = "no function with two `C_NPC` parameters leads to `AI_ReadySpell`";

const NO_MANA: Reason =
    Reason::Other("it has no mana, and the scripts alone don't decide whether it casts, or what");

pub struct Casting {
    /// In the order of their names.
    pub spells: Known<Vec<Arc<Spell>>>,
    /// The scripts never let it take up a weapon or its fists.
    pub only_casts: bool,
}

/// The outermost functions with two `C_NPC` parameters that lead to `AI_ReadySpell`.
#[derive(Default, Hash)]
pub struct SpellChoosers {
    pub functions: Vec<Id>,
    /// Why there are none, though the game may have some.
    unknown_because: Option<&'static str>,
    /// They pick weapons too.
    pick_weapons: bool,
    /// Some script calls `Npc_HasSpell`. Otherwise an NPC's items needn't be run.
    ask_for_runes: bool,
    /// The elements of `aivar` that some NPC spawns with. The others are for what happens in the game.
    spawned_aivars: BTreeSet<usize>,
    /// The global variables in them that stand for one NPC.
    aliases: Vec<(SmolStr, Id)>,
}

impl SpellChoosers {
    pub fn find(content: &Content) -> Self {
        let unknown = |why| Self {
            unknown_because: Some(why),
            ..Self::default()
        };
        let Some(callers) = callers_leading_to_spells(content) else {
            return unknown(TOO_MANY);
        };
        let functions = outermost(content, &callers);
        if functions.is_empty() {
            return match (callers.is_empty(), content.gaps().is_empty()) {
                (_, false) => unknown(NOT_HERE),
                (false, true) => unknown(NO_CHOOSER),
                (true, true) => Self::default(),
            };
        }
        let picks_weapon = |id: &Id| {
            let mut calls = content.tree(id.script).calls(Ident::of(READY_MELEE_WEAPON));
            calls.any(|call| content.declaration(*id).nodes().contains(&call))
        };
        let mut choosers = callers.keys().filter(|&&id| is_chooser(content, id));
        let mut spawned_aivars = BTreeSet::new();
        for npc in content.npcs() {
            spawned_aivars.extend(&npc.set_aivars);
        }
        Self {
            functions,
            unknown_because: None,
            pick_weapons: choosers.any(picks_weapon),
            ask_for_runes: !callers_of(content, HAS_SPELL).is_empty(),
            spawned_aivars,
            aliases: aliases_in(content, callers.keys().copied()),
        }
    }

    pub fn casting(&self, spawner: &mut Spawner, npc: &Npc) -> Casting {
        if npc.role == Role::Hero {
            let runes = carried_spells(&npc.owned).into_iter();
            return Casting {
                spells: spawner.spells_numbered(runes.map(|(spell, _)| Ok(spell))),
                only_casts: false,
            };
        }
        self.choose(spawner, npc.id)
    }

    /// That of every NPC.
    pub fn castings(&self, content: &Content) -> Vec<(Id, Arc<Casting>)> {
        content.run_all(self, |program, choosers, scripts| {
            let choose = |spawner: &mut Spawner, id| (id, Arc::new(choosers.choose(spawner, id)));
            run_in(program, scripts, Subject::Npc, choose)
        })
    }

    fn choose(&self, spawner: &mut Spawner, npc: Id) -> Casting {
        let choice = match self.unknown_because {
            Some(why) => Err(Reason::Other(why)),
            None => self.run(spawner, npc),
        };
        let never_fights = choice.as_ref().is_ok_and(|choice| !choice.readies_weapon);
        let spells = choice.and_then(|choice| spawner.spells_numbered(choice.readied_spells));
        let has_spells = spells.as_ref().is_ok_and(|spells| !spells.is_empty());
        Casting {
            spells,
            only_casts: has_spells && never_fights && self.pick_weapons,
        }
    }

    fn run(&self, spawner: &mut Spawner, npc: Id) -> Known<Choice> {
        let mut choice = Choice::default();
        let Some(&first) = self.functions.first() else {
            return Ok(choice);
        };
        let aliases = self
            .aliases
            .iter()
            .map(|(key, id)| (key.clone(), Some(*id).filter(|&id| id != npc)));
        choice.aliases = aliases.collect();
        let mut object = spawner.object(npc, Subject::Npc);
        if self.ask_for_runes {
            let equipment = spawner.equipment(npc, &object);
            choice.carried_spells = carried_spells(&equipment.owned());
            choice.carries_unknown = equipment.carries_unknown();
        }
        let mana = spawner.numbers.attributes[Attribute::Mana as usize];
        let has_no_mana = fields::element(&object, "ATTRIBUTE", mana) == Ok(0);
        let changing = Value::Unknown(Unknown::of(Cause::Variable, first));
        for attribute in [Attribute::Hitpoints, Attribute::Mana] {
            let index = spawner.numbers.present_attributes[attribute as usize]?;
            if let Some(value) = object.field_mut("ATTRIBUTE").get_mut(index as usize) {
                *value = changing;
            }
        }
        for (index, value) in object.field_mut("AIVAR").iter_mut().enumerate() {
            if !self.spawned_aivars.contains(&index) {
                *value = changing;
            }
        }
        // It may fight at any time in the game.
        (spawner.machine.externals, spawner.machine.unset) = (Scene::Fight(choice), Unset::Unknown);
        let mut not_run = None;
        for &function in &self.functions {
            spawner.program.record_use(function);
            let mut arguments = Vec::new();
            for is_npc in npc_parameters(spawner.program, function) {
                let is_first_npc = is_npc && !arguments.contains(&Value::This);
                arguments.push(if is_first_npc { Value::This } else { changing });
            }
            let machine = &mut spawner.machine;
            let after = machine.run_functions(&[function], &arguments, Some(npc), object.clone());
            not_run = not_run.or_else(|| code_that_was_not_run(&after));
        }
        spawner.machine.unset = Unset::AsAtStart;
        let scene = std::mem::take(&mut spawner.machine.externals);
        match (not_run, scene) {
            (Some(why), _) => Err(why.into()),
            (None, Scene::Fight(choice))
                if has_no_mana
                    && choice.readies_weapon
                    && choice.readied_spells.windows(2).any(|two| two[0] != two[1]) =>
            {
                Err(NO_MANA)
            }
            (None, Scene::Fight(choice)) => Ok(choice),
            (None, _) => unreachable!("a run doesn't change the scene"),
        }
    }
}

impl Spawner<'_> {
    fn spells_numbered(
        &mut self,
        numbers: impl IntoIterator<Item = Known<i32>>,
    ) -> Known<Vec<Arc<Spell>>> {
        let mut spells = Vec::new();
        for number in numbers.into_iter().collect::<Known<BTreeSet<_>>>()? {
            spells.push(self.spell_numbered(number)?);
        }
        spells.sort_by_key(|spell| &self.program.declaration(spell.id).key);
        spells.dedup_by_key(|spell| spell.id);
        Ok(spells)
    }
}

fn carried_spells(owned: &[(Arc<Item>, Option<Unknown>)]) -> Vec<(i32, Option<Unknown>)> {
    let runes = owned.iter().filter(|(item, _)| item.is(ItemKind::Rune));
    runes
        .filter_map(|(rune, condition)| Some((rune.spell_number.ok()?, *condition)))
        .collect()
}

fn code_that_was_not_run(object: &Object) -> Option<Unknown> {
    object
        .effects()
        .iter()
        .find_map(|effect| match effect.what {
            NpcChange::Anything(why) => Some(why),
            _ => None,
        })
}

/// Each function that leads to `AI_ReadySpell`, with those that call it. Nothing past the limit.
///
/// The states of the AI take no NPC and call the choosers, so the search ends there.
fn callers_leading_to_spells(content: &Content) -> Option<FxHashMap<Id, Vec<Id>>> {
    let mut callers = FxHashMap::default();
    let direct = callers_of(content, READY_SPELL).into_iter();
    let mut waiting: Vec<_> = direct.map(|id| (id, false)).collect();
    while let Some((id, is_above_chooser)) = waiting.pop() {
        let is_state = is_above_chooser && !npc_parameters(content, id).contains(&true);
        if is_state || callers.contains_key(&id) {
            continue;
        }
        if callers.len() == SPELL_FUNCTIONS {
            return None;
        }
        let found = callers_of(content, &content.declaration(id).key);
        let is_above_chooser = is_above_chooser || is_chooser(content, id);
        waiting.extend(found.iter().map(|&caller| (caller, is_above_chooser)));
        callers.insert(id, found);
    }
    Some(callers)
}

/// Those that the scripts only ever set to one instance, as in `Xardas = Hlp_GetNpc (NONE_100_Xardas)`.
fn aliases_in(content: &Content, functions: impl Iterator<Item = Id>) -> Vec<(SmolStr, Id)> {
    let mut variables = BTreeSet::new();
    for function in functions {
        let scope = Scope::new(content, function);
        let names = scope
            .declaration
            .nodes()
            .filter_map(|node| scope.tree.name(node));
        variables.extend(names.filter_map(|name| match scope.find(name)? {
            Named::Global(id) if content.declaration(id).has_type(Subject::Npc.class()) => Some(id),
            _ => None,
        }));
    }
    let variables = variables.into_iter().map(|id| content.declaration(id));
    let variables =
        variables.filter(|it| it.kind == DeclarationKind::Variable && !is_engine_variable(&it.key));
    variables
        .filter_map(|it| Some((it.key.clone(), only_instance_in(content, it.ident)?)))
        .collect()
}

fn only_instance_in(content: &Content, variable: Ident) -> Option<Id> {
    let mut only = None;
    for (script, tree) in content
        .scripts()
        .filter(|(_, tree)| tree.has_word(variable))
    {
        // A plain name is assigned to in the node before it.
        let assignments = tree
            .uses(variable)
            .filter_map(|node| tree.assignment(node.checked_sub(1)?));
        for assignment in assignments.filter(|it| it.owner.is_none() && it.target.ident == variable)
        {
            let around = Id {
                script,
                index: tree.declaration_of(assignment.node)?,
            };
            if tree.local(content.declaration(around), variable).is_some() {
                continue;
            }
            let value = assignment.value;
            let is_call = value.nodes().len() == 2 && tree.name(value.last)?.is("Hlp_GetNpc");
            let instance = content.resolve(around, tree.name(value.first).filter(|_| is_call)?)?;
            if *only.get_or_insert(instance) != instance {
                return None;
            }
        }
    }
    only.filter(|&id| Subject::of(content, id) == Some(Subject::Npc))
}

fn callers_of(content: &Content, key: &str) -> Vec<Id> {
    stop_if_cancelled();
    let (function, mut callers) = (Ident::of(key), Vec::new());
    for (script, tree) in content.scripts() {
        let around = tree
            .calls(function)
            .filter_map(|call| tree.declaration_of(call));
        callers.extend(around.map(|index| Id { script, index }));
    }
    callers.dedup();
    callers.retain(|&id| {
        content.declaration(id).kind == DeclarationKind::Function && content.counts(id)
    });
    callers
}

/// The choosers that no other one leads to. Of several that call each other, all.
fn outermost(content: &Content, callers: &FxHashMap<Id, Vec<Id>>) -> Vec<Id> {
    let above = |id: Id| {
        let (mut found, mut waiting) = (FxHashSet::default(), vec![id]);
        while let Some(next) = waiting.pop() {
            let new = callers.get(&next).into_iter().flatten();
            waiting.extend(new.filter(|&&caller| found.insert(caller)));
        }
        found
    };
    let choosers = callers.keys().filter(|&&id| is_chooser(content, id));
    let choosers: FxHashMap<_, _> = choosers.map(|&id| (id, above(id))).collect();
    let mut functions = Vec::new();
    for (id, ours) in &choosers {
        let mut outer = ours.iter().filter_map(|caller| choosers.get(caller));
        if outer.all(|theirs| theirs.contains(id)) {
            functions.push(*id);
        }
    }
    functions.sort_unstable();
    functions
}

fn is_chooser(program: &dyn Program, function: Id) -> bool {
    let parameters = npc_parameters(program, function).into_iter();
    parameters.filter(|&is_npc| is_npc).count() == 2
}

/// For each parameter, whether it is an NPC.
fn npc_parameters(program: &dyn Program, function: Id) -> Vec<bool> {
    let parameters = program
        .tree(function.script)
        .parameters(program.declaration(function));
    parameters
        .iter()
        .map(|it| it.has_type(Subject::Npc.class()))
        .collect()
}

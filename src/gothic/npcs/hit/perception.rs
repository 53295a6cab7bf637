//! Damage that a script adds when the victim notices a hit. It is only found, since those functions start the whole AI.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

use super::scene::{ATTACKER, Hit, Told, is_of_library};
use crate::daedalus::{
    Binary, Cause, DeclarationKind, Id, Ident, Op, Program, Script, Unknown, Value,
};
use crate::gothic::content::Content;
use crate::gothic::npcs::fields;
use crate::gothic::npcs::known::{Known, Reason};
use crate::lock;

const ENABLE: &str = "Npc_PercEnable";
const DAMAGE_PERCEPTION: &str = "PERC_ASSESSDAMAGE";

pub struct Perceptions {
    /// Those that may change the victim's hit points in some fight.
    functions: Vec<Id>,
    verdicts: Mutex<FxHashMap<Question, bool>>,
}

/// All that a run is told, short of the fighters' values.
#[derive(PartialEq, Eq, Hash)]
struct Question {
    function: Id,
    players: [Option<Id>; 2],
    fight_mode: Option<i32>,
    weapon: Option<Option<Id>>,
}

impl Perceptions {
    /// Any hit will do.
    pub fn find(hit: Hit) -> Self {
        let mut functions = enabled(hit.content);
        functions.retain(|&function| hurts(function, hit, Told::Nothing).is_some());
        Self {
            functions,
            verdicts: Mutex::default(),
        }
    }

    /// An error if one of them may change what this hit takes. Most are cleared by what many hits have in common.
    pub fn leave_alone(&self, hit: Hit) -> Known<()> {
        for &function in &self.functions {
            if self.may_hurt(function, hit, Told::Roles)
                && self.may_hurt(function, hit, Told::Weapon)
                && let Some(place) = hurts(function, hit, Told::Fighters)
            {
                return Err(Reason::Perception(place));
            }
        }
        Ok(())
    }

    fn may_hurt(&self, function: Id, hit: Hit, told: Told) -> bool {
        let question = Question {
            function,
            players: [hit.victim, hit.attacker].map(|it| it.is_player().then_some(it.id)),
            fight_mode: hit.fight_mode(),
            weapon: (told == Told::Weapon).then(|| hit.weapon().map(|it| it.id)),
        };
        if let Some(&known) = lock(&self.verdicts).get(&question) {
            return known;
        }
        let verdict = hurts(function, hit, told).is_some();
        lock(&self.verdicts).insert(question, verdict);
        verdict
    }
}

fn enabled(content: &Content) -> Vec<Id> {
    let (enable, perception, mut functions) =
        (Ident::of(ENABLE), Ident::of(DAMAGE_PERCEPTION), Vec::new());
    for (script, tree) in content
        .scripts()
        .filter(|(_, tree)| tree.has_word(perception))
    {
        functions.extend(tree.calls(enable).filter_map(|call| {
            let [_, given, function] = tree.operands(call)[..] else {
                return None;
            };
            let around = Id {
                script,
                index: tree.declaration_of(call)?,
            };
            let function = content.resolve(around, tree.lone_name(function)?)?;
            let is_function = content.declaration(function).kind == DeclarationKind::Function;
            let counts = tree.lone_name(given)?.ident == perception && content.counts(around);
            (counts && is_function && !is_of_library(content, function)).then_some(function)
        }));
    }
    functions.sort_unstable();
    functions.dedup();
    functions
}

/// As when the hero gains a level.
fn adds(tree: &Script, assignment: usize) -> bool {
    tree.assignment(assignment)
        .is_some_and(|it| match it.compound {
            Some(operator) => operator == Binary::Add,
            None => matches!(tree.op(it.value.last), Op::Binary(Binary::Add)),
        })
}

/// Where it may write the victim's hit points.
fn hurts(function: Id, hit: Hit, told: Told) -> Option<Unknown> {
    let (mut machine, mut cast) = hit.stage(told);
    let index = hit.hitpoints_index()?;
    for npc in [&mut cast.this.0, &mut cast.others[usize::from(ATTACKER)].0] {
        fields::set(npc, "ATTRIBUTE", Ok(index), Value::IN_GAME);
        let unset = npc
            .field_mut("AIVAR")
            .iter_mut()
            .filter(|it| **it == Value::Integer(0));
        unset.for_each(|it| *it = Value::IN_GAME);
    }
    let runs = machine.odds(function, &cast, |it| Ok(it.writes_of_call(function)));
    let attribute = Some(Ident::of("attribute"));
    let mut writes = runs.into_iter().flatten().flat_map(|(writes, _)| writes);
    let write = writes.find(|it| {
        it.field == attribute
            && it.index.is_none_or(|it| it == index)
            && !adds(hit.content.tree(it.owner.script), it.node)
    });
    let place = write.map(|it| {
        Unknown::at(
            Cause::InGame,
            it.owner,
            hit.content.declaration(it.owner),
            it.node,
        )
    });
    place.or(machine.externals.hurts)
}

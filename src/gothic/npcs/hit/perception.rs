//! Damage that a script adds when the victim notices a hit. It is only found, since those functions start the whole AI.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::scene::{ATTACKER, Hit, Leads, Told, is_of_library};
use crate::daedalus::{
    Binary, Cause, Constants, DeclarationKind, Expr, Id, Ident, Op, Program, Read, Script, Unknown,
    Value,
};
use crate::gothic::content::Content;
use crate::gothic::npcs::fields;
use crate::gothic::npcs::known::{Known, Reason};
use crate::lock;

const ENABLE: &str = "Npc_PercEnable";
const DAMAGE_PERCEPTION: &str = "PERC_ASSESSDAMAGE";

pub struct Perceptions {
    /// Those that lead to a write of somebody's hit points.
    functions: Vec<Id>,
    leads: Leads,
    verdicts: Mutex<FxHashMap<Question, Arc<Verdict>>>,
}

/// All that a run is told, short of the fighters' values.
#[derive(PartialEq, Eq, Hash)]
struct Question {
    function: Id,
    players: [bool; 2],
    fight_mode: Option<i32>,
    weapon: Option<Option<Id>>,
}

struct Verdict {
    /// Where it may write the victim's hit points.
    hurts: Option<Unknown>,
    reads: Vec<Read>,
}

impl Perceptions {
    pub fn find(content: &Content, hitpoints: Option<i32>) -> Self {
        let mut functions = enabled(content);
        let leads = leads(content, &functions, hitpoints);
        functions.retain(|function| leads.contains_key(function));
        Self {
            functions,
            leads,
            verdicts: Mutex::default(),
        }
    }

    /// An error if one of them may change what this hit takes.
    pub fn leave_alone(&self, hit: Hit) -> Known<()> {
        let place = self.functions.iter().find_map(|&it| self.hurts(it, hit));
        place.map_or(Ok(()), |place| Err(Reason::Perception(place)))
    }

    /// Most hits are cleared by what they have in common with others.
    fn hurts(&self, function: Id, hit: Hit) -> Option<Unknown> {
        let with_any_weapon = self.verdict(function, hit, Told::Roles);
        if with_any_weapon.hurts.is_some() {
            self.verdict(function, hit, Told::Weapon).hurts?;
            return self.run(function, hit, Told::Fighters).hurts;
        }
        // What is left is a weapon with an effect of its own.
        with_any_weapon
            .reads
            .binary_search(&Read::Identity(hit.weapon()?.id))
            .ok()?;
        self.verdict(function, hit, Told::Weapon).hurts
    }

    fn verdict(&self, function: Id, hit: Hit, told: Told) -> Arc<Verdict> {
        let question = Question {
            function,
            players: [hit.victim, hit.attacker].map(|it| it.is_player()),
            fight_mode: hit.fight_mode(),
            weapon: (told == Told::Weapon).then(|| hit.weapon().map(|it| it.id)),
        };
        if let Some(known) = lock(&self.verdicts).get(&question) {
            return known.clone();
        }
        let verdict = Arc::new(self.run(function, hit, told));
        lock(&self.verdicts).insert(question, verdict.clone());
        verdict
    }

    fn run(&self, function: Id, hit: Hit, told: Told) -> Verdict {
        let (mut machine, mut cast) = hit.stage(told);
        machine.externals.leads = Some(&self.leads);
        let index = hit.hitpoints_index();
        for npc in [&mut cast.this.0, &mut cast.others[usize::from(ATTACKER)].0] {
            fields::set(npc, "ATTRIBUTE", Ok(index.unwrap_or(-1)), Value::IN_GAME);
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
                && (it.index.is_none() || it.index == index)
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
        Verdict {
            hurts: place.or(machine.externals.hurts),
            reads: machine.reads(),
        }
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

/// Of `functions` and all that they call.
fn leads(content: &Content, functions: &[Id], hitpoints: Option<i32>) -> Leads {
    let (attribute, change) = (Ident::of("attribute"), Ident::of("Npc_ChangeAttribute"));
    let (mut constants, mut waiting) = (Constants::new(content), functions.to_vec());
    // For each function, the calls of it.
    let mut calls: FxHashMap<Id, Vec<(Id, usize)>> =
        waiting.iter().map(|&id| (id, Vec::new())).collect();
    let mut leading = Vec::new();
    while let Some(id) = waiting.pop() {
        let (tree, declaration) = (content.tree(id.script), content.declaration(id));
        let mut may_be_hitpoints = |index: Option<Expr>| {
            let hidden = |ident| tree.local(declaration, ident).map(|_| &[][..]);
            let index = index.and_then(|it| constants.evaluate(id, it, hidden).integer());
            index.is_none() || index == hitpoints
        };
        for node in declaration.nodes() {
            if let Some(write) = tree.assignment(node) {
                if write.target.ident == attribute
                    && may_be_hitpoints(write.index)
                    && !adds(tree, node)
                {
                    leading.push((id, write.value.last));
                }
            } else if let (Op::Call(..), Some(name)) = (tree.op(node), tree.name(node)) {
                if name.ident == change && may_be_hitpoints(tree.operands(node).get(1).copied()) {
                    leading.push((id, node));
                } else if let Some(called) = content.resolve(id, name) {
                    if !calls.contains_key(&called) && !is_of_library(content, called) {
                        waiting.push(called);
                    }
                    calls.entry(called).or_default().push((id, node));
                }
            }
        }
    }
    let mut leads = Leads::default();
    while let Some((id, node)) = leading.pop() {
        leading.extend(calls.remove(&id).into_iter().flatten());
        let last = leads.entry(id).or_default();
        *last = (node - content.declaration(id).nodes().start).max(*last);
    }
    leads
}

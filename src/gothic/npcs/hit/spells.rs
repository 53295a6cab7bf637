//! How much of a spell gets to its victim.

use std::sync::Mutex;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::scene::{ATTACKER, Hit, Told};
use crate::daedalus::{Assumed, Constants, DeclarationKind, Id, Program, Read, Value};
use crate::gothic::npcs::hits::Damage;
use crate::gothic::npcs::known::{Known, Reason, number};
use crate::gothic::npcs::spell::{Share, Spell};
use crate::gothic::schema::{Engine, Game};
use crate::lock;

/// Gothic 2 calls it with the spell's number, the victim as `self` and the caster as `other`.
pub const COLLISION: &str = "C_CanNpcCollideWithSpell";

const NO_NUMBER: Reason = Reason::Other(
    "`spellFxInstanceNames` doesn't list the spell, so the scripts can't be asked how it hits",
);

#[derive(Clone)]
pub struct Shares {
    odds: SmallVec<[(Share, f64); 1]>,
    assumes: Assumed,
}

impl Shares {
    fn sure(share: Share) -> Self {
        Self {
            odds: [(share, 1.0)].into(),
            assumes: Assumed::new(),
        }
    }

    pub fn only(&self) -> Option<Share> {
        let (first, _) = *self.odds.first()?;
        self.odds.iter().all(|it| it.0 == first).then_some(first)
    }

    pub fn damage(self, hit: Hit) -> Known<Damage> {
        let damage = |share| {
            hit.formulas
                .damage(hit.attacker, hit.attack, hit.victim, share)
        };
        let mut damage = match self.only() {
            Some(share) => damage(share)?,
            None => {
                let odds = self
                    .odds
                    .iter()
                    .map(|&(share, chance)| Ok((damage(share)?.normal, chance)));
                Damage::of_odds(odds.collect::<Known<_>>()?)
            }
        };
        damage.assumes = self.assumes;
        Ok(damage)
    }
}

/// The answers so far. Each holds for all who agree in what its run has looked at, which is mostly a guild.
#[derive(Default)]
pub struct Collisions(Mutex<FxHashMap<Question, Vec<Answers>>>);

/// A spell's number, and whether the victim and the caster are the player.
type Question = (i32, bool, bool);

struct Answers {
    reads: Vec<Read>,
    by_values: FxHashMap<Seen, Known<Shares>>,
}

/// What a hit has for each of some reads.
type Seen = SmallVec<[Option<i32>; 8]>;

fn seen_in(hit: Hit, reads: &[Read]) -> Seen {
    let seen = reads.iter().map(|&read| match read {
        Read::Field(None, at) => hit.victim.traits.fields.get(at),
        Read::Field(Some(ATTACKER), at) => hit.attacker.traits.fields.get(at),
        // Whoever gets to an item has asked for it.
        Read::Field(..) => None,
        Read::Identity(id) => {
            Some(i32::from(hit.victim.id == id) + 2 * i32::from(hit.attacker.id == id))
        }
    });
    seen.collect()
}

impl Collisions {
    pub fn shares(&self, hit: Hit, spell: &Spell) -> Known<Shares> {
        let is_function = |id: &Id| hit.content.declaration(*id).kind == DeclarationKind::Function;
        let function = match (hit.formulas.game, hit.formulas.engine) {
            (Game::Gothic1, Engine::OpenGothic) => return by_targets(hit, spell).map(Shares::sure),
            (Game::Gothic1, Engine::Original) => None,
            (Game::Gothic2, _) => hit.content.find(COLLISION).filter(is_function),
        };
        let Some(function) = function else {
            return Ok(Shares::sure(Share::Full));
        };
        let spell = spell.number.ok_or(NO_NUMBER)?;
        let question = (spell, hit.victim.is_player(), hit.attacker.is_player());
        for answers in lock(&self.0).get(&question).into_iter().flatten() {
            if let Some(known) = answers.by_values.get(&seen_in(hit, &answers.reads)) {
                return known.clone();
            }
        }
        let (mut machine, cast) = hit.stage(Told::All);
        let results = hit.odds(&mut machine, function, &cast, |machine| {
            let bits = machine.call(function, &[Value::Integer(spell)])?;
            Ok(number(machine.settle(bits)).map(Share::of_bits))
        });
        let shares = results.map_err(Reason::from).and_then(|results| {
            let odds = results
                .into_iter()
                .map(|(share, chance)| Ok((share?, chance)));
            Ok(Shares {
                odds: odds.collect::<Known<_>>()?,
                assumes: machine.assumed(),
            })
        });
        if !machine.externals.has_asked_for_more {
            self.keep(question, hit, machine.reads(), shares.clone());
        }
        shares
    }

    fn keep(&self, question: Question, hit: Hit, reads: Vec<Read>, shares: Known<Shares>) {
        let (seen, mut all) = (seen_in(hit, &reads), lock(&self.0));
        let all = all.entry(question).or_default();
        match all.iter_mut().find(|it| it.reads == reads) {
            Some(answers) => _ = answers.by_values.insert(seen, shares),
            None => all.push(Answers {
                reads,
                by_values: [(seen, shares)].into_iter().collect(),
            }),
        }
    }
}

/// OpenGothic lets a spell of Gothic 1 hit only those that it can be aimed at.
fn by_targets(hit: Hit, spell: &Spell) -> Known<Share> {
    let (targets, mut constants) = (spell.targets?, Constants::new(hit.content));
    let [anyone, orcs, humans, undead] = [1 | 4, 8, 16, 32].map(|bits| targets & bits != 0);
    if anyone || targets == 0 {
        return Ok(Share::Full);
    }
    let guild = hit.victim.guild?;
    let mut constant = |name| constants.number(name).ok_or(Reason::Undeclared(name));
    let is_hit = orcs && guild > constant("GIL_SEPERATOR_ORC")?
        || humans && guild < constant("GIL_SEPERATOR_HUM")?
        || undead
            && ["GIL_ZOMBIE", "GIL_SKELETON", "GIL_UNDEADORC"]
                .map(constant)
                .contains(&Ok(guild));
    Ok(if is_hit { Share::Full } else { Share::None })
}

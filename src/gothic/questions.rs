//! What a balancer asks: the best weapon against an NPC, the armour for some enemies, and who is deadly.

use std::cmp::{Ordering, Reverse};
use std::sync::Arc;

use super::fights::{Fighter, Fights, attacks};
use super::npcs::{
    Attack, Attribute, Damage, Hits, Item, ItemKind, Known, Npc, Share, Spawner, Spell,
};
use crate::cancel::stop_if_cancelled;
use crate::daedalus::Program;

pub const KINDS_OF_WEAPON: [ItemKind; 3] = [ItemKind::Melee, ItemKind::Ranged, ItemKind::Rune];

/// So many weapons of a kind are named as the best.
const BEST_FEW: usize = 3;

/// What one way to fight does to one victim.
#[derive(Clone)]
pub struct Outcome {
    /// "melee", "bow", "crossbow" or a spell's name.
    pub way: String,
    pub damage: Damage,
    pub hits: Hits,
}

impl Outcome {
    pub fn of(fights: &Fights, attacker: &Npc, attack: Attack, victim: &Npc) -> Known<Self> {
        let damage = fights.damage(attacker, attack, victim)?;
        Ok(Self {
            way: attack.name().into(),
            hits: damage.hits(victim.hitpoints()?),
            damage,
        })
    }

    /// The way that needs the fewest hits on average. Nothing for one that only casts harmless spells.
    /// An unknown way may be the best, unless another always does with one hit.
    pub fn best(fights: &Fights, attacker: &Npc, victim: &Npc) -> Option<Known<Self>> {
        let all = Self::all(fights, attacker, victim);
        let unknown = all.iter().find(|it| it.is_err()).cloned();
        let best = all
            .into_iter()
            .min_by(|a, b| hits_needed(a).total_cmp(&hits_needed(b)))?;
        let is_unbeatable = best.as_ref().is_ok_and(|it| it.hits.worst == Some(1));
        Some(unknown.filter(|_| !is_unbeatable).unwrap_or(best))
    }

    pub fn is_melee(&self) -> bool {
        self.way == Attack::Melee.name()
    }

    /// Whether it gets by with its fewest hits only if some are critical.
    pub fn needs_critical(&self) -> bool {
        self.hits.best != self.hits.worst
    }

    fn all(fights: &Fights, attacker: &Npc, victim: &Npc) -> Vec<Known<Self>> {
        let casting = fights.casting(attacker);
        let all = attacks(attacker, &casting).into_iter();
        all.map(|attack| Self::of(fights, attacker, attack?, victim))
            .collect()
    }
}

/// To sort by: those that can't hurt come after all that can, and the unknown ones last.
fn hits_needed(outcome: &Known<Outcome>) -> f64 {
    match outcome {
        Ok(Outcome { hits, .. }) => hits.mean.or(hits.best.map(f64::from)).unwrap_or(f64::MAX),
        Err(_) => f64::INFINITY,
    }
}

/// The hero with one item.
pub struct Trial {
    pub item: Arc<Item>,
    /// Each attribute that he has too little of, with what the item needs and what he has.
    pub unmet_needs: Vec<(Attribute, i32, i32)>,
    pub outcome: Known<Outcome>,
    /// For armour, the enemy that needs the fewest hits.
    pub enemy: Option<Arc<Npc>>,
    /// He has it anyway.
    pub is_carried: bool,
}

impl Trial {
    pub fn is_known_to_hurt(&self) -> bool {
        self.outcome.as_ref().is_ok_and(|it| it.hits.best.is_some())
    }
}

/// In use, or as a rune in his bag.
fn carries(hero: &Npc, item: &Item) -> bool {
    let mut owned = hero.owned.iter();
    hero.items_in_use().any(|used| used.id == item.id)
        || (item.is(ItemKind::Rune) && owned.any(|(it, doubt)| it.id == item.id && doubt.is_none()))
}

/// The hero with each weapon, and with each rune that hurts.
pub struct Armoury {
    hero: Arc<Npc>,
    all: Vec<Armed>,
}

struct Armed {
    item: Arc<Item>,
    hero: Npc,
    /// A rune's.
    spell: Option<Arc<Spell>>,
}

impl Armed {
    fn attack(&self) -> Attack<'_> {
        match &self.spell {
            Some(spell) => Attack::Spell(spell),
            None if self.item.is(ItemKind::Ranged) => Attack::Ranged(&self.item),
            None => Attack::Melee,
        }
    }
}

impl Armoury {
    pub fn of(fights: &Fights, hero: &Fighter) -> Self {
        let content = &fights.project.content;
        let mut items = content.items();
        items.retain(|item| KINDS_OF_WEAPON.iter().any(|&kind| item.is(kind)));
        let (mut spawner, mut all) = (Spawner::new(&**content), Vec::new());
        for (item, hero) in items.iter().cloned().zip(fights.with_each(hero, &items)) {
            let mut spell = None;
            if item.is(ItemKind::Rune) {
                match item.spell_number.and_then(|at| spawner.spell_numbered(at)) {
                    Ok(found) if !found.is_harmless() => spell = Some(found),
                    _ => continue,
                }
            }
            all.push(Armed { item, hero, spell });
        }
        Self {
            hero: hero.npc.clone(),
            all,
        }
    }

    pub fn has(&self, kind: ItemKind) -> bool {
        self.all.iter().any(|armed| armed.item.is(kind))
    }

    /// How much of each of his runes gets to the target.
    pub fn shares(&self, fights: &Fights, target: &Npc) -> Vec<Option<Share>> {
        let runes = self
            .all
            .iter()
            .filter_map(|armed| Some((armed, armed.spell.as_ref()?)));
        runes
            .map(|(armed, spell)| fights.share(&armed.hero, spell, target))
            .collect()
    }

    fn trial(&self, fights: &Fights, armed: &Armed, target: &Npc) -> Trial {
        stop_if_cancelled();
        Trial {
            item: armed.item.clone(),
            unmet_needs: self.hero.unmet_needs(&armed.item),
            outcome: Outcome::of(fights, &armed.hero, armed.attack(), target),
            enemy: None,
            is_carried: carries(&self.hero, &armed.item),
        }
    }

    /// Those that he can use come first, and of those the best.
    pub fn all_against(&self, fights: &Fights, target: &Npc) -> Vec<Trial> {
        let trials = self.all.iter().map(|it| self.trial(fights, it, target));
        let mut trials: Vec<_> = trials.collect();
        trials.sort_by(|a, b| {
            let by_use = b.unmet_needs.is_empty().cmp(&a.unmet_needs.is_empty());
            by_use.then(by_hits(a, b))
        });
        trials
    }

    /// The best of a kind that he can use, one for each name that players see, and those that he carries.
    pub fn best_few(&self, fights: &Fights, kind: ItemKind, target: &Npc) -> Vec<Trial> {
        let of_kind = || self.all.iter().filter(|armed| armed.item.is(kind));
        let mut usable = Vec::new();
        for armed in of_kind().filter(|it| self.hero.unmet_needs(&it.item).is_empty()) {
            let damage = fights.damage(&armed.hero, armed.attack(), target);
            usable.push((armed, damage));
        }
        let mut trials = Vec::new();
        while trials.len() < BEST_FEW
            && let Some(best) = self.best_of(fights, &usable, target)
        {
            usable.retain(|(armed, _)| armed.item.known_as() != best.item.known_as());
            trials.push(best);
        }
        for armed in of_kind().filter(|armed| carries(&self.hero, &armed.item)) {
            if !trials.iter().any(|trial| trial.item.id == armed.item.id) {
                trials.push(self.trial(fights, armed, target));
            }
        }
        trials.sort_by(by_hits);
        trials
    }

    fn best_of(
        &self,
        fights: &Fights,
        usable: &[(&Armed, Known<Damage>)],
        target: &Npc,
    ) -> Option<Trial> {
        // Hits take far longer to work out than damage, so only those that no other beats in every way get that far.
        let mut contenders: Vec<(&Armed, &Known<Damage>)> = Vec::new();
        for (armed, damage) in usable {
            if !contenders
                .iter()
                .any(|&(_, other)| is_as_good(other, damage))
            {
                contenders.retain(|&(_, other)| !is_as_good(damage, other));
                contenders.push((armed, damage));
            }
        }
        let trials = contenders
            .into_iter()
            .map(|(armed, _)| self.trial(fights, armed, target));
        trials.min_by(by_hits)
    }
}

fn is_as_good(one: &Known<Damage>, other: &Known<Damage>) -> bool {
    match (one, other) {
        (Ok(one), Ok(other)) => one.is_as_good_as(other),
        (_, other) => other.is_err(),
    }
}

/// The fewest hits first, and of those the most damage.
fn by_hits(a: &Trial, b: &Trial) -> Ordering {
    let most = |trial: &Trial| trial.outcome.as_ref().ok().map(|it| it.damage.range().1);
    let by_hits = hits_needed(&a.outcome).total_cmp(&hits_needed(&b.outcome));
    by_hits.then(most(b).cmp(&most(a)))
}

/// Each armour, and the hero in it.
pub fn in_each_armour(fights: &Fights, hero: &Fighter) -> Vec<(Arc<Item>, Npc)> {
    let mut items = fights.project.content.items();
    items.retain(|item| item.is(ItemKind::Armour));
    let dressed = fights.with_each(hero, &items);
    items.into_iter().zip(dressed).collect()
}

/// The enemy that is known to need the fewest hits. Those [`with_unknown_damage`] may need fewer.
pub fn worst_of<'a>(
    fights: &Fights,
    enemies: &'a [Arc<Npc>],
    hero: &Npc,
) -> Option<(&'a Arc<Npc>, Known<Outcome>)> {
    stop_if_cancelled();
    let outcomes = enemies.iter().flat_map(|enemy| {
        let all = Outcome::all(fights, enemy, hero).into_iter();
        all.map(move |outcome| (enemy, outcome))
    });
    outcomes.min_by(|(_, a), (_, b)| hits_needed(a).total_cmp(&hits_needed(b)))
}

/// Every armour on the hero, with the worst that one of `enemies` does to him in it. The weakest comes first.
pub fn armour_against(fights: &Fights, hero: &Fighter, enemies: &[Arc<Npc>]) -> Vec<Trial> {
    let mut trials = Vec::new();
    for (item, dressed) in in_each_armour(fights, hero) {
        if let Some((enemy, outcome)) = worst_of(fights, enemies, &dressed) {
            trials.push(Trial {
                unmet_needs: hero.npc.unmet_needs(&item),
                is_carried: carries(&hero.npc, &item),
                item,
                outcome,
                enemy: Some(enemy.clone()),
            });
        }
    }
    trials.sort_by(by_hits);
    trials
}

/// Those of `enemies` with a way to fight whose damage to the hero is unknown.
pub fn with_unknown_damage(fights: &Fights, enemies: &[Arc<Npc>], hero: &Npc) -> Vec<Arc<Npc>> {
    let is_unknown = |npc: &&Arc<Npc>| Outcome::all(fights, npc, hero).iter().any(Result::is_err);
    enemies.iter().filter(is_unknown).cloned().collect()
}

pub struct Threat {
    pub npc: Arc<Npc>,
    /// Of its way to fight that can do with the fewest hits.
    pub outcome: Outcome,
    /// The functions that place it, each with how often. For one at the start, only those that run then.
    pub placed_by: Vec<(String, usize)>,
}

impl Threat {
    pub fn placed(&self) -> usize {
        self.placed_by.iter().map(|(_, times)| times).sum()
    }
}

/// In both lists the most deadly come first.
#[derive(Default)]
pub struct Threats {
    /// Placed when a world is first entered.
    pub at_start: Vec<Threat>,
    /// Placed only by other functions.
    pub later: Vec<Threat>,
    /// Others that are placed, and may be as deadly.
    pub unknown: Vec<Arc<Npc>>,
}

/// The NPCs that a script places, and that can bring the hero down in `most_hits`.
pub fn threats(fights: &Fights, hero: &Npc, most_hits: u32) -> Threats {
    let (placements, content) = (fights.placements(), &fights.project.content);
    let starts = placements.start_functions();
    let danger = |it: &Outcome| {
        let most_damage = Reverse(it.damage.range().1);
        (it.hits.best, it.needs_critical(), most_damage)
    };
    let mut threats = Threats::default();
    for npc in fights.npcs() {
        stop_if_cancelled();
        let all = placements.by_function(&npc).into_iter();
        let (at_start, later): (Vec<_>, _) = all.partition(|(id, _)| starts.contains(id));
        let (list, functions) = match (at_start.is_empty(), later.is_empty()) {
            (false, _) => (&mut threats.at_start, at_start),
            (true, false) => (&mut threats.later, later),
            (true, true) => continue,
        };
        let outcomes = Outcome::all(fights, &npc, hero);
        let is_deadly = |it: &&Outcome| it.hits.best.is_some_and(|best| best <= most_hits);
        let deadly = outcomes.iter().flatten().filter(is_deadly);
        let named = |(id, times)| (content.declared_name(id).text().to_owned(), times);
        match deadly.min_by_key(|outcome| danger(outcome)).cloned() {
            Some(outcome) => list.push(Threat {
                npc,
                outcome,
                placed_by: functions.into_iter().map(named).collect(),
            }),
            None if outcomes.iter().any(Result::is_err) => threats.unknown.push(npc),
            None => {}
        }
    }
    for list in [&mut threats.at_start, &mut threats.later] {
        list.sort_by_key(|threat| danger(&threat.outcome));
    }
    threats
}

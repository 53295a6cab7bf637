//! What a balancer asks: the best weapon against an NPC, the armour for some enemies, and who is deadly at the start.

use std::cmp::Ordering;
use std::sync::Arc;

use super::fights::{Fighter, Fights, attacks};
use super::npcs::{Attack, Attribute, Damage, Hits, Item, ItemKind, Known, Npc, Spawner, Spell};
use crate::cancel::stop_if_cancelled;

pub const KINDS_OF_WEAPON: [ItemKind; 3] = [ItemKind::Melee, ItemKind::Ranged, ItemKind::Rune];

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
        let damage = fights.formulas.damage(attacker, attack, victim)?;
        Ok(Self {
            way: attack.name().into(),
            damage,
            hits: damage.hits(victim.hitpoints()?),
        })
    }

    /// Of the ways that it is known to have, the one that needs the fewest hits on average.
    /// It is unknown only if all are, and nothing for one that only casts harmless spells.
    pub fn best(fights: &Fights, attacker: &Npc, victim: &Npc) -> Option<Known<Self>> {
        let all = Self::all(fights, attacker, victim).into_iter();
        all.min_by(|a, b| hits_needed(a).total_cmp(&hits_needed(b)))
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

    fn trial(&self, fights: &Fights, armed: &Armed, target: &Npc) -> Trial {
        stop_if_cancelled();
        Trial {
            item: armed.item.clone(),
            unmet_needs: self.hero.unmet_needs(&armed.item),
            outcome: Outcome::of(fights, &armed.hero, armed.attack(), target),
            enemy: None,
        }
    }

    /// The first of its kind that [`weapons_against`] would list, if he can use one.
    pub fn best(&self, fights: &Fights, kind: ItemKind, target: &Npc) -> Option<Trial> {
        let is_usable =
            |armed: &&Armed| armed.item.is(kind) && self.hero.unmet_needs(&armed.item).is_empty();
        // Hits take far longer to work out than damage, so only those that no other beats in every way get that far.
        let mut contenders: Vec<(&Armed, Known<Damage>)> = Vec::new();
        for armed in self.all.iter().filter(is_usable) {
            let damage = fights.formulas.damage(&armed.hero, armed.attack(), target);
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

fn is_as_good(one: Known<Damage>, other: Known<Damage>) -> bool {
    match (one, other) {
        (Ok(one), Ok(other)) => {
            one.normal >= other.normal
                && one.critical >= other.critical
                && one.chance >= other.chance
        }
        (_, other) => other.is_err(),
    }
}

/// The fewest hits first, and of those the most damage.
fn by_hits(a: &Trial, b: &Trial) -> Ordering {
    let most = |trial: &Trial| trial.outcome.as_ref().ok().map(|it| it.damage.range().1);
    let by_hits = hits_needed(&a.outcome).total_cmp(&hits_needed(&b.outcome));
    by_hits.then(most(b).cmp(&most(a)))
}

/// Those that he can use come first, and of those the best.
pub fn weapons_against(fights: &Fights, hero: &Fighter, target: &Npc) -> Vec<Trial> {
    let armoury = Armoury::of(fights, hero);
    let trials = armoury
        .all
        .iter()
        .map(|armed| armoury.trial(fights, armed, target));
    let mut trials: Vec<_> = trials.collect();
    trials.sort_by(|a, b| {
        let by_use = b.unmet_needs.is_empty().cmp(&a.unmet_needs.is_empty());
        by_use.then(by_hits(a, b))
    });
    trials
}

/// Each armour, and the hero in it.
pub fn in_each_armour(fights: &Fights, hero: &Fighter) -> Vec<(Arc<Item>, Npc)> {
    let mut items = fights.project.content.items();
    items.retain(|item| item.is(ItemKind::Armour));
    let dressed = fights.with_each(hero, &items);
    items.into_iter().zip(dressed).collect()
}

/// The enemy that needs the fewest hits.
pub fn worst_of<'a>(
    fights: &Fights,
    enemies: &'a [Arc<Npc>],
    hero: &Npc,
) -> Option<(&'a Arc<Npc>, Known<Outcome>)> {
    stop_if_cancelled();
    let outcomes = enemies
        .iter()
        .filter_map(|enemy| Some((enemy, Outcome::best(fights, enemy, hero)?)));
    outcomes.min_by(|(_, a), (_, b)| hits_needed(a).total_cmp(&hits_needed(b)))
}

/// Every armour on the hero, with the worst that one of `enemies` does to him in it. The weakest comes first.
pub fn armour_against(fights: &Fights, hero: &Fighter, enemies: &[Arc<Npc>]) -> Vec<Trial> {
    let mut trials = Vec::new();
    for (item, dressed) in in_each_armour(fights, hero) {
        if let Some((enemy, outcome)) = worst_of(fights, enemies, &dressed) {
            trials.push(Trial {
                unmet_needs: hero.npc.unmet_needs(&item),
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
    /// How often it is placed at the start.
    pub placed: usize,
}

#[derive(Default)]
pub struct Threats {
    /// The most deadly first.
    pub deadly: Vec<Threat>,
    /// Others that are placed at the start, and may be as deadly.
    pub unknown: Vec<Arc<Npc>>,
}

/// The NPCs that are placed when a world is first entered, and can bring the hero down in `most_hits`.
pub fn threats_at_start(fights: &Fights, hero: &Npc, most_hits: u32) -> Threats {
    let placements = fights.placements();
    let starts = placements.start_functions();
    let mut threats = Threats::default();
    for npc in fights.npcs() {
        stop_if_cancelled();
        let all = placements.of(&npc).iter();
        let placed = all.filter(|at| starts.contains(&at.function)).count();
        if placed == 0 {
            continue;
        }
        let outcomes = Outcome::all(fights, &npc, hero);
        let is_deadly = |it: &&Outcome| it.hits.best.is_some_and(|best| best <= most_hits);
        let deadly = outcomes.iter().flatten().filter(is_deadly);
        match deadly
            .max_by_key(|outcome| outcome.damage.range().1)
            .cloned()
        {
            Some(outcome) => threats.deadly.push(Threat {
                npc,
                outcome,
                placed,
            }),
            None if outcomes.iter().any(Result::is_err) => threats.unknown.push(npc),
            None => {}
        }
    }
    let most_damage = |threat: &Threat| std::cmp::Reverse(threat.outcome.damage.range().1);
    threats.deadly.sort_by_key(most_damage);
    threats
}

//! Attacks that the maps' enemies have but don't use, or can't block. The original file may have such, so all are hints.
//!
//! Each message names its attack, since in a patch it may stand on the line of another, which causes it.

use std::collections::{BTreeMap, BTreeSet};

use super::{LATE_BLOCK, NEVER_PICKED, OUT_OF_REACH};
use crate::ide::words::short_list;
use crate::ide::{Finding, Findings};
use crate::redguard::enemy_blocks::Blocking;
use crate::redguard::fight::{Arsenal, Fight, Pickable};
use crate::redguard::game::{Actor, names_of};
use crate::redguard::schema::*;
use crate::redguard::syntax::Entry;
use crate::redguard::{Combat, Move};

/// The enemies that something holds for, by the number of an attack.
type Enemies<'a> = BTreeMap<i32, Vec<&'a Actor>>;

pub fn check(combat: &Combat, findings: &mut Findings) {
    let arsenal = Arsenal::new(combat, &combat.game);
    let [mut too_short, mut not_level, mut never_rolled] = [const { Enemies::new() }; 3];
    let mut players = BTreeSet::new();
    for actor in combat.game.actors.keys().filter(|actor| actor.fights) {
        if actor.is_player() {
            players.extend(actor.attack_slots().map(|(_, number)| number));
            continue;
        }
        for (slot, number) in actor.attack_slots() {
            let Some(it) = arsenal.get(number) else {
                continue;
            };
            if slot.is_rolled() && !it.is_level {
                not_level.entry(it.lead_number).or_default().push(actor);
            } else if !slot.is_rolled() && !can_roll(&arsenal, actor, number) {
                never_rolled.entry(number).or_default().push(actor);
            }
        }
        if let Ok(fight) = arsenal.fight(actor) {
            for (_, it) in fight.out_of_reach() {
                too_short.entry(it.lead_number).or_default().push(actor);
            }
        }
    }

    let all = [
        Vec::from_iter(
            too_short
                .iter()
                .map(|(&lead, enemies)| out_of_reach(combat, &arsenal, lead, enemies)),
        ),
        Vec::from_iter(
            not_level
                .iter()
                .map(|(&lead, enemies)| wrong_height(combat, lead, enemies)),
        ),
        Vec::from_iter(
            never_rolled
                .iter()
                .map(|(&number, enemies)| in_unused_slot(combat, number, enemies)),
        ),
    ];
    for finding in all.into_iter().flatten().flatten() {
        findings.add(finding);
    }
    let attacks = players.into_iter().filter_map(|number| arsenal.get(number));
    check_blocks(combat, attacks, findings);
}

/// Whether a slot of his roll plays an attack.
fn can_roll(arsenal: &Arsenal, enemy: &Actor, number: i32) -> bool {
    let mut rolled = enemy.attack_slots().filter(|(slot, _)| slot.is_rolled());
    rolled.any(|(_, own)| arsenal.get(own).is_some_and(|it| it.plays(number)))
}

fn names(enemies: &[&Actor]) -> String {
    short_list(names_of(enemies.iter().copied()))
}

fn out_of_reach(
    combat: &Combat,
    arsenal: &Arsenal,
    lead: i32,
    enemies: &[&Actor],
) -> Option<Finding> {
    let range = combat.step(lead).section?.valid(MAX_RANGE)?;
    let fight = arsenal.fight(enemies[0]).ok()?;
    let (first, others) = (&enemies[0].name, names_of(enemies.iter().copied()));
    let (slot, _) = fight
        .out_of_reach()
        .find(|(_, it)| it.lead_number == lead)?;
    let mut message = format!(
        "{first} closes in only to {}, so he probably stays out of reach of his {}. \
         Raise the `{MAX_RANGE}` of [{}], or shorten his longer attacks.",
        fight.distances.hold,
        slot.noun(),
        Table::Attack.id(lead)
    );
    if others.len() > 1 {
        message += &format!(" The like goes for {}.", short_list(&others[1..]));
    }
    let finding = OUT_OF_REACH.at(combat.place(range.value), message);
    Some(match cause_of_distance(combat, &fight, range) {
        Some(cause) => finding.because(combat.place(cause.span()), "this keeps him away"),
        None => finding,
    })
}

/// Of the other ranges that his distance comes from, the one that the latest mod has set, or else the longest.
fn cause_of_distance<'a>(combat: &Combat, fight: &Fight<'a>, own: &Entry) -> Option<&'a Entry> {
    let moves = fight.attacks().flat_map(|(_, it)| &it.attack.moves);
    let sections = moves.filter_map(|step| step.section);
    let ranges = sections.flat_map(|section| [section.valid(MIN_RANGE), section.valid(MAX_RANGE)]);
    let others = ranges
        .flatten()
        .filter(|entry| entry.key != own.key && entry.number > 0);
    others.max_by_key(|entry| (combat.author(entry.key), entry.number))
}

/// Nothing for a value outside the table, which has its own finding.
fn wrong_height(combat: &Combat, lead: i32, enemies: &[&Actor]) -> Option<Finding> {
    let elevation = combat.step(lead).section?.valid(ELEVATION)?;
    let message = format!(
        "On level ground, [{}] is probably never picked by {}, since it is only for a target {}. For level ground, set its `{ELEVATION}` to 0.",
        Table::Attack.id(lead),
        names(enemies),
        choice_of(ELEVATIONS, elevation.number)?.name
    );
    Some(NEVER_PICKED.at(combat.place(elevation.value), message))
}

fn in_unused_slot(combat: &Combat, number: i32, enemies: &[&Actor]) -> Option<Finding> {
    let slots = enemies.iter().flat_map(|enemy| enemy.attack_slots());
    let slots = BTreeSet::from_iter(slots.filter(|&(_, other)| other == number));
    let message = format!(
        "[{}] is probably never picked by {}: it is in the {} slot, which only the player really uses. \
         To see it played, make it a step of a combo, or put it in another slot in the map.",
        Table::Attack.id(number),
        names(enemies),
        Vec::from_iter(slots.iter().map(|(slot, _)| slot.name())).join(" or ")
    );
    Some(NEVER_PICKED.at(
        combat.place(combat.step(number).section?.header.span),
        message,
    ))
}

fn check_blocks<'a>(
    combat: &Combat,
    attacks: impl Iterator<Item = &'a Pickable<'a>>,
    findings: &mut Findings,
) {
    let hitting = attacks
        .flat_map(|it| &it.attack.moves)
        .filter(|step| step.can_hit());
    let moves: BTreeMap<_, _> = hitting.map(|step| (step.number, step)).collect();
    // Few sets of defences exist, however many enemies there are.
    let mut by_defences = BTreeMap::<_, Vec<_>>::new();
    for (enemy, _) in combat.game.enemies() {
        by_defences.entry(enemy.defences).or_default().push(enemy);
    }
    for step in moves.into_values() {
        if let Some(finding) = too_quick(combat, step, by_defences.values()) {
            findings.add(finding);
        }
    }
}

/// The enemies of a group have the same defences.
fn too_quick<'a>(
    combat: &Combat,
    step: &Move,
    groups: impl Iterator<Item = &'a Vec<&'a Actor>>,
) -> Option<Finding> {
    let hit = step.section?.valid(HIT_START)?;
    let (mut enemies, mut defences) = (Vec::new(), Vec::new());
    for group in groups {
        // A defence whose own window is too short has its own finding.
        if let Some((slot, up)) = late_defence(combat, step, group[0])
            && hit.number <= up.number
        {
            enemies.extend(group);
            defences.push((slot, up));
        }
    }
    let (slot, up) = defences.into_iter().min_by_key(|(_, up)| up.number)?;
    enemies.sort_by_key(|enemy: &&Actor| &enemy.name);
    let message = format!(
        "The player's [{}] is probably never blocked by {}: it hits no later than frame {}, in which the {slot} defence goes up. \
         If it should be blocked, make it hit later.",
        step.id(),
        names(&enemies),
        up.number
    );
    let finding = LATE_BLOCK.at(combat.place(hit.value), message);
    Some(finding.because(combat.place(up.span()), "the defence goes up here"))
}

/// The slot and the first frame of the defence that an enemy can't get up in time.
fn late_defence<'a>(
    combat: &'a Combat,
    step: &Move,
    enemy: &Actor,
) -> Option<(&'static str, &'a Entry)> {
    let Blocking::TooLate(slot) = Blocking::of(combat, enemy, step)? else {
        return None;
    };
    let (_, number) = enemy.defence_slots().find(|&(other, _)| other == slot)?;
    let defence = combat.section(Table::Defend.id(number))?;
    Some((slot, defence.valid(HIT_START)?))
}

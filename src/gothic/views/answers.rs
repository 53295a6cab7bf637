//! The answers to a balancer's questions, as text and as JSON.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::json::{shown_damage, shown_hits};
use super::show::{mean_hits_in_words, npcs_named};
use crate::daedalus::{Constants, key_of};
use crate::gothic::features::npc_card::{SPELLS_NOTE, two_decimals};
use crate::gothic::fights::{Fighter, Fights};
use crate::gothic::npcs::{Attribute, ItemKind, Known, Npc};
use crate::gothic::questions::{self, Armoury, Outcome, Threat, Trial};
use crate::gothic::sheets::{NAME_WIDTH, full_name};
use crate::ide::words::{count, list, short_list, table, visible};

pub struct Answer {
    pub text: String,
    pub json: Value,
}

impl Answer {
    /// `parts` are paragraphs, and `notes` follow them in both formats.
    fn new(
        parts: Vec<String>,
        mut json: Value,
        mut notes: Vec<String>,
        fights: &Fights,
        hero: &Fighter,
    ) -> Self {
        notes.extend(fights.notes());
        notes.extend_from_slice(&hero.notes);
        json["hero"] = hero.npc.name.text().into();
        json["notes"] = notes.clone().into();
        Self {
            text: [parts, notes].concat().join("\n\n"),
            json,
        }
    }
}

fn name_of(npc: &Npc) -> String {
    full_name(npc.known_as(), npc.name.text())
}

fn names_of(npcs: &[Arc<Npc>]) -> String {
    short_list(npcs.iter().map(|npc| visible(npc.name.text(), NAME_WIDTH)))
}

fn damage_cell(outcome: &Known<Outcome>) -> String {
    let Ok(Outcome { damage, .. }) = outcome else {
        return "unknown".into();
    };
    match damage.range() {
        (least, most) if least == most => most.to_string(),
        (least, most) if damage.is_scripted() => format!("{least} to {most}"),
        _ => format!("{}, or {} if critical", damage.normal, damage.critical),
    }
}

pub fn hits_cell(outcome: &Known<Outcome>) -> String {
    match outcome {
        Ok(outcome) if outcome.hits.best.is_none() => "can't hurt".into(),
        Ok(Outcome { hits, .. }) => hits
            .mean
            .map_or("unknown".into(), |it| two_decimals(it).to_string()),
        Err(_) => "unknown".into(),
    }
}

fn needs_cell(trial: &Trial) -> String {
    let needs = Attribute::ALL.into_iter().zip(trial.item.needs);
    let needs = needs.filter_map(|(attribute, need)| {
        let need = need.ok().filter(|&need| need > 0)?;
        Some(format!("{} {need}", attribute.label()))
    });
    let circle = trial.item.circle.ok().filter(|&circle| circle > 0);
    let needs = list(needs.chain(circle.map(|circle| format!("circle {circle}"))));
    if trial.unmet_needs.is_empty() {
        return needs;
    }
    format!("{needs} (he has less)")
}

fn outcome_json(mut entry: Value, outcome: &Known<Outcome>, fights: &Fights) -> Value {
    let known = outcome.as_ref().ok();
    entry["way"] = known.map(|outcome| outcome.way.clone()).into();
    entry["damage"] = known.map(|outcome| shown_damage(&outcome.damage)).into();
    entry["hits"] = known.map(|outcome| shown_hits(outcome.hits)).into();
    let reason = outcome.as_ref().err();
    entry["unknown_because"] =
        Value::from_iter(reason.map(|why| why.words(&*fights.project.content)));
    entry
}

fn trial_json(trial: &Trial, fights: &Fights) -> Value {
    let mut entry = json!({
        "name": trial.item.name.text(),
        "usable": trial.unmet_needs.is_empty(),
        "carried": trial.is_carried,
    });
    if let Some(enemy) = &trial.enemy {
        entry["enemy"] = enemy.name.text().into();
    }
    outcome_json(entry, &trial.outcome, fights)
}

/// Each reason once.
fn unknown_notes(trials: &[Trial], fights: &Fights) -> Vec<String> {
    let mut reasons: Vec<(_, Vec<_>)> = Vec::new();
    for trial in trials {
        let Err(why) = trial.outcome else { continue };
        let name = visible(trial.item.name.text(), NAME_WIDTH);
        match reasons.iter_mut().find(|(known, _)| *known == why) {
            Some((_, names)) => names.push(name),
            None => reasons.push((why, vec![name])),
        }
    }
    let content = &*fights.project.content;
    let notes = reasons.into_iter();
    notes
        .map(|(why, names)| format!("Unknown for {}: {}.", short_list(names), why.words(content)))
        .collect()
}

fn item_name(trial: &Trial) -> String {
    full_name(trial.item.known_as(), trial.item.name.text())
}

/// The rows for the best few of one kind. None if none of them is known to hurt.
fn best_rows(kind: ItemKind, trials: &[Trial]) -> Vec<[String; 3]> {
    if !trials.iter().any(Trial::is_known_to_hurt) {
        return Vec::new();
    }
    let (mut rows, mut heading) = (Vec::new(), format!("{}:", kind.name()));
    for trial in trials {
        let mut hits = match hits_cell(&trial.outcome) {
            words if !trial.is_known_to_hurt() && trial.is_carried => words,
            _ if !trial.is_known_to_hurt() => continue,
            mean if mean == "1" => "1 hit".into(),
            mean => format!("{mean} hits"),
        };

        if trial.is_carried {
            hits += " (he carries it)";
        }
        rows.push([std::mem::take(&mut heading), item_name(trial), hits]);
    }
    rows
}

pub fn best_weapon(fights: &Fights, hero: &Fighter, target: &Npc) -> Answer {
    let armoury = Armoury::of(fights, hero);
    let trials = armoury.all_against(fights, target);
    let (who, whom) = (name_of(&hero.npc), name_of(target));
    let mut best = Vec::new();
    for kind in questions::KINDS_OF_WEAPON {
        best.extend(best_rows(kind, &armoury.best_few(fights, kind, target)));
    }
    let opening = if best.is_empty() {
        format!("{who} can use no weapon that is known to hurt {whom}.")
    } else {
        format!(
            "The best that {who} can use against {whom}:\n{}",
            table("  ", best)
        )
    };
    let head = ["Weapon", "Hits", "Damage", "Needs"].map(String::from);
    let rows = trials.iter().map(|trial| {
        let outcome = &trial.outcome;
        [
            item_name(trial),
            hits_cell(outcome),
            damage_cell(outcome),
            needs_cell(trial),
        ]
    });
    let rows = table("", std::iter::once(head).chain(rows));
    let mut notes = vec![format!(
        "Hits are those that land, on average. {SPELLS_NOTE} Mana and the circle of magic are left aside."
    )];
    if target.is_immortal == Ok(true) {
        notes.push(format!(
            "{whom} is immortal at spawn, so no weapon hurts it then."
        ));
    }
    notes.extend(unknown_notes(&trials, fights));
    let weapons: Value = trials.iter().map(|it| trial_json(it, fights)).collect();
    let json = json!({"target": target.name.text(), "weapons": weapons});
    Answer::new(vec![opening, rows], json, notes, fights, hero)
}

/// Those that a user means by a name, by a guild's constant, or by a part of their names.
pub fn enemies_named(fights: &Fights, name: &str) -> Result<Vec<Arc<Npc>>, String> {
    let not_found = match npcs_named(fights, name) {
        Ok(found) => return Ok(found.into_iter().map(|fighter| fighter.npc).collect()),
        Err(message) => message,
    };
    let key = key_of(name.trim());
    let mut constants = Constants::new(&*fights.project.content);
    let guild = key
        .starts_with("GIL_")
        .then(|| constants.number(&key))
        .flatten();
    let mut npcs = fights.npcs();
    npcs.retain(|npc| match guild {
        Some(guild) => npc.guild == Ok(guild),
        None => [npc.name.text(), npc.known_as()].into_iter().any(|name| {
            let mut words = name.split([' ', '_', '-']);
            words.any(|word| key_of(word).starts_with(key.as_str()))
        }),
    });
    npcs.retain(|npc| !fights.placements().is_never_placed(npc) && !npc.is_player());
    if npcs.is_empty() || key.is_empty() {
        return Err(not_found);
    }
    Ok(npcs)
}

pub fn best_armour(fights: &Fights, hero: &Fighter, enemies: &[Arc<Npc>]) -> Answer {
    let trials = questions::armour_against(fights, hero, enemies);
    let (who, whom) = (name_of(&hero.npc), names_of(enemies));
    let by = if enemies.len() > 1 {
        "the worst of "
    } else {
        ""
    };
    let mut parts = vec![format!(
        "The landed hits that {who} takes on average from {by}{whom} until he is down, in each armour. The best comes last."
    )];
    let head = ["Armour", "Hits", "Damage", "From", "Needs"].map(String::from);
    let rows = trials.iter().map(|trial| {
        [
            item_name(trial),
            mean_hits_in_words(Some(&trial.outcome)),
            damage_cell(&trial.outcome),
            names_of(trial.enemy.as_slice()),
            needs_cell(trial),
        ]
    });
    parts.push(if trials.is_empty() {
        "The scripts have no armour, or none of these can hurt.".into()
    } else {
        table("", std::iter::once(head).chain(rows))
    });
    let mut notes = unknown_notes(&trials, fights);
    notes.extend(left_out(&questions::with_unknown_damage(
        fights, enemies, &hero.npc,
    )));
    let armour: Value = trials.iter().map(|it| trial_json(it, fights)).collect();
    let enemies: Value = enemies.iter().map(|npc| npc.name.text()).collect();
    let json = json!({"enemies": enemies, "armour": armour});
    Answer::new(parts, json, notes, fights, hero)
}

fn left_out(unknown: &[Arc<Npc>]) -> Option<String> {
    (!unknown.is_empty()).then(|| {
        format!(
            "Some damage of {} is unknown, and may be worse: {}. `--npc NAME` says why.",
            count(unknown.len(), "NPC"),
            names_of(unknown)
        )
    })
}

/// "2", or "2, if critical".
pub fn fewest_hits(outcome: &Outcome) -> String {
    let fewest = outcome.hits.best.unwrap_or_default();
    if outcome.needs_critical() {
        return format!("{fewest}, if critical");
    }
    fewest.to_string()
}

const THREAT_HEAD: [&str; 5] = ["NPC", "Placed", "Fewest hits", "Damage", "With"];

fn threat_row(threat: &Threat, placed: usize) -> [String; 5] {
    [
        name_of(&threat.npc),
        placed.to_string(),
        fewest_hits(&threat.outcome),
        damage_cell(&Ok(threat.outcome.clone())),
        visible(&threat.outcome.way, NAME_WIDTH),
    ]
}

/// Each stands below every function that places it.
fn table_by_function(threats: &[Threat]) -> String {
    let mut by_function = BTreeMap::<_, Vec<_>>::new();
    for threat in threats {
        for (function, times) in &threat.placed_by {
            let mut row = threat_row(threat, *times);
            row[0].insert_str(0, "  ");
            by_function.entry(function).or_default().push(row);
        }
    }
    let mut rows = vec![THREAT_HEAD.map(String::from)];
    for (function, placed) in by_function {
        let mut heading = <[String; 5]>::default();
        heading[0] = visible(function, NAME_WIDTH);
        rows.push(heading);
        rows.extend(placed);
    }
    table("", rows)
}

fn threats_json(threats: &[Threat], fights: &Fights) -> Value {
    let entries = threats.iter().map(|threat| {
        let entry = json!({
            "name": threat.npc.name.text(),
            "placed": threat.placed(),
            "placed_by": Value::from_iter(threat.placed_by.clone()),
            "needs_critical": threat.outcome.needs_critical(),
        });
        outcome_json(entry, &Ok(threat.outcome.clone()), fights)
    });
    entries.collect()
}

pub fn threats(fights: &Fights, hero: &Fighter, most_hits: u32) -> Answer {
    let threats = questions::threats(fights, &hero.npc, most_hits);
    let (who, hits) = (name_of(&hero.npc), count(most_hits as usize, "hit"));
    let rows = threats
        .at_start
        .iter()
        .map(|it| threat_row(it, it.placed()));
    let head = THREAT_HEAD.map(String::from);
    let mut parts = if fights.placements().is_empty() {
        vec!["These scripts place no NPC, as none has a Wld_InsertNpc that names one.".into()]
    } else if threats.at_start.is_empty() {
        let when = if threats.later.is_empty() {
            ", at the start or later,"
        } else {
            " at the start"
        };
        vec![format!(
            "No NPC that is placed{when} is known to bring down {who} in {hits}."
        )]
    } else {
        let opening = format!("These are placed at the start, and can bring down {who} in {hits}:");
        vec![opening, table("", std::iter::once(head).chain(rows))]
    };
    if !threats.later.is_empty() {
        parts.push("These can do that, and are placed later, by the function above them:".into());
        parts.push(table_by_function(&threats.later));
    }
    let mut notes = vec![
        "The start is when a world is first entered, and its STARTUP_ function runs. Friends are listed too.".into(),
    ];
    notes.extend(left_out(&threats.unknown));
    let unknown: Value = threats.unknown.iter().map(|npc| npc.name.text()).collect();
    let json = json!({
        "threats": threats_json(&threats.at_start, fights),
        "later": threats_json(&threats.later, fights),
        "unknown": unknown,
    });
    Answer::new(parts, json, notes, fights, hero)
}

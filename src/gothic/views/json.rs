//! `show --format json`. Its keys are promised to scripts, and `null` stands for what is unknown.

use std::sync::Arc;

use serde::ser::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::gothic::Project;
use crate::gothic::engine::{Draw, Tactic};
use crate::gothic::npcs::{ANIMATED_MOVES, DamageKind, Npc, Played};
use crate::gothic::schema::{Move, SITUATIONS, move_constant};

#[derive(serde::Serialize)]
struct Shown<'a> {
    game: &'a str,
    engine: &'a str,
    /// The situations that this engine never asks for.
    never_asked: Vec<&'a str>,
    tactics: Vec<Value>,
    npcs: Vec<ShownNpc<'a>>,
}

#[derive(serde::Serialize)]
struct ShownNpc<'a> {
    name: &'a str,
    display_name: Option<&'a str>,
    tactic: Option<i32>,
    guild: Option<i32>,
    level: Option<i32>,
    hitpoints: Option<i32>,
    strength: Option<i32>,
    immortal: Option<bool>,
    protection: Object<Option<i32>>,
    weapon: Option<ShownWeapon<'a>>,
    reach: Option<i32>,
    model: Option<&'a str>,
    animations: Option<Object<ShownAnimation<'a>>>,
    /// Left out without an opponent.
    #[serde(skip_serializing_if = "Option::is_none")]
    damage: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hits: Option<Value>,
}

#[derive(serde::Serialize)]
struct ShownWeapon<'a> {
    name: &'a str,
    damage: Option<i32>,
    range: Option<i32>,
}

/// Of a combo, its first.
#[derive(serde::Serialize)]
struct ShownAnimation<'a> {
    name: &'a str,
    seconds: Option<f64>,
    hits: Vec<f64>,
}

/// A JSON object that keeps the order of its keys.
struct Object<T>(Vec<(&'static str, T)>);

impl<T: Serialize> Serialize for Object<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

pub fn json(project: &Project, npcs: &[Arc<Npc>], opponent: Option<&Npc>) -> String {
    let never_asked = SITUATIONS
        .iter()
        .filter(|situation| !project.asks_for(situation));
    let shown = Shown {
        game: project.game.name(),
        engine: project.engine.name(),
        never_asked: never_asked.map(|situation| situation.name).collect(),
        tactics: project
            .loaded_tactics()
            .map(|tactic| shown_tactic(project, tactic))
            .collect(),
        npcs: npcs
            .iter()
            .map(|npc| shown_npc(project, npc, opponent))
            .collect(),
    };
    serde_json::to_string_pretty(&shown).expect("all keys are strings")
}

fn shown_tactic(project: &Project, tactic: &Tactic) -> Value {
    let odds = |draw: Draw| -> Map<_, _> {
        draw.odds()
            .into_iter()
            .map(|(value, share)| (move_constant(value), share.probability().into()))
            .collect()
    };
    let situations = project.members(tactic).map(|(lookup, instance)| {
        json!({
            "name": lookup.situation().name,
            "slots": instance.draw().map(|draw| draw.slots),
            "odds": instance.draw().map(odds),
        })
    });
    json!({
        "index": tactic.number,
        "names": project.content.names(tactic.number).collect::<Value>(),
        "used_by": project.content.users(tactic.number).collect::<Value>(),
        "situations": situations.collect::<Value>(),
    })
}

fn shown_npc<'a>(project: &'a Project, npc: &'a Npc, opponent: Option<&Npc>) -> ShownNpc<'a> {
    ShownNpc {
        name: npc.name.text(),
        display_name: npc.display_name.as_deref(),
        tactic: npc.tactic,
        guild: npc.guild,
        level: npc.level,
        hitpoints: npc.hitpoints,
        strength: npc.strength,
        immortal: npc.is_immortal,
        protection: Object(
            DamageKind::ALL
                .map(DamageKind::name)
                .into_iter()
                .zip(npc.protection)
                .collect(),
        ),
        weapon: npc.armament.weapon().map(|weapon| ShownWeapon {
            name: weapon.item.name.text(),
            damage: weapon.item.damage,
            range: weapon.item.range,
        }),
        reach: npc.reach,
        model: npc.looks.model.as_deref(),
        animations: animations(project, npc),
        damage: opponent.map(|opponent| match project.damage(npc, opponent) {
            Some(damage) => json!({
                "normal": damage.normal,
                "critical": damage.critical,
                "critical_chance": f64::from(damage.chance) / 100.0,
            }),
            None => Value::Null,
        }),
        hits: opponent.map(|opponent| match project.hits(npc, opponent) {
            Some(hits) => json!({"best": hits.best, "worst": hits.worst, "mean": hits.mean}),
            None => Value::Null,
        }),
    }
}

/// A move whose animation the model lacks is left out.
fn animations<'a>(project: &'a Project, npc: &'a Npc) -> Option<Object<ShownAnimation<'a>>> {
    let repertoire = project.repertoire(npc)?;
    let mut shown = Vec::new();
    for value in ANIMATED_MOVES {
        if let Some(Played::Found(found)) = repertoire.played(value, false)
            && let Some(constant) = Move::of(value).and_then(|known| known.constant)
        {
            let (script, animation) = found[0];
            let name = &script.file[animation.name];
            shown.push((
                constant,
                ShownAnimation {
                    name,
                    seconds: animation.seconds(),
                    hits: animation.hits().collect(),
                },
            ));
        }
    }
    Some(Object(shown))
}

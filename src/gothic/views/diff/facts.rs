//! The values of an NPC that `diff` compares.

use std::cmp::Ordering;

use serde_json::Value;

use crate::gothic::Project;
use crate::gothic::npcs::{Armament, Blow, DamageKind, Npc, Played};
use crate::gothic::schema::ATTACK;

/// One value that differs between two versions of an NPC. `null` stands for unknown.
#[derive(Clone, PartialEq)]
pub struct Difference {
    /// As in JSON.
    pub field: String,
    pub label: String,
    pub values: [Value; 2],
    /// `Greater` if it makes the NPC stronger.
    pub trend: Ordering,
}

/// What a higher number does to a fight against the NPC.
#[derive(Clone, Copy)]
enum WhenHigher {
    Harder,
    Easier,
    Neither,
}

impl Difference {
    pub fn plain(field: &str, label: &str, values: [Value; 2]) -> Self {
        Self {
            field: field.into(),
            label: label.into(),
            values,
            trend: Ordering::Equal,
        }
    }

    /// "strength 30 → 77".
    pub fn words(&self) -> String {
        let words = self.values.each_ref().map(|value| match value {
            Value::Null => "unknown".into(),
            Value::Bool(true) => "yes".into(),
            Value::Bool(false) => "no".into(),
            Value::String(text) => text.clone(),
            number => number.to_string(),
        });
        format!("{} {}", self.label, words.join(" → "))
    }

    /// Whether a prototype's difference explains this one: it is the same, or armour adds to both alike.
    pub fn follows_from(&self, cause: &Self) -> bool {
        let step = |difference: &Self| {
            Some(difference.values[1].as_i64()? - difference.values[0].as_i64()?)
        };
        let is_same_step = self.field.starts_with("protection")
            && step(self).is_some()
            && step(self) == step(cause);
        self.field == cause.field && (self.values == cause.values || is_same_step)
    }
}

struct Comparison<'a> {
    sides: [(&'a Project, &'a Npc); 2],
    differences: Vec<Difference>,
}

impl<'a> Comparison<'a> {
    fn add<T: Into<Value>>(
        &mut self,
        field: &str,
        label: &str,
        higher: WhenHigher,
        value: impl Fn(&'a Project, &'a Npc) -> Option<T>,
    ) {
        let values: [Value; 2] = self.sides.map(|(project, npc)| value(project, npc).into());
        // Names of files and instances are the same in any letter case.
        let is_same_name = field != "display_name"
            && values[0]
                .as_str()
                .zip(values[1].as_str())
                .is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
        if values[0] == values[1] || is_same_name {
            return;
        }
        let [old, new] = values
            .each_ref()
            .map(|value| value.as_f64().or(value.as_bool().map(f64::from)));
        let rise = new
            .zip(old)
            .map_or(Ordering::Equal, |(new, old)| new.total_cmp(&old));
        let trend = match higher {
            WhenHigher::Harder => rise,
            WhenHigher::Easier => rise.reverse(),
            WhenHigher::Neither => Ordering::Equal,
        };
        self.differences.push(Difference {
            trend,
            ..Difference::plain(field, label, values)
        });
    }

    /// For what one side may simply lack the files or the weapon for.
    fn add_if_known<T: Into<Value>>(
        &mut self,
        field: &str,
        label: &str,
        higher: WhenHigher,
        value: impl Fn(&'a Project, &'a Npc) -> Option<T>,
    ) {
        if self
            .sides
            .iter()
            .all(|&(project, npc)| value(project, npc).is_some())
        {
            self.add(field, label, higher, value);
        }
    }
}

/// All but the tactic.
pub fn differences(sides: [(&Project, &Npc); 2]) -> Vec<Difference> {
    use WhenHigher::{Easier, Harder, Neither};
    let mut all = Comparison {
        sides,
        differences: Vec::new(),
    };
    all.add("display_name", "name", Neither, |_, npc| {
        npc.display_name.as_deref()
    });
    all.add("guild", "guild", Neither, |_, npc| npc.guild);
    all.add("level", "level", Neither, |_, npc| npc.level);
    all.add("hitpoints", "hit points", Harder, |_, npc| npc.hitpoints);
    if sides
        .iter()
        .all(|(_, npc)| npc.starting_hitpoints != Some(0))
        && sides
            .iter()
            .any(|(_, npc)| npc.starting_hitpoints != npc.hitpoints)
    {
        all.add(
            "starting_hitpoints",
            "hit points at the start",
            Harder,
            |_, npc| npc.starting_hitpoints,
        );
    }
    all.add("strength", "strength", Harder, |_, npc| npc.strength);
    all.add("immortal", "immortal", Harder, |_, npc| npc.is_immortal);
    let [old, new] = sides.map(|(_, npc)| npc.protection);
    for kind in DamageKind::ALL
        .into_iter()
        .filter(|&kind| old[kind as usize] != new[kind as usize])
    {
        let (field, label) = (
            format!("protection.{}", kind.name()),
            format!("{} protection", kind.name()),
        );
        // A negative protection is immunity, and so no lower than any other.
        let is_immune = sides
            .iter()
            .any(|(_, npc)| npc.protection[kind as usize].is_some_and(i32::is_negative));
        all.add(
            &field,
            &label,
            if is_immune { Easier } else { Harder },
            |_, npc| npc.protection[kind as usize],
        );
    }
    all.add("weapon", "weapon", Neither, |_, npc| match &npc.armament {
        Armament::Fists => Some("none"),
        Armament::Weapon(weapon) => Some(weapon.item.name.text()),
        Armament::Unknown => None,
    });
    all.add_if_known(
        "weapon.damage",
        "weapon damage",
        Harder,
        |_, npc| match &npc.armament {
            Armament::Fists => Some(0),
            armament => armament.weapon()?.item.damage,
        },
    );
    all.add_if_known(
        "damage_type",
        "kind of damage",
        Neither,
        |project, npc| match project.blow(npc) {
            Blow::Plain { kind, .. } => Some(kind.name().to_owned()),
            blow => blow.parts_in_words(),
        },
    );
    all.add_if_known(
        "critical_percent",
        "percent of critical hits",
        Harder,
        Project::critical_chance,
    );
    all.add_if_known("reach", "reach in cm", Harder, |_, npc| npc.reach);
    all.add("model", "model", Neither, |_, npc| {
        npc.looks.model.as_deref()
    });
    all.add_if_known(
        "first_hit",
        "seconds until its attack hits",
        Easier,
        first_hit,
    );
    all.differences
}

fn first_hit(project: &Project, npc: &Npc) -> Option<f64> {
    match project.repertoire(npc)?.played(ATTACK, false)? {
        Played::Found(found) => found[0].1.hits().next(),
        Played::Missing(_) => None,
    }
}

//! `show`: the tactics that the engine loads, as tables or as JSON.

use serde_json::{Map, Value, json};

use crate::gothic::Project;
use crate::gothic::engine::{Draw, Tactic};
use crate::gothic::features::describe;
use crate::gothic::schema::{TACTIC_LIMIT, move_constant};
use crate::ide::words::{count, short_list, table};

pub fn json(project: &Project) -> Value {
    let tactics = project
        .loaded_tactics()
        .map(|tactic| tactic_json(project, tactic));
    json!({"game": project.game.name(), "engine": project.engine.name(), "tactics": tactics.collect::<Value>()})
}

fn tactic_json(project: &Project, tactic: &Tactic) -> Value {
    let odds = |draw: Draw| -> Map<_, _> {
        draw.odds()
            .into_iter()
            .map(|(value, share)| (move_constant(value), share.probability().into()))
            .collect()
    };
    let situations = project.members(tactic).map(|(lookup, instance)| {
        json!({"name": lookup.situation().name, "slots": instance.draw().map(|draw| draw.slots), "odds": instance.draw().map(odds)})
    });
    json!({
        "index": tactic.number,
        "names": project.content.names(tactic.number).collect::<Value>(),
        "used_by": project.content.users(tactic.number).collect::<Value>(),
        "situations": situations.collect::<Value>(),
    })
}

pub fn tables(project: &Project) -> String {
    let loaded = count(project.loaded_tactics().count(), "tactic");
    let mut text = format!(
        "{}, in {}: {loaded} loaded",
        project.game.title(),
        project.engine.title()
    );
    let lost = short_list(
        project
            .tactics
            .keys()
            .filter(|&&number| !project.loads(number)),
    );
    text.extend(
        (!lost.is_empty())
            .then(|| format!("; not {lost}, outside the range that `{TACTIC_LIMIT}` sets")),
    );
    for tactic in project.loaded_tactics() {
        let rows = project.members(tactic).map(|(lookup, instance)| {
            let dead = instance.draw().map_or(0, |draw| draw.dead().count());
            let dead = if dead > 0 {
                format!(" ({} dead)", count(dead, "slot"))
            } else {
                String::new()
            };
            [
                lookup.situation().name.into(),
                describe::summary(instance) + &dead,
            ]
        });
        let users = describe::users(project, tactic.number)
            .map(|users| format!(". {users}"))
            .unwrap_or_default();
        text += &format!(
            "\n\n{}{users}\n{}",
            project.title(tactic.number),
            table("  ", rows)
        );
    }
    text
}

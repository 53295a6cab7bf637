//! `show`: the tactics that the engine loads and the NPCs, as text.

use std::sync::Arc;

use crate::daedalus::{DeclarationKind, Id, Program};
use crate::gothic::Project;
use crate::gothic::engine::{Instance, Tactic};
use crate::gothic::features::describe;
use crate::gothic::features::npc_card::{full_card, full_name, or_unknown, two_decimals};
use crate::gothic::npcs::Npc;
use crate::gothic::schema::TACTIC_LIMIT;
use crate::ide::words::{count, did_you_mean, quote, short_list, table, visible};
use crate::text::{PathKey, file_name};

pub use super::json::json;

/// The NPCs that a user means by a name, or why there are none.
pub fn npcs_named(project: &Project, name: &str) -> Result<Vec<Arc<Npc>>, String> {
    let content = &project.content;
    if content.is_empty() {
        return Err("there are no NPCs here: they come from the scripts that a Gothic.src beside Fight.src lists".into());
    }
    let npcs = content.npcs_named(name.trim());
    if npcs.is_empty() {
        return Err(format!(
            "no NPC is named {}.{}",
            quote(name),
            did_you_mean(content.closest_npc_name(name.trim()).as_deref())
        ));
    }
    Ok(npcs)
}

/// Without an opponent, the one that the settings name is taken.
pub fn cards(project: &Project, npcs: &[Arc<Npc>], opponent: Option<&Npc>) -> String {
    let usual = project.opponent();
    let cards = npcs.iter().map(|npc| {
        let usual = usual.as_deref().filter(|usual| usual.id != npc.id);
        full_card(project, npc, opponent.or(usual)).plain()
    });
    cards.collect::<Vec<_>>().join("\n\n\n")
}

/// A line for each NPC, with the hits that it and one opponent need for each other.
pub fn npc_table(project: &Project, opponent: &Npc) -> String {
    let name = visible(opponent.name.text(), 60);
    let head = [
        "NPC".into(),
        "Level".into(),
        "Hit points".into(),
        format!("Its hits on {name}"),
        format!("{name}'s hits on it"),
    ];
    let mean = |attacker: &Npc, victim: &Npc| match project.hits(attacker, victim) {
        Some(hits) if hits.best.is_none() => "can't hurt".into(),
        hits => or_unknown(hits.and_then(|hits| hits.mean).map(two_decimals)),
    };
    let npcs = project.content.npcs();
    let rows = npcs.iter().map(|npc| {
        [
            full_name(npc),
            or_unknown(npc.level),
            or_unknown(npc.hitpoints),
            mean(npc, opponent),
            mean(opponent, npc),
        ]
    });
    let rows = table("", std::iter::once(head).chain(rows));
    format!(
        "The landed hits that it takes on average to bring the other down, with the values at spawn.\n\n{rows}"
    )
}

/// What one script declares. Nothing if the project has no such script.
pub fn of_script(project: &Project, key: &PathKey, opponent: Option<&Npc>) -> Option<String> {
    let (file, parts) = match project
        .symbols
        .scripts
        .iter()
        .rposition(|script| script.file.key == *key)
    {
        Some(script) => (
            &project.symbols.scripts[script].file,
            of_fight_script(project, script),
        ),
        None => {
            let script = project.content.position(key)?;
            (
                &project.content.script(script).file,
                of_content_script(project, script, opponent),
            )
        }
    };
    if parts.is_empty() {
        let name = visible(&file_name(&file.path), 60);
        return Some(format!(
            "{name} declares no tactic that loads, and no NPC. Name its project's folder to see all of them."
        ));
    }
    Some(format!("{}\n\n{}", heading(project), parts.join("\n\n")))
}

fn of_fight_script(project: &Project, script: usize) -> Vec<String> {
    let is_here = |instance: &Instance| instance.id.script == script;
    let tactics = project.loaded_tactics().filter(|tactic| {
        project
            .members(tactic)
            .any(|(_, instance)| is_here(instance))
    });
    tactics
        .map(|tactic| tactic_table(project, tactic, is_here))
        .collect()
}

fn of_content_script(project: &Project, script: usize, opponent: Option<&Npc>) -> Vec<String> {
    let content = &project.content;
    let key = &content.script(script).file.key;
    let is_named_here = |tactic: &&Tactic| {
        let naming = content.tactics().get(&tactic.number);
        naming.is_some_and(|naming| {
            naming
                .constants
                .iter()
                .any(|(name, _)| name.file.key == *key)
        })
    };
    let tactics = project.loaded_tactics().filter(is_named_here);
    let mut parts: Vec<_> = tactics
        .map(|tactic| tactic_table(project, tactic, |_| true))
        .collect();
    let of_kind = |kind| -> Vec<_> {
        let heads = content.outline(script).heads.iter().enumerate();
        heads
            .filter(|(_, head)| head.kind == kind)
            .filter_map(|(index, _)| content.npc_at(Id { script, index }))
            .collect()
    };
    let mut npcs = of_kind(DeclarationKind::Instance);
    if npcs.is_empty() {
        npcs = of_kind(DeclarationKind::Prototype);
    }
    if !npcs.is_empty() {
        parts.push(cards(project, &npcs, opponent));
    }
    parts
}

/// Every tactic that loads.
pub fn tables(project: &Project) -> String {
    let tactics = project
        .loaded_tactics()
        .map(|tactic| tactic_table(project, tactic, |_| true));
    std::iter::once(heading(project))
        .chain(tactics)
        .collect::<Vec<_>>()
        .join("\n\n")
}

fn heading(project: &Project) -> String {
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
    if !lost.is_empty() {
        text += &format!("; not {lost}, outside the range that `{TACTIC_LIMIT}` sets");
    }
    text
}

fn tactic_table(
    project: &Project,
    tactic: &Tactic,
    is_shown: impl Fn(&Instance) -> bool,
) -> String {
    let members = project
        .members(tactic)
        .filter(|(_, instance)| is_shown(instance));
    let rows = members.map(|(lookup, instance)| {
        let mut moves = describe::marked_summary(project, instance);
        let dead = instance.draw().map_or(0, |draw| draw.dead().count());
        if dead > 0 {
            moves += &format!(" ({} lost after a gap)", count(dead, "slot"));
        }
        [lookup.situation().name.into(), moves]
    });
    let users = describe::users(project, tactic.number)
        .map(|users| format!(". {users}"))
        .unwrap_or_default();
    format!(
        "{}{users}\n{}",
        project.title(tactic.number),
        table("  ", rows)
    )
}

//! `show`: the tactics that the engine loads and the cards of NPCs, items and spells, as text.

use std::sync::Arc;

use crate::daedalus::{DeclarationKind, Id, Program, key_of};
use crate::gothic::Project;
use crate::gothic::engine::{Instance, Tactic};
use crate::gothic::features::describe;
use crate::gothic::features::gear_card::{item_cards, spell_cards};
use crate::gothic::features::npc_card::{full_card, shared_notes, two_decimals};
use crate::gothic::fights::{Fighter, Fights};
use crate::gothic::npcs::{Attack, Item, Known, Npc, Spawner, Spell, Subject};
use crate::gothic::questions::Outcome;
use crate::gothic::schema::TACTIC_LIMIT;
use crate::gothic::sheets::{NAME_WIDTH, spawn_sheet};
use crate::ide::Card;
use crate::ide::words::{closest, count, did_you_mean, quote, short_list, table, visible};
use crate::text::{PathKey, file_name};

fn need_content(project: &Project, what: &str) -> Result<(), String> {
    if project.content.is_empty() {
        return Err(format!(
            "there are no {what} here: they come from the scripts that a Gothic.src beside Fight.src lists"
        ));
    }
    Ok(())
}

/// The NPCs or the hero that a user means by a name, or why there are none.
pub fn npcs_named(fights: &Fights, name: &str) -> Result<Vec<Fighter>, String> {
    need_content(fights.project, "NPCs")?;
    let found = fights.named(name);
    if found.is_empty() {
        return Err(not_found(
            fights.project,
            "NPC",
            name,
            fights.suggestion(name),
        ));
    }
    Ok(found)
}

pub fn items_named(project: &Project, name: &str) -> Result<Vec<Arc<Item>>, String> {
    need_content(project, "items")?;
    let content = &project.content;
    let id = content.find(&key_of(name.trim()));
    if let Some(item) = id.and_then(|id| content.item_at(id)) {
        return Ok(vec![item]);
    }
    by_either_name(content.items(), name, |item| {
        [item.name.text(), item.known_as()]
    })
    .map_err(|suggestion| not_found(project, "item", name, suggestion))
}

pub fn spells_named(project: &Project, name: &str) -> Result<Vec<Arc<Spell>>, String> {
    need_content(project, "spells")?;
    let content = &project.content;
    let key = key_of(name.trim());
    let id = content.find(&format!("SPELL_{}", key.trim_start_matches("SPL_")));
    if let Some(spell) = id.and_then(|id| content.spell_at(id)) {
        return Ok(vec![spell]);
    }
    by_either_name(content.spells(), name, |spell| {
        [spell.name.text(), spell.known_as()]
    })
    .map_err(|suggestion| not_found(project, "spell", name, suggestion))
}

/// An error suggests another name, or is empty.
fn by_either_name<T>(
    all: Vec<Arc<T>>,
    name: &str,
    names: fn(&T) -> [&str; 2],
) -> Result<Vec<Arc<T>>, String> {
    let key = key_of(name.trim());
    let has_name = |it: &&Arc<T>| names(it).into_iter().any(|own| key_of(own) == key);
    let found: Vec<_> = all.iter().filter(has_name).cloned().collect();
    if found.is_empty() {
        return Err(did_you_mean(closest(
            name.trim(),
            all.iter().flat_map(|it| names(it)),
        )));
    }
    Ok(found)
}

fn not_found(project: &Project, what: &str, name: &str, suggestion: String) -> String {
    let mut message = format!("no {what} is named {}.{suggestion}", quote(name));
    for note in project.content.gaps().notes() {
        message += &format!(" {note}");
    }
    message
}

/// Without an opponent, the one that the settings name is taken.
pub fn cards(fights: &Fights, shown: &[Fighter], opponent: Option<&Fighter>) -> String {
    let (usual, mut notes) = match opponent {
        Some(_) => (None, Vec::new()),
        None => match fights.opponent() {
            Ok(usual) => (usual, Vec::new()),
            Err(problem) => (None, vec![problem]),
        },
    };
    let cards = shown.iter().map(|fighter| {
        let usual = usual.as_ref().filter(|usual| !usual.npc.is(&fighter.npc));
        let opponent = opponent.or(usual).map(|opponent| &*opponent.npc);
        full_card(fights, &fighter.npc, opponent).notes(&fighter.notes)
    });
    let cards = cards.collect();
    notes.extend(shared_notes(fights, opponent.or(usual.as_ref())));
    joined(cards, notes)
}

pub fn of_items(fights: &Fights, items: &[Arc<Item>]) -> String {
    joined(item_cards(fights, items), fights.notes())
}

pub fn of_spells(fights: &Fights, spells: &[Arc<Spell>]) -> String {
    joined(spell_cards(fights, spells), fights.notes())
}

/// A note that all cards have is said once, at the end.
fn joined(mut cards: Vec<Card>, shared: Vec<String>) -> String {
    let mut notes = cards.first().map_or(Vec::new(), |card| card.notes.clone());
    notes.retain(|note| cards.iter().all(|card| card.notes.contains(note)));
    for card in &mut cards {
        card.notes.retain(|note| !notes.contains(note));
    }
    for note in shared {
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    let cards: Vec<_> = cards.iter().map(Card::plain).collect();
    Card::new(cards.join("\n\n\n")).notes(notes).plain()
}

/// "5.68", "3 (bow)", "can't hurt" or "unknown".
pub fn mean_hits_in_words(outcome: Option<&Known<Outcome>>) -> String {
    match outcome {
        Some(Err(_)) => "unknown".into(),
        Some(Ok(Outcome { way, hits, .. })) if hits.best.is_some() => {
            let mean = hits
                .mean
                .map_or("unknown".into(), |it| two_decimals(it).to_string());
            if way == Attack::Melee.name() {
                return mean;
            }
            format!("{mean} ({})", visible(way, NAME_WIDTH))
        }
        _ => "can't hurt".into(),
    }
}

/// A line for each NPC, with the hits that it and one opponent need for each other.
pub fn npc_table(fights: &Fights, fighter: &Fighter) -> String {
    let (content, opponent) = (&*fights.project.content, &*fighter.npc);
    let name = visible(opponent.name.text(), NAME_WIDTH);
    let head = [
        "NPC".into(),
        "Level".into(),
        "Hit points".into(),
        format!("Its hits on {name}"),
        format!("{name}'s hits on it"),
    ];
    let mut has_unknown = false;
    let mut tabulate = |npcs: &[Arc<Npc>]| {
        let rows = npcs.iter().map(|npc| {
            let sheet = spawn_sheet(content, &fights.formulas, npc);
            let outcomes = [
                Outcome::best(fights, npc, opponent),
                Outcome::best(fights, opponent, npc),
            ];
            has_unknown |= outcomes.iter().flatten().any(Result::is_err);
            let [dealt, taken] = outcomes.map(|outcome| mean_hits_in_words(outcome.as_ref()));
            [
                sheet.full_name(),
                sheet.words("level"),
                sheet.words("hitpoints"),
                dealt,
                taken,
            ]
        });
        table("", std::iter::once(head.clone()).chain(rows))
    };
    let all = fights.npcs().into_iter();
    let (aside, placed): (Vec<_>, _) =
        all.partition(|npc| fights.placements().is_never_placed(npc));
    let mut parts = vec![
        "The landed hits that it takes on average to bring the other down, with the values at spawn.".into(),
        tabulate(&placed),
    ];
    if !aside.is_empty() {
        parts.push("These are never placed, as no Wld_InsertNpc names them. Most are summoned, or are test models.".into());
        parts.push(tabulate(&aside));
    }
    if has_unknown {
        parts.push("Where a number is unknown, `--npc NAME` says why.".into());
    }
    parts.extend(fights.notes());
    parts.extend_from_slice(&fighter.notes);
    parts.join("\n\n")
}

/// What one script declares. Nothing if the project has no such script.
pub fn of_script(fights: &Fights, key: &PathKey, opponent: Option<&Fighter>) -> Option<String> {
    let project = fights.project;
    let scripts = &project.symbols.scripts;
    let (file, parts) = match project.symbols.script_of(key) {
        Some(script) => (&scripts[script].file, of_fight_script(project, script)),
        None => {
            let script = project.content.position(key)?;
            let file = &project.content.script(script).file;
            (file, of_content_script(fights, script, opponent))
        }
    };
    if parts.is_empty() {
        let name = visible(&file_name(&file.path), 60);
        return Some(format!(
            "{name} declares no tactic that loads, and no NPC, spell or item for a fight. \
            Name its project's folder to see all of them."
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

fn of_content_script(fights: &Fights, script: usize, opponent: Option<&Fighter>) -> Vec<String> {
    let project = fights.project;
    let content = &*project.content;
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
    let declared = |kind, subject| -> Vec<_> {
        let ids = (0..content.tree(script).declarations.len()).map(|index| Id { script, index });
        ids.filter(|&id| {
            content.declaration(id).kind == kind && Subject::of(content, id) == Some(subject)
        })
        .collect()
    };
    let instances = |subject| declared(DeclarationKind::Instance, subject).into_iter();
    let mut npcs: Vec<_> = instances(Subject::Npc).collect();
    if npcs.is_empty() {
        npcs = declared(DeclarationKind::Prototype, Subject::Npc);
    }
    let mut spawner = Spawner::new(content);
    let npcs: Vec<Fighter> = npcs
        .iter()
        .map(|&id| Arc::new(spawner.npc(id)).into())
        .collect();
    if !npcs.is_empty() {
        parts.push(cards(fights, &npcs, opponent));
    }
    let mut items: Vec<_> = instances(Subject::Item)
        .map(|id| spawner.item(id))
        .collect();
    items.retain(|item| item.kind != Ok(None));
    if !items.is_empty() {
        parts.push(of_items(fights, &items));
    }
    let spells: Vec<_> = instances(Subject::Spell)
        .map(|id| spawner.spell(id))
        .collect();
    if !spells.is_empty() {
        parts.push(of_spells(fights, &spells));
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

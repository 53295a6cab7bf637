//! Instances, moves and tactics in words, for hover, completion, the outline and the views.

use crate::daedalus::Program;
use crate::gothic::engine::{Draw, Id, Instance, Share};
pub use crate::gothic::rules::HOW_TO_GET_THE_MOVES;
use crate::gothic::schema::{
    Engine, Lookup, Move, Role, SLOTS, Situation, TACTIC_LIMIT, TACTIC_PREFIX, move_label,
};
use crate::gothic::{Project, Scope};
use crate::ide::Card;
use crate::ide::words::{count, list, short_list, table, visible};
use crate::text::file_name;

pub fn summary(project: &Project, instance: &Instance) -> String {
    instance
        .draw()
        .map_or("moves unknown".into(), |draw| draw.summary(project.engine))
}

/// Like [`summary`], and says so if those moves are never played.
pub fn marked_summary(project: &Project, instance: &Instance) -> String {
    let is_asked = instance
        .lookup
        .is_none_or(|lookup| project.asks_for(lookup.situation()));
    let mark = match project.engine {
        _ if is_asked => "",
        Engine::Original => " (probably never used)",
        Engine::OpenGothic => " (never used)",
    };
    summary(project, instance) + mark
}

/// "OpenGothic never asks for this situation". Nothing for a situation that the project's engine asks for.
pub fn never_asked(project: &Project, situation: &Situation) -> Option<&'static str> {
    if project.asks_for(situation) {
        return None;
    }
    Some(match project.engine {
        Engine::Original => "the original engine probably never asks for this situation",
        Engine::OpenGothic => "OpenGothic never asks for this situation",
    })
}

/// "Cave Rat", from the constant `FAI_CAVE_RAT` or else the file `FAI_Cave_Rat.d`.
pub fn nickname(project: &Project, number: i32) -> String {
    let file = || {
        project
            .file(project.first_member(project.tactics.get(&number)?))
            .path
            .file_stem()?
            .to_str()
    };
    let name = project
        .content
        .names(number)
        .next()
        .or_else(file)
        .unwrap_or_default();
    match name.split_at_checked(TACTIC_PREFIX.len()) {
        Some((prefix, rest))
            if prefix.eq_ignore_ascii_case(TACTIC_PREFIX) && rest.contains(char::is_alphabetic) =>
        {
            let rest = visible(rest, 40).to_lowercase();
            let words = rest
                .split('_')
                .map(|word| word.split_at(word.chars().next().map_or(0, char::len_utf8)));
            words
                .map(|(initial, others)| initial.to_uppercase() + others)
                .collect::<Vec<_>>()
                .join(" ")
        }
        _ => format!("Tactic {number}"),
    }
}

pub fn instance_card(project: &Project, instance: &Instance) -> Card {
    let lookup = project.lookup(instance);
    let mut heading = match lookup {
        Some(lookup) => heading(project, lookup),
        None if project.is_prototype(instance) => {
            format!("prototype {}", project.name(instance).text())
        }
        None => format!(
            "{}: a name that the engine never asks for",
            project.name(instance).text()
        ),
    };
    if let Some(reason) = lookup.and_then(|lookup| never_asked(project, lookup.situation())) {
        heading += &format!("\nNever used: {reason}.");
    }
    let card = match instance.draw() {
        Some(draw) => Card::new(format!("{heading}\n{}", bars(project, &draw)))
            .notes(draw_notes(project, &draw)),
        None => Card::new(format!("{heading}\n  moves unknown"))
            .note("Its body has a mistake, or does more than constants can decide."),
    };
    let Some(lookup) = lookup else { return card };
    let is_empty = instance.draw().is_some_and(|draw| draw.live().is_empty());
    let card = card
        .notes(replacement(project, instance.id))
        .notes(not_loaded(project, lookup.tactic))
        .note(when_empty(is_empty));
    // The heading has said it already if the project's own engine never asks.
    let engines = Engine::ALL
        .into_iter()
        .filter(|&engine| engine != project.engine || project.asks_for(lookup.situation()));
    card.notes(engines.filter_map(|engine| situation_note(lookup.situation(), engine)))
        .notes(users(project, lookup.tactic))
}

/// In a patch, what a declaration takes the place of.
pub fn replacement(project: &Project, id: Id) -> Option<String> {
    let symbols = &project.symbols;
    if !project.is_patch || !symbols.is_judged(id) {
        return None;
    }
    let latest = symbols.find(&symbols.declaration(id).key)?;
    let place = |id: Id| visible(&file_name(&symbols.scripts[id.script].file.path), 60);
    if latest != id {
        return Some(format!(
            "Not used: {} declares this name again, and replaces it.",
            place(latest)
        ));
    }
    let Some(old) = symbols.replaced(id) else {
        return Some(match project.knows_all_tactics() {
            true => "New: the game has nothing of this name.".into(),
            false => "It replaces the game's own, if the game has this name. Set `game-dir` in combat-ls.toml to see that.".into(),
        });
    };
    let what = match (project.replaced_instance(id), symbols.value(old, 0)) {
        (Some(instance), _) => format!(": {}", summary(project, instance)),
        (None, Some(value)) => format!(": {value}"),
        (None, None) => String::new(),
    };
    Some(format!("Replaces the one in {}{what}.", place(old)))
}

pub fn heading(project: &Project, lookup: Lookup) -> String {
    format!(
        "{}, {} ({})",
        project.title(lookup.tactic),
        lookup.situation().when,
        lookup.situation().rank
    )
}

pub fn bar(share: Share) -> String {
    let length = (share.probability() * SLOTS as f64).round() as usize;
    format!("{:SLOTS$}", "█".repeat(length))
}

fn bars(project: &Project, draw: &Draw) -> String {
    let rows = draw.odds().into_iter().map(|(value, share)| {
        [
            move_label(value, project.engine),
            bar(share),
            share.to_string(),
        ]
    });
    if draw.live().is_empty() {
        "  no move".into()
    } else {
        table("  ", rows)
    }
}

fn draw_notes(project: &Project, draw: &Draw) -> Vec<String> {
    let dead = list(draw.dead().map(|slot| {
        format!(
            "{} in slot {slot}",
            move_label(draw.slots[slot], project.engine)
        )
    }));
    let mut notes = Vec::new();
    if !dead.is_empty() {
        let gap = draw.live().len();
        notes.push(format!(
            "Never picked, because slot {gap} is empty: {dead}."
        ));
    }
    for (value, _) in draw.odds() {
        if let Some(known) = Move::of(value)
            && let Some(difference) = known.open_gothic_note()
        {
            let label = known.label_in(project.engine);
            notes.push(format!("\"{label}\": {difference}"));
        }
    }
    notes
}

fn when_empty(is_empty: bool) -> String {
    let opening = if is_empty {
        "It has no move, so"
    } else {
        "If it is empty,"
    };
    format!(
        "{opening} {}; in OpenGothic {}.",
        Engine::Original.when_empty(),
        Engine::OpenGothic.when_empty()
    )
}

pub fn situation_notes(situation: &Situation) -> impl Iterator<Item = String> {
    Engine::ALL
        .into_iter()
        .filter_map(|engine| situation_note(situation, engine))
}

fn situation_note(situation: &Situation, engine: Engine) -> Option<String> {
    match engine {
        Engine::Original if situation.role == Role::Unreached => {
            Some("The original engine probably never gets here.".into())
        }
        Engine::Original => None,
        Engine::OpenGothic => Some(format!(
            "OpenGothic {}.",
            situation.open_gothic.difference()?
        )),
    }
}

pub fn not_loaded(project: &Project, tactic: i32) -> Option<String> {
    match project.scope {
        Scope::Stray => Some("Does not load: Fight.src doesn't list this file.".into()),
        _ if project.loads(tactic) => None,
        _ if tactic < project.engine.first_tactic() => {
            Some("Does not load: OpenGothic starts at tactic 1.".into())
        }
        _ => Some(format!(
            "Does not load: its number is not below {TACTIC_LIMIT}."
        )),
    }
}

pub fn users(project: &Project, tactic: i32) -> Option<String> {
    Some(short_list(project.content.users(tactic)))
        .filter(|users| !users.is_empty())
        .map(|users| format!("Used by {users}."))
}

pub fn tactic_card(project: &Project, number: i32) -> Card {
    let Some(tactic) = project.tactics.get(&number) else {
        if !project.knows_all_tactics() {
            let card = Card::new(format!("{}: moves unknown", project.title(number)));
            return card
                .note(HOW_TO_GET_THE_MOVES)
                .notes(users(project, number));
        }
        return Card::new(format!(
            "{}: no Fight-AI instance has this number",
            project.title(number)
        ))
        .notes(users(project, number));
    };
    let has_moves =
        |instance: &Instance| instance.draw().is_none_or(|draw| !draw.live().is_empty());
    let members = project
        .members(tactic)
        .filter(|(lookup, instance)| has_moves(instance) || lookup.situation().role == Role::Core);
    let rows = table(
        "  ",
        members.map(|(lookup, instance)| {
            [
                lookup.situation().name.into(),
                marked_summary(project, instance),
            ]
        }),
    );
    let heading = format!(
        "{}, {}",
        project.title(number),
        count(project.members(tactic).count(), "situation")
    );
    Card::new(format!("{heading}\n{rows}"))
        .notes(not_loaded(project, number))
        .notes(users(project, number))
}

/// What a slot's number does. `name` is how the script spells it.
pub fn move_card(project: &Project, name: &str, value: i32) -> Card {
    let spelt = if name == value.to_string() {
        name.into()
    } else {
        format!("{name} = {value}")
    };
    match Move::of(value) {
        Some(known) => Card::new(format!("{spelt} → {}", known.label_in(project.engine)))
            .note(known.does)
            .notes(known.open_gothic_note()),
        None if value == 0 => {
            Card::new(format!("{spelt} → an empty slot")).note("The engine reads no slot after it.")
        }
        None => Card::new(format!("{spelt} → no move that the engine knows")),
    }
}

//! `diff`: what changes in the game between two files.

mod enemies;
mod notes;
mod totals;
mod versions;

use notes::Notes;
use versions::{Versions, attacks, in_words};

use crate::balance::{Change, ChangeKind, Shift};
use crate::ide::words::{list, short_list};
use crate::redguard::features::describe;
use crate::redguard::schema::*;
use crate::redguard::{Attack, Combat, Move};

/// What becomes of a section as a whole.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Stays,
    Lost,
    /// The old file has it too, but past its cutoff.
    Regained,
    New,
}

pub fn changes(old: &Combat, new: &Combat) -> Vec<Change> {
    let both = [old, new];
    let notes = Notes::new(both);
    let sections = &old.read_sections() | &new.read_sections();
    let fates: Vec<_> = sections
        .into_iter()
        .map(|id| (id, fate(both, id)))
        .collect();
    let mut changes = Vec::new();
    for run in fates.chunk_by(|a, b| (table_of(a.0), a.1) == (table_of(b.0), b.1)) {
        let ids: Vec<_> = run.iter().map(|&(id, _)| id).collect();
        match run[0].1 {
            Fate::Stays => {}
            Fate::Lost => {
                let change = whole_run(
                    &notes,
                    &ids,
                    ChangeKind::Removed,
                    "no longer",
                    &why_lost(new, ids[0]),
                );
                changes.push(notes.run(change, &ids));
            }
            Fate::Regained => {
                changes.push(notes.run(whole_run(&notes, &ids, ChangeKind::Added, "now", ""), &ids))
            }
            Fate::New => {
                for &id in &ids {
                    changes
                        .extend(addition(&notes, new, id).map(|change| notes.addition(change, id)));
                }
            }
        }
        // A section that no longer loads may still be played by a combo.
        for id in ids {
            for field in id.fields().iter().filter(|field| !field.is_for_combos()) {
                changes.extend(
                    field_change(&notes, both, id, field)
                        .map(|change| notes.field(change, id, field)),
                );
            }
            if let Some(number) = id.number_in(Table::Attack) {
                changes.extend(
                    steps_change(&notes, both, number).map(|change| notes.steps(change, number)),
                );
            }
        }
    }
    changes.extend(enemies::changes(both));
    changes
}

fn table_of(id: SectionId) -> Option<Table> {
    Table::ALL
        .into_iter()
        .find(|&table| id.number_in(table).is_some())
}

fn fate([old, new]: Versions, id: SectionId) -> Fate {
    match (old.loads(id), new.loads(id), id) {
        (true, false, _) => Fate::Lost,
        (false, true, SectionId::Numbered(table, number))
            if number >= old.end(table) && old.section(id).is_some() =>
        {
            Fate::Regained
        }
        (false, true, _) => Fate::New,
        _ => Fate::Stays,
    }
}

/// "attacks 80 to 88 no longer load".
fn whole_run(
    notes: &Notes,
    ids: &[SectionId],
    kind: ChangeKind,
    when: &str,
    reason: &str,
) -> Change {
    let (heading, text) = match *ids {
        [
            SectionId::Numbered(table, first),
            ..,
            SectionId::Numbered(_, last),
        ] => (
            table.title().into(),
            format!("{}s {first} to {last} {when} load{reason}", table.noun()),
        ),
        _ => (
            notes.group(ids[0]),
            format!("{} {when} loads{reason}", ids[0]),
        ),
    };
    Change::new(
        heading,
        kind,
        ids.iter().map(SectionId::to_string).collect(),
        text,
    )
}

/// Nothing for what was plainly deleted.
fn why_lost(new: &Combat, first: SectionId) -> String {
    let reason = match first {
        SectionId::Numbered(Table::Taunt, number) => Some(new.end(Table::Taunt))
            .filter(|&end| end <= number)
            .map(|end| format!("{MAX_TAUNTS} is {end}")),
        _ => table_of(first)
            .and_then(|table| new.cutoff(table))
            .map(|cutoff| cutoff.reason.replace('`', "")),
    };
    reason
        .map(|reason| format!(", because {reason}"))
        .unwrap_or_default()
}

fn addition(notes: &Notes, new: &Combat, id: SectionId) -> Option<Change> {
    let summary = describe::summary(new, new.section(id)?);
    let text = format!("{id} is new: {summary}");
    Some(Change::new(
        notes.group(id),
        ChangeKind::Added,
        vec![id.to_string()],
        text,
    ))
}

/// "attack04 damage 6 → 11, so combo attack09 14 → 19".
fn field_change(
    notes: &Notes,
    both @ [old, new]: Versions,
    id: SectionId,
    field: &Field,
) -> Option<Change> {
    if old.agrees_with(new, id, field) || !both.iter().all(|combat| combat.reads(id, field)) {
        return None;
    }
    let value = match field.value {
        ValueKind::Label => Shift::new(id, field.key, both.map(|combat| combat.label_of(id))),
        _ => Shift::new(
            id,
            field.key,
            both.map(|combat| combat.number(id, field.key)),
        ),
    };
    // A combo whose steps changed as well has a line of its own.
    let combos = id
        .number_in(Table::Attack)
        .map_or(&[][..], |number| new.combos_playing(number));
    let combos = combos
        .iter()
        .filter_map(|&combo| Some((combo, attacks(both, combo)?)));
    let combos: Vec<_> = combos
        .filter(|(_, [old, new])| steps(old) == steps(new))
        .collect();
    let mut effects = Vec::new();
    for (combo, attacks) in &combos {
        effects.extend(totals::changed_by(id, field.key, *combo, attacks));
    }

    let [before, after] = both.map(|combat| in_words(combat, id, field));
    let felt = effects.iter().filter(|total| totals::is_felt(total));
    let follows = short_list(felt.map(|total| format!("combo {} {total}", total.subject)));
    let text = with_consequence(format!("{id} {} {before} → {after}", field.key), &follows);
    Some(Change {
        effects,
        ..Change::of_values(notes.group(id), text, vec![value])
    })
}

/// "attack09 plays attack04 and attack08 → attack04 and attack07, so damage 14 → 12".
fn steps_change(notes: &Notes, both: Versions, number: i32) -> Option<Change> {
    let id = Table::Attack.id(number);
    let attacks = attacks(both, number).filter(|[old, new]| steps(old) != steps(new))?;
    let value = Shift::new(id, "steps", attacks.each_ref().map(steps));
    let [before, after] = attacks.each_ref().map(what_it_plays);
    let effects: Vec<_> = totals::changed(number, &attacks).collect();
    let felt = effects.iter().filter(|total| totals::is_felt(total));
    let follows = list(felt.map(|total| format!("{} {total}", total.field)));
    let text = with_consequence(format!("{id} plays {before} → {after}"), &follows);
    Some(Change {
        effects,
        ..Change::of_values(notes.group(id), text, vec![value])
    })
}

fn what_it_plays(attack: &Attack) -> String {
    if !attack.is_combo {
        "its own move".into()
    } else if attack.moves.is_empty() {
        "nothing".into()
    } else {
        list(attack.moves.iter().map(Move::id))
    }
}

fn with_consequence(text: String, follows: &str) -> String {
    if follows.is_empty() {
        text
    } else {
        format!("{text}, so {follows}")
    }
}

/// Nothing unless it is a combo.
fn steps(attack: &Attack) -> Option<Vec<i32>> {
    attack
        .is_combo
        .then(|| attack.moves.iter().map(|step| step.number).collect())
}

//! How NPCs change. One cause gives one line, however many NPCs it reaches.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::causes::{Changed, ChangedItems, Keys, causes};
use super::effects::{Effect, effects, first_in_words};
use super::headings::{NEVER_PLACED, NEW, NPC_GROUP, OTHER, verdict};
use super::patterns::{Part, take_patterns};
use super::tactics::{Renumbering, play_alike};
use super::versions::{Found, NEW_SIDE, OLD, Versions};
use super::wording::{Reader, differences_in_words, gone, known_names, script_name, shifts, so};
use crate::balance::{Change, ChangeKind};
use crate::daedalus::{DeclarationKind, Program};
use crate::gothic::features::tactic_tests::{lines_in_words, tests_that_differ};
use crate::gothic::npcs::Npc;
use crate::gothic::sheets::{Difference, full_name, npc_sheet, spawn_sheet};
use crate::ide::words::{count, short_list};
use crate::parallel;

/// The rows that placements.rs compares, since one NPC often takes another's place.
const PLACEMENT_FIELDS: [&str; 2] = ["placed", "placed_by"];
const SPELL_FIELDS: [&str; 2] = ["spells", "only_casts"];

/// What the NPCs of one line have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Shared {
    Causes(Keys),
    Words(String),
}

/// Adds the lines for NPCs. Gives, by the key of each of `items`, the NPCs that it changes.
pub fn compare(
    versions: &Versions,
    renumbering: &Renumbering,
    items: &ChangedItems,
    found: &mut Found,
) -> FxHashMap<SmolStr, Vec<Changed>> {
    let reassigned = &found.reassigned;
    let changed = parallel::map(&versions.npcs.both, |pair| Changed {
        differences: differences(versions, renumbering, reassigned, pair),
        pair: pair.clone(),
    });
    let changed = Vec::from_iter(changed.into_iter().filter(|it| !it.differences.is_empty()));
    let chooser = changed_chooser(versions);
    let (mut lines, mut positions) = (Vec::<(Shared, Vec<Changed>)>::new(), FxHashMap::default());
    let mut of_items = FxHashMap::<_, Vec<_>>::default();
    let (mut parts, mut from_items) = (Vec::new(), Vec::new());
    for (npc, causes) in causes(versions, &changed, items).into_iter().enumerate() {
        for (difference, causes) in changed[npc].differences.iter().cloned().zip(causes) {
            let is_from_item = causes.iter().any(|key| items.contains_key(key));
            let list = if is_from_item {
                &mut from_items
            } else {
                &mut parts
            };
            list.push(Part {
                npc,
                difference,
                causes,
            });
        }
    }
    let mut parts = take_patterns(versions, &changed, parts, found);
    parts.append(&mut from_items);
    parts.sort_by_key(|part| part.npc);
    for of_one in parts.chunk_by(|a, b| a.npc == b.npc) {
        for (keys, part) in by_cause(&changed[of_one[0].npc], of_one, &chooser) {
            if let Some(item) = keys.iter().find(|&key| items.contains_key(key)) {
                of_items.entry(item.clone()).or_default().push(part);
                continue;
            }
            let shared = if keys.is_empty() {
                name_own_body(versions, &part, found);
                Shared::Words(differences_in_words(&part.differences))
            } else {
                match keys == chooser {
                    true => found.named.extend(keys.iter().cloned()),
                    false => found.name_causes(&keys),
                }
                Shared::Causes(keys)
            };
            let position = *positions.entry(shared.clone()).or_insert(lines.len());
            if position == lines.len() {
                lines.push((shared, Vec::new()));
            }
            lines[position].1.push(part);
        }
    }
    let changes = lines
        .iter()
        .map(|(shared, npcs)| change(versions, shared, npcs));
    found.changes.extend(changes);
    added_and_removed(versions, found);
    of_items
}

fn differences(
    versions: &Versions,
    renumbering: &Renumbering,
    reassigned: &FxHashSet<SmolStr>,
    pair @ [old, new]: &[Arc<Npc>; 2],
) -> Vec<Difference> {
    let sheets = [OLD, NEW_SIDE].map(|side| npc_sheet(versions.fights[side], &pair[side]));
    let mut found = versions.differences(sheets.each_ref());
    found.retain(|difference| !PLACEMENT_FIELDS.contains(&&*difference.field));
    let Some(position) = found.iter().position(|it| it.field == "tactic") else {
        return found;
    };
    let ancestors = versions.content(NEW_SIDE).ancestors(new.id);
    let mut lineage = ancestors.into_iter().chain([new.id]);
    let projects = versions.fights.map(|fights| fights.project);
    match (old.tactic, new.tactic) {
        _ if lineage.any(|id| reassigned.contains(versions.key(NEW_SIDE, id))) => {
            found.remove(position);
        }
        (Ok(before), Ok(after)) if renumbering.follow(before) == after => {
            _ = found.remove(position)
        }
        (Ok(before), Ok(after)) => {
            let tests = tests_that_differ(&versions.tactic_tests, [before, after]);
            if !tests.is_empty() {
                let lines = lines_in_words(&tests);
                found[position].label =
                    format!("tactic (which the scripts test for on {lines})").into();
            } else if play_alike(projects, [before, after]) {
                found[position].label = "tactic (with the same moves)".into();
            }
        }
        _ => {}
    }
    found
}

/// The one function that has changed among those that pick spells, if there is just one.
fn changed_chooser(versions: &Versions) -> Keys {
    let choosers = versions.fights[NEW_SIDE].choosers().functions.clone();
    let is_function = |kind| kind == DeclarationKind::Function;
    let all = versions
        .content(NEW_SIDE)
        .with_all_used(choosers, is_function);
    let keys = all.into_iter().map(|id| versions.key(NEW_SIDE, id));
    let keys = Keys::from_iter(keys.filter(|key| versions.declarations.has(key)).cloned());
    if keys.len() == 1 { keys } else { Keys::new() }
}

/// Parts an NPC's differences by their causes.
fn by_cause(npc: &Changed, of_one: &[Part], chooser: &Keys) -> Vec<(Keys, Changed)> {
    let is_spell = |difference: &Difference| SPELL_FIELDS.contains(&&*difference.field);
    let has_only_other_spells = npc.differences.iter().all(is_spell);
    let mut parts: Vec<(Keys, Changed)> = Vec::new();
    for part in of_one {
        let (difference, mut keys) = (part.difference.clone(), part.causes.clone());
        if has_only_other_spells {
            keys.clone_from(chooser);
        }
        match parts.iter_mut().find(|(known, _)| *known == keys) {
            Some((_, part)) => part.differences.push(difference),
            None => {
                let (pair, differences) = (npc.pair.clone(), vec![difference]);
                parts.push((keys, Changed { pair, differences }));
            }
        }
    }
    parts
}

/// A line on its animations alone says nothing of what changed in its body.
fn name_own_body(versions: &Versions, npc: &Changed, found: &mut Found) {
    let (formulas, new) = (&versions.fights[NEW_SIDE].formulas, &npc.pair[NEW_SIDE]);
    let sheet = spawn_sheet(versions.content(NEW_SIDE), formulas, new);
    if npc
        .differences
        .iter()
        .any(|it| sheet.row(&it.field).is_some())
    {
        found.name(new.name.text());
    }
}

fn new_version(npc: &Changed) -> &Npc {
    &npc.pair[NEW_SIDE]
}

/// "Wolf: strength 30 → 77, so Wolf takes 2 → 1 hits to bring down PC_Hero".
fn change(versions: &Versions, shared: &Shared, npcs: &[Changed]) -> Change {
    let names = npcs.iter().map(|npc| script_name(new_version(npc)));
    let causes: Vec<_> = match shared {
        Shared::Causes(keys) => keys
            .iter()
            .map(|key| versions.declarations.spelling(key))
            .collect(),
        Shared::Words(_) => Vec::new(),
    };
    let who = match (&causes[..], npcs) {
        ([], [only]) => full_name(new_version(only).known_as(), script_name(new_version(only))),
        ([], _) => short_list(names.clone()),
        _ => format!("{}, for {}", short_list(&causes), short_list(names.clone())),
    };
    let placements = versions.fights[NEW_SIDE].placements();
    let (never_placed, met): (Vec<_>, Vec<_>) = npcs
        .iter()
        .partition(|npc| placements.is_never_placed(new_version(npc)));
    let (heroes, enemies): (Vec<_>, Vec<_>) =
        met.iter().partition(|npc| new_version(npc).is_player());
    let text = format!(
        "{who}: {}",
        what(
            versions,
            &[&met[..], &never_placed].concat(),
            Reader::Modder
        )
    );
    let subjects = causes.iter().copied().chain(names).map(String::from);
    let mut change = Change::new(
        NPC_GROUP.into(),
        ChangeKind::Changed,
        subjects.collect(),
        text,
    );
    for npc in npcs {
        change
            .values
            .extend(shifts(script_name(new_version(npc)), &npc.differences));
        change
            .effects
            .extend(effects(versions, npc).iter().map(Effect::shift));
    }
    let trends = |npcs: &[&Changed]| -> Vec<_> {
        let all = npcs.iter().flat_map(|npc| &npc.differences);
        all.map(|difference| difference.trend).collect()
    };
    // What makes the hero stronger makes the game easier.
    let for_hero = verdict(trends(&heroes).into_iter().map(|trend| trend.reverse()));
    let notes = [
        (verdict(trends(&enemies)), enemies),
        (for_hero, heroes),
        (NEVER_PLACED, never_placed),
    ];
    for (heading, npcs) in notes.into_iter().filter(|(_, npcs)| !npcs.is_empty()) {
        let who = match new_version(npcs[0]).is_player() {
            true => "The hero".into(),
            false => known_names(npcs.iter().map(|npc| new_version(npc))),
        };
        let what = match heading {
            NEVER_PLACED => differences_in_words(npcs.iter().flat_map(|npc| &npc.differences)),
            _ => what(versions, &npcs, Reader::Player),
        };
        change = change.noted(heading, format!("{who}: {what}"));
    }
    change
}

fn what(versions: &Versions, npcs: &[&Changed], reader: Reader) -> String {
    let effects = first_in_words(versions, npcs.iter().copied(), reader);
    differences_in_words(npcs.iter().flat_map(|npc| &npc.differences)) + &so(effects)
}

fn added_and_removed(versions: &Versions, found: &mut Found) {
    for npc in &versions.npcs.added {
        if versions.is_absent(OLD, &npc.name) {
            found.name(npc.name.text());
            found.changes.push(addition(versions, npc));
        }
    }
    let removed = versions.npcs.removed.iter().map(Arc::as_ref);
    let removed = Vec::from_iter(removed.filter(|npc| versions.is_absent(NEW_SIDE, &npc.name)));
    if removed.is_empty() {
        return;
    }
    let names: Vec<_> = removed
        .iter()
        .map(|npc| script_name(npc).to_owned())
        .collect();
    names.iter().for_each(|name| found.name(name));
    let change = Change::new(
        NPC_GROUP.into(),
        ChangeKind::Removed,
        names.clone(),
        gone(&names),
    );
    let note = format!("Removed: {}", known_names(removed));
    found.changes.push(change.noted(OTHER, note));
}

fn addition(versions: &Versions, npc: &Npc) -> Change {
    let fights = versions.fights[NEW_SIDE];
    let sheet = spawn_sheet(versions.content(NEW_SIDE), &fights.formulas, npc);
    let [level, hitpoints, strength, tactic] =
        ["level", "hitpoints", "strength", "tactic"].map(|field| sheet.words(field));
    let values = format!("level {level}, hit points {hitpoints}, strength {strength}");
    let placed = match fights.placements().of(npc).len() {
        0 if fights.placements().is_never_placed(npc) => ", never placed".into(),
        0 => String::new(),
        times => format!(", placed {}", count(times, "time")),
    };
    let text = format!(
        "{} is new: {values}, tactic {tactic}{placed}",
        sheet.full_name()
    );
    let subjects = vec![script_name(npc).into()];
    Change::new(NPC_GROUP.into(), ChangeKind::Added, subjects, text)
        .noted(NEW, format!("{}: {values}{placed}", npc.known_as()))
}

//! Compares two projects, and says what it couldn't.

use std::sync::Arc;

use super::declarations::{ChangedDeclarations, are_same_tokens};
use super::gear::{self, Items};
use super::headings::rank;
use super::hidden::hidden_statements;
use super::reassignments::reassignments;
use super::tactics::{self, Projects, Renumbering};
use super::versions::{Found, NEW_SIDE, OLD, Paired, Versions};
use super::{compiling, damage, npcs, placements};
use crate::balance::Comparison;
use crate::daedalus::{Constants, DeclarationKind, Id, Program, code_tokens};
use crate::gothic::Project;
use crate::gothic::content::Content;
use crate::gothic::features::tactic_tests::all_tactic_tests;
use crate::gothic::fights::{Fighter, Fights};
use crate::gothic::npcs::Npc;
use crate::gothic::sheets::{differences, spawn_sheet};
use crate::ide::words::short_list;
use crate::parallel;

/// Hits are counted against `opponent`, who is of the new project, or else against the one that its settings name.
pub fn compare(fights @ [old, new]: [&Fights; 2], opponent: Option<Fighter>) -> Comparison {
    let projects = [old.project, new.project];
    let renumbering = Renumbering::between(projects);
    let mut comparison = Comparison::default();
    compare_tactics(fights, &renumbering, &mut comparison);
    match projects.map(|project| project.content.is_empty()) {
        [false, false] => compare_content(fights, opponent, &renumbering, &mut comparison),
        [true, true] => {}
        _ => {
            let note = "Only one of the two has content scripts, so items, spells and NPCs are not compared.";
            comparison.leave_out(note.into());
        }
    }
    compiling::compare(old.project, new.project, &mut comparison);
    // Such as a damaged archive in the game of one side.
    comparison.is_partial |= old.project.origins.has_damaged || new.project.origins.has_damaged;
    for change in &mut comparison.changes {
        for note in &mut change.notes {
            note.rank = rank(&note.heading);
        }
    }
    comparison
}

fn compare_tactics(
    [old, new]: [&Fights; 2],
    renumbering: &Renumbering,
    comparison: &mut Comparison,
) {
    let projects = [old.project, new.project];
    // Tactics that one side doesn't know of would all seem to be new, or gone.
    if old.project.knows_all_tactics() != new.project.knows_all_tactics() {
        let note = "The moves of one of the two are unknown, so tactics are not compared.";
        comparison.leave_out(note.into());
        return;
    }
    comparison.has_tactics = true;
    comparison.changes = tactics::changes(projects, renumbering, new.placements());
    let unknown = tactics::incomparable(projects);
    if unknown.is_empty() {
        return;
    }
    let names = short_list(&unknown);
    let note = format!("The moves of {names} are unknown in both, and not compared.");
    comparison.leave_out(note);
    for lookup in unknown {
        let tokens = |project: &'_ Project| {
            let instance = project.find(lookup)?;
            let (file, span) = (project.file(instance), project.declaration(instance).span);
            Some((file.clone(), span, project.name(instance)))
        };
        if let [Some((old, before, _)), Some((new, after, name))] = projects.map(tokens)
            && !are_same_tokens(
                code_tokens(old.text(), before),
                code_tokens(new.text(), after),
            )
        {
            comparison.not_compared.push(name.text().into());
        }
    }
}

fn compare_content(
    fights @ [old, new]: [&Fights; 2],
    opponent: Option<Fighter>,
    renumbering: &Renumbering,
    comparison: &mut Comparison,
) {
    let projects = [old.project, new.project];
    let contents = projects.map(|project| &*project.content);
    let gaps = contents.map(|content| content.gaps());
    let opponent = opponent.or_else(|| {
        new.opponent().unwrap_or_else(|problem| {
            comparison.notes.push(problem);
            None
        })
    });
    let (npcs, declarations) = parallel::join(
        || fights.map(Fights::npcs),
        || ChangedDeclarations::between(contents),
    );
    let versions = Versions {
        fights,
        npcs: Paired::new(npcs, |npc| &npc.name),
        opponents: opponent
            .as_ref()
            .map(|it| [unchanged(fights, it), it.npc.clone()]),
        declarations,
        tactic_tests: contents.map(all_tactic_tests),
        lacks_scripts: [
            gaps[OLD].goes_beyond(gaps[NEW_SIDE]),
            gaps[NEW_SIDE].goes_beyond(gaps[OLD]),
        ],
    };
    let mut found = Found::default();
    reassignments(&versions, renumbering, &mut found);
    let items = Items::compare(&versions);
    let changed_by_items = npcs::compare(&versions, renumbering, &items.changed(), &mut found);
    let first_of_gear = found.changes.len();
    items.add_changes(&versions, &changed_by_items, &mut found);
    gear::compare_spells(&versions, &mut found);
    found.changes[first_of_gear..].sort_by_key(|change| rank(&change.group));
    placements::compare(&versions, &mut found);
    damage::compare(&versions, &mut found);

    let is_named = |key: &str| {
        let is_told_in_full = found.named.contains(key) && !hides_a_change(&versions, &found, key);
        is_told_in_full || follows_its_tactic(projects, renumbering, key)
    };
    comparison.has_content = true;
    comparison
        .not_compared
        .extend(versions.declarations.others(is_named));
    let models = new.project.models.changed_since(&old.project.models);
    comparison.not_compared.extend(models);
    comparison.changes.append(&mut found.changes);
    comparison.is_partial |=
        versions.lacks_scripts.contains(&true) || gaps.iter().any(|it| it.has_unreadable());
    comparison.notes.extend(notes(fights));
    // How to describe a hero is no part of release notes.
    let hero = opponent.filter(|opponent| opponent.hero.is_some());
    comparison
        .notes
        .extend(hero.into_iter().flat_map(|hero| hero.notes));
}

/// Whether a body that a change stands for also differs in something that no sheet shows.
fn hides_a_change(versions: &Versions, found: &Found, key: &str) -> bool {
    let (old, new) = (versions.content(OLD), versions.content(NEW_SIDE));
    let (Some(before), Some(after)) = (old.find(key), new.find(key)) else {
        return false;
    };
    let is_run_for_sheets = new.declaration(after).kind.has_parent() || found.helpers.contains(key);
    // A compiled body has numbers for its constants, so its words never match a script's.
    let is_compiled = |content: &Content, id: Id| content.tree(id.script).file.is_compiled;
    is_run_for_sheets
        && new.declaration(after).kind != DeclarationKind::Constant
        && is_compiled(old, before) == is_compiled(new, after)
        && hidden_statements(old, before) != hidden_statements(new, after)
}

/// The opponent for the old side. If he has changed, the new one stands in, so that an effect is the NPC's own doing.
fn unchanged([old, new]: [&Fights; 2], opponent: &Fighter) -> Arc<Npc> {
    let then = earlier(old, opponent);
    if Arc::ptr_eq(&then, &opponent.npc) {
        return then;
    }
    let sheet = |fights: &Fights, npc| spawn_sheet(&*fights.project.content, &fights.formulas, npc);
    match differences(&sheet(old, &then), &sheet(new, &opponent.npc)).is_empty() {
        true => then,
        false => opponent.npc.clone(),
    }
}

/// The opponent as the old project has him. One that is new stands in for himself.
fn earlier(old: &Fights, opponent: &Fighter) -> Arc<Npc> {
    let Some(hero) = &opponent.hero else {
        let npc = old.project.content.npc(opponent.npc.name.text());
        return npc.unwrap_or_else(|| opponent.npc.clone());
    };
    let then = old.hero(hero).npc;
    let lacks_items = then.owned.len() < opponent.npc.owned.len();
    if lacks_items {
        opponent.npc.clone()
    } else {
        then
    }
}

/// Whether a name is that of a constant which has the new number of a renumbered tactic.
fn follows_its_tactic(projects: Projects, renumbering: &Renumbering, key: &str) -> bool {
    if !projects[NEW_SIDE].content.is_tactic_constant(key) {
        return false;
    }
    let numbers = projects.map(|project| Constants::new(&*project.content).number(key));
    matches!(numbers, [Some(old), Some(new)] if old != new && renumbering.follow(old) == new)
}

/// Each once, and with its side if the other lacks it.
fn notes(fights: [&Fights; 2]) -> Vec<String> {
    let [old, new] = fights.map(|fights| {
        let project = fights.project;
        [
            project.content.gaps().notes(),
            project.origins.notes.clone(),
        ]
        .concat()
    });
    let own_damage = fights[NEW_SIDE].own_damage_note();
    let mut notes = Vec::from_iter(own_damage.or_else(|| {
        let note = fights[OLD].own_damage_note()?;
        Some(format!("In the old version: {note}"))
    }));
    for note in &new {
        let side = if old.contains(note) {
            ""
        } else {
            "In the new version: "
        };
        notes.push(format!("{side}{note}"));
    }
    let only_old = old.iter().filter(|note| !new.contains(note));
    notes.extend(only_old.map(|note| format!("In the old version: {note}")));
    notes
}

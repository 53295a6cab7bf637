//! `diff`: what changes in a fight between two projects, or between the two engines.

mod engines;
mod facts;
mod npcs;
mod tactics;

use std::cmp::Ordering;

pub use self::engines::engine_changes;
use self::tactics::Renumbering;
pub use self::tactics::incomparable;
use crate::balance::Change;
use crate::gothic::Project;
use crate::gothic::npcs::Npc;
use crate::ide::words::short_list;

/// The old project and the new one.
type Versions<'a> = [&'a Project; 2];

/// The headings of release notes.
const HARDER: &str = "Harder";
const EASIER: &str = "Easier";
const NEW: &str = "New";
const OTHER: &str = "Other changes";
const UNNOTICED: &str = "Changes that players won't notice";
const HEADING_ORDER: [&str; 5] = [HARDER, EASIER, NEW, OTHER, UNNOTICED];

pub fn changes(old: &Project, new: &Project) -> Vec<Change> {
    let both = [old, new];
    let renumbering = Renumbering::between(both);
    let mut changes = Vec::new();
    // Tactics that one side doesn't know of would all seem to be new, or gone.
    if old.knows_all_tactics() == new.knows_all_tactics() {
        changes = tactics::changes(both, &renumbering);
    }
    if !old.content.is_empty() && !new.content.is_empty() {
        changes.extend(npcs::changes(both, &renumbering));
    }
    for note in changes.iter_mut().filter_map(|change| change.note.as_mut()) {
        note.rank = HEADING_ORDER
            .iter()
            .take_while(|&&heading| heading != note.heading)
            .count();
    }
    changes
}

/// `trends` say for each part of a change whether it makes a fight harder, which is `Greater`.
fn heading(trends: impl IntoIterator<Item = Ordering>) -> &'static str {
    let trends: Vec<_> = trends.into_iter().collect();
    match (
        trends.contains(&Ordering::Greater),
        trends.contains(&Ordering::Less),
    ) {
        (true, false) => HARDER,
        (false, true) => EASIER,
        _ => OTHER,
    }
}

/// The names that players see, each once.
fn known_names<'a>(npcs: impl IntoIterator<Item = &'a Npc>) -> String {
    let mut seen = rustc_hash::FxHashSet::default();
    short_list(
        npcs.into_iter()
            .map(Npc::known_as)
            .filter(|name| seen.insert(*name)),
    )
}

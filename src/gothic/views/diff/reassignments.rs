//! NPCs and prototypes whose `fight_tactic` line now gives another tactic.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::headings::{NPC_GROUP, OTHER, UNNOTICED};
use super::tactics::{Renumbering, play_alike};
use super::versions::{Found, NEW_SIDE, OLD, Versions};
use crate::balance::{Change, ChangeKind, Shift};
use crate::daedalus::{Constants, key_of};
use crate::gothic::features::describe;
use crate::gothic::features::tactic_tests::{lines_in_words, tests_that_differ};
use crate::gothic::npcs::Npc;
use crate::ide::words::short_list;

/// The NPCs and prototypes whose own body sets a tactic in both projects, and now sets another.
/// Those that get it from one changed constant share a line.
pub(super) fn reassignments(versions: &Versions, renumbering: &Renumbering, found: &mut Found) {
    let both @ [_, new] = versions.fights.map(|fights| fights.project);
    let [old_users, new_users] = both.map(|project| {
        let mut users = BTreeMap::<_, (&str, BTreeSet<i32>)>::new();
        for &tactic in project.content.tactics().keys() {
            for name in project.content.users(tactic) {
                let (_, tactics) = users
                    .entry(name.to_uppercase())
                    .or_insert((name, BTreeSet::new()));
                tactics.insert(tactic);
            }
        }
        users
    });
    let pairs = versions.npcs.both.iter();
    let npcs =
        FxHashMap::from_iter(pairs.map(|pair| (versions.key(OLD, pair[OLD].id).as_str(), pair)));
    let mut tests_by_numbers = FxHashMap::default();
    let mut lines: Vec<Reassignment> = Vec::new();
    for (key, (name, after)) in &new_users {
        let Some((_, before)) = old_users.get(key) else {
            continue;
        };
        let followed: BTreeSet<_> = before
            .iter()
            .map(|&number| renumbering.follow(number))
            .collect();
        if followed == *after {
            continue;
        }
        // A prototype isn't among the NPCs, and is run by itself.
        let pair = match npcs.get(key.as_str()) {
            Some(pair) => (*pair).clone().map(Some),
            None => both.map(|project| project.content.npc(name)),
        };
        // A later call may overrule the line, and then only the tactic at spawn counts.
        let is_overruled = |(npc, tactics): (&Option<Arc<Npc>>, &BTreeSet<i32>)| {
            let tactic = npc.as_ref().and_then(|npc| npc.tactic.ok());
            tactic.is_some_and(|tactic| !tactics.contains(&tactic))
        };
        if pair.iter().zip([before, after]).any(is_overruled) {
            continue;
        }
        let numbers = [before, after].map(|numbers| Vec::from_iter(numbers.iter().copied()));
        let (is_alike, tests) = match numbers.each_ref().map(Vec::as_slice) {
            [&[old], &[new]] => {
                let find = || tests_that_differ(&versions.tactic_tests, [old, new]);
                let tests = tests_by_numbers.entry([old, new]).or_insert_with(find);
                (play_alike(both, [old, new]), tests.clone())
            }
            _ => (false, Vec::new()),
        };
        let what = if before == after {
            let (now, went_to) = (short_list(after), short_list(followed));
            (
                "still ",
                format!("tactic {now}, whose moves went to {went_to}"),
            )
        } else {
            let alike = if is_alike {
                ", which has the same moves"
            } else {
                ""
            };
            let (old, new) = (short_list(before), short_list(after));
            let mut words = format!("tactic {old} → {new}{alike}");
            if !tests.is_empty() {
                let lines = lines_in_words(&tests);
                words += &format!(
                    "; the scripts test for the tactic on {lines}, so more than the moves may change"
                );
            }
            ("", words)
        };
        let is_cause = |constant: &&str| {
            let key = key_of(constant);
            let old_number = || Constants::new(versions.content(OLD)).number(&key);
            versions.declarations.has(&key) && old_number().is_some_and(|it| before.contains(&it))
        };
        let mut constants = after.iter().flat_map(|&number| new.content.names(number));
        let constant = constants
            .find(is_cause)
            .filter(|_| !versions.declarations.has(key));
        let shift = Shift::new(name, "tactics", numbers);
        let shown = pair[NEW_SIDE]
            .as_deref()
            .map_or(*name, Npc::known_as)
            .to_owned();
        let is_shared = |line: &&mut Reassignment| {
            constant.is_some() && (line.constant, &line.what) == (constant, &what)
        };
        match lines.iter_mut().find(is_shared) {
            Some(line) => {
                line.shifts.push(shift);
                line.shown.push(shown);
            }
            None => lines.push(Reassignment {
                constant,
                what,
                styles: short_list(after.iter().map(|&number| describe::nickname(new, number))),
                is_alike: is_alike && tests.is_empty(),
                shifts: vec![shift],
                shown: vec![shown],
            }),
        }
    }
    for line in lines {
        found.name(line.constant.unwrap_or(&line.shifts[0].subject));
        found
            .reassigned
            .extend(line.shifts.iter().map(|shift| key_of(&shift.subject)));
        found.changes.push(line.change());
    }
}

struct Reassignment<'a> {
    constant: Option<&'a str>,
    /// The words before the verb, and those after it.
    what: (&'static str, String),
    styles: String,
    is_alike: bool,
    shifts: Vec<Shift>,
    /// The names that players see.
    shown: Vec<String>,
}

impl Reassignment<'_> {
    fn change(self) -> Change {
        let names = Vec::from_iter(self.shifts.iter().map(|shift| shift.subject.clone()));
        let shown = short_list(&self.shown);
        let ending = if names.len() == 1 { "s" } else { "" };
        let cause = self.constant.map(|name| format!(" (from {name})"));
        let (before, after) = self.what;
        let text = format!(
            "{} {before}use{ending} {after}{}",
            short_list(&names),
            cause.unwrap_or_default()
        );
        let note = format!("{shown} now fight{ending} in the style \"{}\"", self.styles);
        let mut change = Change::new(NPC_GROUP.into(), ChangeKind::Changed, names, text);
        change.values = self.shifts;
        change.noted(if self.is_alike { UNNOTICED } else { OTHER }, note)
    }
}

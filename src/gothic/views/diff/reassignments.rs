//! NPCs and prototypes whose `fight_tactic` line now gives another tactic.

use std::collections::{BTreeMap, BTreeSet};

use super::headings::{NPC_GROUP, OTHER, UNNOTICED};
use super::tactics::{Renumbering, play_alike};
use super::versions::{Found, OLD, Versions};
use crate::balance::{Change, ChangeKind, Shift};
use crate::daedalus::{Constants, Name};
use crate::gothic::Project;
use crate::gothic::features::describe;
use crate::gothic::features::tactic_tests::{lines_in_words, tests_that_differ};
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
    let mut lines: Vec<Reassignment> = Vec::new();
    for (key, (name, after)) in &new_users {
        let Some((_, before)) = old_users.get(key) else {
            continue;
        };
        // A later call may overrule the line, and then only the tactic at spawn counts.
        let is_overruled = |(project, tactics): (&Project, &BTreeSet<i32>)| {
            project
                .content
                .npc(name)
                .and_then(|npc| npc.tactic.ok())
                .is_some_and(|tactic| !tactics.contains(&tactic))
        };
        if both.into_iter().zip([before, after]).any(is_overruled) {
            continue;
        }
        let followed: BTreeSet<_> = before
            .iter()
            .map(|&number| renumbering.follow(number))
            .collect();
        if followed == *after {
            continue;
        }
        let numbers = [before, after].map(|numbers| Vec::from_iter(numbers.iter().copied()));
        let (is_alike, tests) = match numbers.each_ref().map(Vec::as_slice) {
            [&[old], &[new]] => (
                play_alike(both, [old, new]),
                tests_that_differ(both.map(|project| &*project.content), [old, new]),
            ),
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
            let key = Name::key(constant);
            let old_number = || Constants::new(versions.content(OLD)).number(&key);
            versions.declarations.has(&key) && old_number().is_some_and(|it| before.contains(&it))
        };
        let mut constants = after.iter().flat_map(|&number| new.content.names(number));
        let constant = constants
            .find(is_cause)
            .filter(|_| !versions.declarations.has(key));
        let shift = Shift::new(name, "tactics", numbers);
        let is_shared = |line: &&mut Reassignment| {
            constant.is_some() && (line.constant, &line.what) == (constant, &what)
        };
        match lines.iter_mut().find(is_shared) {
            Some(line) => line.shifts.push(shift),
            None => lines.push(Reassignment {
                constant,
                what,
                styles: short_list(after.iter().map(|&number| describe::nickname(new, number))),
                is_alike: is_alike && tests.is_empty(),
                shifts: vec![shift],
            }),
        }
    }
    for line in lines {
        found.name(line.constant.unwrap_or(&line.shifts[0].subject));
        found
            .reassigned
            .extend(line.shifts.iter().map(|shift| Name::key(&shift.subject)));
        found.changes.push(line.change(new));
    }
}

struct Reassignment<'a> {
    constant: Option<&'a str>,
    /// The words before the verb, and those after it.
    what: (&'static str, String),
    styles: String,
    is_alike: bool,
    shifts: Vec<Shift>,
}

impl Reassignment<'_> {
    fn change(self, new: &Project) -> Change {
        let names = Vec::from_iter(self.shifts.iter().map(|shift| shift.subject.clone()));
        let shown = short_list(names.iter().map(|name| match new.content.npc(name) {
            Some(npc) => npc.known_as().to_owned(),
            None => name.clone(),
        }));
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

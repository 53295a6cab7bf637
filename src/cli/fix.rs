//! Applies fixes in memory, until nothing is left to fix.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Console;
use super::changes::Changes;
use super::select::Selection;
use crate::db::{Change, Snapshot, Workspace};
use crate::edit::{self, FileChange};
use crate::ide::{Finding, Fix, Refusal, Safety};
use crate::limits::{FIX_PASSES, FIXES_PER_FILE};
use crate::project::Options;
use crate::text::{Edit, PathKey, Span};

/// The fixed texts stay as buffers of `workspace`. Also gives the number of fixes.
pub fn fix_in_memory(
    workspace: &mut Workspace,
    selection: &mut Selection,
    boldest: Safety,
    console: &mut Console,
) -> (Changes, usize) {
    let usual = workspace.snapshot().options::<Options>().clone();
    let findings_limit = Some(FIXES_PER_FILE);
    workspace.apply([Change::Options(Arc::new(Options {
        findings_limit,
        ..usual.clone()
    }))]);
    let (mut changes, mut total, mut refusals) = (Changes::default(), 0, BTreeSet::new());
    for pass in 0..=FIX_PASSES {
        let snapshot = workspace.snapshot();
        selection.update(&snapshot);
        let findings = selection.findings(&snapshot);
        let (files, fixes) = one_pass(&snapshot, selection, &findings, boldest, &mut refusals);
        if fixes == 0 {
            break;
        }
        if pass == FIX_PASSES {
            console.note(format_args!("note: each fix led to another one, {FIX_PASSES} times over. Run it again for the rest."));
            break;
        }
        total += fixes;
        workspace.apply(files.iter().map(|change| Change::Open {
            path: change.file.path.clone(),
            version: 0,
            text: changes.add(change),
        }));
    }
    for refusal in refusals {
        console.note(format_args!("warning: not fixed: {refusal}"));
    }
    workspace.apply([Change::Options(Arc::new(usual))]);
    (changes, total)
}

/// The fixes that can be applied together, and their number.
fn one_pass(
    snapshot: &Snapshot,
    selection: &Selection,
    findings: &[Finding],
    boldest: Safety,
    refusals: &mut BTreeSet<Refusal>,
) -> (Vec<FileChange>, usize) {
    let is_wanted = |fix: &&Fix| fix.safety <= boldest && !fix.edits.is_empty();
    let mut fixes: Vec<_> = findings
        .iter()
        .filter_map(|finding| finding.fixes.iter().find(is_wanted))
        .collect();
    loop {
        let mut pass = Pass::default();
        let accepted = fixes.iter().filter(|fix| pass.accept(fix)).count();
        let (mut files, mut refused) = (Vec::new(), FxHashSet::default());
        for (&key, edits) in &pass.edits {
            let edits: Vec<_> = edits.values().flatten().map(|&edit| edit.clone()).collect();
            match edit::admit(snapshot, &edits, |key| selection.names(key)) {
                Ok(changes) => files.extend(changes),
                Err(refusal) => {
                    refusals.insert(refusal);
                    refused.insert(key);
                }
            }
        }
        if refused.is_empty() {
            return (files, accepted);
        }
        // A fix is made whole or not at all.
        fixes.retain(|fix| {
            !fix.edits
                .iter()
                .any(|edit| refused.contains(&edit.place.file.key))
        });
    }
}

/// Edits that don't collide.
#[derive(Default)]
struct Pass<'a> {
    /// By file and by where they start.
    edits: BTreeMap<&'a PathKey, BTreeMap<usize, Vec<&'a Edit>>>,
    new_names: FxHashSet<&'a str>,
}

impl<'a> Pass<'a> {
    /// A fix that collides with an earlier one waits for the next pass.
    fn accept(&mut self, fix: &'a Fix) -> bool {
        if fix
            .new_names
            .iter()
            .any(|name| self.new_names.contains(name.as_str()))
        {
            return false;
        }
        let may_queue_up = !fix.new_names.is_empty();
        if fix
            .edits
            .iter()
            .any(|edit| self.collides(edit, may_queue_up))
        {
            return false;
        }
        self.new_names
            .extend(fix.new_names.iter().map(String::as_str));
        for edit in &fix.edits {
            let in_file = self.edits.entry(&edit.place.file.key).or_default();
            in_file.entry(edit.place.span.start).or_default().push(edit);
        }
        true
    }

    fn collides(&self, edit: &Edit, may_queue_up: bool) -> bool {
        let span = edit.place.span;
        let Some(taken) = self.edits.get(&edit.place.file.key) else {
            return false;
        };
        let collides_with = |other: Span| {
            if span.is_empty() && other == span {
                !may_queue_up
            } else if span.is_empty() || other.is_empty() {
                other.end >= span.start
            } else {
                other.end > span.start && other.start < span.end
            }
        };
        let mut nearest = taken.range(..=span.end).rev().take(2);
        nearest.any(|(_, edits)| {
            edits
                .last()
                .is_some_and(|other| collides_with(other.place.span))
        })
    }
}

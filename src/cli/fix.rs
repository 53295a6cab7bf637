//! Applies edits in memory, then writes them or shows them as a diff.

use std::collections::BTreeMap;
use std::sync::Arc;

use similar::{Algorithm, TextDiff};

use super::Console;
use super::select::Selection;
use crate::ide::{Fix, Safety};
use crate::limits::FIXES_PER_FILE;
use crate::text::{Edit, PathKey, Source, apply_edits};
use crate::workspace::{Workspace, rewrite};

/// One fix can uncover the next.
const MOST_PASSES: usize = 32;

/// Each changed file: as it is on disk, and as it should be.
#[derive(Default)]
pub struct Changes(BTreeMap<PathKey, (Arc<Source>, Arc<Source>)>);

impl Changes {
    /// `edits` are in `file`, which is this file's latest text.
    pub fn apply<'a>(
        &mut self,
        file: &Arc<Source>,
        edits: impl IntoIterator<Item = &'a Edit>,
    ) -> Arc<Source> {
        let new = Source::new(&file.path, apply_edits(file.text(), edits));
        self.0
            .entry(file.key.clone())
            .or_insert_with(|| (file.clone(), new.clone()))
            .1 = new.clone();
        new
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn files(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.0.values().map(|(old, _)| old)
    }

    /// Gives how many were written. The workspace goes back to the disk for the others.
    pub fn write(&self, workspace: &Workspace, console: &mut Console) -> usize {
        let written = self.0.values().filter(|(old, new)| {
            let result = rewrite(old, new.text(), workspace.settings(&old.path).encoding);
            if let Err(reason) = &result {
                console.error(format_args!("{} {reason}", console.name(&old.path)));
                workspace.drop_buffer(&old.key);
            }
            result.is_ok()
        });
        written.count()
    }

    pub fn print_diff(&self, console: &mut Console) {
        for (old, new) in self.0.values() {
            let name = console.name(&old.path);
            // Patience anchors on headers and names, so it stays linear. Past the deadline the diff is only longer.
            let diff = TextDiff::configure()
                .algorithm(Algorithm::Patience)
                .timeout(std::time::Duration::from_secs(1))
                .diff_lines(old.text(), new.text());
            console.print(diff.unified_diff().header(&name, &name));
        }
    }
}

/// Fixes until nothing is left to fix, in buffers of `workspace`. Also gives the number of fixes.
pub fn fix_in_memory(
    workspace: &mut Workspace,
    selection: &Selection,
    boldest: Safety,
) -> (Changes, usize) {
    workspace.limit_findings(Some(FIXES_PER_FILE));
    let (mut changes, mut total) = (Changes::default(), 0);
    for _ in 0..MOST_PASSES {
        let findings = selection.findings(workspace);
        let fixes = findings.iter().filter_map(|finding| {
            finding
                .fixes
                .iter()
                .find(|fix| fix.safety <= boldest && !fix.edits.is_empty())
        });
        let mut pass = Pass::default();
        total += fixes.filter(|fix| pass.accept(fix)).count();
        if pass.0.is_empty() {
            break;
        }
        for edits in pass.0.values() {
            let edits = || edits.values().flatten().copied();
            edits()
                .take(1)
                .for_each(|first| workspace.set_buffer(changes.apply(&first.place.file, edits())));
        }
    }
    workspace.limit_findings(None);
    (changes, total)
}

/// Edits that don't collide, by file and by where they start.
#[derive(Default)]
struct Pass<'a>(BTreeMap<&'a PathKey, BTreeMap<usize, Vec<&'a Edit>>>);

impl<'a> Pass<'a> {
    /// A fix that collides with an earlier one waits for the next pass.
    fn accept(&mut self, fix: &'a Fix) -> bool {
        let collides = |edit: &Edit| {
            let (span, taken) = (edit.place.span, self.0.get(&edit.place.file.key));
            let mut nearest = taken
                .into_iter()
                .flat_map(|taken| taken.range(..=span.end).rev().take(2))
                .flat_map(|(_, edits)| edits);
            nearest.any(|other| match other.place.span {
                other if other.is_empty() || span.is_empty() => other.end >= span.start,
                other => other.end > span.start && other.start < span.end,
            })
        };
        if fix.edits.iter().any(collides) {
            return false;
        }
        for edit in &fix.edits {
            self.0
                .entry(&edit.place.file.key)
                .or_default()
                .entry(edit.place.span.start)
                .or_default()
                .push(edit);
        }
        true
    }
}

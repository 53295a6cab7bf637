//! `--since`: the mod as a git revision has it, and the findings that are new since then.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Console;
use super::one_unit::one_unit;
use super::reading::Reading;
use super::select::Selection;
use crate::db::Snapshot;
use crate::ide::{Finding, Symbol};
use crate::project::{self, Unit};
use crate::text::PathKey;
use crate::vfs::Revision;

pub struct Past {
    snapshot: Snapshot,
    revision: Arc<Revision>,
}

/// `paths` are as the user gave them.
pub fn snapshot_at(
    name: &str,
    paths: &[PathBuf],
    reading: &Reading,
    console: &Console,
) -> Result<Past, String> {
    let paths: Vec<_> = paths.iter().map(|path| console.absolute(path)).collect();
    let revision = Arc::new(project::open_revision(name, &paths, &console.folder)?);
    let snapshot = project::workspace_over(revision.clone(), reading.options(console)).snapshot();
    Ok(Past { snapshot, revision })
}

/// With the path that it had then.
pub fn unit_at(
    name: &str,
    path: &Path,
    reading: &Reading,
    console: &Console,
) -> Result<(Arc<Unit>, PathBuf), String> {
    let then = snapshot_at(name, &[path.into()], reading, console)?;
    // Its notes would only be about mistakes of the past.
    let unit = one_unit(
        &then.snapshot,
        &then.revision.former_paths[0],
        &mut Console::new(),
    );
    then.revision.check_complete()?;
    let unit = unit.map_err(|reason| format!("in {name}, {reason}"))?;
    Ok((unit, then.revision.former_paths[0].clone()))
}

/// What tells one mistake from another, wherever its line has moved to.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    rule: &'static str,
    /// The section or declaration around it.
    around: String,
    message: String,
    file: Option<PathKey>,
}

impl Identity {
    /// Also survives a file's new name, and other counts or line numbers in the message.
    fn loosely(&self) -> Self {
        Self {
            message: without_counts(&self.message),
            file: None,
            ..self.clone()
        }
    }
}

/// Digits in a name, or in anything that is quoted from the file, are no count.
fn without_counts(message: &str) -> String {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut kept = String::new();
    for (index, part) in message.split('`').enumerate() {
        for piece in part.split_inclusive(|c| !is_in_word(c)) {
            let word = piece.trim_end_matches(|c| !is_in_word(c));
            let is_count = index % 2 == 0 && word.bytes().all(|byte| byte.is_ascii_digit());
            kept += if is_count {
                &piece[word.len()..]
            } else {
                piece
            };
        }
    }
    kept
}

/// Each of the old findings accounts for one of the present ones.
pub fn new_findings(
    then: &Past,
    now: &Snapshot,
    findings: Vec<Finding>,
) -> Result<Vec<Finding>, String> {
    let Past { snapshot, revision } = then;
    // A path that didn't exist then has no old findings, and that is no error.
    let selection =
        Selection::new(snapshot, &revision.former_paths, &mut Console::new()).unwrap_or_default();
    let mut old = identities(snapshot, &selection.findings(snapshot));
    revision.check_complete()?;
    let mut new: Vec<_> = identities(now, &findings)
        .into_iter()
        .zip(findings)
        .collect();
    for simplify in [Identity::clone, Identity::loosely] {
        let mut unmatched = FxHashMap::<_, Vec<_>>::default();
        for identity in old {
            unmatched
                .entry(simplify(&identity))
                .or_default()
                .push(identity);
        }
        new.retain(|(identity, _)| {
            unmatched
                .get_mut(&simplify(identity))
                .and_then(Vec::pop)
                .is_none()
        });
        old = unmatched.into_values().flatten().collect();
    }
    Ok(new.into_iter().map(|(_, finding)| finding).collect())
}

fn identities(snapshot: &Snapshot, findings: &[Finding]) -> Vec<Identity> {
    let mut identities = Vec::new();
    for in_file in findings.chunk_by(|a, b| a.place.file.key == b.place.file.key) {
        let subject = project::subject_of(snapshot, &in_file[0].place.file.path);
        let analysis = Option::as_ref(&subject).and_then(|subject| subject.analysis());
        let outline = analysis
            .map(|(analysis, file)| analysis.outline(file))
            .unwrap_or_default();
        identities.extend(in_file.iter().map(|finding| {
            Identity {
                rule: finding.rule.name,
                around: innermost(&outline, finding.place.span.start)
                    .unwrap_or_default()
                    .into(),
                message: finding.message.clone(),
                file: Some(finding.place.file.key.clone()),
            }
        }));
    }
    identities
}

fn innermost(symbols: &[Symbol], offset: usize) -> Option<&str> {
    let mut around = symbols.iter().filter(|symbol| symbol.span.touches(offset));
    around.find_map(|symbol| {
        if symbol.children.is_empty() {
            Some(&*symbol.name)
        } else {
            innermost(&symbol.children, offset)
        }
    })
}

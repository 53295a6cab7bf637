//! Checks a unit under its settings.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::catalog::rules;
use super::gothic::open_unlisted_scripts;
use super::model::{Model, load_model};
use super::settings::{Options, Settings, settings_for};
use super::text::saved_text;
use super::unit_files::UnitFiles;
use super::unit_id::UnitId;
use crate::db::Snapshot;
use crate::gothic::rules::needs_runs;
use crate::ide::{Analysis, Finding, Findings};
use crate::text::{Edit, PathKey, Source, Span};
use crate::vfs::Unreadable;

pub struct UnitFindings {
    /// By file and place.
    pub own: Arc<[Finding]>,
    /// For a list of mods, those of all its patches taken together. Each patch's own unit publishes that patch's.
    pub of_stack: Vec<Finding>,
}

pub fn findings_of(snapshot: &Snapshot, id: &UnitId) -> Arc<UnitFindings> {
    snapshot.derive(&[id.project(), id.root()], |snapshot| {
        check_unit(snapshot, id, None)
    })
}

/// Those of [`findings_of`] that stand in one content script, but for those that take long.
/// Of that kind it keeps what `earlier` has.
pub fn early_findings(
    snapshot: &Snapshot,
    id: &UnitId,
    file: &PathKey,
    earlier: &[Finding],
) -> Vec<Finding> {
    let quick = check_unit(snapshot, id, Some(file)).own;
    let slow = findings_in(earlier, file)
        .iter()
        .filter(|it| needs_runs(it));
    let mut findings: Vec<_> = quick
        .iter()
        .filter(|it| !needs_runs(it))
        .chain(slow)
        .cloned()
        .collect();
    findings.sort_by_key(|finding| finding.place.span.start);
    findings
}

fn check_unit(snapshot: &Snapshot, id: &UnitId, only_in: Option<&PathKey>) -> UnitFindings {
    let settings = settings_for(snapshot, id.root());
    let (model, mut files) = load_model(snapshot, id, &settings);
    if let UnitId::Fight(root) = id {
        files.problems.extend(open_unlisted_scripts(snapshot, root));
    }
    let mut findings = check(snapshot, &model, &files, &settings, only_in);
    if let UnitId::Fight(_) = id {
        for other in files
            .settings
            .iter()
            .filter(|other| other.file != settings.file)
        {
            check_again_under(snapshot, id, other, only_in, &mut findings);
        }
    }
    UnitFindings {
        own: findings.into(),
        of_stack: stack_findings(&model, &settings),
    }
}

/// The nearest `combat-ls.toml` counts for each file, so a project is judged once under each that it has.
fn check_again_under(
    snapshot: &Snapshot,
    id: &UnitId,
    settings: &Settings,
    only_in: Option<&PathKey>,
    findings: &mut Vec<Finding>,
) {
    let is_under_them =
        |finding: &Finding| settings_for(snapshot, &finding.place.file.path).file == settings.file;
    let (model, files) = load_model(snapshot, id, settings);
    findings.retain(|finding| !is_under_them(finding));
    findings.extend(
        check(snapshot, &model, &files, settings, only_in)
            .into_iter()
            .filter(is_under_them),
    );
    findings.sort_by(|a, b| a.place.order().cmp(&b.place.order()));
}

fn check(
    snapshot: &Snapshot,
    model: &Model,
    unit_files: &UnitFiles,
    settings: &Settings,
    only_in: Option<&PathKey>,
) -> Vec<Finding> {
    let allows = model.analysis().map(Analysis::allows).unwrap_or_default();
    let mut findings = Findings::new(&settings.levels, allows);
    findings.limit = snapshot.options::<Options>().findings_limit;
    findings.only_in = only_in;
    for (path, reason) in unit_files.unreadable.iter().chain(&unit_files.skipped) {
        findings.add(reason.finding(path));
    }
    for file in &unit_files.files {
        // An editor shows UTF-16 as any other text, so only the disk can tell.
        let is_open = snapshot.buffers().contains_key(&file.key);
        if is_open && saved_text(snapshot, &file.path).err() == Some(Unreadable::Utf16) {
            let place = file.place(Span::at(0));
            findings.add(Finding {
                place,
                ..Unreadable::Utf16.finding(&file.path)
            });
        }
    }
    for problem in unit_files.problems.iter().chain(&settings.problems) {
        findings.add(problem.clone());
    }
    if let Some(analysis) = model.analysis() {
        analysis.check(&mut findings);
    }
    findings.add_unused_allows(rules());
    let mut findings = findings.finish();
    // What a mod only lies over is not the modder's to change.
    let is_the_mods = |file: &Source| {
        let project = model.project();
        project.is_none_or(|project| !project.origins.is_the_games(file))
    };
    findings.retain(|finding| {
        is_the_mods(&finding.place.file) && !settings.excludes(&finding.place.file.path)
    });
    let can_change = |edit: &Edit| !edit.place.file.is_compiled && is_the_mods(&edit.place.file);
    for finding in &mut findings {
        finding.fixes.retain(|fix| fix.edits.iter().all(can_change));
    }
    findings
}

fn stack_findings(model: &Model, settings: &Settings) -> Vec<Finding> {
    let Model::Mods(mods) = model else {
        return Vec::new();
    };
    let allows = mods.allows_of_patches();
    let mut findings = Findings::new(&settings.levels, allows.iter().collect());
    mods.check_patches(&mut findings);
    let mut findings = findings.finish();
    findings.retain(|finding| !settings.excludes(&finding.place.file.path));
    findings
}

/// `findings` are by file and place.
pub fn findings_in<'a>(findings: &'a [Finding], file: &PathKey) -> &'a [Finding] {
    &findings[range_of(findings, file)]
}

/// `findings`, which are by file and place, with `new` in place of those in `file`.
pub fn with_findings_in(findings: &[Finding], file: &PathKey, new: &[Finding]) -> Arc<[Finding]> {
    let old = range_of(findings, file);
    let (earlier, later) = (&findings[..old.start], &findings[old.end..]);
    earlier.iter().chain(new).chain(later).cloned().collect()
}

fn range_of(findings: &[Finding], file: &PathKey) -> Range<usize> {
    let start = findings.partition_point(|finding| finding.place.file.key < *file);
    let end = findings.partition_point(|finding| finding.place.file.key <= *file);
    start..end
}

/// The findings of several units by file and place, each once: two projects may list one file.
pub fn combined<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<&'a Finding> {
    let mut findings: Vec<_> = findings.into_iter().collect();
    findings.sort_by(|a, b| a.place.order().cmp(&b.place.order()));
    let mut unique = Vec::with_capacity(findings.len());
    for at_one_place in findings.chunk_by(|a, b| a.place.order() == b.place.order()) {
        let mut messages = FxHashSet::default();
        for finding in at_one_place {
            if at_one_place.len() == 1 || messages.insert(&finding.message) {
                unique.push(*finding);
            }
        }
    }
    unique
}

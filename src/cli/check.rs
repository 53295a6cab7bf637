use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::fix::fix_in_memory;
use super::formats::{self, Format};
use super::reading::{Reading, one_of};
use super::select::Selection;
use super::{Console, Outcome, Status, since, watch};
use crate::db::{Change, Snapshot, Workspace};
use crate::edit;
use crate::ide::words::{count, list};
use crate::ide::{Finding, Safety, Severity};
use crate::project::{self, Model};

#[derive(Args)]
#[command(group = ArgGroup::new("fixing").multiple(true))]
pub struct Options {
    /// Files or folders. A file in a Fight project is checked within it
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The lowest severity that ends with status 1
    #[arg(long, value_name = "SEVERITY", default_value = "error")]
    #[arg(value_parser = one_of(Severity::ALL, Severity::name))]
    fail_on: Severity,
    /// Apply the fixes after which the game behaves the same
    #[arg(long, group = "fixing")]
    fix: bool,
    /// Print the fixes as a diff, and write nothing
    #[arg(long, group = "fixing")]
    diff: bool,
    /// With --fix or --diff: also the fixes that guess what you meant, and may change the game
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
    /// Report only the findings that are new since this git revision
    #[arg(long, value_name = "REV", conflicts_with = "fixing")]
    since: Option<String>,
    /// Check again whenever a file is saved
    #[arg(long, short, conflicts_with = "fixing")]
    watch: bool,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(options: &Options, console: &mut Console) -> Outcome {
    if options.watch {
        let paths = options
            .paths
            .iter()
            .map(|path| console.absolute(path))
            .collect();
        return watch::repeat(
            &console.folder,
            paths,
            options.reading.options(console),
            |workspace, console| check(workspace, options, console),
        );
    }
    check(&mut options.reading.workspace(console), options, console)
}

fn check(workspace: &mut Workspace, options: &Options, console: &mut Console) -> Outcome {
    let mut selection = Selection::new(&workspace.snapshot(), &options.paths, console)?;
    if selection.is_empty() && console.has_failed() {
        return Ok(Status::Failed);
    }
    if options.fix || options.diff {
        let boldest = if options.unsafe_fixes {
            Safety::Unsafe
        } else {
            Safety::Safe
        };
        let (changes, fixes) = fix_in_memory(workspace, &mut selection, boldest, console);
        let amount = format!(
            "{} in {}",
            count(fixes, "finding"),
            count(changes.len(), "file")
        );
        if options.diff {
            changes.print_diff(&workspace.snapshot(), console);
            console.note(format_args!("Would fix {amount}."));
            return Ok(Status::found_if(fixes > 0));
        }
        let failed = changes.write(&workspace.snapshot(), console);
        if failed.is_empty() && fixes > 0 {
            console.note(format_args!("Fixed {amount}."));
        }
        workspace.apply(failed.into_iter().map(Change::Close));
        selection.update(&workspace.snapshot());
    }
    let snapshot = workspace.snapshot();
    let mut findings = selection.findings(&snapshot);
    let mut older = String::new();
    if let Some(revision) = &options.since {
        let then = since::snapshot_at(revision, &options.paths, &options.reading, console)?;
        let total = findings.len();
        findings = since::new_findings(&then, &snapshot, findings)?;
        if total > findings.len() {
            older = format!(
                "\nNot shown: {} that {revision} has too.",
                count(total - findings.len(), "finding")
            );
        }
    }
    if matches!(options.format, Format::Github | Format::Sarif) {
        let folders = [console.folder.clone(), console.absolute(&options.paths[0])];
        console.root = folders
            .iter()
            .find_map(|folder| project::repository_of(&snapshot, folder))
            .unwrap_or(console.folder.clone());
    }
    formats::print(options.format, &findings, console);
    if options.format.is_for_people() {
        let files = selection.files(&snapshot);
        for (unit, file) in &files {
            if matches!(&unit.model, Model::Patch(patch) if !patch.has_original()) {
                let name = console.name(&file.path);
                console.note(format_args!(
                    "note: no original COMBAT.INI was found for {name}, so each line is checked by itself."
                ));
            }
        }
        let about_maps = files
            .iter()
            .filter_map(|(unit, _)| unit.model.about_map_changes());
        for note in BTreeSet::from_iter(about_maps) {
            console.note(format_args!("note: {note}"));
        }
        let checked = files.len()
            + selection.unreadable(&snapshot).len()
            + selection.content_scripts(&snapshot);
        let summary =
            summary(&findings, checked) + &older + &fix_advice(&snapshot, &selection, &findings);
        if options.format == Format::Full {
            console.print(summary)
        } else {
            console.note(summary)
        }
    }
    Ok(Status::found_if(
        findings
            .iter()
            .any(|finding| finding.severity >= options.fail_on),
    ))
}

fn summary(findings: &[Finding], files: usize) -> String {
    let mut totals = Vec::new();
    for severity in Severity::ALL.into_iter().rev() {
        let total = findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count();
        if total > 0 {
            totals.push(count(total, severity.name()));
        }
    }
    let found = if totals.is_empty() {
        "no findings".into()
    } else {
        list(totals)
    };
    format!("Checked {}: {found}.", count(files, "file"))
}

fn fix_advice(snapshot: &Snapshot, selection: &Selection, findings: &[Finding]) -> String {
    let (mut safe, mut bold) = (0, 0);
    for finding in findings {
        let Some(fix) = finding.fixes.iter().min_by_key(|fix| fix.safety) else {
            continue;
        };
        if fix.safety == Safety::Manual
            || edit::admit(snapshot, &fix.edits, |key| selection.names(key)).is_err()
        {
            continue;
        }
        if fix.safety == Safety::Safe {
            safe += 1
        } else {
            bold += 1
        }
    }
    let mut advice = String::new();
    if safe > 0 {
        advice += &format!("\n`--fix` fixes {safe}.");
    }
    if bold > 0 {
        let more = if safe > 0 { " more" } else { "" };
        advice += &format!(
            "\n`--fix --unsafe-fixes` fixes {bold}{more}, by guessing what you meant. Add `--diff` to see that first."
        );
    }
    advice
}

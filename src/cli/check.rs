use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args};

use super::fix::{Changes, fix_in_memory};
use super::formats::{self, Format};
use super::select::Selection;
use super::{Console, Outcome, Status};
use crate::ide::words::{count, list};
use crate::ide::{Finding, Safety, Severity};
use crate::workspace::{Model, Workspace};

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
    #[arg(long, value_name = "SEVERITY", default_value = "error", value_parser = severities())]
    fail_on: Severity,
    /// Apply the fixes after which the game behaves the same
    #[arg(long, group = "fixing")]
    fix: bool,
    /// Print the fixes as a diff, and write nothing
    #[arg(long, group = "fixing")]
    diff: bool,
    /// With --fix or --diff: also the fixes that change the game in the one evident way
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
}

fn severities() -> impl TypedValueParser<Value = Severity> {
    PossibleValuesParser::new(Severity::ALL.map(Severity::name)).try_map(|name| {
        Severity::ALL
            .into_iter()
            .find(|severity| severity.name() == name)
            .ok_or("no such severity")
    })
}

pub fn run(options: &Options, console: &mut Console) -> Outcome {
    let mut workspace = Workspace::default();
    let selection = Selection::new(&workspace, &options.paths, console)?;
    if selection.is_empty() && console.has_failed() {
        return Ok(Status::Failed);
    }
    if options.fix || options.diff {
        let boldest = if options.unsafe_fixes {
            Safety::Unsafe
        } else {
            Safety::Safe
        };
        let (changes, fixes) = fix_in_memory(&mut workspace, &selection, boldest);
        if options.diff {
            return Ok(preview(&changes, fixes, console));
        }
        if changes.write(&workspace, console) == changes.len() && fixes > 0 {
            console.note(format_args!(
                "Fixed {} in {}.",
                count(fixes, "finding"),
                count(changes.len(), "file")
            ));
        }
    }
    let findings = selection.findings(&workspace);
    formats::print(options.format, &findings, console);
    if options.format.is_for_people() {
        let files = selection.files(&workspace);
        for (_, file) in files
            .iter()
            .filter(|(unit, _)| matches!(&unit.model, Model::Patch(patch) if !patch.has_original()))
        {
            let name = console.name(&file.path);
            console.note(format_args!(
                "note: no original COMBAT.INI was found for {name}, so each line is checked by itself."
            ));
        }
        let summary = summary(
            &findings,
            files.len() + selection.unreadable(&workspace).len(),
        );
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

fn preview(changes: &Changes, fixes: usize, console: &mut Console) -> Status {
    changes.print_diff(console);
    console.note(format_args!(
        "Would fix {} in {}.",
        count(fixes, "finding"),
        count(changes.len(), "file")
    ));
    Status::found_if(fixes > 0)
}

fn summary(findings: &[Finding], files: usize) -> String {
    let totals = Severity::ALL.into_iter().rev().filter_map(|severity| {
        let total = findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count();
        (total > 0).then(|| count(total, severity.name()))
    });
    let found = if findings.is_empty() {
        "no findings".into()
    } else {
        list(totals)
    };
    let mut summary = format!("Checked {}: {found}.", count(files, "file"));
    let fixable = |safety| {
        findings
            .iter()
            .filter(|finding| finding.fixes.iter().map(|fix| fix.safety).min() == Some(safety))
            .count()
    };
    match (fixable(Safety::Safe), fixable(Safety::Unsafe)) {
        (0, 0) => {}
        (safe, 0) => summary += &format!("\n`--fix` mends {safe}."),
        (0, bold) => {
            summary += &format!(
                "\n`--fix --unsafe-fixes` mends {bold}, and may change the game; add `--diff` to preview."
            )
        }
        (safe, bold) => {
            summary += &format!(
                "\n`--fix` mends {safe}. `--fix --unsafe-fixes` mends {bold} more, and may change the game; add `--diff` to preview."
            )
        }
    }
    summary
}

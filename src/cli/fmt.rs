use std::path::PathBuf;

use clap::Args;

use super::changes::Changes;
use super::reading::Reading;
use super::select::Selection;
use super::{Console, Outcome, Status};
use crate::edit;
use crate::ide::words::count;

#[derive(Args)]
pub struct Options {
    /// Files or folders
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Name the files that would change, and write nothing
    #[arg(long)]
    check: bool,
    /// Print the changes as a diff, and write nothing
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(options: &Options, console: &mut Console) -> Outcome {
    let snapshot = options.reading.workspace(console).snapshot();
    let selection = Selection::new(&snapshot, &options.paths, console)?;
    for (path, reason) in selection.unreadable(&snapshot) {
        console.error(format_args!("{} {reason}", console.name(&path)));
    }
    let files = selection.files(&snapshot);
    if files.is_empty() && console.has_failed() {
        return Ok(Status::Failed);
    }
    let (mut changes, mut tidy, mut skipped) = (Changes::default(), 0, 0);
    for (unit, file) in &files {
        let name = console.name(&file.path);
        if let Some(reason) = edit::protection_of(&snapshot, &file.path)
            && !selection.names(&file.key)
        {
            console.note(format_args!("note: {name} {reason}."));
            continue;
        }
        let edits = unit
            .model
            .analysis()
            .map_or(Ok(Vec::new()), |analysis| analysis.format(file, "\t"));
        let edits = edits.map_err(|reason| format!("{name} is left alone, because {reason}."));
        match edits.and_then(|edits| edit::admit(&snapshot, &edits, |key| selection.names(key))) {
            Ok(admitted) if admitted.is_empty() => tidy += 1,
            Ok(admitted) => admitted.iter().for_each(|change| _ = changes.add(change)),
            Err(refusal) => {
                console.note(format_args!("warning: {refusal}"));
                skipped += 1;
            }
        }
    }
    if !options.check && !options.diff {
        let written = changes.len() - changes.write(&snapshot, console).len();
        console.note(format_args!(
            "Formatted {}; {tidy} needed nothing.",
            count(written, "file")
        ));
        return Ok(Status::found_if(skipped > 0));
    }
    if options.diff {
        changes.print_diff(&snapshot, console);
    } else {
        for file in changes.files() {
            console.print(format_args!("Would format {}", console.name(&file.path)));
        }
    }
    console.note(format_args!(
        "{} would change; {tidy} would not.",
        count(changes.len(), "file")
    ));
    Ok(Status::found_if(changes.len() + skipped > 0))
}

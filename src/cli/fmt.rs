use std::path::PathBuf;

use clap::Args;

use super::fix::Changes;
use super::select::Selection;
use super::{Console, Outcome, Status};
use crate::ide::words::count;
use crate::workspace::Workspace;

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
}

pub fn run(options: &Options, console: &mut Console) -> Outcome {
    let workspace = Workspace::default();
    let selection = Selection::new(&workspace, &options.paths, console)?;
    for (path, reason) in selection.unreadable(&workspace) {
        console.error(format_args!("{} {reason}", console.name(&path)));
    }
    let files = selection.files(&workspace);
    if files.is_empty() && console.has_failed() {
        return Ok(Status::Failed);
    }
    let (mut changes, mut skipped) = (Changes::default(), 0);
    for (unit, file) in &files {
        match unit.model.analysis().map(|analysis| analysis.format(file)) {
            Some(Ok(edits)) if !edits.is_empty() => _ = changes.apply(file, &edits),
            Some(Err(reason)) => {
                console.note(format_args!(
                    "warning: {} is left alone, because {reason}.",
                    console.name(&file.path)
                ));
                skipped += 1;
            }
            _ => {}
        }
    }
    let tidy = files.len() - changes.len() - skipped;
    if !options.check && !options.diff {
        let written = changes.write(&workspace, console);
        console.note(format_args!(
            "Formatted {}; {tidy} needed nothing.",
            count(written, "file")
        ));
        return Ok(Status::found_if(skipped > 0));
    }
    if options.diff {
        changes.print_diff(console);
    } else {
        changes.files().for_each(|file| {
            console.print(format_args!("Would format {}", console.name(&file.path)))
        });
    }
    console.note(format_args!(
        "{} would change; {tidy} would not.",
        count(changes.len(), "file")
    ));
    Ok(Status::found_if(changes.len() + skipped > 0))
}

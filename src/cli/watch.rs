//! `check --watch`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use super::{Console, Outcome, Status};
use crate::db::{Affected, Change, Workspace};
use crate::project::{Options, workspace_over};
use crate::vfs::{Signal, Watched};

/// Saving a file takes several steps, so the disk is read this long after the first.
const PAUSE: Duration = Duration::from_millis(100);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Stands for having looked at the paths that the user named, which may come and go.
struct NamedPaths;

/// Runs `command` in `folder`, and again whenever something that it read has changed. Only Ctrl+C ends it.
pub fn repeat(
    folder: &Path,
    paths: Vec<PathBuf>,
    options: Options,
    mut command: impl FnMut(&mut Workspace, &mut Console) -> Outcome,
) -> Outcome {
    let (sender, signals) = channel();
    let files = Watched::new(move |signal| {
        if !matches!(signal, Signal::Reading) {
            _ = sender.send(signal);
        }
    });
    let mut workspace = workspace_over(Arc::new(files), options);
    workspace.apply([Change::Folders(paths.clone())]);
    loop {
        workspace.snapshot().derive(&[], |snapshot| {
            for path in &paths {
                snapshot.is_folder(path);
            }
            NamedPaths
        });
        // The system no longer knows the current folder once that was made anew.
        let mut console = Console::in_folder(folder.into());
        if console.is_terminal && console.wants_colour() {
            console.print_styled(CLEAR_SCREEN);
        }
        if let Err(message) = command(&mut workspace, &mut console) {
            console.error(message);
        }
        console.note("Watching. Save a file to check again, or press Ctrl+C to stop.");
        console.finish(Ok(Status::Fine));
        wait_for_a_change(&mut workspace, &signals)?;
    }
}

fn wait_for_a_change(workspace: &mut Workspace, signals: &Receiver<Signal>) -> Result<(), String> {
    for signal in signals {
        if matches!(
            workspace.apply(Change::from_signal(signal)),
            Affected::Results(_)
        ) {
            std::thread::sleep(PAUSE);
            let later: Vec<_> = signals.try_iter().collect();
            workspace.apply(later.into_iter().flat_map(Change::from_signal));
            return Ok(());
        }
    }
    Err("the files can't be watched on this system".into())
}

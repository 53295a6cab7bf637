//! `check --watch`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use super::{Console, Outcome};
use crate::db::{Affected, Change, Workspace};
use crate::project::Options;
use crate::vfs::{Signal, Watched};

/// Saving a file takes several steps, and the disk is read once they have stopped for this long.
const QUIET: Duration = Duration::from_millis(50);
/// In a folder that is never quiet, it is read after this many.
const MOST_SIGNALS: usize = 200;

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Runs `command`, and again whenever something that it read has changed. Only Ctrl+C ends it.
pub fn repeat(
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
    let mut workspace = crate::project::workspace_over(Arc::new(files), options);
    workspace.apply([Change::Folders(paths)]);
    loop {
        let mut console = Console::new();
        if console.is_terminal && console.wants_colour() {
            console.print_styled(CLEAR_SCREEN);
        }
        if let Err(message) = command(&mut workspace, &mut console) {
            console.error(message);
        }
        console.note("Watching. Save a file to check again, or press Ctrl+C to stop.");
        console.finish(Ok(super::Status::Fine));
        loop {
            let first = signals
                .recv()
                .map_err(|_| "the files can't be watched on this system")?;
            let rest = std::iter::from_fn(|| signals.recv_timeout(QUIET).ok()).take(MOST_SIGNALS);
            let changes = std::iter::once(first)
                .chain(rest)
                .flat_map(Change::from_signal);
            if workspace.apply(changes) == Affected::Results {
                break;
            }
        }
    }
}

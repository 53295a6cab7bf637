//! The command line: a file a subcommand.

mod browser;
mod changes;
mod check;
mod console;
mod diff;
mod explain;
mod fix;
mod fmt;
mod formats;
mod locate;
mod one_unit;
mod reading;
mod report;
mod select;
mod show;
mod since;
mod status;
mod watch;

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
pub use console::Console;
#[cfg(test)]
pub use select::Selection;

use self::reading::Reading;
pub use self::status::{Outcome, Status};
use crate::ide::words::{closest, did_you_mean, quote};
use crate::project;
use crate::vfs::Unreadable;

/// Shows what the game will really do with Redguard's COMBAT.INI and Gothic's Fight-AI scripts.
#[derive(Parser)]
#[command(name = "combat-ls", version, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "To start, drag your mod's folder onto this program, or run `combat-ls check` in that folder."
)]
struct Arguments {
    /// A mod's folder or file, whose report opens in your browser
    #[arg(value_name = "PATH", conflicts_with = "stdio")]
    paths: Vec<PathBuf>,
    /// Serve the Language Server Protocol, as editors do
    #[arg(long)]
    stdio: bool,
    /// Some editors pass this; the server ends when its input does.
    #[arg(long = "clientProcessId", hide = true)]
    _client_process_id: Option<String>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Find the mistakes that the game doesn't report
    Check(check::Options),
    /// Print what the game loads, or one NPC's fight
    Show(show::Options),
    /// Say what changes in the game between two versions
    Diff(diff::Options),
    /// Make a page with the findings and all fights, or a workbook with their numbers
    Report(report::Options),
    /// Explain a rule, or list them all
    Explain(explain::Options),
    /// Tidy white space
    Fmt(fmt::Options),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

/// A dropped path is a full one, so a word that names no file was typed.
fn mistyped_command(path: &std::path::Path, console: &Console) -> Option<String> {
    let snapshot = Reading::default().workspace(console).snapshot();
    if path.is_absolute()
        || project::read_text(&snapshot, &console.absolute(path)).err() != Some(Unreadable::Absent)
    {
        return None;
    }
    let (command, word) = (Arguments::command(), path.to_string_lossy());
    let meant = closest(
        &word,
        command.get_subcommands().map(|command| command.get_name()),
    );
    Some(format!(
        "{} is no command, file or folder.{} `combat-ls --help` lists the commands",
        quote(&word),
        did_you_mean(meant)
    ))
}

/// Runs the command line, or `serve` if that is asked for.
pub fn run(serve: fn() -> i32) -> i32 {
    let arguments = Arguments::parse();
    let mut console = Console::new();
    let outcome = match arguments.command {
        None if !arguments.paths.is_empty() => {
            match mistyped_command(&arguments.paths[0], &console) {
                Some(message) => Err(message),
                None => browser::show_dropped(&arguments.paths, &mut console),
            }
        }
        None if arguments.stdio || !std::io::stdin().is_terminal() => return serve(),
        None => {
            // On Windows this is what a double click does.
            console.needs_reading = cfg!(windows);
            let help = Arguments::command().render_help();
            if console.wants_colour() {
                console.print_styled(help.ansi())
            } else {
                console.print(help)
            }
            Ok(Status::Fine)
        }
        Some(Command::Check(options)) => check::run(&options, &mut console),
        Some(Command::Show(options)) => show::run(&options, &mut console),
        Some(Command::Diff(options)) => diff::run(&options, &mut console),
        Some(Command::Report(options)) => report::run(&options, &mut console),
        Some(Command::Explain(options)) => explain::run(&options, &mut console),
        Some(Command::Fmt(options)) => fmt::run(&options, &mut console),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "combat-ls", &mut script);
            console.print(String::from_utf8_lossy(&script));
            Ok(Status::Fine)
        }
    };
    console.finish(outcome) as i32
}

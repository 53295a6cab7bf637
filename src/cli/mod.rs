//! The command line: a file a subcommand.

mod changes;
mod check;
mod console;
mod diff;
mod explain;
mod fix;
mod fmt;
mod formats;
mod reading;
mod report;
mod select;
mod show;

use std::io::IsTerminal;

use clap::{CommandFactory, Parser, Subcommand};
pub use console::Console;
#[cfg(test)]
pub use select::Selection;

/// What a command ends with. The numbers are promised to scripts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    /// Findings at the `--fail-on` level, differences, or unformatted files.
    Found = 1,
    /// A wrong call, a path that can't be read or written, or nothing to check.
    Failed = 2,
}

impl Status {
    fn found_if(condition: bool) -> Self {
        if condition { Self::Found } else { Self::Fine }
    }
}

/// An error is one line for the user, and [`Status::Failed`].
type Outcome = Result<Status, String>;

/// Shows what the game will really do with Redguard's COMBAT.INI and Gothic's Fight-AI scripts.
#[derive(Parser)]
#[command(name = "combat-ls", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Start with `combat-ls check` in your mod's folder.")]
struct Arguments {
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
    /// Find what the game would lose or misread
    Check(check::Options),
    /// Print what the engine loads
    Show(show::Options),
    /// Say what changes in the game between two versions
    Diff(diff::Options),
    /// Draw the balance as one HTML page
    Report(report::Options),
    /// Explain a rule, or list them all
    Explain(explain::Options),
    /// Tidy white space
    Fmt(fmt::Options),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the command line, or `serve` if that is asked for.
pub fn run(serve: fn() -> i32) -> i32 {
    let arguments = Arguments::parse();
    let mut console = Console::new();
    let outcome = match arguments.command {
        None if arguments.stdio || !std::io::stdin().is_terminal() => return serve(),
        None => {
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

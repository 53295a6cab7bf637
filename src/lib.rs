//! A language server and checker for Redguard's COMBAT.INI and Gothic's Fight-AI scripts.
//!
//! Its interfaces are the command line and LSP. The library exports only what `main` needs.

mod balance;

mod cancel;
mod cli;
mod daedalus;
mod db;
mod edit;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod gothic;
mod ide;
mod limits;
mod locking;
mod lsp;
mod parallel;
mod project;
#[cfg(test)]
mod properties;
mod redguard;
mod text;
mod vfs;

use locking::lock;

/// Runs `combat-ls` with the arguments of this process, and gives its exit status.
pub fn run() -> i32 {
    cli::run(lsp::serve)
}

//! A language server and checker for Redguard's COMBAT.INI and Gothic's Fight-AI scripts.
//!
//! Its interfaces are the command line and LSP. The library exports only what `main` needs.

mod balance;
#[allow(dead_code, reason = "the server starts to use it next")]
mod cancel;
mod cli;
mod daedalus;
mod gothic;
mod ide;
mod limits;
mod lsp;
#[cfg(test)]
mod properties;
mod redguard;
mod text;
mod workspace;

/// Runs `combat-ls` with the arguments of this process, and gives its exit status.
pub fn run() -> i32 {
    cli::run(lsp::serve)
}

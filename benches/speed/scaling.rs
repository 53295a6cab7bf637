//! How the time grows with the input.

use std::process::{Command, Stdio};

use crate::inputs::Input;
use crate::peer::Peer;
use crate::{BINARY, interleave, timed};

const REQUESTS: [&str; 15] = [
    "textDocument/hover",
    "textDocument/definition",
    "textDocument/references",
    "textDocument/documentHighlight",
    "textDocument/completion",
    "textDocument/codeAction",
    "textDocument/codeLens",
    "textDocument/inlayHint",
    "textDocument/documentSymbol",
    "textDocument/foldingRange",
    "textDocument/semanticTokens/full",
    "textDocument/formatting",
    "textDocument/rename",
    "workspace/symbol",
    "combat-ls/report",
];

const COMMANDS: [&str; 9] = [
    "check",
    "check --format json",
    "check --format sarif",
    "check --diff --unsafe-fixes",
    "show",
    "show --format json",
    "fmt --check",
    "diff . .",
    "report . -o report.html",
];

pub fn run(program: &str, arguments: &str, input: &Input) -> f64 {
    let mut command = Command::new(program);
    // Into a pipe, because grep stops at its first match when it writes to nothing.
    command
        .args(arguments.split(' '))
        .current_dir(input.folder())
        .stdin(Stdio::null());
    timed(|| {
        assert!(
            matches!(command.output().unwrap().status.code(), Some(0 | 1)),
            "{arguments} failed"
        )
    })
}

/// Each cell is the median at ten times the size, over that at the usual size.
pub fn tenfold() {
    let makers: [fn(usize, bool) -> Input; 2] = [Input::combat, Input::fight];
    let inputs: Vec<_> = makers
        .iter()
        .flat_map(|make| [false, true].map(|is_faulty| [1, 10].map(|scale| make(scale, is_faulty))))
        .collect();
    let mut peers: Vec<_> = inputs
        .iter()
        .map(|pair| pair.each_ref().map(|input| Peer::start(input, false).0))
        .collect();
    println!(
        "| Ten times the size (target 12) | COMBAT.INI | All faulty | Fight project | All faulty |\n|---|--:|--:|--:|--:|"
    );
    let mut row = |name: &str, work: &dyn Fn(&mut Peer) -> f64| {
        let cells = peers.iter_mut().map(|pair| {
            let [usual, tenfold] = interleave(21, pair, |peer| work(peer));
            let ratio = tenfold.median / usual.median;
            format!(
                " {ratio:.1}{} |",
                if ratio > 12.0 { ", **missed**" } else { "" }
            )
        });
        println!("| {name} |{}", cells.collect::<String>());
    };
    row("keystroke", &|peer| peer.keystroke());
    for method in REQUESTS {
        let is_on_block = method.ends_with("hover") || method.ends_with("rename");
        row(method.trim_start_matches("textDocument/"), &|peer| {
            peer.ask(
                method,
                if is_on_block {
                    &peer.input.block
                } else {
                    &peer.input.link
                },
            )
        });
    }
    for arguments in COMMANDS {
        row(&format!("`{arguments}`"), &|peer| {
            run(BINARY, arguments, peer.input)
        });
    }
}

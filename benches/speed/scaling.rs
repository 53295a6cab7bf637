//! How the time grows with the input.

use std::process::{Command, Stdio};

use crate::inputs::Input;
use crate::peer::Peer;
use crate::{BINARY, interleave, timed, verdict};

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

/// In KiB, as GNU time tells it.
pub fn peak_memory(arguments: &str, input: &Input) -> Option<f64> {
    let mut command = Command::new("/usr/bin/time");
    command
        .args(["-f", "%M", BINARY])
        .args(arguments.split(' '))
        .current_dir(input.folder());
    let errors = String::from_utf8(command.output().ok()?.stderr).ok()?;
    errors.lines().last()?.parse().ok()
}

/// For each kind of input, the keystroke, the request or the command whose time grows most at ten times the size.
pub fn tenfold() {
    type Maker = fn(usize) -> Input;
    let makers: [(&str, Maker); 5] = [
        ("", |scale| Input::combat(scale, false)),
        (", with a misspelt key in every section", |scale| {
            Input::combat(scale, true)
        }),
        ("", |scale| Input::fight(scale, false)),
        (", with a gap in every instance", |scale| {
            Input::fight(scale, true)
        }),
        (", 1,000 with their weapons", |scale| {
            Input::npcs(1_000 * scale)
        }),
    ];
    println!("| Ten times the size | Grows most | Ratio | Target |\n|---|---|--:|--:|");
    for (more_words, make) in makers {
        let inputs = [1, 10].map(make);
        let name = format!("{}{more_words}", inputs[0].name);
        let mut peers = inputs.each_ref().map(|input| Peer::start(input, false).0);
        let mut ratios = Vec::new();
        let mut measure = |work_name: String, work: &dyn Fn(&mut Peer) -> f64| {
            let [usual, tenfold] = interleave(11, &mut peers, |peer| work(peer));
            ratios.push((tenfold.median / usual.median, work_name));
        };
        measure("A keystroke".into(), &|peer| {
            peer.keystroke() + timed(|| peer.settle())
        });
        for method in REQUESTS {
            let is_on_block = method.ends_with("hover") || method.ends_with("rename");
            if name.contains("NPCs") && method.ends_with("rename") {
                continue;
            }
            measure(method.trim_start_matches("textDocument/").into(), &|peer| {
                let input = peer.input;
                peer.ask(
                    method,
                    if is_on_block {
                        &input.block
                    } else {
                        &input.link
                    },
                )
            });
        }
        for arguments in COMMANDS {
            measure(format!("`{arguments}`"), &|peer| {
                run(BINARY, arguments, peer.input)
            });
        }
        let (ratio, work) = ratios
            .into_iter()
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap();
        println!("| {name} | {work} | {} |", verdict(ratio, 12.0));
    }
}

//! Drives the release binary over stdio. See `docs/dev/performance.md`.
//!
//! `cargo bench -- gothic` runs only the parts with that name.

mod enemies;
mod floor;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/it/support/generate.rs"]
mod generate;
mod gothic;
mod inputs;
mod installed;
#[path = "../../tests/it/support/map.rs"]
mod map;
#[path = "../../src/lsp/output.rs"]
mod output;
mod peer;

mod scaling;

mod stack;
mod support;
#[path = "../../tests/it/support/wire.rs"]
mod wire;

use std::time::Instant;

const BINARY: &str = env!("CARGO_BIN_EXE_combat-ls");

fn main() {
    if std::env::args().any(|argument| argument == floor::FLAG) {
        return floor::serve();
    }
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let parts: [(&str, fn()); 6] = [
        ("gothic", gothic::all),
        ("floor", floor::keystroke),
        ("scaling", scaling::tenfold),
        ("installed", installed::all),
        ("stack", stack::all),
        ("enemies", enemies::all),
    ];
    for (name, part) in parts {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            part();
            println!();
        }
    }
}

/// In microseconds.
struct Timing {
    median: f64,
}

/// Runs `work` on each subject in turn, so that a busy moment of the machine hits all alike.
fn interleave<T, const N: usize>(
    rounds: usize,
    subjects: &mut [T; N],
    mut work: impl FnMut(&mut T) -> f64,
) -> [Timing; N] {
    let warm_up = rounds / 10;
    let mut samples = [const { Vec::new() }; N];
    for round in 0..warm_up + rounds {
        for (subject, samples) in subjects.iter_mut().zip(&mut samples) {
            let time = work(subject);
            if round >= warm_up {
                samples.push(time);
            }
        }
    }
    samples.map(|mut samples| {
        samples.sort_by(f64::total_cmp);
        Timing {
            median: samples[rounds / 2],
        }
    })
}

fn timed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e6
}

fn verdict(ratio: f64, limit: f64) -> String {
    format!(
        "{ratio:.2} | {limit}{}",
        if ratio > limit { ", **missed**" } else { "" }
    )
}

//! Times and memory against the floor.

use crate::inputs::Input;
use crate::peer::Peer;
use crate::{Timing, interleave, verdict};

fn row(work: &str, input: &Input, [ours, floor]: [Timing; 2], limit: f64) {
    let verdict = verdict(ours.median / floor.median, limit);
    println!(
        "| {work}, {} | {:.0} | {:.0} | {:.0} | {:.0} | {verdict} |",
        input.name, ours.median, ours.p99, floor.median, floor.p99
    );
}

pub fn times() {
    println!(
        "| Work (µs) | Median | p99 | Floor's median | Floor's p99 | Ratio | Target |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    let synthetic = [Input::combat(1, false), Input::fight(1, false)];
    for (input, is_whole_game) in synthetic
        .map(|input| (input, false))
        .into_iter()
        .chain(Input::whole_game().map(|input| (input, true)))
    {
        let mut peers = [false, true].map(|is_floor| Peer::start(&input, is_floor).0);
        row(
            "Keystroke",
            &input,
            interleave(3000, &mut peers, |peer| peer.keystroke()),
            3.0,
        );
        row(
            "Hover",
            &input,
            interleave(3000, &mut peers, |peer| {
                peer.ask("textDocument/hover", &input.block)
            }),
            1.5,
        );
        row(
            "Definition",
            &input,
            interleave(3000, &mut peers, |peer| {
                peer.ask("textDocument/definition", &input.link)
            }),
            1.5,
        );
        if is_whole_game {
            // Its start is the reading of all scripts, which the `content` part measures.
            continue;
        }
        row(
            "Start",
            &input,
            interleave(200, &mut [false, true], |is_floor| {
                Peer::start(&input, *is_floor).1
            }),
            5.0,
        );
    }
}

/// The same keystroke elsewhere in a Fight script. There it makes a mistake, which the floor never has to send.
pub fn mistakes() {
    println!(
        "| A typed mistake (µs) | Median | p99 | Floor's median | Floor's p99 | Ratio | Target |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for mut input in [Input::fight(1, false)]
        .into_iter()
        .chain(Input::whole_game())
    {
        for (work, spot) in [
            ("In a move", input.link.clone()),
            ("In an instance's name", input.block.clone()),
        ] {
            input.typing = spot;
            let mut peers = [false, true].map(|is_floor| Peer::start(&input, is_floor).0);
            let timings = interleave(3000, &mut peers, |peer| peer.keystroke());
            row(work, &input, timings, 3.0);
        }
    }
}

pub fn memory() {
    let input = Input::combat(1, false);
    let mut peers = [false, true].map(|is_floor| Peer::start(&input, is_floor).0);
    println!("| Peak memory (KiB) | combat-ls | Floor | Ratio | Target |\n|---|--:|--:|--:|--:|");
    for (name, edits) in [
        ("Open", 0),
        ("After 1,000 edits", 1000),
        ("After 10,000 edits", 9000),
    ] {
        let peaks = peers.each_mut().map(|peer| {
            (0..edits).for_each(|_| _ = peer.keystroke());
            peer.memory("VmHWM")
        });
        match peaks {
            [Some(ours), Some(floor)] => println!(
                "| {name} | {ours} | {floor} | {} |",
                verdict(ours / floor, 2.5)
            ),
            _ => println!("| {name} | measured only on Linux | | | |"),
        }
    }
}

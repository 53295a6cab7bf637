//! The server under load, and at rest.

use std::time::Duration;

use serde_json::json;

use crate::inputs::Input;
use crate::peer::Peer;
use crate::{generate, interleave, verdict};

pub fn all() {
    println!("| Work | Measured | Compared with | Ratio | Target |\n|---|--:|--:|--:|--:|");
    burst();
    hover_beside_report();
    opened_and_closed();
    idle();
}

fn burst() {
    let input = Input::combat(10, true);
    let mut peers = [50, 1].map(|keystrokes| (Peer::start(&input, false).0, keystrokes));
    let [burst, one] = interleave(40, &mut peers, |(peer, keystrokes)| {
        peer.keystrokes(*keystrokes)
    });
    println!(
        "| 50 keystrokes at once in a faulty file of {} KB | {:.1} ms | one keystroke, {:.1} ms | {} |",
        input.text.len() / 1000,
        burst.median / 1e3,
        one.median / 1e3,
        verdict(burst.median / one.median, 5.0)
    );
}

fn hover_beside_report() {
    let input = Input::fight(10, false);
    let mut peer = Peer::start(&input, false).0;
    let [busy, idle] = interleave(50, &mut [true, false], |has_report| {
        if *has_report {
            peer.hover_behind("combat-ls/report", &input.block)
        } else {
            peer.ask("textDocument/hover", &input.block)
        }
    });
    println!(
        "| Hover while a tenfold project's report is made | {:.0} µs | an idle hover, {:.0} µs | {} |",
        busy.median,
        idle.median,
        verdict(busy.median / idle.median, 3.0)
    );
}

fn opened_and_closed() {
    let input = Input::combat(1, false);
    let mut peer = Peer::start(&input, false).0;
    peer.settle();
    let before = peer.memory("VmRSS");
    for copy in 0..100 {
        let path = format!("copy{copy}/COMBAT.INI");
        input.add(vec![(path.clone(), input.text.clone())]);
        peer.open_and_close(&input.folder().join(path), &input.text);
    }
    if let Some((before, after)) = before.zip(peer.memory("VmRSS")) {
        let more = (after - before) / 1024.0;
        let missed = if more > 5.0 { ", **missed**" } else { "" };
        println!(
            "| Memory after 100 files were opened and closed | {:.1} MB | before, {:.1} MB | {more:.1} MB more | 5{missed} |",
            after / 1024.0,
            before / 1024.0
        );
    }
}

fn idle() {
    const REST: Duration = Duration::from_secs(10);
    let input = Input::whole_game().unwrap_or_else(|| {
        let input = Input::fight(1, false);
        input.add(generate::content_tree(1750, crate::inputs::TACTICS));
        input
    });
    let mut peer = Peer::start(&input, false).0;
    let folder = json!({"uri": url::Url::from_file_path(input.folder()).unwrap(), "name": ""});
    peer.send(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": {"added": [folder], "removed": []}}),
    );
    peer.settle();
    let before = peer.processor_time();
    std::thread::sleep(REST);
    if let Some((before, after)) = before.zip(peer.processor_time()) {
        let percent = (after - before).as_secs_f64() / REST.as_secs_f64() * 100.0;
        let missed = if percent > 0.5 { ", **missed**" } else { "" };
        println!(
            "| Idle for 10 s, {} open as a folder | {percent:.3}% of a core | | | 0.5%{missed} |",
            input.name
        );
    }
}

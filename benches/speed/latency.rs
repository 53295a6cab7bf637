//! Times and memory against the floor.

use serde_json::json;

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

/// A keystroke, until its findings have come.
fn keystroke(work: &str, input: &Input, limit: f64) {
    let mut peers = [false, true].map(|is_floor| Peer::start(input, is_floor).0);
    row(
        work,
        input,
        interleave(1000, &mut peers, Peer::keystroke),
        limit,
    );
}

fn add_a_declaration(input: &mut Input, declaration: &'static str, limit: f64) {
    (input.typing, input.typed) = (json!({"line": 0, "character": 0}), declaration);
    keystroke("A keystroke that adds a declaration", input, limit);
}

pub fn times() {
    println!(
        "| Work (µs) | Median | p99 | Floor's median | Floor's p99 | Ratio | Target |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for input in [Input::combat(1, false), Input::fight(1, false)] {
        let start = |is_floor: &mut bool| Peer::start(&input, *is_floor).1;
        row(
            "Start",
            &input,
            interleave(100, &mut [false, true], start),
            5.0,
        );
        keystroke("A keystroke", &input, 10.0);
    }
    let Some(mut fight) = Input::whole_game() else {
        return println!("Set COMBAT_LS_GAMES to measure on the whole of Gothic 2.");
    };
    fight.name = "Gothic 2's Fight AI";
    keystroke("A keystroke in a comment", &fight, 10.0);
    for (work, spot) in [
        ("A mistake in a move", fight.link.clone()),
        ("A mistake in a name", fight.block.clone()),
    ] {
        fight.typing = spot;
        keystroke(work, &fight, 10.0);
    }
    add_a_declaration(
        &mut fight,
        "instance FA_MY_W_COMBO_49 (C_FightAI) {};",
        10.0,
    );

    let spots = ["B_SetFightSkills (self, 7", "instance SLD", "= FAI_"];
    let mut content = Input::in_gothic2("SLD_800_Lee.d", spots).expect("the game is there");
    content.name = "Gothic 2's content";
    // Its findings take a run of the NPC, and so have more time.
    add_a_declaration(&mut content, "instance Newcomer (Npc_Default) {};", 15.0);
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

//! A day in Gothic 2's content scripts: findings over all of them, and the requests that look through all names.

use serde_json::json;

use crate::inputs::{Input, after};
use crate::peer::Peer;
use crate::scaling::run;
use crate::{interleave, verdict};

const NPC: &str = "SLD_800_Lee.d";
const NPC_TYPING: &str = "B_SetFightSkills (self, 7";

/// A script, and the text after which a digit is typed. In the second, that leaves a name undeclared.
const KEYSTROKES: [(&str, &str, &str); 5] = [
    (NPC, NPC_TYPING, "a value"),
    (NPC, "B_SetFightSkills", "a helper's name"),
    ("IT_Melee_Weapons.d", "cond_value[", "an item"),
    ("B_SetFightSkills.d", "NPC_TALENT_1H", "a helper"),
    ("NPC_Default.d", "= 10", "the prototype of all humans"),
];

/// A request, the text in the NPC's script after which it is made, and what that place is.
const REQUESTS: [(&str, &str, &str); 10] = [
    ("hover", "B_SetFight", "a helper"),
    ("hover", "ItMw_", "an item"),
    ("definition", "ItMw_", "an item"),
    ("references", "ItMw_", "an item"),
    ("references", "B_SetFight", "a helper that 600 NPCs call"),
    ("documentHighlight", "B_SetFight", "a helper"),
    ("completion", "B_S", "any name"),
    ("completion", "(self, I", "an item"),
    ("completion", "= GIL_", "a guild"),
    ("completion", "(Npc_", "a prototype"),
];

pub fn all() {
    let Some(input) = Input::in_gothic2(NPC, [NPC_TYPING; 3]) else {
        return println!("Set COMBAT_LS_GAMES to measure on the whole of Gothic 2.");
    };
    println!(
        "| In Gothic 2's content | ms | Measured against | Ratio | Target |\n|---|--:|--:|--:|--:|"
    );
    let [grep] = interleave(20, &mut [()], |()| run("grep", "-ri fai_ .", &input));
    let row = |name: &str, time: f64, (other, against): (&str, f64), limit| {
        let (ms, other_ms) = (time / 1e3, against / 1e3);
        println!(
            "| {name} | {ms:.2} | {other}, {other_ms:.2} ms | {} |",
            verdict(time / against, limit)
        );
    };
    let grep = ("grep", grep.median);

    for (script, typing, what) in KEYSTROKES {
        let input = Input::in_gothic2(script, [typing; 3]).unwrap();
        let mut peers = [false, true].map(|is_floor| Peer::start(&input, is_floor).0);
        let [ours, floor] = interleave(60, &mut peers, |peer| {
            let time = peer.keystroke();
            // The other scripts' findings follow, and must not slow the floor.
            peer.settle();
            time
        });
        row(
            &format!("A keystroke in {what}, to its findings"),
            ours.median,
            ("the floor", floor.median),
            15.0,
        );
    }

    let mut peer = Peer::start(&input, false).0;
    for (method, spot, what) in REQUESTS {
        let (full_method, place) = (format!("textDocument/{method}"), after(&input.text, spot));
        let [ours] = interleave(40, &mut [()], |()| {
            peer.ask_after_keystroke(&full_method, &place)
        });
        row(
            &format!("A keystroke, then {method} on {what}"),
            ours.median,
            grep,
            0.25,
        );
    }
    let [ours] = interleave(40, &mut [()], |()| {
        peer.keystroke() + peer.request("workspace/symbol", json!({"query": "lee"}))
    });
    row(
        "A keystroke, then a search for symbols",
        ours.median,
        grep,
        0.25,
    );
}

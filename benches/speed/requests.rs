//! Every kind of request on the whole of Gothic 2, right after a keystroke, and a hover that is sent behind it.

use serde_json::Value;

use crate::inputs::Input;
use crate::peer::{HOVER, Peer};
use crate::scaling::run;
use crate::{interleave, verdict};

/// These need no place.
const ABOUT_A_FILE: [&str; 7] = [
    "textDocument/documentSymbol",
    "textDocument/foldingRange",
    "textDocument/codeLens",
    "textDocument/inlayHint",
    "textDocument/semanticTokens/full",
    "textDocument/documentLink",
    "workspace/symbol",
];
const ON_A_NAME: [&str; 5] = [
    "textDocument/hover",
    "textDocument/definition",
    "textDocument/references",
    "textDocument/documentHighlight",
    "textDocument/codeAction",
];

pub fn all() {
    let npc = ["B_SetFightSkills (self, 7", "instance SLD", "= FAI_"];
    let (Some(content), Some(fight)) =
        (Input::in_gothic2("SLD_800_Lee.d", npc), Input::whole_game())
    else {
        return println!("Set COMBAT_LS_GAMES to measure on the whole of Gothic 2.");
    };
    let [grep] = interleave(20, &mut [()], |()| run("grep", "-ri fai_ .", &content));
    println!(
        "| After a keystroke; grep takes {:.1} ms | ms | Of grep | Target | A hover behind it, of an idle one | Target |\n\
         |---|--:|--:|--:|--:|--:|",
        grep.median / 1e3
    );
    for (input, name, link) in [
        (&content, "an NPC", "a constant"),
        (&fight, "an instance", "a move"),
    ] {
        input.add(vec![("combat-ls.toml", "against = 'Lee'")]);
        let mut peer = Peer::start(input, false).0;
        let script = input.path.file_name().unwrap().to_string_lossy();
        let mut row = |method: &str, place: &Value, words: &str| {
            // A rename reads every script anew.
            let rounds = if method.ends_with("/rename") { 5 } else { 60 };
            let [after_key, behind, idle] = interleave(rounds, &mut [0, 1, 2], |case| match case {
                0 => peer.ask_after_keystroke(method, place),
                1 => peer.hover_behind(method, place),
                _ => peer.ask(HOVER, &input.block),
            });
            println!(
                "| {script}: {}{words} | {:.2} | {} | {} |",
                method.trim_start_matches("textDocument/"),
                after_key.median / 1e3,
                verdict(after_key.median / grep.median, 0.25),
                verdict(behind.median / idle.median, 3.0),
            );
        };
        for method in ON_A_NAME {
            row(method, &input.block, &format!(" on {name}"));
            row(method, &input.link, &format!(" on {link}"));
        }
        row("textDocument/completion", &input.link, "");
        for method in ABOUT_A_FILE {
            row(method, &input.block, "");
        }
        if name == "an instance" {
            for method in [
                "textDocument/formatting",
                "textDocument/prepareRename",
                "textDocument/rename",
            ] {
                row(method, &input.block, "");
            }
        }
    }
}

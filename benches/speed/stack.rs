//! How the work grows with the number of patches in a stack.

use crate::inputs::Input;
use crate::peer::Peer;
use crate::scaling::peak_memory;
use crate::{BINARY, generate, interleave, scaling, timed, verdict};

/// The full-size original under so many patches, with the first one open.
fn stack(patches: usize, attacks: usize) -> Input {
    let mut files = generate::mod_stack(patches, attacks, 89);
    files.push(("backup/COMBAT.INI".into(), Input::combat(1, false).text));
    let spots = ["damage = ", "[attack01", "force = "];
    Input::new("Patches", files, "Mods/Mod 0/INI Changes.txt", spots)
}

/// With the manager's folder open, once all findings are published.
fn serve(input: &Input) -> Peer<'_> {
    let mut peer = Peer::start(input, false).0;
    let folder = url::Url::from_directory_path(input.folder()).unwrap();
    let event = serde_json::json!({"added": [{"uri": folder, "name": "mods"}], "removed": []});
    peer.send(
        "workspace/didChangeWorkspaceFolders",
        serde_json::json!({"event": event}),
    );
    peer.settle();
    peer
}

pub fn all() {
    println!(
        "| A stack of patches | Few | Ten times as many | Ratio | Target |\n|---|--:|--:|--:|--:|"
    );
    let row = |work: &str, [few, many]: [f64; 2], limit| {
        println!(
            "| {work} | {few:.1} | {many:.1} | {} |",
            verdict(many / few, limit)
        );
    };

    let inputs = [3, 30].map(|patches| stack(patches, 2));
    let times = interleave(300, &mut inputs.each_ref().map(serve), |peer| {
        timed(|| {
            peer.keystroke();
            peer.settle();
        })
    });
    let work = "A keystroke in the first of 3 patches, until all is published (ms)";
    row(work, times.map(|time| time.median / 1e3), 5.0);

    let mut inputs = [20, 200].map(|patches| stack(patches, 25));
    let times = interleave(11, &mut inputs, |input| {
        scaling::run(BINARY, "check", input)
    });
    let work = "`check` of 20 patches that each add 25 incomplete attacks (ms)";
    row(work, times.map(|time| time.median / 1e3), 12.0);
    match inputs.each_ref().map(|input| peak_memory("check", input)) {
        [Some(few), Some(many)] => {
            row("Its peak memory (MiB)", [few / 1024.0, many / 1024.0], 12.0)
        }
        _ => println!("| Its peak memory | measured only with GNU time | | | |"),
    }
}

//! How the work grows with an installed game: its compiled scripts, and its archives.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::support::archive::{ENTRY_BYTES, HEADER_BYTES, Packing, archive};
use crate::support::compiler::compile_content;
use crate::support::install::{CONTENT_DAT, content, packed_game};
use crate::{BINARY, interleave, timed, verdict};

/// Of the other files in an archive. Gothic 2's speech has about that size.
const OTHER_FILE_BYTES: usize = 100_000;

const JSON: [&str; 3] = ["show", "--format", "json"];
const CARD: [&str; 3] = ["show", "--npc", "Boar"];

pub fn all() {
    println!(
        "| An installed game | combat-ls | Measured against | Ratio | Target |\n|---|--:|--:|--:|--:|"
    );
    let [few, many] = [3_000, 30_000].map(|npcs| {
        let npc =
            |number| format!("instance N{number} (Beast) {{ name = \"N\"; level = {number}; }};\n");
        game(
            compile_content(&(content() + &String::from_iter((0..npcs).map(npc)))),
            0,
        )
    });
    compare(
        "`show --format json`, ten times the symbols",
        &JSON,
        [many.path(), few.path()],
        12.0,
    );
    let [few, many] = [4_000, 40_000].map(|files| game(compile_content(&content()), files));
    compare(
        "A card, ten times the entries",
        &CARD,
        [many.path(), few.path()],
        12.0,
    );
}

/// With this content, and an archive of other files.
fn game(content: Vec<u8>, other_files: usize) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, bytes: &[u8]| {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
    };
    for (path, bytes) in packed_game() {
        write(path, &bytes);
    }
    write(
        "Data/Update.vdf",
        &archive(&[(CONTENT_DAT, content)], Packing::Plain, 9),
    );
    if other_files > 0 {
        write_speech(&folder.path().join("Data/Speech.vdf"), other_files);
    }
    folder
}

/// An archive of so many sounds, which takes no room on disk.
pub fn write_speech(path: &Path, files: usize) {
    let file = |number| {
        (
            format!("DIA_SOMEBODY_SAYS_THIS_{number:05}.WAV"),
            Vec::new(),
        )
    };
    let mut bytes = archive(&Vec::from_iter((0..files).map(file)), Packing::Plain, 9);
    let start = bytes.len();
    for (number, entry) in bytes[HEADER_BYTES..].chunks_mut(ENTRY_BYTES).enumerate() {
        let place = [start + number * OTHER_FILE_BYTES, OTHER_FILE_BYTES];
        entry[64..72].copy_from_slice(&place.map(|number| (number as u32).to_le_bytes()).concat());
    }
    fs::write(path, &bytes).unwrap();
    let file = File::options().write(true).open(path);
    file.unwrap()
        .set_len((start + files * OTHER_FILE_BYTES) as u64)
        .unwrap();
}

fn compare(name: &str, arguments: &[&str], mut paths: [&Path; 2], limit: f64) {
    let [ours, other] = interleave(7, &mut paths, |path| {
        let mut command = Command::new(BINARY);
        command.args(arguments).arg(path).stdin(Stdio::null());
        timed(|| assert!(command.output().unwrap().status.success(), "{name} failed"))
    });
    let (ours, other) = (ours.median / 1e3, other.median / 1e3);
    println!(
        "| {name} | {ours:.1} ms | {other:.1} ms | {} |",
        verdict(ours / other, limit)
    );
}

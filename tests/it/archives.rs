//! Damaged and hostile archives and compiled models.

use proptest::prelude::*;
use serde_json::json;

use crate::installed::{beast, with_game};
use crate::limits::capped;
use crate::support::archive::{ENTRY_BYTES, HEADER_BYTES, Packing, archive, model};
use crate::support::compiler::compile_content;
use crate::support::install::*;
use crate::support::*;

/// In an entry, after its name.
const OFFSET: usize = 64;
const SIZE: usize = 68;

fn with_number(mut bytes: Vec<u8>, at: usize, number: u32) -> Vec<u8> {
    bytes[at..at + 4].copy_from_slice(&number.to_le_bytes());
    bytes
}

fn with_content(packing: Packing) -> Vec<u8> {
    archive(
        &[("SCRIPTS/GOTHIC.DAT", compile_content(&content()))],
        packing,
        9,
    )
}

#[track_caller]
fn refusal(folder: &Folder, path: &str) -> String {
    Run::of(capped(folder).args(["show", path])).exits(2).stderr
}

#[test]
fn a_damaged_archive_is_refused_by_name_and_the_rest_of_the_game_loads() {
    let whole = with_content(Packing::Plain);
    let deep = archive(&[("A/".repeat(100) + "B", Vec::new())], Packing::Plain, 0);
    let cases = [
        (whole[..whole.len() - 1].to_vec(), "ends too early"),
        (whole[..HEADER_BYTES + 100].to_vec(), "ends too early"),
        (whole[..HEADER_BYTES - 1].to_vec(), "ends too early"),
        (with_number(whole.clone(), 272, u32::MAX), "ends too early"),
        (Vec::new(), "another kind of file"),
        (b"module example\n".repeat(50), "another kind of file"),
        (
            with_number(whole.clone(), HEADER_BYTES + OFFSET, 0),
            "circle",
        ),
        (deep, "deeper than the limit"),
    ];
    let folder = Folder::fixture("packed");
    for (bytes, reason) in cases {
        folder.write("Data/Bad.vdf", bytes);
        let parts = ["Bad.vdf is no archive", reason];
        assert_has(&refusal(&folder, "Data/Bad.vdf"), &parts);
        assert_has(
            &folder.run(&["check", "Data/Bad.vdf"]).exits(2).stderr,
            &parts,
        );
        assert_has(&folder.run(&["show"]).exits(0).stderr, &parts);
        assert_eq!(beast(&folder, ".", "Boar"), json!([30, 80, 27, [0.2]]));
    }
    std::fs::remove_file(folder.path("Data/Scripts.vdf")).unwrap();
    assert_has(&refusal(&folder, "."), &["Bad.vdf is no archive"]);
}

#[test]
fn a_damaged_block_is_refused() {
    let whole = with_content(Packing::Zipped);
    let (file, block) = (
        HEADER_BYTES + ENTRY_BYTES,
        HEADER_BYTES + 2 * ENTRY_BYTES + 12,
    );
    let bomb = archive(&[("SCRIPTS/GOTHIC.DAT", vec![0; 8000])], Packing::Zipped, 9);
    let cases = [
        (
            with_number(bomb, block, 100),
            "unpacks to more than it says",
        ),
        (with_number(whole.clone(), block, u32::MAX), "wrong length"),
        (
            with_number(whole.clone(), block + 4, u32::MAX),
            "wrong length",
        ),
        (with_number(whole.clone(), block + 20, 0), "damaged"),
        (whole[..whole.len() - 1].to_vec(), "ends too early"),
        (with_number(whole, file + SIZE, u32::MAX), "limit of 64 MiB"),
    ];
    let folder = Folder::fixture("packed");
    for (bytes, reason) in cases {
        folder.write("Data/ModVDF/Boss.mod", bytes);
        assert_has(
            &refusal(&folder, "System/Boss.ini"),
            &["Boss.mod", "GOTHIC.DAT", reason],
        );
    }
}

#[test]
fn files_past_a_limit_are_refused_at_once() {
    let folder = Folder::new(&[]);
    let grow = |path, bytes: Vec<u8>| {
        folder.write(path, bytes);
        let file = std::fs::File::options().write(true).open(folder.path(path));
        file.unwrap().set_len(1 << 30).unwrap();
    };
    grow("GOTHIC.DAT", compile_content(&content()));
    assert_has(
        &refusal(&folder, "GOTHIC.DAT"),
        &["GOTHIC.DAT", "limit of 64 MiB"],
    );
    grow(
        "Many.vdf",
        with_number(with_content(Packing::Plain), 272, 10_000_000),
    );
    assert_has(
        &refusal(&folder, "Many.vdf"),
        &["Many.vdf", "limit of 500000 files"],
    );
    grow("Large.vdf", with_content(Packing::Plain));
    Run::of(capped(&folder).args(["show", "Large.vdf"])).exits(0);
}

#[test]
fn no_name_in_an_archive_leads_to_the_disk() {
    let folder = with_game(&[]);
    folder.write("game/Data/Secret.d", "instance Secret (Beast) {};");
    folder.write("game/Data/SECRET.D", "instance Secret (Beast) {};");
    let files = [
        (
            "Content_G2.src",
            "Boss.d\n..\\Secret.d\n..\\*.d\n*.d\nUP\\Secret.d\n",
        ),
        ("combat-ls.toml", "game-dir = 'nowhere'"),
        ("Boss.d", BOSS),
        ("../Secret.d", ""),
        ("..\\Secret.d", ""),
        ("C:Secret.d", ""),
    ];
    let mut bytes = archive(
        &files.map(|(path, text)| (path, text.into())),
        Packing::Plain,
        0,
    );
    bytes
        .iter_mut()
        .skip(HEADER_BYTES)
        .take(7 * ENTRY_BYTES)
        .filter(|byte| **byte == b'\\')
        .for_each(|byte| *byte = b'/');
    folder.write("game/Data/Patch.vdf", bytes);
    let before = folder.files();
    let names = texts(&folder.show("game/Data/Patch.vdf")["npcs"], "/name");
    assert_eq!(names, ["BOAR", "PC_HERO", "GUARD", "Boss"]);
    assert_eq!(folder.files(), before);
}

#[test]
fn a_folder_that_is_named_like_an_archive_stays_a_folder() {
    let folder = with_game(&[("My.mod/Gothic.src", "Boss.d"), ("My.mod/Boss.d", BOSS)]);
    assert_eq!(
        beast(&folder, "mod/My.mod", "Boss"),
        json!([300, 80, 27, [0.2]])
    );
}

#[test]
fn a_damaged_model_is_named_on_the_card() {
    let folder = Folder::fixture("packed");
    let whole = model(20, "5");
    for bytes in [&whole[..whole.len() - 1], b"text"] {
        let files = [("BOAR.MSB", bytes.to_vec())];
        folder.write("Data/Update.vdf", archive(&files, Packing::Plain, 9));
        let card = folder.run(&["show", "--npc", "Boar"]).exits(0).stdout;
        assert_has(&card, &["BOAR.MSB is no compiled model"]);
    }
}

pub fn changes() -> impl Strategy<Value = Vec<(prop::sample::Index, u8)>> {
    let byte = prop_oneof![any::<u8>(), Just(255), Just(0)];
    prop::collection::vec((any::<prop::sample::Index>(), byte), 1..6)
}

/// It may be refused, but nothing else may go wrong.
#[track_caller]
pub fn show_changed(
    path: &str,
    mut bytes: Vec<u8>,
    skipped: usize,
    changes: Vec<(prop::sample::Index, u8)>,
) {
    for (at, byte) in changes {
        *at.get_mut(&mut bytes[skipped..]) = byte;
    }
    let folder = Folder::fixture("packed");
    folder.write(path, bytes);
    let run = Run::of(capped(&folder).args(["show", "--format", "json"]));
    assert!(run.status == 2 || run.json().is_object(), "{}", run.stderr);
    assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn no_archive_makes_us_panic_or_take_much_memory(changes in changes(), is_zipped: bool) {
        let packing = if is_zipped { Packing::Zipped } else { Packing::Plain };
        let files = [("A/B/BOAR.MSB", model(20, "5")), ("A/C.TXT", vec![1])];
        show_changed("Data/Anims.vdf", archive(&files, packing, 0), 256, changes);
    }

    #[test]
    fn no_compiled_model_makes_us_panic_or_take_much_memory(changes in changes()) {
        show_changed("_work/Data/Anims/BOAR.MSB", model(20, "5 10"), 0, changes);
    }
}

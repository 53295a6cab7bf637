//! Real compiled files and archives. Their licences keep them out of this repository, so these tests run only when
//! asked for. `COMBAT_LS_COMPILED` names a folder with:
//!
//! - `GOTHIC.DAT`, of Gothic 1, from VaanaCZ/gothic-1-classic-scripts;
//! - `HUMANS.MDS` and its `HUMANS.MSB`, from lootabox/g2ultimatestranger;
//! - `WARAN.MSB`, `basic.vdf` and `basic_zipped.vdf`, from the tests of GothicKit/ZenKit.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::games::{assert_npcs_are_the_games, games};
use crate::games_gear::assert_gear_is_the_games;
use crate::support::archive::{Packing, archive};
use crate::support::install::CONTENT_DAT;
use crate::support::*;

fn sample(name: &str) -> Vec<u8> {
    let folder =
        std::env::var_os("COMBAT_LS_COMPILED").expect("COMBAT_LS_COMPILED names the samples");
    std::fs::read(PathBuf::from(folder).join(name)).unwrap()
}

#[test]
#[ignore = "needs the samples"]
fn gothic_dat_gives_every_npc_item_and_spell_alone_and_packed() {
    let folder = Folder::new(&[]);
    let files = [(CONTENT_DAT, sample("GOTHIC.DAT"))];
    folder.write("GOTHIC.DAT", &files[0].1);
    folder.write("Plain.vdf", archive(&files, Packing::Plain, 0));
    folder.write("Zipped.mod", archive(&files, Packing::Zipped, 0));
    for path in ["GOTHIC.DAT", "Plain.vdf", "Zipped.mod"] {
        let shown = folder.show(path);
        assert_npcs_are_the_games(&shown, "gothic1", 706);
        assert_gear_is_the_games(&shown, "gothic1", [182, 31, 706]);
    }
}

#[test]
#[ignore = "needs the samples"]
fn a_compiled_model_gives_what_its_source_gives() {
    let [source, compiled] = ["HUMANS.MDS", "HUMANS.MSB"].map(|name| {
        let folder = Folder::fixture("gothic2");
        std::fs::remove_file(folder.path("Anims/Humans.mds")).unwrap();
        folder.write(&format!("Anims/{name}"), sample(name));
        folder
    });
    let diff = || {
        let other = compiled.path("");
        let run = source
            .run(&["diff", ".", other.to_str().unwrap(), "--format", "json"])
            .json();
        json!([run["changes"], run["not_compared"]])
    };
    assert_eq!(diff(), json!([[], []]));
    // All animations are compared, also those of no fight.
    source.replace("Anims/HUMANS.MDS", "\"s_Run\"", "\"s_Other\"");
    assert_eq!(diff(), json!([[], ["HUMANS.MSB"]]));

    std::fs::remove_file(compiled.path("Anims/Tusker.mds")).unwrap();
    compiled.write("Anims/TUSKER.MSB", sample("WARAN.MSB"));
    let attack = &crate::installed::npc(&compiled, ".", "Tusker")["animations"]["MOVE_ATTACK"];
    assert_eq!(
        json!([attack["seconds"], attack["hits"]]),
        json!([0.6, [0.32]])
    );
}

#[test]
#[ignore = "needs the samples"]
fn both_archives_hold_the_same_files() {
    // Only their names are changed, to those of models, which `diff` compares word for word.
    let as_models = |name: &str| {
        let mut bytes = sample(name);
        for entry in bytes[296..296 + 7 * 80].chunks_mut(80) {
            if let Some(dot) = entry[..64].iter().rposition(|&byte| byte == b'.') {
                entry[dot..dot + 4].copy_from_slice(b".MDS");
            }
        }
        bytes
    };
    let folder = Folder::fixture("packed");
    let mut plain = as_models("basic.vdf");
    folder.write("Plain.mod", &plain);
    folder.write("Zipped.mod", as_models("basic_zipped.vdf"));
    let differing = |other| -> Value {
        folder
            .run(&["diff", other, "Zipped.mod", "--format", "json"])
            .json()["not_compared"]
            .take()
    };
    assert_eq!(items(&differing(".")).len(), 5);
    assert_eq!(differing("Plain.mod"), json!([]));
    plain[30_000] ^= 1;
    folder.write("Plain.mod", &plain);
    assert_eq!(differing("Plain.mod"), json!(["GPL-3.0.MDS"]));
}

#[test]
#[ignore = "needs the games"]
fn one_script_with_the_games_list_gives_the_whole_card() {
    let game = games().join("gothic2");
    let folder = Folder::new(&[(
        "combat-ls.toml",
        &format!("game-dir = '{}'", game.display()),
    )]);
    let wolf = "Story/NPC/Monster/MST_Wolf.d";
    for path in ["Gothic.src", wolf] {
        folder.write(
            path,
            std::fs::read(game.join("Scripts/Content").join(path)).unwrap(),
        );
    }
    let mut whole = crate::installed::npc(&folder, game.to_str().unwrap(), "Wolf");
    whole["path"] = wolf.into();
    assert_eq!(crate::installed::npc(&folder, ".", "Wolf"), whole);
    assert!(whole["animations"].is_object() && whole["reach"] == 200);
    assert_eq!(folder.rules(), [""; 0]);
}

/// The compiled file is of the English game, and the sources are of the German one.
#[test]
#[ignore = "needs the samples"]
fn gothic_dat_differs_from_the_sources_only_where_they_do() {
    let folder = Folder::copy_of(&games().join("gothic1"));
    folder.write("Scripts/_compiled/GOTHIC.DAT", sample("GOTHIC.DAT"));
    let arguments = [
        "diff",
        "Scripts/_compiled/GOTHIC.DAT",
        "Scripts/content",
        "--format",
        "json",
    ];
    let diff = folder.run(&arguments).exits(1).json();
    for change in items(&diff["changes"]) {
        let fields = texts(&change["values"], "/field");
        assert!(
            !fields.is_empty() && fields.iter().all(|field| field == "display_name"),
            "{change}"
        );
    }
    let names = texts(&diff["not_compared"], "");
    let is_named = |name: &str| names.iter().any(|other| other == name);
    assert!(is_named("B_Kapitelwechsel") && is_named("CH1_JoinOC"));
    // They have instances as numbers, `NOFUNC`, a `const func`, floats and an umlaut.
    for same in [
        "Spell_Logic_Trf_Wolf",
        "C_PCIsInMyRoom",
        "ZS_Berzerk_Loop",
        "PLAYER_PERC_ASSESSMAGIC",
        "B_Scale",
        "Value_Zähne",
    ] {
        assert!(!is_named(same), "{same}");
    }
}

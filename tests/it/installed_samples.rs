//! Real compiled files and archives. Their licences keep them out of this repository, so these tests run only when
//! asked for. `COMBAT_LS_COMPILED` names a folder with:
//!
//! - `GOTHIC.DAT`, of Gothic 1, from VaanaCZ/gothic-1-classic-scripts;
//! - `HUMANS.MDS` and its `HUMANS.MSB`, from lootabox/g2ultimatestranger;
//! - `WARAN.MSB`, `basic.vdf` and `basic_zipped.vdf`, from the tests of GothicKit/ZenKit.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::games::{assert_npcs_are_the_games, games};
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
fn gothic_dat_gives_every_npc_alone_and_packed() {
    let folder = Folder::new(&[]);
    let files = [(CONTENT_DAT, sample("GOTHIC.DAT"))];
    folder.write("GOTHIC.DAT", &files[0].1);
    folder.write("Plain.vdf", archive(&files, Packing::Plain, 0));
    folder.write("Zipped.mod", archive(&files, Packing::Zipped, 0));
    for path in ["GOTHIC.DAT", "Plain.vdf", "Zipped.mod"] {
        assert_npcs_are_the_games(&folder.show(path), "gothic1", 706);
    }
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
    let whole = crate::installed::npc(&folder, game.to_str().unwrap(), "Wolf");
    assert_eq!(crate::installed::npc(&folder, ".", "Wolf"), whole);
    assert!(whole["animations"].is_object() && whole["reach"] == 200);
    assert_eq!(folder.rules(), [""; 0]);
}

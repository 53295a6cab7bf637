//! Both Gothic games, whole, as mods ship and as modders change them. They need `COMBAT_LS_GAMES`.

use std::path::PathBuf;

use crate::copies::{moves_of_npcs, take};
use crate::support::*;

const GAMES: [(&str, &str); 2] = [
    ("gothic1", "Scripts/content"),
    ("gothic2", "Scripts/Content"),
];
const DAT: &str = "Scripts/_compiled/FIGHT.DAT";

pub fn game(name: &str) -> Folder {
    let games = std::env::var_os("COMBAT_LS_GAMES").expect("COMBAT_LS_GAMES names the games");
    Folder::copy_of(&PathBuf::from(games).join(name))
}

fn path_of(folder: &Folder, name: &str) -> String {
    folder
        .files()
        .into_iter()
        .find(|path| path.to_uppercase().ends_with(&name.to_uppercase()))
        .unwrap()
}

#[test]
#[ignore = "needs the games"]
fn fight_dat_equals_its_sources_and_stands_in_for_them() {
    for (name, content) in GAMES {
        let folder = game(name);
        folder.run(&["diff", DAT, content]).exits(0);
        let whole = folder.show(content);
        for path in folder.files() {
            let upper = path.to_uppercase();
            if upper.contains("/FAI/")
                || upper.ends_with("/FIGHT.SRC")
                || upper.ends_with("_INTERN/FIGHT.D")
            {
                std::fs::remove_file(folder.path(&path)).unwrap();
            }
        }
        folder.run(&["check"]).exits(0);
        assert!(folder.show(".") == whole);
    }
}

#[test]
#[ignore = "needs the games"]
fn copies_and_renames_keep_every_npcs_moves() {
    for (name, _) in GAMES {
        let folder = game(name);
        let before = (folder.rules(), moves_of_npcs(&folder));
        let (wolf, tactic) = (
            path_of(&folder, "/MST_Wolf.d"),
            path_of(&folder, "/FAI_Molerat.d"),
        );
        take(&folder, &wolf, "INSTANCE Wolf", "Give it its own copy");
        take(&folder, &tactic, "FA_MY_W_FOCUS", "Copy to a new tactic");
        // Gothic 1 has no free number below its limit.
        folder.replace(
            &path_of(&folder, "_intern/Fight.d"),
            "MAX_FIGHTAI",
            "MAX_FIGHTAI = 99, OLD_LIMIT",
        );
        let mut client = Client::start(&folder);
        for (path, at, new_name) in [
            (&tactic, "FA_MY_W_FOCUS", "77"),
            (&wolf, "FAI_WOLF", "FAI_HOUND"),
        ] {
            for (path, text) in client.rename(path, at, new_name).unwrap() {
                folder.write(&path, encoding_rs::WINDOWS_1252.encode(&text).0);
            }
        }
        assert!((folder.rules(), moves_of_npcs(&folder)) == before);
    }
}

//! What `scripts/fuzz` runs. Only a fuzzer's build and the tests have this module.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::WINDOWS_1252;

use crate::daedalus::Script;
use crate::gothic::compiled;
use crate::gothic::models::ModelScript;
use crate::project::{self, Options, UnitId};
use crate::redguard::game;
use crate::vfs::{Archive, Files, Memory};

/// Nothing for a name that no reader has.
pub fn reader(name: &str) -> Option<fn(&[u8])> {
    Some(match name {
        "archive" => archive,
        "gothic-dat" => gothic_dat,
        "msb" => msb,
        "mds" => |bytes| {
            model(ModelScript::new(crate::text::Source::new(
                "A.mds",
                WINDOWS_1252.decode(bytes).0,
            )))
        },
        "mod-ini" => |bytes| report(UnitId::Compiled, "/System/A.ini", "/System/A.ini", bytes),
        "fight-dat" => |bytes| report(UnitId::Compiled, "/FIGHT.DAT", "/FIGHT.DAT", bytes),
        "fight-script" => |bytes| report(UnitId::Fight, "/Fight.src", "/Fight.d", bytes),
        "content-script" => |bytes| report(UnitId::Fight, "/Fight.src", "/Content.d", bytes),
        "src" => |bytes| report(UnitId::Fight, "/Fight.src", "/Fight.src", bytes),
        "settings" => |bytes| report(UnitId::Fight, "/Fight.src", "/combat-ls.toml", bytes),
        "combat-ini" => |bytes| report(UnitId::Combat, ORIGINAL, ORIGINAL, bytes),
        "patch" => |bytes| report(UnitId::Patch, PATCH, PATCH, bytes),
        "mod-list" => |bytes| report(UnitId::Mods, MOD_LIST, MOD_LIST, bytes),
        "rgm" => |bytes| _ = game::read_actors(Cursor::new(bytes)),
        "rtx" => |bytes| _ = game::read_lines(Cursor::new(bytes)),
        "sfx" => |bytes| _ = game::read_sound_count(Cursor::new(bytes)),
        _ => return None,
    })
}

const ORIGINAL: &str = "/backup/COMBAT.INI";
const PATCH: &str = "/Mods/A/INI Changes.txt";
const MOD_LIST: &str = "/Mod List.txt";

/// The files around the one that is fuzzed.
const OTHERS: [(&str, &str); 7] = [
    ("/Fight.src", "Fight.d"),
    ("/Gothic.src", "Content.d"),
    (
        "/Fight.d",
        "const int MAX_FIGHTAI = 9; class C_FightAI { var int move[6]; };",
    ),
    (
        "/Content.d",
        "const int FAI_A = 1; instance A (C_Npc) { fight_tactic = FAI_A; };",
    ),
    (
        ORIGINAL,
        "[misc]\nmax_taunts=1\n[attack00]\ntype=0\ndamage=1\n[taunt00]\ntype=0\n",
    ),
    (PATCH, "COMBAT.INI\n  [attack00]\n    damage=2\n"),
    (MOD_LIST, ""),
];

/// Reads a file as a part of its unit, checks that, and makes its report.
fn report(unit: fn(std::path::PathBuf) -> UnitId, root: &str, path: &str, bytes: &[u8]) {
    let files = Memory::default();
    for (path, text) in OTHERS {
        files.write(Path::new(path), text);
    }
    files.write(Path::new(path), bytes);
    let snapshot = project::workspace_over(Arc::new(files), Options::default()).snapshot();
    _ = project::unit_of(&snapshot, &unit(root.into())).report();
}

fn archive(bytes: &[u8]) {
    let (files, path) = (Memory::default(), Path::new("/A.vdf"));
    files.write(path, bytes);
    let Ok(archive) = Archive::open(Arc::new(files), path) else {
        return;
    };
    for file in archive.search(8, |_| true) {
        assert_eq!(crate::text::normalize(&file), file);
        assert!(file.starts_with(path));
        _ = archive.list(file.parent().unwrap_or(path));
        _ = (&archive as &dyn Files).bytes(&file);
    }
}

fn gothic_dat(bytes: &[u8]) {
    if let Ok(file) = compiled::content(Path::new("GOTHIC.DAT"), bytes, WINDOWS_1252) {
        Script::parse(file);
    }
}

fn msb(bytes: &[u8]) {
    if let Ok(file) = compiled::model(Path::new("A.MSB"), bytes, WINDOWS_1252) {
        model(ModelScript::new(file));
    }
}

fn model(script: ModelScript) {
    if let Some(attack) = script.animation("S_FISTATTACK") {
        let times = [attack.hit(attack.first_frame), attack.seconds(0)];
        assert!(times.into_iter().flatten().all(f64::is_finite));
    }
}

#[test]
fn the_script_names_only_readers_that_run() {
    let parts = include_str!("../scripts/fuzz").split("]='");
    let names: Vec<_> = parts
        .filter_map(|part| part.rsplit_once(" ["))
        .map(|(_, name)| name)
        .collect();
    let readers: Vec<_> = names.iter().filter_map(|name| reader(name)).collect();
    assert_eq!(readers.len(), 16, "{names:?}");
    for read in readers {
        read(b"[FILES]\nVDF=A.mod\n");
    }
}

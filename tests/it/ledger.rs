//! `diff` accounts for every file, and tells of what it finds in few and true words.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::gothic_diff::{diff, edited};
use crate::not_compared::{SAME, between, json_between, with_story};
use crate::support::archive::{Packing, archive};
use crate::support::*;

const MONSTERS: &str = "Story/NPC/Monsters.d";
const PATCH: &str = "Mods/Harder Guards/INI Changes.txt";

fn twice(fixture: &str) -> [Folder; 2] {
    [(); 2].map(|()| Folder::fixture(fixture))
}

fn packed(path: &str, bytes: &[u8], time: usize) -> Vec<u8> {
    archive(&[(path, bytes.to_vec())], Packing::Zipped, time)
}

/// In every format, with the status 0.
#[track_caller]
fn assert_only_named(folders: &[Folder; 2], paths: &[&str]) {
    assert_eq!(json_between(folders)["files_not_compared"], json!(paths));
    for format in ["text", "markdown"] {
        let words = between(folders, &["--format", format]).exits(0).stdout;
        assert_has(&words.replace('\\', ""), paths);
        assert!(!words.contains(SAME), "{words}");
    }
}

#[test]
fn a_side_that_stops_compiling_is_the_first_change() {
    let (classes, constants) = ("_INTERN\\CLASSES.D", "_INTERN\\CONSTANTS.D");
    let (base, tactics) = ("_INTERN\\FIGHT.D", "FAI\\FAI_*.D");
    let swap = |list, a, b| vec![(list, a, "@"), (list, b, a), (list, "@", b)];
    for (mut edits, list) in [
        (swap("Gothic.src", classes, constants), "Gothic.src"),
        (swap("Fight.src", base, tactics), "Fight.src"),
        (vec![("Story/World.d", "};", "}")], "Gothic.src"),
        (vec![("FAI/FAI_Tusker.d", "};", "} }")], "Fight.src"),
        (
            vec![("Gothic.src", "WORLD.D", "WORLD.D\nGone.d")],
            "Gothic.src",
        ),
    ] {
        edits.push((MONSTERS, "STRENGTH] = 8", "STRENGTH] = 9"));
        let folder = edited(&edits);
        // The game doesn't ask what a user has turned off.
        folder.write("combat-ls.toml", "[rules]\nsyntax-error = 'off'");
        let first = diff(&folder, "json").exits(1).json()["changes"][0].take();
        let values = json!([{"subject": list, "field": "compiles", "old": true, "new": false}]);
        assert_eq!(first["values"], values, "{first}");
        assert!(
            diff(&folder, "markdown")
                .stdout
                .starts_with("### Compiling")
        );

        let original = repository("fixtures/gothic2");
        let back = folder.run(&["diff", ".", original.to_str().unwrap()]);
        assert_has(&back.exits(1).stdout, &["compiles again"]);
        let both = folder.run(&["diff", ".", "."]).exits(0).stdout;
        assert!(
            both.contains("Neither side") && !both.contains(SAME),
            "{both}"
        );
    }
}

#[test]
fn what_the_game_loads_beside_the_fight_is_named() {
    for path in [
        "System/Autorun/Harder.d",
        "System/Autorun/Harder.dll",
        "_work/Data/Worlds/World.zen",
        "_work/Data/Scripts/System/VisualFX/Fire.d",
        "_work/Data/Scripts/_compiled/FIGHT.DAT",
        "Ninja/Mine/Menu_G2.src",
    ] {
        let folders = twice("packed");
        folders[1].write(path, "// new");
        assert_only_named(&folders, &[path]);
        folders[0].write(path, "// old");
        assert_only_named(&folders, &[path]);
    }
    let folders = twice("packed");
    let path = "System/Autorun/Harder.dll";
    folders[1].write("Data/Plugin.vdf", packed(path, b"1", 9));
    assert_only_named(&folders, &["Data/Plugin.vdf/SYSTEM/AUTORUN/HARDER.DLL"]);
    folders[0].write("Data/Plugin.vdf", packed(path, b"2", 9));
    assert_only_named(&folders, &["Data/Plugin.vdf/SYSTEM/AUTORUN/HARDER.DLL"]);

    // Beside its sources, nobody reads a compiled file.
    let folders = twice("gothic2");
    folders[1].write("_compiled/FIGHT.DAT", "other");
    assert_only_named(&folders, &["_compiled/FIGHT.DAT"]);
}

#[test]
fn an_archive_stands_for_itself_if_it_is_damaged_or_overtakes_another() {
    let folders = twice("packed");
    folders[1].write("Data/Update.vdf", "damaged");
    assert_only_named(&folders, &["Data/Update.vdf"]);
    folders[0].write("Data/Update.vdf", "damaged");
    assert!(!between(&folders, &[]).exits(0).stdout.contains(SAME));

    folders[0].write("Data/Update.vdf", packed("WORLD.ZEN", b"1", 1));
    folders[1].write("Data/Update.vdf", packed("WORLD.ZEN", b"1", 2));
    assert_has(&between(&folders, &[]).exits(0).stdout, &[SAME]);
    folders[1].write("Data/Update.vdf", packed("WORLD.ZEN", b"1", 9));
    assert_only_named(&folders, &["Data/Update.vdf"]);
}

#[test]
fn two_released_mods_are_compared_by_what_they_hold() {
    let folder = Folder::fixture("packed");
    for (name, world) in [("One.mod", b"1"), ("Same.mod", b"1"), ("Two.mod", b"2")] {
        folder.write(name, packed("Worlds/Isle.zen", world, 9));
    }
    let files = |old, new| {
        folder.run(&["diff", old, new, "--format", "json"]).json()["files_not_compared"].take()
    };
    assert_eq!(files("One.mod", "Same.mod"), json!([]));
    assert_eq!(
        files("One.mod", "Two.mod"),
        json!(["Two.mod/WORLDS/ISLE.ZEN"])
    );
    assert_eq!(files(".", "Two.mod"), json!(["Two.mod/WORLDS/ISLE.ZEN"]));
}

#[test]
fn what_a_game_loads_beside_a_released_mod_is_named_too() {
    for (path, named) in [
        ("System/Autorun/Plugin.dll", "System/Autorun/Plugin.dll"),
        ("Data/Patch.vdf", "Data/Patch.vdf/WORLD.ZEN"),
        ("_work/Data/Worlds/Isle.zen", "_work/Data/Worlds/Isle.zen"),
    ] {
        let folders = twice("packed");
        folders[1].write(path, packed("WORLD.ZEN", b"1", 1));
        folders[1].write("Data/ModVDF/Other.mod", packed("OTHER.ZEN", b"1", 1));
        for own in ["System/Boss.ini", "Data/ModVDF/Boss.mod"] {
            let old = folders[0].path(own);
            let arguments = ["diff", old.to_str().unwrap(), own, "--format", "json"];
            let found = folders[1].run(&arguments).json();
            assert_eq!(found["files_not_compared"], json!([named]), "{own}");
        }
    }
}

#[test]
fn so_are_a_mod_lists_originals_a_lost_list_and_letters_that_read_alike() {
    let folders = twice("redguard/stack");
    folders[1].write("Game/backup/ITEM.INI", "new");
    let old = folders[0].path("Mod List.txt");
    let arguments = [
        "diff",
        old.to_str().unwrap(),
        "Mod List.txt",
        "--format",
        "json",
    ];
    let found = folders[1].run(&arguments).json();
    assert_eq!(found["files_not_compared"], json!(["backup/ITEM.INI"]));

    let folders = twice("gothic2");
    std::fs::remove_file(folders[1].path("Fight.src")).unwrap();
    assert_has(
        &json_between(&folders)["files_not_compared"].to_string(),
        &["Fight.src"],
    );

    let folders = twice("gothic2");
    for (folder, letter) in folders.iter().zip([0xe4, 0xf6]) {
        folder.write("combat-ls.toml", "encoding = 'utf-8'");
        folder.write(
            "Story/Word.d",
            [b"const string WORD = \"", &[letter][..], b"\";"].concat(),
        );
        folder.write(
            "Gothic.src",
            folder.read("Gothic.src") + "\r\nStory\\Word.d",
        );
    }
    assert_only_named(&folders, &["Story/Word.d"]);
}

#[test]
fn sounds_textures_and_documents_are_only_counted() {
    let folders = twice("gothic2");
    for path in [
        "Sound/Growl.WAV",
        "Textures/Fur.tga",
        "README.md",
        ".vscode/settings.json",
    ] {
        folders[1].write(path, "new");
    }
    assert_eq!(json_between(&folders)["files_not_compared"], json!([]));
    assert_has(
        &between(&folders, &[]).exits(0).stdout,
        &[SAME, "3 changed files", "Growl.WAV"],
    );
}

#[test]
fn what_a_redguard_mod_changes_beside_combat_ini_is_named() {
    for name in ["Map Changes.txt", "RTX Changes.txt"] {
        let (folders, path) = (
            twice("redguard/stack"),
            format!("Mods/Harder Guards/{name}"),
        );
        folders[1].write(&path, "x");
        assert_only_named(&folders, &[&path]);
        let old = folders[0].path(PATCH);
        let alone = folders[1]
            .run(&["diff", old.to_str().unwrap(), PATCH])
            .exits(0);
        assert_has(&alone.stdout, &[name]);
    }
    let folders = twice("redguard/stack");
    let with_items = folders[0].read(PATCH) + "ITEM.INI\r\n  [sword]\r\n  damage = 9\r\n";
    folders[1].write(PATCH, &with_items);
    assert_only_named(&folders, &[PATCH]);
    folders[0].write(PATCH, with_items + "\r\n");
    assert_has(&between(&folders, &[]).exits(0).stdout, &[SAME]);

    for folder in &folders {
        folder.write("Mods/Maps/Map Changes.txt", "x");
    }
    folders[1].write(
        "Mod List.txt",
        folders[0].read("Mod List.txt") + "true\tMaps\r\n",
    );
    assert_only_named(&folders, &["Mod List.txt"]);
}

#[test]
fn a_deeper_project_that_is_left_out_is_named() {
    let folders = twice("gothic2");
    for (folder, level) in folders.iter().zip([1, 2]) {
        folder.write("Addon/Gothic.src", "Boss.d");
        folder.write(
            "Addon/Boss.d",
            format!("instance Boss (C_Npc) {{ level = {level}; }};"),
        );
    }
    assert_only_named(&folders, &["Addon/Boss.d"]);
    for command in ["show", "report"] {
        assert_has(
            &folders[0].run(&[command]).exits(0).stderr,
            &["leaves out Addon"],
        );
    }
}

#[test]
fn a_compared_change_hides_no_other_of_its_declaration() {
    let story = |level: u32, rest: &str| {
        format!(
            "var int Stage;
            func void Train (var C_Npc slf) {{ slf.attribute[ATR_STRENGTH] = {level}; {} }};
            instance Boss (C_Npc) {{ level = {level}; {rest} Train (self); }};",
            rest.replace("self", "slf")
        )
    };
    for (old, new, hidden) in [
        ("self.flags = 8;", "self.flags = 8;", json!([])),
        (
            "self.flags = 8;",
            "self.flags = 16;",
            json!(["Train", "Boss"]),
        ),
        ("", "Npc_SetTrueGuild (self, 3);", json!(["Train", "Boss"])),
        (
            "if (1) { self.flags = 8; };",
            "if (0) { self.flags = 8; };",
            json!(["Train", "Boss"]),
        ),
        (
            "if (0) { self.flags = 8; } else if (1) { self.guild = 1; };",
            "if (0) { self.flags = 8; } else if (2) { self.guild = 1; };",
            json!([]),
        ),
        (
            "if (0) { self.guild = 1; } else { self.flags = 8; };",
            "if (1) { self.guild = 1; } else { self.flags = 8; };",
            json!(["Train", "Boss"]),
        ),
        (
            "const int BITS = 8; self.flags = BITS;",
            "const int BITS = 16; self.flags = BITS;",
            json!(["Train", "Boss"]),
        ),
        ("self.guild = Stage;", "self.guild = Stage;", json!([])),
        (
            "self.guild = Stage;",
            "self.guild = 5 * Stage;",
            json!(["Train", "Boss"]),
        ),
        (
            "",
            "if (Stage > 2) { self.guild = 5; };",
            json!(["Train", "Boss"]),
        ),
        (
            "var int n; n = Stage; self.guild = n;",
            "var int n; n = Stage; self.guild = 2 * n;",
            json!(["Train", "Boss"]),
        ),
        (
            "Print (\"%s\");",
            "PRINT (\"%S\");",
            json!(["Train", "Boss"]),
        ),
        ("", "CreateInvItem (self, ItMw_Cudgel);", json!([])),
    ] {
        let found = json_between(&with_story(&story(1, old), &story(2, new)));
        assert_ne!(found["changes"], json!([]));
        assert_eq!(found["not_compared"], hidden, "{new}");
    }
}

#[test]
fn an_npc_isnt_blamed_for_what_the_heros_change_does() {
    let hero = "Story/NPC/Hero.d";
    let folder = edited(&[(MONSTERS, "STRENGTH] = 8;", "STRENGTH] = 9;")]);
    folder.replace(hero, "};", "attribute[ATR_HITPOINTS_MAX] = 720; };");
    let found = diff(&folder, "json").exits(1).json();
    let is_toad = |it: &&Value| it["subjects"][0] == "Moss_Toad";
    let hits = &items(&found["changes"]).iter().find(is_toad).unwrap()["effects"][0];
    assert_eq!([&hits["old"], &hits["new"]], [90.0, 80.0], "{found}");
}

/// Twenty kinds of monsters, of which all but the last have `call` at their end.
fn bestiary(call: &str) -> String {
    let mut text = "func void B_Harder (var C_Npc slf) { slf.attribute[ATR_HITPOINTS_MAX] = slf.attribute[ATR_HITPOINTS_MAX] * 13 / 10; };\n".to_owned();
    if call.is_empty() {
        text.clear();
    }
    for number in 1..=20 {
        let call = if number < 20 { call } else { "" };
        text += &format!(
            "prototype Kind{number} (C_Npc) {{ guild = GIL_TUSKER; attribute[ATR_HITPOINTS_MAX] = {}; {call} }};
            instance Beast{number} (Kind{number}) {{ name = \"Beast no. {number}\"; }};
            func void Place{number} () {{ Wld_InsertNpc (Beast{number}, \"A\"); }};\n",
            number * 37
        );
    }
    text
}

#[test]
fn many_changes_of_one_kind_are_one_line_that_names_those_left_out() {
    let folders = with_story(&bestiary(""), &bestiary("B_Harder (self);"));
    let found = json_between(&folders);
    assert_eq!(found["not_compared"], json!([]));
    let [change] = items(&found["changes"]) else {
        panic!("{found}");
    };
    assert_eq!(change["subjects"][0], "B_Harder");
    assert_eq!(
        texts(&change["values"], "/field")
            .iter()
            .filter(|it| *it == "hitpoints")
            .count(),
        19
    );
    let words = [
        "19 monsters have 30% more hit points, from B_Harder",
        "doesn't reach",
    ];
    assert_has(change["text"].as_str().unwrap(), &words);
    let notes = between(&folders, &["--format", "markdown"]).stdout;
    assert_has(
        &notes,
        &["### Harder\n\n- 19 monsters have 30% more hit points"],
    );
    assert!(notes.split_whitespace().count() < 70, "{notes}");
}

#[test]
fn release_notes_leave_out_hits_that_nobody_notices_and_start_no_list() {
    let guard = |chance| {
        format!(
            "instance Guard (C_Npc) {{ name = \"1. Wache\"; attribute[ATR_STRENGTH] = 100; EquipItem (self, ItMw_Rapier); HitChance[NPC_TALENT_1H] = {chance}; }};
            func void Place () {{ Wld_InsertNpc (Guard, \"A\"); }};"
        )
    };
    let folders = with_story(&guard(90), &guard(92));
    assert_has(&between(&folders, &[]).stdout, &["hits to bring down"]);
    let notes = between(&folders, &["--format", "markdown"]).stdout;
    assert_has(&notes, &["- 1\\. Wache: "]);
    assert!(!notes.contains("hits to bring down"), "{notes}");
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    Change,
    Add,
    Remove,
}

const FIXTURES: [&str; 5] = [
    "gothic2",
    "installed",
    "packed",
    "redguard/stack",
    "redguard/arena",
];
const NEW_NAMES: [&str; 7] = [
    "X.d",
    "X.src",
    "X.dll",
    "X.zen",
    "X.wav",
    "Map Changes.txt",
    "X.mds",
];

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_file_that_differs_is_accounted_for(
        fixture in prop::sample::select(&FIXTURES[..]),
        edit in prop::sample::select(vec![Edit::Change, Edit::Add, Edit::Remove]),
        new_name in prop::sample::select(&NEW_NAMES[..]),
        is_packed: bool,
        file: Index,
    ) {
        let folders = twice(fixture);
        // As it comes, this mod changes nothing.
        for folder in folders.iter().filter(|_| fixture == "redguard/arena") {
            folder.replace("Mods/Mine/INI Changes.txt", "35000", "34000");
        }
        let mut paths = folders[0].files();
        paths.retain(|path| path != "combat-ls.toml");
        let (mut path, new) = (file.get(&paths).clone(), &folders[1]);
        // Each of these means something in its kind of file.
        let addition = match path.rsplit('.').next().unwrap().to_lowercase().as_str() {
            "src" => "\r\nNew.d\r\n",
            "txt" => "\r\ntrue\tNew\r\nITEM.INI\r\n  [sword]\r\n  damage = 9\r\n",
            "ini" => "\r\n[misc]\r\nnode_timer=7331\r\n",
            "mds" => "\r\naniEnum\r\n",
            _ => "\r\nconst int NEW = 7331;\r\n",
        };
        let mut versions = [Some(new.bytes(&path)), None];
        match edit {
            Edit::Change => versions[1] = Some([new.bytes(&path), addition.into()].concat()),
            Edit::Remove => {}
            Edit::Add => {
                path = format!("{}{new_name}", &path[..path.rfind('/').map_or(0, |at| at + 1)]);
                versions = [None, Some(b"const int NEW = 7331;".into())];
            }
        }
        let name = path.rsplit('/').next().unwrap().to_uppercase();
        for (folder, bytes) in folders.iter().zip(versions) {
            match (bytes, is_packed) {
                (Some(bytes), false) => folder.write(&path, bytes),
                (Some(bytes), true) => folder.write("Data/More.vdf", packed(&name, &bytes, 1)),
                (None, false) => _ = std::fs::remove_file(folder.path(&path)),
                (None, true) => {}
            }
        }

        let run = between(&folders, &["--format", "json"]);
        // Bytes behind the end of a compiled file or an archive, or a second [misc], are never loaded.
        let may_load_the_same = matches!(edit, Edit::Change)
            && [".DAT", ".VDF", ".MOD", "COMBAT.INI", "LIST.TXT"].iter().any(|it| name.ends_with(it));
        if run.status != 2 && !may_load_the_same {
            let (found, text) = (run.json(), between(&folders, &[]).stdout);
            let is_named = found["files_not_compared"].to_string().to_uppercase().contains(&name);
            let is_counted = text.contains("no part in a fight") && name.ends_with(".WAV");
            let is_told = found["changes"] != json!([]) || found["not_compared"] != json!([]);
            prop_assert!(is_told || is_named || is_counted, "{path}: {text}");
            prop_assert!(is_counted || !text.contains(SAME), "{path}: {text}");
        }
    }
}

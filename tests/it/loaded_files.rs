//! In an installed game, we read the file that the engine reads.

use serde_json::json;

use crate::installed::{beast, npc, with_game};
use crate::support::archive::{Packing, archive};
use crate::support::compiler::compile_content;
use crate::support::generate::FIGHT_D;
use crate::support::install::*;
use crate::support::*;

const INI: &str = "System/Boss.ini";
const MOD: &str = "Data/ModVDF/Boss.mod";

fn with_strength(strength: &str) -> Vec<u8> {
    compile_content(&content().replace("= 30; };", &format!("= {strength}; }};")))
}

fn packed(files: &[(&str, Vec<u8>)], time: usize) -> Vec<u8> {
    archive(files, Packing::Plain, time)
}

#[test]
fn a_mods_ini_names_its_compiled_scripts_and_its_hero() {
    let folder = Folder::fixture("packed");
    let other_tactics = fight_dat(&FIGHT_D.replace("MAX_FIGHTAI = 50", "MAX_FIGHTAI = 5"));
    let files = [
        ("SAGA.DAT", with_strength("44")),
        ("MOVES.DAT", other_tactics),
    ];
    folder.write(MOD, packed(&files, 6));
    let ini = "[FILES]\nVDF=Boss.mod\nGame=Content\\Saga\nfightai = Content/Moves ; ours\n[SETTINGS]\nPlayer=Guard\n";
    folder.write(INI, ini);
    for path in [INI, MOD] {
        assert_eq!(npc(&folder, path, "Boar")["strength"], 44, "{path}");
        let card = folder.run(&["show", path, "--npc", "Boar"]).exits(0).stdout;
        assert_has(&card, &["to bring down GUARD", "Does not load"]);
    }
    folder.write(INI, ini.replace("Saga", "Sage"));
    assert_has(
        &folder.run(&["show", INI]).exits(2).stderr,
        &["runs SAGE.DAT"],
    );
}

#[test]
fn an_archive_wins_over_a_loose_compiled_file_but_not_over_sources() {
    let folder = Folder::fixture("packed");
    folder.write(CONTENT_DAT, with_strength("99"));
    assert_eq!(npc(&folder, ".", "Boar")["strength"], 30);
    assert_eq!(npc(&folder, CONTENT_DAT, "Boar")["strength"], 99);

    let sources = "_work/Data/Scripts/Content";
    folder.write(&format!("{sources}/Gothic.src"), "Boss.d");
    folder.write(&format!("{sources}/Boss.d"), BOSS);
    folder.write(
        "_work/Data/Anims/_compiled/BOAR.MSB",
        archive::model(20, "15"),
    );
    assert_eq!(beast(&folder, sources, "Boar"), json!([30, 80, 27, [0.2]]));
    let model =
        r#"ani ("s_FistAttack" 1 "" 0 0 M. "a.asc" F 1 20) *eventTag (0 "DEF_OPT_FRAME" "10")"#;
    folder.write("_work/Data/Anims/Boar.mds", model);
    folder.write(&format!("{sources}/Boss.d"), BOAR.replace("30", "31"));
    assert_eq!(beast(&folder, sources, "Boar"), json!([31, 80, 27, [0.4]]));
}

#[test]
fn a_later_vdf_wins_over_a_mod_which_wins_a_tie() {
    let folder = Folder::fixture("packed");
    for (time, strength) in [(5, 35), (6, 35), (7, 50)] {
        let update = packed(&[(CONTENT_DAT, with_strength("50"))], time);
        folder.write("Data/Update.vdf", update);
        for path in [INI, MOD] {
            assert_eq!(npc(&folder, path, "Boar")["strength"], strength, "{time}");
            let notes = folder.run(&["show", path]).stderr;
            assert_eq!(notes.contains("later than Boss.mod"), time == 7, "{notes}");
        }
    }
}

#[test]
fn a_patchs_additions_to_a_model_are_read() {
    let folder = with_game(&[("Content_G2.src", "Boss.d"), ("Boss.d", BOSS)]);
    for (name, frame, hit) in [
        ("Anims_Boar.mds", 10, 0.4),
        ("Anims_Boar_G1.mds", 20, 0.4),
        ("anims_boar_g2.MDS", 15, 0.6),
    ] {
        let head = r#"Model ("Boar") { aniEnum { ani ("s_FistAttack" 1 "" 0 0 M. "a.asc" F 1 20)"#;
        let text = format!("{head} *eventTag (0 \"DEF_OPT_FRAME\" \"{frame}\") }} }}");
        folder.write(&format!("mod/{name}"), text);
        let boss = npc(&folder, "mod", "Boss");
        assert_eq!(
            boss["animations"]["MOVE_ATTACK"]["hits"],
            json!([hit]),
            "{name}"
        );
        assert!(boss["animations"]["MOVE_PARADE"].is_object(), "{boss}");
    }
}

#[test]
fn packed_patches_and_plugins_that_are_not_read_are_named() {
    for (path, words) in [
        ("Ninja/Mine/Fight.src", "Ninja patches in Extra.vdf"),
        ("Ninja/Mine/Anims_Boar.mds", "Ninja patches in Extra.vdf"),
        ("System/Autorun/Harder.d", "HARDER.D in Extra.vdf"),
    ] {
        let folder = Folder::fixture("packed");
        folder.write("Data/Extra.vdf", packed(&[(path, b"// x".into())], 9));
        assert_has(&folder.run(&["show", "."]).exits(0).stderr, &[words]);
    }
}

#[test]
fn an_archive_with_an_unknown_flag_is_plain() {
    let folder = Folder::fixture("packed");
    let mut bytes = packed(&[(CONTENT_DAT, with_strength("50"))], 9);
    bytes[archive::HEADER_BYTES - 4] = 0x01;
    folder.write("Data/Update.vdf", bytes);
    assert_eq!(npc(&folder, ".", "Boar")["strength"], 50);
}

#[test]
fn instruction_45_does_nothing() {
    // Its sign, which is instruction 30, changes nothing either.
    let compile = |sign| {
        compile_content(&content().replace("= 30; };", &format!("= {sign}(TRUE) + 29; }};")))
    };
    let (mut bytes, other) = (compile("+"), compile("!"));
    let sign = bytes.iter().zip(&other).position(|(a, b)| a != b).unwrap();
    assert_eq!(bytes[sign], 30);
    bytes[sign] = 45;
    let folder = Folder::new(&[]);
    folder.write("GOTHIC.DAT", bytes);
    assert_eq!(npc(&folder, "GOTHIC.DAT", "Boar")["strength"], 30);
}

const PLUGIN: &str = "META { Parser = Game; };
instance Boar (Beast) { Boar_old (); attribute[ATR_STRENGTH] += 5; };
";

#[test]
fn a_union_plugin_is_checked_and_shown_over_its_game() {
    let folder = with_game(&[
        ("Autorun/Harder.d", PLUGIN),
        ("Autorun/More.src", "More\\*.d"),
    ]);
    folder.write("mod/Autorun/More/Boss.d", BOSS);
    let files = [("System/Autorun/Harder.d", PLUGIN.into())];
    folder.write("mod/Harder.vdf", packed(&files, 9));
    for path in [
        "mod",
        "mod/Autorun",
        "mod/Autorun/Harder.d",
        "mod/Harder.vdf",
    ] {
        assert_eq!(
            beast(&folder, path, "Boar"),
            json!([35, 80, 27, [0.2]]),
            "{path}"
        );
        folder
            .run(&["check", path, "--fail-on", "warning"])
            .exits(0);
    }
    assert_eq!(npc(&folder, "mod", "Boss")["strength"], 300);
    assert_has(
        &folder.run(&["diff", "game", "mod"]).exits(1).stdout,
        &["30 → 35"],
    );

    let script = "mod/Autorun/Harder.d";
    let mut client = Client::start(&folder);
    assert_eq!(client.open(script), json!([]));
    assert_has(&client.hover(script, "instance Bo$0ar"), &["hits for 35"]);
    client.replace(script, "+= 5;", "+= ;");
    assert_eq!(client.rules(script), ["syntax-error"]);
    folder.write(script, client.text(script));
    assert_has(
        &folder.run(&["check", "mod"]).exits(1).stdout,
        &["Harder.d"],
    );
}

#[test]
fn a_plugin_in_the_game_isnt_said_to_be_left_out_of_itself() {
    let folder = Folder::fixture("packed");
    folder.write("System/Autorun/Harder.d", PLUGIN);
    let run = folder
        .run(&["show", "System/Autorun", "--npc", "Boar"])
        .exits(0);
    assert_has(&run.stdout, &["hits for 35"]);
    assert!(!run.stderr.contains("weren't read"), "{}", run.stderr);
}

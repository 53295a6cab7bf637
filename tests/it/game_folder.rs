//! COMBAT.INI against the game folder. All game files here are synthetic.

use proptest::prelude::*;
use serde_json::json;

use crate::support::game_files::{Actor, guard, install, rgm, rtx, sfx};
use crate::support::marks::{check_in, ini};
use crate::support::*;

const INI: &str = "COMBAT.INI";
const MAP: &str = "Maps/ISLAND.RGM";

const CLEAN: &str = "
[misc]
...
[attack00]
...
[attack01]
type=2
num_attacks=1
attack00=0
[defend00]
...
[defend01]
...
[taunt00]
type=2
...
[taunt01]
type=2
rtx_label=ZA54
[taunt03]
type=2
rtx_label=#bon
[taunt04]
type=2
...";

fn game() -> Folder {
    let folder = Folder::new(&[(INI, &ini(CLEAN))]);
    install(&folder, ".");
    folder
}

#[test]
fn labels_sounds_and_animations() {
    assert_eq!(game().findings(), json!([]));
    check_in(
        &game(),
        &[(
            INI,
            "
[misc]
sword_clank_1=118
              ^^^ warning unknown-sound
sword_clank_2=117
...
[attack00]
animation=45
          ^^ hint actor-lacks-animation: group 142, anim_swim_forward, among the animations of GUARD (ISLAND)
...
[attack01]
type=2
num_attacks=2
attack00=0
attack01=2
[attack02]
first_collide_frame=8
                    ^ actor-lacks-animation: ends before frame 8
...
[defend00]
animation=45
...
[defend01]
first_collide_frame=50
...
[taunt00]
rtx_label=nope
          ^^^^ warning unknown-label
...",
        )],
    );
}

#[test]
fn slots_that_name_what_does_not_load() {
    let folder = game();
    let actor = Actor {
        attacks: [0, 0, 2, 0, 0, 0, 0, 0, 9],
        defences: [0, 7, 0, 0],
        ..guard()
    };
    folder.write(MAP, rgm(&[actor], true));
    check_in(
        &folder,
        &[(
            INI,
            "
[attack00]
...
[attack02]
^^^^^^^^^^ actor-move-unloaded: GUARD (ISLAND) names attack02, which never loads
^^^^^^^^^^ scan-cutoff
...
[attack03]
^^^^^^^^^^ actor-move-unloaded: names attack09, which this file lacks
^^^^^^^^^^ unloaded-section
...",
        )],
    );
}

#[test]
fn hover_names_actors_in_place_of_the_original_games() {
    let folder = game();
    let troll = Actor {
        name: "TROLL",
        taunts: (3, 1),
        groups: vec![],
        ..guard()
    };
    folder.write("Maps/CAVE.rgm", rgm(&[guard(), troll], false));
    let mut client = Client::start(&folder);
    client.open(INI);
    let attack = client.await_hover(
        INI,
        "[attack00",
        "Used by GUARD (CAVE and ISLAND) and TROLL (CAVE).",
    );
    assert!(!attack.contains("original game"));
    let squeezed = |hover: String| {
        hover
            .split(' ')
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_has(
        &squeezed(client.hover(INI, "[defend01")),
        &["GUARD (CAVE and ISLAND) 5 frames", "TROLL (CAVE) 0 frames"],
    );
    // Without RAEX the troll's list starts at 0.
    assert_has(
        &squeezed(client.hover(INI, "[taunt00")),
        &[
            "25%, and 25% at death GUARD",
            "100%, and 100% at death TROLL",
        ],
    );
    assert_has(
        &client.hover(INI, "[taunt01"),
        &["18.75%", "\"That hurt.\""],
    );
    assert_has(&client.hover(INI, "[taunt03"), &["56.25%"]);
    assert_has(&client.hover(INI, "[taunt04"), &["No actor"]);
    client.replace(INI, "type=2\nrtx_label=#bon", "type=6\nrtx_label=#bon");
    let taunt = client.hover(INI, "[taunt00");
    assert!(
        taunt.contains("GUARD") && !taunt.contains("25% at death"),
        "{taunt}"
    );
}

#[test]
fn subtitles_show_and_labels_complete_by_their_words() {
    let folder = game();
    folder.write(
        "English.rtx",
        rtx(&[
            ("&004", "Draw ``` [x](y)\nyour sword"),
            ("za54", "That hurt."),
            ("#bon", "Bones"),
        ]),
    );
    let mut client = Client::start(&folder);
    client.open(INI);
    assert!(
        client
            .await_hover(INI, "&004", "your sword")
            .starts_with("````text\n")
    );
    assert!(texts(&client.ask_file("inlayHint", INI), "/label").contains(&"\"That hurt.\"".into()));
    client.replace(INI, "#bon", "hurt that");
    assert_eq!(
        client.complete(INI, "hurt that$0"),
        [("za54 That hurt.".into(), "za54".into())]
    );
    folder.write("English.rtx", rtx(&[("&004", "Changed")]));
    client.await_hover(INI, "&004", "Changed");
}

#[test]
fn show_lists_the_actors() {
    let folder = game();
    let actor = &folder.show(INI)["actors"][0];
    assert_eq!(
        (&actor["attacks"], &actor["defenses"]),
        (
            &json!([{"slot": "double", "index": 1}]),
            &json!([{"slot": "low", "index": 1, "frames": 5}])
        )
    );
    assert_eq!(
        actor["taunt_odds"]["6"][2],
        json!({"index": 3, "odds": 0.5625})
    );
    assert_has(
        &folder.run(&["show"]).stdout,
        &["1 actor in the maps", "GUARD", "low 1 (5 frames)"],
    );
}

#[test]
fn the_setting_names_another_folder() {
    let folder = Folder::new(&[
        ("mod/COMBAT.INI", &ini(&CLEAN.replace("#bon", "nope"))),
        ("combat-ls.toml", r"game-dir = 'Games\Redguard'"),
    ]);
    assert_has(
        &texts(&folder.findings(), "/message")[0],
        &["Redguard", "no such folder"],
    );
    install(&folder, "Games/Redguard");
    assert_eq!(folder.rules(), ["unknown-label"]);
}

#[test]
fn a_huge_rtx_is_never_read_whole() {
    use std::io::{Seek, SeekFrom, Write};
    let folder = game();
    let small = rtx(&[("&004", "Far apart")]);
    let mut file = std::fs::File::create(folder.path("English.rtx")).unwrap();
    file.write_all(&small).unwrap();
    // Four times what may be read of one game file.
    file.seek(SeekFrom::Start(64 << 20)).unwrap();
    file.write_all(&small[small.len() - 12..]).unwrap();
    assert_eq!(folder.show(INI)["taunts"][0]["subtitle"], "Far apart");
}

#[test]
fn a_broken_file_gives_one_message_and_all_else_goes_on() {
    let mut endless_index = rtx(&[]);
    endless_index[8..].copy_from_slice(&u32::MAX.to_le_bytes());
    let endless_chunk = b"RAHD\xff\xff\xff\xff".to_vec();
    for (path, bytes) in [
        ("English.rtx", endless_index),
        (MAP, endless_chunk),
        (MAP, vec![]),
        ("SOUND/main.sfx", sfx(1)[1..].into()),
    ] {
        let folder = game();
        folder.replace(INI, "damage", "damge");
        folder.write(path, bytes);
        let findings = folder.run(&["check", "--format", "json"]).exits(0).json();
        assert_eq!(
            texts(&findings, "/rule"),
            ["unreadable-file", "unknown-key"]
        );
        assert_has(
            &texts(&findings, "/message")[0],
            &[path.rsplit('/').next().unwrap()],
        );
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn damaged_files_never_stop_a_check(
        path in prop::sample::select(&["English.rtx", MAP, "SOUND/main.sfx"][..]),
        damage in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![Just(0u8), Just(255), Just(127), any::<u8>()]), 0..30),
        cut in prop::option::weighted(0.3, any::<prop::sample::Index>()),
    ) {
        let folder = game();
        let mut bytes = folder.bytes(path);
        damage.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        folder.write(path, &bytes);
        prop_assert!(folder.rules().iter().filter(|rule| *rule == "unreadable-file").count() <= 1);
        prop_assert_eq!(items(&folder.show(INI)["attacks"]).len(), 2);
        prop_assert_eq!(folder.bytes(path), bytes);
    }
}

#[test]
fn subtitles_are_code_page_437() {
    let folder = game();
    let mut bytes = rtx(&[("&004", "Touch?")]);
    let mark = bytes.iter().position(|&byte| byte == b'?').unwrap();
    bytes[mark] = 0x82;
    folder.write("English.rtx", bytes);
    assert_eq!(folder.show(INI)["taunts"][0]["subtitle"], "Touché");
}

#[test]
fn the_last_list_of_animations_needs_no_final_zero() {
    let folder = game();
    let mut map = rgm(&[guard()], false);
    let size_at = map.windows(4).position(|tag| tag == b"RAGR").unwrap() + 7;
    map[size_at] -= 2;
    map.drain(map.len() - 6..map.len() - 4);
    folder.write(MAP, map);
    assert_eq!(folder.findings(), json!([]));
    assert_eq!(folder.show(INI)["actors"][0]["defenses"][0]["frames"], 5);
}

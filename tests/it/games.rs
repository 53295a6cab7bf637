//! The NPCs and model scripts of both whole games. Their licence keeps them out of this repository, so these tests
//! run only when asked for: `COMBAT_LS_GAMES=<folder> cargo test -- --ignored`.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::*;

pub fn games() -> PathBuf {
    std::env::var_os("COMBAT_LS_GAMES")
        .expect("COMBAT_LS_GAMES names the games")
        .into()
}

pub fn run(command: &str, game: &str, arguments: &[&str]) -> Run {
    let path = games().join(game);
    Folder::new(&[]).run(
        &[
            &[command, path.to_str().unwrap(), "--format", "json"],
            arguments,
        ]
        .concat(),
    )
}

pub fn card(game: &str, name: &str) -> String {
    let path = games().join(game);
    Folder::new(&[])
        .run(&["show", path.to_str().unwrap(), "--npc", name])
        .exits(0)
        .stdout
}

fn npc(game: &str, name: &str, arguments: &[&str]) -> Value {
    run("show", game, &[&["--npc", name], arguments].concat())
        .exits(0)
        .json()["npcs"][0]
        .take()
}

#[test]
#[ignore = "needs the games"]
fn every_npc_has_the_values_that_the_game_gives_it() {
    for (game, total) in [("gothic1", 706), ("gothic2", 1002)] {
        assert_npcs_are_the_games(&run("show", game, &[]).exits(0).json(), game, total);
    }
}

pub fn assert_npcs_are_the_games(shown: &Value, game: &str, total: usize) {
    let expected = std::fs::read(games().join(format!("{game}.npcs.json"))).unwrap();
    let expected: Value = serde_json::from_slice(&expected).unwrap();
    assert_eq!(
        (
            items(&shown["npcs"]).len(),
            expected.as_object().unwrap().len()
        ),
        (total, total)
    );
    for npc in items(&shown["npcs"]) {
        let name = npc["name"].as_str().unwrap().to_uppercase();
        for (key, value) in expected[&name].as_object().expect(&name) {
            let ours = match key.as_str() {
                "weapon" => json!({"damage": npc[key]["damage"], "range": npc[key]["range"]}),
                _ => npc[key].clone(),
            };
            assert_eq!(ours, *value, "{game}: {key} of {name}");
        }
    }
}

#[test]
#[ignore = "needs the games"]
fn only_their_known_mistakes_are_errors_or_warnings() {
    for (game, expected) in [
        (
            "gothic1",
            &["slot-overwritten", "slot-overwritten", "no-effect"][..],
        ),
        (
            "gothic2",
            &["slot-gap", "no-effect", "no-effect", "no-effect"],
        ),
    ] {
        let findings = run("check", game, &[]).json();
        let serious = items(&findings)
            .iter()
            .filter(|finding| finding["severity"] != "hint");
        assert_eq!(texts(&serious.cloned().collect(), "/rule"), expected);
    }
}

#[test]
#[ignore = "needs the games"]
fn damage_and_hits() {
    let cases = [
        (
            "gothic1",
            "Scavenger",
            "PC_Hero",
            "original",
            json!([8, 5, 5, 5.0]),
        ),
        (
            "gothic1",
            "OrcWarrior1",
            "Grd_200_Thorus",
            "original",
            json!([35, 8, 8, 8.0]),
        ),
        (
            "gothic1",
            "PC_Thief",
            "Troll",
            "original",
            json!([0, null, null, null]),
        ),
        (
            "gothic2",
            "Wolf",
            "PC_Hero",
            "original",
            json!([30, 2, 2, 2.0]),
        ),
        (
            "gothic2",
            "Wolf",
            "SLD_800_Lee",
            "original",
            json!([5, 128, 128, 128.0]),
        ),
        (
            "gothic2",
            "SLD_800_Lee",
            "OrcWarrior_Roam",
            "original",
            json!([85, 4, 38, 5.68]),
        ),
        (
            "gothic2",
            "Skeleton",
            "SLD_800_Lee",
            "original",
            json!([70, 10, 10, 10.0]),
        ),
        (
            "gothic2",
            "Skeleton",
            "SLD_800_Lee",
            "opengothic",
            json!([6, 107, 107, 107.0]),
        ),
    ];
    for (game, attacker, victim, engine, expected) in cases {
        let shown = npc(game, attacker, &["--against", victim, "--engine", engine]);
        let (damage, hits) = (&shown["damage"], &shown["hits"]);
        let most = if damage["critical_chance"] == 0.0 {
            "normal"
        } else {
            "critical"
        };
        let mean = hits["mean"]
            .as_f64()
            .map(|mean| (mean * 100.0).round() / 100.0);
        assert_eq!(
            json!([damage[most], hits["best"], hits["worst"], mean]),
            expected,
            "{attacker} on {victim}"
        );
    }
    assert_eq!(
        npc("gothic2", "SLD_800_Lee", &["--against", "OrcWarrior_Roam"])["damage"],
        json!({"normal": 8, "critical": 85, "critical_chance": 0.7,
            "outcomes": [{"damage": 8, "chance": 0.3}, {"damage": 85, "chance": 0.7}]})
    );
}

#[test]
#[ignore = "needs the games"]
fn reach() {
    for (game, name, reach) in [
        ("gothic2", "Wolf", 170 + 30),
        ("gothic2", "Troll", 250 + 250),
        ("gothic2", "SLD_800_Lee", 60 + 130),
        ("gothic1", "Wolf", 100 + 100),
    ] {
        assert_eq!(npc(game, name, &[])["reach"], reach, "{game}: {name}");
    }
    assert_has(&card("gothic2", "Wolf"), &["walking range 300 cm"]);
    assert_has(&card("gothic2", "Troll"), &["walking range 750 cm"]);
    assert!(!card("gothic1", "Wolf").contains("\n  walking range"));
}

#[test]
#[ignore = "needs the games"]
fn a_card_tells_what_is_missing_or_unknown() {
    assert_has(&card("gothic1", "Sleeper"), &["its model has no "]);
    assert_has(
        &card("gothic2", "Dragon_Fire"),
        &["fire 149 and fly 1 (total unknown)"],
    );
    assert_has(
        &card("gothic2", "Gobbo_Green"),
        &["its damage doesn't count"],
    );
    assert_has(
        &card("gothic2", "BDT_1000_Bandit_L"),
        &["weapon unknown: it may have"],
    );
}

#[test]
#[ignore = "needs the games"]
fn attacks_have_their_lengths_and_hits() {
    let cases = [
        (
            "gothic1",
            "Wolf",
            json!({"name": "s_FistAttack", "seconds": 0.76, "hits": [0.36]}),
        ),
        (
            "gothic1",
            "Troll",
            json!({"name": "s_FistAttack", "seconds": 1.96, "hits": [1.28]}),
        ),
        (
            "gothic2",
            "Troll",
            json!({"name": "s_FistAttack", "seconds": 1.6, "hits": [1.0]}),
        ),
        (
            "gothic1",
            "OrcWarrior1",
            json!({"name": "s_2hAttack", "seconds": 1.56, "hits": [0.24]}),
        ),
        (
            "gothic1",
            "EBR_101_Scar",
            json!({"name": "s_1hAttack", "seconds": 1.24, "hits": [0.16]}),
        ),
    ];
    for (game, name, expected) in cases {
        assert_eq!(
            npc(game, name, &[])["animations"]["MOVE_ATTACK"],
            expected,
            "{game}: {name}"
        );
    }
}

/// Each is given to an NPC as its model. Most are doors and chests, which have no attack.
#[test]
#[ignore = "needs the games"]
fn all_104_model_scripts_read() {
    let (mut scripts, mut with_attack) = (0, 0);
    for game in ["gothic1", "gothic2"] {
        let folder = Folder::copy_of(&games().join(game).join("Anims"));
        let mut npcs = String::new();
        let paths = folder.files();
        for (number, path) in paths.iter().enumerate() {
            let name = path.rsplit('/').next().unwrap();
            folder.write(&format!("Anims/{name}"), folder.bytes(path));
            npcs +=
                &format!("instance N{number} (C_Npc) {{ Mdl_SetVisual (self, \"{name}\"); }};\n");
        }
        for (path, text) in [
            ("Fight.src", ""),
            ("Gothic.src", "Npcs.d"),
            ("Npcs.d", &npcs),
        ] {
            folder.write(path, text);
        }
        for (npc, path) in items(&folder.show(".")["npcs"]).iter().zip(&paths) {
            let text = folder.read(path).to_lowercase();
            let mut declarations = text
                .lines()
                .filter(|line| line.trim_start().starts_with("ani"));
            let has_attack =
                declarations.any(|line| line.split('"').nth(1) == Some("s_fistattack"));
            assert!(npc["animations"].is_object(), "{path}");
            assert_eq!(
                npc["animations"]["MOVE_ATTACK"]["seconds"].is_f64(),
                has_attack,
                "{path}"
            );
            scripts += 1;
            with_attack += usize::from(has_attack);
        }
    }
    assert!(
        scripts == 104 && with_attack > 20,
        "{scripts}, {with_attack}"
    );
}

#[test]
#[ignore = "needs the games"]
fn a_stronger_wolf_is_one_line_of_the_diff() {
    let folder = Folder::copy_of(&games().join("gothic2"));
    let path = folder
        .files()
        .into_iter()
        .find(|path| path.to_lowercase().ends_with("/mst_wolf.d"))
        .unwrap();
    let mut bytes = folder.bytes(&path);
    let text = String::from_utf8_lossy(&bytes).replace('\u{fffd}', "?");
    let strength = text.find("ATR_STRENGTH").unwrap();
    let value = strength + text[strength..].find("30").unwrap();
    bytes[value..value + 2].copy_from_slice(b"77");
    folder.write(&path, bytes);
    let output = folder
        .run(&["diff", games().join("gothic2").to_str().unwrap(), "."])
        .exits(1)
        .stdout;
    assert_eq!(output.lines().count(), 2, "{output}");
    assert_has(
        &output,
        &[
            "Mst_Default_Wolf, for ",
            "strength 30 → 77",
            "2 → 1 hits to bring down PC_Hero",
        ],
    );
}

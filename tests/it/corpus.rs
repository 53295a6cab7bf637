//! The real scripts of both Gothic games. Their licence keeps them out of this repository, so these tests
//! run only when asked for: `COMBAT_LS_CORPUS=<folder> cargo test -- --ignored`.

use std::path::PathBuf;

use serde_json::{Map, Value};

use crate::support::*;

fn corpus() -> Folder {
    Folder::copy_of(&PathBuf::from(
        std::env::var_os("COMBAT_LS_CORPUS").expect("COMBAT_LS_CORPUS names the corpus"),
    ))
}

fn errors_and_warnings(folder: &Folder) -> Vec<String> {
    let findings = folder.findings();
    let serious = items(&findings)
        .iter()
        .filter(|finding| finding["severity"] != "hint");
    serious
        .map(|finding| {
            format!(
                "{}:{} {}",
                finding["path"], finding["line"], finding["rule"]
            )
            .replace("\\\\", "/")
            .replace('"', "")
        })
        .collect()
}

#[test]
#[ignore = "needs the corpus"]
fn all_870_instances_have_the_slots_that_the_compiler_gave_them() {
    let folder = corpus();
    for (game, instances) in [("gothic1", 349), ("gothic2", 521)] {
        let shown = folder.show(game);
        let mut slots = Map::new();
        for tactic in items(&shown["tactics"]) {
            for situation in items(&tactic["situations"]) {
                slots.insert(
                    format!(
                        "FA_{}_{}",
                        situation["name"].as_str().unwrap(),
                        tactic["index"]
                    ),
                    situation["slots"].clone(),
                );
            }
        }
        assert_eq!((&shown["game"], slots.len()), (&game.into(), instances));
        assert_eq!(
            Value::from(slots),
            serde_json::from_slice::<Value>(&folder.bytes(&format!("{game}.slots.json"))).unwrap()
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn only_the_three_shipped_mistakes_are_found() {
    let shipped = [
        "gothic1/AI/FAI/FAI_Human_Master.d:21 slot-overwritten",
        "gothic1/AI/FAI/FAI_Human_Strong.d:100 slot-overwritten",
        "gothic2/FAI/FAI_Snapper.d:28 slot-gap",
    ];
    assert_eq!(errors_and_warnings(&corpus()), shipped);
}

#[test]
#[ignore = "needs the corpus"]
fn fmt_and_fix_change_no_odds_and_no_byte_above_127() {
    let folder = corpus();
    let state = || {
        let high: Vec<_> = folder
            .files()
            .iter()
            .flat_map(|path| folder.bytes(path))
            .filter(|byte| !byte.is_ascii())
            .collect();
        (folder.show("gothic1"), folder.show("gothic2"), high)
    };
    let before = state();
    folder.run(&["fmt", "--check"]).exits(1);
    folder.run(&["check", "--fix"]).exits(0);
    folder.run(&["fmt"]).exits(0);
    folder.run(&["fmt", "--check"]).exits(0);
    assert!(state() == before && !before.2.is_empty());
    folder
        .run(&["check", "--fix", "--unsafe-fixes", "--fail-on", "warning"])
        .exits(0);
}

#[test]
#[ignore = "needs the corpus"]
fn a_changed_fai_wolf_is_flagged_at_the_constant() {
    let (folder, constants) = (corpus(), "gothic2/AI/AI_Intern/AI_Constants.d");
    let mut client = Client::start(&folder);
    client.open("gothic2/FAI/FAI_Wolf.d");
    client.await_hover("gothic2/FAI/FAI_Wolf.d", "FA_MY_W_FOCUS_22", "FAI_WOLF");
    folder.replace(constants, "FAI_WOLF\t\t\t\t\t\t= 22", "FAI_WOLF = 47");
    client.await_rules(constants, &["undefined-tactic"]);
    assert_eq!(
        slice(
            &folder.read(constants),
            &client.diagnostics(constants)[0]["range"]
        ),
        "FAI_WOLF"
    );
    assert_eq!(
        errors_and_warnings(&folder)
            .iter()
            .filter(|finding| finding.starts_with(constants))
            .count(),
        1
    );
}

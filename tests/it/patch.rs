//! `INI Changes.txt`, judged as laid over the original.

use serde_json::json;

use crate::support::marks::{check_in, ini};
use crate::support::*;

const PATCH: &str = "Mods/Mine/INI Changes.txt";

/// It has mistakes of its own, which no patch is blamed for.
const ORIGINAL: &str = "
[misc]
...
[Attack00]
... -arc
[attack01]
...
[attack02]
type=2
num_attacks=1
attack00=1
damge=1
[taunt05]
...
[taunt06]
...";

/// Checks the patch alone, since the backup has findings too.
fn manager() -> Folder {
    Folder::new(&[
        ("Backup/combat.ini", &ini(ORIGINAL)),
        ("combat-ls.toml", "exclude = ['backup']"),
    ])
}

#[test]
fn only_what_the_patch_causes_is_reported() {
    check_in(
        &manager(),
        &[(
            PATCH,
            "
SYSTEM.INI
  [attack00]
  damage = not ours
COMBAT.INI
  ; a comment
  [Attack00]
  damage = 12
  collide_duration = 0
                     ^ never-hits

  [attack02]
  attack00 = 9
             ^ combo-missing-attack
MENU.INI
  ???",
        )],
    );
}

#[test]
fn names_in_another_case_are_added_not_replaced() {
    check_in(
        &manager(),
        &[(
            PATCH,
            "
COMBAT.INI
  [attack00]
  ^^^^^^^^^^ warning patch-case: Write `[Attack00]`
  damage = 1
  [attack01]
  Damage = 2
  ^^^^^^ patch-case: Write `damage`
  Elevation = 1
  [taunt05] ; why
  ^^^^^^^^^ patch-case: mangles
type = 1
^^^^^^^^ malformed-line: start with a space",
        )],
    );
}

#[test]
fn damage_elsewhere_lands_on_the_line_that_does_it() {
    check_in(
        &manager(),
        &[(
            PATCH,
            "
COMBAT.INI
  [misc]
  max_taunts = 5
  ^^^^^^^^^^^^^^ taunt-past-limit: The same goes for 1 more place
  [attack01]
  ^^^^^^^^^^ scan-cutoff: attacks 1 to 2 never load
  type =
  damage =",
        )],
    );
}

#[test]
fn without_an_original_each_line_stands_alone() {
    let folder = Folder::new(&[]);
    check_in(
        &folder,
        &[(
            PATCH,
            "
COMBAT.INI
  [attack40]
  Damage = 1.5
           ^^^ invalid-number
  attack00 = 99
  [taunt900]
  typ = 1
  ^^^ unknown-key",
        )],
    );
    assert_has(&folder.run(&["check"]).stderr, &["no original COMBAT.INI"]);
    assert_has(&folder.run(&["show"]).exits(2).stderr, &["game-dir"]);
}

#[test]
fn the_game_folder_stands_in_for_a_backup() {
    let folder = Folder::new(&[
        ("Game/COMBAT.INI", &ini(ORIGINAL)),
        ("Mods/combat-ls.toml", "game-dir = '../Game'"),
        (PATCH, "COMBAT.INI\n [attack01]\n damage=50"),
    ]);
    assert_eq!(folder.show(PATCH)["attacks"][2]["damage"], 50);
}

#[test]
fn hover_completion_and_definition_see_the_patched_file() {
    let folder = manager();
    let mut client = Client::start(&folder);
    let text = "COMBAT.INI\r\n  [attack01]\r\n  damage = 50\r\n  animation = 6\r\n  \r\n  [attack02]\r\n  attack00 = 1\r\n  num_attacks = 2\r\n  attack01 = 0\r\nMENU.INI\r\n  type = 1";
    assert_eq!(client.open_as(PATCH, text), json!([]));
    assert_has(
        &client.hover(PATCH, "[attack02"),
        &["combo of 2, damage 56"],
    );
    assert_has(&client.hover(PATCH, "animation = $06"), &["group 103"]);
    assert_eq!(client.hover(PATCH, "type"), "");
    let targets =
        ["attack00 = $01", "attack01 = $00"].map(|at| client.ask("definition", PATCH, at));
    assert_eq!(
        targets.map(|target| client.places(&target).concat()),
        [
            format!("{PATCH}:2: [attack01]"),
            "Backup/combat.ini:12: [Attack00]".into()
        ]
    );
    let keys = client.complete(PATCH, "6\r\n  $0");
    assert!(
        keys.contains(&("arc".into(), "arc = ".into()))
            && !keys.iter().any(|(label, _)| label == "damage"),
        "{keys:?}"
    );
    assert_eq!(
        texts(&client.ask_file("inlayHint", PATCH), "/label")[0],
        "→ anim_attack_2 (group 103)"
    );
    folder.replace("Backup/combat.ini", "[attack01]", "[Attack01]");
    client.await_rules(PATCH, &["patch-case"]);
}

//! `combat-ls.toml`, the editor's settings and the `allow` comment.

use serde_json::json;

use crate::support::generate::tactic;
use crate::support::marks::check_files;
use crate::support::*;

const TOML: &str = "combat-ls.toml";
const SCRIPT: &str = "FAI/FAI_A.d";

fn script() -> String {
    tactic(1, 1)
        .replacen("MOVE_WAIT", "MOVE_RUNBACK", 1)
        .replacen("move[1] = MOVE_WAIT", "move[2] = MOVE_WAIT", 1)
}

#[test]
fn rules_are_releveled_or_turned_off_by_the_nearest_file() {
    let folder = Folder::new(&[
        (SCRIPT, &script()),
        (
            TOML,
            "\u{feff}engine = 'OpenGothic'\r\n[rules]\r\nslot-gap = 'error'",
        ),
    ]);
    assert_eq!(
        texts(
            &folder.run(&["check", "--format", "json"]).exits(1).json(),
            "/severity"
        ),
        ["warning", "error"]
    );
    folder.write("FAI/Combat-LS.toml", "rules.slot-gap = 'off'");
    assert_eq!(folder.findings(), json!([]));
}

#[test]
fn paths_are_excluded() {
    let folder = Folder::new(&[
        ("a/Old/COMBAT.INI", "?"),
        ("b/FAI_X.d", &script()),
        ("c/b/FAI_X.d", &script()),
        (TOML, r"exclude = ['old/', 'B\*.d']"),
    ]);
    assert_eq!(
        texts(&folder.findings(), "/path"),
        [std::path::Path::new("c")
            .join("b")
            .join("FAI_X.d")
            .to_str()
            .unwrap()]
    );
    folder
        .run(&["check", "a/Old/COMBAT.INI", "--fail-on", "hint"])
        .exits(0);
    assert_eq!(Client::start(&folder).open("a/Old/COMBAT.INI"), json!([]));
}

#[test]
fn the_encoding_is_a_setting() {
    let folder = Folder::new(&[(TOML, "encoding = 'windows-1251'")]);
    folder.write("COMBAT.INI", encoding_rs::WINDOWS_1251.encode("урон").0);
    assert_has(&texts(&folder.findings(), "/message")[0], &["`урон`"]);
}

#[test]
fn a_wrong_setting_gets_a_message_with_its_line() {
    let cases = [
        (
            "egnine = 'original'",
            "2: There is no setting `egnine`. Did you mean `engine`?",
        ),
        (
            "game = 'skyrim'",
            "2: There is no game `skyrim`. Use one of: gothic1, gothic2.",
        ),
        ("game = 2", "2: This must be a text"),
        ("encoding = 'utf-16'", "2: There is no encoding"),
        ("game-dir = \"C:\\Games\"", "single quotes"),
        ("exclude = ['[']", "2: This isn't a valid pattern"),
        (
            "[rules]\nslot-gaps = 'off'",
            "3: There is no rule `slot-gaps`",
        ),
        ("[rules]\nslot-gap = 'loud'", "3: There is no level"),
        (
            "[rules]\ngame = 'gothic1'",
            "3: `game` belongs above [rules]",
        ),
    ];
    for (line, message) in cases {
        let folder = Folder::new(&[(SCRIPT, &script()), (TOML, &format!("# ä\n{line}"))]);
        assert_has(
            &folder.run(&["check", SCRIPT]).exits(2).stderr,
            &["combat-ls.toml:", message],
        );
    }
}

#[test]
fn settings_reload_without_a_restart() {
    let folder = Folder::new(&[(SCRIPT, &script())]);
    let mut client = Client::spawn(&folder, &mut folder.command(BINARY));
    client.initialize(
        json!({"capabilities": {}, "initializationOptions": {"engine": "opengothic", "game": "", "encoding": null}}),
    );
    assert_eq!(
        texts(&client.open(SCRIPT), "/code"),
        ["inert-move", "slot-gap"]
    );
    client.notify("workspace/didChangeConfiguration", json!({"settings": {}}));
    folder.write(TOML, "typo = 1\n[rules]\nslot-gap = 'off'");
    client.await_rules(SCRIPT, &["inert-move"]);
    client.await_rules(TOML, &["invalid-setting"]);
    client.notify(
        "workspace/didChangeConfiguration",
        json!({"settings": {"combat-ls": {"engine": "unreal"}}}),
    );
    client.await_rules(SCRIPT, &[]);
    assert_has(
        client.receive_until_logged("window/showMessage")["params"]["message"]
            .as_str()
            .unwrap(),
        &["no engine `unreal`"],
    );
}

#[test]
fn allow_comments_reach_their_line_or_what_they_precede() {
    check_files(&[(
        "COMBAT.INI",
        "
; Combat-LS: Allow(unknown-key, missing-field) because of a plan
; another comment

[attack00]
plan=1
... -arc
[attack01]
plan=1 ; combat-ls: allow(unknown-key)
; combat-ls: allow(unknown-key)
other=1
third=1
^^^^^ unknown-key
arc=1 ; combat-ls: allow(never-hits,never-hit)
                         ^^^^^^^^^^ hint unused-suppression: no `never-hits` finding
                                    ^^^^^^^^^ unused-suppression: Did you mean `never-hits`?
...",
    )]);
    check_files(&[(
        "FAI_A.d",
        "
/* combat-ls: allow(slot-gap) */
instance FA_MY_W_FOCUS_1 (C_FightAI) {
    move[1] = 15; // combat-ls: allow(inert-move)
    move[2] = 15;
              ^^ inert-move
};
instance FA_MY_G_FOCUS_1 (C_FightAI) { move[1] = 1; };
                                       ^^^^^^^^^^^^ slot-gap",
    )]);
}

#[test]
fn a_code_action_inserts_the_allow_comment() {
    for (name, path, at) in [
        ("gothic2", "FAI/FAI_Moor_Stalker.d", "move[3]"),
        ("redguard/faulty", "COMBAT.INI", "[attack03"),
    ] {
        let folder = Folder::fixture(name);
        let mut client = Client::start(&folder);
        let before = items(&client.open(path)).len();
        let actions = client.ask("codeAction", path, at);
        let allow = items(&actions)
            .iter()
            .rfind(|action| action["kind"] == "quickfix");
        let text = client
            .applied(&allow.unwrap()["edit"])
            .remove(path)
            .unwrap();
        assert_eq!(
            items(&client.change(path, &text, json!([{"text": text}]))).len(),
            before - 1
        );
    }
}

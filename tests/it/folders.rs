//! A folder that is open in an editor: its findings come unasked, and never go stale.

use serde_json::{Value, json};

use crate::support::generate::{FIGHT_D, tactic};
use crate::support::*;

const SCRIPT: &str = "FAI/FAI_1.d";

fn project() -> Folder {
    Folder::new(&[
        ("Fight.src", "Fight.d\nFAI\\*.d\n"),
        ("Fight.d", FIGHT_D),
        (SCRIPT, &tactic(1, 1)),
    ])
}

fn count(client: &Client, method: &str) -> usize {
    client
        .log
        .iter()
        .filter(|message| message["method"] == method)
        .count()
}

/// Waits, sending nothing, until each file has the diagnostics that `check` gives it.
#[track_caller]
fn await_findings_of_check(client: &mut Client, paths: &[&str]) {
    let findings = client.folder.findings();
    for path in paths {
        let is_here =
            |finding: &&Value| finding["path"].as_str().unwrap().replace('\\', "/") == *path;
        let rules: Vec<_> = items(&findings)
            .iter()
            .filter(is_here)
            .map(|finding| finding["rule"].as_str().unwrap())
            .collect();
        client.await_rules(path, &rules);
    }
}

#[test]
fn findings_and_symbols_come_without_an_open_file() {
    let folder = project();
    folder.write(SCRIPT, tactic(1, 2));
    folder.write("Spare/Bear.d", tactic(2, 1));
    folder.write("Redguard/COMBAT.INI", "?");
    let mut client = Client::in_folder(&folder);
    assert_eq!(client.rules(SCRIPT), ["slot-gap"; 17]);
    assert_eq!(client.rules("Spare/Bear.d"), ["file-not-included"]);
    assert_eq!(client.rules("Redguard/COMBAT.INI"), ["malformed-line"]);
    let symbols = client.request("workspace/symbol", json!({"query": "FA_MY_W_COMBO_2"}));
    assert_eq!(texts(&symbols, "/name"), ["FA_MY_W_COMBO_2"]);

    client.open("Redguard/COMBAT.INI");
    client.close("Redguard/COMBAT.INI");
    assert!(
        client
            .publications("Redguard/COMBAT.INI")
            .iter()
            .all(|params| params["diagnostics"] != json!([]))
    );

    let removed = json!([{"uri": client.uri(""), "name": ""}]);
    client.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": {"added": [], "removed": removed}}),
    );
    client.settle();
    assert!(client.rules(SCRIPT).is_empty());
}

#[test]
fn the_published_findings_follow_the_real_disk() {
    let folder = project();
    let mut client = Client::in_folder(&folder);
    let paths = [
        SCRIPT,
        "Fight.src",
        "New/Deep/Bear.d",
        "Moved/Deep/Bear.d",
        "New/COMBAT.INI",
    ];
    let rename = |from, to| std::fs::rename(folder.path(from), folder.path(to)).unwrap();
    let steps: [&dyn Fn(); 9] = [
        &|| folder.write("New/Deep/Bear.d", tactic(2, 1)),
        &|| folder.write(SCRIPT, tactic(1, 2)),
        &|| folder.write("FAI/combat-ls.toml", "[rules]\nslot-gap = 'off'"),
        &|| rename("New", "Moved"),
        &|| folder.write("New/COMBAT.INI", "?"),
        &|| folder.write("Fight.src", "Fight.d\nFAI\\*.d\nMoved\\Deep\\*.d"),
        &|| std::fs::remove_dir_all(folder.path("FAI")).unwrap(),
        &|| folder.write(SCRIPT, tactic(1, 2)),
        &|| folder.write(SCRIPT, tactic(60, 1)),
    ];
    for step in steps {
        let before = folder.findings();
        step();
        assert_ne!(folder.findings(), before);
        await_findings_of_check(&mut client, &paths);
    }
}

#[cfg(unix)]
#[test]
fn a_change_behind_a_link_is_noticed() {
    let (folder, elsewhere) = (
        project(),
        Folder::new(&[("Linked/A.d", &tactic(2, 1)), ("B.d", &tactic(3, 1))]),
    );
    folder.write("Fight.src", "Fight.d\nFAI\\*.d\nLinked\\*.d");
    std::os::unix::fs::symlink(elsewhere.path("Linked"), folder.path("Linked")).unwrap();
    std::os::unix::fs::symlink(elsewhere.path("B.d"), folder.path("FAI/B.d")).unwrap();
    let mut client = Client::in_folder(&folder);
    elsewhere.write("Linked/A.d", tactic(2, 2));
    client.await_rules("Linked/A.d", &["slot-gap"; 17]);
    elsewhere.write("B.d", tactic(3, 2));
    client.await_rules("FAI/B.d", &["slot-gap"; 17]);
}

#[test]
fn the_search_of_a_huge_folder_stops_and_says_so() {
    let folder = Folder::new(&[("COMBAT.INI", "?"), ("z/z/COMBAT.INI", "?")]);
    for number in 0..5000 {
        std::fs::create_dir(folder.path(&number.to_string())).unwrap();
    }
    let mut client = Client::in_folder(&folder);
    assert_eq!(
        (
            client.rules("COMBAT.INI").len(),
            client.rules("z/z/COMBAT.INI").len()
        ),
        (1, 0)
    );
    assert_has(&client.logged(), &["more than 5000 folders"]);
    assert_eq!(items(&client.open("z/z/COMBAT.INI")).len(), 1);
}

#[test]
fn the_first_findings_of_a_file_are_whole() {
    let folder = Folder::new(&[(
        "COMBAT.INI",
        "[taunt00]\ntype=0 ; combat-ls: allow(unknown-value)\n",
    )]);
    let mut client = Client::start(&folder);
    client.open("COMBAT.INI");
    let first = &client.publications("COMBAT.INI")[0]["diagnostics"];
    assert!(
        texts(first, "/code").contains(&"unused-suppression".into()),
        "{first}"
    );
}

#[test]
fn the_client_is_told_when_another_file_changes_what_it_shows() {
    const REFRESH: &str = "workspace/inlayHint/refresh";
    let folder = project();
    let mut client = Client::start(&folder);
    client.open(SCRIPT);
    client.replace(SCRIPT, "MOVE_WAIT", "MOVE_RUN");
    assert_eq!(count(&client, REFRESH), 0);
    folder.replace("Fight.d", "MOVE_RUN = 1", "MOVE_RUN = 0");
    client.receive_until_logged(REFRESH);
    client.open("Fight.d");
    client.settle();
    let before = count(&client, REFRESH);
    client.replace("Fight.d", "MOVE_RUN = 0", "MOVE_RUN = 1");
    while count(&client, REFRESH) == before {
        client.receive();
    }
}

#[test]
fn the_nearest_settings_count_for_each_script_of_a_project() {
    let script = |number| {
        tactic(number, 1)
            .replacen("MOVE_WAIT", "MOVE_RUNBACK", 1)
            .replacen("move[1] = MOVE_WAIT", "move[2] = MOVE_WAIT", 1)
    };
    let folder = project();
    folder.write("Fight.src", "Fight.d\nFAI\\*.d\nTop.d");
    folder.write("Top.d", script(2));
    folder.write(SCRIPT, script(1));
    folder.write(
        "FAI/combat-ls.toml",
        "engine = 'opengothic'\n[rules]\nslot-gap = 'off'",
    );
    assert_eq!(folder.rules(), ["inert-move", "slot-gap"]);
    let client = Client::in_folder(&folder);
    assert_eq!(
        [client.rules(SCRIPT), client.rules("Top.d")],
        [["inert-move"], ["slot-gap"]]
    );
    assert_eq!(
        [&folder.show(SCRIPT)["engine"], &folder.show(".")["engine"]],
        ["opengothic", "original"]
    );

    folder.write("FAI/combat-ls.toml", "egnine = 'opengothic'");
    assert_has(
        &folder.run(&["check", "Fight.src"]).exits(2).stderr,
        &["no setting `egnine`"],
    );
}

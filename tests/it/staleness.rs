//! Nothing that the server or `check --watch` shows outlasts the files that it came from.

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::generate::{FIGHT_D, tactic};
use crate::support::*;

const PARENT: &str = "Parent.d";
const CHILD: &str = "Child.d";

fn content(parent: &str, child: &str) -> Folder {
    Folder::new(&[
        ("Gothic.src", "Parent.d\nChild.d"),
        (PARENT, parent),
        (CHILD, child),
    ])
}

#[test]
fn a_card_follows_its_parents_kind_in_another_open_file() {
    let folder = content(
        "instance Beast (C_Npc) { level = 37; };",
        "instance Cub (Beast) { fight_tactic = 1; };",
    );
    let mut client = Client::start(&folder);
    client.open(PARENT);
    client.open(CHILD);
    let before = client.hover(CHILD, "Cub");
    assert!(before.contains("Cub") && !before.contains("37"), "{before}");
    client.replace(PARENT, "instance", "prototype");
    assert_has(&client.hover(CHILD, "Cub"), &["37"]);
    client.replace(PARENT, "prototype", "instance");
    assert_eq!(client.hover(CHILD, "Cub"), before);
}

#[test]
fn all_npcs_follow_a_name_that_comes_and_goes_in_a_script_that_they_never_read() {
    let folder = content(
        "",
        "instance Cub (C_Npc) { name = \"Tiny\"; level = LEVEL_OF_CUBS; };",
    );
    let mut client = Client::start(&folder);
    client.open(PARENT);
    let has_level = |client: &mut Client, level: &str| {
        let page = client.request("combat-ls/report", client.document(PARENT));
        page["html"].as_str().unwrap().contains(level)
    };
    assert!(!has_level(&mut client, "731"));
    client.replace(PARENT, "", "const int LEVEL_OF_CUBS = 731;");
    assert!(has_level(&mut client, "731"));
    client.replace(PARENT, "731", "917");
    assert!(has_level(&mut client, "917"));
    client.replace(PARENT, "CUBS", "PUPS");
    assert!(!has_level(&mut client, "917"));
}

#[test]
fn a_game_folder_is_seen_once_it_is_made() {
    let elsewhere = Folder::new(&[]);
    let game = elsewhere.path("Games/Redguard");
    let folder = Folder::new(&[
        ("COMBAT.INI", ""),
        (
            "combat-ls.toml",
            &format!("game-dir = '{}'", game.display()),
        ),
    ]);
    let mut client = Client::start(&folder);
    client.open("COMBAT.INI");
    let says_so = |client: &Client| {
        let mut published = client
            .log
            .iter()
            .rev()
            .map(|message| &message["params"]["diagnostics"]);
        published
            .find(|list| list.is_array())
            .unwrap()
            .to_string()
            .contains("no such folder")
    };
    assert!(says_so(&client));
    std::fs::create_dir_all(&game).unwrap();
    while says_so(&client) {
        client.receive();
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_after_its_target_was_replaced() {
    let folder = Folder::new(&[("Fight.src", "Fight.d\nLinked\\*.d"), ("Fight.d", FIGHT_D)]);
    let elsewhere = Folder::new(&[("Above/Target/A.d", &tactic(1, 1))]);
    std::os::unix::fs::symlink(elsewhere.path("Above/Target"), folder.path("Linked")).unwrap();
    let mut client = Client::in_folder(&folder);
    for removed in ["Above/Target", "Above"] {
        std::fs::remove_dir_all(elsewhere.path(removed)).unwrap();
        client.await_rules("Fight.src", &["missing-include"]);
        client.settle();
        elsewhere.write("Above/Target/A.d", tactic(1, 2));
        client.await_rules("Linked/A.d", &["slot-gap"; 17]);
        elsewhere.write("Above/Target/A.d", tactic(1, 1));
        client.await_rules("Linked/A.d", &[]);
        client.await_rules("Fight.src", &[]);
    }
}

#[cfg(unix)]
#[test]
fn a_broken_link_is_followed_when_its_target_comes_one_folder_at_a_time() {
    let folder = Folder::new(&[("Fight.src", "Fight.d\nLinked\\*.d"), ("Fight.d", FIGHT_D)]);
    let elsewhere = Folder::new(&[]);
    std::os::unix::fs::symlink(elsewhere.path("Above/Target"), folder.path("Linked")).unwrap();
    let mut client = Client::in_folder(&folder);
    client.await_rules("Fight.src", &["missing-include"]);
    for step in ["Above", "Above/Target"] {
        client.settle();
        std::fs::create_dir(elsewhere.path(step)).unwrap();
    }
    elsewhere.write("Above/Target/A.d", tactic(1, 2));
    client.await_rules("Linked/A.d", &["slot-gap"; 17]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_is_replaced_while_notices_are_lost_is_watched_again() {
    use std::io::Write;

    let folder = Folder::new(&[("Mod/COMBAT.INI", "?")]);
    let mut client = Client::in_folder(&folder);
    let process = client.process.id();
    let signal = |name: &str| {
        Run::of(
            folder
                .command("sh")
                .args(["-c", &format!("kill -{name} {process}")]),
        )
        .exits(0)
    };
    let room = std::fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();

    signal("STOP");
    // Two in turn, since the system joins equal notices.
    let mut files = ["a", "b"].map(|name| std::fs::File::create(folder.path(name)).unwrap());
    for notice in 0..room.trim().parse::<usize>().unwrap() + 5000 {
        files[notice % 2].write_all(b".").unwrap();
    }
    std::fs::remove_dir_all(folder.path("Mod")).unwrap();
    folder.write("Mod/COMBAT.INI", "?\n?");
    signal("CONT");

    client.await_rules("Mod/COMBAT.INI", &["malformed-line"; 2]);
    client.settle();
    folder.write("Mod/COMBAT.INI", "?\n?\n?");
    client.await_rules("Mod/COMBAT.INI", &["malformed-line"; 3]);
}

#[test]
fn a_client_that_can_watch_files_is_asked_to_and_no_request_has_null_for_parameters() {
    let folder = Folder::new(&[("COMBAT.INI", "")]);
    let mut capabilities = rich_capabilities();
    capabilities["workspace"]["didChangeWatchedFiles"] = json!({"dynamicRegistration": true});
    let mut client = Client::with(&folder, capabilities);
    let asked = client.receive_until_logged("client/registerCapability");
    assert_eq!(
        asked["params"]["registrations"][0]["method"],
        "workspace/didChangeWatchedFiles"
    );

    client.open("COMBAT.INI");
    folder.write("combat-ls.toml", "");
    let refresh = client.receive_until_logged("workspace/inlayHint/refresh");
    assert_eq!(refresh.get("params"), None);
}

#[test]
fn a_refactoring_gets_its_edit_when_it_is_picked() {
    let (folder, script) = (Folder::fixture("gothic2"), "FAI/FAI_Tusker.d");
    let refactoring = |client: &mut Client| {
        client.open(script);
        let actions = client.ask("codeAction", script, "FA_MY_W_FOCUS");
        let mut actions = items(&actions).iter();
        actions
            .find(|action| action["kind"] == "refactor")
            .unwrap()
            .clone()
    };
    let whole = refactoring(&mut Client::start(&folder));
    assert!(whole["edit"].is_object());

    let mut capabilities = rich_capabilities();
    capabilities["textDocument"]["codeAction"]["dataSupport"] = true.into();
    capabilities["textDocument"]["codeAction"]["resolveSupport"] = json!({"properties": ["edit"]});
    let mut client = Client::with(&folder, capabilities);
    let offered = refactoring(&mut client);
    assert_eq!(offered["edit"], Value::Null);
    assert_eq!(client.request("codeAction/resolve", offered.clone()), whole);

    client.replace(script, "", "\n");
    let content_modified = -32801;
    assert_eq!(
        client.call("codeAction/resolve", offered)["error"]["code"],
        content_modified
    );
}

/// `check --watch` in `Mod`, with all its output in a file.
struct Watching<'a>(&'a Folder, std::process::Child);

impl<'a> Watching<'a> {
    fn start(folder: &'a Folder, log: &str) -> Self {
        let log = std::fs::File::create(folder.path(log)).unwrap();
        let mut command = folder.command(BINARY);
        command
            .current_dir(folder.path("Mod"))
            .args(["check", "--watch", "--format", "concise"]);
        command.stdout(log.try_clone().unwrap()).stderr(log);
        Self(folder, command.spawn().unwrap())
    }

    /// Gives all that it has said. `meanwhile` is done again and again.
    #[track_caller]
    fn says(&self, log: &str, part: &str, meanwhile: impl Fn()) -> String {
        for _ in 0..PATIENCE.as_millis() / 20 {
            let said = self.0.read(log);
            if said.contains(part) {
                return said;
            }
            meanwhile();
            std::thread::sleep(Duration::from_millis(20));
        }
        panic!("no {part:?} in {}", self.0.read(log))
    }
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        _ = self.1.kill();
        _ = self.1.wait();
    }
}

#[test]
fn watch_checks_once_for_a_save_whatever_else_is_written() {
    const LOG: &str = "Mod/log.txt";
    // A wildcard and a misspelt entry both read the whole folder.
    let folder = Folder::new(&[
        ("Mod/Fight.src", "*.d\nFihgt.d"),
        ("Mod/Fight.d", FIGHT_D),
        ("Mod/busy.tmp", ""),
    ]);
    let watching = Watching::start(&folder, LOG);
    watching.says(LOG, "Watching", || {});
    let keep_busy = || folder.write("Mod/busy.tmp", ".");
    for _ in 0..25 {
        keep_busy();
        std::thread::sleep(Duration::from_millis(20));
    }
    assert_eq!(folder.read(LOG).matches("Watching").count(), 1);
    folder.write("Mod/A.d", tactic(1, 2));
    watching.says(LOG, "slot-gap", keep_busy);
}

#[test]
fn watch_sees_a_new_fight_dat() {
    let folder = Folder::new(&[("Mod/notes.txt", "")]);
    let watching = Watching::start(&folder, "log.txt");
    watching.says("log.txt", "nothing to check", || {});
    folder.write("Mod/FIGHT.DAT", "cut");
    watching.says("log.txt", "FIGHT.DAT:1", || {});
}

#[cfg(unix)]
#[test]
fn watch_recovers_when_its_folder_is_made_anew() {
    let folder = Folder::new(&[("Mod/COMBAT.INI", "?")]);
    let watching = Watching::start(&folder, "log.txt");
    watching.says("log.txt", "1 warning", || {});
    std::fs::remove_dir_all(folder.path("Mod")).unwrap();
    watching.says("log.txt", "no such file or folder", || {});
    folder.write("Mod/COMBAT.INI", "?\n?");
    watching.says("log.txt", "2 warnings", || {});
    folder.write("Mod/COMBAT.INI", "?\n?\n?");
    watching.says("log.txt", "3 warnings", || {});
}

#[test]
fn a_costly_request_holds_up_no_other_and_ends_at_a_cancel() {
    let mut script =
        String::from("func void Fork (var int n) { if (n) { Fork (n - 1); Fork (n - 1); }; };\n");
    for number in 0..20_000 {
        script += &format!("instance N{number} (C_Npc) {{ fight_tactic = 1; Fork (40); }};\n");
    }
    let folder = Folder::new(&[
        ("Gothic.src", "Npcs.d"),
        ("Npcs.d", &script),
        ("Fight.src", "Fight.d\nA.d"),
        ("Fight.d", FIGHT_D),
        ("A.d", &tactic(1, 1).replace("MOVE_WAIT", "MOVE_ATTACK")),
        ("Anims/Wolf.mds", ""),
        ("COMBAT.INI", "[attack00]\nanimation=5"),
    ]);
    let mut client = Client::start(&folder);
    // More than the server has threads for: the hover gets one only if the cancels free them.
    for id in 100..110 {
        let params = client.at("A.d", "MOVE_$0ATTACK");
        client.write(&frame(
            request(id, "textDocument/definition", params).to_string(),
        ));
        client.settle();
        client.notify("$/cancelRequest", json!({"id": id}));
        let cancelled = -32800;
        assert_eq!(
            client.receive_until(|message| message["id"] == id)["error"]["code"],
            cancelled
        );
    }
    assert_has(&client.hover("COMBAT.INI", "animation"), &["102"]);
}

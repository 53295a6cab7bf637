//! No write and no edit of ours damages a file.

use std::cell::Cell;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::generate::{FIGHT_D, tactic};
use crate::support::*;

const INI: &str = "COMBAT.INI";
const UNTIDY: &str = "  [taunt00]\ntype=0\ntype=0\n";
const UNSAFE: &[&str] = &["check", "--fix", "--unsafe-fixes"];

#[test]
fn a_folders_run_leaves_the_managers_original_alone() {
    let folder = Folder::new(&[("Backup/Combat.ini", UNTIDY), (INI, UNTIDY)]);
    assert_has(&folder.run(UNSAFE).stderr, &["Combat.ini is the original"]);
    assert!(!folder.run(&["check"]).stdout.contains("`--fix`"));
    folder.run(&["fmt"]).exits(0);
    folder.run(&["fmt", "--check"]).exits(0);
    assert!(folder.read("Backup/Combat.ini") == UNTIDY && folder.read(INI) != UNTIDY);
    folder.run(&["fmt", "Backup/Combat.ini"]).exits(0);
    assert_ne!(folder.read("Backup/Combat.ini"), UNTIDY);
}

#[test]
fn an_excluded_file_is_not_written_by_a_fix_elsewhere() {
    let files = [
        ("Fight.src", "Fight.d\nA.d"),
        ("Fight.d", FIGHT_D),
        ("A.d", &tactic(60, 1)),
        ("combat-ls.toml", "exclude = ['Fight.d']"),
    ];
    let folder = Folder::new(&files);
    assert_has(&folder.run(UNSAFE).stderr, &["Fight.d is excluded"]);
    assert_eq!(folder.read("Fight.d"), FIGHT_D);
    assert_has(
        &Client::start(&folder)
            .rename("A.d", "MOVE_WAIT", "REST")
            .unwrap_err(),
        &["Fight.d is excluded"],
    );
}

#[test]
fn settings_saved_as_ansi_get_a_message_where_it_matters() {
    let folder = Folder::new(&[("MÜLLER/COMBAT.INI", UNTIDY), (INI, "")]);
    folder.write("combat-ls.toml", b"exclude = ['M\xfcller']");
    assert_has(
        &folder.run(&["fmt"]).exits(2).stderr,
        &["combat-ls.toml:1:", "isn't saved as UTF-8"],
    );
    for settings in [
        "exclude = ['Müller']".as_bytes(),
        b"# M\xfcller\nexclude = ['M*']",
    ] {
        folder.write("combat-ls.toml", settings);
        folder.run(&["fmt"]).exits(0);
    }
    assert_eq!(folder.read("MÜLLER/COMBAT.INI"), UNTIDY);
}

#[cfg(unix)]
#[test]
fn links_lead_no_write_astray() {
    use std::os::unix::fs::symlink;
    let folder = Folder::new(&[
        (INI, UNTIDY),
        ("far/COMBAT.INI", UNTIDY),
        ("far/away/other.d", "x"),
    ]);
    symlink(INI, folder.path("soft.html")).unwrap();
    symlink("far/away/other.d", folder.path("unread.html")).unwrap();
    std::fs::hard_link(folder.path(INI), folder.path("hard.html")).unwrap();
    for output in ["soft.html", "hard.html", "unread.html"] {
        assert_has(
            &folder.run(&["report", INI, "-o", output]).exits(2).stderr,
            &[output, "left alone"],
        );
    }
    symlink("far/away", folder.path("link")).unwrap();
    folder.run(&["fmt", "link/../COMBAT.INI"]).exits(0);
    assert!(folder.read(INI) == UNTIDY && folder.read("far/COMBAT.INI") != UNTIDY);

    std::fs::hard_link(folder.path(INI), folder.path("far/away/COMBAT.INI")).unwrap();
    let files = folder.files();
    folder.run(&["fmt"]).exits(0);
    assert!(folder.read(INI) != UNTIDY && folder.read("hard.html") == folder.read(INI));
    assert_eq!(folder.files(), files);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_no_half_file() {
    let folder = Folder::fixture("redguard/clean");
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" report -o r.html";
    let run = Run::of(folder.command("sh").args(["-c", script, BINARY]));
    assert_has(&run.exits(2).stderr, &["r.html can't be written"]);
    assert_eq!(folder.files(), [INI]);
}

#[test]
fn git_applies_a_diff_in_any_encoding() {
    for comment in [&b"Gr\xf6\xdfe \x81\x8d \x1b[31m"[..], "Łowca".as_bytes()] {
        for start in [&b""[..], b"\r"] {
            let bytes = [
                start,
                b"; ",
                comment,
                b"\r\n  [taunt00]\r\ntype=0 ; ",
                comment,
                b"\r\ntype=0",
            ]
            .concat();
            let [patched, fixed] = [(); 2].map(|()| Folder::new(&[]));
            patched.write("my mod/COMBAT.INI", &bytes);
            fixed.write("my mod/COMBAT.INI", &bytes);
            patched.write(
                "fixes.diff",
                patched
                    .command(BINARY)
                    .args(["check", "--diff"])
                    .output()
                    .unwrap()
                    .stdout,
            );
            Run::of(patched.command("git").args([
                "-c",
                "core.autocrlf=false",
                "apply",
                "-p0",
                "fixes.diff",
            ]))
            .exits(0);
            fixed.run(&["check", "--fix"]);
            assert!(fixed.bytes("my mod/COMBAT.INI") != bytes);
            assert_eq!(
                patched.bytes("my mod/COMBAT.INI"),
                fixed.bytes("my mod/COMBAT.INI")
            );
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_escape_code_of_a_users_reaches_a_terminal() {
    let folder = Folder::new(&[(
        "\u{1b}]0;name\u{7}\u{202e}/COMBAT.INI",
        "  [taunt00] ; \u{1b}]0;text\u{7}\ntype=0\ntype=0 ; \u{202e}\u{2066}\u{1b}]0;\u{7}\n\u{1b}]0;=1\n",
    )]);
    for arguments in [
        "check",
        "check --format concise",
        "check --format github",
        "check --format github | cat",
        "check | cat",
        "check --diff",
        "fmt --diff",
        "fmt --check",
        "show",
        "check \u{1b}]0",
    ] {
        let run = Run::of(folder.command("script").args([
            "-qec",
            &format!("'{BINARY}' {arguments}"),
            "/dev/null",
        ]));
        assert!(
            run.stdout.len() > 20
                && !run.stdout.contains("\u{1b}]")
                && !run.stdout.contains(['\u{7}', '\u{202e}', '\u{2066}']),
            "{:?}",
            run.stdout
        );
    }
}

#[test]
fn all_unlisted_files_are_added_but_no_copy_of_one() {
    let folder = Folder::new(&[
        ("Fight.src", "Fight.d"),
        ("Fight.d", FIGHT_D),
        ("Z.d", &tactic(40, 1)),
    ]);
    (40..=99).for_each(|number| folder.write(&format!("{number}.d"), tactic(number, 1)));
    assert_has(&folder.run(UNSAFE).stderr, &["Fixed 61 findings"]);
    assert_eq!(folder.rules(), ["file-not-included"]);
}

#[test]
fn missing_keys_go_above_a_header_that_is_commented_out() {
    let folder = Folder::new(&[(INI, "[attack00]\ndamage=1\n;[attack01]\nforce=5\n")]);
    folder.run(&["check", "--fix"]);
    let text = folder.read(INI);
    assert!(
        text.contains("arc=0") && text.ends_with("\n;[attack01]\nforce=5\n"),
        "{text}"
    );
}

#[test]
fn no_fix_grows_a_file_past_the_limit() {
    let text = format!("[attack00]\ntype=0\n;{}\n", "-".repeat((4 << 20) - 40));
    let folder = Folder::new(&[(INI, &text)]);
    assert_has(
        &folder.run(UNSAFE).stderr,
        &["COMBAT.INI would grow past the limit"],
    );
    assert!(folder.read(INI) == text);
}

#[test]
fn an_edit_whose_result_is_uncertain_is_refused() {
    let constant = "const int FAI_WOLF = 1;";
    let late_umlaut = [constant.as_bytes(), &[b'\n'; 9000], b"// \xe4"].concat();
    let cases: [(&[u8], _, _); 4] = [
        (
            b"/* W\xc3\xb6lfe */ const int FAI_WOLF = 1; // mod",
            "",
            "on line 1",
        ),
        (b"// a\r\n// b\nconst int FAI_WOLF = 1;", "", "line ends"),
        (
            b"\xef\xbb\xbfconst int FAI_WOLF = 1; // \xe4",
            "",
            "bytes that aren't UTF-8",
        ),
        (&late_umlaut, "helix", "Helix would misread"),
    ];
    for (content, editor, reason) in cases {
        let folder = Folder::new(&[
            ("Fight.src", "Fight.d\nA.d"),
            ("Fight.d", FIGHT_D),
            ("A.d", &tactic(1, 1)),
            ("Gothic.src", "C.d"),
        ]);
        folder.write("C.d", content);
        let mut client = Client::spawn(&folder, &mut folder.command(BINARY));
        client.initialize(
            json!({"capabilities": rich_capabilities(), "clientInfo": {"name": editor}}),
        );
        assert_has(
            &client.rename("A.d", "FA_MY_W_FOCUS", "2").unwrap_err(),
            &["C.d", reason],
        );
        client.open("C.d");
        assert_eq!(
            client.rename("A.d", "FA_MY_W_FOCUS", "2").is_ok(),
            !reason.contains("UTF-8")
        );
    }
}

#[test]
fn a_file_that_the_editor_has_misread_gets_a_warning_and_no_edit() {
    let folder = Folder::new(&[]);
    folder.write(INI, b"; Gr\xf6\xdfe\n  [misc]\n");
    let mut client = Client::start(&folder);
    client.open_as(INI, &String::from_utf8_lossy(&folder.bytes(INI)));
    assert_has(
        &client.logged(),
        &["COMBAT.INI is open in the wrong encoding"],
    );
    assert_eq!(client.ask_file("formatting", INI), Value::Null);
}

#[test]
fn snippets_leave_line_ends_and_indents_to_the_editor() {
    let folder = Folder::new(&[
        (
            "FAI_A.d",
            "  instance FA_MY_W_FOCUS_1 (C_FightAI)\r\n  {\r\n\tmove[0] = 1;\r\n  };\r\n",
        ),
        (INI, "  [attack00]\r\n  type=0\r\n  ["),
    ]);
    let mut client = Client::start(&folder);
    for (path, at) in [("FAI_A.d", "  };\r\n$0"), (INI, "0\r\n  [$0")] {
        let texts: Vec<_> = client
            .complete(path, at)
            .into_iter()
            .map(|(_, text)| text)
            .collect();
        assert!(texts.iter().any(|text| text.contains('\n')));
        assert!(
            texts
                .iter()
                .all(|text| !text.contains('\r') && !text.contains("\n  ")),
            "{texts:?}"
        );
    }
}

/// `~` stands for a comment with letters, which may come before the code on its line.
const FILES: [(&str, &str); 6] = [
    ("Fight.src", "Fihgt.d // ~\nFight.d // ~\nFAI_*.d // ~\n"),
    (
        "Fight.d",
        "// ~\n/*~*/ const int MAX_FIGHTAI = 9; // ~\n/*~*/ const int HIT = 6; // ~\nclass C_FightAI { var int move[6]; };\n",
    ),
    (
        "FAI_A.d",
        "// ~\n/*~*/ instance FA_MY_W_FOCUS_3 (C_FightAI) // ~\n{\n/*~*/ move[0] = HIT; // ~\n/*~*/ move[2] = HTI; // ~\n/*~*/ move[2] = HIT // ~\n};\n\
         instance FA_MY_W_FOCUS_12 (C_FightAI) {}; // ~\n",
    ),
    (
        "Spare.d",
        "/*~*/ instance FA_MY_W_FOCUS_5 (C_FightAI) { move[0] = HIT; }; // ~\n",
    ),
    ("Gothic.src", "C.d\n"),
    (
        "C.d",
        "// ~\n/*~*/ const int FAI_A = 3; // ~\ninstance Pup (C_Npc) // ~\n{\n/*~*/ fight_tactic = FAI_A; // ~\n};\n",
    ),
];
const FAULTY_INI: &str = "; ~\n[attack00] ; ~\ntype=0 ; ~\ndamge=1 ; ~\ntype=0 ; ~\n[attack2] ; ~\ntype=2\nattack00=0 ; ~\n";

/// Each with bytes that Windows-1252 has no letter for.
const LETTERS: [(&Encoding, &str); 4] = [
    (WINDOWS_1250, "Źle Ťť"),
    (WINDOWS_1251, "Волк ЃЌЏђ"),
    (WINDOWS_1252, "Größe"),
    (UTF_8, "Łowca Ѝ😀"),
];

/// Every edit that the server offers for one open file, as the lists of `documentChanges`. A refused one is null.
fn all_edits(client: &mut Client, path: &str) -> Vec<Value> {
    let mut edits = Vec::new();
    let text = client.text(path);
    for (line, _) in text.lines().enumerate() {
        let start = json!({"line": line, "character": 0});
        let params = json!({"textDocument": {"uri": client.uri(path)}, "range": {"start": start, "end": start}, "context": {"diagnostics": []}});
        let actions = client.request("textDocument/codeAction", params);
        edits.extend(
            items(&actions)
                .iter()
                .map(|action| action["edit"]["documentChanges"].clone()),
        );
    }
    for (at, name) in [
        ("FA_MY_W_FOCUS", "4"),
        ("HIT", "BLOW"),
        ("FAI_A", "FAI_B"),
        ("[attack0$00", "7"),
    ] {
        if text.contains(&at.replace("$0", "")) && !path.starts_with("Spare") {
            let mut params = client.at(path, at);
            params["newName"] = name.into();
            edits.push(
                client.call("textDocument/rename", params)["result"]["documentChanges"].clone(),
            );
        }
    }
    edits
}

/// What each edit makes of the files, as an editor that reads them in `encoding` would apply and save it.
fn results(
    letters: &str,
    encoding: &'static Encoding,
    line_end: &str,
    before_code: &[bool],
    open: &[bool],
) -> Vec<Option<Vec<String>>> {
    let folder = Folder::new(&[]);
    let mut has_comment = before_code.iter().cycle();
    let mut texts = std::collections::HashMap::new();
    for (path, template) in FILES.into_iter().chain([(INI, FAULTY_INI)]) {
        let lines = template
            .lines()
            .map(|line| match line.strip_prefix("/*~*/") {
                Some(code) if !has_comment.next().unwrap() => code,
                _ => line,
            });
        let mut text = lines
            .collect::<Vec<_>>()
            .join(line_end)
            .replace('~', letters)
            + line_end;
        if path == "Fight.src" && open[0] {
            text = text.replace("Fihgt", "Fight");
        }
        folder.write(path, encoding.encode(&text).0);
        texts.insert(path, text);
    }
    let mut client = Client::start(&folder);
    let mut outcomes = Vec::new();
    for (index, path) in ["FAI_A.d", "C.d", "Spare.d", "Fight.d", "Fight.src", INI]
        .into_iter()
        .enumerate()
    {
        client.open_as(path, &texts[path]);
        for changes in all_edits(&mut client, path) {
            let apply_to = |change: &Value| {
                let old = texts.get(&*client.path_of(&change["textDocument"]["uri"]));
                apply(old.map_or("", String::as_str), &change["edits"]).replace(letters, "~")
            };
            let changes = changes
                .as_array()
                .map(|changes| changes.iter().filter(|change| change["kind"].is_null()));
            outcomes.push(changes.map(|changes| changes.map(apply_to).collect()));
        }
        if !open[index + 1] {
            client.close(path);
        }
    }
    outcomes
}

/// The same project in plain ASCII shows what each edit is meant to do.
#[test]
fn every_edit_changes_only_what_it_should_in_any_encoding() {
    let (taken, refused) = (Cell::new(0), Cell::new(0));
    let flags = |chance| prop::collection::vec(prop::bool::weighted(chance), 7);
    let cases = (0..LETTERS.len(), any::<bool>(), flags(0.4), flags(0.6));
    let outcome =
        TestRunner::new(seeded(24)).run(&cases, |(choice, is_crlf, before_code, open)| {
            let ((encoding, letters), line_end) =
                (LETTERS[choice], if is_crlf { "\r\n" } else { "\n" });
            let meant = results("plain words", UTF_8, line_end, &before_code, &open);
            let got = results(letters, encoding, line_end, &before_code, &open);
            prop_assert_eq!(got.len(), meant.len());
            for (got, meant) in got
                .into_iter()
                .zip(meant)
                .filter(|(_, meant)| meant.is_some())
            {
                let counter = if got.is_some() { &taken } else { &refused };
                counter.set(counter.get() + 1);
                prop_assert!(got.is_none() || got == meant, "{got:?} is not {meant:?}");
            }
            Ok(())
        });
    outcome.unwrap();
    assert!(
        refused.get() > 0 && taken.get() > 10 * refused.get(),
        "{taken:?} taken, {refused:?} refused"
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;
    const UNTIDY: &str = " [attack00]\n";
    let mut interrupted = 0;
    for _ in 0..5 {
        let folder = Folder::new(&[]);
        for number in 100..700 {
            folder.write(&format!("{number}/COMBAT.INI"), UNTIDY);
        }
        let before = folder.files();
        let mut command = folder.command(BINARY);
        let mut child = command
            .arg("fmt")
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        while folder.read("100/COMBAT.INI") == UNTIDY && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        Run::of(
            folder
                .command("sh")
                .args(["-c", &format!("kill -INT {}", child.id())]),
        );
        interrupted += usize::from(child.wait().unwrap().signal() == Some(2));
        assert_eq!(folder.files(), before);
    }
    assert!(interrupted > 0);
}

#[cfg(unix)]
#[test]
#[ignore = "needs root, to act as two users"]
fn another_users_file_keeps_its_owner() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    use std::os::unix::process::CommandExt;
    let folder = Folder::new(&[("COMBAT.INI", " [attack00]\n")]);
    // The other user may not be allowed into the build folder.
    std::fs::copy(BINARY, folder.path("program")).unwrap();
    chown(folder.path("COMBAT.INI"), Some(1234), Some(1234)).expect("this test runs as root");
    for (path, mode) in [("", 0o777), ("COMBAT.INI", 0o666)] {
        std::fs::set_permissions(folder.path(path), PermissionsExt::from_mode(mode)).unwrap();
    }
    Run::of(
        folder
            .command("sh")
            .args(["-c", "./program fmt"])
            .uid(4321)
            .gid(4321),
    )
    .exits(0);
    assert_eq!(folder.read("COMBAT.INI"), "[attack00]\n");
    let metadata = std::fs::metadata(folder.path("COMBAT.INI")).unwrap();
    assert_eq!((metadata.uid(), metadata.gid()), (1234, 1234));
    assert_eq!(folder.files(), ["COMBAT.INI", "program"]);
}

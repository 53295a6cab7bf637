//! `check`, `show` and `explain`, as a user or a script sees them.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::support::marks::ini;
use crate::support::*;

const GAP: &str = "instance FA_MY_W_FOCUS_1 (C_FightAI)\n{\n\tmove[0] = MOVE_ATTACK;\n\tmove[2] = MOVE_WAIT;\n};\n";

#[test]
fn clean_fixtures_have_no_finding() {
    for name in ["redguard/clean", "gothic1"] {
        assert_has(
            &Folder::fixture(name)
                .run(&["check", "--fail-on", "hint"])
                .exits(0)
                .stdout,
            &["no findings"],
        );
    }
}

#[test]
fn the_faulty_fixture_reads_like_rustc() {
    let run = Folder::fixture("redguard/faulty").run(&["check"]).exits(1);
    expect_test::expect_file!["snapshots/faulty.txt"].assert_eq(&run.stdout);
}

#[test]
fn colour_comes_only_when_wanted() {
    let folder = Folder::fixture("redguard/faulty");
    assert!(
        Run::of(
            folder
                .command(BINARY)
                .arg("check")
                .env("CLICOLOR_FORCE", "1")
                .env_remove("NO_COLOR")
        )
        .stdout
        .contains("\x1b[")
    );
    folder.write("COMBAT.INI", "[misc]\n\x1b[31mred=1\n");
    for format in ["full", "concise", "github"] {
        assert!(
            !folder
                .run(&["check", "--format", format])
                .stdout
                .contains('\x1b')
        );
    }
}

#[test]
fn json_counts_from_one_and_in_characters() {
    let folder = Folder::new(&[(
        "FAI_A.d",
        &format!("\u{feff}{}", GAP.replace("\tmove[2]", "/*ä😀*/move[2]")),
    )]);
    let gap = &folder.findings()[1];
    let keys = [
        "path",
        "line",
        "column",
        "end_line",
        "end_column",
        "severity",
        "rule",
    ]
    .map(|key| &gap[key]);
    assert_eq!(
        json!(keys),
        json!(["FAI_A.d", 4, 7, 4, 27, "warning", "slot-gap"])
    );
    assert_eq!(gap["cause"]["line"], 3);
}

#[test]
fn fail_on_sets_the_status() {
    let folder = Folder::new(&[("FAI_A.d", GAP)]);
    for (level, status) in [("error", 0), ("warning", 1), ("hint", 1)] {
        folder.run(&["check", "--fail-on", level]).exits(status);
    }
    assert_has(
        &folder.run(&["check", "--format", "concise"]).stdout,
        &["FAI_A.d:4:2: warning[slot-gap]: Slot 1 is empty"],
    );
}

#[test]
fn an_unreadable_path_gets_one_line_and_status_2() {
    let folder = Folder::new(&[
        ("notes.txt", ""),
        ("main.d", "import std.stdio;\n"),
        ("other/system.ini", "[x]\n"),
    ]);
    for command in ["check", "show", "fmt"] {
        for (path, reason) in [
            ("gone/COMBAT.INI", "no such file"),
            ("notes.txt", "is not a"),
            ("main.d", "is not a"),
            ("other", "nothing to"),
        ] {
            let run = folder.run(&[command, path]).exits(2);
            assert_eq!(
                (run.stdout.as_str(), run.stderr.lines().count()),
                ("", 1),
                "{}",
                run.stderr
            );
            assert_has(&run.stderr.replace('\\', "/"), &[path, reason]);
        }
    }
    folder.run(&["check", "--unsafe-fixes"]).exits(2);
}

#[test]
fn the_other_paths_are_still_checked() {
    let run = Folder::new(&[("FAI_A.d", GAP)])
        .run(&["check", "gone.ini", "FAI_A.d"])
        .exits(2);
    assert_has(&run.stdout, &["slot-gap"]);
}

#[test]
fn a_named_ini_is_taken_for_a_combat_ini() {
    let folder = Folder::new(&[("old.INI", &ini("[attack01]\n..."))]);
    assert_has(
        &folder.run(&["check", "old.INI"]).exits(1).stdout,
        &["scan-cutoff"],
    );
}

#[test]
fn a_file_is_checked_within_its_project_and_a_list_with_all_of_it() {
    let folder = Folder::fixture("gothic2");
    folder.write(
        "Spare/Extra.d",
        GAP.replace("_1 ", "_49 ").replace("[2]", "[1]"),
    );
    let rules = |path| {
        texts(
            &folder.run(&["check", path, "--format", "json"]).json(),
            "/rule",
        )
    };
    assert_eq!(rules("FAI/FAI_Moor_Stalker.d"), ["slot-gap"]);
    assert_eq!(
        rules("Fight.src"),
        ["slot-overwritten", "slot-gap", "file-not-included"]
    );
}

#[test]
fn show_gives_what_redguard_loads() {
    let shown = Folder::fixture("redguard/clean").show(".");
    assert_eq!(
        ["attacks", "defenses", "taunts"].map(|table| items(&shown[table]).len()),
        [89, 5, 379]
    );
    let combo = &shown["attacks"][9];
    assert_eq!(
        json!(["index", "min_range", "max_range", "damage"].map(|key| &combo[key])),
        json!([9, 0, 45000, 14])
    );
    assert_eq!(
        json!(["section", "animation_group", "damage"].map(|key| &combo["moves"][0][key])),
        json!([4, 102, 6])
    );
    assert_eq!(
        json!([
            shown["misc"]["max_taunts"],
            shown["defenses"][0]["animation_group"],
            shown["taunts"][0]["label"]
        ]),
        json!([600, 98, "&004"])
    );
    let tables = Folder::fixture("redguard/faulty")
        .run(&["show"])
        .exits(0)
        .stdout;
    assert_has(
        &tables,
        &[
            "5 attacks loaded; attacks 5 to 7 never load",
            "attack00 and attack06",
            "thrust, never hits",
        ],
    );
}

#[test]
fn show_gives_exact_odds() {
    let folder = Folder::fixture("gothic1");
    let shown = folder.show("FIGHT.SRC");
    let tactic = items(&shown["tactics"])
        .iter()
        .find(|tactic| tactic["index"] == 17)
        .unwrap();
    let focus = items(&tactic["situations"])
        .iter()
        .find(|situation| situation["name"] == "MY_W_FOCUS")
        .unwrap();
    assert_eq!(
        focus["odds"],
        json!({"MOVE_WAIT": 0.5, "MOVE_ATTACK": 1.0 / 3.0, "MOVE_STRAFE": 1.0 / 6.0})
    );
    assert_eq!(
        (
            &shown["game"],
            &Folder::fixture("gothic2").show(".")["game"]
        ),
        (&json!("gothic1"), &json!("gothic2"))
    );
    assert_has(
        &folder.run(&["show"]).stdout,
        &[
            "Tactic 17 (FAI_BONEWALKER). Used by",
            "wait 200 ms 1/2, attack 1/3 and strafe 1/6",
        ],
    );
}

#[test]
fn show_asks_which_of_several() {
    assert_has(
        &Folder::fixture("redguard").run(&["show"]).exits(2).stderr,
        &["holds several"],
    );
}

#[test]
fn github_annotations_are_escaped() {
    let folder = Folder::new(&[(
        "a,b 100%/COMBAT.INI",
        &ini("[attack00]\n...\n%0A::error::x=1\n"),
    )]);
    let output = folder.run(&["check", "--format", "github"]).stdout;
    assert_eq!(output.lines().count(), 1);
    assert_has(
        &output,
        &[
            "::warning file=a%2Cb 100%25/COMBAT.INI,line=13,endLine=13,col=1,endColumn=14,title=unknown-key::",
            "`%250A::error::x`",
        ],
    );
}

#[test]
fn sarif_has_uris_and_no_live_markup() {
    let folder = Folder::new(&[(
        "Mod ä#1/COMBAT.INI",
        &ini("[attack00]\n...\nx{0}[a](b)=1\n"),
    )]);
    let log = folder.run(&["check", "--format", "sarif"]).json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!(
        (&log["version"], &result["level"]),
        (&json!("2.1.0"), &json!("warning"))
    );
    assert_eq!(
        run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize]["id"],
        "unknown-key"
    );
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "Mod%20%C3%A4%231/COMBAT.INI"
    );
    assert_has(
        result["message"]["text"].as_str().unwrap(),
        &[r"x{{0}}\[a\](b)"],
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::fixture("redguard/clean");
    let mut command = folder.command(BINARY);
    let mut child = command
        .args(["show", "--format", "json"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (
            output.status.code(),
            &*String::from_utf8_lossy(&output.stderr)
        ),
        (Some(0), "")
    );
}

#[test]
fn completions_exist_for_each_shell() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_has(
            &Folder::new(&[])
                .run(&["completions", shell])
                .exits(0)
                .stdout,
            &["fail-on"],
        );
    }
}

#[test]
fn explain_suggests_a_rule() {
    assert_has(
        &Folder::new(&[])
            .run(&["explain", "slot-gaps"])
            .exits(2)
            .stderr,
        &["Did you mean `slot-gap`?"],
    );
}

#[test]
fn the_rules_page_is_current() {
    expect_test::expect_file![repository("docs/rules.md")]
        .assert_eq(&Folder::new(&[]).run(&["explain", "--all"]).stdout);
}

#[test]
fn each_rules_example_shows_its_mistake() {
    let listing = Folder::new(&[]).run(&["explain"]).stdout;
    let rules: Vec<_> = listing
        .lines()
        .filter(|line| line.starts_with("  "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(rules.len() > 40);
    for rule in rules {
        let folder = Folder::new(&[]);
        let page = folder.run(&["explain", rule]).exits(0).stdout;
        for example in page.split("Example, `").skip(1) {
            let (path, text) = example.split_once("`:\n\n```\n").unwrap();
            folder.write(path, text.split("```").next().unwrap());
        }
        if page.contains("Needs the game folder") {
            game_files::install(&folder, ".");
        }
        match rule {
            "too-many-findings" => folder.write("COMBAT.INI", "?\n".repeat(1001)),
            "invalid-setting" => {
                assert_eq!(
                    texts(&Client::start(&folder).open("combat-ls.toml"), "/code"),
                    [rule]
                );
                continue;
            }
            _ => {}
        }
        assert!(
            folder.rules().iter().any(|found| found == rule),
            "{rule}: {:?}",
            folder.rules()
        );
    }
}

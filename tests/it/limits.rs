//! Input past a limit, or made to trip a reader up. On Linux, each run has a cap on its memory.

use std::process::Command;

use crate::support::generate::{FIGHT_D, tactic};
use crate::support::*;

const INI: &str = "COMBAT.INI";

pub fn capped(folder: &Folder) -> Command {
    if !cfg!(target_os = "linux") {
        return folder.command(BINARY);
    }
    let mut command = folder.command("sh");
    command.args(["-c", "ulimit -d 600000 && exec \"$0\" \"$@\"", BINARY]);
    command
}

#[track_caller]
fn check(folder: &Folder) -> String {
    let run = Run::of(capped(folder).args(["check", "--format", "concise"]));
    run.stdout + &run.stderr
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let folder = Folder::new(&[]);
    std::fs::File::create(folder.path(INI))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    assert_has(
        &check(&folder),
        &["error[unreadable-file]", "limit of 4 MiB"],
    );
    let mut client = Client::spawn(&folder, &mut capped(&folder));
    client.initialize(serde_json::json!({"capabilities": {}}));
    assert_eq!(
        texts(
            &client.open_as(INI, &"[attack00]\n".repeat(400_000)),
            "/code"
        ),
        ["unreadable-file"]
    );
    client.write(&frame(vec![b' '; 33 << 20]));
    assert_has(
        client.receive_answer()["error"]["message"]
            .as_str()
            .unwrap(),
        &["limit of 32 MiB"],
    );
    assert_eq!(
        client.change(INI, "", serde_json::json!([{"text": ""}])),
        serde_json::json!([])
    );
}

#[test]
fn findings_past_the_limit_are_counted_and_errors_come_first() {
    let folder = Folder::new(&[(INI, &format!("[video]\n{}[attack01]", "?\n".repeat(50_000)))]);
    let output = check(&folder);
    assert_has(&output, &["49002 more findings", "error[scan-cutoff]"]);
    assert_eq!(
        output.lines().filter(|line| line.starts_with(INI)).count(),
        1001
    );
}

#[test]
fn findings_past_the_limit_are_fixed_too() {
    let unfixable = format!("[attack00]\n{}", "?\n".repeat(1500));
    let folder = Folder::new(&[(INI, &format!("{unfixable}type=0\nTYPE=0\n"))]);
    let output = folder
        .run(&["check", "--fix", "--format", "concise"])
        .stdout;
    assert!(!folder.read(INI).contains("TYPE=0"));
    assert_has(&output, &["500 more findings"]);
}

#[test]
fn no_number_in_a_file_decides_how_much_is_done() {
    let ini = "[misc]\nmax_taunts=2147483647\n[attack00]\ntype=2\nnum_attacks=2147483647\nattack00=2147483647\n\
               [attack2147483647]\ndamage=1\nfirst_collide_frame=2147483647\ncollide_duration=2147483647\n\
               [taunt2147483646]\nrtx_label=abcd\n[taunt2147483647]\n[attack99999999999]\n";
    let script = "const int BIG[2147483647] = {1};\ninstance FA_MY_W_FOCUS_2147483646 (C_FightAI) { move[2147483646] = BIG[2147483646]; };\n\
                  instance FA_MY_W_FOCUS_2147483647 (C_FightAI) { move[0] = -2147483648 / -1 << 99; };\n";
    let constants = FIGHT_D
        .replace("= 50", "= 2147483647")
        .replace("MAX_MOVE = 6", "MAX_MOVE = 2147483647");
    let folder = Folder::new(&[
        (INI, ini),
        ("g/Fight.src", "*.d"),
        ("g/A.d", &constants),
        ("g/B.d", script),
    ]);
    assert_has(
        &check(&folder),
        &[
            "combo-count",
            "scan-cutoff",
            "array-size",
            "tactic-out-of-range",
        ],
    );
    for arguments in [
        &["show", INI][..],
        &["show", "g"],
        &["check", "--fix", "--unsafe-fixes", "--diff"],
    ] {
        assert!(Run::of(capped(&folder).args(arguments)).stdout.len() < 5000);
    }
    let mut client = Client::start(&folder);
    assert!(client.hover(INI, "[attack2147483647").len() < 1000);
    assert!(!client.complete("g/B.d", "};\n$0").is_empty());
}

#[test]
fn deep_nesting_is_refused_and_long_chains_are_not() {
    let script = |body: String| {
        Folder::new(&[(
            "FAI_A.d",
            &format!("instance FA_MY_W_FOCUS_1 (C_FightAI) {{ {body} }};"),
        )])
    };
    for opener in ["(", "-", "a[", "f(", "if 1 {"] {
        assert_has(
            &check(&script(opener.repeat(50_000))),
            &["limit of 64 levels"],
        );
    }
    let chain = script(format!(
        "const int A = 1{}; move[0] = A;",
        "+1-1".repeat(50_000)
    ));
    assert_eq!(
        chain.show(".")["tactics"][0]["situations"][0]["slots"][0],
        1
    );
    assert_has(
        &check(&script(format!(
            "if 1 {{}}{};",
            " else if 1 {}".repeat(50_000)
        ))),
        &["2 hints"],
    );
}

#[test]
fn things_that_refer_to_themselves() {
    let script = "const int A = B; const int B = A;\nprototype P (P) {};\ninstance FA_MY_W_FOCUS_1 (FA_MY_W_FOCUS_1) { move[A] = B; };";
    let folder = Folder::new(&[
        ("Fight.src", "Fight.src\n*.src\nFight.d\nZ.d"),
        ("Other.src", "Fight.src\nOther.src"),
        ("Fight.d", FIGHT_D),
        ("Z.d", script),
    ]);
    assert_has(&check(&folder), &["3 errors"]);
}

#[test]
fn too_many_or_too_deep_lists_are_refused() {
    let folder = Folder::new(&[
        ("Fight.src", &"Fight.d\n".repeat(20_001)),
        ("Fight.d", FIGHT_D),
    ]);
    assert_has(
        &check(&folder),
        &[
            "Fight.src:20001:1: error[unreadable-file]",
            "limit of 20000 files",
        ],
    );
    folder.write("Fight.src", "0.src");
    (0..70).for_each(|depth| folder.write(&format!("{depth}.src"), format!("{}.src", depth + 1)));
    assert_has(&check(&folder), &["nested deeper than the limit of 64"]);
    folder.write("Fight.src", "*.d");
    (0..6).for_each(|index| {
        folder.write(
            &format!("{index}.d"),
            format!("/*{}*/", " ".repeat(3 << 20)),
        )
    });
    assert_has(&check(&folder), &["limit of 16 MiB"]);
}

#[cfg(unix)]
#[test]
fn link_loops_pipes_and_devices() {
    use std::os::unix::fs::symlink;
    let folder = Folder::new(&[
        (
            "Fight.src",
            "Fight.d\nloop\\Fight.src\nloop\\loop\\loop\\Fight.src\nFAI_*.d",
        ),
        ("Fight.d", FIGHT_D),
    ]);
    symlink(".", folder.path("loop")).unwrap();
    symlink("FAI_Self.d", folder.path("FAI_Self.d")).unwrap();
    symlink("/dev/zero", folder.path("FAI_Zero.d")).unwrap();
    Run::of(
        folder
            .command("mkfifo")
            .args(["FAI_Pipe.d", INI, "ENGLISH.RTX"]),
    )
    .exits(0);
    folder.write("other.ini", "");
    assert_eq!(check(&folder).matches("error[unreadable-file]").count(), 4);
    assert_has(
        &folder.run(&["check", INI]).exits(2).stderr,
        &["COMBAT.INI can't be read: it is not a regular file"],
    );
    assert_has(
        &folder.run(&["check", "other.ini"]).exits(0).stdout,
        &["ENGLISH.RTX can't be read"],
    );
}

#[test]
fn files_that_vanish_while_they_are_read() {
    let folder = Folder::new(&[
        ("Fight.src", "Fight.d\nFAI\\*.d"),
        ("Fight.d", FIGHT_D),
        ("FAI/Stays.d", &tactic(40, 2)),
    ]);
    let is_done = std::sync::atomic::AtomicBool::new(false);
    let outputs: Vec<_> = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(std::sync::atomic::Ordering::Relaxed) {
                (1..9).for_each(|number| {
                    _ = std::fs::write(folder.path(&format!("FAI/{number}.d")), tactic(number, 1))
                });
                (1..9).for_each(|number| {
                    _ = std::fs::remove_file(folder.path(&format!("FAI/{number}.d")))
                });
            }
        });
        let outputs = (0..15)
            .map(|_| {
                capped(&folder)
                    .args(["check", "--format", "concise"])
                    .output()
            })
            .collect();
        is_done.store(true, std::sync::atomic::Ordering::Relaxed);
        outputs
    });
    for output in outputs {
        assert_eq!(
            String::from_utf8(output.unwrap().stdout)
                .unwrap()
                .matches("slot-gap")
                .count(),
            17
        );
    }
}

#[test]
fn many_unlisted_scripts_beside_many_listed_ones() {
    let folder = Folder::new(&[("Fight.src", "Fight.d\nIn\\*.d"), ("Fight.d", FIGHT_D)]);
    for number in 0..2000 {
        folder.write(
            &format!("In/{number}.d"),
            format!("const int A{number} = 1;"),
        );
        let instance =
            format!("instance FA_MY_W_FOCUS_{number} (C_FightAI) {{ move[0] = A{number}; }};");
        folder.write(&format!("Out/{number}.d"), instance);
    }
    assert_has(&check(&folder), &["Checked 4002 files: 2000 warnings."]);
}

//! Quick fixes and formatting, and that writing them loses nothing.

use serde_json::json;

use crate::support::generate::{FIGHT_D, tactic};
use crate::support::marks::ini;
use crate::support::*;

const INI: &str = "COMBAT.INI";
const SAFE: &[&str] = &["check", "--fix"];
const UNSAFE: &[&str] = &["check", "--fix", "--unsafe-fixes"];

#[track_caller]
fn after(arguments: &[&str], path: &str, text: &str) -> String {
    let folder = Folder::new(&[(path, text)]);
    folder.run(arguments);
    folder.read(path)
}

/// `--fix` alone makes the change only if it `is_safe`.
#[track_caller]
fn fixes(is_safe: bool, path: &str, before: &str, wanted: &str) {
    let (before, wanted) = (ini(before), ini(wanted));
    assert_eq!(after(UNSAFE, path, &before), wanted);
    assert_eq!(
        after(SAFE, path, &before),
        if is_safe { wanted } else { before }
    );
}

#[test]
fn safe_fixes_in_combat_ini() {
    fixes(
        true,
        INI,
        "[attack00]\narc= ; wide\n... -force -damage",
        &(ini("[attack00]\narc=0 ; wide\n... -force -damage") + "damage=0\nforce=0\n"),
    );
    fixes(
        true,
        INI,
        "[attack00]\n...\ndamage=6\n  arc=256 ; keep me\n",
        "[attack00]\n...\n  ; keep me\n",
    );
    fixes(
        true,
        INI,
        "[attack00]\n...\n[attack00]\n; keep me\ndamage=6\n",
        "[attack00]\n...\n; keep me\n",
    );
    let combo = "[attack00]\n...\n[attack01]\ntype=2\nnum_attacks=1\nattack00=0\n";
    fixes(false, INI, &format!("{combo}damage=9"), combo);
    fixes(
        false,
        INI,
        "[attack00]\n...\ndamage=9\n",
        "[attack00]\n...\n",
    );
}

#[test]
fn unsafe_fixes_in_combat_ini() {
    let one = |before: &str, wanted: &str| {
        let file = |line| format!("[attack00]\n{line}\n... -damage -animation");
        fixes(false, INI, &file(before), &file(wanted));
    };
    one("damge=6\nanimation=102", "damage=6\nanimation=5");
    one(
        "damage: 6\nanimation=anim_attack_2",
        "damage=6\nanimation=6",
    );
    one(
        "damage=6 // six\nanimation=\"5\"",
        "damage=6 ; // six\nanimation=5",
    );
    let combo = |count| {
        format!(
            "[attack00]\n...\n[attack01]\ntype=2\nnum_attacks={count}\nattack00=0\nattack01=0\n"
        )
    };
    for count in [0, 1, 3, 4] {
        fixes(false, INI, &combo(count), &combo(2));
    }
    for header in ["[attack1]", "[atack01]", "[attack01"] {
        fixes(
            false,
            INI,
            &format!("[attack00]\n...\n{header}\n...\n[attack02]\n..."),
            "[attack00]\n...\n[attack01]\n...\n[attack02]\n...",
        );
    }
    let taunts = |limit| format!("[misc]\nmax_taunts={limit}\n...\n[taunt07]\n...\n[taunt20]\n...");
    fixes(false, INI, &taunts(5), &taunts(21));
    fixes(
        false,
        INI,
        "[attack00]\n...\n[attack00]\ndamage=7\n",
        "[attack00]\n...",
    );
}

#[test]
fn a_placeholder_keeps_later_numbers_and_the_files_spacing() {
    let spaced = |text: &str| ini(text).replace('=', " = ").replace('\n', "\r\n");
    let (head, tail) = (
        spaced("[attack00]\n...\n\n"),
        spaced("; The troll\n[attack03]\ndamage=9\n...\n[defend01]\n..."),
    );
    let folder = Folder::new(&[(INI, &(head.clone() + &tail))]);
    folder.run(UNSAFE).exits(0);
    let text = folder.read(INI);
    assert!(
        text.starts_with(&(head + "[attack01]\r\ntype = 0\r\n"))
            && text.contains("\r\n\r\n; The troll\r\n[attack03]"),
        "{text}"
    );
    assert_eq!(
        (folder.findings(), &folder.show(INI)["attacks"][3]["damage"]),
        (json!([]), &json!(9))
    );
}

#[test]
fn fixes_in_scripts() {
    let body = |before: &str, wanted: &str| {
        let file = |body| format!("instance FA_MY_W_FOCUS_1 (C_FightAI) {{\n{body}\n}};\n");
        fixes(false, "FAI_A.d", &file(before), &file(wanted));
    };
    body(
        "move[1] = 1;\nmove[2] = 0;\nmove[4] = 4; // last",
        "move[0] = 1;\nmove[1] = 4; // last",
    );
    body(
        "move[0] = 1; move[0] = 3; move[0] = 4; move[6] = 5;",
        "move[0] = 1; move[1] = 3; move[2] = 4; move[3] = 5;",
    );
    body("move[0] = MOVE_ATACK;", "move[0] = MOVE_ATTACK;");
    body("move[0] = move_block;", "move[0] = MOVE_PARADE;");
    let whole = "instance FA_MY_W_FOCUS_1 (C_FightAI) {\nmove[0] = 6;\nmove[1] = 4;\n};\n";
    fixes(true, "FAI_A.d", &whole.replace("6;", "6"), whole);
    for slip in ["FA_MY_W_FOKUS_1 ", "FA_MY_W_FOCUS_01 ", "FA_MY_W_FOCUS_7 "] {
        fixes(
            false,
            "FAI_A.d",
            &tactic(1, 1).replace("FA_MY_W_FOCUS_1 ", slip),
            &tactic(1, 1),
        );
    }
}

#[test]
fn fixes_across_files() {
    let folder = Folder::new(&[
        ("Fight.src", "Fihgt.d\r\nFAI_Wolf.d"),
        ("Fight.d", FIGHT_D),
        ("FAI_Wolf.d", &tactic(27, 1)),
        ("New/Bear.d", &tactic(60, 1)),
        ("Gothic.src", "C.d"),
        ("C.d", "const int FAI_WOLF = 47; const int FAI_BEAR = 60;"),
    ]);
    folder.run(UNSAFE).exits(0);
    assert_eq!(
        folder.read("Fight.src"),
        "Fight.d\r\nFAI_Wolf.d\r\nNew\\Bear.d"
    );
    assert_has(
        &(folder.read("Fight.d") + &folder.read("C.d")),
        &["MAX_FIGHTAI = 61", "FAI_WOLF = 27"],
    );
    assert_eq!(folder.findings(), json!([]));

    let manager = Folder::fixture("redguard/manager");
    manager.run(UNSAFE);
    assert_eq!(manager.findings(), json!([]));
}

#[test]
fn diff_previews_and_writes_nothing() {
    let folder = Folder::fixture("redguard/faulty");
    let before = folder.bytes(INI);
    assert_has(
        &folder.run(&["check", "--diff"]).exits(1).stdout,
        &["--- COMBAT.INI", "\n+arc=0\r\n"],
    );
    assert_has(
        &folder
            .run(&["check", "--fix", "--unsafe-fixes", "--diff"])
            .stdout,
        &["+collide_duration=2"],
    );
    assert_eq!(folder.bytes(INI), before);
}

#[test]
fn formatting_combat_ini() {
    let before =
        "\n  ; note  \n[ misc ]   ; why\n\tb = 1   ; aligned\na=2\nc\t=\nd = x y\n\n\n\n[attack00]";
    assert_eq!(
        after(&["fmt"], INI, before),
        "; note\n[misc]   ; why\nb = 1   ; aligned\na = 2\nc =\nd = x y\n\n[attack00]\n"
    );
}

#[test]
fn formatting_scripts() {
    let before = "\r\nconst int\tA\t\t= -1 ;\t// aligned \r\n\r\n\r\n\r\n  instance FA_MY_W_FOCUS_1  ( C_FightAI )\r\n {\r\n  move [0]=A+ -2*(3) ;\r\n/* a\r\n   b */\r\n\t\tmove[1] =\r\n1;\r\n if(A){return;};\r\n  } ;";
    let wanted = "const int\tA\t\t= -1;\t// aligned\r\n\r\n\r\ninstance FA_MY_W_FOCUS_1 (C_FightAI)\r\n{\r\n  move[0] = A + -2 * (3);\r\n  /* a\r\n   b */\r\n  move[1] =\r\n    1;\r\n  if(A) { return; };\r\n};\r\n";
    assert_eq!(after(&["fmt"], "FAI_A.d", before), wanted);
    let folder = Folder::new(&[("FAI_A.d", before)]);
    assert_has(
        &folder.run(&["fmt", "--check"]).exits(1).stdout,
        &["Would format FAI_A.d"],
    );
    assert_eq!(
        apply(
            before,
            &Client::start(&folder).ask_file("formatting", "FAI_A.d")
        ),
        wanted
    );
}

#[test]
fn a_file_with_syntax_errors_is_left_alone_and_it_is_said() {
    for (path, text) in [
        (INI, "[misc]\n  a=1\n  oops\n"),
        (
            "FAI_A.d",
            "instance FA_MY_W_FOCUS_1 (C_FightAI)\n {\n  move[0 };",
        ),
    ] {
        let folder = Folder::new(&[(path, text)]);
        assert_has(
            &folder.run(&["fmt"]).exits(1).stderr,
            &[path, "left alone", "line 3"],
        );
        assert_eq!(folder.read(path), text);
        let mut client = Client::start(&folder);
        assert_eq!(client.ask_file("formatting", path), json!(null));
        assert_has(
            client.receive_until_logged("window/showMessage")["params"]["message"]
                .as_str()
                .unwrap(),
            &["line 3"],
        );
    }
}

#[test]
fn every_byte_outside_an_edit_stays() {
    let high: Vec<u8> = (128..=255).collect();
    for (bom, comment) in [
        (&b""[..], &high[..]),
        (b"", "à… ".trim_end().as_bytes()),
        (b"\xef\xbb\xbf", "ä😀".as_bytes()),
    ] {
        let file = |tail: &[u8]| {
            [
                bom,
                b"; ",
                comment,
                b"\r\n[video]\n; ",
                comment,
                tail,
                b"\x1a",
            ]
            .concat()
        };
        let folder = Folder::new(&[]);
        folder.write(INI, file(b"\r[taunt00]  \r\ntype=0\ntype=0\r\n"));
        folder.run(SAFE);
        folder.run(&["fmt"]).exits(0);
        assert_eq!(folder.bytes(INI), file(b"\r[taunt00]\r\ntype=0\n"));
    }
}

#[test]
fn a_file_that_writing_would_damage_is_refused() {
    let (folder, bytes) = (Folder::new(&[]), b"\xef\xbb\xbf; \xe4\n  [misc]\n");
    folder.write(INI, bytes);
    assert_has(
        &folder.run(&["fmt"]).exits(2).stderr,
        &["COMBAT.INI has bytes that aren't UTF-8"],
    );
    assert_eq!(folder.bytes(INI), bytes);
}

#[test]
fn a_read_only_file_gets_a_clear_error() {
    let folder = Folder::fixture("redguard/faulty");
    let (before, mut permissions) = (
        folder.bytes(INI),
        std::fs::metadata(folder.path(INI)).unwrap().permissions(),
    );
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path(INI), permissions).unwrap();
    let run = folder.run(SAFE).exits(2);
    assert_has(
        &(run.stderr + &run.stdout),
        &["COMBAT.INI is read-only", "duplicate-key"],
    );
    assert_eq!(folder.bytes(INI), before);
}

#[cfg(unix)]
#[test]
fn permissions_and_links_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new(&[("real.txt", "  [misc]\n")]);
    std::fs::set_permissions(
        folder.path("real.txt"),
        std::fs::Permissions::from_mode(0o751),
    )
    .unwrap();
    symlink("real.txt", folder.path(INI)).unwrap();
    folder.run(&["fmt"]).exits(0);
    assert_eq!(
        (folder.read("real.txt").as_str(), folder.files()),
        ("[misc]\n", vec!["real.txt".into()])
    );
    assert_eq!(
        std::fs::metadata(folder.path("real.txt"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o751
    );
}

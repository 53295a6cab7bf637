//! Values below a header that the engine doesn't take for one. No fix may throw them away unasked.

use crate::support::marks::{check_files, ini};
use crate::support::*;

const INI: &str = "COMBAT.INI";

/// Three attacks, of which the middle one has this header.
fn with_header(first: &str, header: &str) -> Folder {
    let text = ini(&format!(
        "[attack00]\n{first}\n[attack01]\ndamage=50\n...\n[attack02]\n...\n"
    ));
    Folder::new(&[(INI, &text.replace("[attack01]", header))])
}

const FIRSTS: [&str; 2] = ["damage=1\n...", "type=2\nnum_attacks=1\nattack00=2"];
const MISTYPED: [&str; 7] = [
    "attack01]",
    "(attack01)",
    "{attack01}",
    "<attack01>",
    "attack01:",
    "x[attack01]",
    "]atack01[",
];

#[test]
fn a_safe_fix_keeps_every_line_below_a_lost_header() {
    let others = [
        ";[attack01]",
        "# [attack01] troll",
        "attack01",
        "",
        "the troll",
    ];
    for header in MISTYPED.into_iter().chain(others) {
        for first in FIRSTS {
            let folder = with_header(first, header);
            let before = folder.read(INI);
            folder.run(&["check", "--fix"]);
            assert_eq!(folder.read(INI), before, "below {header:?}");
        }
    }
}

#[test]
fn an_unsafe_fix_restores_a_mistyped_header() {
    for header in MISTYPED {
        for first in FIRSTS {
            let folder = with_header(first, header);
            let mut rules = folder.rules();
            rules.retain(|rule| rule != "combo-past-cutoff" && rule != "unloaded-section");
            assert_eq!(rules, ["scan-cutoff", "malformed-line"], "{header}");
            folder.run(&["check", "--fix", "--unsafe-fixes"]).exits(0);
            assert_eq!(folder.read(INI), with_header(first, "[attack01]").read(INI));
        }
    }
}

#[test]
fn not_even_an_unsafe_fix_deletes_a_section_whose_header_is_gone() {
    for header in [";[attack01]", ""] {
        for first in FIRSTS {
            let folder = with_header(first, header);
            folder.run(&["check", "--fix", "--unsafe-fixes"]);
            assert_has(&folder.read(INI), &["damage=50"]);
        }
    }
}

#[test]
fn a_commented_header_is_named_as_the_cause() {
    let marked = "
[attack00]
...
;[attack01]
damage=6
^^^^^^ duplicate-key: The header `;[attack01]` above is a comment";
    check_files(&[(INI, marked)]);
}

#[test]
fn a_repeat_is_safe_to_remove_only_with_the_same_value() {
    for (repeat, is_kept) in [("damage=6", false), ("damage=7", true), ("damage=", true)] {
        let text = ini("[attack00]\n...\n");
        let folder = Folder::new(&[(INI, &format!("{text}{repeat}\n"))]);
        folder.run(&["check", "--fix"]);
        assert_eq!(folder.read(INI) != text, is_kept, "{repeat}");
    }
}

#[test]
fn in_a_patch_both_sections_keep_their_values() {
    let path = "Mods/Mine/INI Changes.txt";
    let patch =
        |header| format!("COMBAT.INI\n  [attack00]\n  damage = 1\n  {header}\n  damage = 50\n");
    for (header, fixed) in [("attack01]", "[attack01]"), (";[attack01]", ";[attack01]")] {
        let original = ini("[attack00]\n...\n[attack01]\n...\n");
        let folder = Folder::new(&[("backup/COMBAT.INI", &original), (path, &patch(header))]);
        folder.run(&["check", "--fix", "--unsafe-fixes"]);
        assert_eq!(folder.read(path), patch(fixed));
    }
}

#[test]
fn a_deleted_header_is_put_back() {
    for header in ["", ";[attack01]", "# [attack01]"] {
        for first in FIRSTS {
            let whole = ini(&format!(
                "[attack00]\n{first}\n\n[attack01]\ntype=0\ndamage=50\n...\n[attack02]\n...\n"
            ));
            let line = if header.is_empty() {
                String::new()
            } else {
                format!("{header}\n")
            };
            let folder = Folder::new(&[(INI, &whole.replace("[attack01]\n", &line))]);
            assert_has(
                &folder.run(&["check"]).stdout,
                &["Put the header [attack01] back"],
            );
            folder.run(&["check", "--fix", "--unsafe-fixes"]).exits(0);
            assert_eq!(folder.read(INI), whole, "{header:?}");
        }
    }
}

#[test]
fn any_header_of_a_full_file_is_put_back_in_an_editor() {
    let folder = Folder::fixture("redguard/clean");
    let whole = folder.read(INI);
    let mut client = Client::start(&folder);
    client.open(INI);
    for name in [
        "misc", "attack00", "attack09", "attack30", "attack88", "defend00", "defend04", "taunt00",
        "taunt01",
    ] {
        let start = whole.find(&format!("\n[{name}]")).unwrap() + 1;
        let end = start + whole[start..].find('\n').unwrap() + 1;
        let text = format!("{}{}", &whole[..start], &whole[end..]);
        client.change(INI, &text, serde_json::json!([{"text": text}]));
        let at = position(&text, start);
        let range = serde_json::json!({"start": at, "end": at});
        let params = serde_json::json!({"textDocument": {"uri": client.uri(INI)}, "range": range, "context": {"diagnostics": []}});
        let actions = client.request("textDocument/codeAction", params);
        let title = format!("Put the header [{name}] back");
        let fix = items(&actions)
            .iter()
            .find(|action| action["title"] == title);
        let fix = fix.unwrap_or_else(|| panic!("no {title} in {actions}"));
        assert!(client.applied(&fix["edit"])[INI] == whole, "{name}");
    }
}

#[test]
fn the_error_is_on_the_misspelt_header() {
    let folder = with_header(FIRSTS[0], "[atack01]");
    let line = folder
        .read(INI)
        .lines()
        .position(|line| line == "[atack01]")
        .unwrap()
        + 1;
    let findings = folder.findings();
    let error = items(&findings)
        .iter()
        .find(|finding| finding["severity"] == "error");
    assert_eq!(error.unwrap()["line"], line);
}

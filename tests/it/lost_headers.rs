//! Values below a header that the engine doesn't take for one. No fix may throw them away unasked.

use crate::stacks::{blamed, patch_of, stack_of};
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

#[test]
fn a_header_is_offered_back_once_on_each_line() {
    let whole = ini("[attack00]\n...\n[attack01]\n...\n[attack02]\n...\n");
    for header in ["[attack00]\n", "[attack01]\n"] {
        let text = whole.replace(header, "");
        let folder = Folder::new(&[(INI, &text)]);
        let mut client = Client::start(&folder);
        let above = &text[..whole.find(header).unwrap()];
        for at in [format!("{above}$0"), format!("{above}type=0\n$0")] {
            let mut titles = texts(&client.ask("codeAction", INI, &at), "/title");
            titles.retain(|title| title.starts_with("Put the header"));
            assert_eq!(titles.len(), 1, "{at}");
        }
    }
}

#[test]
fn any_header_that_a_patch_adds_is_put_back() {
    let new = "[attack03]\n...\n[attack04]\n...\n[attack05]\ntype=2\nnum_attacks=1\nattack00=4\n[taunt00]\n...\n";
    let aboves = [
        "",
        "[attack01]\ndamage=9\n",
        "[attack01]\nelevation=1\n",
        "[attack01]\ndamage=9\nelevation=1\n",
        "[attack02]\nnum_attacks=1\n",
        "[misc]\nnode_timer=60\n",
    ];
    let path = patch_of("A");
    let folder = stack_of(&[""]);
    let mut client = Client::start(&folder);
    client.open(&path);
    for above in aboves {
        let whole = stack_of(&[&format!("{above}{new}")]).read(&path);
        for name in ["attack03", "attack04", "attack05", "taunt00"] {
            let header = format!("  [{name}]\n");
            for instead in ["", &format!("  ; [{name}]\n"), &format!("  ;   [{name}]\n")] {
                let text = whole.replace(&header, instead);
                client.change(&path, &text, serde_json::json!([{"text": text}]));
                assert_eq!(client.rules(&path), ["patch-lost-header"], "{text}");
                let at = format!("{}$0", &whole[..whole.find(&header).unwrap()]);
                let fix = client.ask("codeAction", &path, &at)[0].clone();
                assert_eq!(fix["title"], format!("Put the header [{name}] back"));
                assert_eq!(client.applied(&fix["edit"])[&path], whole);
            }
        }
    }
}

#[test]
fn a_lost_header_in_a_patch_says_what_it_costs_and_no_fix_adds_a_placeholder() {
    let folder = stack_of(&[
        "[attack01]\ndamage=9\n[attack03]\n...\n[attack04]\n...\n",
        "[attack05]\n...\n",
    ]);
    let (path, add_on) = (patch_of("A"), folder.read(&patch_of("B")));
    let whole = folder.read(&path);
    folder.write(
        &path,
        whole
            .replace("  [attack03]\n", "")
            .replace("  [attack04]\n", ""),
    );
    assert_has(
        &texts(&folder.findings(), "/message").join("\n"),
        &[
            "puts 22 lines into [attack01] instead. Without [attack03], attack05 never loads.",
            "Its lines are in the mod A",
        ],
    );
    folder.run(&["check", "--fix", "--unsafe-fixes"]).exits(0);
    assert_eq!(folder.read(&path), whole);
    assert_eq!(folder.read(&patch_of("B")), add_on);
}

#[test]
fn a_patch_that_only_looks_odd_has_lost_no_header() {
    for patch in [
        "[attack01]\nelevation=1\n...\n",
        "[attack01]\ndamage=9\n; [attack00]\n; damage=3\n",
        "[attack01]\n; as in [attack00]\ndamage=9\n",
        "[attack03]\ndamage=1\n... -damage\ndamage=2\n",
    ] {
        let rules = stack_of(&[patch]).rules();
        assert!(!rules.contains(&"patch-lost-header".into()), "{patch}");
    }
    let folder = stack_of(&["[attack01]\ndamage=9\n; [attack00]\nforce=3\n"]);
    assert_eq!(blamed(&folder), ["A:4 warning patch-lost-header"]);
}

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
            rules.retain(|rule| rule != "combo-past-cutoff");
            assert_eq!(rules, ["malformed-line", "scan-cutoff"], "{header}");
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

//! Holds the layers of `docs/dev/architecture.md` to their direction.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::imports::Crate;
use crate::support::*;

const FILE_ACCESS: [&str; 14] = [
    "fs::",
    "File::",
    "OpenOptions",
    "tempfile::",
    "notify::",
    "canonicalize",
    "symlink_metadata(",
    "read_dir(",
    "read_link(",
    ".is_dir()",
    ".is_file()",
    ".is_symlink()",
    ".exists()",
    ".try_exists()",
];

/// Each folder of `src`, and the others that it may name.
const LAYERS: [(&str, &[&str]); 12] = [
    ("text", &[]),
    ("ide", &["text"]),
    ("balance", &["text", "ide"]),
    ("redguard", &["text", "ide", "balance"]),
    ("daedalus", &["text", "ide"]),
    ("gothic", &["text", "ide", "balance", "daedalus"]),
    ("vfs", &["text", "ide"]),
    ("db", &["text", "vfs"]),
    (
        "project",
        &[
            "text", "ide", "balance", "redguard", "daedalus", "gothic", "vfs", "db",
        ],
    ),
    ("edit", &["text", "ide", "vfs", "db", "project"]),
    (
        "cli",
        &[
            "text", "ide", "balance", "redguard", "gothic", "vfs", "db", "project", "edit",
        ],
    ),
    (
        "lsp",
        &["text", "ide", "balance", "vfs", "db", "project", "edit"],
    ),
];

/// All else reads through the `Files` trait.
const TOUCHES_FILES: [&str; 2] = ["vfs/", "edit/write.rs"];

fn violations(path: &str, code: &str) -> Vec<String> {
    let Some((layer, _)) = path
        .split_once('/')
        .filter(|&(folder, _)| folder != "properties")
    else {
        return Vec::new();
    };
    let mut banned: Vec<String> = Vec::new();
    if layer != "lsp" {
        banned.push("tower_lsp".into());
    }
    if !TOUCHES_FILES
        .iter()
        .any(|allowed| path.starts_with(allowed))
    {
        banned.extend(FILE_ACCESS.map(String::from));
    }
    if !matches!(layer, "cli" | "lsp") {
        banned.push("std::env".into());
    }
    let is_named = |word: &&String| {
        code.match_indices(word.as_str()).any(|(at, _)| {
            word.starts_with('.')
                || !code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_')
        })
    };
    banned
        .iter()
        .filter(is_named)
        .map(|word| format!("{path} names {word}"))
        .collect()
}

fn sources() -> Vec<(String, String)> {
    let source = Folder::copy_of(&repository("src"));
    let paths = source
        .files()
        .into_iter()
        .filter(|path| path.ends_with(".rs") && path != "main.rs");
    paths
        .map(|path| (path.clone(), source.read(&path)))
        .collect()
}

#[test]
fn only_their_own_layers_touch_files_and_the_protocol() {
    assert_eq!(
        violations("gothic/a.rs", "use tower_lsp::Client; std::fs::read").len(),
        2
    );
    assert_eq!(violations("cli/a.rs", "path.is_file()").len(), 1);
    let found: Vec<_> = sources()
        .iter()
        .flat_map(|(path, code)| violations(path, code))
        .collect();
    assert_eq!(found, [""; 0]);
}

#[test]
fn layers_point_one_way() {
    let layer_of = |module: &str| module.split("::").next().unwrap().to_owned();
    let (mut uses_between_layers, mut wrong) = (0, Vec::new());
    for (module, used) in Crate::new(sources()).uses() {
        let layer = layer_of(&module);
        if !module.contains("::") && !LAYERS.iter().any(|(own, _)| *own == layer)
            || layer == "properties"
        {
            continue;
        }
        let known = LAYERS.iter().find(|(own, _)| *own == layer);
        let (_, allowed) = known.unwrap_or_else(|| panic!("{layer} is no known layer"));
        for other in used.iter().map(|used| layer_of(used)) {
            if other == layer || !LAYERS.iter().any(|(own, _)| *own == other) {
                continue;
            }
            uses_between_layers += 1;
            if !allowed.contains(&other.as_str()) {
                wrong.push(format!("{module} uses {other}"));
            }
        }
    }
    assert!(uses_between_layers > 500);
    assert_eq!(wrong, [""; 0]);
}

/// Each use that leads back to its user, by whatever way.
fn uses_in_circles(uses: &BTreeMap<String, BTreeSet<String>>) -> Vec<String> {
    let leads_to = |start: &String, goal: &String| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![start]);
        while let Some(module) = next.pop() {
            if seen.insert(module) {
                next.extend(&uses[module]);
            }
        }
        seen.contains(goal)
    };
    let mut found = Vec::new();
    for (module, used) in uses
        .iter()
        .filter(|(module, used)| used.iter().any(|other| leads_to(other, module)))
    {
        let others: Vec<_> = used
            .iter()
            .filter(|other| leads_to(other, module))
            .cloned()
            .collect();
        found.push(format!("{module} uses {}", others.join(", ")));
    }
    found
}

#[test]
fn the_crate_has_no_import_circle() {
    let example = [
        ("lib.rs", "mod a;\nmod c;"),
        ("a/mod.rs", "mod b;\npub use self::b::{\nB,\n};"),
        ("a/b.rs", "use crate::c;\npub struct B(c::C);"),
        ("c.rs", "pub struct C(Box<super::a::B>);"),
    ];
    let example = Crate::new(example.map(|(path, text)| (path.into(), text.into())));
    assert_eq!(
        uses_in_circles(&example.uses()),
        ["a::b uses c", "c uses a::b"]
    );

    let circles = uses_in_circles(&Crate::new(sources()).uses());
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

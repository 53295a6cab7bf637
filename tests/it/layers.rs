//! Holds the layers of `docs/dev/architecture.md` to their direction.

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
    ("lsp", &["text", "ide", "vfs", "db", "project", "edit"]),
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
    let (_, allowed) = LAYERS
        .iter()
        .find(|(own, _)| *own == layer)
        .unwrap_or_else(|| panic!("{layer} is no known layer"));
    let others = LAYERS
        .iter()
        .map(|(other, _)| other)
        .filter(|other| **other != layer && !allowed.contains(other));
    let mut banned: Vec<_> = others.map(|other| format!("crate::{other}")).collect();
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

#[test]
fn layers_point_one_way() {
    assert_eq!(
        violations("gothic/a.rs", "use crate::redguard::Combat; std::fs::read").len(),
        2
    );
    assert_eq!(violations("cli/a.rs", "path.is_file()").len(), 1);
    let source = Folder::copy_of(&repository("src"));
    let files = source
        .files()
        .into_iter()
        .filter(|path| path.ends_with(".rs"));
    assert_eq!(
        files
            .flat_map(|path| violations(&path, &source.read(&path)))
            .collect::<Vec<_>>(),
        [""; 0]
    );
}

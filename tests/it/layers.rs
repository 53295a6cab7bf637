//! Holds the layers of `docs/dev/architecture.md` to their direction.

use crate::support::*;

const FILE_ACCESS: [&str; 6] = [
    "std::fs",
    "fs::",
    "File::",
    "walkdir",
    ".is_dir()",
    "std::env",
];

/// Each folder of `src`, and the others that it may name.
const LAYERS: [(&str, &[&str]); 9] = [
    ("text", &[]),
    ("ide", &["text"]),
    ("balance", &["text", "ide"]),
    ("redguard", &["text", "ide", "balance"]),
    ("daedalus", &["text", "ide"]),
    ("gothic", &["text", "ide", "balance", "daedalus"]),
    (
        "workspace",
        &["text", "ide", "balance", "redguard", "daedalus", "gothic"],
    ),
    (
        "cli",
        &["text", "ide", "balance", "redguard", "gothic", "workspace"],
    ),
    ("lsp", &["text", "ide", "workspace"]),
];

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
    let mut banned: Vec<_> = others.map(|other| format!("{other}::")).collect();
    banned.extend((layer != "lsp").then(|| "tower_lsp".into()));
    banned.extend(
        FILE_ACCESS
            .iter()
            .filter(|_| !matches!(layer, "workspace" | "cli" | "lsp"))
            .map(|word| word.to_string()),
    );
    banned.extend(matches!(layer, "cli" | "lsp").then(|| "std::fs".into()));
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
        3
    );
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

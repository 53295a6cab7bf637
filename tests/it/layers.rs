//! Holds the layers of `docs/dev/architecture.md` to their direction.

use std::collections::BTreeMap;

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

/// The rest of `workspace` reads through the `Files` trait.
const TOUCHES_FILES: [&str; 2] = ["workspace/files/", "workspace/write.rs"];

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

/// The modules that are left when those that import none of the others are taken away, again and again.
fn in_circles(mut imports: BTreeMap<String, Vec<String>>) -> Vec<String> {
    loop {
        let left: Vec<_> = imports.keys().cloned().collect();
        imports.retain(|_, imported| imported.iter().any(|module| left.contains(module)));
        if imports.len() == left.len() {
            return left;
        }
    }
}

#[test]
fn the_workspace_has_no_import_circle() {
    let pair = |from: &str, to: &str| (from.to_owned(), vec![to.to_owned()]);
    assert_eq!(
        in_circles([pair("a", "b"), pair("b", "a"), pair("c", "d")].into()),
        ["a", "b"]
    );

    let source = Folder::copy_of(&repository("src/workspace"));
    let mut imports = BTreeMap::<_, Vec<_>>::new();
    for path in source.files().into_iter().filter(|path| path != "mod.rs") {
        let module = path.split(['/', '.']).next().unwrap().to_owned();
        let is_nested = path.contains('/') && !path.ends_with("/mod.rs");
        let prefix = if is_nested {
            "super::super::"
        } else {
            "super::"
        };
        let code = source.read(&path).replace("crate::workspace::", prefix);
        for rest in code.split(prefix).skip(1) {
            let name = rest
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
                .unwrap();
            assert!(
                rest[name.len()..].starts_with("::"),
                "{path} must name the module that it imports from"
            );
            imports
                .entry(module.clone())
                .or_default()
                .push(name.to_owned());
        }
    }
    assert!(imports.len() > 10);
    assert_eq!(in_circles(imports), [""; 0]);
}

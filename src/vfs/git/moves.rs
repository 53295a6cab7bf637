//! The folders and files that have been moved since a revision.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::program::{below, run};
use super::repository::Repository;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    pub old: PathBuf,
    pub new: PathBuf,
}

/// The one that the most files made comes first. Git is asked only about files with these `extensions`, since it
/// reads them to tell.
pub fn moves_since(repository: &Repository, extensions: &[&str]) -> Result<Vec<Move>, String> {
    let patterns: Vec<_> = extensions
        .iter()
        .map(|extension| format!(":(icase)*.{extension}"))
        .collect();
    let mut arguments = vec![
        "diff-index",
        "-z",
        "-M",
        "--name-status",
        "--diff-filter=R",
        &repository.tree,
        "--",
    ];
    arguments.extend(patterns.iter().map(String::as_str));
    let output = run(&repository.root, &arguments)?;
    let mut counts = BTreeMap::<_, usize>::new();
    for rename in output.split('\0').collect::<Vec<_>>().chunks_exact(3) {
        let mut old = below(&repository.root, rename[1]);
        let mut new = below(&repository.root, rename[2]);
        while old.file_name() == new.file_name() && old != repository.root && new != repository.root
        {
            old.pop();
            new.pop();
        }
        *counts.entry(Move { old, new }).or_default() += 1;
    }
    let mut moves = Vec::from_iter(counts);
    moves.sort_by_key(|&(_, count)| Reverse(count));
    Ok(moves.into_iter().map(|(found, _)| found).collect())
}

/// `path`, if its start `from` were `to`.
pub fn rebase(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    let mut moved = to.to_owned();
    moved.extend(path.strip_prefix(from).ok()?);
    Some(moved)
}

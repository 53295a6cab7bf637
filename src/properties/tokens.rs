//! One token of a fixture is deleted, doubled or swapped with the next. Nothing panics, and all that the server kept
//! from before gives the same findings and NPCs as a fresh start.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::Index;

use super::seeded;
use crate::daedalus::code_tokens;
use crate::db::{Change, Snapshot, TextEdit, Workspace};
use crate::gothic::fights::Fights;
use crate::gothic::rules::needs_runs;
use crate::gothic::views::json::{Subjects, json};
use crate::ide::Finding;
use crate::project::{self, Options};
use crate::text::{Columns, PathKey, content, has_extension};
use crate::vfs::Memory;

#[derive(Clone, Copy, Debug)]
enum Slip {
    Delete,
    Double,
    Swap,
}

fn slipped(text: &str, at: Index, slip: Slip) -> String {
    let tokens: Vec<_> = code_tokens(text, content(text)).collect();
    let at = at.index(tokens.len() - 1);
    let (token, next) = (tokens[at], tokens[at + 1]);
    let (before, between) = (
        &text[..token.span.start],
        &text[token.span.end..next.span.start],
    );
    let (own, after) = (token.text, &text[next.span.end..]);
    match slip {
        Slip::Delete => format!("{before} {between}{}{after}", next.text),
        Slip::Double => format!("{before}{own} {own}{between}{}{after}", next.text),
        Slip::Swap => format!("{before}{} {between}{own} {after}", next.text),
    }
}

/// Each file's path and text.
fn fixture(name: &str) -> Vec<(PathBuf, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("fixtures")
        .join(name);
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name();
    let files = entries
        .into_iter()
        .map(Result::unwrap)
        .filter(|it| it.file_type().is_file());
    let read = |path: PathBuf| {
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        (path, text.replace(|c: char| !c.is_ascii(), "_"))
    };
    files.map(|file| read(file.into_path())).collect()
}

fn workspace(files: &[(PathBuf, String)]) -> Workspace {
    let disk = Memory::default();
    for (path, text) in files {
        disk.write(path, text.as_str());
    }
    project::workspace_over(Arc::new(disk), Options::default())
}

fn in_words<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<String> {
    let words = |it: &Finding| {
        let cause = it.cause.as_ref().map(|(place, _)| place);
        format!("{:?} {cause:?} {:?} {}", it.place, it.severity, it.message)
    };
    findings.into_iter().map(words).collect()
}

/// The findings of the project of `script`, and all that `show` says of it.
fn results(snapshot: &Snapshot, script: &Path) -> (Vec<String>, String) {
    let subject = project::subject_of(snapshot, script).unwrap();
    let (id, key) = (subject.unit.id(), PathKey::new(script));
    let early = project::early_findings(snapshot, id, &key, &[]);
    let quick = subject.findings().iter().filter(|it| !needs_runs(it));
    assert_eq!(in_words(&early), in_words(quick));
    let fights = Fights::new(subject.unit.model.project().unwrap());
    let name_of = |path: &Path| path.display().to_string();
    let shown = json(&fights, &Subjects::all(&fights), None, Vec::new(), name_of);
    (in_words(subject.unit.findings()), shown)
}

fn slip() -> impl Strategy<Value = (Index, Index, Slip)> {
    let slips = prop::sample::select(&[Slip::Delete, Slip::Double, Slip::Swap][..]);
    (any::<Index>(), any::<Index>(), slips)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_slip_of_one_token_ends_as_a_fresh_start(
        game in prop::sample::select(&["gothic1", "gothic2"][..]),
        slips in prop::collection::vec(slip(), 4),
    ) {
        let saved = fixture(game);
        let scripts: Vec<_> = (0..saved.len()).filter(|&it| has_extension(&saved[it].0, "d")).collect();
        let (mut server, mut typed) = (workspace(&saved), saved.clone());
        for (script, token, slip) in slips {
            let script = *script.get(&scripts);
            let (path, text) = saved[script].clone();
            server.apply([Change::Open { path: path.clone(), version: 1, text: text.clone() }]);
            results(&server.snapshot(), &path);
            typed[script].1 = slipped(&text, token, slip);
            let edits = vec![TextEdit { range: None, text: typed[script].1.clone() }];
            server.apply([Change::Edit { path: path.clone(), version: 2, edits, columns: Columns::Utf8 }]);
            prop_assert_eq!(results(&server.snapshot(), &path), results(&workspace(&typed).snapshot(), &path));
        }
    }
}

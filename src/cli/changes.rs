//! Edits that are made in memory first, then written or shown as a diff.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::mem::{decode_latin1, encode_latin1_lossy};
use similar::{Algorithm, TextDiff};

use super::Console;
use crate::db::Snapshot;
use crate::edit::{self, FileChange};
use crate::text::{PathKey, Source, apply_edits};

/// Each changed file: as it is on disk, and as it should be.
#[derive(Default)]
pub struct Changes(BTreeMap<PathKey, (Arc<Source>, String)>);

impl Changes {
    /// `change` is to the file's latest text. Gives the new one.
    pub fn add(&mut self, change: &FileChange) -> String {
        let file = &change.file;
        let new = apply_edits(file.text(), &change.edits);
        let (_, latest) = self
            .0
            .entry(file.key.clone())
            .or_insert_with(|| (file.clone(), String::new()));
        latest.clone_from(&new);
        new
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn files(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.0.values().map(|(old, _)| old)
    }

    /// Gives the files that couldn't be written.
    pub fn write(&self, snapshot: &Snapshot, console: &mut Console) -> Vec<PathBuf> {
        let mut failed = Vec::new();
        for (old, new) in self.0.values() {
            if let Err(reason) = edit::rewrite(snapshot, old, new) {
                console.error(format_args!("{} {reason}", console.name(&old.path)));
                failed.push(old.path.clone());
            }
        }
        failed
    }

    /// A terminal gets letters to read. A program gets the file's own bytes, so that the diff can be applied.
    pub fn print_diff(&self, snapshot: &Snapshot, console: &mut Console) {
        for (old, new) in self.0.values() {
            let name = console
                .name(&old.path)
                .replace(std::path::MAIN_SEPARATOR, "/");
            let header = format!("--- {name}\n+++ {name}");
            match edit::encoded(snapshot, old, new) {
                Err(reason) => console.error(format_args!("{name} {reason}")),
                Ok(_) if console.is_terminal => {
                    console.print(format_args!("{header}\n{}", hunks(old.text(), new)))
                }
                Ok((old, new)) => {
                    // Latin-1 has one character for each byte.
                    let hunks = hunks(&decode_latin1(&old), &decode_latin1(&new));
                    console.print(header);
                    console.print_bytes(&encode_latin1_lossy(&hunks));
                }
            }
        }
    }
}

fn hunks(old: &str, new: &str) -> String {
    // As for git, only LF ends a line.
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    // Patience anchors on headers and names, so it stays linear. Past the deadline the diff is only longer.
    TextDiff::configure()
        .algorithm(Algorithm::Patience)
        .timeout(std::time::Duration::from_secs(1))
        .newline_terminated(true)
        .diff_slices(&old, &new)
        .unified_diff()
        .to_string()
}

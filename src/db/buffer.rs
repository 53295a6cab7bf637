//! A file that is open in the editor.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::text::{Columns, Document, PathKey, Position, Source};

pub type Buffers = FxHashMap<PathKey, Arc<Buffer>>;

pub struct Buffer {
    pub path: PathBuf,
    pub version: i32,
    rope: Document,
    /// Made when it is first read, so that a burst of edits copies the text once.
    source: OnceLock<Arc<Source>>,
}

pub struct TextEdit {
    /// Nothing for the whole text.
    pub range: Option<(Position, Position)>,
    pub text: String,
}

impl Buffer {
    pub(super) fn new(path: PathBuf, version: i32, rope: Document) -> Arc<Self> {
        Arc::new(Self {
            path,
            version,
            rope,
            source: OnceLock::new(),
        })
    }

    pub(super) fn edited(&self, version: i32, edits: Vec<TextEdit>, columns: Columns) -> Arc<Self> {
        let mut rope = self.rope.clone();
        for TextEdit { range, text } in edits {
            match range {
                Some((from, to)) => rope.replace(from, to, &text, columns),
                None => rope = Document::new(&text),
            }
        }
        Self::new(self.path.clone(), version, rope)
    }

    pub(super) fn bytes(&self) -> usize {
        self.rope.len()
    }

    pub fn source(&self) -> &Arc<Source> {
        self.source
            .get_or_init(|| Source::new(&self.path, self.rope.text()))
    }
}

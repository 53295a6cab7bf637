//! A `.src` file: one path a line.

use std::path::PathBuf;
use std::sync::Arc;

use crate::ide::{Allow, find_allows};
use crate::text::{Source, Span, lines};

pub struct SrcList {
    pub file: Arc<Source>,
    pub entries: Vec<SrcEntry>,
    pub allows: Vec<Allow>,
}

pub struct SrcEntry {
    pub span: Span,
    /// The files that it matches, which whoever reads the disk fills in.
    pub matches: Vec<PathBuf>,
    /// If there are none, the entry as it would match something.
    pub meant: Option<String>,
}

impl SrcList {
    pub fn parse(file: Arc<Source>) -> Self {
        let (mut entries, mut comments) = (Vec::new(), Vec::new());
        for line in lines(file.text()) {
            let comment = file[line]
                .find("//")
                .map(|at| Span::new(line.start + at, line.end));
            let span = Span::new(
                line.start,
                comment.map_or(line.end, |comment| comment.start),
            )
            .trim(file.text());
            if !span.is_empty() {
                entries.push(SrcEntry {
                    span,
                    matches: Vec::new(),
                    meant: None,
                });
            }
            comments.extend(comment);
        }
        let allows = find_allows(&file, &comments, |_| None);
        Self {
            file,
            entries,
            allows,
        }
    }
}

//! A place, as the formats for programs give it.

use serde::Serialize;

use crate::cli::Console;
use crate::text::{Columns, Place};

/// Lines and columns count from 1, columns in characters, and the end lies just past the last one.
#[derive(Serialize)]
pub struct Location {
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

impl Location {
    pub fn new(place: &Place, console: &Console) -> Self {
        let [start, end] = [place.span.start, place.span.end]
            .map(|offset| place.file.position(offset, Columns::Chars));
        let path = console.relative(&place.file.path).to_string_lossy().into();
        Self {
            path,
            line: start.line + 1,
            column: start.column + 1,
            end_line: end.line + 1,
            end_column: end.column + 1,
        }
    }
}

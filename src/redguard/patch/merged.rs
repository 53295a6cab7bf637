//! The text that the manager writes, with the way back to the files that its lines come from.

use std::sync::Arc;

use crate::text::{Place, Source, Span};

#[derive(Default)]
pub struct LineMap {
    /// In the order of the merged text.
    pieces: Vec<Piece>,
    /// Headers whose section was named again later. They answer as that later one does.
    earlier_headers: Vec<Piece>,
}

struct Piece {
    merged: Span,
    origin: Place,
    /// False for a header that the manager writes otherwise than it was typed.
    is_copy: bool,
}

#[derive(Default)]
pub struct Writer {
    text: String,
    map: LineMap,
}

impl Writer {
    pub fn line(&mut self, line: &Place) {
        self.push(line.text(), line.clone(), true);
    }

    /// `lines` are all that name the section. The last one stands for it.
    pub fn header(&mut self, name: &str, lines: &[Place]) {
        let Some((last, earlier)) = lines.split_last() else {
            return;
        };
        let (start, written) = (self.text.len(), format!("[{name}]"));
        let trimmed = |line: &Place| line.file.place(line.span.trim(line.file.text()));
        self.text.push_str(last.file.indent(last.span.start));
        let merged = Span::new(self.text.len(), self.text.len() + written.len());
        for origin in earlier.iter().map(trimmed) {
            let is_copy = origin.text() == written;
            self.map.earlier_headers.push(Piece {
                merged,
                origin,
                is_copy,
            });
        }
        if trimmed(last).text() == written {
            self.text.truncate(start);
            self.line(last);
        } else {
            self.push(&written, trimmed(last), false);
        }
    }

    fn push(&mut self, text: &str, origin: Place, is_copy: bool) {
        let merged = Span::new(self.text.len(), self.text.len() + text.len());
        self.map.pieces.push(Piece {
            merged,
            origin,
            is_copy,
        });
        self.text.push_str(text);
        self.text.push('\n');
    }

    pub fn finish(self) -> (String, LineMap) {
        (self.text, self.map)
    }
}

impl LineMap {
    /// For a file that the manager only copies.
    pub fn copy_of(file: &Arc<Source>) -> Self {
        let whole = Span::new(0, file.text().len());
        Self {
            pieces: vec![Piece {
                merged: whole,
                origin: file.place(whole),
                is_copy: true,
            }],
            earlier_headers: Vec::new(),
        }
    }

    /// Where merged text comes from. Nothing if it spans several lines.
    pub fn origin(&self, span: Span) -> Option<Place> {
        self.piece_at(span.start)?.origin_of(span)
    }

    /// Like [`Self::origin`], but only where the same text stands there, so that it can be edited.
    pub fn exact_origin(&self, span: Span) -> Option<Place> {
        let piece = self.piece_at(span.start)?;
        if piece.is_copy {
            piece.origin_of(span)
        } else {
            None
        }
    }

    fn piece_at(&self, offset: usize) -> Option<&Piece> {
        let started = self
            .pieces
            .partition_point(|piece| piece.merged.start <= offset);
        self.pieces[..started].last()
    }

    /// The parts of the merged text that don't come from `file`.
    pub fn foreign_spans(&self, file: &Source) -> Vec<Span> {
        let foreign = self
            .pieces
            .iter()
            .filter(|piece| piece.origin.file.key != file.key);
        foreign.map(|piece| piece.merged).collect()
    }

    /// The way from one file into the merged text.
    pub fn lines_of(&self, file: &Source) -> FileLines<'_> {
        let all = self.pieces.iter().chain(&self.earlier_headers);
        let mut pieces: Vec<_> = all
            .filter(|piece| piece.origin.file.key == file.key)
            .collect();
        pieces.sort_by_key(|piece| piece.origin.span);
        FileLines(pieces)
    }
}

/// The lines of one file that reach the merged text, in that file's order.
pub struct FileLines<'a>(Vec<&'a Piece>);

impl FileLines<'_> {
    /// Where a spot of the file lies in the merged text.
    pub fn to_merged(&self, offset: usize) -> Option<usize> {
        let piece = self.piece_at(offset)?;
        let merged = piece.merged.start + offset - piece.origin.span.start;
        Some(if piece.is_copy {
            merged
        } else {
            piece.merged.start
        })
    }

    /// Merged text, on the file's line at `cursor`.
    pub fn on_line_at(&self, cursor: usize, span: Span) -> Option<Span> {
        Some(self.piece_at(cursor)?.origin_of(span)?.span)
    }

    fn piece_at(&self, offset: usize) -> Option<&Piece> {
        let started = self
            .0
            .partition_point(|piece| piece.origin.span.start <= offset);
        let piece = self.0[..started].last()?;
        piece.origin.span.touches(offset).then_some(piece)
    }
}

impl Piece {
    fn origin_of(&self, span: Span) -> Option<Place> {
        if !self.merged.contains(span) {
            return None;
        }
        if !self.is_copy {
            return Some(self.origin.clone());
        }
        let start = self.origin.span.start + span.start - self.merged.start;
        Some(self.origin.file.place(Span::new(start, start + span.len())))
    }
}

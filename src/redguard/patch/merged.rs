//! The text that the manager writes, with the way back to the files that its lines come from.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::text::{PathKey, Place, Source, Span};

#[derive(Default)]
pub struct LineMap {
    /// In the order of the merged text.
    pieces: Vec<Piece>,
    /// For each patch, its lines in its own order. Of a line that stands in several versions of a section,
    /// this has the one in the version that the patch has made.
    by_patch: FxHashMap<PathKey, Vec<Piece>>,
    pub earlier_versions_start: Option<usize>,
}

#[derive(Clone)]
struct Piece {
    merged: Span,
    origin: Place,
    /// False for a header that the manager writes otherwise than it was typed.
    is_copy: bool,
}

pub struct Writer {
    original: Option<Arc<Source>>,
    text: String,
    map: LineMap,
    /// The last file to change the section that is being written.
    last_file: Option<Arc<Source>>,
}

impl Writer {
    pub fn new(original: Option<Arc<Source>>) -> Self {
        Self {
            original,
            text: String::new(),
            map: LineMap::default(),
            last_file: None,
        }
    }

    pub fn line(&mut self, line: &Place) {
        self.push(line.text(), line.clone(), true);
    }

    /// `headers` are the lines with which one file names the section. The last one stands for it.
    pub fn section(&mut self, name: &str, headers: &[Place], lines: &[Place]) {
        let Some((last, earlier)) = headers.split_last() else {
            return;
        };
        self.last_file = Some(last.file.clone());
        let (start, written) = (self.text.len(), format!("[{name}]"));
        let trimmed = |line: &Place| line.file.place(line.span.trim(line.file.text()));
        self.text.push_str(last.file.indent(last.span.start));
        let merged = Span::new(self.text.len(), self.text.len() + written.len());
        for origin in earlier.iter().map(trimmed) {
            let is_copy = origin.text() == written;
            self.note_for_its_patch(&Piece {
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
        for line in lines {
            self.line(line);
        }
    }

    pub fn start_earlier_versions(&mut self) {
        self.map.earlier_versions_start = Some(self.text.len());
    }

    fn push(&mut self, text: &str, origin: Place, is_copy: bool) {
        let merged = Span::new(self.text.len(), self.text.len() + text.len());
        let piece = Piece {
            merged,
            origin,
            is_copy,
        };
        self.note_for_its_patch(&piece);
        self.map.pieces.push(piece);
        self.text.push_str(text);
        self.text.push('\n');
    }

    fn note_for_its_patch(&mut self, piece: &Piece) {
        let file = &piece.origin.file;
        let is_its_file = |other: &Arc<Source>| Arc::ptr_eq(other, file);
        if !self.original.as_ref().is_some_and(is_its_file)
            && self.last_file.as_ref().is_none_or(is_its_file)
        {
            let pieces = self.map.by_patch.entry(file.key.clone()).or_default();
            pieces.push(piece.clone());
        }
    }

    pub fn finish(mut self) -> (String, LineMap) {
        for pieces in self.map.by_patch.values_mut() {
            pieces.sort_by_key(|piece| piece.origin.span);
        }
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
            ..Self::default()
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

    /// Each line whose file has a number, with that number.
    pub fn patch_lines(&self, number_of: impl Fn(&Source) -> Option<usize>) -> Vec<(Span, usize)> {
        let mut lines = Vec::new();
        for run in self
            .pieces
            .chunk_by(|a, b| Arc::ptr_eq(&a.origin.file, &b.origin.file))
        {
            if let Some(number) = number_of(&run[0].origin.file) {
                lines.extend(run.iter().map(|piece| (piece.merged, number)));
            }
        }
        lines
    }

    /// The way from one patch into the merged text.
    pub fn lines_of(&self, patch: &Source) -> FileLines<'_> {
        FileLines(self.by_patch.get(&patch.key).map_or(&[], Vec::as_slice))
    }
}

/// The lines of one patch that reach the merged text, in that patch's order.
pub struct FileLines<'a>(&'a [Piece]);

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

use std::fmt;
use std::ops::Index;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::{BLANKS, DOS_END_MARK, PathKey, Span};

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Columns {
    Utf8,
    #[default]
    Utf16,
    Chars,
}

impl Columns {
    pub(super) fn width(self, c: char) -> usize {
        match self {
            Self::Utf8 => c.len_utf8(),
            Self::Utf16 => c.len_utf16(),
            Self::Chars => 1,
        }
    }

    /// The characters of `line` that lie wholly before `column`.
    pub(super) fn take(
        self,
        column: usize,
        line: impl Iterator<Item = char>,
    ) -> impl Iterator<Item = char> {
        let mut width = 0;
        line.take_while(move |&c| {
            width += self.width(c);
            width <= column && c != '\r' && c != '\n'
        })
    }
}

/// Counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// One version of one file's text.
pub struct Source {
    pub path: PathBuf,
    pub key: PathKey,
    /// The text was made from a compiled file, or lies in an archive. It can't be edited, and an editor can't show a place in it.
    pub is_compiled: bool,
    text: String,
    index: OnceLock<LineIndex>,
}

struct LineIndex {
    starts: Vec<u32>,
    /// Each character outside ASCII, so that a column costs a search even in a very long line.
    wide: Vec<WideChar>,
}

/// The counts from the start of the text to the end of a character.
#[derive(Clone, Copy, Default)]
struct WideChar {
    bytes: u32,
    utf16: u32,
    chars: u32,
}

impl LineIndex {
    fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\r', b'\n', bytes)
            .filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let starts = std::iter::once(0)
            .chain(ends.map(|at| at as u32 + 1))
            .collect();
        let mut wide = Vec::new();
        let mut last = WideChar::default();
        loop {
            let ascii =
                encoding_rs::Encoding::ascii_valid_up_to(&bytes[last.bytes as usize..]) as u32;
            let Some(c) = text[(last.bytes + ascii) as usize..].chars().next() else {
                return Self { starts, wide };
            };
            last.bytes += ascii + c.len_utf8() as u32;
            last.utf16 += ascii + c.len_utf16() as u32;
            last.chars += ascii + 1;
            wide.push(last);
        }
    }

    fn units_before(&self, offset: usize, columns: Columns) -> usize {
        let count = self
            .wide
            .partition_point(|wide| wide.bytes as usize <= offset);
        let last = self.wide[..count].last().copied().unwrap_or_default();
        let units = match columns {
            Columns::Utf8 => last.bytes,
            Columns::Utf16 => last.utf16,
            Columns::Chars => last.chars,
        };
        units as usize + offset - last.bytes as usize
    }
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Self::with(path.into(), text.into(), false)
    }

    pub fn compiled(path: impl Into<PathBuf>, text: String) -> Arc<Self> {
        Self::with(path.into(), text, true)
    }

    fn with(path: PathBuf, text: String, is_compiled: bool) -> Arc<Self> {
        Arc::new(Self {
            key: PathKey::new(&path),
            path,
            is_compiled,
            text,
            index: OnceLock::new(),
        })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn place(self: &Arc<Self>, span: Span) -> Place {
        Place {
            file: self.clone(),
            span,
        }
    }

    fn index(&self) -> &LineIndex {
        self.index.get_or_init(|| LineIndex::new(&self.text))
    }

    pub fn line_number(&self, offset: usize) -> usize {
        self.index()
            .starts
            .partition_point(|&start| start as usize <= offset)
            - 1
    }

    pub fn position(&self, offset: usize, columns: Columns) -> Position {
        let (index, line) = (self.index(), self.line_number(offset));
        let start = index.units_before(index.starts[line] as usize, columns);
        Position {
            line,
            column: index.units_before(offset, columns) - start,
        }
    }

    /// A position outside the text means the nearest one inside.
    pub fn offset(&self, position: Position, columns: Columns) -> usize {
        let Some(&start) = self.index().starts.get(position.line) else {
            return self.text.len();
        };
        let before = columns.take(position.column, self.text[start as usize..].chars());
        start as usize + before.map(char::len_utf8).sum::<usize>()
    }

    /// The line around `offset`, with its line end.
    pub fn full_line(&self, offset: usize) -> Span {
        let (starts, line) = (&self.index().starts, self.line_number(offset));
        Span::new(
            starts[line] as usize,
            starts
                .get(line + 1)
                .map_or(self.text.len(), |&next| next as usize),
        )
    }

    /// The line around `offset`, without its line end, a byte-order mark or a DOS end mark.
    pub fn line(&self, offset: usize) -> Span {
        let full = self.full_line(offset);
        let text = self[full].trim_start_matches('\u{feff}');
        let start = full.end - text.len();
        Span::new(
            start,
            start + text.trim_end_matches(['\r', '\n', DOS_END_MARK]).len(),
        )
    }

    pub fn indent(&self, offset: usize) -> &str {
        let line = &self[self.line(offset)];
        &line[..line.len() - line.trim_start_matches(BLANKS).len()]
    }

    /// The line end that new lines should have: the file's first, or that of Windows.
    pub fn line_end(&self) -> &'static str {
        self.line_end_at(0).unwrap_or("\r\n")
    }

    fn line_end_at(&self, offset: usize) -> Option<&'static str> {
        let line = &self[self.full_line(offset)];
        ["\r\n", "\n", "\r"]
            .into_iter()
            .find(|end| line.ends_with(end))
    }

    /// `count` line ends like that of the line around `offset`.
    pub fn line_ends(&self, offset: usize, count: usize) -> String {
        self.line_end_at(offset)
            .unwrap_or_else(|| self.line_end())
            .repeat(count)
    }
}

impl Index<Span> for Source {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self.text[span.range()]
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

/// A span in a file.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<Source>,
    pub span: Span,
}

impl Place {
    /// Sorts by file, then by where it starts.
    pub fn order(&self) -> (&PathKey, usize) {
        (&self.file.key, self.span.start)
    }

    /// The same span, in the same version of the file.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file) && self.span == other.span
    }

    pub fn text(&self) -> &str {
        &self.file[self.span]
    }

    /// Counted from 1. A compiled file has no lines.
    pub fn shown_line(&self) -> Option<usize> {
        (!self.file.is_compiled).then(|| self.file.line_number(self.span.start) + 1)
    }
}

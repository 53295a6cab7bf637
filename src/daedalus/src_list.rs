//! A `.src` file: one path a line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet};

use crate::ide::{Allow, find_allows};
use crate::text::{Edit, Place, Source, Span, content, file_name, lines};

pub struct SrcList {
    pub file: Arc<Source>,
    pub entries: Vec<SrcEntry>,
    /// The lines that name no `.d` and no `.src` file, which the compiler passes over.
    pub ignored: Vec<Span>,
    pub allows: Vec<Allow>,
}

pub struct SrcEntry {
    pub span: Span,
    /// The files that it matches, which whoever reads the disk fills in.
    pub matches: Vec<PathBuf>,
    /// Its folder is there, and so is its file unless it is a wildcard.
    pub has_folder: bool,
    /// If there are none, the entry as it would match something.
    pub meant: Option<String>,
}

/// Some tools fill the end of a file with NUL bytes.
fn is_padding(c: char) -> bool {
    c == '\0' || c.is_ascii_whitespace()
}

fn names_script_or_list(entry: &str) -> bool {
    let extension = entry.rsplit_once('.').map(|(_, extension)| extension);
    extension.is_some_and(|it| it.eq_ignore_ascii_case("d") || it.eq_ignore_ascii_case("src"))
}

impl SrcList {
    pub fn parse(file: Arc<Source>) -> Self {
        let (mut entries, mut ignored, mut comments) = (Vec::new(), Vec::new(), Vec::new());
        for mut line in lines(file.text()) {
            line.end = line.start + file[line].trim_end_matches(is_padding).len();
            let comment = file[line]
                .find("//")
                .map(|at| Span::new(line.start + at, line.end));
            let span = Span::new(
                line.start,
                comment.map_or(line.end, |comment| comment.start),
            )
            .trim(file.text());
            comments.extend(comment);
            if span.is_empty() || file[span].starts_with(';') {
                continue;
            }
            let is_spoilt = file.text()[span.end..].starts_with('\0');
            if is_spoilt || !names_script_or_list(&file[span]) {
                ignored.push(span);
            } else {
                entries.push(SrcEntry {
                    span,
                    matches: Vec::new(),
                    has_folder: false,
                    meant: None,
                });
            }
        }
        let allows = find_allows(&file, &comments, |_| None);
        Self {
            file,
            entries,
            ignored,
            allows,
        }
    }

    /// The first entry that matches no file.
    pub fn missing_entry(&self) -> Option<Place> {
        let entry = self.entries.iter().find(|entry| entry.matches.is_empty())?;
        Some(self.file.place(entry.span))
    }

    /// The entry for a file, and the edit that makes it the last line.
    pub fn append(&self, path: &Path) -> (String, Edit) {
        let folder = self.file.path.parent().unwrap_or(path);
        let (steps_up, shared) = folder
            .ancestors()
            .enumerate()
            .find(|(_, above)| path.starts_with(above))
            .unwrap_or((0, Path::new("")));
        let below = path.strip_prefix(shared).unwrap_or(path);
        let entry = "..\\".repeat(steps_up) + &below.to_string_lossy().replace('/', "\\");
        let text = self.file.text();
        let end = text[..content(text).end].trim_end_matches(is_padding).len();
        let (line, line_end) = (self.file.line(end), self.file.line_end());
        // NUL bytes after it would spoil the new line.
        let edit = if text[end..line.end.max(end)].contains('\0') {
            self.file
                .place(Span::at(line.start))
                .replace(format!("{entry}{line_end}"))
        } else {
            self.file
                .place(Span::at(line.end.max(end)))
                .replace(format!("{line_end}{entry}"))
        };
        (entry, edit)
    }

    /// Whether a wildcard that matches files in the folder of `path` would match that file too.
    pub fn would_match(&self, path: &Path) -> bool {
        self.entries.iter().any(|entry| {
            let name = self.file[entry.span]
                .rsplit(['\\', '/'])
                .next()
                .unwrap_or_default();
            entry
                .matches
                .first()
                .is_some_and(|other| other.parent() == path.parent())
                && Wildcard::new(name)
                    .is_some_and(|wildcard| wildcard.matches(&file_name(path).to_uppercase()))
        })
    }
}

/// A file's name with `*` or `?` in it.
pub struct Wildcard {
    glob: GlobSet,
    is_ascii: bool,
}

impl Wildcard {
    /// Nothing for a plain name.
    pub fn new(name: &str) -> Option<Self> {
        if !name.contains(['*', '?']) {
            return None;
        }
        let mut pattern = String::new();
        for c in name.to_uppercase().chars() {
            match c {
                '*' if pattern.ends_with('*') => {}
                '[' | ']' | '{' | '}' => pattern.extend(['[', c, ']']),
                _ => pattern.push(c),
            }
        }
        // A set matches the usual `*.d` without building a regular expression.
        let glob = GlobSet::new([GlobBuilder::new(&pattern).build().ok()?]).ok()?;
        Some(Self {
            glob,
            is_ascii: name.is_ascii(),
        })
    }

    /// `name` is in upper case.
    pub fn matches(&self, name: &str) -> bool {
        if self.is_ascii && !name.is_ascii() {
            // `?` stands for one byte, and the games have one for each letter.
            return self
                .glob
                .is_match(name.replace(|c: char| !c.is_ascii(), "\u{1}"));
        }
        self.glob.is_match(name)
    }
}

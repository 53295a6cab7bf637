use std::sync::Arc;

use super::{Place, Source, Span};

#[derive(Clone, Debug)]
pub struct Edit {
    pub place: Place,
    pub text: String,
}

impl Edit {
    /// The same change without the text that it leaves as it was, or nothing if that is all of it.
    pub fn minimal(self) -> Option<Edit> {
        fn shared(old: impl Iterator<Item = char>, new: impl Iterator<Item = char>) -> usize {
            // Stops at CR and LF, because no editor can place an edit between the two.
            old.zip(new)
                .take_while(|&(a, b)| a == b && a != '\r' && a != '\n')
                .map(|(c, _)| c.len_utf8())
                .sum()
        }
        let (old, new) = (self.place.text(), self.text.as_str());
        if old == new {
            return None;
        }
        let head = shared(old.chars(), new.chars());
        let tail = shared(old[head..].chars().rev(), new[head..].chars().rev());
        let span = (self.place.span.start + head..self.place.span.end - tail).into();
        Some(
            self.place
                .file
                .place(span)
                .replace(&new[head..new.len() - tail]),
        )
    }
}

impl Place {
    pub fn replace(self, text: impl Into<String>) -> Edit {
        Edit {
            place: self,
            text: text.into(),
        }
    }

    /// Takes the whole line along if nothing else is on it, so a comment stays.
    pub fn remove(self) -> Edit {
        let (file, span) = (&self.file, self.span);
        let (first, last) = (file.line(span.start), file.line(span.end));
        let rest = Span::new(span.end, last.end.max(span.end)).trim(file.text());
        let is_alone = rest.is_empty() && first.trim(file.text()).start == span.start;
        let full = file.full_line(span.end);
        let line_end = if file[full].ends_with(['\r', '\n']) {
            full.end
        } else {
            last.end
        };
        let span = if is_alone {
            Span::new(first.start, line_end)
        } else {
            Span::new(span.start, rest.start)
        };
        file.place(span).replace("")
    }
}

impl Source {
    /// Adds `lines` after the line around `offset`, with the file's line ends.
    pub fn insert_below(self: &Arc<Self>, offset: usize, lines: &[String]) -> Edit {
        let text: String = lines
            .iter()
            .flat_map(|line| [self.line_end(), line])
            .collect();
        self.place(Span::at(self.line(offset).end)).replace(text)
    }

    /// Adds `lines` before the line around `offset`, with the file's line ends.
    pub fn insert_above(self: &Arc<Self>, offset: usize, lines: &[String]) -> Edit {
        let text: String = lines
            .iter()
            .flat_map(|line| [line, self.line_end()])
            .collect();
        self.place(Span::at(self.line(offset).start)).replace(text)
    }
}

/// `edits` are in `text` and don't overlap. Insertions at one place keep their order.
pub fn apply_edits<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut edits: Vec<_> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.place.span);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        result.push_str(&text[copied..edit.place.span.start]);
        result.push_str(&edit.text);
        copied = edit.place.span.end;
    }
    result + &text[copied..]
}

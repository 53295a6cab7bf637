use std::ops::Range;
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

/// Lengths in bytes of a start and an end that both texts have. They don't overlap, and may fall a little short.
pub fn common_ends(old: &str, new: &str) -> (usize, usize) {
    let (old, new) = (old.as_bytes(), new.as_bytes());
    let shortest = old.len().min(new.len());
    let start = matching_length(shortest, |part| old[part.clone()] == new[part]);
    let end = matching_length(shortest - start, |part| {
        let from_end = |text: &[u8]| text.len() - part.end..text.len() - part.start;
        old[from_end(old)] == new[from_end(new)]
    });
    (start, end)
}

/// Goes in long steps and then in short ones, since each comparison has a fixed cost.
fn matching_length(most: usize, matches: impl Fn(Range<usize>) -> bool) -> usize {
    let mut length = 0;
    for step in [1024, 32] {
        while length + step <= most && matches(length..length + step) {
            length += step;
        }
    }
    length
}

#[cfg(test)]
mod tests {
    use super::common_ends;

    #[test]
    fn common_ends_come_close_to_a_change_and_leave_it_out() {
        let old = "0123456789".repeat(500);
        for at in (0..=old.len()).step_by(125) {
            let new = format!("{}x{}", &old[..at], &old[at..]);
            let (start, end) = common_ends(&old, &new);
            assert!(start <= at && at - start < 32, "{start} for {at}");
            let rest = old.len() - at;
            assert!(end <= rest && rest - end < 32, "{end} for {at}");
        }
    }
}

use super::Place;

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
    const STEP: usize = 64;
    let (old, new) = (old.as_bytes(), new.as_bytes());
    let is_same = |(a, b): &(&[u8], &[u8])| a == b;
    let start = old
        .chunks_exact(STEP)
        .zip(new.chunks_exact(STEP))
        .take_while(is_same)
        .count()
        * STEP;
    let end = old[start..]
        .rchunks_exact(STEP)
        .zip(new[start..].rchunks_exact(STEP))
        .take_while(is_same)
        .count()
        * STEP;
    (start, end)
}

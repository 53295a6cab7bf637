//! Finds a name in a script without reading each token.

use super::lexer::{Token, names_around};
use crate::text::Span;

/// Where one of `words` stands within `part`, in rising order and in any letter case.
/// Also in comments, strings and longer words.
pub fn occurrences(text: &str, part: Span, words: &[&str]) -> Vec<usize> {
    // Making the copy and searching it takes less time than a search that ignores case.
    let lower_case = text.as_bytes()[part.start..part.end].to_ascii_lowercase();
    let mut offsets = Vec::new();
    for word in words {
        for at in memchr::memmem::find_iter(&lower_case, &word.to_ascii_lowercase()) {
            offsets.push(part.start + at);
        }
    }
    offsets.sort_unstable();
    offsets
}

/// Each token within `part` that is this name.
pub fn mentions<'a>(text: &'a str, part: Span, name: &'a str) -> impl Iterator<Item = Token<'a>> {
    names_around(text, part, occurrences(text, part, &[name])).filter(move |token| token.is(name))
}

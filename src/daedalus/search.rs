//! Finds a name in a script without reading each token.

use super::lexer::{Token, names_around};
use crate::text::Span;

/// As they come in the games' scripts, the most common first.
const COMMON_BYTES: &[u8] = b"E_TINARSOLFDCPHMUGB0V1W2KXYZ";

/// Where `word` stands within `part`, in any letter case. Also in comments, strings and longer words.
pub fn occurrences<'a>(text: &'a str, part: Span, word: &'a str) -> impl Iterator<Item = usize> {
    let (bytes, word) = (&text.as_bytes()[..part.end], word.as_bytes());
    let rarity = |byte: &u8| {
        let upper = byte.to_ascii_uppercase();
        let rank = COMMON_BYTES.iter().position(|&common| common == upper);
        rank.unwrap_or(COMMON_BYTES.len())
    };
    let rarest = word.iter().enumerate().max_by_key(|(_, byte)| rarity(byte));
    let (before, &anchor) = rarest.unwrap_or((0, &0));
    let (upper, lower) = (anchor.to_ascii_uppercase(), anchor.to_ascii_lowercase());
    memchr::memchr2_iter(upper, lower, &bytes[part.start..])
        .filter_map(move |at| Some(part.start + at.checked_sub(before)?))
        .filter(move |&start| {
            let found = bytes.get(start..start + word.len());
            found.is_some_and(|found| found.eq_ignore_ascii_case(word))
        })
}

/// Each token within `part` that is this name.
pub fn mentions<'a>(text: &'a str, part: Span, name: &'a str) -> impl Iterator<Item = Token<'a>> {
    names_around(text, part, occurrences(text, part, name)).filter(move |token| token.is(name))
}

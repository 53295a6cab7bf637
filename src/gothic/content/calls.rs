//! Finds the calls of a function without parsing, so also those in a dialect.

use smol_str::SmolStr;

use crate::daedalus::{Name, Outline, Token, TokenKind, code_tokens, names_around};
use crate::text::{Span, content};

pub const PLACE_NPC: &str = "WLD_INSERTNPC";

/// More than the arguments of any call that is looked for have.
const ARGUMENT_TOKENS: usize = 64;

#[derive(Clone, Copy)]
pub struct CallSite {
    /// Of the function's name.
    pub name: Span,
    /// The head of the declaration around it.
    pub head: usize,
}

impl CallSite {
    /// The tokens of each argument. `text` is the script's.
    pub fn arguments(self, text: &str) -> Vec<Vec<Token<'_>>> {
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        let rest = code_tokens(text, Span::new(self.name.end, text.len()));
        for token in rest.skip(1).take(ARGUMENT_TOKENS) {
            match token.text {
                ")" if depth == 0 => break,
                "," if depth == 0 => {
                    arguments.push(std::mem::take(&mut argument));
                    continue;
                }
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
            argument.push(token);
        }
        arguments.push(argument);
        arguments
    }
}

/// `Wld_InsertNpc (NAME, "WAYPOINT")`.
pub struct PlacementCall {
    /// The NPC's name in upper case.
    pub npc: SmolStr,
    pub waypoint: Span,
    pub head: usize,
}

impl PlacementCall {
    pub(super) fn new(text: &str, call: CallSite) -> Option<Self> {
        let mut tokens = code_tokens(text, Span::new(call.name.end, text.len())).skip(1);
        let (npc, comma, waypoint) = (tokens.next()?, tokens.next()?, tokens.next()?);
        (npc.kind == TokenKind::Name && comma.is(",")).then(|| Self {
            npc: Name::key(npc.text),
            waypoint: waypoint.span,
            head: call.head,
        })
    }
}

/// A hash of each word that stands before a `(` in a script. It tells at once that most scripts lack a call.
pub(super) struct CalledNames(Box<[u32]>);

impl CalledNames {
    pub fn new(text: &str) -> Self {
        let mut hashes: Vec<_> = words_before_brackets(text).map(|(_, hash)| hash).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes.into())
    }

    pub fn may_have(&self, key: &str) -> bool {
        self.0.binary_search(&hash_of_last_word(key)).is_ok()
    }
}

pub(super) fn find_calls(outline: &Outline, key: &str) -> Vec<CallSite> {
    let (text, wanted) = (outline.file.text(), hash_of_last_word(key));
    let candidates = words_before_brackets(text).filter(|&(_, hash)| hash == wanted);
    let offsets = candidates.filter_map(|(end, _)| end.checked_sub(1));
    let mut calls = Vec::new();
    for name in names_around(text, content(text), offsets) {
        if Name::key(name.text) == key
            && let Some(head) = outline.head_before(name.span.start)
            && outline.heads[head].name != name.span
            && outline.heads[head].span.contains(name.span)
        {
            calls.push(CallSite {
                name: name.span,
                head,
            });
        }
    }
    calls
}

/// Where each ends, and its hash.
fn words_before_brackets(text: &str) -> impl Iterator<Item = (usize, u32)> {
    memchr::memchr_iter(b'(', text.as_bytes()).map(move |bracket| {
        let before = text[..bracket].trim_end();
        (before.len(), hash_of_last_word(before))
    })
}

/// Of the ASCII letters, digits and `_` that a text ends with, in any letter case.
fn hash_of_last_word(text: &str) -> u32 {
    let bytes = text.bytes().rev();
    let word = bytes.take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    word.fold(0, |hash, byte| {
        hash.wrapping_mul(31)
            .wrapping_add(byte.to_ascii_uppercase().into())
    })
}

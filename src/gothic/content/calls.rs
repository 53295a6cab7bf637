//! Finds the calls of a function without parsing, so also those in a dialect.

use smol_str::SmolStr;

use crate::daedalus::{Name, Outline, Token, TokenKind, code_tokens, names_around};
use crate::text::Span;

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

/// For each word that stands before a `(` in a script, its hash and where it ends. Sorted.
pub(super) struct CalledNames(Box<[(u32, u32)]>);

impl CalledNames {
    pub fn new(text: &str) -> Self {
        let mut words = Vec::new();
        for bracket in memchr::memchr_iter(b'(', text.as_bytes()) {
            let before = text[..bracket].trim_end();
            words.push((hash_of_last_word(before), before.len() as u32));
        }
        words.sort_unstable();
        Self(words.into())
    }

    pub fn hashes(&self) -> impl Iterator<Item = u32> {
        self.0.iter().map(|&(hash, _)| hash)
    }

    /// Where the words end that may be `key`. Some are in comments or strings.
    pub fn ends_of(&self, key: &str) -> Vec<usize> {
        let wanted = hash_of_last_word(key);
        let first = self.0.partition_point(|&(hash, _)| hash < wanted);
        let alike = self.0[first..]
            .iter()
            .take_while(|&&(hash, _)| hash == wanted);
        alike.map(|&(_, end)| end as usize).collect()
    }
}

pub(super) fn find_calls(outline: &Outline, key: &str, ends: &[usize]) -> Vec<CallSite> {
    let text = outline.file.text();
    let mut calls = Vec::new();
    for ends in ends.chunk_by(|&a, &b| outline.head_before(a) == outline.head_before(b)) {
        let Some(head) = outline.head_before(ends[0]) else {
            continue;
        };
        let around = &outline.heads[head];
        let offsets = ends.iter().map(|end| end.saturating_sub(1));
        for name in names_around(text, around.span, offsets) {
            if name.span != around.name && Name::key(name.text) == key {
                let name = name.span;
                calls.push(CallSite { name, head });
            }
        }
    }
    calls
}

/// Of the ASCII letters, digits and `_` that a text ends with, in any letter case.
pub(super) fn hash_of_last_word(text: &str) -> u32 {
    let bytes = text.bytes().rev();
    let word = bytes.take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    word.fold(0, |hash, byte| {
        hash.wrapping_mul(31)
            .wrapping_add(byte.to_ascii_uppercase().into())
    })
}

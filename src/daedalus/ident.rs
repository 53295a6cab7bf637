//! A name as a number, which is the same in any letter case and in every script.

use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU64;

use rustc_hash::FxBuildHasher;
use smol_str::{SmolStr, StrExt};

/// A hash of 64 bits. Unlike an index into a table of names, it needs no table that grows as the user types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ident(NonZeroU64);

/// Set in each byte, it makes the letters of a name lower case, and keeps its other characters apart.
const CASE_BITS: u64 = 0x2020_2020_2020_2020;

impl Ident {
    #[inline]
    pub fn of(name: &str) -> Self {
        if name.is_ascii() {
            Self::of_bytes(name.as_bytes())
        } else {
            Self::of_wide(name)
        }
    }

    #[cold]
    fn of_wide(name: &str) -> Self {
        match name.to_uppercase() {
            // `ß` has become `SS`.
            key if key.is_ascii() => Self::of_bytes(key.as_bytes()),
            key => Self::from_hash(hash_of(key)),
        }
    }

    #[inline]
    fn of_bytes(bytes: &[u8]) -> Self {
        let word = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes) | CASE_BITS;
        let mut hash = bytes.len() as u64;
        let Some(last) = bytes.last_chunk() else {
            let short = bytes.iter().fold(0, |all, &it| all << 8 | u64::from(it));
            return Self::from_hash(mix(mix(hash, 0), short | CASE_BITS));
        };
        hash = mix(hash, 0);
        let mut rest = bytes;
        while let Some((first, others)) = rest.split_first_chunk() {
            hash = mix(hash, word(first));
            rest = others;
        }
        Self::from_hash(mix(hash, word(last)))
    }

    /// The same however the letters outside ASCII were read. An editor may do that otherwise than we do.
    pub fn in_any_encoding(name: &str) -> Self {
        let parts = name.split(|c: char| !c.is_ascii());
        let parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
        Self::of(&format!("?{}", parts.join("?")))
    }

    pub(super) fn bits(self) -> u64 {
        self.0.get()
    }

    /// Never 0, so that an `Option` of it takes no more room.
    #[inline]
    fn from_hash(hash: u64) -> Self {
        Self(NonZeroU64::new(hash).unwrap_or(NonZeroU64::MIN))
    }
}

/// Adds a value to a hash.
#[inline]
pub(super) fn mix(hash: u64, value: u64) -> u64 {
    let product = u128::from(hash ^ value ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

pub(super) fn hash_of(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// A name in upper case.
pub fn key_of(name: &str) -> SmolStr {
    // On the stack for any usual name, which is far quicker than going by characters.
    let mut buffer = [0; 64];
    if let Some(bytes) = buffer.get_mut(..name.len())
        && name.is_ascii()
    {
        bytes.copy_from_slice(name.as_bytes());
        bytes.make_ascii_uppercase();
        return SmolStr::new(str::from_utf8(bytes).unwrap_or_default());
    }
    name.to_uppercase_smolstr()
}

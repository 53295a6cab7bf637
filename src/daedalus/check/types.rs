//! The few types of Daedalus, and which of them don't go together.

use std::sync::LazyLock;

use crate::daedalus::Ident;
use crate::ide::Severity;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Int,
    /// An `int` that is written as a number, which serves as a float too.
    Literal,
    Float,
    String,
    Func,
    /// Of any class, since the compiler takes one for another.
    Instance,
    Void,
    /// It goes with everything.
    Unknown,
}

pub const TYPE_WORDS: [(&str, Type); 6] = [
    ("int", Type::Int),
    ("string", Type::String),
    ("void", Type::Void),
    ("float", Type::Float),
    ("func", Type::Func),
    ("instance", Type::Instance),
];

impl Type {
    /// Nothing for a class.
    #[inline]
    pub fn named(ident: Ident) -> Option<Self> {
        static IDENTS: LazyLock<[(Ident, Type); 6]> =
            LazyLock::new(|| TYPE_WORDS.map(|(word, own)| (Ident::of(word), own)));
        let found = IDENTS.iter().find(|&&(own, _)| own == ident);
        found.map(|&(_, own)| own)
    }

    /// How sure it is that the compiler refuses `given` where this is wanted. Nothing if it passes.
    #[inline]
    pub fn refuses(self, given: Self) -> Option<Severity> {
        use Type::*;
        match (self, given) {
            (Unknown | Void, _) | (_, Unknown) | (String, String) => None,
            (_, Void) | (String, _) | (Int | Float, String) | (Int, Float) => Some(Severity::Error),
            (Float, Int) | (Instance | Func, Int | Literal | Float | String) => {
                Some(Severity::Warning)
            }
            _ => None,
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Int | Self::Literal => "a whole number",
            Self::Float => "a float",
            Self::String => "a string",
            Self::Func => "a function",
            Self::Instance => "an instance",
            Self::Void | Self::Unknown => "no value",
        }
    }
}

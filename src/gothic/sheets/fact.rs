//! The value in one row of a sheet.

use std::cmp::Reverse;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::ide::words::{list, short_list, visible};

pub const NAME_WIDTH: usize = 60;

/// Functions have long names, and a card has little room.
const COUNTS_SHOWN: usize = 2;

#[derive(Clone, Debug)]
pub enum Fact {
    /// It has no such thing.
    None,
    Number(i32),
    /// A negative protection.
    Immune(i32),
    Seconds(f64),
    Flag(bool),
    Text(String),
    /// Of an instance or a file, and so the same in any letter case.
    Name(String),
    Names(Vec<String>),
    /// Names, each with how often.
    Counts(Vec<(String, usize)>),
    Playing(Playing),
}

/// What a move plays. The times are those of a combo's first animation.
#[derive(Clone, Debug)]
pub struct Playing {
    pub names: Vec<String>,
    pub seconds: Option<f64>,
    pub hits: Vec<f64>,
}

impl From<i32> for Fact {
    fn from(number: i32) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Fact {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl<T: Into<Fact>> From<Option<T>> for Fact {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}

pub(super) fn is_same_name(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || (!a.is_ascii() && a.to_uppercase() == b.to_uppercase())
}

fn are_same_names(a: &[String], b: &[String]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same_name(a, b))
}

impl PartialEq for Fact {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) | (Self::Immune(_), Self::Immune(_)) => true,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Seconds(a), Self::Seconds(b)) => a == b,
            (Self::Flag(a), Self::Flag(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Name(a), Self::Name(b)) => is_same_name(a, b),
            (Self::Names(a), Self::Names(b)) => are_same_names(a, b),
            (Self::Counts(a), Self::Counts(b)) => {
                let is_same =
                    |(a, b): (&(String, _), &(String, _))| is_same_name(&a.0, &b.0) && a.1 == b.1;
                a.len() == b.len() && a.iter().zip(b).all(is_same)
            }
            (Self::Playing(a), Self::Playing(b)) => {
                are_same_names(&a.names, &b.names) && a.seconds == b.seconds && a.hits == b.hits
            }
            _ => false,
        }
    }
}

impl Fact {
    pub fn name(name: &str) -> Self {
        Self::Name(name.into())
    }

    /// Each once, in the order of the alphabet.
    pub fn names<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut names: Vec<String> = names.into_iter().map(Into::into).collect();
        names.sort_by_cached_key(|name| name.to_uppercase());
        names.dedup();
        Self::Names(names)
    }

    /// The most frequent first.
    pub fn counts(counts: impl IntoIterator<Item = (String, usize)>) -> Self {
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_cached_key(|(name, count)| (Reverse(*count), name.to_uppercase()));
        Self::Counts(counts)
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) | Self::Immune(number) => Some(number.into()),
            Self::Seconds(seconds) => Some(seconds),
            Self::Flag(flag) => Some(flag.into()),
            _ => None,
        }
    }

    /// Whether there is nothing to say.
    pub fn is_nothing(&self) -> bool {
        match self {
            Self::None | Self::Flag(false) => true,
            Self::Names(names) => names.is_empty(),
            Self::Counts(counts) => counts.is_empty(),
            _ => false,
        }
    }

    pub fn words(&self) -> String {
        let shown = |text: &String| visible(text, NAME_WIDTH);
        match self {
            Self::Flag(true) => "yes".into(),
            Self::Flag(false) => "no".into(),
            _ if self.is_nothing() => "none".into(),
            Self::None => "none".into(),
            Self::Number(number) => number.to_string(),
            Self::Immune(_) => "immune".into(),
            Self::Seconds(seconds) => seconds.to_string(),
            Self::Text(text) | Self::Name(text) => shown(text),
            Self::Names(names) => short_list(names.iter().map(shown)),
            Self::Counts(counts) => {
                let first = counts
                    .iter()
                    .take(COUNTS_SHOWN)
                    .map(|(name, count)| match count {
                        1 => shown(name),
                        _ => format!("{} ({count})", shown(name)),
                    });
                let rest = counts.len().saturating_sub(COUNTS_SHOWN);
                list(first.chain((rest > 0).then(|| format!("{rest} more"))))
            }
            Self::Playing(playing) => playing.words(),
        }
    }
}

impl Playing {
    /// "s_FistAttack (0.76 s long, hits after 0.36 s)".
    fn words(&self) -> String {
        let names: Vec<_> = self
            .names
            .iter()
            .map(|name| visible(name, NAME_WIDTH))
            .collect();
        let mut times = match self.seconds {
            Some(seconds) => format!("{seconds} s long"),
            None => "length unknown".into(),
        };
        if !self.hits.is_empty() {
            times += &format!(", hits after {} s", list(&self.hits));
        }
        format!("{} ({times})", names.join(" + "))
    }
}

impl Serialize for Fact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::None => serializer.serialize_none(),
            Self::Number(number) | Self::Immune(number) => number.serialize(serializer),
            Self::Seconds(seconds) => seconds.serialize(serializer),
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Text(text) | Self::Name(text) => text.serialize(serializer),
            Self::Names(names) => names.serialize(serializer),
            Self::Counts(counts) => {
                serializer.collect_map(counts.iter().map(|(name, count)| (name, count)))
            }
            Self::Playing(playing) => {
                let mut map = serializer.serialize_map(None)?;
                map.serialize_entry("name", &playing.names.first())?;
                map.serialize_entry("seconds", &playing.seconds)?;
                map.serialize_entry("hits", &playing.hits)?;
                map.end()
            }
        }
    }
}

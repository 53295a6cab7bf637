//! Model scripts, the `.mds` files that say how long each animation takes and when a blow lands.
//!
//! They are read line by line, since many real ones have a brace, a bracket or a quote too few.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::daedalus::Name;
use crate::limits::BLOWS_PER_ANIMATION;
use crate::text::{Source, Span, file_name, lines};

const DEFAULT_FRAME_RATE: f64 = 25.0;

/// All model scripts of a project. Most mods keep only those that they changed, so a missing one is normal.
#[derive(Default)]
pub struct Models {
    by_name: FxHashMap<SmolStr, Arc<ModelScript>>,
}

impl Models {
    /// Of two files with one name, the first counts.
    pub fn new(scripts: impl IntoIterator<Item = Arc<ModelScript>>) -> Self {
        let mut by_name = FxHashMap::default();
        for script in scripts {
            by_name
                .entry(bare_name(&file_name(&script.file.path)))
                .or_insert(script);
        }
        Self { by_name }
    }

    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    /// By its file's name, in any letter case.
    pub fn get(&self, name: &str) -> Option<&ModelScript> {
        self.by_name.get(&bare_name(name)).map(Arc::as_ref)
    }
}

fn bare_name(name: &str) -> SmolStr {
    let key = Name::key(name);
    key.strip_suffix(".MDS").unwrap_or(&key).into()
}

/// It is read when an animation is first asked for.
pub struct ModelScript {
    pub file: Arc<Source>,
    /// By name, in upper case.
    animations: OnceLock<FxHashMap<SmolStr, Animation>>,
}

#[derive(Clone, Default)]
pub struct Animation {
    /// In its `ani` or `aniAlias` line.
    pub name: Span,
    /// Nothing where it runs to the end of its source file, whose length isn't known.
    frames: Option<u32>,
    frame_rate: f64,
    /// Counted from its start.
    hit_frames: Vec<u32>,
}

impl Animation {
    pub fn seconds(&self) -> Option<f64> {
        Some(self.time(self.frames?))
    }

    /// The seconds after which each blow lands. A frame past the end has no time.
    pub fn hits(&self) -> impl Iterator<Item = f64> {
        let is_within = |&&frame: &&u32| self.frames.is_none_or(|frames| frame <= frames);
        self.hit_frames
            .iter()
            .filter(is_within)
            .map(|&frame| self.time(frame))
    }

    /// Whether it is sure to have no frame in which it hurts.
    pub fn is_harmless(&self) -> bool {
        self.frame_rate > 0.0 && self.hit_frames.is_empty()
    }

    /// To a thousandth.
    fn time(&self, frame: u32) -> f64 {
        (f64::from(frame) / self.frame_rate * 1000.0).round() / 1000.0
    }
}

impl ModelScript {
    pub fn new(file: Arc<Source>) -> Self {
        Self {
            file,
            animations: OnceLock::new(),
        }
    }

    /// `key` is its name in upper case.
    pub fn animation(&self, key: &str) -> Option<&Animation> {
        self.animations
            .get_or_init(|| read(self.file.text()))
            .get(key)
    }
}

fn read(text: &str) -> FxHashMap<SmolStr, Animation> {
    let mut animations = FxHashMap::<SmolStr, Animation>::default();
    let mut aliases = Vec::new();
    // The `ani` that events belong to.
    let mut latest = None;
    let mut words = Vec::new();
    for line in lines(text) {
        words.clear();
        words.extend(split(text, line));
        let is = |word: Span, expected: &str| text[word].eq_ignore_ascii_case(expected);
        match words[..] {
            [command, name, ref rest @ ..] if is(command, "ani") => {
                let key = Name::key(&text[name]);
                animations.insert(key.clone(), ani(text, name, rest));
                latest = Some(key);
            }
            [
                command,
                name,
                _layer,
                _next,
                _blend_in,
                _blend_out,
                _flags,
                target,
                ..,
            ] if is(command, "aniAlias") => {
                aliases.push((name, target));
                latest = None;
            }
            [command, ..]
                if ["aniAlias", "aniBlend", "aniComb"]
                    .iter()
                    .any(|other| is(command, other)) =>
            {
                latest = None
            }
            _ => {}
        }
        if let Some(tag) = words.iter().position(|&word| is(word, "DEF_OPT_FRAME"))
            && let Some(&frames) = words.get(tag + 1)
            && let Some(animation) = latest.as_ref().and_then(|key| animations.get_mut(key))
        {
            let numbers = text[frames]
                .split_ascii_whitespace()
                .filter_map(|number| number.parse::<u32>().ok());
            animation.hit_frames.extend(
                numbers.take(BLOWS_PER_ANIMATION.saturating_sub(animation.hit_frames.len())),
            );
        }
    }
    let resolve = |(name, target): (Span, Span)| {
        let target = animations
            .get(&Name::key(&text[target]))
            .cloned()
            .unwrap_or_default();
        (Name::key(&text[name]), Animation { name, ..target })
    };
    let aliases: Vec<_> = aliases.into_iter().map(resolve).collect();
    animations.extend(aliases);
    animations
}

/// `arguments` are those after the name.
fn ani(text: &str, name: Span, arguments: &[Span]) -> Animation {
    let words: Vec<_> = arguments.iter().map(|&word| &text[word]).collect();
    // The frames follow the direction, which is surer than counting when a quote is missing.
    let frames = words.windows(3).rev().find_map(|window| {
        let is_direction = matches!(window[0], "F" | "f" | "R" | "r");
        is_direction.then(|| frame_count(window[1], window[2]))
    });
    let rate = words.iter().find_map(|word| {
        let (key, value) = word.split_once(':')?;
        value
            .parse::<f64>()
            .ok()
            .filter(|rate| key.eq_ignore_ascii_case("FPS") && (0.001..=1e6).contains(rate))
    });
    Animation {
        name,
        frames: frames.flatten(),
        frame_rate: rate.unwrap_or(DEFAULT_FRAME_RATE),
        hit_frames: Vec::new(),
    }
}

fn frame_count(first: &str, last: &str) -> Option<u32> {
    let (first, last): (u32, u32) = (first.parse().ok()?, last.parse().ok()?);
    last.checked_sub(first)?.checked_add(1)
}

/// The words and strings of a line, up to a comment. A string that isn't closed ends with the line.
fn split(text: &str, line: Span) -> impl Iterator<Item = Span> {
    let is_gap = |byte: &u8| byte.is_ascii_whitespace() || b"(){};".contains(byte);
    let bytes = &text.as_bytes()[..line.end];
    let mut position = line.start;
    std::iter::from_fn(move || {
        let start = position
            + bytes
                .get(position..)?
                .iter()
                .position(|byte| !is_gap(byte))?;
        let rest = &bytes[start..];
        if rest.starts_with(b"//") {
            return None;
        }
        if let Some(string) = rest.strip_prefix(b"\"") {
            let end = start + 1 + memchr::memchr(b'"', string).unwrap_or(string.len());
            position = end + 1;
            return Some(Span::new(start + 1, end).trim(text));
        }
        let ends_word =
            |&at: &usize| is_gap(&rest[at]) || rest[at] == b'"' || rest[at..].starts_with(b"//");
        position = start + (0..rest.len()).find(ends_word).unwrap_or(rest.len());
        Some(Span::new(start, position))
    })
}

//! One model script, and its animations.
//!
//! A command runs up to the next one, since many real files have a brace, a bracket or a quote too few.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::words::{Word, WordKind, Words};
use crate::daedalus::key_of;
use crate::limits::BLOWS_PER_ANIMATION;
use crate::text::{Source, Span};

const DEFAULT_FRAME_RATE: f64 = 25.0;

/// The commands that declare an animation. An event belongs to the latest of them.
const DECLARATIONS: [&str; 4] = ["ani", "aniAlias", "aniBlend", "aniComb"];

/// It is parsed when an animation is first asked for.
pub struct ModelScript {
    pub file: Arc<Source>,
    /// By name, in upper case.
    animations: OnceLock<FxHashMap<SmolStr, Animation>>,
}

#[derive(Clone, Default)]
pub struct Animation {
    /// In its `ani` or `aniAlias` line.
    pub name: Span,
    /// Where it starts in its source file.
    pub first_frame: u32,
    /// Nothing where it runs to the end of its source file, whose length isn't known.
    frames: Option<u32>,
    frame_rate: f64,
    /// As `DEF_OPT_FRAME` gives them.
    hit_frames: Vec<u32>,
    /// The first of `DEF_HIT_END`.
    first_blow_end: Option<u32>,
}

impl Animation {
    /// For how long a move plays it. One attack is one blow, so of several only the first counts.
    ///
    /// Here and below, `start` is the tags' number for the animation's start.
    pub fn seconds(&self, start: u32) -> Option<f64> {
        if self.hit_frames.len() > 1 {
            return self.time_of_tag(self.first_blow_end?, start);
        }
        Some(self.time(self.frames?))
    }

    /// The seconds after which its first blow lands.
    pub fn hit(&self, start: u32) -> Option<f64> {
        self.time_of_tag(*self.hit_frames.first()?, start)
    }

    /// A frame past the end has none.
    fn time_of_tag(&self, number: u32, start: u32) -> Option<f64> {
        let frame = number.saturating_sub(start);
        let is_within = self.frames.is_none_or(|frames| frame <= frames);
        is_within.then(|| self.time(frame))
    }

    /// Whether it is sure to have no frame in which it hurts.
    pub fn is_harmless(&self) -> bool {
        self.frame_rate > 0.0 && self.hit_frames.is_empty()
    }

    /// To a thousandth.
    fn time(&self, frame: u32) -> f64 {
        (f64::from(frame) / self.frame_rate * 1000.0).round() / 1000.0
    }

    fn plays_like(&self, other: &Self) -> bool {
        self.first_frame == other.first_frame
            && self.frames == other.frames
            // A compiled model keeps its rates in 32 bits.
            && self.frame_rate as f32 == other.frame_rate as f32
            && self.hit_frames == other.hit_frames
            && self.first_blow_end == other.first_blow_end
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
        self.animations().get(key)
    }

    fn animations(&self) -> &FxHashMap<SmolStr, Animation> {
        self.animations.get_or_init(|| read(self.file.text()))
    }

    /// Comments, spacing and letter case aside.
    pub(super) fn has_same_words(&self, other: &Self) -> bool {
        let mut theirs = Words::new(other.file.text());
        let is_next = |ours: Word| theirs.next().is_some_and(|word| word.equals(&ours));
        Words::new(self.file.text()).all(is_next) && theirs.next().is_none()
    }

    pub(super) fn has_same_animations(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.animations(), other.animations());
        let is_shared = |(key, animation): (&SmolStr, &Animation)| {
            theirs
                .get(key)
                .is_some_and(|twin| twin.plays_like(animation))
        };
        ours.len() == theirs.len() && ours.iter().all(is_shared)
    }
}

fn read(text: &str) -> FxHashMap<SmolStr, Animation> {
    let mut animations = FxHashMap::default();
    let mut aliases = Vec::new();
    let mut words = Words::new(text)
        .filter(|word| word.kind != WordKind::Punctuation)
        .peekable();
    let mut arguments = Vec::new();
    while let Some(command) = words.next() {
        arguments.clear();
        while let Some(word) = words.next_if(|word| !is_declaration(word)) {
            arguments.push(word);
        }
        match arguments[..] {
            [name, ref rest @ ..] if command.is("ani") => {
                animations.insert(key_of(name.text), ani(name.span, rest));
            }
            [name, _layer, _next, _in, _out, _flags, target, ..] if command.is("aniAlias") => {
                aliases.push((name, target));
            }
            _ => {}
        }
    }
    let mut resolved = Vec::new();
    for (name, target) in aliases {
        let target = animations.get(&key_of(target.text)).cloned();
        let alias = Animation {
            name: name.span,
            ..target.unwrap_or_default()
        };
        resolved.push((key_of(name.text), alias));
    }
    animations.extend(resolved);
    animations
}

fn is_declaration(word: &Word) -> bool {
    word.kind == WordKind::Plain && DECLARATIONS.iter().any(|command| word.is(command))
}

/// `words` are its arguments after the name, and then its events.
fn ani(name: Span, words: &[Word]) -> Animation {
    let first_event = words.iter().position(|word| word.text.starts_with('*'));
    let arguments = &words[..first_event.unwrap_or(words.len())];
    let (first, last) = frame_range(arguments);
    let frames = match (first, last) {
        (Some(first), Some(last)) if first <= last => (last - first).checked_add(1),
        _ => None,
    };
    Animation {
        name,
        first_frame: first.unwrap_or(0),
        frames,
        frame_rate: frame_rate(arguments).unwrap_or(DEFAULT_FRAME_RATE),
        hit_frames: frames_of_tag(words, "DEF_OPT_FRAME"),
        first_blow_end: frames_of_tag(words, "DEF_HIT_END").first().copied(),
    }
}

/// The frames follow the direction, which is surer than counting when a quote is missing.
fn frame_range(arguments: &[Word]) -> (Option<u32>, Option<u32>) {
    for window in arguments.windows(3).rev() {
        if window[0].is("F") || window[0].is("R") {
            return (window[1].text.parse().ok(), window[2].text.parse().ok());
        }
    }
    (None, None)
}

/// `FPS:` has no part in it: that only drops frames, and keeps the length.
fn frame_rate(arguments: &[Word]) -> Option<f64> {
    let pair = arguments.windows(2).find(|pair| pair[0].is("SPD"))?;
    let rate = pair[1].text.parse().ok()?;
    (0.001..=1e6).contains(&rate).then_some(rate)
}

fn frames_of_tag(words: &[Word], tag: &str) -> Vec<u32> {
    let tags = words.windows(2).filter(|pair| pair[0].is(tag));
    tags.flat_map(|pair| pair[1].text.split_ascii_whitespace())
        .filter_map(|number| number.parse().ok())
        .take(BLOWS_PER_ANIMATION)
        .collect()
}

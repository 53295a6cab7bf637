//! A patch's text as the mod manager reads it, which is not how the engine reads COMBAT.INI.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ide::{Allow, find_allows};
use crate::redguard::syntax::{Code, Entry, entry_at, parse_line};
use crate::text::{Source, Span, lines};

pub const COMBAT_NAME: &str = "COMBAT.INI";

/// The files that a patch can change, spelt as the manager wants them.
pub const FILE_NAMES: [&str; 8] = [
    COMBAT_NAME,
    "ITEM.INI",
    "KEYS.INI",
    "MENU.INI",
    "REGISTRY.INI",
    "SYSTEM.INI",
    "WORLD.INI",
    "surface.ini",
];

/// An `INI Changes.txt`.
pub struct PatchFile {
    pub file: Arc<Source>,
    /// The manager takes a byte-order mark for a part of the first line.
    pub has_byte_order_mark: bool,
    /// Together they hold every line.
    pub blocks: Vec<Block>,
    /// What each block for COMBAT.INI says.
    pub parts: Vec<Part>,
}

/// A line that names a file, and the lines that go to that file.
#[derive(Default)]
pub struct Block {
    /// Nothing if no line of the patch is a name.
    pub name: Option<Span>,
    /// Nothing if the manager knows no such file, and so drops the block.
    pub target: Option<&'static str>,
    /// Blank ones too, so that completion works on them.
    pub lines: Vec<Span>,
}

/// The sections of a block, or of the original.
#[derive(Default)]
pub struct Part {
    /// The lines above the first header.
    pub preamble: Vec<Span>,
    pub sections: Vec<PartSection>,
}

pub struct PartSection {
    /// The header's whole line.
    pub header: Span,
    /// The line without any bracket. Its case, its spaces and a comment all count.
    pub name: String,
    pub lines: Vec<Span>,
    /// The next section with this name, whose header makes the manager forget this one.
    pub emptied_by: Option<usize>,
}

impl PatchFile {
    /// Editors hide a byte-order mark, so the text alone can't tell whether the file has one.
    pub fn parse(file: Arc<Source>, has_byte_order_mark: bool) -> Self {
        let text = file.text();
        let has_byte_order_mark = has_byte_order_mark || text.starts_with('\u{feff}');
        let (mut blocks, mut block) = (Vec::new(), Block::default());
        for (index, line) in lines(text).enumerate() {
            let follows_mark = has_byte_order_mark && index == 0;
            let trimmed = &text[line.trim(text)];
            if !follows_mark && (trimmed.is_empty() || text[line].starts_with(' ')) {
                block.lines.push(line);
                continue;
            }
            // The lines above the first name stay, and so join its block.
            if block.name.is_some() {
                blocks.push(std::mem::take(&mut block));
            }
            block.name = Some(line);
            if !follows_mark {
                block.target = FILE_NAMES.into_iter().find(|&name| name == trimmed);
            }
        }
        blocks.push(block);

        let parts = blocks
            .iter()
            .filter(|block| block.is_for_combat())
            .map(|block| Part::parse(text, block.lines.iter().copied()))
            .collect();
        Self {
            file,
            has_byte_order_mark,
            blocks,
            parts,
        }
    }

    /// Those that reach COMBAT.INI, in order.
    pub fn sections(&self) -> impl Iterator<Item = &PartSection> {
        let all = self.parts.iter().flat_map(|part| &part.sections);
        all.filter(|section| section.emptied_by.is_none())
    }

    /// Every line, in order, with its block.
    pub fn lines(&self) -> Vec<(Span, &Block)> {
        let mut all = Vec::new();
        for block in &self.blocks {
            all.extend(
                block
                    .name
                    .iter()
                    .chain(&block.lines)
                    .map(|&line| (line, block)),
            );
        }
        all.sort_by_key(|&(line, _)| line);
        all
    }

    /// The line that first names COMBAT.INI.
    pub fn combat_name(&self) -> Option<Span> {
        self.blocks.iter().find(|block| block.is_for_combat())?.name
    }

    /// In every block, since a finding may be about a line that the manager drops.
    pub fn allows(&self) -> Vec<Allow> {
        let text = self.file.text();
        let lines = || self.lines().into_iter().map(|(line, _)| line);
        let comments: Vec<_> = lines()
            .filter_map(|line| parse_line(text, line).1)
            .collect();
        let sections = Part::parse(text, lines()).sections;
        let spans: Vec<_> = sections.iter().map(|section| section.span(text)).collect();
        find_allows(&self.file, &comments, |offset| {
            let index = spans
                .binary_search_by_key(&offset, |span| span.start)
                .ok()?;
            Some(spans[index])
        })
    }

    /// The other files that it changes.
    pub fn other_targets(&self) -> impl Iterator<Item = &'static str> {
        let targets = self.blocks.iter().filter_map(|block| block.target);
        targets.filter(|&target| target != COMBAT_NAME)
    }
}

impl Block {
    pub fn is_for_combat(&self) -> bool {
        self.target == Some(COMBAT_NAME)
    }
}

impl Part {
    pub fn parse(text: &str, lines: impl Iterator<Item = Span>) -> Self {
        let mut part = Self::default();
        let mut latest = FxHashMap::<String, usize>::default();
        for line in lines {
            if let Some(name) = header_name(&text[line.trim(text)]) {
                let index = part.sections.len();
                if let Some(earlier) = latest.insert(name.clone(), index) {
                    part.sections[earlier].emptied_by = Some(index);
                }
                part.sections.push(PartSection {
                    header: line,
                    name,
                    lines: Vec::new(),
                    emptied_by: None,
                });
            } else if let Some(section) = part.sections.last_mut() {
                section.lines.push(line);
            } else {
                part.preamble.push(line);
            }
        }
        part
    }

    /// What the manager keeps: the last section of each name, in the place of the first.
    pub fn kept_sections(&self) -> Vec<&PartSection> {
        let mut is_seen = vec![false; self.sections.len()];
        let mut kept = Vec::new();
        for first in 0..self.sections.len() {
            if is_seen[first] {
                continue;
            }
            let mut section = &self.sections[first];
            while let Some(next) = section.emptied_by {
                is_seen[next] = true;
                section = &self.sections[next];
            }
            kept.push(section);
        }
        kept
    }
}

impl PartSection {
    pub fn entries<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Entry> + 'a {
        self.lines.iter().filter_map(|&line| entry_at(text, line))
    }

    /// From its header to the end of its last line that is more than a comment.
    pub fn span(&self, text: &str) -> Span {
        let is_code = |line: &&Span| !matches!(parse_line(text, **line).0, Code::Nothing);
        let last = self.lines.iter().rfind(is_code).unwrap_or(&self.header);
        Span::new(self.header.trim(text).start, last.trim(text).end)
    }
}

fn header_name(trimmed_line: &str) -> Option<String> {
    let is_header = trimmed_line.starts_with('[');
    is_header.then(|| trimmed_line.replace(['[', ']'], ""))
}

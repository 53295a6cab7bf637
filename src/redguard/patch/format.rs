//! One indent and one spacing around `=` in the blocks for COMBAT.INI. The indent has meaning, so it stays spaces.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::syntax::PatchFile;
use crate::redguard::rules::edits::LONGEST_INDENT;
use crate::redguard::syntax::{Code, entry_at, parse_line};
use crate::text::{Edit, Span};

pub fn format(patch: &PatchFile) -> Vec<Edit> {
    let (file, text) = (&patch.file, patch.file.text());
    let blocks = patch.blocks.iter().filter(|block| block.is_for_combat());
    let lines: Vec<Span> = blocks
        .flat_map(|block| block.lines.iter().copied())
        .collect();
    let is_header = |line: &Span| matches!(parse_line(text, *line).0, Code::Header(_));
    let entries: Vec<_> = lines
        .iter()
        .filter_map(|&line| Some((line, entry_at(text, line)?)))
        .collect();

    let indent_of = |line: &Span| &text[line.start..line.trim(text).start];
    let header_indent = commonest(lines.iter().filter(|line| is_header(line)).map(indent_of));
    let entry_indent = commonest(entries.iter().map(|(line, _)| indent_of(line)));
    let filled = entries.iter().filter(|(_, entry)| !entry.value.is_empty());
    let equals = commonest(filled.map(|(_, entry)| &text[entry.key.end..entry.value.start]));

    let mut gaps = Vec::new();
    for line in &lines {
        let content = line.trim(text);
        if content.is_empty() {
            gaps.push((*line, ""));
            continue;
        }
        let indent = Span::new(line.start, content.start);
        if is_header(line) {
            gaps.extend(header_indent.map(|usual| (indent, usual)));
        } else if let Some(entry) = entry_at(text, *line).filter(|entry| !entry.key.is_empty()) {
            gaps.extend(entry_indent.map(|usual| (indent, usual)));
            if !entry.value.is_empty() {
                let between = Span::new(entry.key.end, entry.value.start);
                gaps.extend(equals.map(|usual| (between, usual)));
            }
        }
        gaps.push((Span::new(content.end, line.end), ""));
    }
    let edits = gaps
        .into_iter()
        .map(|(span, new)| file.place(span).replace(new));
    edits.filter_map(Edit::minimal).collect()
}

/// Of equally common ones, the shortest.
fn commonest<'a>(spacings: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for spacing in spacings.filter(|spacing| spacing.len() <= LONGEST_INDENT) {
        *counts.entry(spacing).or_default() += 1;
    }
    let best = counts
        .into_iter()
        .max_by_key(|&(spacing, count)| (count, Reverse(spacing.len())));
    best.map(|(spacing, _)| spacing)
}

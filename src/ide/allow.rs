//! The `combat-ls: allow(rule)` comment.

use std::sync::Arc;

use super::{Finding, Fix, Safety};
use crate::text::{Place, Source, Span};

const MARKER: &str = "combat-ls:";

/// One rule named in one comment.
#[derive(Debug)]
pub struct Allow {
    pub name: Place,
    /// In lower case.
    pub rule: String,
    /// Findings that start here are silenced.
    pub scope: Span,
    /// Whether the scope is a section or declaration rather than a line.
    pub is_block: bool,
    /// The comment, if it says nothing else.
    pub whole_comment: Option<Span>,
}

/// `comments` are in order, and `block_at` gives the section or declaration that starts at an offset.
pub fn find_allows(
    file: &Arc<Source>,
    comments: &[Span],
    block_at: impl Fn(usize) -> Option<Span>,
) -> Vec<Allow> {
    let mut allows = Vec::new();
    let bytes = file.text().as_bytes();
    let is_marker = |colon: usize| {
        bytes[colon.saturating_sub(MARKER.len() - 1)..=colon]
            .eq_ignore_ascii_case(MARKER.as_bytes())
    };
    if !memchr::memchr_iter(b':', bytes).any(is_marker) {
        return allows;
    }
    // Backwards, so that a run of comments is passed only once on the way to the code below it.
    let (mut next_comment, mut next_code) = (usize::MAX, 0);
    for &comment in comments.iter().rev() {
        let next = file.text().len() - file.text()[comment.end..].trim_ascii_start().len();
        if next != next_comment {
            next_code = next;
        }
        next_comment = comment.start;
        let Some((list, is_bare)) = rule_list(file, comment) else {
            continue;
        };
        let own_line = file.line(comment.start);
        let follows_code = own_line.trim(file.text()).start < comment.start;
        let block = block_at(next_code).filter(|_| !follows_code);
        let scope = block.unwrap_or(if follows_code {
            own_line
        } else {
            file.line(next_code)
        });
        let whole_comment = (is_bare && !file[list].contains(',')).then_some(comment);
        let mut start = list.start;
        for name in file[list].split(',') {
            let span = Span::new(start, start + name.len()).trim(file.text());
            start += name.len() + 1;
            let rule = file[span].to_ascii_lowercase();
            allows.push(Allow {
                name: file.place(span),
                rule,
                scope,
                is_block: block.is_some(),
                whole_comment,
            });
        }
    }
    allows.reverse();
    allows
}

/// What stands between the brackets, and whether the comment has no other words.
fn rule_list(file: &Source, comment: Span) -> Option<(Span, bool)> {
    fn before<'a>(text: &'a str, word: &str) -> Option<&'a str> {
        let text = text.trim_end();
        let (head, tail) = text.split_at_checked(text.len().checked_sub(word.len())?)?;
        tail.eq_ignore_ascii_case(word).then_some(head)
    }
    let text = &file[comment];
    text.match_indices('(').find_map(|(open, _)| {
        let head = before(before(&text[..open], "allow")?, MARKER)?;
        let close = open + text[open..].find(')')?;
        let is_bare = head
            .chars()
            .chain(text[close..].chars())
            .all(|c| c.is_ascii() && !c.is_alphanumeric());
        Some((
            Span::new(comment.start + open + 1, comment.start + close),
            is_bare,
        ))
    })
}

/// Inserts the comment that silences `finding`. `marker` starts a comment in its file,
/// and has spaces in front where a comment must be indented with them.
pub fn allow_comment(finding: &Finding, marker: &str) -> Fix {
    let (Place { file, span }, rule) = (&finding.place, finding.rule.name);
    let indent = file.indent(span.start);
    let start = if marker.starts_with(' ') && !indent.starts_with(' ') {
        marker.to_owned()
    } else {
        format!("{indent}{}", marker.trim_start())
    };
    let comment = format!("{start} {MARKER} allow({rule})");
    Fix::new(
        Safety::Manual,
        format!("Allow `{rule}` here"),
        [file.insert_above(span.start, &[comment])],
    )
}

//! Small pieces of English and of layout that messages, hovers and tables share.

use std::fmt::{Display, Write};

/// "1 attack", "2 attacks".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and c".
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        last
    } else {
        format!("{} and {last}", items.join(", "))
    }
}

/// Like [`list`], but after six items it counts the rest: "a, b, c, d, e, f and 12 more".
pub fn short_list(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items
        .by_ref()
        .take(6)
        .map(|item| item.to_string())
        .collect();
    let rest = items.count();
    if rest > 0 {
        shown.push(format!("{rest} more"));
    }
    list(shown)
}

/// Users' text, cut to at most `width` characters, with invisible ones spelt out.
pub fn visible(text: &str, width: usize) -> String {
    let mut shown = String::new();
    for (index, c) in text.chars().enumerate() {
        match c {
            _ if index == width => return shown + "…",
            '\t' => shown.push(' '),
            '\u{a0}' => shown.push_str("<no-break space>"),
            '\0'..' '
            | '\u{7f}'..'\u{a0}'
            | '\u{ad}'
            | '\u{2000}'..'\u{2010}'
            | '\u{2028}'..'\u{2030}'
            | '\u{2066}'..='\u{2069}'
            | '\u{feff}' => {
                _ = write!(shown, "<U+{:04X}>", u32::from(c));
            }
            _ => shown.push(c),
        }
    }
    shown
}

/// Users' text within a message.
pub fn quote(text: &str) -> String {
    format!("`{}`", visible(text, 60))
}

/// The one candidate that `word` is likely a typo for, in any letter case.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const MOST_TYPOS: usize = 3;
    let allowed = (word.len() / 3).clamp(1, MOST_TYPOS);
    let letters = letters_of(word);
    let mut candidates = candidates
        .into_iter()
        .filter(|other| other.len().abs_diff(word.len()) <= allowed)
        // Far quicker than the distance, and each typo changes at most two of the letters that a word has.
        .filter(|other| (letters_of(other) ^ letters).count_ones() as usize <= 2 * allowed)
        .peekable();
    candidates.peek().filter(|_| word.len() <= 64)?;
    let word = word.to_lowercase();
    let distances =
        candidates.map(|other| (strsim::osa_distance(&word, &other.to_lowercase()), other));
    let mut near: Vec<_> = distances
        .filter(|&(distance, _)| distance <= allowed)
        .collect();
    near.sort_unstable();
    near.dedup();
    match near[..] {
        [(best, _), (second, _), ..] if best == second => None,
        _ => near.first().map(|&(_, candidate)| candidate),
    }
}

/// A bit for each letter from A to Z that it has.
fn letters_of(word: &str) -> u32 {
    let letters = word.bytes().filter(u8::is_ascii_alphabetic);
    letters.fold(0, |bits, letter| {
        bits | 1 << (letter.to_ascii_lowercase() - b'a')
    })
}

/// A sentence to append, with its leading space.
pub fn did_you_mean(meant: Option<impl Display>) -> String {
    meant
        .map(|meant| format!(" Did you mean `{meant}`?"))
        .unwrap_or_default()
}

/// "18.75%", with at most two decimals.
pub fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.00005 {
        "<0.01%".into()
    } else {
        format!("{}%", (share * 10_000.0).round() / 100.0)
    }
}

/// Lines with their columns aligned, each after `indent`.
pub fn table<const N: usize>(indent: &str, rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    });
    let lines = rows.iter().map(|row| {
        let mut line = indent.to_owned();
        for (cell, width) in row.iter().zip(widths).filter(|&(_, width)| width > 0) {
            line.push_str(cell);
            line.extend(std::iter::repeat_n(' ', width + 2 - cell.chars().count()));
        }
        line.truncate(line.trim_end().len());
        line
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Whether a name is `pattern` in any letter case. One `*` in that stands for anything.
pub fn fits_pattern(name: &str, pattern: &str) -> bool {
    let Some((start, end)) = pattern.split_once('*') else {
        return name.eq_ignore_ascii_case(pattern);
    };
    let (name, start, end) = (name.as_bytes(), start.as_bytes(), end.as_bytes());
    name.len() >= start.len() + end.len()
        && name[..start.len()].eq_ignore_ascii_case(start)
        && name[name.len() - end.len()..].eq_ignore_ascii_case(end)
}

//! Pieces that both games' reports are drawn with.

use std::ops::Range;

use maud::{Markup, Render, html};

/// The names of a long list that show before it is opened.
const LISTED_AT_ONCE: usize = 3;

/// Rows in a ranking.
pub const RANKS: usize = 5;

pub struct Rank {
    pub name: String,
    pub detail: String,
    pub picture: Markup,
    pub figure: String,
    /// The element that a click leads to.
    pub row: String,
}

/// The first `shown` of `ranks`, and how many of the rest have the same figure as the last of those.
pub fn ranking(title: &str, about: &str, ranks: &[Rank], shown: usize) -> Markup {
    let (ranks, rest) = ranks.split_at(shown.min(ranks.len()));
    let Some(last) = ranks.last() else {
        return html! {};
    };
    let tied = rest
        .iter()
        .take_while(|rank| rank.figure == last.figure)
        .count();
    html! { section.ranking {
        h2 { (title) }
        p.about { (about) }
        ol { @for rank in ranks { li data-to=(rank.row) {
            span { a href={ "#" (rank.row) } { b { (rank.name) } } " " small { (rank.detail) } }
            (rank.picture)
            b.figure { (rank.figure) }
        } } }
        @if tied > 0 { p.about { "And " (tied) " more with " (last.figure) "." } }
    } }
}

/// The stretch `part` of a scale from 0 to `end`, cut off at both ends. `class` gives its colour.
pub fn bar(class: &str, part: Range<i64>, end: i64) -> Markup {
    let start = thousandths(part.start, end);
    let length = thousandths(part.end, end) - start;
    let percent = |share: i64| percent_of(share, 1000);
    html! { svg.bar.(class) aria-hidden="true" {
        @if !part.is_empty() { rect x=(percent(start)) width=(percent(length.max(5))) height="100%" {} }
    } }
}

fn thousandths(value: i64, end: i64) -> i64 {
    value.clamp(0, end.max(1)) * 1000 / end.max(1)
}

/// A length in a drawing whose scale runs from 0 to `end`.
pub fn percent_of(value: i64, end: i64) -> String {
    let share = thousandths(value, end);
    format!("{}.{}%", share / 10, share % 10)
}

/// A message, whose `quoted` parts are code.
pub fn prose(message: &str) -> Markup {
    html! { @for (index, part) in message.split('`').enumerate() {
        @if index % 2 == 1 { code { (part) } } @else { (part) }
    } }
}

/// "a, b, c and 85 more", which opens to show the rest. Not for use inside a `p` or a heading.
pub fn open_list<T: Render>(items: impl IntoIterator<Item = T>) -> Markup {
    let items: Vec<_> = items.into_iter().collect();
    let joined = |items: &[T]| {
        html! { @for (index, item) in items.iter().enumerate() { @if index > 0 { ", " } (item) } }
    };
    // To hide a single name would save no room.
    if items.len() <= LISTED_AT_ONCE + 1 {
        return joined(&items);
    }
    let (first, rest) = items.split_at(LISTED_AT_ONCE);
    html! { (joined(first)) " " details.more {
        summary { "and " (rest.len()) " more" }
        // Each has an element, so that the filter can show only those that match.
        @for (index, item) in rest.iter().enumerate() { span { (item) @if index + 1 < rest.len() { ", " } } }
    } }
}

/// What a column is sorted by: its cells' text, or the number that they start with.
#[derive(Clone, Copy)]
pub enum SortBy {
    Text,
    Number,
}

/// The head of a column that a click sorts. Each row of the table must be a `tbody` of its own.
pub fn sortable(title: &str, by: SortBy) -> Markup {
    sortable_head(title, by, None)
}

/// The same for a wide column, whose cells have the class `words`.
pub fn sortable_words(title: &str, by: SortBy) -> Markup {
    sortable_head(title, by, Some("words"))
}

fn sortable_head(title: &str, by: SortBy, class: Option<&str>) -> Markup {
    let by = match by {
        SortBy::Text => "text",
        SortBy::Number => "number",
    };
    html! { th class=[class] data-sort=(by) { button { (title) } } }
}

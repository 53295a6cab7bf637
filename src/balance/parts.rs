//! Pieces that both games' reports are drawn with.

use std::ops::Range;

use maud::{Markup, html};

/// Rows in a ranking.
pub const RANKS: usize = 5;

pub struct Rank {
    pub name: String,
    pub detail: String,
    pub picture: Markup,
    pub figure: String,
    pub link: Option<String>,
}

pub fn ranking(title: &str, about: &str, ranks: &[Rank]) -> Markup {
    html! { @if !ranks.is_empty() { section.ranking {
        h2 { (title) }
        p.about { (about) }
        ol { @for rank in ranks { li data-at=[&rank.link] {
            span { b { (rank.name) } " " small { (rank.detail) } }
            (rank.picture)
            b.figure { (rank.figure) }
        } } }
    } } }
}

/// The stretch `part` of a scale from 0 to `end`, cut off at both ends. `class` gives its colour.
pub fn bar(class: &str, part: Range<i64>, end: i64) -> Markup {
    let share = |value: i64| value.clamp(0, end.max(1)) * 1000 / end.max(1);
    let (start, length) = (share(part.start), share(part.end) - share(part.start));
    let percent = |share: i64| format!("{}.{}%", share / 10, share % 10);
    html! { svg.bar.(class) aria-hidden="true" {
        @if !part.is_empty() { rect x=(percent(start)) width=(percent(length.max(5))) height="100%" {} }
    } }
}

//! A finished report: as one file, or in parts for an editor that makes its own page of them.

use std::sync::Arc;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::text::Source;

const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub struct Report {
    /// Plain text that names the mod and the file.
    pub title: String,
    /// The markup within `main`. Nothing else differs between two reports.
    pub main: String,
    /// What the first number of a `data-at="file:line"` counts. The page itself holds no path.
    pub files: Vec<Arc<Source>>,
}

impl Report {
    pub const STYLE: &str = include_str!("page.css");
    pub const SCRIPT: &str = concat!(
        include_str!("view.js"),
        include_str!("tables.js"),
        include_str!("choices.js"),
        include_str!("filter.js"),
        include_str!("place.js"),
        include_str!("page.js")
    );

    /// It stands before `main`.
    pub fn filter_bar() -> Markup {
        html! { search {
            // The script restores the box after Back, together with the rows.
            input #filter type="search" autocomplete="off" aria-label="Filter"
                placeholder="Filter by name, move or finding";
            output #matches for="filter" {}
            div #best role="group" aria-label="Best matches. Enter goes to the first." hidden {}
        } }
    }

    pub fn html(&self) -> String {
        let page = html! { (DOCTYPE) html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (self.title) " · combat report" }
                style { (PreEscaped(Self::STYLE)) }
            }
            body {
                (Self::filter_bar())
                main { (PreEscaped(&self.main)) }
                script { (PreEscaped(Self::SCRIPT)) }
            }
        } };
        page.into_string()
    }
}

//! Lists to choose from, and the parts of the page that follow them.
//!
//! A part holds the markup of its first option. That of every option is also cut into pieces, which the page has
//! once, so that a further hero costs little room. `data-parts="0 1,0 2"` has the pieces' numbers for two options.

use std::cell::RefCell;

use maud::{Markup, PreEscaped, html};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Choices {
    /// Each piece, with its number.
    pieces: RefCell<FxHashMap<String, usize>>,
}

pub struct Choice {
    /// What it is known by after an edit, which may change its label.
    pub key: String,
    pub label: String,
    /// Those of its rows, which have `data-LIST="KEY"`. To type one in the filter chooses the best match's option.
    pub names: Vec<String>,
}

impl Choice {
    pub fn new(label: impl Into<String>) -> Self {
        let label = label.into();
        Self {
            key: label.clone(),
            label,
            names: Vec::new(),
        }
    }
}

/// `name` ties it to its parts.
pub fn list_of_choices(name: &str, label: &str, all: impl IntoIterator<Item = Choice>) -> Markup {
    html! { label { (label) " " select name=(name) autocomplete="off" { @for choice in all {
        @let names = (!choice.names.is_empty()).then(|| choice.names.join("\n"));
        option value=(choice.key) data-names=[names] { (choice.label) }
    } } } }
}

impl Choices {
    /// Paragraphs or tables, for each option of the list `name`.
    pub fn block(&self, name: &str, options: impl IntoIterator<Item = Markup>) -> Markup {
        match self.cut(options) {
            (first, Some(parts)) => html! { div data-by=(name) data-parts=(parts) { (first) } },
            (only, None) => only,
        }
    }

    /// The same within a line.
    pub fn inline(&self, name: &str, options: impl IntoIterator<Item = Markup>) -> Markup {
        match self.cut(options) {
            (first, Some(parts)) => html! { span data-by=(name) data-parts=(parts) { (first) } },
            (only, None) => only,
        }
    }

    /// The first option, and the numbers of all if they differ.
    fn cut(&self, options: impl IntoIterator<Item = Markup>) -> (Markup, Option<String>) {
        let mut options = Vec::from_iter(options);
        if options.windows(2).all(|pair| pair[0].0 == pair[1].0) {
            return (options.pop().unwrap_or_default(), None);
        }
        let parts: Vec<_> = options.iter().map(|it| self.numbers(&it.0)).collect();
        (options.swap_remove(0), Some(parts.join(",")))
    }

    /// A piece starts at each opening tag, and at each line.
    fn numbers(&self, markup: &str) -> String {
        let starts = markup.match_indices(['<', '\n']).map(|(at, _)| at);
        let ends = starts.filter(|&at| at > 0 && !markup[at..].starts_with("</"));
        let (mut pieces, mut numbers, mut start) = (self.pieces.borrow_mut(), Vec::new(), 0);
        for end in ends.chain([markup.len()]) {
            let next = pieces.len();
            let number = pieces.entry(markup[start..end].into()).or_insert(next);
            numbers.push(number.to_string());
            start = end;
        }
        numbers.join(" ")
    }

    /// The pieces, for the end of the page. They are markup, in which users' text is escaped already.
    pub fn finish(&self) -> Markup {
        let mut pieces = Vec::from_iter(self.pieces.take());
        pieces.sort_unstable_by_key(|&(_, number)| number);
        let json = serde_json::Value::from_iter(pieces.into_iter().map(|(piece, _)| piece));
        html! { script #pieces type="application/json" { (PreEscaped(json.to_string())) } }
    }
}

//! The report's frame, its links to lines, and the findings that wait for a place on it.
//!
//! All text goes through `maud`, which escapes it. No element has a `style` or a handler of its own,
//! so that an editor can show the page under a strict content security policy.

use std::collections::BTreeMap;
use std::sync::Arc;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use rustc_hash::FxHashMap;

use crate::ide::words::{count, list};
use crate::ide::{Finding, Severity};
use crate::text::{PathKey, Place, Source, file_name};

const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub struct Report {
    pub html: String,
    /// What the first number of a `data-at="file:line"` counts. The page itself holds no path.
    pub files: Vec<Arc<Source>>,
}

pub struct Page<'a> {
    findings: &'a [Finding],
    /// Those not shown yet, by file and offset.
    waiting: BTreeMap<&'a PathKey, BTreeMap<usize, Vec<&'a Finding>>>,
    /// Those that concern no part of the model.
    unplaced: Vec<&'a Finding>,
    files: Vec<Arc<Source>>,
    file_numbers: FxHashMap<PathKey, usize>,
}

impl<'a> Page<'a> {
    /// `offset` gives where a finding lies in the model's text.
    pub fn new(findings: &'a [Finding], offset: impl Fn(usize) -> Option<usize>) -> Self {
        let (waiting, unplaced, files, file_numbers) = Default::default();
        let mut page = Self {
            findings,
            waiting,
            unplaced,
            files,
            file_numbers,
        };
        for finding in findings {
            let Place { file, span } = &finding.place;
            // An empty span at the start means the whole file.
            match offset(span.start).filter(|_| span.end > 0) {
                Some(offset) => page
                    .waiting
                    .entry(&file.key)
                    .or_default()
                    .entry(offset)
                    .or_default()
                    .push(finding),
                None => page.unplaced.push(finding),
            }
        }
        page
    }

    /// The value for a `data-at`, which an editor follows on a click.
    pub fn link(&mut self, place: &Place) -> String {
        let number = self
            .file_numbers
            .get(&place.file.key)
            .copied()
            .unwrap_or_else(|| {
                self.file_numbers
                    .insert(place.file.key.clone(), self.files.len());
                self.files.push(place.file.clone());
                self.files.len() - 1
            });
        format!("{number}:{}", line(place))
    }

    /// The findings within a place. Each is handed out once.
    pub fn take_findings(&mut self, Place { file, span }: &Place) -> Vec<&'a Finding> {
        let Some(waiting) = self.waiting.get_mut(&file.key) else {
            return Vec::new();
        };
        let offsets: Vec<_> = waiting
            .range(span.start..=span.end)
            .map(|(&offset, _)| offset)
            .collect();
        offsets
            .iter()
            .filter_map(|offset| waiting.remove(offset))
            .flatten()
            .collect()
    }

    /// A row of a table's whole width, unless there are no findings.
    pub fn findings_row(&mut self, findings: &[&Finding], columns: usize) -> Markup {
        html! { @if !findings.is_empty() { tr.findings { td colspan=(columns) {
            @for finding in findings { (self.finding(finding)) }
        } } } }
    }

    fn finding(&mut self, finding: &Finding) -> Markup {
        let (place, severity) = (&finding.place, finding.severity.name());
        html! { p.finding.(severity) data-at=(self.link(place)) {
            b { (severity) } " "
            @for (index, part) in finding.message.split('`').enumerate() {
                @if index % 2 == 1 { code { (part) } } @else { (part) }
            }
            " " small { (finding.rule.name) ", " (file_name(&place.file.path)) ":" (line(place)) }
        } }
    }

    /// `facts` is a line about what loads. The findings that `body` didn't take come before it.
    pub fn finish(mut self, title: &str, facts: &str, body: Markup) -> Report {
        let mut others = std::mem::take(&mut self.unplaced);
        others.extend(
            std::mem::take(&mut self.waiting)
                .into_values()
                .flat_map(BTreeMap::into_values)
                .flatten(),
        );
        let page = html! { (DOCTYPE) html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) " · combat report" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                search {
                    input #filter type="search" aria-label="Filter" placeholder="Filter by name, move or finding";
                    output #matches for="filter" {}
                }
                main {
                    h1 { (title) }
                    p.facts { (facts) " " (self.tally()) }
                    @if !others.is_empty() { section.others data-group {
                        @for finding in others { div data-item { (self.finding(finding)) } }
                    } }
                    (body)
                }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        } };
        Report {
            html: page.into_string(),
            files: self.files,
        }
    }

    fn tally(&self) -> Markup {
        let totals = Severity::ALL.into_iter().rev().filter_map(|severity| {
            let total = self
                .findings
                .iter()
                .filter(|finding| finding.severity == severity)
                .count();
            (total > 0).then(|| count(total, severity.name()))
        });
        match self.findings.iter().map(|finding| finding.severity).max() {
            Some(worst) => html! { b.(worst.name()) { (list(totals)) "." } },
            None => html! { "No findings." },
        }
    }
}

fn line(place: &Place) -> usize {
    place.file.line_number(place.span.start) + 1
}

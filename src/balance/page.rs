//! The report's heading, its links to lines, and its findings.
//!
//! All text goes through `maud`, which escapes it. No element has a `style` or a handler of its own,
//! so that an editor can show the page under a strict content security policy.
//!
//! The page's scripts act on these attributes:
//!
//! | Attribute | Meaning |
//! |---|---|
//! | `data-item` | The filter keeps or hides this, by its text |
//! | `data-group="words"` | Hidden with its last item. The words, those of its heading, count for each item |
//! | `data-no-filter` | The filter skips this text |
//! | `data-long` | On a table: it shows its first rows until the reader asks for all |
//! | `data-minor` | An item that repeats another's name, and so is the best match only if no other is |
//! | `data-games` | An item of the game below a mod. It is hidden while the list `whose` has its second option chosen |
//! | `data-by="name"` | Its content follows the `select` with that name |
//! | `data-names` | On an option: the filter chooses it by these, and keeps the group around it |
//! | `href="#id"`, `data-to="id"` | A click shows that element, even if it is filtered away or in a closed list |
//! | `data-at="file:line"` | In an editor, a click goes to that line |

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::parts::prose;
use super::report::Report;
use crate::ide::words::{count, list};
use crate::ide::{Finding, Severity};
use crate::text::{PathKey, Place, Source, file_name, is_named};

/// More findings of one rule than this are one line at the top, which opens.
const FINDINGS_IN_FULL: usize = 3;

/// Folders that every mod has, and that so don't name it.
const USUAL_FOLDERS: [&str; 9] = [
    "FAI",
    "AI",
    "_intern",
    "Content",
    "_compiled",
    "Scripts",
    "Data",
    "_work",
    "backup",
];

pub struct Page<'a> {
    findings: &'a [Finding],
    /// Those that no row has taken yet, by file and offset.
    waiting: BTreeMap<&'a PathKey, BTreeMap<usize, Vec<&'a Finding>>>,
    /// The element's id for each one that stands by a row, so that the list at the top can link there.
    beside_rows: FxHashMap<*const Finding, String>,
    files: Vec<Arc<Source>>,
    file_numbers: FxHashMap<PathKey, usize>,
    /// For files that all have one name, and that only their folders tell apart.
    pub names_folders: bool,
}

impl<'a> Page<'a> {
    pub fn new(findings: &'a [Finding]) -> Self {
        let mut waiting = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
        for finding in findings {
            let Place { file, span } = &finding.place;
            // An empty span at the start means the whole file.
            if span.end > 0 {
                let of_file = waiting.entry(&file.key).or_default();
                of_file.entry(span.start).or_default().push(finding);
            }
        }
        Self {
            findings,
            waiting,
            beside_rows: FxHashMap::default(),
            files: Vec::new(),
            file_numbers: FxHashMap::default(),
            names_folders: false,
        }
    }

    /// "COMBAT.INI:12".
    pub fn position(&self, place: &Place) -> String {
        let path = &place.file.path;
        let name = format!("{}:{}", file_name(path), line(place));
        match path.parent() {
            Some(folder) if self.names_folders => format!("{}/{name}", file_name(folder)),
            _ => name,
        }
    }

    /// The value for a `data-at`, which an editor follows on a click.
    pub fn link(&mut self, place: &Place) -> String {
        let key = &place.file.key;
        if !self.file_numbers.contains_key(key) {
            self.file_numbers.insert(key.clone(), self.files.len());
            self.files.push(place.file.clone());
        }
        format!("{}:{}", self.file_numbers[key], line(place))
    }

    /// The findings within a place. Each is handed out once.
    pub fn take_findings(&mut self, Place { file, span }: &Place) -> Vec<&'a Finding> {
        let Some(waiting) = self.waiting.get_mut(&file.key) else {
            return Vec::new();
        };
        let within = waiting.range_mut(span.start..=span.end);
        within
            .flat_map(|(_, findings)| findings.drain(..))
            .collect()
    }

    /// A row of a table's whole width, unless there are no findings.
    pub fn findings_row(&mut self, findings: &[&Finding], columns: usize) -> Markup {
        html! { @if !findings.is_empty() { tr.findings { td colspan=(columns) {
            @for finding in findings { (self.beside_row(finding)) }
        } } } }
    }

    fn beside_row(&mut self, finding: &Finding) -> Markup {
        let id = format!("finding-{}", self.beside_rows.len());
        self.beside_rows.insert(finding, id.clone());
        html! {
            p.finding.(finding.severity.name()) id=(id) data-at=(self.link(&finding.place)) {
                (self.message(finding))
            }
        }
    }

    /// `file` is the one that the report is of, and `facts` a line about what loads.
    pub fn finish(mut self, file: &Path, facts: &str, body: Markup) -> Report {
        let title = title(file);
        let main = html! {
            h1 { (title) }
            p.facts { (facts) " " (self.tally()) }
            (self.all_findings())
            (body)
        };
        Report {
            title,
            main: main.into_string(),
            files: self.files,
        }
    }

    /// By rule, the worst first.
    fn all_findings(&mut self) -> Markup {
        let mut by_rule = BTreeMap::<_, Vec<_>>::new();
        for finding in self.findings {
            let key = (Reverse(finding.severity), finding.rule.name);
            by_rule.entry(key).or_default().push(finding);
        }
        html! { @if !by_rule.is_empty() { section #findings data-group="findings" {
            h2 { "Findings" }
            @for ((Reverse(severity), rule), findings) in by_rule {
                @if findings.len() <= FINDINGS_IN_FULL {
                    @for finding in findings { div data-item { (self.at_top(finding)) } }
                } @else {
                    details.many.(severity.name()) data-item {
                        summary {
                            b { (count(findings.len(), severity.name())) } " like this: "
                            (prose(&findings[0].message)) " " small { (rule) }
                        }
                        @for finding in findings { (self.at_top(finding)) }
                    }
                }
            }
        } } }
    }

    fn at_top(&mut self, finding: &Finding) -> Markup {
        html! { p.listed.(finding.severity.name()) data-at=(self.link(&finding.place)) {
            (self.message(finding))
            @if let Some(id) = self.beside_rows.get(&std::ptr::from_ref(finding)) {
                " " a href={ "#" (id) } data-no-filter { "Show" }
            }
        } }
    }

    fn message(&self, finding: &Finding) -> Markup {
        html! {
            b { (finding.severity.name()) } " " (prose(&finding.message)) " "
            small { (finding.rule.name) ", " (self.position(&finding.place)) }
        }
    }

    fn tally(&self) -> Markup {
        let mut totals = BTreeMap::<Severity, usize>::new();
        for finding in self.findings {
            *totals.entry(finding.severity).or_default() += 1;
        }
        let Some(worst) = totals.keys().last() else {
            return html! { "No findings." };
        };
        let worst_first = totals.iter().rev();
        let words = worst_first.map(|(severity, &total)| count(total, severity.name()));
        html! { b.(worst.name()) { (list(words)) "." } }
    }
}

/// "Harder Guards: INI Changes.txt".
fn title(file: &Path) -> String {
    let is_usual = |folder: &Path| USUAL_FOLDERS.iter().any(|usual| is_named(folder, usual));
    let mod_folder = file.ancestors().skip(1).find(|folder| !is_usual(folder));
    match mod_folder.and_then(Path::file_name) {
        Some(name) => format!("{}: {}", name.display(), file_name(file)),
        None => file_name(file).into(),
    }
}

fn line(place: &Place) -> usize {
    place.file.line_number(place.span.start) + 1
}

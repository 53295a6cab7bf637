//! SARIF 2.1.0.

use std::path::Path;

use serde_json::{Value, json};
use url::Url;

use super::location::Location;
use crate::cli::Console;
use crate::ide::{Finding, Rule, Severity};
use crate::project::rules;
use crate::text::Place;

/// The id of a finding's one related location.
const CAUSE: u32 = 1;

pub fn log(findings: &[Finding], console: &Console) -> Value {
    let rule_list = rules().map(|rule| {
        json!({
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.why},
            "help": {"text": help(rule), "markdown": help(rule)},
            "defaultConfiguration": {"level": level(rule.severity)},
        })
    });
    let results = findings.iter().map(|finding| {
        let causes = finding
            .cause
            .iter()
            .map(|(place, label)| json!({"id": CAUSE, "physicalLocation": location(place, console), "message": message(label, None)}));
        json!({
            "ruleId": finding.rule.name,
            "ruleIndex": rules().position(|rule| rule == finding.rule),
            "level": level(finding.severity),
            "message": message(&finding.message, finding.cause.as_ref().map(|(_, label)| label.as_str())),
            "locations": [{"physicalLocation": location(&finding.place, console)}],
            "relatedLocations": causes.collect::<Value>(),
        })
    });
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "combat-ls", "version": env!("CARGO_PKG_VERSION"), "rules": rule_list.collect::<Value>()}},
            "columnKind": "unicodeCodePoints",
        }],
    });
    log["runs"][0]["results"] = results.collect();
    log
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Hint {
        "note"
    } else {
        severity.name()
    }
}

fn help(rule: &Rule) -> String {
    let fix = rule
        .fix
        .map(|fix| format!("\n\nFix: {fix}"))
        .unwrap_or_default();
    format!("{}\n\n{}{fix}", rule.summary, rule.why)
}

/// In SARIF, `{0}` is a placeholder and `[text](target)` a link. GitHub shows a cause only through such a link.
fn message(text: &str, cause: Option<&str>) -> Value {
    let without_links = |text: &str| {
        text.replace('\\', "\\\\")
            .replace('[', "\\[")
            .replace(']', "\\]")
    };
    let text = match cause {
        Some(label) => format!(
            "{} See: [{}]({CAUSE}).",
            without_links(text),
            without_links(label)
        ),
        None if text.contains("](") => without_links(text),
        None => text.into(),
    };
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

/// Relative if it lies below `root`.
fn uri(path: &Path, root: &Path) -> Option<String> {
    let (full, root) = (
        Url::from_file_path(path).ok()?,
        Url::from_directory_path(root).ok()?,
    );
    // A path may hold these, but in a strict URI they mean something else.
    let escape = |uri: &str| {
        uri.replace('[', "%5B")
            .replace(']', "%5D")
            .replace('|', "%7C")
            .replace('^', "%5E")
    };
    Some(match full.as_str().strip_prefix(root.as_str()) {
        Some(below) => escape(below).replace(':', "%3A"),
        None => escape(full.as_str()),
    })
}

fn location(place: &Place, console: &Console) -> Value {
    let Location {
        line,
        column,
        end_line,
        end_column,
        ..
    } = Location::new(place, console);
    let uri = uri(&place.file.path, &console.root).unwrap_or_default();
    json!({ "artifactLocation": {"uri": uri},
        "region": {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column},
    })
}

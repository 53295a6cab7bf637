//! SARIF 2.1.0.

use std::path::Path;

use serde_json::{Value, json};
use url::Url;

use super::Location;
use crate::cli::Console;
use crate::ide::{Finding, Severity};
use crate::text::Place;
use crate::workspace::rules;

pub fn log(findings: &[Finding], console: &Console) -> Value {
    let rule_list = rules().map(|rule| {
        json!({
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.why},
            "defaultConfiguration": {"level": level(rule.severity)},
        })
    });
    let results = findings.iter().map(|finding| {
        let causes = finding
            .cause
            .iter()
            .map(|(place, label)| json!({"physicalLocation": location(place, console), "message": message(label)}));
        json!({
            "ruleId": finding.rule.name,
            "ruleIndex": rules().position(|rule| rule == finding.rule),
            "level": level(finding.severity),
            "message": message(&finding.message),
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

/// In SARIF, `{0}` is a placeholder and `[text](target)` a link.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({"text": if text.contains("](") { text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") } else { text }})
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
    let uri = uri(&place.file.path, &console.folder).unwrap_or_default();
    json!({ "artifactLocation": {"uri": uri},
        "region": {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column},
    })
}

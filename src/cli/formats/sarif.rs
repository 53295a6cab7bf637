//! SARIF 2.1.0.

use std::path::Component;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

use super::Location;
use crate::cli::Console;
use crate::ide::{Finding, Severity};
use crate::text::Place;
use crate::workspace::rules;

/// All but what RFC 3986 leaves unreserved.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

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

fn location(place: &Place, console: &Console) -> Value {
    let Location {
        line,
        column,
        end_line,
        end_column,
        ..
    } = Location::new(place, console);
    let path = console.relative(&place.file.path);
    let segments = path.components().filter_map(|component| match component {
        Component::RootDir => None,
        Component::Prefix(drive) => Some(drive.as_os_str().to_string_lossy().replace('\\', "/")),
        _ => Some(percent_encode(component.as_os_str().as_encoded_bytes(), RESERVED).to_string()),
    });
    let uri = format!(
        "{}{}",
        if path.is_absolute() { "file:///" } else { "" },
        segments.collect::<Vec<_>>().join("/")
    );
    json!({
        "artifactLocation": {"uri": uri},
        "region": {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column},
    })
}

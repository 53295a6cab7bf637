//! The ways in which `check` prints findings.

mod full;
mod github;
mod location;
mod sarif;

use clap::ValueEnum;
use location::Location;
use serde::Serialize;

use super::Console;
use super::console::harmless_line;
use crate::ide::Finding;

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    /// With the lines concerned
    #[default]
    Full,
    /// One line a finding
    Concise,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl Format {
    pub fn is_for_people(self) -> bool {
        matches!(self, Self::Full | Self::Concise)
    }
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    #[serde(flatten)]
    location: Location,
    severity: &'a str,
    rule: &'a str,
    message: &'a str,
    cause: Option<JsonCause<'a>>,
}

#[derive(Serialize)]
struct JsonCause<'a> {
    #[serde(flatten)]
    location: Location,
    message: &'a str,
}

pub fn print(format: Format, findings: &[Finding], console: &mut Console) {
    let line: fn(&Finding, &Console) -> String = match format {
        Format::Full => full::snippet,
        Format::Concise => concise,
        Format::Github => github::annotation,
        Format::Json => return console.print(json(findings, console)),
        Format::Sarif => return console.print(format!("{:#}", sarif::log(findings, console))),
    };
    for finding in findings {
        let text = line(finding, console);
        if format == Format::Full {
            console.print_styled(text)
        } else {
            console.print(text)
        }
    }
}

fn concise(finding: &Finding, console: &Console) -> String {
    let Location { line, column, .. } = Location::new(&finding.place, console);
    let (path, severity) = (
        console.name(&finding.place.file.path),
        finding.severity.name(),
    );
    format!(
        "{path}:{line}:{column}: {severity}[{}]: {}",
        finding.rule.name,
        harmless_line(&finding.message)
    )
}

fn json(findings: &[Finding], console: &Console) -> String {
    let findings = findings.iter().map(|finding| JsonFinding {
        location: Location::new(&finding.place, console),
        severity: finding.severity.name(),
        rule: finding.rule.name,
        message: &finding.message,
        cause: finding.cause.as_ref().map(|(place, message)| JsonCause {
            location: Location::new(place, console),
            message,
        }),
    });
    serde_json::to_string_pretty(&findings.collect::<Vec<_>>())
        .expect("texts and numbers always serialize")
}

//! Workflow commands, which GitHub Actions shows on a pull request's lines.

use super::location::Location;
use crate::cli::Console;
use crate::cli::console::harmless_line;
use crate::ide::{Finding, Severity};

pub fn annotation(finding: &Finding, console: &Console) -> String {
    let Location {
        line,
        column,
        end_line,
        end_column,
        ..
    } = Location::new(&finding.place, console);
    let path = &finding.place.file.path;
    let path = path
        .strip_prefix(&console.root)
        .unwrap_or(path)
        .to_string_lossy();
    let level = if finding.severity == Severity::Hint {
        "notice"
    } else {
        finding.severity.name()
    };
    let file = property(&path.replace(std::path::MAIN_SEPARATOR, "/"));
    // GitHub takes columns only within one line.
    let columns = if line == end_line {
        format!(",col={column},endColumn={end_column}")
    } else {
        String::new()
    };
    format!(
        "::{level} file={file},line={line},endLine={end_line}{columns},title={}::{}",
        finding.rule.name,
        data(&finding.message)
    )
}

fn data(text: &str) -> String {
    let escaped = text
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A");
    // The log of a job is shown as in a terminal.
    harmless_line(&escaped)
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

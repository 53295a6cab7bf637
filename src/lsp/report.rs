//! The request `combat-ls/report`.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::lsp_types::TextDocumentIdentifier;

use super::session::{Session, path_of};
use crate::balance::Report;
use crate::db::Snapshot;
use crate::ide::Refusal;
use crate::lock;
use crate::project::{Unit, subject_of};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReportParams {
    text_document: TextDocumentIdentifier,
    /// The client keeps the page open. It gets the page in parts, and is told when it should ask again.
    #[serde(default)]
    live: bool,
}

impl Session {
    /// The page of `combat-ls report`, from the open buffers, and the URIs that its links count.
    pub fn report(&self, snapshot: &Snapshot, params: &ReportParams) -> Result<Value, Refusal> {
        let path = path_of(&params.text_document.uri).ok_or(Unit::NO_REPORT)?;
        if !params.live {
            let report = report_of(snapshot, &path)?;
            // `json!` would copy the page, which may be large.
            let html = Value::String(report.html());
            return Ok(Value::from_iter([
                ("html", html),
                ("files", self.uris_of(&report)),
            ]));
        }
        let (report, reads) = snapshot
            .record(|snapshot| snapshot.derive(&[&path], |snapshot| report_of(snapshot, &path)));
        *lock(&self.live_report) = Some(reads);
        // A change may have come while it was made.
        self.tell_if_report_is_outdated();
        let report = Result::as_ref(&report)?;
        Ok(json!({
            "title": report.title,
            "style": Report::STYLE,
            "script": Report::SCRIPT,
            "filterBar": Report::filter_bar().into_string(),
            "main": report.main,
            "files": self.uris_of(report),
        }))
    }

    fn uris_of(&self, report: &Report) -> Value {
        report
            .files
            .iter()
            .map(|file| json!(self.uri(file)))
            .collect()
    }
}

fn report_of(snapshot: &Snapshot, path: &Path) -> Result<Report, Refusal> {
    subject_of(snapshot, path)
        .ok_or(Unit::NO_REPORT)?
        .unit
        .report()
}

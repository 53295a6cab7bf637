//! One client, and the workspace that it changes.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{MessageType, Position, TextDocumentPositionParams, Url};

use super::abilities::Abilities;
use super::outbox::{Outbox, Outgoing};
use super::rounds::Rounds;
use crate::cancel::Cancel;
use crate::db::{Affected, Change, Reads, Snapshot, Workspace};
use crate::lock;
use crate::project::{self, Options, Subject};
use crate::text::{PathKey, normalize};
use crate::vfs::Files;

pub struct Session {
    pub client: Client,
    pub outbox: Outbox,
    pub workspace: Mutex<Workspace>,
    pub rounds: Rounds,
    /// Each open file's URI as the client spells it. Editors spell one in several ways.
    pub uris: DashMap<PathKey, Url, FxBuildHasher>,
    /// What the editor last sent as its settings.
    pub editor_settings: Mutex<serde_json::Map<String, serde_json::Value>>,
    pub abilities: OnceLock<Abilities>,
    /// What the report that the client shows was made from, until that changes.
    pub live_report: Mutex<Option<Arc<Reads>>>,
}

/// Nothing for a document that is no file, such as an old version in a diff view.
pub fn path_of(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() != "file" {
        return None;
    }
    Some(normalize(&uri.to_file_path().ok()?))
}

/// tower-lsp drops the future of a request that is cancelled.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Session {
    pub fn new(client: Client, files: Arc<dyn Files>, outbox: Outbox) -> Self {
        Self {
            client,
            outbox,
            workspace: Mutex::new(project::workspace_over(files, Options::default())),
            rounds: Rounds::default(),
            uris: DashMap::with_hasher_and_shard_amount(FxBuildHasher, 2),
            editor_settings: Mutex::default(),
            abilities: OnceLock::new(),
            live_report: Mutex::default(),
        }
    }

    pub fn abilities(&self) -> &Abilities {
        static NONE: LazyLock<Abilities> = LazyLock::new(Abilities::default);
        self.abilities.get().unwrap_or(&NONE)
    }

    pub fn apply(&self, changes: impl IntoIterator<Item = Change>) {
        let mut workspace = lock(&self.workspace);
        match workspace.apply(changes) {
            Affected::Nothing => {}
            Affected::Results(outdated) => self.rounds.want_another(outdated),
        }
        self.tell_if_report_is_outdated();
    }

    pub fn tell_if_report_is_outdated(&self) {
        let outdated = lock(&self.live_report).take_if(|reads| reads.has_stale_part());
        if outdated.is_some() {
            self.outbox.send(Outgoing::ReportOutdated);
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        lock(&self.workspace).snapshot()
    }

    /// Shows a warning to the user, and logs it.
    pub fn warn(&self, message: String) {
        log::warn!("{message}");
        self.outbox
            .send(Outgoing::Message(MessageType::WARNING, message));
    }

    /// Works off the loop, on the workspace as it is now, until the request is cancelled.
    pub async fn work<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Session, &Snapshot) -> T + Send + 'static,
    ) -> Result<T> {
        let (session, snapshot) = (self.clone(), self.snapshot());
        let cancel = Cancel::default();
        let _request = CancelOnDrop(cancel.clone());
        let worker = tokio::task::spawn_blocking(move || cancel.run(|| work(&session, &snapshot)));
        worker
            .await
            .ok()
            .flatten()
            .ok_or_else(Error::internal_error)
    }

    /// Answers about a file if it is one of ours, off the loop.
    pub async fn ask<T: Send + 'static>(
        self: &Arc<Self>,
        uri: &Url,
        answer: impl FnOnce(&Session, &Snapshot, &Subject) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(path) = path_of(uri) else {
            return Ok(None);
        };
        self.work(move |session, snapshot| {
            answer(session, snapshot, &project::subject_of(snapshot, &path)?)
        })
        .await
    }

    pub async fn ask_at<T: Send + 'static>(
        self: &Arc<Self>,
        at: TextDocumentPositionParams,
        answer: impl FnOnce(&Session, &Subject, Position) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let position = at.position;
        self.ask(&at.text_document.uri, move |session, _, subject| {
            answer(session, subject, position)
        })
        .await
    }
}

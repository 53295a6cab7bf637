//! Reads the surroundings and notices changes on disk, off the thread that handles keystrokes.
//! It polls, because not every client watches files, and because that works alike on every drive.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Progress;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::*;

use super::Session;

const SHORTEST_PAUSE: Duration = Duration::from_millis(300);

/// Each pause is at least this many times as long as the look before it took.
const REST_FACTOR: u32 = 50;
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

pub async fn watch(session: Arc<Session>) {
    let mut pause = SHORTEST_PAUSE;
    for round in 0u64.. {
        _ = timeout(pause, session.wake_watcher.notified()).await;
        let surroundings = &session.workspace.surroundings;
        let is_first_load = surroundings.wants_anything();
        let progress = (session.abilities().progress && surroundings.wants_content())
            .then(|| show_progress(session.client.clone(), round));
        let (started, worker) = (Instant::now(), session.clone());
        let look = move || {
            worker.workspace.surroundings.load(!is_first_load)
                | (!is_first_load && worker.workspace.sweep())
        };
        let has_changed = spawn_blocking(look).await.unwrap_or(false);
        if !is_first_load {
            pause = (started.elapsed() * REST_FACTOR).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        }
        if has_changed {
            session.workspace.forget();
        }
        session.loaded.notify_waiters();
        if has_changed {
            // In a task of its own, so that a panic there doesn't end the watching.
            let session = session.clone();
            _ = tokio::spawn(async move {
                session.publish(None).await;
                refresh(&session);
            })
            .await;
        }
        drop(progress);
    }
}

/// Has the client ask again for what it shows within the text.
/// Each request is spawned: awaited in a handler, its answer could never be read.
pub fn refresh(session: &Session) {
    let (abilities, client) = (session.abilities(), || session.client.clone());
    let (hints, lenses, tokens) = (client(), client(), client());
    abilities
        .refreshes_hints
        .then(|| tokio::spawn(async move { hints.inlay_hint_refresh().await }));
    abilities
        .refreshes_lenses
        .then(|| tokio::spawn(async move { lenses.code_lens_refresh().await }));
    abilities
        .refreshes_tokens
        .then(|| tokio::spawn(async move { tokens.semantic_tokens_refresh().await }));
}

/// Shows progress until the sender is dropped. The work doesn't wait for the client to agree.
fn show_progress(client: Client, round: u64) -> oneshot::Sender<()> {
    let (sender, done) = oneshot::channel();
    tokio::spawn(async move {
        let token = ProgressToken::String(format!("combat-ls/content/{round}"));
        if client
            .send_request::<WorkDoneProgressCreate>(WorkDoneProgressCreateParams {
                token: token.clone(),
            })
            .await
            .is_err()
        {
            return;
        }
        let report = |value| {
            client.send_notification::<Progress>(ProgressParams {
                token: token.clone(),
                value: ProgressParamsValue::WorkDone(value),
            })
        };
        report(WorkDoneProgress::Begin(WorkDoneProgressBegin {
            title: "Reading Gothic's content scripts".into(),
            ..Default::default()
        }))
        .await;
        _ = done.await;
        report(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
    });
    sender
}

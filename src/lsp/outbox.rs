//! What the server says unasked. Any thread puts it here, and the loop sends it in that order.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tokio::sync::Notify;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tower_lsp::lsp_types::notification::{Progress, PublishDiagnostics};
use tower_lsp::lsp_types::request::{
    CodeLensRefresh, InlayHintRefreshRequest, Request, SemanticTokensRefresh,
    WorkDoneProgressCreate,
};
use tower_lsp::lsp_types::*;

use super::Session;
use super::capabilities::Abilities;

/// A round of analysis that reads this many files shows its progress.
const LONG_READ: usize = 200;

pub enum Outgoing {
    Diagnostics(PublishDiagnosticsParams),
    Log(MessageType, String),
    Message(MessageType, String),
    /// Has the client ask again for what it shows within the text.
    Refresh,
    /// All findings of this round for the open files are out.
    OpenDone(u64),
    AllDone(u64),
}

#[derive(Clone)]
pub struct Outbox(UnboundedSender<Outgoing>);

impl Outbox {
    pub fn new() -> (Self, UnboundedReceiver<Outgoing>) {
        let (sender, receiver) = unbounded_channel();
        (Self(sender), receiver)
    }

    pub fn send(&self, message: Outgoing) {
        _ = self.0.send(message);
    }
}

/// The files that were read since the last round ended.
#[derive(Default)]
pub struct ReadCount {
    count: AtomicUsize,
    is_long: Notify,
}

impl ReadCount {
    pub fn add_one(&self) {
        if self.count.fetch_add(1, Ordering::Relaxed) == LONG_READ {
            self.is_long.notify_one();
        }
    }
}

impl Session {
    pub fn send_outgoing(
        self: &Arc<Self>,
        mut outgoing: UnboundedReceiver<Outgoing>,
        reads: Arc<ReadCount>,
    ) {
        let refreshers = [
            self.refresher::<InlayHintRefreshRequest>(|client| client.refreshes_hints),
            self.refresher::<CodeLensRefresh>(|client| client.refreshes_lenses),
            self.refresher::<SemanticTokensRefresh>(|client| client.refreshes_tokens),
        ];
        tokio::spawn(self.clone().show_long_reads(reads.clone()));
        let session = self.clone();
        tokio::spawn(async move {
            let Session { client, rounds, .. } = &*session;
            while let Some(message) = outgoing.recv().await {
                match message {
                    Outgoing::Diagnostics(params) => {
                        client.send_notification::<PublishDiagnostics>(params).await
                    }
                    Outgoing::Log(level, text) => client.log_message(level, text).await,
                    Outgoing::Message(level, text) => client.show_message(level, text).await,
                    Outgoing::Refresh => refreshers.iter().for_each(|wanted| wanted.notify_one()),
                    Outgoing::OpenDone(round) => _ = rounds.open_done.send_replace(round),
                    Outgoing::AllDone(round) => {
                        reads.count.store(0, Ordering::Relaxed);
                        rounds.all_done.send_modify(|done| *done = round.max(*done));
                    }
                }
            }
        });
    }

    /// Sends the request when notified, one at a time, so that a slow client gets no pile of them.
    fn refresher<R>(self: &Arc<Self>, is_supported: fn(&Abilities) -> bool) -> Arc<Notify>
    where
        R: Request<Params = (), Result = ()> + 'static,
    {
        let (session, wanted) = (self.clone(), Arc::new(Notify::new()));
        let notify = wanted.clone();
        tokio::spawn(async move {
            loop {
                wanted.notified().await;
                if is_supported(session.abilities()) {
                    _ = session.client.send_request::<R>(()).await;
                }
            }
        });
        notify
    }

    /// The work doesn't wait for the client to agree.
    async fn show_long_reads(self: Arc<Self>, reads: Arc<ReadCount>) {
        for number in 0.. {
            reads.is_long.notified().await;
            let token = ProgressToken::String(format!("combat-ls/reading/{number}"));
            let create = WorkDoneProgressCreateParams {
                token: token.clone(),
            };
            if !self.abilities().progress
                || self
                    .client
                    .send_request::<WorkDoneProgressCreate>(create)
                    .await
                    .is_err()
            {
                continue;
            }
            let report = |value| {
                let (token, value) = (token.clone(), ProgressParamsValue::WorkDone(value));
                self.client
                    .send_notification::<Progress>(ProgressParams { token, value })
            };
            let title = "Reading the mod's files".into();
            report(WorkDoneProgress::Begin(WorkDoneProgressBegin {
                title,
                ..Default::default()
            }))
            .await;
            self.rounds.wait_for(&self.rounds.all_done).await;
            report(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
        }
    }
}

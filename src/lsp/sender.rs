//! Sends what is in the outbox, on the loop.

use std::sync::Arc;

use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedReceiver;
use tower_lsp::jsonrpc;
use tower_lsp::lsp_types::notification::{Notification, Progress, PublishDiagnostics};
use tower_lsp::lsp_types::request::{
    CodeLensRefresh, InlayHintRefreshRequest, Request, SemanticTokensRefresh,
    WorkDoneProgressCreate,
};
use tower_lsp::lsp_types::*;
use tower_service::Service;

use super::abilities::Abilities;
use super::outbox::{Outgoing, ReadCount};
use super::session::Session;

enum ReportOutdated {}

impl Notification for ReportOutdated {
    type Params = Value;
    const METHOD: &str = "combat-ls/reportOutdated";
}

impl Session {
    pub fn send_outgoing(
        self: &Arc<Self>,
        mut outgoing: UnboundedReceiver<Outgoing>,
        reads: Arc<ReadCount>,
    ) {
        let refreshers = [
            self.refresher(InlayHintRefreshRequest::METHOD, |client| {
                client.refreshes_hints
            }),
            self.refresher(CodeLensRefresh::METHOD, |client| client.refreshes_lenses),
            self.refresher(SemanticTokensRefresh::METHOD, |client| {
                client.refreshes_tokens
            }),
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
                    Outgoing::ReportOutdated => {
                        client.send_notification::<ReportOutdated>(json!({})).await
                    }
                    Outgoing::OpenDone(round) => _ = rounds.open_done.send_replace(round),
                    Outgoing::AllDone(round) => {
                        reads.reset();
                        rounds.all_done.send_modify(|done| *done = round.max(*done));
                    }
                }
            }
        });
    }

    /// Sends the request when notified, one at a time, so that a slow client gets no pile of them.
    fn refresher(
        self: &Arc<Self>,
        method: &'static str,
        is_supported: fn(&Abilities) -> bool,
    ) -> Arc<Notify> {
        let (session, wanted) = (self.clone(), Arc::new(Notify::new()));
        let notify = wanted.clone();
        tokio::spawn(async move {
            for number in 0.. {
                wanted.notified().await;
                if is_supported(session.abilities()) {
                    // tower-lsp's own method would send `"params": null`, which JSON-RPC forbids.
                    let request = jsonrpc::Request::build(method).id(format!("{method}/{number}"));
                    _ = session.client.clone().call(request.finish()).await;
                }
            }
        });
        notify
    }

    /// The work doesn't wait for the client to agree.
    async fn show_long_reads(self: Arc<Self>, reads: Arc<ReadCount>) {
        for number in 0.. {
            reads.has_grown_long().await;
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

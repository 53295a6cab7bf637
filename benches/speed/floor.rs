//! The floor: tower-lsp with the server's own writer, and with handlers that do nothing but answer.

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer, LspService, Server};

use crate::inputs::Input;
use crate::peer::Peer;
use crate::{interleave, verdict};

pub const FLAG: &str = "--be-the-floor";

struct Floor(Client);

#[tower_lsp::async_trait]
impl LanguageServer for Floor {
    async fn initialize(&self, _: InitializeParams) -> Result<InitializeResult> {
        Ok(InitializeResult::default())
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.0
            .publish_diagnostics(
                params.text_document.uri,
                Vec::new(),
                Some(params.text_document.version),
            )
            .await;
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.0
            .publish_diagnostics(
                params.text_document.uri,
                Vec::new(),
                Some(params.text_document.version),
            )
            .await;
    }
}

pub fn keystroke() {
    let input = Input::combat(1, false);
    let mut peers = [false, true].map(|is_floor| Peer::start(&input, is_floor).0);
    let [ours, floor] = interleave(1000, &mut peers, Peer::keystroke).map(|time| time.median);
    println!("| Against the floor | µs | Floor, µs | Ratio | Target |\n|---|--:|--:|--:|--:|");
    println!(
        "| A keystroke in COMBAT.INI, to its findings | {ours:.0} | {floor:.0} | {} |",
        verdict(ours / floor, 10.0)
    );
}

pub fn serve() {
    let (service, socket) = LspService::new(Floor);
    let server = Server::new(tokio::io::stdin(), crate::output::Output, socket);
    tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap()
        .block_on(server.serve(service));
}

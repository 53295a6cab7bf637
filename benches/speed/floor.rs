//! The floor: tower-lsp with the server's own writer, and with handlers that do nothing but answer.

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer, LspService, Server};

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

    async fn hover(&self, _: HoverParams) -> Result<Option<Hover>> {
        Ok(None)
    }

    async fn goto_definition(
        &self,
        _: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        Ok(None)
    }
}

pub fn serve() {
    let (service, socket) = LspService::new(Floor);
    let server = Server::new(tokio::io::stdin(), crate::output::Output, socket);
    tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap()
        .block_on(server.serve(service));
}

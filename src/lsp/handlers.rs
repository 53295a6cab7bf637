//! One thin handler for each message.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use super::capabilities::Abilities;
use super::session::path_of;
use super::{Session, convert, watch};
use crate::ide::Refusal;
use crate::workspace::Unit;

/// Surroundings that are read this quickly come with the first diagnostics, so that nothing flickers.
const SURROUNDINGS_GRACE: Duration = Duration::from_millis(4);

/// LSP's code for a request that is understood but can't be done.
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

pub struct Handlers(pub Arc<Session>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReportParams {
    text_document: TextDocumentIdentifier,
}

fn refused(reason: Refusal) -> Error {
    Error {
        code: REQUEST_FAILED,
        message: reason.into(),
        data: None,
    }
}

impl Handlers {
    pub async fn panic(&self) -> Result<()> {
        panic!("asked to panic")
    }

    /// The page of `combat-ls report`, from the open buffers, and the URIs that its links count.
    pub async fn report(&self, params: ReportParams) -> Result<Value> {
        let subject = self
            .0
            .subject(&params.text_document.uri)
            .ok_or_else(|| Unit::NO_REPORT.to_owned());
        let report = subject
            .and_then(|subject| subject.unit.report())
            .map_err(refused)?;
        let files: Vec<_> = report.files.iter().map(|file| self.0.uri(file)).collect();
        Ok(json!({"html": report.html, "files": files}))
    }

    async fn look_at_disk(&self) {
        self.0.sweep();
        self.0.wake_watcher.notify_one();
        self.0.publish(None).await;
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Handlers {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let folder = params
            .workspace_folders
            .iter()
            .flatten()
            .map(|folder| &folder.uri)
            .chain(&params.root_uri)
            .find_map(path_of);
        self.0.start(Abilities::new(&params.capabilities), folder);
        self.0
            .configure(&params.initialization_options.unwrap_or_default())
            .await;
        tokio::spawn(watch::watch(self.0.clone()));
        let server_info = Some(ServerInfo {
            name: "combat-ls".into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        });
        Ok(InitializeResult {
            capabilities: self.0.abilities().offer(),
            server_info,
        })
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let (
            session,
            TextDocumentItem {
                uri, version, text, ..
            },
        ) = (&self.0, params.text_document);
        let Some(key) = session.open(uri.clone(), version, &text) else {
            return;
        };
        session.sweep();
        if session.subject(&uri).is_some() && session.workspace.surroundings.wants_anything() {
            let loaded = session.loaded.notified();
            session.wake_watcher.notify_one();
            _ = tokio::time::timeout(SURROUNDINGS_GRACE, loaded).await;
        }
        session.publish(Some(&key)).await;
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        if let Some(key) = self.0.edit(
            params.text_document.uri,
            params.text_document.version,
            params.content_changes,
        ) {
            self.0.publish(Some(&key)).await;
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.0.close(&params.text_document.uri);
        self.look_at_disk().await;
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.look_at_disk().await;
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.look_at_disk().await;
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        // Some clients send nothing, or other servers' settings; neither unsets what came at the start.
        let is_ours = |key: &String| {
            key == "combat-ls" || crate::workspace::EDITOR_KEYS.contains(&key.as_str())
        };
        if params
            .settings
            .as_object()
            .is_some_and(|settings| settings.keys().any(is_ours))
        {
            self.0.configure(&params.settings).await;
            self.look_at_disk().await;
            watch::refresh(&self.0);
        }
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        Ok(self.0.ask_at(
            &params.text_document_position_params,
            |analysis, file, offset| {
                let hover = analysis.hover(file, offset)?;
                let contents = HoverContents::Markup(convert::markup(
                    &hover.card,
                    self.0.abilities().markdown_hover,
                ));
                Some(Hover {
                    contents,
                    range: Some(self.0.range(file, hover.span)),
                })
            },
        ))
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        Ok(self.0.ask_at(
            &params.text_document_position_params,
            |analysis, file, offset| {
                let locations: Vec<_> = analysis
                    .definition(file, offset)
                    .iter()
                    .filter_map(|place| self.0.location(place))
                    .collect();
                (!locations.is_empty()).then_some(locations.into())
            },
        ))
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        Ok(self
            .0
            .ask_at(&params.text_document_position, |analysis, file, offset| {
                let found = analysis.references(file, offset).into_iter();
                let wanted = found
                    .filter(|found| params.context.include_declaration || !found.is_declaration);
                Some(
                    wanted
                        .filter_map(|found| self.0.location(&found.place))
                        .collect(),
                )
            }))
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        Ok(self.0.ask_at(
            &params.text_document_position_params,
            |analysis, file, offset| {
                let here = analysis
                    .references(file, offset)
                    .into_iter()
                    .filter(|found| found.place.file.key == file.key);
                let highlights = here.map(|found| DocumentHighlight {
                    range: self.0.range(file, found.place.span),
                    kind: Some(if found.is_declaration {
                        DocumentHighlightKind::WRITE
                    } else {
                        DocumentHighlightKind::READ
                    }),
                });
                Some(highlights.collect())
            },
        ))
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        Ok(self.0.completions(&params.text_document_position))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        Ok(self.0.code_actions(&params))
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        Ok(self.0.code_lenses(&params.text_document.uri))
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        Ok(self.0.folding_ranges(&params.text_document.uri))
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        Ok(Some(self.0.workspace_symbols(&params.query).await))
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        Ok(self.0.ask(&params.text_document.uri, |analysis, file| {
            let symbols = analysis.outline(file);
            Some(if self.0.abilities().symbol_trees {
                DocumentSymbolResponse::Nested(
                    symbols
                        .into_iter()
                        .map(|symbol| self.0.symbol_tree(file, symbol))
                        .collect(),
                )
            } else {
                DocumentSymbolResponse::Flat(self.0.symbol_list(file, symbols, |_, _| true))
            })
        }))
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        Ok(self.0.ask(&params.text_document.uri, |analysis, file| {
            let span = self.0.span(file, params.range);
            let hints = analysis
                .hints(file, span)
                .into_iter()
                .filter(|hint| span.touches(hint.offset))
                .map(|hint| InlayHint {
                    position: self.0.position(file, hint.offset),
                    label: hint.label.into(),
                    padding_left: Some(true),
                    kind: None,
                    text_edits: None,
                    tooltip: None,
                    padding_right: None,
                    data: None,
                });
            Some(hints.collect())
        }))
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        Ok(self.0.ask(&params.text_document.uri, |analysis, file| {
            Some(
                SemanticTokens {
                    result_id: None,
                    data: self.0.semantic_tokens(file, analysis.tokens(file)),
                }
                .into(),
            )
        }))
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        Ok(self.0.ask(&params.text_document.uri, |analysis, file| {
            let links = analysis.links(file).into_iter().map(|link| DocumentLink {
                range: self.0.range(file, link.span),
                target: Url::from_file_path(link.target).ok(),
                tooltip: None,
                data: None,
            });
            Some(links.collect())
        }))
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        Ok(self.0.ask_at(&params, |analysis, file, offset| {
            analysis
                .rename_target(file, offset)
                .map(|span| PrepareRenameResponse::Range(self.0.range(file, span)))
        }))
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        // The edits reach into files that aren't open, so they wait for the latest of those.
        self.0.workspace.surroundings.load(true);
        self.0.workspace.sweep();
        self.0.workspace.forget();
        let edits = self
            .0
            .ask_at(&params.text_document_position, |analysis, file, offset| {
                Some(analysis.rename(file, offset, &params.new_name))
            });
        self.0.publish(None).await;
        let edits = edits.transpose().map_err(refused)?;
        Ok(edits.map(|edits| self.0.workspace_edit(&edits)))
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        match self
            .0
            .ask(&params.text_document.uri, |analysis, file| {
                Some(analysis.format(file))
            })
            .transpose()
        {
            Ok(edits) => {
                Ok(edits.map(|edits| edits.iter().map(|edit| self.0.text_edit(edit)).collect()))
            }
            Err(reason) => {
                self.0
                    .client
                    .show_message(
                        MessageType::WARNING,
                        format!("Not formatted, because {reason}."),
                    )
                    .await;
                Ok(None)
            }
        }
    }
}

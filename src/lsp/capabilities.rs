//! What the client can do, and what the server offers.

use tower_lsp::lsp_types::*;

use super::convert::{TOKEN_MODIFIERS, TOKEN_TYPES};
use crate::text::Columns;

#[derive(Default)]
pub struct Abilities {
    pub columns: Columns,
    pub markdown_hover: bool,
    pub markdown_docs: bool,
    pub snippets: bool,
    pub symbol_trees: bool,
    pub versioned_edits: bool,
    pub progress: bool,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
    pub refreshes_tokens: bool,
}

impl Abilities {
    pub fn new(client: &ClientCapabilities) -> Self {
        let client = serde_json::to_value(client).unwrap_or_default();
        let has = |path| client.pointer(path).is_some_and(|flag| flag == true);
        let lists = |path, item| {
            client
                .pointer(path)
                .and_then(|list| list.as_array())
                .is_some_and(|list| list.iter().any(|own| own == item))
        };
        Self {
            columns: if lists("/general/positionEncodings", "utf-8") {
                Columns::Utf8
            } else {
                Columns::Utf16
            },
            markdown_hover: lists("/textDocument/hover/contentFormat", "markdown"),
            markdown_docs: lists(
                "/textDocument/completion/completionItem/documentationFormat",
                "markdown",
            ),
            snippets: has("/textDocument/completion/completionItem/snippetSupport"),
            symbol_trees: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
            progress: has("/window/workDoneProgress"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            refreshes_lenses: has("/workspace/codeLens/refreshSupport"),
            refreshes_tokens: has("/workspace/semanticTokens/refreshSupport"),
        }
    }

    pub fn offer(&self) -> ServerCapabilities {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(true.into()),
            ..Default::default()
        };
        let tokens = SemanticTokensOptions {
            legend: SemanticTokensLegend {
                token_types: TOKEN_TYPES.into(),
                token_modifiers: TOKEN_MODIFIERS.into(),
            },
            full: Some(SemanticTokensFullOptions::Bool(true)),
            ..Default::default()
        };
        let completion = CompletionOptions {
            trigger_characters: Some(vec!["=".into(), "[".into()]),
            ..Default::default()
        };
        let actions = CodeActionOptions {
            code_action_kinds: Some(vec![CodeActionKind::QUICKFIX]),
            ..Default::default()
        };
        let work_done_progress_options = Default::default();
        ServerCapabilities {
            position_encoding: Some(if self.columns == Columns::Utf8 {
                PositionEncodingKind::UTF8
            } else {
                PositionEncodingKind::UTF16
            }),
            text_document_sync: Some(sync.into()),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            document_highlight_provider: Some(OneOf::Left(true)),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            document_formatting_provider: Some(OneOf::Left(true)),
            inlay_hint_provider: Some(OneOf::Left(true)),
            folding_range_provider: Some(true.into()),
            completion_provider: Some(completion),
            code_action_provider: Some(actions.into()),
            code_lens_provider: Some(CodeLensOptions {
                resolve_provider: None,
            }),
            rename_provider: Some(OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options,
            })),
            document_link_provider: Some(DocumentLinkOptions {
                resolve_provider: None,
                work_done_progress_options: Default::default(),
            }),
            semantic_tokens_provider: Some(tokens.into()),
            ..Default::default()
        }
    }
}

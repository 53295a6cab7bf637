//! One thin handler for each message. A notification becomes a change, and never waits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use super::abilities::Abilities;
use super::actions::ActionData;
use super::configuration::our_part;
use super::report::ReportParams;
use super::requests::LensData;
use super::session::{Session, path_of};
use super::{capabilities, convert, watching};
use crate::db::{self, Change, Snapshot};
use crate::ide::Refusal;
use crate::project::{self, Subject};
use crate::text::{PathKey, file_name};
use crate::{edit, lock};

/// LSP's code for a request that is understood but can't be done.
const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

pub struct Handlers(pub Arc<Session>);

fn refused(reason: Refusal) -> Error {
    log::info!("Refused: {reason}");
    Error {
        code: REQUEST_FAILED,
        message: reason.into(),
        data: None,
    }
}

fn paths_of(folders: &[WorkspaceFolder]) -> Vec<PathBuf> {
    folders
        .iter()
        .filter_map(|folder| path_of(&folder.uri))
        .collect()
}

fn warn_of_lost_letters(session: &Session, snapshot: &Snapshot, path: &Path) {
    if project::unit_id_of(snapshot, path).is_some()
        && let Some(Ok(file)) = snapshot.buffer(path)
        && let Some(reason) = edit::misreading(snapshot, &file)
    {
        session.warn(format!("{} {reason}.", file_name(path)));
    }
}

impl Handlers {
    /// So that the guard can be tested.
    #[cfg(debug_assertions)]
    pub async fn panic(&self) -> Result<()> {
        panic!("asked to panic")
    }

    /// Answers once the findings for all earlier messages have been published.
    pub async fn settled(&self) -> Result<()> {
        self.0.rounds.wait_for(&self.0.rounds.all_done).await;
        Ok(())
    }

    pub async fn report(&self, params: ReportParams) -> Result<Value> {
        let report = self
            .0
            .work(move |session, snapshot| session.report(snapshot, &params));
        report.await?.map_err(refused)
    }

    fn open_folders(&self, folders: Vec<PathBuf>) {
        for folder in &folders {
            log::info!("Searching {}", folder.display());
        }
        self.0.apply([Change::Folders(folders)]);
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Handlers {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let session = &self.0;
        let editor = params
            .client_info
            .map(|client| client.name)
            .unwrap_or_default();
        _ = session
            .abilities
            .set(Abilities::new(params.capabilities, &editor));
        let mut folders = paths_of(&params.workspace_folders.unwrap_or_default());
        if folders.is_empty() {
            folders.extend(params.root_uri.as_ref().and_then(path_of));
        }
        self.open_folders(folders);
        if let Some(options) = params.initialization_options
            && let Some(values) = our_part(&options).or(options.as_object())
        {
            session.configure(values);
        }
        let version = env!("CARGO_PKG_VERSION");
        log::info!("combat-ls {version} has started, for the editor {editor:?}");
        Ok(InitializeResult {
            capabilities: capabilities::offer(session.abilities()),
            server_info: Some(ServerInfo {
                name: "combat-ls".into(),
                version: Some(version.into()),
            }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        watching::ask_client_to_watch(&self.0);
        self.0.pull_settings();
    }

    async fn shutdown(&self) -> Result<()> {
        self.0.rounds.wait_for(&self.0.rounds.open_done).await;
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem {
            uri, version, text, ..
        } = params.text_document;
        let Some(path) = path_of(&uri) else { return };
        let may_be_misread =
            !self.0.abilities().rereads_files && text.contains(char::REPLACEMENT_CHARACTER);
        self.0.uris.insert(PathKey::new(&path), uri);
        self.0.apply([Change::Open {
            path: path.clone(),
            version,
            text,
        }]);
        if may_be_misread {
            let warn = move |session: &Session, snapshot: &Snapshot| {
                warn_of_lost_letters(session, snapshot, &path)
            };
            _ = self.0.work(warn).await;
        }
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let Some(path) = path_of(&params.text_document.uri) else {
            return;
        };
        let edits = params
            .content_changes
            .into_iter()
            .map(|change| db::TextEdit {
                range: change
                    .range
                    .map(|range| (convert::position(range.start), convert::position(range.end))),
                text: change.text,
            });
        self.0.apply([Change::Edit {
            path,
            version: params.text_document.version,
            edits: edits.collect(),
            columns: self.0.abilities().columns,
        }]);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        let Some(path) = path_of(&params.text_document.uri) else {
            return;
        };
        self.0.uris.remove(&PathKey::new(&path));
        self.0.apply([Change::Close(path)]);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.0
            .apply(path_of(&params.text_document.uri).map(Change::Disk));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        let paths = params
            .changes
            .iter()
            .filter_map(|change| path_of(&change.uri));
        self.0.apply(paths.map(Change::Disk));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let removed = paths_of(&params.event.removed);
        let mut folders = lock(&self.0.workspace).folders().to_vec();
        folders.retain(|folder| !removed.contains(folder));
        folders.extend(paths_of(&params.event.added));
        self.open_folders(folders);
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        match our_part(&params.settings) {
            Some(values) => self.0.configure(values),
            None => self.0.pull_settings(),
        }
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.0
            .ask_at(params.text_document_position_params, Session::hover)
            .await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.0
            .ask_at(params.text_document_position_params, Session::definition)
            .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let with_declaration = params.context.include_declaration;
        self.0
            .ask_at(
                params.text_document_position,
                move |session, subject, at| session.references(subject, at, with_declaration),
            )
            .await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        self.0
            .ask_at(params.text_document_position_params, Session::highlights)
            .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let trigger = params.context.and_then(|context| context.trigger_character);
        let is_after_space = trigger.as_deref() == Some(" ");
        let complete = move |session: &Session, subject: &Subject, at| {
            if is_after_space && !session.follows_list_opener(subject, at) {
                return None;
            }
            session.completions(subject, at)
        };
        self.0.ask_at(params.text_document_position, complete).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let uri = params.text_document.uri.clone();
        self.0
            .ask(&uri, move |session, snapshot, subject| {
                Some(session.code_actions(snapshot, subject, &params))
            })
            .await
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        // A quick fix comes with its edit.
        let Some(data) = action.data.clone() else {
            return Ok(action);
        };
        let data: ActionData = serde_json::from_value(data)
            .map_err(|_| Error::invalid_params("This action is none of ours."))?;
        let uri = data.uri.clone();
        let resolved = self.0.ask(&uri, move |session, snapshot, subject| {
            session.resolved_action(snapshot, subject, &action.title, &data)
        });
        resolved.await?.ok_or_else(Error::content_modified)
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        match self.0.execute(params).await {
            Some(()) => Ok(None),
            None => Err(Error::invalid_params("There is no such command.")),
        }
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        self.0
            .ask(&params.text_document.uri, |session, _, subject| {
                session.code_lenses(subject)
            })
            .await
    }

    async fn code_lens_resolve(&self, lens: CodeLens) -> Result<CodeLens> {
        let data: LensData = serde_json::from_value(lens.data.clone().unwrap_or_default())
            .map_err(|_| Error::invalid_params("This lens is none of ours."))?;
        let (uri, range) = (data.uri.clone(), lens.range);
        let command = self.0.ask(&uri, move |session, _, subject| {
            session.lens_command(subject, &data, range)
        });
        let command = command.await?.ok_or_else(Error::content_modified)?;
        Ok(CodeLens {
            command: Some(command),
            ..lens
        })
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.0
            .ask(&params.text_document.uri, |session, _, subject| {
                session.folding_ranges(subject)
            })
            .await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        self.0
            .work(move |session, snapshot| Some(session.workspace_symbols(snapshot, &params.query)))
            .await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        self.0
            .ask(&params.text_document.uri, |session, _, subject| {
                session.outline(subject)
            })
            .await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let range = params.range;
        self.0
            .ask(&params.text_document.uri, move |session, _, subject| {
                session.inlay_hints(subject, range)
            })
            .await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        self.0
            .ask(&params.text_document.uri, |session, _, subject| {
                session.tokens(subject)
            })
            .await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.0
            .ask(&params.text_document.uri, |session, _, subject| {
                session.links(subject)
            })
            .await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.0
            .ask_at(
                params.text_document_position_params,
                Session::signature_help,
            )
            .await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.0.ask_at(params, Session::rename_target).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let Some(path) = path_of(&params.text_document_position.text_document.uri) else {
            return Ok(None);
        };
        let edit = self.0.work(move |session, snapshot| {
            // It must reach every use, so it doesn't rely on having been told of each change on disk.
            let snapshot = snapshot.read_anew();
            let subject = project::subject_of(&snapshot, &path);
            Some(session.rename(&snapshot, &subject?, &params))
        });
        edit.await?.transpose().map_err(refused)
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.0
            .ask(
                &params.text_document.uri,
                move |session, snapshot, subject| {
                    session.formatting(snapshot, subject, &params.options)
                },
            )
            .await
    }
}

//! What the client can do.

use tower_lsp::lsp_types::*;

use crate::edit::Editor;
use crate::text::Columns;

#[derive(Default)]
pub struct Abilities {
    pub editor: Editor,
    pub columns: Columns,
    pub markdown_hover: bool,
    pub markdown_docs: bool,
    pub snippets: bool,
    /// Whether it has the command [`SUGGEST_COMMAND`], which no capability announces.
    pub suggests_again: bool,
    /// Whether our extension opens a misread file again by itself, and says so if it may not.
    pub rereads_files: bool,
    pub symbol_trees: bool,
    pub versioned_edits: bool,
    pub action_literals: bool,
    /// Whether it asks for an action's edit when the user picks it.
    pub resolves_edits: bool,
    pub watches_files: bool,
    pub fades_text: bool,
    pub related_information: bool,
    pub gives_settings: bool,
    pub progress: bool,
    pub refreshes_hints: bool,
    pub refreshes_lenses: bool,
    pub refreshes_tokens: bool,
}

/// A client leaves out the lists that it has nothing in.
fn lists<T: PartialEq>(list: Option<Vec<T>>, item: T) -> bool {
    list.is_some_and(|list| list.contains(&item))
}

/// VS Code's own command that opens the list of completions.
pub const SUGGEST_COMMAND: &str = "editor.action.triggerSuggest";

/// Or one of the editors that are built from it.
fn is_vs_code(editor_name: &str) -> bool {
    let names = [
        "Visual Studio Code",
        "Code - OSS",
        "VSCodium",
        "code-server",
        "OpenVSCode",
        "Cursor",
    ];
    names.iter().any(|name| editor_name.starts_with(name))
}

impl Abilities {
    pub fn new(client: ClientCapabilities, editor_name: &str) -> Self {
        let document = client.text_document.unwrap_or_default();
        let workspace = client.workspace.unwrap_or_default();
        let completion = document
            .completion
            .unwrap_or_default()
            .completion_item
            .unwrap_or_default();
        let diagnostics = document.publish_diagnostics.unwrap_or_default();
        let symbols = document.document_symbol.unwrap_or_default();
        let edits = workspace.workspace_edit.unwrap_or_default();
        // Neovim announces only the first, though a new file can be sent in no other form.
        let makes_files = lists(edits.resource_operations, ResourceOperationKind::Create);
        let versioned_edits = makes_files || edits.document_changes == Some(true);
        let encodings = client.general.unwrap_or_default().position_encodings;
        let actions = document.code_action.unwrap_or_default();
        let resolved = actions.resolve_support.map(|support| support.properties);
        let watching = workspace.did_change_watched_files.unwrap_or_default();
        Self {
            editor: Editor {
                makes_files,
                is_helix: editor_name.eq_ignore_ascii_case("helix"),
            },
            columns: if lists(encodings, PositionEncodingKind::UTF8) {
                Columns::Utf8
            } else {
                Columns::Utf16
            },
            markdown_hover: lists(
                document.hover.unwrap_or_default().content_format,
                MarkupKind::Markdown,
            ),
            markdown_docs: lists(completion.documentation_format, MarkupKind::Markdown),
            snippets: completion.snippet_support == Some(true),
            suggests_again: is_vs_code(editor_name),
            rereads_files: is_vs_code(editor_name),
            symbol_trees: symbols.hierarchical_document_symbol_support == Some(true),
            versioned_edits,
            action_literals: actions.code_action_literal_support.is_some(),
            resolves_edits: actions.code_action_literal_support.is_some()
                && actions.data_support == Some(true)
                && lists(resolved, "edit".into()),
            watches_files: watching.dynamic_registration == Some(true),
            fades_text: lists(
                diagnostics.tag_support.map(|tags| tags.value_set),
                DiagnosticTag::UNNECESSARY,
            ),
            related_information: diagnostics.related_information == Some(true),
            gives_settings: workspace.configuration == Some(true),
            progress: client.window.unwrap_or_default().work_done_progress == Some(true),
            refreshes_hints: workspace.inlay_hint.unwrap_or_default().refresh_support == Some(true),
            refreshes_lenses: workspace
                .code_lens
                .and_then(|lenses| lenses.refresh_support)
                == Some(true),
            refreshes_tokens: workspace
                .semantic_tokens
                .and_then(|tokens| tokens.refresh_support)
                == Some(true),
        }
    }
}

//! The answers that only read: each asks the analysis of a file, and converts what it says.

use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp::lsp_types::*;

use super::capabilities::LIST_OPENERS;
use super::convert;
use super::session::Session;
use crate::cancel::stop_if_cancelled;
use crate::db::Snapshot;
use crate::ide::{Kind, Query};
use crate::project::{self, Subject};

/// The editor plugins carry this out, with a URI, a position and the locations to list.
const SHOW_REFERENCES: &str = "combat-ls.showReferences";

/// What finds a code lens again, when the client comes to show it.
#[derive(Serialize, Deserialize)]
pub struct LensData {
    pub uri: Url,
    index: usize,
}

impl Session {
    pub fn hover(&self, subject: &Subject, at: Position) -> Option<Hover> {
        let (analysis, file) = subject.analysis()?;
        let hover = analysis.hover(file, self.offset(file, at))?;
        Some(Hover {
            contents: HoverContents::Markup(convert::markup(
                &hover.card,
                self.abilities().markdown_hover,
            )),
            range: Some(self.range(file, hover.span)),
        })
    }

    pub fn definition(&self, subject: &Subject, at: Position) -> Option<GotoDefinitionResponse> {
        let (analysis, file) = subject.analysis()?;
        let places = analysis.definition(file, self.offset(file, at));
        let locations: Vec<_> = places
            .iter()
            .filter_map(|place| self.location(place))
            .collect();
        (!locations.is_empty()).then_some(locations.into())
    }

    pub fn references(
        &self,
        subject: &Subject,
        at: Position,
        with_declaration: bool,
    ) -> Option<Vec<Location>> {
        let (analysis, file) = subject.analysis()?;
        let mut found = analysis.references(file, self.offset(file, at));
        found.retain(|found| with_declaration || !found.is_declaration);
        Some(
            found
                .iter()
                .filter_map(|found| self.location(&found.place))
                .collect(),
        )
    }

    pub fn highlights(&self, subject: &Subject, at: Position) -> Option<Vec<DocumentHighlight>> {
        let (analysis, file) = subject.analysis()?;
        let found = analysis.highlights(file, self.offset(file, at));
        let highlights = found.iter().map(|found| DocumentHighlight {
            range: self.range(file, found.place.span),
            kind: Some(if found.is_declaration {
                DocumentHighlightKind::WRITE
            } else {
                DocumentHighlightKind::READ
            }),
        });
        Some(highlights.collect())
    }

    pub fn follows_list_opener(&self, subject: &Subject, at: Position) -> bool {
        let (file, offset) = (&subject.file, self.offset(&subject.file, at));
        let line_so_far = &file.text()[file.line(offset).start..offset];
        line_so_far.trim_end().ends_with(LIST_OPENERS)
    }

    pub fn completions(&self, subject: &Subject, at: Position) -> Option<CompletionResponse> {
        let (analysis, file) = subject.analysis()?;
        let items = analysis.completions(file, self.offset(file, at));
        // Which of these match, and by what, depends on what has been typed.
        let is_incomplete = items
            .iter()
            .any(|item| item.filter.is_some() || item.kind == Kind::Label);
        let ranked = items.into_iter().enumerate();
        let items = ranked
            .map(|(rank, item)| self.completion_item(file, rank, item))
            .collect();
        Some(CompletionResponse::List(CompletionList {
            is_incomplete,
            items,
        }))
    }

    pub fn signature_help(&self, subject: &Subject, at: Position) -> Option<SignatureHelp> {
        let (analysis, file) = subject.analysis()?;
        let signature = analysis.signature(file, self.offset(file, at))?;
        Some(convert::signature_help(&signature))
    }

    pub fn rename_target(&self, subject: &Subject, at: Position) -> Option<PrepareRenameResponse> {
        let (analysis, file) = subject.analysis()?;
        let span = analysis.rename_target(file, self.offset(file, at))?;
        Some(PrepareRenameResponse::Range(self.range(file, span)))
    }

    pub fn formatting(
        &self,
        snapshot: &Snapshot,
        subject: &Subject,
        options: &FormattingOptions,
    ) -> Option<Vec<TextEdit>> {
        let (analysis, file) = subject.analysis()?;
        let indent = if options.insert_spaces {
            " ".repeat(options.tab_size.clamp(1, 16) as usize)
        } else {
            "\t".into()
        };
        let edits = analysis
            .format(file, &indent)
            .map_err(|reason| format!("Not formatted, because {reason}."));
        match edits.and_then(|edits| self.admitted(snapshot, subject, &edits)) {
            Ok(changes) => {
                let edits = changes.iter().flat_map(|change| &change.edits);
                Some(edits.map(|edit| self.text_edit(edit)).collect())
            }
            Err(refusal) => {
                self.warn(refusal);
                None
            }
        }
    }

    pub fn code_lenses(&self, subject: &Subject) -> Option<Vec<CodeLens>> {
        let (analysis, file) = subject.analysis()?;
        let uri = self.uri(file)?;
        let lenses = analysis
            .lenses(file)
            .into_iter()
            .enumerate()
            .map(|(index, lens)| CodeLens {
                range: self.range(file, lens.span),
                command: None,
                data: Some(json!(LensData {
                    uri: uri.clone(),
                    index
                })),
            });
        Some(lenses.collect())
    }

    /// Nothing if the text has changed so that the lens is no longer there.
    pub fn lens_command(
        &self,
        subject: &Subject,
        data: &LensData,
        range: Range,
    ) -> Option<Command> {
        let (analysis, file) = subject.analysis()?;
        let lens = analysis.lenses(file).into_iter().nth(data.index)?;
        if self.range(file, lens.span) != range {
            return None;
        }
        let locations: Vec<_> = (lens.places)()
            .iter()
            .filter_map(|place| self.location(place))
            .collect();
        let arguments = vec![json!(data.uri), json!(range.start), json!(locations)];
        Some(Command::new(
            lens.title,
            SHOW_REFERENCES.into(),
            Some(arguments),
        ))
    }

    pub fn folding_ranges(&self, subject: &Subject) -> Option<Vec<FoldingRange>> {
        let (analysis, file) = subject.analysis()?;
        let line = |offset| file.line_number(offset) as u32;
        let mut lines: Vec<_> = analysis
            .folds(file)
            .iter()
            .map(|span| (line(span.start), line(span.end)))
            .collect();
        lines.retain(|(start, end)| start < end);
        lines.sort_unstable();
        lines.dedup();
        let range = |(start_line, end_line)| FoldingRange {
            start_line,
            end_line,
            ..Default::default()
        };
        Some(lines.into_iter().map(range).collect())
    }

    pub fn outline(&self, subject: &Subject) -> Option<DocumentSymbolResponse> {
        let (analysis, file) = subject.analysis()?;
        let symbols = analysis.outline(file);
        if !self.abilities().symbol_trees {
            return Some(DocumentSymbolResponse::Flat(self.symbol_list(
                file,
                symbols,
                |_, _| true,
            )));
        }
        let trees = symbols
            .into_iter()
            .map(|symbol| self.symbol_tree(file, symbol));
        Some(DocumentSymbolResponse::Nested(trees.collect()))
    }

    pub fn inlay_hints(&self, subject: &Subject, range: Range) -> Option<Vec<InlayHint>> {
        let (analysis, file) = subject.analysis()?;
        let span = self.span(file, range);
        let mut hints = analysis.hints(file, span);
        hints.retain(|hint| span.touches(hint.offset));
        let hints = hints.into_iter().map(|hint| InlayHint {
            position: self.position(file, hint.offset),
            label: hint.label.into(),
            padding_left: Some(true),
            kind: None,
            text_edits: None,
            tooltip: None,
            padding_right: None,
            data: None,
        });
        Some(hints.collect())
    }

    pub fn tokens(&self, subject: &Subject) -> Option<SemanticTokensResult> {
        let (analysis, file) = subject.analysis()?;
        let data = self.semantic_tokens(file, analysis.tokens(file));
        Some(
            SemanticTokens {
                result_id: None,
                data,
            }
            .into(),
        )
    }

    pub fn links(&self, subject: &Subject) -> Option<Vec<DocumentLink>> {
        let (analysis, file) = subject.analysis()?;
        let links = analysis.links(file).into_iter().map(|link| DocumentLink {
            range: self.range(file, link.span),
            target: Url::from_file_path(link.target).ok(),
            tooltip: None,
            data: None,
        });
        Some(links.collect())
    }

    /// The symbols whose name or container has the query's letters in order, which clients then rank.
    pub fn workspace_symbols(&self, snapshot: &Snapshot, query: &str) -> Vec<SymbolInformation> {
        let query = Query::new(query);
        let has_query = |text: &str| query.rank(text).is_some();
        let mut symbols = Vec::new();
        project::visit_units(snapshot, |unit| {
            let Some(analysis) = unit.model.analysis() else {
                return;
            };
            for file in &unit.files {
                stop_if_cancelled();
                let keep = |name: &str, container: &str| has_query(name) || has_query(container);
                symbols.extend(self.symbol_list(file, analysis.outline(file), keep));
            }
            for (file, symbol) in analysis.search_symbols(&query) {
                symbols.extend(self.symbol_list(&file, vec![symbol], |_, _| true));
            }
        });
        symbols
    }
}

//! The requests that take more than one conversion to answer.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;
use tower_lsp::lsp_types::*;

use super::Session;
use super::session::Subject;
use crate::ide::rules::RULES as FILE_RULES;
use crate::ide::{Analysis, Finding, Fix, Kind, Safety, allow_comment};
use crate::text::Source;

/// The editor plugins carry this out, with a URI, a position and the locations to list.
const SHOW_REFERENCES: &str = "combat-ls.showReferences";

impl Session {
    pub fn ask_at<T>(
        &self,
        at: &TextDocumentPositionParams,
        ask: impl FnOnce(&dyn Analysis, &Arc<Source>, usize) -> Option<T>,
    ) -> Option<T> {
        self.ask(&at.text_document.uri, |analysis, file| {
            ask(analysis, file, self.offset(file, at.position))
        })
    }

    pub fn completions(&self, at: &TextDocumentPositionParams) -> Option<CompletionResponse> {
        self.ask_at(at, |analysis, file, offset| {
            let items = analysis.completions(file, offset);
            // Which of these match, and by what, depends on what has been typed.
            let is_incomplete = items
                .iter()
                .any(|item| item.filter.is_some() || item.kind == Kind::Label);
            let items = items
                .into_iter()
                .enumerate()
                .map(|(rank, item)| self.completion_item(file, rank, item))
                .collect();
            Some(CompletionResponse::List(CompletionList {
                is_incomplete,
                items,
            }))
        })
    }

    /// The fixes for the findings in a range and for their causes, then the comments that would allow them.
    pub fn code_actions(&self, params: &CodeActionParams) -> Option<CodeActionResponse> {
        let wants_fixes = |kinds: &Vec<CodeActionKind>| {
            kinds
                .iter()
                .any(|kind| matches!(kind.as_str(), "" | "quickfix"))
        };
        let Subject { unit, file } = self
            .subject(&params.text_document.uri)
            .filter(|_| params.context.only.as_ref().is_none_or(wants_fixes))?;
        let (span, findings) = (self.span(&file, params.range), unit.findings_in(&file.key));
        // A cursor anywhere on the line will do.
        let lines = file.line(span.start).cover(file.line(span.end));
        let here = findings.iter().filter(|finding| {
            finding.place.span.start <= lines.end && lines.start <= finding.place.span.end
        });
        let action = |finding: &Finding, fix: &Fix| CodeAction {
            title: fix.title.clone(),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![self.diagnostic(finding)]),
            edit: Some(self.workspace_edit(&fix.edits)),
            is_preferred: (fix.safety != Safety::Manual).then_some(true),
            ..Default::default()
        };
        let mut actions: Vec<_> = here
            .clone()
            .flat_map(|finding| finding.fixes.iter().map(|fix| action(finding, fix)))
            .collect();
        let causes: BTreeMap<_, _> = here
            .clone()
            .filter_map(|finding| Some((finding.cause.as_ref()?.0.order(), finding)))
            .collect();
        for root in findings.iter().filter(|root| {
            root.severity == crate::ide::Severity::Error && !lines.touches(root.place.span.start)
        }) {
            let effect = causes.get(&root.place.order());
            actions.extend(
                effect
                    .into_iter()
                    .flat_map(|effect| root.fixes.iter().map(|fix| action(effect, fix))),
            );
        }
        if let Some(analysis) = unit.model.analysis() {
            for fix in analysis.actions(&file, span.start) {
                actions.push(CodeAction {
                    title: fix.title,
                    kind: Some(CodeActionKind::REFACTOR),
                    edit: Some(self.workspace_edit(&fix.edits)),
                    ..Default::default()
                });
            }
        }
        if let Some(marker) = unit.model.analysis().and_then(Analysis::comment_marker) {
            actions.extend(
                here.filter(|finding| !FILE_RULES.contains(&finding.rule))
                    .map(|finding| action(finding, &allow_comment(finding, marker))),
            );
        }
        Some(
            actions
                .into_iter()
                .map(CodeActionOrCommand::CodeAction)
                .collect(),
        )
    }

    pub fn code_lenses(&self, uri: &Url) -> Option<Vec<CodeLens>> {
        self.ask(uri, |analysis, file| {
            let lenses = analysis.lenses(file).into_iter().map(|lens| {
                let range = self.range(file, lens.span);
                let locations = json!(
                    (lens.places)()
                        .iter()
                        .filter_map(|place| self.location(place))
                        .collect::<Vec<_>>()
                );
                let arguments = vec![json!(uri), json!(range.start), locations];
                CodeLens {
                    range,
                    command: Some(Command::new(
                        lens.title,
                        SHOW_REFERENCES.into(),
                        Some(arguments),
                    )),
                    data: None,
                }
            });
            Some(lenses.collect())
        })
    }

    pub fn folding_ranges(&self, uri: &Url) -> Option<Vec<FoldingRange>> {
        self.ask(uri, |analysis, file| {
            let lines = analysis.folds(file).into_iter().map(|span| {
                (
                    file.line_number(span.start) as u32,
                    file.line_number(span.end) as u32,
                )
            });
            let mut lines: Vec<_> = lines.filter(|(start, end)| start < end).collect();
            lines.sort_unstable();
            lines.dedup();
            Some(
                lines
                    .into_iter()
                    .map(|(start_line, end_line)| FoldingRange {
                        start_line,
                        end_line,
                        ..Default::default()
                    })
                    .collect(),
            )
        })
    }

    /// The symbols whose name and container have the query's letters in order, which clients then rank.
    pub async fn workspace_symbols(&self, query: &str) -> Vec<SymbolInformation> {
        let query = query.to_lowercase().replace(' ', "");
        let has_query = |text: &str| {
            let mut letters = text.chars().flat_map(char::to_lowercase);
            query
                .chars()
                .all(|wanted| letters.any(|letter| letter == wanted))
        };
        let mut symbols = Vec::new();
        for unit in self.active_units().await {
            let Some(analysis) = unit.model.analysis() else {
                continue;
            };
            for file in &unit.files {
                symbols.extend(self.symbol_list(
                    file,
                    analysis.outline(file),
                    |name, container| has_query(name) || has_query(container),
                ));
            }
        }
        symbols
    }
}

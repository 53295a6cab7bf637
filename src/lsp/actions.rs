//! Quick fixes, refactorings and renames: all that has the editor change files. Each passes the gate.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::lsp_types::*;

use super::session::Session;
use crate::db::Snapshot;
use crate::edit::{self, FileChange};
use crate::ide::rules::RULES as FILE_RULES;
use crate::ide::{Action, Finding, Fix, Refusal, Safety, Severity, allow_comment};
use crate::project::Subject;
use crate::text::{Edit, Span};

/// For a client that takes only commands as code actions. Its argument is the workspace edit.
const APPLY_EDIT: &str = "combat-ls.applyEdit";
/// Stands in for an edit that is refused, so that whoever picks it learns why. Its argument is the reason.
const SHOW_REFUSAL: &str = "combat-ls.showRefusal";
pub const COMMANDS: [&str; 2] = [APPLY_EDIT, SHOW_REFUSAL];

/// A fix, and the finding that it is offered for.
type Offer<'a> = (Option<&'a Finding>, Fix);

/// What finds a refactoring again, together with its title, when the user picks it.
#[derive(Serialize, Deserialize)]
pub struct ActionData {
    pub uri: Url,
    position: Position,
    version: Option<i32>,
}

fn version_of(snapshot: &Snapshot, subject: &Subject) -> Option<i32> {
    Some(snapshot.buffers().get(&subject.file.key)?.version)
}

impl Session {
    pub fn code_actions(
        &self,
        snapshot: &Snapshot,
        subject: &Subject,
        params: &CodeActionParams,
    ) -> CodeActionResponse {
        let is_wanted = |kind: CodeActionKind| match &params.context.only {
            Some(kinds) => kinds.contains(&kind) || kinds.contains(&CodeActionKind::EMPTY),
            None => true,
        };
        let span = self.span(&subject.file, params.range);
        let mut actions = Vec::new();
        if is_wanted(CodeActionKind::QUICKFIX) {
            for (finding, fix) in quick_fixes(subject, span) {
                let edit = self.workspace_edit(snapshot, subject, &fix.edits);
                actions.push(self.code_action(&fix.title, finding, fix.safety, edit));
            }
        }
        if let Some(analysis) = subject.unit.model.analysis()
            && is_wanted(CodeActionKind::REFACTOR)
        {
            for action in analysis.actions(&subject.file, span.start) {
                if !self.abilities().resolves_edits {
                    let edit = self.edit_of(snapshot, subject, &action);
                    actions.push(self.code_action(&action.title, None, Safety::Manual, edit));
                    continue;
                }
                let data = ActionData {
                    uri: params.text_document.uri.clone(),
                    position: params.range.start,
                    version: version_of(snapshot, subject),
                };
                actions.push(CodeActionOrCommand::CodeAction(CodeAction {
                    title: action.title,
                    kind: Some(CodeActionKind::REFACTOR),
                    data: Some(json!(data)),
                    ..Default::default()
                }));
            }
        }
        actions
    }

    /// With its edit, or the reason why there is none. Nothing if the text has changed since it was offered.
    pub fn resolved_action(
        &self,
        snapshot: &Snapshot,
        subject: &Subject,
        title: &str,
        data: &ActionData,
    ) -> Option<CodeAction> {
        if data.version != version_of(snapshot, subject) {
            return None;
        }
        let (analysis, file) = subject.analysis()?;
        let actions = analysis.actions(file, self.offset(file, data.position));
        let action = actions.iter().find(|action| action.title == title)?;
        let edit = self.edit_of(snapshot, subject, action);
        // Helix runs no command that comes only now.
        if let Err(reason) = &edit
            && self.abilities().editor.is_helix
        {
            self.warn(reason.clone());
        }
        match self.code_action(title, None, Safety::Manual, edit) {
            CodeActionOrCommand::CodeAction(action) => Some(action),
            CodeActionOrCommand::Command(_) => None,
        }
    }

    fn edit_of(
        &self,
        snapshot: &Snapshot,
        subject: &Subject,
        action: &Action,
    ) -> Result<WorkspaceEdit, Refusal> {
        self.workspace_edit(snapshot, subject, &action.edits()?)
    }

    fn code_action(
        &self,
        title: &str,
        finding: Option<&Finding>,
        safety: Safety,
        edit: Result<WorkspaceEdit, Refusal>,
    ) -> CodeActionOrCommand {
        let command =
            |name: &str, argument| Command::new(title.into(), name.into(), Some(vec![argument]));
        if !self.abilities().action_literals {
            return CodeActionOrCommand::Command(match edit {
                Ok(edit) => command(APPLY_EDIT, json!(edit)),
                Err(reason) => command(SHOW_REFUSAL, json!(reason)),
            });
        }
        let is_preferred = finding.is_some() && edit.is_ok() && safety != Safety::Manual;
        CodeActionOrCommand::CodeAction(CodeAction {
            title: title.into(),
            kind: Some(finding.map_or(CodeActionKind::REFACTOR, |_| CodeActionKind::QUICKFIX)),
            diagnostics: finding.map(|finding| vec![self.diagnostic(finding)]),
            is_preferred: is_preferred.then_some(true),
            command: edit
                .as_ref()
                .err()
                .map(|reason| command(SHOW_REFUSAL, json!(reason))),
            edit: edit.ok(),
            ..Default::default()
        })
    }

    /// Nothing for a command that isn't ours.
    pub async fn execute(&self, params: ExecuteCommandParams) -> Option<()> {
        match (
            params.command.as_str(),
            params.arguments.into_iter().next()?,
        ) {
            (APPLY_EDIT, edit) => {
                let (client, edit) = (self.client.clone(), serde_json::from_value(edit).ok()?);
                // A request to the client must outlive a cancel, or tower-lsp panics at its answer.
                _ = tokio::spawn(async move { client.apply_edit(edit).await }).await;
            }
            (SHOW_REFUSAL, Value::String(reason)) => self.warn(reason),
            _ => return None,
        }
        Some(())
    }

    pub fn rename(
        &self,
        snapshot: &Snapshot,
        subject: &Subject,
        params: &RenameParams,
    ) -> Result<WorkspaceEdit, Refusal> {
        let offset = self.offset(&subject.file, params.text_document_position.position);
        self.workspace_edit(
            snapshot,
            subject,
            &subject.rename(offset, &params.new_name)?,
        )
    }

    pub fn admitted(
        &self,
        snapshot: &Snapshot,
        subject: &Subject,
        edits: &[Edit],
    ) -> Result<Vec<FileChange>, Refusal> {
        edit::admit_for(snapshot, self.abilities().editor, &subject.file.key, edits)
    }

    fn workspace_edit(
        &self,
        snapshot: &Snapshot,
        subject: &Subject,
        edits: &[Edit],
    ) -> Result<WorkspaceEdit, Refusal> {
        let mut operations = Vec::new();
        let mut plain = std::collections::HashMap::new();
        for FileChange {
            file,
            edits,
            is_new,
        } in self.admitted(snapshot, subject, edits)?
        {
            let uri = self
                .uri(&file)
                .ok_or("A file's path can't be given to the editor.")?;
            let edits = edits.iter().map(|edit| self.text_edit(edit));
            if !self.abilities().versioned_edits {
                plain.insert(uri, edits.collect());
                continue;
            }
            if is_new {
                let create = CreateFile {
                    uri: uri.clone(),
                    options: None,
                    annotation_id: None,
                };
                // With the new files first, an editor changes all texts in one step.
                operations.insert(0, DocumentChangeOperation::Op(ResourceOp::Create(create)));
            }
            let version = snapshot
                .buffers()
                .get(&file.key)
                .map(|buffer| buffer.version);
            operations.push(DocumentChangeOperation::Edit(TextDocumentEdit {
                text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
                edits: edits.map(OneOf::Left).collect(),
            }));
        }
        if !self.abilities().versioned_edits {
            return Ok(WorkspaceEdit::new(plain));
        }
        Ok(WorkspaceEdit {
            document_changes: Some(DocumentChanges::Operations(operations)),
            ..Default::default()
        })
    }
}

/// The fixes for the findings in a range and for their causes, then the comments that would allow them.
fn quick_fixes(subject: &Subject, span: Span) -> Vec<Offer<'_>> {
    let Subject { unit, file, .. } = subject;
    let findings = subject.findings();
    // A cursor anywhere on the line will do.
    let lines = file.line(span.start).cover(file.line(span.end));
    let is_here = |finding: &&Finding| {
        finding.place.span.start <= lines.end && lines.start <= finding.place.span.end
    };
    let here: Vec<_> = findings.iter().filter(is_here).collect();

    let mut offers = Vec::new();
    let mut effects = BTreeMap::new();
    for &finding in &here {
        offers.extend(finding.fixes.iter().map(|fix| (Some(finding), fix.clone())));
        if let Some((cause, _)) = &finding.cause {
            effects.insert(cause.order(), finding);
        }
    }
    for root in findings {
        if root.severity == Severity::Error
            && !lines.touches(root.place.span.start)
            && let Some(&effect) = effects.get(&root.place.order())
        {
            offers.extend(root.fixes.iter().map(|fix| (Some(effect), fix.clone())));
        }
    }
    // Several findings of a selection may share one fix.
    let mut seen = BTreeSet::new();
    offers.retain(|(_, fix)| {
        let places = fix.edits.iter().map(|edit| &edit.place);
        let places: Vec<_> = places.map(|it| (it.file.key.clone(), it.span)).collect();
        seen.insert((fix.title.clone(), places))
    });
    if let Some(marker) = unit
        .model
        .analysis()
        .and_then(|analysis| analysis.comment_marker())
    {
        for finding in here {
            if !FILE_RULES.contains(&finding.rule) {
                offers.push((Some(finding), allow_comment(finding, marker)));
            }
        }
    }
    offers
}

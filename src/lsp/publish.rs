//! Pushes the diagnostics that have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tower_lsp::lsp_types::{Diagnostic, Url};

use super::Session;
use crate::text::PathKey;
use crate::workspace::{Home, Unit};

#[derive(Default)]
pub struct Published {
    /// Each file whose diagnostics the client holds, if there are any.
    files: BTreeMap<PathKey, Shown>,
    /// A project's findings stay when its last file closes, as LSP asks. Those of a single file go.
    projects: BTreeSet<Home>,
}

struct Shown {
    uri: Url,
    diagnostics: Vec<Diagnostic>,
    /// What they were made from.
    unit: Arc<Unit>,
}

impl Session {
    /// `edited` is published whether or not it changed, and last, so that a client that waits for it has all.
    pub async fn publish(&self, edited: Option<&PathKey>) {
        let mut published = self.published.lock().await;
        let (mut old, mut updates) = (std::mem::take(&mut published.files), Vec::new());
        for (key, unit) in self.files_to_show(&mut published.projects) {
            let is_edited = Some(&key) == edited;
            let before = match old.remove(&key) {
                Some(before) if Arc::ptr_eq(&before.unit, &unit) && !is_edited => {
                    published.files.insert(key, before);
                    continue;
                }
                before => before,
            };
            let findings = unit.findings_in(&key);
            let document = self.documents.get(&key);
            let known = document
                .as_ref()
                .map(|document| &document.uri)
                .or(before.as_ref().map(|before| &before.uri));
            let Some(uri) = known
                .cloned()
                .or_else(|| self.uri(&findings.first()?.place.file))
            else {
                continue;
            };
            let diagnostics: Vec<_> = findings
                .iter()
                .map(|finding| self.diagnostic(finding))
                .collect();
            // Opened under another spelling than the one that it was published under.
            updates.extend(
                before
                    .as_ref()
                    .filter(|before| before.uri != uri)
                    .map(|before| (false, before.uri.clone(), Vec::new(), None)),
            );
            if is_edited
                || before.map_or(!diagnostics.is_empty(), |before| {
                    before.diagnostics != diagnostics
                })
            {
                updates.push((
                    is_edited,
                    uri.clone(),
                    diagnostics.clone(),
                    document.map(|document| document.version),
                ));
            }
            if !diagnostics.is_empty() {
                published.files.insert(
                    key,
                    Shown {
                        uri,
                        diagnostics,
                        unit,
                    },
                );
            }
        }
        for (key, before) in old {
            updates.push((
                Some(&key) == edited,
                before.uri,
                Vec::new(),
                self.documents.get(&key).map(|document| document.version),
            ));
        }
        updates.sort_by_key(|&(is_edited, ..)| is_edited);
        for (_, uri, diagnostics, version) in updates {
            self.client
                .publish_diagnostics(uri, diagnostics, version)
                .await;
        }
    }

    /// Our open files and all that have findings beside them, each with the unit that speaks for it.
    fn files_to_show(&self, projects: &mut BTreeSet<Home>) -> BTreeMap<PathKey, Arc<Unit>> {
        let (mut open, mut units) = (Vec::new(), Vec::new());
        for (key, document) in self.documents.entries() {
            let Some(home) = self.workspace.home(&document.path) else {
                continue;
            };
            let unit = self.workspace.unit(&home);
            match home {
                Home::Content(_) if unit.file(&key).is_none() => continue,
                Home::Content(_) => {}
                Home::Fight(_) => _ = projects.insert(home),
                _ => units.push(unit.clone()),
            }
            open.push((key, unit));
        }
        projects.retain(|home| self.workspace.exists(home.root()));
        units.extend(projects.iter().map(|home| self.workspace.unit(home)));
        let mut files = BTreeMap::new();
        for unit in units {
            let keys = unit
                .findings
                .chunk_by(|a, b| a.place.file.key == b.place.file.key)
                .map(|findings| findings[0].place.file.key.clone());
            files.extend(keys.map(|key| (key, unit.clone())));
        }
        files.extend(open);
        files
    }

    /// The units of the open documents and of the projects that were open, each once.
    pub async fn active_units(&self) -> Vec<Arc<Unit>> {
        let mut homes = self.published.lock().await.projects.clone();
        let open = self
            .documents
            .entries()
            .into_iter()
            .filter_map(|(_, document)| self.workspace.home(&document.path));
        homes.extend(open.map(|home| {
            if let Home::Content(list) = home {
                Home::Fight(list)
            } else {
                home
            }
        }));
        homes.iter().map(|home| self.workspace.unit(home)).collect()
    }
}

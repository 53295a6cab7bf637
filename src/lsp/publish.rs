//! What the client holds, so that only the diagnostics that have changed are sent.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use tower_lsp::lsp_types::{Diagnostic, PublishDiagnosticsParams, Url};

use super::outbox::Outgoing;
use super::session::Session;
use crate::db::{Buffer, Snapshot};
use crate::ide::Finding;
use crate::project::{
    Checked, ClosedUnits, OpenUnits, UnitFindings, UnitId, combined, findings_in, with_findings_in,
};
use crate::text::PathKey;

#[derive(Default)]
pub struct Published {
    units: Checked,
    /// The roots of the units that have an open file.
    open_roots: BTreeSet<PathKey>,
    /// For each file, the roots of the units that have findings in it.
    roots_by_file: BTreeMap<PathKey, BTreeSet<PathKey>>,
    documents: BTreeMap<PathKey, Document>,
    /// Each file whose diagnostics the client holds, if there are any.
    shown: BTreeMap<PathKey, (Url, Vec<Diagnostic>)>,
    /// The files whose findings may differ from what is shown.
    changed: BTreeSet<PathKey>,
}

/// An open file of ours, as it was last analysed.
struct Document {
    version: i32,
    buffer: Weak<Buffer>,
    /// Nothing if only its own findings are known so far.
    findings: Option<Weak<UnitFindings>>,
}

impl Published {
    /// The open files that were typed in since they were last published.
    pub fn edited<'a>(&self, snapshot: &'a Snapshot) -> Vec<&'a Arc<Buffer>> {
        let mut edited = Vec::new();
        for (key, document) in &self.documents {
            if let Some(buffer) = snapshot.buffers().get(key)
                && !document.buffer.ptr_eq(&Arc::downgrade(buffer))
            {
                edited.push(buffer);
            }
        }
        edited
    }

    pub fn findings_of(&self, root: &PathKey) -> Option<Arc<[Finding]>> {
        self.units.get(root).cloned()
    }

    /// Publishes an edited file ahead of the rest of the unit at `root`.
    pub fn show_one(
        &mut self,
        session: &Session,
        root: &PathKey,
        buffer: &Arc<Buffer>,
        findings: &[Finding],
    ) {
        let key = &buffer.source().key;
        let Some(before) = self.units.get(root) else {
            return;
        };
        let all = with_findings_in(before, key, findings);
        self.set_unit(root, Some(&all));
        let document = Document {
            version: buffer.version,
            buffer: Arc::downgrade(buffer),
            findings: None,
        };
        self.documents.insert(key.clone(), document);
        self.changed.remove(key);
        self.send(session, key, true);
    }

    /// An edited file that `show_one` hasn't had is published whether or not it changed, and last,
    /// so that a client that waits for it has all.
    pub fn show_open(&mut self, session: &Session, snapshot: &Snapshot, open: &OpenUnits) {
        self.log_new(&open.ids);
        self.open_roots = open.checked.keys().cloned().collect();
        for (root, findings) in &open.checked {
            self.set_unit(root, Some(findings));
        }
        let before = std::mem::take(&mut self.documents);
        let (mut edited, mut needs_refresh) = (Vec::new(), false);
        for (key, file) in &open.files {
            let buffer = &snapshot.buffers()[key];
            let document = Document {
                version: buffer.version,
                buffer: Arc::downgrade(buffer),
                findings: Some(Arc::downgrade(&file.findings)),
            };
            // After an edit the client asks again by itself. After any other change it must be told.
            if let Some(old) = before.get(key)
                && old.buffer.ptr_eq(&document.buffer)
            {
                let old_findings = old.findings.as_ref().map(Weak::as_ptr);
                needs_refresh |= old_findings.is_some_and(|old| old != Arc::as_ptr(&file.findings));
            } else if file.is_read {
                edited.push(key);
            }
            self.documents.insert(key.clone(), document);
        }
        for key in &edited {
            self.changed.remove(key);
        }
        self.send_changed(session);
        for key in edited {
            self.send(session, key, true);
        }
        if needs_refresh {
            session.outbox.send(Outgoing::Refresh);
        }
    }

    /// Also clears the findings of units that are gone, or were closed outside the editor's folders.
    pub fn show_closed(&mut self, session: &Session, closed: &ClosedUnits) {
        self.log_new(&closed.ids);
        let is_gone =
            |root: &&PathKey| !self.open_roots.contains(root) && !closed.checked.contains_key(root);
        let gone: Vec<_> = self.units.keys().filter(is_gone).cloned().collect();
        for root in &gone {
            self.set_unit(root, None);
        }
        for (root, findings) in &closed.checked {
            if !self.open_roots.contains(root) {
                self.set_unit(root, Some(findings));
            }
        }
        self.send_changed(session);
    }

    fn log_new(&self, ids: &[UnitId]) {
        for id in ids {
            if !self.units.contains_key(&PathKey::new(id.root())) {
                log::info!("Found {}", id.root().display());
            }
        }
    }

    fn set_unit(&mut self, root: &PathKey, findings: Option<&Arc<[Finding]>>) {
        let old = match findings {
            Some(new)
                if self
                    .units
                    .get(root)
                    .is_some_and(|old| Arc::ptr_eq(old, new)) =>
            {
                return;
            }
            Some(new) => self.units.insert(root.clone(), new.clone()),
            None => self.units.remove(root),
        };
        let old = by_file(old.as_deref().unwrap_or_default());
        let new = by_file(findings.map_or(&[], |findings| findings));
        for &file in old.keys().filter(|file| !new.contains_key(*file)) {
            if let Some(roots) = self.roots_by_file.get_mut(file) {
                roots.remove(root);
            }
            self.changed.insert(file.clone());
        }
        for (&file, now) in &new {
            if old.get(file).is_some_and(|before| look_alike(before, now)) {
                continue;
            }
            let roots = self.roots_by_file.entry(file.clone()).or_default();
            roots.insert(root.clone());
            self.changed.insert(file.clone());
        }
    }

    fn send_changed(&mut self, session: &Session) {
        for key in std::mem::take(&mut self.changed) {
            self.send(session, &key, false);
        }
    }

    fn send(&mut self, session: &Session, key: &PathKey, is_edited: bool) {
        if self.roots_by_file.get(key).is_some_and(BTreeSet::is_empty) {
            self.roots_by_file.remove(key);
        }
        let roots = self.roots_by_file.get(key).into_iter().flatten();
        let findings = combined(roots.flat_map(|root| findings_in(&self.units[root], key)));
        let diagnostics: Vec<_> = findings
            .iter()
            .map(|finding| session.diagnostic(finding))
            .collect();
        let (old_uri, old) = self.shown.remove(key).unzip();
        let open_uri = session.uris.get(key).map(|uri| uri.clone());
        let known_uri = open_uri.or_else(|| old_uri.clone());
        let Some(uri) = known_uri.or_else(|| session.uri(&findings.first()?.place.file)) else {
            return;
        };
        let publish = |uri, diagnostics, version| {
            session
                .outbox
                .send(Outgoing::Diagnostics(PublishDiagnosticsParams::new(
                    uri,
                    diagnostics,
                    version,
                )));
        };
        let respelt = old_uri.filter(|old_uri| *old_uri != uri);
        let is_news = is_edited || respelt.is_some() || old.unwrap_or_default() != diagnostics;
        if let Some(old_uri) = respelt {
            publish(old_uri, Vec::new(), None);
        }
        if is_news {
            let version = self.documents.get(key).map(|document| document.version);
            publish(uri.clone(), diagnostics.clone(), version);
        }
        if !diagnostics.is_empty() {
            self.shown.insert(key.clone(), (uri, diagnostics));
        }
    }
}

fn by_file(findings: &[Finding]) -> BTreeMap<&PathKey, &[Finding]> {
    let files = findings.chunk_by(|a, b| a.place.file.key == b.place.file.key);
    files
        .map(|findings| (&findings[0].place.file.key, findings))
        .collect()
}

fn look_alike(old: &[Finding], new: &[Finding]) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| old.looks_like(new))
}

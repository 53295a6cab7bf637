//! The open documents of one client, over the workspace.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use tokio::sync::{Mutex, Notify};
use tower_lsp::Client;
use tower_lsp::lsp_types::{MessageType, TextDocumentContentChangeEvent, Url};

use super::capabilities::Abilities;
use super::convert;
use super::publish::Published;
use crate::ide::Analysis;
use crate::text::{Document, PathKey, Source, normalize};
use crate::workspace::{Shared, Unit, Workspace};

pub struct Session {
    pub client: Client,
    pub workspace: Workspace,
    /// By path, since editors spell one URI in several ways.
    pub documents: Shared<PathKey, Arc<OpenDocument>>,
    pub published: Mutex<Published>,
    /// Has the watcher look now rather than at its next round.
    pub wake_watcher: Notify,
    /// The watcher has read all the surroundings that were wanted.
    pub loaded: Notify,
    start: OnceLock<(Abilities, PathBuf)>,
}

pub struct OpenDocument {
    /// As the client spells it.
    pub uri: Url,
    pub path: PathBuf,
    pub version: i32,
    rope: Document,
}

/// A file, and the unit that answers for it.
pub struct Subject {
    pub unit: Arc<Unit>,
    pub file: Arc<Source>,
}

/// Nothing for a document that is no file, such as an old version in a diff view.
pub fn path_of(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path()
        .ok()
        .filter(|_| uri.scheme() == "file")
        .map(|path| normalize(&path))
}

impl Session {
    pub fn new(client: Client) -> Self {
        let (documents, published, wake_watcher, loaded, start) = Default::default();
        Self {
            client,
            workspace: Workspace::for_editor(),
            documents,
            published,
            wake_watcher,
            loaded,
            start,
        }
    }

    /// `root` is what a relative path in the editor's settings starts from.
    pub fn start(&self, abilities: Abilities, root: Option<PathBuf>) {
        _ = self.start.set((
            abilities,
            root.or_else(|| std::env::current_dir().ok())
                .unwrap_or_default(),
        ));
    }

    pub fn abilities(&self) -> &Abilities {
        static NONE: LazyLock<Abilities> = LazyLock::new(Abilities::default);
        self.start.get().map_or(&NONE, |(abilities, _)| abilities)
    }

    pub async fn configure(&self, settings: &serde_json::Value) {
        for problem in self.workspace.configure(
            settings,
            self.start.get().map_or(Path::new(""), |(_, root)| root),
        ) {
            self.client
                .show_message(
                    MessageType::WARNING,
                    format!("In the editor's settings for combat-ls: {problem}"),
                )
                .await;
        }
    }

    pub fn open(&self, uri: Url, version: i32, text: &str) -> Option<PathKey> {
        Some(self.store(OpenDocument {
            path: path_of(&uri)?,
            uri,
            version,
            rope: Document::new(text),
        }))
    }

    /// Nothing for a document that isn't open.
    pub fn edit(
        &self,
        uri: Url,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) -> Option<PathKey> {
        let path = path_of(&uri)?;
        // Taken out, so that the rope has one owner and is edited in place.
        let old = self.documents.remove(&PathKey::new(&path))?;
        let (mut rope, uri) = (old.rope.clone(), old.uri.clone());
        drop(old);
        for change in changes {
            match change.range {
                Some(range) => rope.replace(
                    convert::position(range.start),
                    convert::position(range.end),
                    &change.text,
                    self.abilities().columns,
                ),
                None => rope = Document::new(&change.text),
            }
        }
        Some(self.store(OpenDocument {
            uri,
            path,
            version,
            rope,
        }))
    }

    fn store(&self, document: OpenDocument) -> PathKey {
        let file = Source::new(&document.path, document.rope.text());
        let key = file.key.clone();
        self.documents.insert(key.clone(), Arc::new(document));
        self.workspace.set_buffer(file);
        key
    }

    pub fn close(&self, uri: &Url) {
        if let Some(key) = path_of(uri).map(|path| PathKey::new(&path)) {
            self.documents.remove(&key);
            self.workspace.drop_buffer(&key);
        }
    }

    /// Takes in what has changed on disk, the surroundings aside.
    pub fn sweep(&self) {
        if self.workspace.sweep() {
            self.workspace.forget();
        }
    }

    /// A file that isn't open is answered from the disk.
    pub fn subject(&self, uri: &Url) -> Option<Subject> {
        let path = path_of(uri)?;
        let unit = self.workspace.unit(&self.workspace.home(&path)?);
        let file = unit
            .file(&PathKey::new(&path))
            .cloned()
            .or_else(|| self.workspace.text(&path).ok())?;
        Some(Subject { unit, file })
    }

    /// Asks the analysis of a file, if it is one of ours.
    pub fn ask<T>(
        &self,
        uri: &Url,
        ask: impl FnOnce(&dyn Analysis, &Arc<Source>) -> Option<T>,
    ) -> Option<T> {
        let Subject { unit, file } = self.subject(uri)?;
        ask(unit.model.analysis()?, &file)
    }
}

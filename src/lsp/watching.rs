//! How the server learns of changes on disk: from the system, and from the client too.

use std::sync::Arc;

use serde_json::json;
use tokio::sync::mpsc::UnboundedReceiver;
use tower_lsp::lsp_types::Registration;

use super::session::Session;
use crate::db::Change;
use crate::vfs::Signal;

const CHANGED_FILES: &str = "workspace/didChangeWatchedFiles";

pub async fn follow_disk(session: Arc<Session>, mut signals: UnboundedReceiver<Signal>) {
    let mut batch = Vec::new();
    while signals.recv_many(&mut batch, usize::MAX).await > 0 {
        session.apply(batch.drain(..).flat_map(Change::from_signal));
    }
}

/// On Windows, our own watcher may lose events in silence.
pub fn ask_client_to_watch(session: &Session) {
    if !session.abilities().watches_files {
        return;
    }
    let registration = Registration {
        id: CHANGED_FILES.into(),
        method: CHANGED_FILES.into(),
        // A narrower pattern would miss a folder that is moved, and a name in another letter case.
        register_options: Some(json!({"watchers": [{"globPattern": "**/*"}]})),
    };
    let client = session.client.clone();
    // Spawned, so that a client which never answers holds up nothing.
    tokio::spawn(async move { client.register_capability(vec![registration]).await });
}

//! The editor's settings, which come at the start, are pushed, or are pulled.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Map, Value};
use tower_lsp::lsp_types::ConfigurationItem;

use super::logger;
use super::session::Session;
use crate::db::{Change, Snapshot};
use crate::ide::words::quote;
use crate::lock;
use crate::project::{EDITOR_KEYS, Options, Settings, why_no_game_in};

const SECTION: &str = "combat-ls";
const GAME_DIR: &str = "game-dir";
const LOG_LEVEL: &str = "log-level";

/// Our settings within what a client pushed, if it pushed any. Some send nothing, or other servers' settings.
pub fn our_part(settings: &Value) -> Option<&Map<String, Value>> {
    if let Some(section) = settings.get(SECTION) {
        return section.as_object();
    }
    let is_ours = |key: &String| key == LOG_LEVEL || EDITOR_KEYS.contains(&key.as_str());
    settings
        .as_object()
        .filter(|settings| settings.keys().any(is_ours))
}

impl Session {
    pub fn configure(self: &Arc<Self>, values: &Map<String, Value>) {
        let old = std::mem::replace(&mut *lock(&self.editor_settings), values.clone());
        if old == *values {
            return;
        }
        let mut settings = values.clone();
        let level_problem = set_log_level(settings.remove(LOG_LEVEL)).err();
        log::info!("The editor's settings: {}", Value::from(values.clone()));
        // A relative path starts from the first folder.
        let first_folder = lock(&self.workspace).folders().first().cloned();
        let base = first_folder
            .or_else(|| std::env::current_dir().ok())
            .unwrap_or_default();
        let (editor, problems) = Settings::from_editor(&settings, &base);
        for problem in problems.into_iter().chain(level_problem) {
            self.warn_of_setting(&problem);
        }
        let game_dir = editor.game_dir.clone();
        self.apply([Change::Options(Arc::new(Options {
            editor,
            ..Options::default()
        }))]);
        if let Some(folder) = game_dir.filter(|_| old.get(GAME_DIR) != values.get(GAME_DIR)) {
            tokio::spawn(self.clone().check_game_folder(folder));
        }
    }

    async fn check_game_folder(self: Arc<Self>, folder: PathBuf) {
        let check = move |session: &Session, snapshot: &Snapshot| {
            if let Some(problem) = why_no_game_in(snapshot, &folder) {
                session.warn_of_setting(&problem);
            }
        };
        _ = self.work(check).await;
    }

    fn warn_of_setting(&self, problem: &str) {
        self.warn(format!("In the editor's settings for combat-ls: {problem}"));
    }

    /// Spawned, so that a client which never answers holds up nothing.
    pub fn pull_settings(self: &Arc<Self>) {
        if !self.abilities().gives_settings {
            return;
        }
        let session = self.clone();
        tokio::spawn(async move {
            let item = ConfigurationItem {
                scope_uri: None,
                section: Some(SECTION.into()),
            };
            let answer = session
                .client
                .configuration(vec![item])
                .await
                .unwrap_or_default();
            // A client without that section answers null, which doesn't unset what came at the start.
            if let Some(Value::Object(values)) = answer.first() {
                session.configure(values);
            }
        });
    }
}

fn set_log_level(value: Option<Value>) -> Result<(), String> {
    log::set_max_level(logger::DEFAULT_LEVEL);
    let name = match value {
        None | Some(Value::Null) => return Ok(()),
        Some(Value::String(name)) if name.is_empty() => return Ok(()),
        Some(Value::String(name)) => name,
        Some(other) => other.to_string(),
    };
    let unknown = |_| {
        format!(
            "There is no {LOG_LEVEL} {}. Use one of: off, error, warn, info, debug.",
            quote(&name)
        )
    };
    log::set_max_level(name.parse().map_err(unknown)?);
    Ok(())
}

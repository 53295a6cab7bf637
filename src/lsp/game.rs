//! The request `combat-ls/lacksGame`, after which an editor can offer to pick the game's folder.

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::TextDocumentIdentifier;

use super::handlers::Handlers;
use crate::project::{UnitId, settings_for};

impl Handlers {
    /// Whether the file's Gothic mod misses something that an installed game has, and names no game.
    pub async fn lacks_game(&self, file: TextDocumentIdentifier) -> Result<bool> {
        let answer = self.0.ask(&file.uri, |_, snapshot, subject| {
            let is_mod = matches!(subject.unit.id(), UnitId::Fight(_));
            let names_game = settings_for(snapshot, &subject.file.path)
                .game_dir
                .is_some();
            Some(is_mod && !names_game && subject.unit.model.project()?.lacks_game())
        });
        Ok(answer.await?.unwrap_or(false))
    }
}

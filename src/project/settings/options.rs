//! What stands below and above a `combat-ls.toml`.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::Settings;
use crate::gothic::schema::{Engine, Game};
use crate::vfs::Text;

/// What the editor or the command line asks for, whichever `combat-ls.toml` counts.
#[derive(Clone, Default)]
pub struct Options {
    /// A `combat-ls.toml` wins over these.
    pub editor: Settings,
    pub overrides: Overrides,
    /// Findings kept for a file, in place of the usual limit.
    pub findings_limit: Option<usize>,
}

/// These win over a `combat-ls.toml`.
#[derive(Clone, Default)]
pub struct Overrides {
    pub game_dir: Option<PathBuf>,
    pub game: Option<Game>,
    pub engine: Option<Engine>,
    pub encoding: Option<&'static Encoding>,
    pub against: Option<String>,
}

impl Options {
    pub fn with_file(&self, path: &Path, text: Text) -> Settings {
        self.overridden(self.editor.clone().overlaid_with(path, text))
    }

    pub fn without_file(&self) -> Settings {
        self.overridden(self.editor.clone())
    }

    fn overridden(&self, mut settings: Settings) -> Settings {
        let Overrides {
            game_dir,
            game,
            engine,
            encoding,
            against,
        } = self.overrides.clone();
        if let Some(encoding) = encoding {
            settings.set_encoding(encoding);
        }
        Settings {
            game_dir: game_dir.or(settings.game_dir),
            game: game.or(settings.game),
            engine: engine.unwrap_or(settings.engine),
            against: against.or(settings.against),
            ..settings
        }
    }
}

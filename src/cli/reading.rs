//! The options of every command that reads a mod.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;

use super::Console;
use crate::db::Workspace;
use crate::gothic::schema::{Engine, Game};
use crate::project::{self, Options, Overrides, encoding_named};

#[derive(Args, Default)]
#[command(next_help_heading = "In place of the settings in combat-ls.toml")]
pub struct Reading {
    /// Which Gothic the mod is for
    #[arg(long, ignore_case = true, value_parser = one_of(Game::ALL, Game::name))]
    game: Option<Game>,
    /// Which engine runs a Gothic mod
    #[arg(long, ignore_case = true, value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Option<Engine>,
    /// The folder in which the game is installed
    #[arg(long, value_name = "FOLDER")]
    game_dir: Option<PathBuf>,
    /// How the files are saved, such as windows-1250, windows-1251 or utf-8 [default: windows-1252]
    #[arg(long, value_name = "NAME", value_parser = encoding_named)]
    encoding: Option<&'static Encoding>,
}

impl Reading {
    pub fn options(&self, console: &Console) -> Options {
        let game_dir = self
            .game_dir
            .as_ref()
            .map(|folder| console.absolute(folder));
        let overrides = Overrides {
            game_dir,
            game: self.game,
            engine: self.engine,
            encoding: self.encoding,
            against: None,
        };
        Options {
            overrides,
            ..Options::default()
        }
    }

    pub fn workspace(&self, console: &Console) -> Workspace {
        kept_to_the_end(project::workspace_on_disk(self.options(console)))
    }

    /// With this name in place of the setting `against`, if there is one.
    pub fn workspace_against(&self, name: Option<&str>, console: &Console) -> Workspace {
        let mut options = self.options(console);
        options.overrides.against = name.map(Into::into);
        kept_to_the_end(project::workspace_on_disk(options))
    }

    /// If just one of `paths` is a game's folder, the others lie over that game unless they name their own.
    pub fn workspace_beside<'a>(
        &self,
        paths: impl Iterator<Item = &'a PathBuf>,
        console: &Console,
    ) -> Workspace {
        let snapshot = self.workspace(console).snapshot();
        let mut games = paths
            .map(|path| console.absolute(path))
            .filter(|path| project::is_game_folder(&snapshot, path));
        let mut options = self.options(console);
        if let (Some(game), None) = (games.next(), games.next()) {
            options.editor.game_dir = Some(game);
        }
        kept_to_the_end(project::workspace_on_disk(options))
    }
}

/// Takes one of `values` by its name.
pub fn one_of<T, const N: usize>(
    values: [T; N],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(values.map(name)).try_map(move |given| {
        let mut values = values.into_iter();
        values
            .find(|&value| name(value).eq_ignore_ascii_case(&given))
            .ok_or("no such value")
    })
}

/// The program ends right after its command, and freeing a whole game first would take a tenth of its time.
fn kept_to_the_end(mut workspace: Workspace) -> Workspace {
    std::mem::forget(workspace.snapshot());
    workspace
}

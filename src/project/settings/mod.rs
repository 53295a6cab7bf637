//! `combat-ls.toml`, and the same keys from the editor.

mod file;
mod nearest;
mod options;

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

pub use self::nearest::{derive_under, settings_for};
pub use self::options::{Options, Overrides};
use crate::daedalus::is_name;
use crate::gothic::content::SetGlobal;
use crate::gothic::npcs::{DamageSetting, Hero};
use crate::gothic::schema::{Engine, Game};
use crate::ide::words::{closest, did_you_mean, quote};
use crate::ide::{Finding, Levels, Severity};
use crate::text::{PathKey, normalize};

const KEYS: [&str; 11] = [
    "game-dir",
    "game",
    "engine",
    "encoding",
    "against",
    "exclude",
    "plugin-functions",
    "rules",
    "heroes",
    "globals",
    "damage",
];

/// Those that an editor can set too.
pub const EDITOR_KEYS: &[&str] = KEYS.split_at(5).0;

#[derive(Clone)]
pub struct Settings {
    pub game_dir: Option<PathBuf>,
    pub game: Option<Game>,
    pub engine: Engine,
    pub encoding: &'static Encoding,
    /// A setting or an option names it.
    pub has_encoding: bool,
    /// The NPC or the hero that hits are counted against, if it isn't `PC_Hero`.
    pub against: Option<String>,
    pub heroes: Vec<Hero>,
    pub globals: Vec<SetGlobal>,
    pub damage: Option<DamageSetting>,
    /// Functions that a plugin brings, and that no script declares. A `*` stands for anything.
    pub plugin_functions: Vec<String>,
    pub levels: Levels,
    exclude: Vec<Gitignore>,
    /// The `combat-ls.toml` that they come from.
    pub file: Option<PathBuf>,
    /// What relative paths start from.
    folder: PathBuf,
    /// What is wrong with the file. Each wrong setting is skipped.
    pub problems: Vec<Finding>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            game_dir: None,
            game: None,
            engine: Engine::default(),
            encoding: encoding_rs::WINDOWS_1252,
            has_encoding: false,
            against: None,
            heroes: Vec::new(),
            globals: Vec::new(),
            damage: None,
            plugin_functions: Vec::new(),
            levels: Levels::new(),
            exclude: Vec::new(),
            file: None,
            folder: PathBuf::new(),
            problems: Vec::new(),
        }
    }
}

impl Settings {
    /// Also gives a message for each wrong value. Null and "" leave a setting unset.
    pub fn from_editor(
        values: &serde_json::Map<String, serde_json::Value>,
        base: &Path,
    ) -> (Self, Vec<String>) {
        let mut settings = Self {
            folder: base.into(),
            ..Self::default()
        };
        let mut problems = Vec::new();
        for (key, value) in values {
            if value.is_null() || value == "" {
                continue;
            }
            if !EDITOR_KEYS.contains(&key.as_str()) {
                problems.push(unknown("setting", key, EDITOR_KEYS));
            } else if let Some(value) = value.as_str() {
                problems.extend(settings.set(key, value).err());
            } else {
                problems.push(format!("`{key}` takes a text."));
            }
        }
        (settings, problems)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        match key {
            "game" => {
                self.game = Some(choose(
                    key,
                    value,
                    Game::ALL.map(|game| (game.name(), game)),
                )?)
            }
            "engine" => {
                self.engine = choose(
                    key,
                    value,
                    Engine::ALL.map(|engine| (engine.name(), engine)),
                )?
            }
            "against" => {
                self.against = Some(value.trim().to_owned()).filter(|name| !name.is_empty())
            }
            "encoding" => self.set_encoding(encoding_named(value)?),
            _ => self.game_dir = Some(normalize(&self.folder.join(value.replace('\\', "/")))),
        }
        Ok(())
    }

    fn set_encoding(&mut self, encoding: &'static Encoding) {
        (self.encoding, self.has_encoding) = (encoding, true);
    }

    fn set_level(&mut self, rule: &'static str, level: &str) -> Result<(), String> {
        let [hint, warning, error] =
            Severity::ALL.map(|severity| (severity.name(), Some(severity)));
        self.levels.insert(
            rule,
            choose("level", level, [("off", None), hint, warning, error])?,
        );
        Ok(())
    }

    fn add_plugin_function(&mut self, name: &str) -> Result<(), String> {
        let name = name.trim();
        if !is_name(&name.replacen('*', "_", 1)) {
            return Err(
                "Write only the function's name, like \"Voice_Play\". One `*` stands for anything."
                    .into(),
            );
        }
        self.plugin_functions.push(name.into());
        Ok(())
    }

    /// As in `.gitignore`, a pattern without a slash matches at any depth.
    fn add_exclude(&mut self, pattern: &str) -> Result<(), String> {
        let pattern = pattern.replace('\\', "/");
        let pattern = pattern.trim_end_matches('/');
        // With a start of our own, a `#` or `!` is part of a name.
        let start = if pattern.contains('/') { "/" } else { "**/" };
        let pattern = format!(
            "{start}{}",
            pattern.trim_start_matches("./").trim_start_matches('/')
        );
        let build = || {
            GitignoreBuilder::new(".")
                .allow_unclosed_class(false)
                .case_insensitive(true)?
                .add_line(None, &pattern.to_lowercase())?
                .build()
        };
        self.exclude.push(build().map_err(|error| match error {
            ignore::Error::Glob { err, .. } => format!("This isn't a valid pattern: {err}."),
            other => format!("This isn't a valid pattern: {other}."),
        })?);
        Ok(())
    }

    pub fn excludes(&self, path: &Path) -> bool {
        if self.exclude.is_empty() {
            return false;
        }
        let (path, folder) = (PathKey::new(path), PathKey::new(&self.folder));
        let Ok(below) = path.path().strip_prefix(folder.path()) else {
            return false;
        };
        // The library ignores the case of A to Z only.
        let below = below.to_string_lossy().to_lowercase();
        let mut patterns = self.exclude.iter();
        patterns.any(|pattern| {
            pattern
                .matched_path_or_any_parents(&below, false)
                .is_ignore()
        })
    }
}

/// One that keeps ASCII, as the games need.
pub fn encoding_named(name: &str) -> Result<&'static Encoding, String> {
    let usual = ["windows-1252", "windows-1250", "windows-1251", "utf-8"];
    Encoding::for_label(name.as_bytes())
        .filter(|encoding| encoding.is_ascii_compatible())
        .ok_or_else(|| unknown("encoding", name, &usual))
}

fn choose<T, const N: usize>(
    what: &str,
    value: &str,
    options: [(&str, T); N],
) -> Result<T, String> {
    let names = options.each_ref().map(|(name, _)| *name);
    let chosen = options
        .into_iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(value));
    chosen
        .map(|(_, option)| option)
        .ok_or_else(|| unknown(what, value, &names))
}

fn unknown(what: &str, word: &str, known: &[&str]) -> String {
    let advice = match closest(word, known.iter().copied()) {
        None if known.len() > KEYS.len() => " `combat-ls explain` lists them.".into(),
        None => format!(" Use one of: {}.", known.join(", ")),
        meant => did_you_mean(meant),
    };
    format!("There is no {what} {}.{advice}", quote(word))
}

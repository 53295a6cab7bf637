//! `combat-ls.toml`, and the same keys from the editor.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::catalog::rules;
use super::files::{Text, Unreadable};
use crate::gothic::schema::{Engine, Game};
use crate::ide::rules::INVALID_SETTING;
use crate::ide::words::{closest, did_you_mean, quote};
use crate::ide::{Finding, Levels, Severity};
use crate::text::{PathKey, Source, Span, normalize};

const KEYS: [&str; 7] = [
    "game-dir", "game", "engine", "encoding", "against", "exclude", "rules",
];

/// Those that an editor can set too.
pub const EDITOR_KEYS: &[&str] = KEYS.split_at(5).0;

#[derive(Clone)]
pub struct Settings {
    pub game_dir: Option<PathBuf>,
    pub game: Option<Game>,
    pub engine: Engine,
    pub encoding: &'static Encoding,
    /// The NPC that hits are counted against, if it isn't the hero.
    pub against: Option<String>,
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
            against: None,
            levels: Levels::new(),
            exclude: Vec::new(),
            file: None,
            folder: PathBuf::new(),
            problems: Vec::new(),
        }
    }
}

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
}

impl Options {
    pub(super) fn with_file(&self, path: &Path, text: Text) -> Settings {
        self.overridden(self.editor.clone().overlaid_with(path, text))
    }

    pub(super) fn without_file(&self) -> Settings {
        self.overridden(self.editor.clone())
    }

    fn overridden(&self, settings: Settings) -> Settings {
        let Overrides {
            game_dir,
            game,
            engine,
        } = self.overrides.clone();
        Settings {
            game_dir: game_dir.or(settings.game_dir),
            game: game.or(settings.game),
            engine: engine.unwrap_or(settings.engine),
            ..settings
        }
    }
}

type Problem = (Span, String);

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

    fn overlaid_with(mut self, path: &Path, text: Text) -> Self {
        self.file = Some(path.into());
        self.folder = path.parent().unwrap_or(path).into();
        let file = match text {
            Ok(file) => file,
            Err(Unreadable::Utf16) => {
                return Self {
                    problems: vec![INVALID_SETTING.at(
                        Source::new(path, "").place(Span::at(0)),
                        "This file is saved as UTF-16. Save it as UTF-8.",
                    )],
                    ..self
                };
            }
            Err(reason) => {
                return Self {
                    problems: vec![reason.finding(path)],
                    ..self
                };
            }
        };
        let problems = match DeTable::parse(file.text()) {
            Ok(table) => table
                .get_ref()
                .iter()
                .flat_map(|(key, value)| self.apply(key.get_ref(), key.span().into(), value))
                .collect(),
            Err(error) => {
                let span = error.span().map_or(Span::at(0), Span::from);
                let is_path = file[file.line(span.start)].contains('\\');
                let tip = if is_path {
                    " Put a Windows path in single quotes: 'C:\\Games\\Redguard'."
                } else {
                    ""
                };
                vec![(
                    span,
                    format!(
                        "This isn't valid TOML: {}.{tip}",
                        error.message().trim_end()
                    ),
                )]
            }
        };
        let whole_chars = |span: Span| {
            if file.text().get(span.range()).is_some() {
                span
            } else {
                file.line(span.start)
            }
        };
        self.problems = problems
            .into_iter()
            .map(|(span, message)| INVALID_SETTING.at(file.place(whole_chars(span)), message))
            .collect();
        self
    }

    fn apply(&mut self, key: &str, key_span: Span, value: &Spanned<DeValue>) -> Vec<Problem> {
        let mut with_text =
            |value: &Spanned<DeValue>, set: &dyn Fn(&mut Self, &str) -> Result<(), String>| {
                text_of(value.get_ref())
                    .and_then(|text| set(self, text))
                    .err()
                    .map(|message| (value.span().into(), message))
            };
        match (key, value.get_ref()) {
            ("exclude", DeValue::Array(patterns)) => patterns
                .iter()
                .filter_map(|pattern| with_text(pattern, &Self::add_exclude))
                .collect(),
            ("exclude", _) => {
                vec![(
                    value.span().into(),
                    "`exclude` takes a list, like [\"backup\", \"old/*.d\"].".into(),
                )]
            }
            ("rules", DeValue::Table(levels)) => {
                let names: Vec<_> = rules().map(|rule| rule.name).collect();
                let problems = levels.iter().filter_map(|(name, level)| {
                    match names.iter().find(|&&own| own == name.get_ref()) {
                        Some(rule) => {
                            with_text(level, &|settings, level| settings.set_level(rule, level))
                        }
                        None if KEYS.contains(&&**name.get_ref()) => Some((
                            name.span().into(),
                            format!("`{}` belongs above [rules].", name.get_ref()),
                        )),
                        None => Some((name.span().into(), unknown("rule", name.get_ref(), &names))),
                    }
                });
                problems.collect()
            }
            ("rules", _) => vec![(
                value.span().into(),
                "`rules` is a table: write [rules], then lines like `slot-gap = \"error\"`.".into(),
            )],
            _ if KEYS.contains(&key) => with_text(value, &|settings, text| settings.set(key, text))
                .into_iter()
                .collect(),
            _ => vec![(key_span, unknown("setting", key, &KEYS))],
        }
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
            "encoding" => {
                let encoding = Encoding::for_label(value.as_bytes())
                    .filter(|encoding| encoding.is_ascii_compatible());
                self.encoding = encoding.ok_or_else(|| {
                    unknown(
                        key,
                        value,
                        &["windows-1252", "windows-1250", "windows-1251", "utf-8"],
                    )
                })?;
            }
            _ => self.game_dir = Some(normalize(&self.folder.join(value.replace('\\', "/")))),
        }
        Ok(())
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

fn text_of<'a>(value: &'a DeValue) -> Result<&'a str, String> {
    let text = value.as_str().ok_or("This must be a text in quotes.")?;
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return Err(
            "The letters here can't be read, because this file isn't saved as UTF-8. \
            Save it again: in Notepad, under File, Save As, Encoding, UTF-8."
                .into(),
        );
    }
    Ok(text)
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
    let cure = match closest(word, known.iter().copied()) {
        None if known.len() > KEYS.len() => " `combat-ls explain` lists them.".into(),
        None => format!(" Use one of: {}.", known.join(", ")),
        meant => did_you_mean(meant),
    };
    format!("There is no {what} {}.{cure}", quote(word))
}

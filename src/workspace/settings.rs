//! `combat-ls.toml`, and the same keys from the editor.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use globset::{GlobBuilder, GlobMatcher};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Unreadable, rules};
use crate::gothic::schema::{Engine, Game};
use crate::ide::rules::INVALID_SETTING;
use crate::ide::words::{closest, did_you_mean, quote};
use crate::ide::{Finding, Levels, Severity};
use crate::text::{Source, Span, normalize};

pub const SETTINGS_FILE: &str = "combat-ls.toml";

const KEYS: [&str; 6] = ["game-dir", "game", "engine", "encoding", "exclude", "rules"];

/// Those that an editor can set too.
pub const EDITOR_KEYS: &[&str] = KEYS.split_at(4).0;

#[derive(Clone)]
pub struct Settings {
    pub game_dir: Option<PathBuf>,
    pub game: Option<Game>,
    pub engine: Engine,
    pub encoding: &'static Encoding,
    pub levels: Levels,
    exclude: Vec<GlobMatcher>,
    /// What relative paths start from.
    folder: PathBuf,
    /// What is wrong with the file. Each wrong setting is skipped.
    pub problems: Vec<Finding>,
}

impl Default for Settings {
    fn default() -> Self {
        let (game_dir, game, engine, levels, exclude, folder, problems) = Default::default();
        Self {
            game_dir,
            game,
            engine,
            encoding: encoding_rs::WINDOWS_1252,
            levels,
            exclude,
            folder,
            problems,
        }
    }
}

type Problem = (Span, String);

impl Settings {
    /// Also gives a message for each wrong value. Null and "" leave a setting unset.
    pub fn from_editor(values: &serde_json::Value, base: &Path) -> (Self, Vec<String>) {
        let mut settings = Self {
            folder: base.into(),
            ..Self::default()
        };
        let values = values
            .get("combat-ls")
            .unwrap_or(values)
            .as_object()
            .into_iter()
            .flatten();
        let problems = values.filter_map(|(key, value)| match value.as_str() {
            _ if value.is_null() => None,
            _ if !EDITOR_KEYS.contains(&key.as_str()) => Some(unknown("setting", key, EDITOR_KEYS)),
            Some("") => None,
            Some(value) => settings.set(key, value).err(),
            None => Some(format!("`{key}` takes a text.")),
        });
        let problems = problems.collect();
        (settings, problems)
    }

    pub(super) fn overlaid_with(
        mut self,
        path: &Path,
        text: Result<Arc<Source>, Unreadable>,
    ) -> Self {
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
                let text = value
                    .get_ref()
                    .as_str()
                    .ok_or_else(|| "This must be a text in quotes.".to_owned());
                text.and_then(|text| set(self, text))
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
        let depth = if pattern.contains('/') { "" } else { "**/" };
        let pattern = format!(
            "{depth}{}",
            pattern.trim_start_matches("./").trim_start_matches('/')
        );
        let glob = GlobBuilder::new(&pattern)
            .case_insensitive(true)
            .literal_separator(true)
            .build();
        self.exclude.push(
            glob.map_err(|error| format!("This isn't a valid pattern: {}.", error.kind()))?
                .compile_matcher(),
        );
        Ok(())
    }

    pub fn excludes(&self, path: &Path) -> bool {
        self.exclude.iter().any(|glob| {
            path.strip_prefix(&self.folder)
                .is_ok_and(|path| path.ancestors().any(|part| glob.is_match(part)))
        })
    }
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

//! Reads `combat-ls.toml`. A wrong setting becomes a finding, and the others still hold.

use std::path::Path;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{KEYS, Settings, unknown};
use crate::ide::rules::INVALID_SETTING;
use crate::project::catalog::rules;
use crate::text::{Source, Span};
use crate::vfs::{Text, Unreadable};

struct SettingsFile<'a> {
    settings: &'a mut Settings,
    file: Arc<Source>,
}

impl Settings {
    pub(super) fn overlaid_with(mut self, path: &Path, text: Text) -> Self {
        self.file = Some(path.into());
        self.folder = path.parent().unwrap_or(path).into();
        match text {
            Ok(file) => SettingsFile {
                settings: &mut self,
                file,
            }
            .read(),
            Err(Unreadable::Utf16) => {
                let start = Source::new(path, "").place(Span::at(0));
                self.problems.push(
                    INVALID_SETTING.at(start, "This file is saved as UTF-16. Save it as UTF-8."),
                );
            }
            Err(reason) => self.problems.push(reason.finding(path)),
        }
        self
    }
}

impl SettingsFile<'_> {
    fn read(&mut self) {
        let file = self.file.clone();
        match DeTable::parse(file.text()) {
            Ok(table) => {
                for (key, value) in table.get_ref() {
                    self.setting(key.get_ref(), key.span().into(), value);
                }
            }
            Err(error) => {
                let span = error.span().map_or(Span::at(0), Span::from);
                let mut message = format!("This isn't valid TOML: {}.", error.message().trim_end());
                if file[file.line(span.start)].contains('\\') {
                    message += " Put a Windows path in single quotes: 'C:\\Games\\Redguard'.";
                }
                self.report(span, message);
            }
        }
    }

    fn setting(&mut self, key: &str, key_span: Span, value: &Spanned<DeValue>) {
        if !KEYS.contains(&key) {
            return self.report(key_span, unknown("setting", key, &KEYS));
        }
        match (key, value.get_ref()) {
            ("exclude", DeValue::Array(patterns)) => {
                for pattern in patterns {
                    self.with_text(pattern, Settings::add_exclude);
                }
            }
            ("exclude", _) => self.report(
                value.span().into(),
                "`exclude` takes a list, like [\"backup\", \"old/*.d\"].".into(),
            ),
            ("rules", DeValue::Table(levels)) => {
                for (name, level) in levels {
                    self.level(name.get_ref(), name.span().into(), level);
                }
            }
            ("rules", _) => self.report(
                value.span().into(),
                "`rules` is a table: write [rules], then lines like `slot-gap = \"error\"`.".into(),
            ),
            _ => self.with_text(value, |settings, text| settings.set(key, text)),
        }
    }

    fn level(&mut self, name: &str, name_span: Span, level: &Spanned<DeValue>) {
        if let Some(rule) = rules().find(|rule| rule.name == name) {
            self.with_text(level, |settings, level| {
                settings.set_level(rule.name, level)
            });
        } else if KEYS.contains(&name) {
            self.report(name_span, format!("`{name}` belongs above [rules]."));
        } else {
            let names: Vec<_> = rules().map(|rule| rule.name).collect();
            self.report(name_span, unknown("rule", name, &names));
        }
    }

    fn with_text(
        &mut self,
        value: &Spanned<DeValue>,
        set: impl FnOnce(&mut Settings, &str) -> Result<(), String>,
    ) {
        if let Err(message) = text_of(value.get_ref()).and_then(|text| set(self.settings, text)) {
            self.report(value.span().into(), message);
        }
    }

    fn report(&mut self, mut span: Span, message: String) {
        // The parser may point into the middle of a character.
        if self.file.text().get(span.range()).is_none() {
            span = self.file.line(span.start);
        }
        self.settings
            .problems
            .push(INVALID_SETTING.at(self.file.place(span), message));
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

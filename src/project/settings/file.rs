//! Reads `combat-ls.toml`. A wrong setting becomes a finding, and the others still hold.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{KEYS, Settings, unknown};
use crate::gothic::content::SetGlobal;
use crate::gothic::npcs::{Attribute, DamageSetting, Hero};
use crate::ide::rules::INVALID_SETTING;
use crate::limits::ITEMS_OF_A_HERO;
use crate::project::catalog::rules;
use crate::text::{Source, Span};
use crate::vfs::{Text, Unreadable};

const HOW_TO_WRITE_A_HERO: &str =
    "A hero is a table with a name: write [heroes.NAME], then lines like `strength = 95`.";

const MOST_OF_AN_ATTRIBUTE: i32 = 1_000_000;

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
            ("plugin-functions", DeValue::Array(names)) => {
                for name in names {
                    self.with_text(name, Settings::add_plugin_function);
                }
            }
            ("plugin-functions", _) => self.report(
                value.span().into(),
                "`plugin-functions` takes a list, like [\"Voice_Play\", \"Quest_*\"].".into(),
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
            ("heroes", DeValue::Table(heroes)) => {
                for (name, values) in heroes {
                    self.hero(name.span().into(), values);
                }
                self.settings.heroes.sort_by_key(|hero| hero.name.span);
            }
            ("heroes", _) => self.report(value.span().into(), HOW_TO_WRITE_A_HERO.into()),
            ("globals", DeValue::Table(globals)) => {
                for (name, value) in globals {
                    self.global(name.span().into(), value);
                }
            }
            ("globals", _) => self.report(
                value.span().into(),
                "`globals` is a table: write [globals], then lines like `Difficulty = 2`.".into(),
            ),
            ("damage", DeValue::Table(lines)) => {
                for (key, value) in lines {
                    self.damage(key.get_ref(), key.span().into(), value);
                }
            }
            ("damage", _) => self.report(
                value.span().into(),
                "`damage` is a table: write [damage], then a line like `instead = \"original\"`."
                    .into(),
            ),
            _ => self.with_text(value, |settings, text| settings.set(key, text)),
        }
    }

    fn without_quotes(&self, name: Span) -> Span {
        if self.file[name].starts_with(['"', '\'']) {
            return Span::new(name.start + 1, name.end - 1);
        }
        name
    }

    fn global(&mut self, name: Span, value: &Spanned<DeValue>) {
        let name = self.file.place(self.without_quotes(name));
        let value = match value.get_ref() {
            DeValue::Boolean(truth) => Some(i32::from(*truth)),
            _ if KEYS.contains(&name.text()) && value.get_ref().as_integer().is_none() => {
                return self.report(name.span, belongs_above(name.text()));
            }
            _ => self.number(value, i32::MIN..=i32::MAX),
        };
        self.settings
            .globals
            .extend(value.map(|value| SetGlobal { name, value }));
    }

    fn damage(&mut self, key: &str, key_span: Span, value: &Spanned<DeValue>) {
        let place = self.file.place(value.span().into());
        match key {
            "instead" | "after" if self.settings.damage.is_some() => {
                self.report(
                    key_span,
                    "[damage] takes `instead` or `after`, but not both.".into(),
                );
            }
            "instead" | "after" => self.with_text(value, |settings, text| {
                settings.damage = Some(DamageSetting::read(text, place, key == "after")?);
                Ok(())
            }),
            _ if KEYS.contains(&key) => self.report(key_span, belongs_above(key)),
            _ => self.report(
                key_span,
                unknown("damage setting", key, &["instead", "after"]),
            ),
        }
    }

    fn hero(&mut self, name: Span, values: &Spanned<DeValue>) {
        let DeValue::Table(values) = values.get_ref() else {
            return self.report(name, HOW_TO_WRITE_A_HERO.into());
        };
        let mut hero = Hero::new(self.file.place(self.without_quotes(name)));
        for (key, value) in values {
            let (key, key_span) = (key.get_ref().as_ref(), key.span().into());
            let attribute = Attribute::ALL.into_iter().find(|it| it.key() == key);
            match (attribute, key) {
                (Some(attribute), _) => {
                    let least = i32::from(attribute == Attribute::Hitpoints);
                    hero.attributes[attribute as usize] =
                        self.number(value, least..=MOST_OF_AN_ATTRIBUTE);
                }
                (_, "skill") => hero.skill = self.number(value, 0..=100),
                (_, "equip") => hero.equip = self.item_names(value),
                _ if KEYS.contains(&key) => self.report(key_span, belongs_above(key)),
                _ => {
                    let known =
                        [&Attribute::ALL.map(Attribute::key)[..], &["skill", "equip"]].concat();
                    self.report(key_span, unknown("value of a hero", key, &known));
                }
            }
        }
        self.settings.heroes.push(hero);
    }

    fn number(&mut self, value: &Spanned<DeValue>, range: RangeInclusive<i32>) -> Option<i32> {
        let written = value.get_ref().as_integer();
        let number = written.and_then(|it| i32::from_str_radix(it.as_str(), it.radix()).ok());
        let number = number.filter(|number| range.contains(number));
        if number.is_none() {
            let (least, most) = range.into_inner();
            let message =
                format!("This must be a whole number from {least} to {most}, without quotes.");
            self.report(value.span().into(), message);
        }
        number
    }

    fn item_names(&mut self, value: &Spanned<DeValue>) -> Vec<String> {
        let DeValue::Array(names) = value.get_ref() else {
            let message = "`equip` takes a list, like [\"ItMw_Schwert3\", \"ITAR_SLD_M\"].";
            self.report(value.span().into(), message.into());
            return Vec::new();
        };
        let mut items = Vec::new();
        for name in names {
            match text_of(name.get_ref()) {
                Ok(text) => items.push(text.trim().to_owned()),
                Err(message) => self.report(name.span().into(), message),
            }
        }
        if items.len() > ITEMS_OF_A_HERO {
            let message = format!("A hero can have at most {ITEMS_OF_A_HERO} items.");
            self.report(value.span().into(), message);
            items.truncate(ITEMS_OF_A_HERO);
        }
        items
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

fn belongs_above(key: &str) -> String {
    format!("`{key}` belongs above the first line in [brackets].")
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

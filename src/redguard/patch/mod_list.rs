//! The manager's own files: `Mod List.txt`, which says which mods apply in what order, and `Settings.txt`.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::syntax::PatchFile;
use crate::ide::words::{closest, quote, visible};
use crate::ide::{Finding, Findings, Fix, Safety, Severity};
use crate::redguard::rules::{MOD_LIST, UNLISTED_MOD};
use crate::text::{BLANKS, Source, Span, content, file_name, lines};

/// Fixes that fit a menu.
const MOST_NAMES_OFFERED: usize = 5;

pub struct ModList {
    pub file: Arc<Source>,
    /// From the top down, which is the order of applying.
    pub mods: Vec<ListedMod>,
    /// The folders in `Mods` that no line names.
    pub unlisted: Vec<String>,
    mistakes: Vec<(Span, Mistake)>,
}

/// What the manager does about each is read from its source code.
#[derive(Clone, Copy, PartialEq)]
enum Mistake {
    EmptyLine,
    NoTab,
    /// Before the tab stands neither `true` nor `false`.
    NoSwitch,
    BlankBeforeTrue,
    MarkBeforeTrue,
}

pub struct ListedMod {
    pub name: Span,
    pub is_enabled: bool,
    /// Nothing until it is found, and for a mod that isn't there.
    pub folder: Option<PathBuf>,
}

impl ModList {
    /// Editors hide a byte-order mark, so the text alone can't tell whether the file has one.
    pub fn parse(file: Arc<Source>, has_byte_order_mark: bool) -> Self {
        let text = file.text();
        let has_mark = has_byte_order_mark || text.starts_with('\u{feff}');
        let (mut mods, mut mistakes) = (Vec::new(), Vec::new());
        for (index, line) in lines(text).enumerate() {
            let trimmed = line.trim(text);
            let listed = listed_mod(&file, trimmed);
            let is_meant_on = listed.as_ref().is_some_and(|listed| listed.is_enabled);
            let mistake = match listed {
                // After the last line's end, no line follows.
                None if line.is_empty() && line.end == content(text).end => None,
                None if trimmed.is_empty() => Some(Mistake::EmptyLine),
                None if !text[trimmed].contains('\t') => Some(Mistake::NoTab),
                None => Some(Mistake::NoSwitch),
                _ if is_meant_on && index == 0 && has_mark => Some(Mistake::MarkBeforeTrue),
                _ if is_meant_on && trimmed.start > line.start => Some(Mistake::BlankBeforeTrue),
                _ => None,
            };
            mistakes.extend(mistake.map(|mistake| (line, mistake)));
            mods.extend(listed.map(|listed| ListedMod {
                is_enabled: is_meant_on && mistake.is_none(),
                ..listed
            }));
        }
        Self {
            file,
            mods,
            unlisted: Vec::new(),
            mistakes,
        }
    }

    pub fn name(&self, listed: &ListedMod) -> &str {
        &self.file[listed.name]
    }

    /// Whether a line can't be read, or turns on a mod that isn't there.
    pub fn has_lost_lines(&self) -> bool {
        let is_missing = |listed: &ListedMod| listed.is_enabled && listed.folder.is_none();
        self.mistakes
            .iter()
            .any(|(_, mistake)| matches!(mistake, Mistake::NoTab | Mistake::NoSwitch))
            || self.mods.iter().any(is_missing)
    }

    pub(super) fn check_lines(&self, findings: &mut Findings) {
        for &(line, mistake) in &self.mistakes {
            findings.add(self.finding(line, mistake));
        }
        let mut enabled = FxHashMap::default();
        for listed in self.mods.iter().filter(|listed| listed.is_enabled) {
            let (place, name) = (self.file.place(listed.name), self.name(listed));
            if let Some(earlier) = enabled.insert(name.to_lowercase(), place.clone()) {
                let message = format!(
                    "{} is turned on twice, and this later place decides what it overrides. Remove one of the two.",
                    quote(name)
                );
                findings.add(
                    MOD_LIST
                        .at(place, message)
                        .because(earlier, "listed here first"),
                );
            } else if listed.folder.is_none() {
                let message = format!(
                    "The `Mods` folder has no mod named {}, so the game gets nothing from it. Correct the name, or remove the line.",
                    quote(name)
                );
                let mut finding = MOD_LIST.at(place, message);
                finding.fixes = self.fixes_for_missing(listed);
                findings.add(finding);
            }
        }
    }

    /// A folder that no line names may be this mod, under a new name.
    fn fixes_for_missing(&self, missing: &ListedMod) -> Vec<Fix> {
        let place = self.file.place(missing.name);
        let meant = closest(place.text(), self.unlisted.iter().map(String::as_str));
        let others = self
            .unlisted
            .iter()
            .filter(|name| Some(name.as_str()) != meant);
        let mut fixes =
            Vec::from_iter(meant.map(|name| self.renaming(missing, name, Safety::Unsafe)));
        for name in others.take(MOST_NAMES_OFFERED) {
            fixes.push(self.renaming(missing, name, Safety::Manual));
        }
        let line = self.file.place(self.file.full_line(missing.name.start));
        fixes.push(Fix::new(
            Safety::Manual,
            "Remove the line",
            [line.replace("")],
        ));
        fixes
    }

    fn renaming(&self, missing: &ListedMod, name: &str, safety: Safety) -> Fix {
        let old = self.file.place(missing.name);
        let title = format!(
            "Change {} to {} in Mod List.txt",
            quote(old.text()),
            quote(name)
        );
        Fix::new(safety, title, [old.replace(name)])
    }

    /// A last line for the mod with this folder.
    pub(super) fn adding(&self, name: &str) -> Fix {
        let (file, content) = (&self.file, content(self.file.text()));
        let has_open_line = !content.is_empty() && !file[content].ends_with(['\r', '\n']);
        let start = if has_open_line { file.line_end() } else { "" };
        let line = format!("{start}true\t{name}{}", file.line_end());
        let edit = file.place(Span::at(content.end)).replace(line);
        let title = format!("Add {} to Mod List.txt", visible(name, 60));
        Fix::new(Safety::Manual, title, [edit])
    }

    /// Nothing unless a line turns the mod with this folder off with `false`.
    pub(super) fn turning_on(&self, name: &str) -> Option<Fix> {
        let is_named = |listed: &&ListedMod| {
            let folder = listed.folder.as_deref();
            folder.is_some_and(|folder| file_name(folder) == name)
        };
        let listed = self.mods.iter().find(is_named)?;
        let line = self.file.line(listed.name.start);
        let start = self.file.place(Span::new(line.start, listed.name.start));
        let title = format!("Turn {} on in Mod List.txt", visible(name, 60));
        (switch(start.text().trim()) == Some(false))
            .then(|| Fix::new(Safety::Manual, title, [start.replace("true\t")]))
    }

    /// For the patch of a mod that no line names. Nothing if a line that can't be read is meant for it.
    pub fn about_unlisted(&self, name: &str, patch: &PatchFile) -> Option<Finding> {
        let lower = name.to_lowercase();
        let is_meant = |&(line, mistake): &(Span, Mistake)| {
            matches!(mistake, Mistake::NoTab | Mistake::NoSwitch)
                && self.file[line].trim().to_lowercase().ends_with(&lower)
        };
        if self.mistakes.iter().any(is_meant) {
            return None;
        }
        let message = format!(
            "Mod List.txt has no line for {}, so the game gets nothing from this mod. Add it to the list.",
            quote(name)
        );
        let place = patch.file.place(patch.combat_name().unwrap_or_default());
        let mut finding = UNLISTED_MOD.at(place, message).fix(self.adding(name));
        let missing = self.mods.iter().filter(|listed| listed.folder.is_none());
        for listed in missing.take(MOST_NAMES_OFFERED) {
            finding = finding.fix(self.renaming(listed, name, Safety::Manual));
        }
        Some(finding)
    }

    fn finding(&self, line: Span, mistake: Mistake) -> Finding {
        const FORM: &str = "Write `true` or `false`, one tab, and the name of a mod.";
        let (file, trimmed) = (&self.file, line.trim(self.file.text()));
        let at = |message: &str| MOD_LIST.at(file.place(trimmed), message);
        let removal = |title: &str, span: Span| {
            Fix::new(Safety::Unsafe, title, [file.place(span).replace("")])
        };
        match mistake {
            Mistake::EmptyLine => MOD_LIST
                .at(file.place(line), "The mod manager doesn't start while its list has an empty line. Remove this one.")
                .severity(Severity::Error)
                .fix(removal("Remove the empty line", file.full_line(line.start))),
            Mistake::NoTab => at(&format!(
                "The mod manager doesn't start while its list has a line without a tab and a name after that. {FORM}"
            ))
            .severity(Severity::Error)
            .fix(self.tab_fix(trimmed)),
            Mistake::NoSwitch => at(&format!("The mod manager doesn't turn this mod on, since only `true` does that. {FORM}")),
            Mistake::BlankBeforeTrue => at("The mod manager turns this mod off, because the line starts with a space or a tab. Remove that.")
                .fix(removal("Start the line with `true`", Span::new(line.start, trimmed.start))),
            Mistake::MarkBeforeTrue => at(
                "The mod manager turns this mod off, because the file starts with an invisible byte-order mark (BOM). \
                Save it without the mark: as \"UTF-8\" or \"ANSI\", and not as \"UTF-8 with BOM\".",
            ),
        }
    }

    /// Editors often type spaces for the tab key.
    fn tab_fix(&self, line: Span) -> Option<Fix> {
        let (word, _) = self.file[line].split_once(' ')?;
        switch(word)?;
        let name = Span::new(line.start + word.len(), line.end).trim(self.file.text());
        let gap = self
            .file
            .place(Span::new(line.start + word.len(), name.start));
        Some(Fix::new(
            Safety::Unsafe,
            "Put a tab before the name",
            [gap.replace("\t")],
        ))
    }
}

fn listed_mod(file: &Source, line: Span) -> Option<ListedMod> {
    let (word, _) = file[line].split_once('\t')?;
    Some(ListedMod {
        name: Span::new(line.start + word.len(), line.end).trim(file.text()),
        is_enabled: switch(word)?,
        folder: None,
    })
}

fn switch(word: &str) -> Option<bool> {
    word.to_ascii_lowercase().parse().ok()
}

/// The game's folder, as the text of a `Settings.txt` gives it.
pub fn game_path(settings: &str) -> Option<&str> {
    lines(settings).find_map(|line| {
        let (key, value) = settings[line].split_once('=')?;
        let path = value.trim_matches(BLANKS).trim_matches('"');
        let is_game_path = key.trim().eq_ignore_ascii_case("gamePath") && !path.is_empty();
        is_game_path.then_some(path)
    })
}

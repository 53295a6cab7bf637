//! The manager's own files: `Mod List.txt`, which says which mods apply in what order, and `Settings.txt`.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ide::words::quote;
use crate::ide::{Findings, Fix, Safety};
use crate::redguard::rules::MOD_LIST;
use crate::text::{BLANKS, Source, Span, lines};

pub struct ModList {
    pub file: Arc<Source>,
    /// From the top down, which is the order of applying.
    pub mods: Vec<ListedMod>,
    /// Lines that aren't `true` or `false`, a tab and a name.
    malformed: Vec<Span>,
}

pub struct ListedMod {
    pub name: Span,
    pub is_enabled: bool,
    /// Nothing until it is found, and for a mod that isn't there.
    pub folder: Option<PathBuf>,
}

impl ModList {
    pub fn parse(file: Arc<Source>) -> Self {
        let (mut mods, mut malformed) = (Vec::new(), Vec::new());
        for line in lines(file.text()).map(|line| line.trim(file.text())) {
            match listed_mod(&file, line) {
                Some(listed) => mods.push(listed),
                None if line.is_empty() => {}
                None => malformed.push(line),
            }
        }
        Self {
            file,
            mods,
            malformed,
        }
    }

    pub fn name(&self, listed: &ListedMod) -> &str {
        &self.file[listed.name]
    }

    /// Whether a line can't be read, or turns on a mod that isn't there.
    pub fn has_lost_lines(&self) -> bool {
        let is_missing = |listed: &ListedMod| listed.is_enabled && listed.folder.is_none();
        !self.malformed.is_empty() || self.mods.iter().any(is_missing)
    }

    pub(super) fn check_lines(&self, findings: &mut Findings) {
        for &line in &self.malformed {
            let message = "A line of this list is `true` or `false`, one tab, and the name of a mod. \
                The mod manager probably can't read this one, so it is left out here.";
            findings.add(
                MOD_LIST
                    .at(self.file.place(line), message)
                    .fix(self.tab_fix(line)),
            );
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
                findings.add(MOD_LIST.at(place, message));
            }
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

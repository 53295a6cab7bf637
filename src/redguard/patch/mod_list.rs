//! The manager's own files: `Mod List.txt`, which says which mods apply in what order, and `Settings.txt`.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Base, Layer, Stack, checks};
use crate::ide::words::{count, quote, table, visible};
use crate::ide::*;
use crate::redguard::rules::MOD_LIST;
use crate::text::{BLANKS, Place, Source, Span, lines};

/// Lines that fit a popup.
const MOST_ROWS: usize = 12;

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

    fn check_lines(&self, findings: &mut Findings) {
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

/// A `Mod List.txt`, and what the game gets from all the mods that it turns on.
pub struct Mods {
    pub list: ModList,
    pub stack: Stack,
}

impl Mods {
    pub fn new(list: ModList, base: Base, layers: Vec<Layer>) -> Self {
        let all = 0..layers.len();
        let stack = Stack::new(&list.file.path, base, layers, all);
        Self { list, stack }
    }

    /// The files of the patches that apply.
    pub fn patches(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.stack.layers.iter().map(|layer| &layer.patch.file)
    }

    pub fn allows_of_patches(&self) -> Vec<Allow> {
        self.stack
            .layers
            .iter()
            .flat_map(|layer| layer.patch.allows())
            .collect()
    }

    /// What is wrong with all patches together, where a later mod may well fix what an earlier one breaks.
    pub fn check_patches(&self, findings: &mut Findings) {
        checks::check(&self.stack, findings);
    }

    fn listed_at(&self, offset: usize) -> Option<&ListedMod> {
        let line = self.list.file.line(offset);
        self.list
            .mods
            .iter()
            .find(|listed| line.contains(listed.name))
    }

    fn layer(&self, listed: &ListedMod) -> Option<usize> {
        if !listed.is_enabled {
            return None;
        }
        let is_its_patch =
            |layer: &Layer| layer.patch.file.path.parent() == listed.folder.as_deref();
        self.stack.layers.iter().position(is_its_patch)
    }

    /// A row for each value that a mod sets, with the mod that overrides it.
    fn rows(&self, layer: usize) -> Vec<[String; 4]> {
        let (stack, mut rows) = (&self.stack, Vec::new());
        for section in &stack.combat().ini.sections {
            for entry in &section.fields {
                let settings = stack.settings_of(section, entry);
                let own = settings.iter().find(|setting| setting.layer == layer);
                let (Some(id), Some(field), Some(own), Some(last)) =
                    (section.id(), entry.field, own, settings.last())
                else {
                    continue;
                };
                let fate = if stack.agree(field, own, last) {
                    String::new()
                } else {
                    format!(
                        "but {} sets {}",
                        stack.mod_name(last.layer),
                        stack.value_of(last)
                    )
                };
                rows.push([id.to_string(), field.key.into(), stack.value_of(own), fate]);
            }
        }
        // What doesn't reach the game matters most.
        rows.sort_by_key(|[.., fate]| fate.is_empty());
        rows
    }

    fn card(&self, listed: &ListedMod) -> Card {
        let name = visible(self.list.name(listed), 60);
        let Some(layer) = self.layer(listed) else {
            return Card::new(match (listed.is_enabled, &listed.folder) {
                (false, _) => format!("{name}: turned off"),
                (true, None) => format!("{name}: not in the Mods folder"),
                (true, Some(_)) => format!("{name}: doesn't change COMBAT.INI"),
            });
        };
        let mut rows = self.rows(layer);
        let total = rows.len();
        rows.truncate(MOST_ROWS);
        let mut answer = format!(
            "{name}: sets {} in COMBAT.INI\n{}",
            count(total, "value"),
            table("  ", rows)
        );
        if total > MOST_ROWS {
            answer += &format!("\n  and {} more", total - MOST_ROWS);
        }
        Card::new(answer.trim_end()).note("Mods apply from the top down, so a lower one wins.")
    }
}

impl Analysis for Mods {
    fn check(&self, findings: &mut Findings) {
        self.list.check_lines(findings);
    }

    fn hover(&self, _: &Arc<Source>, offset: usize) -> Option<Hover> {
        let listed = self.listed_at(offset)?;
        Some(Hover {
            span: listed.name,
            card: self.card(listed),
        })
    }

    fn definition(&self, _: &Arc<Source>, offset: usize) -> Vec<Place> {
        let layer = self.listed_at(offset).and_then(|listed| self.layer(listed));
        let patch = layer.map(|layer| &self.stack.layers[layer].patch);
        Vec::from_iter(patch.map(|patch| patch.file.place(patch.combat_name().unwrap_or_default())))
    }

    fn links(&self, _: &Arc<Source>) -> Vec<Link> {
        let link = |listed: &ListedMod| {
            let target = self.stack.layers[self.layer(listed)?]
                .patch
                .file
                .path
                .clone();
            Some(Link {
                span: listed.name,
                target,
            })
        };
        self.list.mods.iter().filter_map(link).collect()
    }
}

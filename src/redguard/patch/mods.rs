//! The editor features for `Mod List.txt`.

use std::sync::{Arc, OnceLock};

use super::checks::CheckedStack;
use super::layers::{Layer, Layers};
use super::mod_list::{ListedMod, ModList};
use super::stack::Stack;
use crate::ide::words::{count, table, visible};
use crate::ide::*;
use crate::text::{Place, Source};

/// Lines that fit a popup.
const MOST_ROWS: usize = 12;

/// A `Mod List.txt`, and what the game gets from all the mods that it turns on.
pub struct Mods {
    pub list: Arc<ModList>,
    checked: Arc<CheckedStack>,
    /// Only `show`, `diff` and the report ask for it.
    result: OnceLock<Stack>,
}

impl Mods {
    pub fn new(list: Arc<ModList>, checked: Arc<CheckedStack>) -> Self {
        Self {
            list,
            checked,
            result: OnceLock::new(),
        }
    }

    /// The original with all patches.
    pub fn result(&self) -> &Stack {
        let layers = self.layers();
        self.result
            .get_or_init(|| Stack::new(&self.list.file.path, layers, layers.all.len()))
    }

    pub fn about_map_changes(&self) -> Option<String> {
        self.layers().base.mods.about_map_changes()
    }

    fn layers(&self) -> &Arc<Layers> {
        &self.checked.stack.layers
    }

    /// The files of the patches that apply.
    pub fn patches(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.layers().all.iter().map(|layer| &layer.patch.file)
    }

    pub fn allows_of_patches(&self) -> Vec<Allow> {
        self.layers()
            .all
            .iter()
            .flat_map(|layer| layer.patch.allows())
            .collect()
    }

    pub fn check_patches(&self, findings: &mut Findings) {
        self.checked.add_all_findings(findings);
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
        self.layers().all.iter().position(is_its_patch)
    }

    /// A row for each value that a mod sets, with the mod that overrides it.
    fn rows(&self, layer: usize) -> Vec<[String; 4]> {
        let (stack, layers, mut rows) = (&self.checked.stack, self.layers(), Vec::new());
        for section in stack.final_sections() {
            for entry in &section.fields {
                let settings = stack.settings_of(section, entry);
                let own = settings.iter().find(|setting| setting.layer == layer);
                let (Some(id), Some(field), Some(own), Some(last)) =
                    (section.id(), entry.field, own, settings.last())
                else {
                    continue;
                };
                let fate = if layers.agree(field, own, last) {
                    String::new()
                } else {
                    format!(
                        "but {} sets {}",
                        layers.mod_name(last.layer),
                        layers.value_of(last)
                    )
                };
                rows.push([id.to_string(), field.key.into(), layers.value_of(own), fate]);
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

    /// A whole line for each mod that the list lacks.
    fn completions(&self, file: &Arc<Source>, offset: usize) -> Vec<Completion> {
        let line = file.line(offset);
        if self
            .listed_at(offset)
            .is_some_and(|listed| listed.folder.is_some())
        {
            return Vec::new();
        }
        let typed = file[line].trim_start();
        let switch = if typed.starts_with("false") {
            "false"
        } else {
            "true"
        };
        // Editors match against all that is typed on the line, which may have the switch already.
        let typed_name = typed.strip_prefix(switch).unwrap_or(typed).trim_start();
        let before_name = &typed[..typed.len() - typed_name.len()];
        let offer = |name: &String| {
            let text = format!("{switch}\t{name}");
            let shown = visible(name, 60);
            Completion::new(Kind::Group, &shown, line, text)
                .explained(
                    if switch == "true" {
                        "turned on"
                    } else {
                        "turned off"
                    },
                    Card::default(),
                )
                .found_by(format!("{before_name}{shown}"))
        };
        // Only ASCII means the same in every encoding that the file may have.
        let is_plain = |name: &&String| {
            name.bytes()
                .all(|byte| byte == b' ' || byte.is_ascii_graphic())
        };
        self.list
            .unlisted
            .iter()
            .filter(is_plain)
            .map(offer)
            .collect()
    }

    fn definition(&self, _: &Arc<Source>, offset: usize) -> Vec<Place> {
        let layer = self.listed_at(offset).and_then(|listed| self.layer(listed));
        let patch = layer.map(|layer| &self.layers().all[layer].patch);
        Vec::from_iter(patch.map(|patch| patch.file.place(patch.combat_name().unwrap_or_default())))
    }

    fn links(&self, _: &Arc<Source>) -> Vec<Link> {
        let link = |listed: &ListedMod| {
            let target = self.layers().all[self.layer(listed)?]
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

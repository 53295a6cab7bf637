//! The files that the comparison of two models answers for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::kinds::is_no_part_of_a_fight;
use super::read::{combat_files_of, content_of, lists_of, src_lists, tactics_of, turned_on};
use crate::balance::Comparison;
use crate::daedalus::key_of;
use crate::project::model::Model;
use crate::project::names::{MOD_LIST_FILE, PATCH_FILE};
use crate::project::redguard::read_patch;
use crate::project::unit::Unit;
use crate::text::{PathKey, Source, file_name, has_extension, is_named};

pub struct Compared<'a> {
    old: Read<'a>,
    new: Read<'a>,
}

/// A side, and those of its files whose every part has been compared.
struct Read<'a> {
    unit: &'a Unit,
    files: FxHashSet<PathKey>,
}

impl<'a> Compared<'a> {
    pub fn new(old: &'a Unit, new: &'a Unit, comparison: &Comparison) -> Self {
        let has_like_lists = said_only_by_lists(old) == said_only_by_lists(new);
        let read = |unit: &'a Unit| {
            let mut paths = Vec::new();
            match unit.model.project() {
                Some(project) => {
                    let programs = [
                        (comparison.has_tactics, &project.lists),
                        (comparison.has_content, &project.content.listing.lists),
                    ];
                    for (_, lists) in programs.iter().filter(|it| it.0 && has_like_lists) {
                        paths.extend(lists.iter().map(|list| &*list.file.path));
                    }
                    paths.extend(tactics_of(project).filter(|_| comparison.has_tactics));
                    paths.extend(content_of(project).filter(|_| comparison.has_content));
                }
                None => {
                    paths.extend(lists_of(unit).into_iter().filter(|_| has_like_lists));
                    paths.extend(combat_files_of(unit));
                }
            }
            let mut files = FxHashSet::from_iter(paths.into_iter().map(PathKey::new));
            for file in misread_scripts(unit) {
                files.remove(&file.key);
            }
            Read { unit, files }
        };
        Self {
            old: read(old),
            new: read(new),
        }
    }

    pub fn answers_for(&self, old: Option<&Path>, new: Option<&Path>) -> bool {
        self.old.has(old)
            && self.new.has(new)
            && self.old.changes_to_other_files(old) == self.new.changes_to_other_files(new)
    }
}

impl Read<'_> {
    /// A side that lacks the file has nothing to answer for.
    fn has(&self, path: Option<&Path>) -> bool {
        path.is_none_or(|path| self.files.contains(&PathKey::new(path)))
    }

    fn changes_to_other_files(&self, path: Option<&Path>) -> Vec<String> {
        path.map_or(Vec::new(), |path| lines_for_other_files(self.unit, path))
    }
}

/// Bytes that the encoding lacks all read alike.
fn misread_scripts(unit: &Unit) -> impl Iterator<Item = &Arc<Source>> {
    let content = unit.model.project().into_iter().map(|it| &it.content);
    let files = content.flat_map(|it| it.scripts()).map(|(_, it)| &it.file);
    files.filter(|it| memchr::memmem::find(it.text().as_bytes(), "\u{fffd}".as_bytes()).is_some())
}

/// What a side's lists load that its model doesn't show: lines that lead to no script, or mods that hold more than attacks.
fn said_only_by_lists(unit: &Unit) -> Vec<String> {
    let mut said = Vec::new();
    if let Some(project) = unit.model.project() {
        for list in src_lists(project) {
            // A compiled file may stand in for the scripts that are missing.
            let is_compiled = |path: &PathBuf| has_extension(path, "dat");
            let unmatched = list
                .entries
                .iter()
                .filter(|it| it.matches.iter().all(is_compiled));
            let spans = unmatched
                .map(|entry| entry.span)
                .chain(list.ignored.iter().copied());
            said.extend(spans.map(|span| key_of(&list.file[span]).to_string()));
        }
    }
    if let Model::Mods(mods) = &unit.model {
        // Without a list, it is unknown which mods are on.
        said.push(MOD_LIST_FILE.into());
        let with_more = turned_on(mods).filter(|folder| holds_more_than_attacks(unit, folder));
        said.extend(with_more.map(|folder| file_name(folder).to_uppercase()));
    }
    said
}

fn holds_more_than_attacks(unit: &Unit, mod_folder: &Path) -> bool {
    let listing = unit.snapshot().list(mod_folder);
    listing
        .entries
        .iter()
        .any(|entry| match is_named(&entry.path, PATCH_FILE) {
            true => !lines_for_other_files(unit, &entry.path).is_empty(),
            false => !is_no_part_of_a_fight(&entry.path),
        })
}

/// Those of a patch that change another file than COMBAT.INI, such as ITEM.INI.
fn lines_for_other_files(unit: &Unit, path: &Path) -> Vec<String> {
    let Some(Ok(patch)) = is_named(path, PATCH_FILE).then(|| read_patch(unit.snapshot(), path))
    else {
        return Vec::new();
    };
    let blocks = patch
        .blocks
        .iter()
        .filter(|it| it.target.is_some() && !it.is_for_combat());
    let lines = blocks.flat_map(|block| block.name.iter().chain(&block.lines));
    let lines = lines.map(|&line| patch.file[line].trim());
    lines.filter(|it| !it.is_empty()).map(Into::into).collect()
}

//! The original with patches over it. A stack is built and judged once, and all its patches share it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{mod_data, parse_ini, read_patch};
use super::game::{game_data, game_folder_of};
use super::list::{holders, read_listing};
use crate::db::Snapshot;
use crate::ide::Finding;
use crate::limits::{ENABLED_MODS, STACK_BYTES};
use crate::project::names::{BACKUP_FOLDER, COMBAT_FILE, PATCH_FILE};
use crate::project::settings::Settings;
use crate::project::text::read_text;
use crate::project::unit_files::UnitFiles;
use crate::redguard::patch::{Base, CheckedStack, Layer, Listed};
use crate::text::{PathKey, file_name};
use crate::vfs::Unreadable;

/// Where a stack's original and the game's data are. Only a mod with settings of its own differs from the others.
pub struct StackOrigin<'a> {
    original: Option<PathBuf>,
    game_folder: Option<PathBuf>,
    settings: &'a Settings,
}

/// The mods of a stack.
#[derive(Clone, Copy)]
pub enum Which<'a> {
    /// Those that this list turns on.
    TurnedOn(&'a Path),
    /// Those, and the one in this folder, which is turned off or not listed.
    TurnedOnAnd(&'a Path, &'a Path),
    Alone(&'a Path, Listed),
}

pub struct LoadedStack {
    pub checked: Arc<CheckedStack>,
    pub unreadable_patches: Vec<(PathBuf, Unreadable)>,
    /// Files that only add to it, and that couldn't be read.
    skipped: Vec<(PathBuf, Unreadable)>,
    unreadable_original: Option<Finding>,
}

type Outcome = Result<Arc<LoadedStack>, Unreadable>;

impl LoadedStack {
    pub fn add_troubles_to(&self, unit_files: &mut UnitFiles) -> &Arc<CheckedStack> {
        unit_files.skipped.extend_from_slice(&self.skipped);
        unit_files.problems.extend(self.unreadable_original.clone());
        &self.checked
    }
}

impl<'a> StackOrigin<'a> {
    /// The original is in a `backup` folder above `path`, or in the game's, or else it is the game's own file.
    pub fn find(snapshot: &Snapshot, path: &Path, settings: &'a Settings) -> Self {
        let game_folder = game_folder_of(snapshot, path, settings);
        let above = path.ancestors().skip(1).chain(game_folder.as_deref());
        let backups = above.filter_map(|folder| snapshot.find(folder, BACKUP_FOLDER));
        let mut folders = backups.chain(game_folder.clone());
        Self {
            original: folders.find_map(|folder| snapshot.find(&folder, COMBAT_FILE)),
            game_folder,
            settings,
        }
    }

    pub fn has_original(&self, path: &Path) -> bool {
        self.original.as_deref().map(PathKey::new) == Some(PathKey::new(path))
    }

    pub fn stack(&self, snapshot: &Snapshot, which: Which) -> Outcome {
        let (list, own, listed) = match which {
            Which::TurnedOn(list) => (Some(list), None, None),
            Which::TurnedOnAnd(list, own) => (Some(list), Some(own), None),
            Which::Alone(own, listed) => (None, Some(own), Some(listed)),
        };
        // The key holds only paths, so what the list says about a mod by itself is spelt as one.
        let listed = listed.map(|listed| match listed {
            Listed::On => Path::new("on"),
            Listed::Off => Path::new("off"),
            Listed::NotYet => Path::new("not yet"),
            Listed::Unknown => Path::new("unknown"),
        });
        let (game_folder, game_dir) = (
            self.game_folder.as_deref(),
            self.settings.game_dir.as_deref(),
        );
        let key = [
            list,
            own,
            listed,
            self.original.as_deref(),
            game_folder,
            game_dir,
        ];
        let key = key.map(|path| path.unwrap_or(Path::new("")));
        Outcome::clone(&snapshot.derive(&key, |snapshot| self.load(snapshot, which)))
    }

    /// Each such mod takes a stack of its own, so the limit counts all of those.
    pub fn stack_with_inactive(&self, snapshot: &Snapshot, list: &Path, own: &Path) -> Outcome {
        let turned_on = self.stack(snapshot, Which::TurnedOn(list))?;
        if turned_on.checked.bytes() * read_listing(snapshot, list)?.inactive > STACK_BYTES {
            let limit = format!(
                "{} MiB, counted once for each mod that is turned off",
                STACK_BYTES >> 20
            );
            return Err(past_the_limit(limit));
        }
        self.stack(snapshot, Which::TurnedOnAnd(list, own))
    }

    fn load(&self, snapshot: &Snapshot, which: Which) -> Outcome {
        let mods = match which {
            Which::TurnedOn(list) => read_listing(snapshot, list)?.in_order(None),
            Which::TurnedOnAnd(list, own) => read_listing(snapshot, list)?.in_order(Some(own)),
            Which::Alone(own, listed) => vec![(own.into(), listed)],
        };
        if mods
            .iter()
            .filter(|(_, listed)| *listed == Listed::On)
            .count()
            > ENABLED_MODS
        {
            return Err(past_the_limit(ENABLED_MODS.to_string()));
        }
        let too_large = || past_the_limit(format!("{} MiB", STACK_BYTES >> 20));

        let (mut layers, mut unreadable_patches, mut bytes) = (Vec::new(), Vec::new(), 0);
        for &(ref folder, listed) in &mods {
            let Some(path) = snapshot.find(folder, PATCH_FILE) else {
                continue;
            };
            match read_patch(snapshot, &path) {
                Ok(patch) => {
                    bytes += patch.file.text().len();
                    let name = file_name(folder).into();
                    layers.push(Layer {
                        name,
                        patch,
                        listed,
                    });
                }
                Err(reason) => unreadable_patches.push((path, reason)),
            }
            if bytes > STACK_BYTES {
                return Err(too_large());
            }
        }

        let (original, mut unreadable_original) = (self.original.as_deref(), None);
        let (folders, mut skipped) = (
            Vec::from_iter(mods.iter().map(|(folder, _)| &**folder)),
            Vec::new(),
        );
        let mut base = Base {
            original: None,
            game: game_data(
                snapshot,
                original,
                self.game_folder.as_deref(),
                self.settings,
            ),
            mods: mod_data(snapshot, &folders, &mut skipped),
            holders: match which {
                Which::TurnedOn(list) | Which::TurnedOnAnd(list, _) => holders(snapshot, list),
                Which::Alone(..) => Arc::default(),
            },
        };
        if let Some(path) = original {
            match read_text(snapshot, path) {
                Ok(file) => base.original = Some(parse_ini(snapshot, &file)),
                Err(reason) => unreadable_original = Some(reason.finding(path)),
            }
        }
        let checked = CheckedStack::new(base, layers).ok_or_else(too_large)?;
        Ok(Arc::new(LoadedStack {
            checked: Arc::new(checked),
            unreadable_patches,
            skipped,
            unreadable_original,
        }))
    }
}

fn past_the_limit(limit: String) -> Unreadable {
    Unreadable::Io(format!("its enabled mods are past the limit of {limit}"))
}

//! Which files a side consists of.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::read::{files_of, turned_on};
use crate::db::Snapshot;
use crate::project::gothic::{descend, is_game_folder};
use crate::project::model::Model;
use crate::project::names::{
    AUTORUN_FOLDER, BACKUP_FOLDER, DATA_FOLDER, SETTINGS_FILE, is_managers_patch, manager_above,
};
use crate::project::settings::settings_for;
use crate::project::unit::Unit;
use crate::project::unit_id::UnitId;
use crate::text::{file_name, has_extension, is_named, is_named_like_archive};

/// One of the two versions.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub unit: &'a Unit,
    /// The file or folder that the user has named.
    pub path: &'a Path,
}

pub struct File {
    pub path: PathBuf,
    /// Its path within the side, with `/`.
    pub name: String,
}

/// The two sides' files are paired by their keys: mostly the name, in upper case.
#[derive(Default)]
pub struct Scope(pub BTreeMap<String, File>);

impl Scope {
    /// `other` is the side that it is compared with.
    pub fn of(side: Side, other: Side) -> Self {
        let (snapshot, id) = (side.unit.snapshot(), side.unit.id());
        let folder = id.root().parent().unwrap_or(side.path);
        let mut scope = Self::default();
        // Beside an original, a mod manager's folder stands for no more than its mods.
        let is_managers =
            |it: Side| it.unit.model.stack().is_some() && it.unit.id().project() == it.path;
        let is_like_other = discriminant(id) == discriminant(other.unit.id())
            || (is_managers(side) && is_managers(other));
        match &side.unit.model {
            model
                if snapshot.is_folder(side.path)
                    && (is_like_other || model.project().is_some()) =>
            {
                scope.add_folder(snapshot, side.path, "");
            }
            Model::Fight(project) if !project.origins.given.is_empty() => {
                if has_extension(side.path, "ini") {
                    scope.add_as("the mod's .ini", side.path);
                }
                for path in project
                    .origins
                    .given
                    .iter()
                    .filter(|it| is_named_like_archive(it))
                {
                    scope.add_archive(snapshot, path);
                }
                if let (Some(game), Some(_)) = (game_around(side), game_around(other)) {
                    scope.add_game(snapshot, game, &project.origins.given);
                }
            }
            Model::Fight(_) if matches!(id, UnitId::Fight(_)) => {
                scope.add_folder(snapshot, folder, "")
            }
            Model::Mods(mods) => {
                if is_like_other {
                    scope.add_as("the list", id.root());
                    let mut folders = files_of(side.unit).into_iter().filter_map(Path::parent);
                    if let Some(backup) = folders.find(|it| is_named(it, BACKUP_FOLDER)) {
                        scope.add_folder(snapshot, backup, &format!("{BACKUP_FOLDER}/"));
                    }
                }
                for path in turned_on(mods) {
                    scope.add_folder(snapshot, path, &format!("Mods/{}/", file_name(path)));
                }
            }
            Model::Patch(_) if manager_above(folder).is_some() => {
                scope.add_folder(snapshot, folder, "")
            }
            // A patch by itself may lie among anything.
            Model::Patch(_) => {
                let listing = snapshot.list(folder);
                for entry in listing
                    .entries
                    .iter()
                    .filter(|it| is_managers_patch(&it.path))
                {
                    scope.add_as(&entry.key, &entry.path);
                }
            }
            _ => scope.add_as("the file", id.root()),
        }
        scope
    }

    /// What is in an archive, under names that start with `prefix`.
    pub fn within(snapshot: &Snapshot, archive: &Path, prefix: &str) -> Self {
        let mut scope = Self::default();
        scope.add_folder(snapshot, archive, prefix);
        scope
    }

    fn add_as(&mut self, key: &str, path: &Path) {
        let (path, name) = (path.into(), file_name(path).into());
        self.0.insert(key.into(), File { path, name });
    }

    /// Two versions of a mod may have archives of different names, so those are no part of a key.
    fn add_archive(&mut self, snapshot: &Snapshot, archive: &Path) {
        for (mut key, mut file) in Self::within(snapshot, archive, "").0 {
            file.name = format!("{}/{}", file_name(archive), file.name);
            if self.0.contains_key(&key) {
                key = file.name.to_uppercase();
            }
            self.0.insert(key, file);
        }
    }

    /// What it loads whichever mod is started, but for the mod's `own` files.
    fn add_game(&mut self, snapshot: &Snapshot, game: &Path, own: &[PathBuf]) {
        let mut all = Self::default();
        for steps in [&[DATA_FOLDER][..], &["System", AUTORUN_FOLDER], &["_work"]] {
            if let Some(folder) = descend(snapshot, game, steps) {
                all.add_folder(snapshot, &folder, &(steps.join("/") + "/"));
            }
        }
        all.0
            .retain(|key, it| !key.starts_with("DATA/MODVDF/") && !own.contains(&it.path));
        self.0.append(&mut all.0);
    }

    /// No game loads hidden files, our settings, or what those exclude. A folder that can't be read counts as a file.
    fn add_folder(&mut self, snapshot: &Snapshot, top: &Path, prefix: &str) {
        let mut folders = vec![(top.to_owned(), prefix.to_owned())];
        let mut links = FxHashSet::from_iter([snapshot.real_path(top)]);
        while let Some((folder, prefix)) = folders.pop() {
            let listing = snapshot.list(&folder);
            if listing.error.is_some() {
                self.add(folder, format!("{prefix}."));
            }
            for entry in &listing.entries {
                let path = entry.path.clone();
                if entry.key.starts_with('.')
                    || is_named(&path, SETTINGS_FILE)
                    || settings_for(snapshot, &path).excludes(&path)
                {
                    continue;
                }
                let name = format!("{prefix}{}", file_name(&path));
                if !entry.is_folder {
                    self.add(path, name);
                } else if !entry.is_link || links.insert(snapshot.real_path(&path)) {
                    folders.push((path, name + "/"));
                }
            }
        }
    }

    fn add(&mut self, path: PathBuf, name: String) {
        let mut key = name.to_uppercase();
        // Outside Windows, two names may differ only in their letter case.
        if self.0.contains_key(&key) {
            key = format!("{key}\n{name}");
        }
        self.0.insert(key, File { path, name });
    }
}

/// The installed game that a mod's archive or `.ini` lies in.
fn game_around<'a>(side: Side<'a>) -> Option<&'a Path> {
    let snapshot = side.unit.snapshot();
    let is_released = has_extension(side.path, "ini") || is_named_like_archive(side.path);
    let mut above = side.path.ancestors().skip(1);
    let game = above.find(|folder| is_game_folder(snapshot, folder));
    game.filter(|_| is_released)
}

/// Whether `side` is a mod that takes what it lacks from the game which `base` is.
pub fn lies_over(side: Side, base: Side) -> bool {
    let is_taken = |path: &Path| path.starts_with(base.path) && !path.starts_with(side.path);
    side.unit.model.project().is_some() && files_of(side.unit).into_iter().any(is_taken)
}

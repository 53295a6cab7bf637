//! Gathers a COMBAT.INI or a patch to one, and the game folder that goes with it.

use std::path::Path;
use std::sync::Arc;

use super::unit::Gathered;
use super::{Settings, Workspace};
use crate::redguard::Combat;
use crate::redguard::game::GameData;
use crate::redguard::patch::Patch;
use crate::redguard::syntax::Ini;
use crate::text::Source;

pub const COMBAT_FILE: &str = "COMBAT.INI";
pub const PATCH_FILE: &str = "INI Changes.txt";
pub const BACKUP_FOLDER: &str = "backup";

impl Workspace {
    fn game(&self, combat_file: Option<&Path>, settings: &Settings) -> Arc<GameData> {
        let folder = settings
            .game_dir
            .as_deref()
            .or_else(|| combat_file?.parent());
        folder
            .map(|folder| self.surroundings.game(folder, settings.game_dir.is_some()))
            .unwrap_or_default()
    }

    fn ini(&self, file: Arc<Source>) -> Arc<Ini> {
        let ini = match self.inis.get(&file.key) {
            Some(old) if Arc::ptr_eq(&old.file, &file) => return old,
            Some(old) => Arc::new(old.reparse(file)),
            None => Arc::new(Ini::parse(file)),
        };
        self.inis.insert(ini.file.key.clone(), ini.clone());
        ini
    }

    pub(super) fn combat(
        &self,
        path: &Path,
        settings: &Settings,
        own: &mut Gathered,
    ) -> Option<Combat> {
        Some(Combat::of(
            self.ini(own.read(self, path, settings)?),
            self.game(Some(path), settings),
        ))
    }

    /// The original is in the mod manager's `backup` above the mod's folder, or else in the game folder.
    pub(super) fn patch(
        &self,
        path: &Path,
        settings: &Settings,
        own: &mut Gathered,
    ) -> Option<Patch> {
        let backups = path
            .ancestors()
            .skip(1)
            .filter_map(|folder| self.disk.marker(folder, BACKUP_FOLDER));
        let original = backups
            .chain(settings.game_dir.clone())
            .find_map(|folder| self.disk.list(&folder).path_of(COMBAT_FILE));
        let game = self.game(original.as_deref(), settings);
        let original = original.and_then(|path| {
            self.read(&path, settings.encoding)
                .inspect_err(|reason| own.problems.push(reason.finding(&path)))
                .ok()
        });
        Some(Patch::new(
            own.read(self, path, settings)?,
            original.map(|file| Arc::new(Combat::of(self.ini(file), game.clone()))),
            game,
        ))
    }
}

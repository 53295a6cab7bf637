//! Gathers a COMBAT.INI or a patch to one, and the game folder that goes with it.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use super::files::Stream;
use super::gathered::Gathered;
use super::names::{BACKUP_FOLDER, COMBAT_FILE};
use super::reader::Reader;
use super::settings::Settings;
use crate::redguard::Combat;
use crate::redguard::game::{Damage, GameData, read_actors, read_lines, read_sound_count};
use crate::redguard::patch::Patch;
use crate::redguard::syntax::Ini;
use crate::text::{Source, has_extension};

impl Reader<'_> {
    pub fn combat(
        &self,
        path: &Path,
        settings: &Settings,
        gathered: &mut Gathered,
    ) -> Option<Combat> {
        let ini = self.ini(&gathered.read(self, path)?);
        Some(Combat::of(ini, self.game(Some(path), settings)))
    }

    /// The original is in the mod manager's `backup` above the mod's folder, or else in the game folder.
    pub fn patch(
        &self,
        path: &Path,
        settings: &Settings,
        gathered: &mut Gathered,
    ) -> Option<Patch> {
        let above = path.ancestors().skip(1);
        let backups = above.filter_map(|folder| self.find(folder, BACKUP_FOLDER));
        let mut folders = backups.chain(settings.game_dir.clone());
        let original_path = folders.find_map(|folder| self.find(&folder, COMBAT_FILE));
        let game = self.game(original_path.as_deref(), settings);
        let mut original = None;
        if let Some(path) = &original_path {
            match self.text(path) {
                Ok(file) => original = Some(Arc::new(Combat::of(self.ini(&file), game.clone()))),
                Err(reason) => gathered.problems.push(reason.finding(path)),
            }
        }
        Some(Patch::new(gathered.read(self, path)?, original, game))
    }

    fn ini(&self, file: &Arc<Source>) -> Arc<Ini> {
        self.parsed(file, |last: Option<Arc<Ini>>| match last {
            Some(last) => Arc::new(last.reparse(file.clone())),
            None => Arc::new(Ini::parse(file.clone())),
        })
    }

    fn game(&self, combat_file: Option<&Path>, settings: &Settings) -> Arc<GameData> {
        let folder = match &settings.game_dir {
            Some(folder) if !self.is_folder(folder) => {
                let damage = Damage("`game-dir` names it, but there is no such folder".into());
                let mut game = GameData::default();
                game.damaged.push((folder.clone(), damage));
                return Arc::new(game);
            }
            Some(folder) => Some(folder.as_path()),
            None => combat_file.and_then(Path::parent),
        };
        match folder {
            Some(folder) => self.derive(&[folder], |reader| reader.game_in(folder)),
            None => Arc::default(),
        }
    }

    fn game_in(&self, folder: &Path) -> GameData {
        let mut game = GameData::default();
        if let Some(path) = self.find(folder, "ENGLISH.RTX") {
            game.lines = self.game_file(&path, &mut game, |file| read_lines(file).map(Arc::new));
        }
        if let Some(sounds) = self.find(folder, "sound")
            && let Some(path) = self.find(&sounds, "MAIN.SFX")
        {
            game.sound_count = self.game_file(&path, &mut game, read_sound_count);
        }
        let maps = self.find(folder, "maps").map(|maps| self.list(&maps));
        for map in &maps.unwrap_or_default().entries {
            if has_extension(&map.path, "rgm")
                && let Some(actors) =
                    self.game_file(&map.path, &mut game, |file| read_actors(file).map(Arc::new))
            {
                game.add_map(
                    &map.path.file_stem().unwrap_or_default().to_string_lossy(),
                    &actors,
                );
            }
        }
        game
    }

    /// A damaged file is noted in `game`.
    fn game_file<T: Any + Clone + Send + Sync>(
        &self,
        path: &Path,
        game: &mut GameData,
        read: impl FnOnce(Box<dyn Stream>) -> Result<T, Damage>,
    ) -> Option<T> {
        match self.load(path, |files| read(files.open(path)?.0)) {
            Ok(part) => Some(part),
            Err(damage) => {
                game.damaged.push((path.into(), damage));
                None
            }
        }
    }
}

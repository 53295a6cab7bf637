//! Open buffers over the disk, which project a file is in, and the settings. All reading and writing of files is here.

mod disk;
mod fight;
mod home;
mod redguard;
mod settings;
mod src_walk;
mod surroundings;
mod unit;
mod write;

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use dashmap::DashMap;
use disk::{Disk, Listing};
pub use disk::{Unreadable, walk};
pub use home::Home;
use rustc_hash::FxBuildHasher;
pub use settings::{EDITOR_KEYS, SETTINGS_FILE, Settings};
use surroundings::Surroundings;
pub use unit::{Model, Unit};
pub use write::{rewrite, write_atomically};

use crate::gothic::FightScript as Script;
use crate::gothic::content::Content;
use crate::ide::Rule;
use crate::limits::FILE_BYTES;
use crate::redguard::syntax::Ini;
use crate::text::{PathKey, Source, has_extension, is_named};

/// Every rule, by the heading under which it is listed.
pub static RULE_GROUPS: [(&str, &[&Rule]); 3] = [
    ("COMBAT.INI", &crate::redguard::rules::RULES),
    ("Fight AI", &crate::gothic::rules::RULES),
    ("Any file", &crate::ide::rules::RULES),
];

pub fn rules() -> impl Iterator<Item = &'static Rule> + Clone {
    RULE_GROUPS
        .iter()
        .flat_map(|(_, rules)| rules.iter().copied())
}

/// A map that only hands out clones, so that no guard can outlive a call and block another.
pub struct Shared<K, V>(DashMap<K, V, FxBuildHasher>);

impl<K: Hash + Eq, V> Default for Shared<K, V> {
    fn default() -> Self {
        Self(DashMap::with_hasher_and_shard_amount(FxBuildHasher, 2))
    }
}

impl<K: Hash + Eq + Clone, V: Clone> Shared<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.0.get(key).map(|value| value.clone())
    }

    pub fn insert(&self, key: K, value: V) {
        self.0.insert(key, value);
    }

    pub fn remove(&self, key: &K) -> Option<V> {
        self.0.remove(key).map(|(_, value)| value)
    }

    pub fn entries(&self) -> Vec<(K, V)> {
        self.0
            .iter()
            .map(|entry| (entry.key().clone(), entry.value().clone()))
            .collect()
    }

    /// `make` may use this map too.
    fn get_or(&self, key: &K, make: impl FnOnce() -> V) -> V {
        self.get(key).unwrap_or_else(|| {
            let value = make();
            self.insert(key.clone(), value.clone());
            value
        })
    }

    fn retain(&self, keep: impl Fn(&K) -> bool) {
        self.0.retain(|key, _| keep(key));
    }

    fn clear(&self) {
        self.0.clear();
    }
}

#[derive(Default)]
pub struct Workspace {
    buffers: Shared<PathKey, Arc<Source>>,
    disk: Disk,
    pub surroundings: Surroundings,
    editor_settings: RwLock<Settings>,
    /// In place of the usual one.
    findings_limit: Option<usize>,
    /// Trees stay for as long as their text does.
    scripts: Shared<PathKey, Arc<Script>>,
    inis: Shared<PathKey, Arc<Ini>>,
    // What follows is derived, and forgotten when its inputs change.
    settings: Shared<PathKey, Arc<Settings>>,
    layouts: Shared<PathKey, Arc<src_walk::Layout>>,
    contents: Shared<PathKey, Arc<Content>>,
    homes: Shared<PathKey, Option<Home>>,
    units: Shared<Home, Arc<Unit>>,
}

impl Workspace {
    /// One that leaves content scripts and game folders to a background thread.
    pub fn for_editor() -> Self {
        Self {
            surroundings: Surroundings::deferred(),
            ..Self::default()
        }
    }

    pub fn limit_findings(&mut self, per_file: Option<usize>) {
        self.findings_limit = per_file;
        self.units.clear();
    }

    /// Lays a text over the disk's.
    pub fn set_buffer(&self, file: Arc<Source>) {
        let is_edit = self.buffers.get(&file.key).is_some();
        self.buffers.insert(file.key.clone(), file.clone());
        if !is_edit || has_extension(&file.path, "src") || is_named(&file.path, SETTINGS_FILE) {
            return self.forget();
        }
        if !matches!(self.homes.remove(&file.key), Some(Some(Home::Fight(_)))) {
            self.contents.clear();
        }
        let is_script = has_extension(&file.path, "d");
        self.units.retain(|home| home.is_gothic() != is_script);
    }

    pub fn drop_buffer(&self, key: &PathKey) {
        self.buffers.remove(key);
        self.forget();
    }

    /// Takes the editor's settings, and gives a message for each that is wrong.
    pub fn configure(&self, values: &serde_json::Value, base: &Path) -> Vec<String> {
        let (settings, problems) = Settings::from_editor(values, base);
        if let Ok(mut current) = self.editor_settings.write() {
            *current = settings;
        }
        self.forget();
        problems
    }

    /// Whether any file or folder that was read, the surroundings aside, has changed. If so, call [`Self::forget`].
    pub fn sweep(&self) -> bool {
        self.disk.sweep()
    }

    /// Drops all that is derived from more than one file.
    pub fn forget(&self) {
        self.settings.clear();
        self.layouts.clear();
        self.contents.clear();
        self.homes.clear();
        self.units.clear();
    }

    /// The settings for a file: the nearest `combat-ls.toml` above it, over the editor's.
    pub fn settings(&self, path: &Path) -> Arc<Settings> {
        let folder = path.parent().unwrap_or(path);
        self.settings.get_or(&PathKey::new(folder), || {
            let own = self.disk.marker(folder, SETTINGS_FILE).or_else(|| {
                let unsaved = folder.join(SETTINGS_FILE);
                self.buffers.get(&PathKey::new(&unsaved)).map(|_| unsaved)
            });
            if own.is_none() && folder.parent().is_some() {
                return self.settings(folder);
            }
            let base = self
                .editor_settings
                .read()
                .map(|settings| settings.clone())
                .unwrap_or_default();
            Arc::new(match own {
                Some(path) => base.overlaid_with(&path, self.read(&path, encoding_rs::UTF_8)),
                None => base,
            })
        })
    }

    /// A file's buffer or, without one, its text on disk.
    fn read(
        &self,
        path: &Path,
        encoding: &'static encoding_rs::Encoding,
    ) -> Result<Arc<Source>, Unreadable> {
        let key = PathKey::new(path);
        match self.buffers.get(&key) {
            Some(buffer) if buffer.text().len() > FILE_BYTES => Err(Unreadable::TooLarge),
            Some(buffer) => Ok(buffer),
            None => self.disk.text(&key, path, encoding),
        }
    }

    pub fn text(&self, path: &Path) -> Result<Arc<Source>, Unreadable> {
        self.read(path, self.settings(path).encoding)
    }

    pub fn exists(&self, path: &Path) -> bool {
        !matches!(self.text(path), Err(Unreadable::Io(_)))
    }

    /// A folder's entries, with the buffers that aren't saved there yet.
    fn list(&self, folder: &Path) -> Arc<Listing> {
        let key = PathKey::new(folder);
        let buffers = self
            .buffers
            .entries()
            .into_iter()
            .map(|(_, buffer)| buffer.path.clone());
        let unsaved: Vec<PathBuf> = buffers
            .filter(|path| {
                path.parent()
                    .is_some_and(|parent| PathKey::new(parent) == key)
            })
            .collect();
        Listing::with_files(self.disk.list(folder), &unsaved)
    }
}

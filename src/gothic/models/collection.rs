//! All model scripts of a project. Each is read when it is first asked for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use smol_str::SmolStr;

use super::script::ModelScript;
use crate::cancel::stop_if_cancelled;
use crate::daedalus::key_of;
use crate::ide::words::visible;
use crate::limits::MODEL_BYTES;
use crate::text::{Source, file_name, has_extension};

const PATCH_PREFIX: &str = "ANIMS_";

/// Gives a file's text, or what to say after its name.
type ReadText = dyn Fn(&Path) -> Result<Arc<Source>, String> + Send + Sync;

/// An `.mds`, or the `.MSB` that it was compiled to.
pub struct ModelFile {
    path: PathBuf,
    read: Box<ReadText>,
    script: OnceLock<Result<ModelScript, String>>,
}

impl ModelFile {
    pub fn new(
        path: PathBuf,
        read: impl Fn(&Path) -> Result<Arc<Source>, String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            path,
            read: Box::new(read),
            script: OnceLock::new(),
        }
    }

    /// `bytes_read` counts towards the limit for all of them.
    fn load(&self, bytes_read: &AtomicUsize) -> Result<ModelScript, String> {
        stop_if_cancelled();
        let name = visible(&file_name(&self.path), 100);
        if bytes_read.load(Ordering::Relaxed) > MODEL_BYTES {
            let limit = MODEL_BYTES >> 20;
            return Err(format!(
                "{name} isn't read: the model scripts exceed the limit of {limit} MiB"
            ));
        }
        let file = (self.read)(&self.path).map_err(|reason| format!("{name} {reason}"))?;
        bytes_read.fetch_add(file.text().len(), Ordering::Relaxed);
        Ok(ModelScript::new(file))
    }

    fn is_compiled(&self) -> bool {
        has_extension(&self.path, "msb")
    }
}

/// Most mods keep only those that they changed, so a missing one is normal.
#[derive(Default)]
pub struct Models {
    by_name: BTreeMap<SmolStr, ModelFile>,
    bytes_read: AtomicUsize,
}

impl Models {
    /// Of two files with one name, the first counts.
    pub fn new(files: impl IntoIterator<Item = ModelFile>) -> Self {
        let mut models = Self::default();
        for file in files {
            let name = bare_name(&file_name(&file.path));
            models.by_name.entry(name).or_insert(file);
        }
        models
    }

    /// The name under which a Ninja patch's additions to a model are found.
    pub fn patch_name(model: &str) -> String {
        format!("{PATCH_PREFIX}{}", bare_name(model))
    }

    /// In place of an earlier one for that model.
    pub fn add_patch(&mut self, model: &str, file: ModelFile) {
        self.by_name.insert(Self::patch_name(model).into(), file);
    }

    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    /// Of the files that count.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.by_name.values().map(|file| &*file.path)
    }

    /// By its file's name, in any letter case.
    pub fn get(&self, name: &str) -> Option<&ModelScript> {
        self.script(self.by_name.get(&bare_name(name))?)
            .as_ref()
            .ok()
    }

    /// "Wolf.mds" and so on, as scripts name them. That ending also stands for a compiled model.
    pub fn script_names(&self) -> impl Iterator<Item = String> {
        let models = self.by_name.iter();
        let models = models.filter(|(name, _)| !name.starts_with(PATCH_PREFIX));
        let paths = models.map(|(_, file)| file.path.with_extension("mds"));
        paths.map(|path| file_name(&path).into_owned())
    }

    /// Whether there is such a file, even one that can't be read.
    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(&bare_name(name))
    }

    /// Why [`Self::get`] gives nothing, as a sentence without its full stop.
    pub fn why_not(&self, name: &str) -> Option<String> {
        match self.by_name.get(&bare_name(name)) {
            Some(file) => self.script(file).as_ref().err().cloned(),
            None => Some(format!(
                "{} wasn't found. Put it in the folder Anims, or set game-dir in combat-ls.toml",
                visible(name, 100)
            )),
        }
    }

    fn script<'a>(&self, file: &'a ModelFile) -> &'a Result<ModelScript, String> {
        file.script.get_or_init(|| file.load(&self.bytes_read))
    }

    /// The names of the files that are new, gone or changed in their words, and of those that can't be read.
    pub fn changed_since(&self, old: &Self) -> Vec<String> {
        let keys: BTreeSet<_> = self.by_name.keys().chain(old.by_name.keys()).collect();
        // No text is kept, so these have their own counts.
        let bytes_read = [AtomicUsize::new(0), AtomicUsize::new(0)];
        let mut names = Vec::new();
        for key in keys {
            let (before, after) = (old.by_name.get(key), self.by_name.get(key));
            if let (Some(before), Some(after)) = (before, after)
                && are_same([before, after], &bytes_read)
            {
                continue;
            }
            names.extend(after.or(before).map(|file| file_name(&file.path).into()));
        }
        names
    }
}

fn are_same([old, new]: [&ModelFile; 2], bytes_read: &[AtomicUsize; 2]) -> bool {
    let (Ok(before), Ok(after)) = (old.load(&bytes_read[0]), new.load(&bytes_read[1])) else {
        return false;
    };
    if old.is_compiled() == new.is_compiled() {
        before.has_same_words(&after)
    } else {
        before.has_same_animations(&after)
    }
}

fn bare_name(name: &str) -> SmolStr {
    let key = key_of(name);
    let stem = key.strip_suffix(".MDS").or(key.strip_suffix(".MSB"));
    stem.unwrap_or(&key).into()
}

//! The disk, with the system's notices of what changes there.
//!
//! A folder is watched just before something in it is read, so that no change can slip in between.

use std::collections::BTreeMap;
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use notify::event::{EventKind, ModifyKind};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Disk, Entry, Files, Stream, resolve};
use crate::lock;

/// Links that lead to links. The systems give up at about this many.
const MOST_LINKS: usize = 32;

pub enum Signal {
    /// These files or folders were made, renamed or removed.
    Changed(Vec<PathBuf>),
    /// These files were written in place.
    Written(Vec<PathBuf>),
    /// The system has lost some of its notices.
    Overflowed,
    /// A file is being read.
    Reading,
}

pub struct Watched {
    /// Locked before `watches`. The system's thread takes only the latter, since `watch` waits for that thread.
    watcher: Mutex<Option<RecommendedWatcher>>,
    watches: Arc<Mutex<Watches>>,
    signal: Arc<dyn Fn(Signal) + Send + Sync>,
}

/// The system speaks of real paths, and we of paths that may lead through links.
#[derive(Default)]
struct Watches {
    /// Each folder as we spell it, and the real one that is watched for it.
    folders: BTreeMap<PathBuf, PathBuf>,
    spellings: FxHashMap<PathBuf, FxHashSet<PathBuf>>,
    /// For each real step on the way to a link's target, the links that lead there.
    links: FxHashMap<PathBuf, FxHashSet<PathBuf>>,
    /// Real folders to watch with all that is below them, and whether that is being done.
    trees: BTreeMap<PathBuf, bool>,
    has_warned: bool,
}

impl Watched {
    pub fn new(signal: impl Fn(Signal) + Send + Sync + 'static) -> Self {
        let (signal, watches) = (Arc::new(signal), Arc::<Mutex<Watches>>::default());
        let (on_change, known) = (signal.clone(), watches.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let Ok(event) = event else { return };
            if event.need_rescan() {
                lock(&known).forget_all();
                return on_change(Signal::Overflowed);
            }
            let paths = lock(&known).changed_by(&event);
            if paths.is_empty() {
                return;
            }
            if is_in_place(&event) {
                on_change(Signal::Written(paths));
            } else {
                on_change(Signal::Changed(paths));
            }
        });
        let watcher = watcher.inspect_err(|error| warn(Path::new("the disk"), error));
        Self {
            watcher: Mutex::new(watcher.ok()),
            watches,
            signal,
        }
    }

    /// Also the folders above it, where it may appear or be moved away.
    fn watch_folder(&self, folder: &Path) {
        let mut watcher = lock(&self.watcher);
        let is_new = |path: &&Path| !lock(&self.watches).folders.contains_key(*path);
        let new_folders: Vec<_> = folder.ancestors().take_while(is_new).collect();
        for folder in new_folders.into_iter().rev() {
            self.follow_link(&mut watcher, folder);
            let real = Disk.real_path(folder);
            let mut watches = lock(&self.watches);
            watches.folders.insert(folder.into(), real.clone());
            watches
                .spellings
                .entry(real.clone())
                .or_default()
                .insert(folder.into());
            drop(watches);
            self.ask_system(&mut watcher, &real);
        }
    }

    /// Watches the folders above a link's target, where that may be replaced.
    fn follow_link(&self, watcher: &mut Option<RecommendedWatcher>, link: &Path) {
        let mut target = link.to_owned();
        for _ in 0..MOST_LINKS {
            let (Ok(written), Some(folder)) = (target.read_link(), target.parent()) else {
                return;
            };
            target = resolve(&Disk.real_path(folder).join(written));
            // From the top, so that a folder which is made meanwhile is either noticed or watched.
            let steps: Vec<_> = target.ancestors().collect();
            for step in steps.into_iter().rev() {
                if let (Some(above), Some(name)) = (step.parent(), step.file_name()) {
                    let above = Disk.real_path(above);
                    lock(&self.watches)
                        .links
                        .entry(above.join(name))
                        .or_default()
                        .insert(link.into());
                    self.ask_system(watcher, &above);
                }
            }
        }
    }

    fn ask_system(&self, watcher: &mut Option<RecommendedWatcher>, folder: &Path) {
        let Some(watcher) = watcher else { return };
        let tree = lock(&self.watches).tree_around(folder);
        if let Some((tree, is_watched)) = tree
            && (is_watched || watcher.watch(&tree, RecursiveMode::Recursive).is_ok())
        {
            lock(&self.watches).trees.insert(tree, true);
            return;
        }
        if let Err(error) = watcher.watch(folder, RecursiveMode::NonRecursive)
            && folder.is_dir()
            && !std::mem::replace(&mut lock(&self.watches).has_warned, true)
        {
            warn(folder, &error);
        }
    }
}

fn warn(place: &Path, error: &notify::Error) {
    log::warn!(
        "Can't watch {}: {error}. A change there is seen when the file is opened, saved or closed.",
        place.display()
    );
}

fn is_in_place(event: &Event) -> bool {
    matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)))
}

impl Watches {
    fn tree_around(&self, folder: &Path) -> Option<(PathBuf, bool)> {
        let (tree, &is_watched) = self
            .trees
            .iter()
            .find(|(tree, _)| folder.starts_with(tree))?;
        Some((tree.clone(), is_watched))
    }

    /// The real folders that the system is asked about.
    fn real_folders(&self) -> FxHashSet<PathBuf> {
        let above_targets = self.links.keys().filter_map(|step| step.parent());
        let folders = self.folders.values().chain(self.trees.keys());
        folders
            .cloned()
            .chain(above_targets.map(PathBuf::from))
            .collect()
    }

    /// Among the lost notices, any folder may have been replaced.
    fn forget_all(&mut self) {
        self.folders.clear();
        for is_watched in self.trees.values_mut() {
            *is_watched = false;
        }
    }

    fn changed_by(&mut self, event: &Event) -> Vec<PathBuf> {
        if let EventKind::Access(_) = event.kind {
            return Vec::new();
        }
        let is_in_place = is_in_place(event);
        let mut changed = Vec::new();
        for real in &event.paths {
            // Windows calls a folder changed whenever a file in it is.
            if is_in_place && real.is_dir() {
                continue;
            }
            changed.extend(self.spellings.get(real).into_iter().flatten().cloned());
            changed.extend(self.links.get(real).into_iter().flatten().cloned());
            for (tree, is_watched) in &mut self.trees {
                *is_watched &= !tree.starts_with(real);
            }
            if let (Some(folder), Some(name)) = (real.parent(), real.file_name()) {
                let folders = self.spellings.get(folder).into_iter().flatten();
                changed.extend(folders.map(|folder| folder.join(name)));
            }
        }
        if !is_in_place {
            for path in &changed {
                self.forget_below(path);
            }
        }
        changed
    }

    /// What has that name from now on is another folder, and needs its own watch.
    fn forget_below(&mut self, path: &Path) {
        let from_here = self
            .folders
            .range::<Path, _>((Bound::Included(path), Bound::Unbounded));
        let below = from_here
            .map(|(folder, _)| folder)
            .take_while(|folder| folder.starts_with(path));
        for folder in below.cloned().collect::<Vec<_>>() {
            self.folders.remove(&folder);
        }
    }
}

impl Files for Watched {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Stream>, u64)> {
        (self.signal)(Signal::Reading);
        self.watch_folder(path.parent().unwrap_or(path));
        if path.is_symlink() {
            self.follow_link(&mut lock(&self.watcher), path);
        }
        Disk.open(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        self.watch_folder(folder);
        let mut entries = Disk.list(folder)?;
        for entry in &mut entries {
            // Nothing is read through a broken link, so nothing else would watch for its target.
            if entry.is_link && !entry.is_folder && !entry.path.is_file() {
                self.follow_link(&mut lock(&self.watcher), &entry.path);
                entry.is_folder = Disk.is_folder(&entry.path);
            }
        }
        Ok(entries)
    }

    fn is_folder(&self, path: &Path) -> bool {
        Disk.is_folder(path)
    }

    fn watch(&self, path: &Path) {
        self.watch_folder(path.parent().unwrap_or(path));
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        Disk.real_path(path)
    }

    fn is_read_only(&self, path: &Path) -> bool {
        Disk.is_read_only(path)
    }

    /// On Windows, a watch on each subfolder would stop the user from renaming the folders above it.
    /// On Linux, a watch on a tree would first have to walk all of it.
    fn watch_below(&self, folder: &Path) {
        if cfg!(target_os = "linux") {
            return;
        }
        let real = Disk.real_path(folder);
        lock(&self.watches).trees.entry(real.clone()).or_default();
        self.ask_system(&mut lock(&self.watcher), &real);
    }

    fn keep_watching(&self, is_in_use: &dyn Fn(&Path) -> bool) {
        let mut watcher = lock(&self.watcher);
        let mut watches = lock(&self.watches);
        let before = watches.real_folders();
        watches.folders.retain(|path, _| is_in_use(path));
        let Watches {
            spellings, links, ..
        } = &mut *watches;
        for by_real_path in [spellings, links] {
            by_real_path.retain(|_, paths| {
                paths.retain(|path| is_in_use(path));
                !paths.is_empty()
            });
        }
        let after = watches.real_folders();
        drop(watches);
        if let Some(watcher) = &mut *watcher {
            for folder in before.difference(&after) {
                _ = watcher.unwatch(folder);
            }
        }
    }
}

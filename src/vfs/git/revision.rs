//! A revision's files, with today's disk for what git doesn't keep.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::moves::{Move, moves_since, rebase};
use super::repository::{Repository, root_of};
use super::tree::{Node, Tree};
use crate::text::{PathKey, normalize};
use crate::vfs::disk::Disk;
use crate::vfs::files::{Files, History, Stream};
use crate::vfs::listing::Entry;

/// Links that lead to links. Linux follows as many.
const MOST_LINKS: usize = 40;

pub struct FileKinds {
    /// Such a file is absent if the revision lacks it, unless git ignores it. Any other, such as the game's own, is then the disk's.
    pub is_the_mods: fn(&Path) -> bool,
    /// Those of the mod's files.
    pub extensions: &'static [&'static str],
    /// Such a file is always today's.
    pub is_kept: fn(&Path) -> bool,
}

pub struct Revision {
    name: String,
    /// As the user spells it, if they do.
    root: PathBuf,
    real_root: PathBuf,
    tree: Tree,
    /// Where to look today for what a folder held beside its recorded files.
    moves: Vec<Move>,
    /// The paths that it was asked for, as they were then.
    pub former_paths: Vec<PathBuf>,
    kinds: FileKinds,
    refusal: OnceLock<String>,
}

/// Where a path leads, with the links as the revision has them.
enum Location {
    Inside(PathBuf),
    Outside {
        path: PathBuf,
        link: Option<PathBuf>,
    },
}

impl Revision {
    /// Of the one repository that `paths` are in. The command is `run_in` a folder.
    pub fn new(
        name: &str,
        paths: &[PathBuf],
        run_in: &Path,
        kinds: FileKinds,
    ) -> Result<Self, String> {
        let real_root = root_of(&paths[0], run_in)?;
        let spellings = paths[0]
            .ancestors()
            .filter(|folder| Disk.real_path(folder) == real_root);
        let root = spellings.last().unwrap_or(&real_root).to_owned();
        let repository = Repository::open(&root, name)?.map(Arc::new).ok_or_else(|| {
            format!("git has no revision `{name}` here. In CI, fetch more of the history, as `fetch-depth: 0` does")
        })?;
        let mut revision = Self {
            name: name.into(),
            root,
            real_root,
            tree: Tree::new(&repository)?,
            moves: Vec::new(),
            former_paths: Vec::new(),
            kinds,
            refusal: OnceLock::new(),
        };
        let moves = moves_since(&repository, revision.kinds.extensions)?;
        for path in paths {
            revision.add_path(path, &moves)?;
        }
        revision
            .moves
            .extend(moves.into_iter().filter(|moved| !moved.old.exists()));
        Ok(revision)
    }

    fn add_path(&mut self, path: &Path, moves: &[Move]) -> Result<(), String> {
        let shown = path.display();
        let Some(inside) = self.respell(path) else {
            return Err(format!(
                "--since reads one repository, and {shown} is in another"
            ));
        };
        if self.tree.get(&inside).is_none() {
            for moved in moves {
                let former = rebase(&inside, &moved.new, &moved.old);
                if let Some(former) = former.filter(|former| self.tree.get(former).is_some()) {
                    self.moves.push(moved.clone());
                    self.former_paths.push(former);
                    return Ok(());
                }
            }
            if self.tree.ignores(&inside) {
                return Err(format!(
                    "git ignores {shown}, so --since can't know what it was"
                ));
            }
        }
        self.former_paths.push(path.into());
        Ok(())
    }

    /// An error if something that was asked for couldn't be given as the revision had it.
    pub fn check_complete(&self) -> Result<(), String> {
        self.refusal.get().cloned().map_or(Ok(()), Err)
    }

    fn refuse(&self, path: &Path, reason: impl std::fmt::Display) -> io::Error {
        let shown = path.strip_prefix(&self.root).unwrap_or(path).display();
        let message = format!(
            "--since can't read {shown} as {} has it: {reason}",
            self.name
        );
        io::Error::other(self.refusal.get_or_init(|| message).clone())
    }

    /// As a path below `self.root`. Nothing for one outside the repository.
    fn respell(&self, path: &Path) -> Option<PathBuf> {
        if PathKey::new(path)
            .path()
            .starts_with(PathKey::new(&self.root).path())
        {
            return Some(path.into());
        }
        let existing = path.ancestors().find(|path| path.exists())?;
        let real = rebase(path, existing, &Disk.real_path(existing))?;
        rebase(&real, &self.real_root, &self.root)
    }

    fn locate(&self, path: &Path) -> io::Result<Location> {
        let (mut path, mut link) = (path.to_owned(), None);
        for _ in 0..MOST_LINKS {
            let Some(inside) = self.respell(&path) else {
                return Ok(Location::Outside { path, link });
            };
            match inside
                .ancestors()
                .find_map(|step| Some((step, self.tree.get(step)?)))
            {
                Some((step, Node::Link(blob))) => {
                    let target = blob.repository.object(&blob.object);
                    let target = target.map_err(|error| self.refuse(step, error))?;
                    let target = step.with_file_name(&*String::from_utf8_lossy(&target));
                    path = rebase(&inside, step, &normalize(&target)).unwrap_or_default();
                    link = Some(step.to_owned());
                }
                Some((step, Node::LostSubmodule)) => {
                    let reason = "the submodule, or its commit of then, isn't here. Fetch it with all its history";
                    return Err(self.refuse(step, reason));
                }
                _ => return Ok(Location::Inside(inside)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }

    /// Where a path of the revision is on disk.
    fn places_today(&self, path: &Path) -> Vec<PathBuf> {
        let mut moved = self
            .moves
            .iter()
            .filter_map(|moved| rebase(path, &moved.old, &moved.new));
        [path.to_owned()].into_iter().chain(moved.next()).collect()
    }

    /// Whether a file on disk counts, though the revision doesn't have it.
    fn is_taken_from_disk(&self, file: &Path) -> bool {
        !(self.kinds.is_the_mods)(file) || self.tree.ignores(file)
    }

    fn open_inside(&self, path: &Path) -> io::Result<(Box<dyn Stream>, u64)> {
        match self.tree.get(path) {
            Some(Node::File(blob)) if !(self.kinds.is_kept)(path) => {
                // The game's files are large, and git may keep only a pointer to them.
                if !(self.kinds.is_the_mods)(path) && blob.repository.is_unchanged(&blob.name) {
                    return Disk.open(path);
                }
                let bytes = blob.repository.file(&blob.object, &blob.name);
                let bytes = bytes.map_err(|error| self.refuse(path, error))?;
                let length = bytes.len() as u64;
                Ok((Box::new(Cursor::new(bytes)), length))
            }
            _ => {
                let mut places = self.places_today(path).into_iter();
                let file = places.find(|file| self.is_taken_from_disk(file) && file.exists());
                Disk.open(&file.ok_or(io::ErrorKind::NotFound)?)
            }
        }
    }

    /// `folder` is the caller's spelling of `inside`.
    fn list_inside(&self, folder: &Path, inside: &Path) -> Vec<Entry> {
        let mut entries = BTreeMap::new();
        if let Some(Node::Folder(names)) = self.tree.get(inside) {
            for name in names
                .iter()
                .filter(|name| !(self.kinds.is_kept)(Path::new(name)))
            {
                let path = folder.join(name);
                let node = self.tree.get(&inside.join(name));
                let is_link = matches!(node, Some(Node::Link(_)));
                let is_folder = if is_link {
                    self.is_folder(&path)
                } else {
                    !matches!(node, Some(Node::File(_)))
                };
                entries.insert(
                    PathKey::new(&path),
                    Entry {
                        is_link,
                        ..Entry::new(path, is_folder)
                    },
                );
            }
        }
        for place in self.places_today(inside) {
            for entry in Disk.list(&place).unwrap_or_default() {
                if entry.is_folder || self.is_taken_from_disk(&entry.path) {
                    let path = folder.join(entry.path.file_name().unwrap_or_default());
                    entries
                        .entry(PathKey::new(&path))
                        .or_insert(Entry { path, ..entry });
                }
            }
        }
        entries.into_values().collect()
    }
}

impl Files for Revision {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Stream>, u64)> {
        match self.locate(path)? {
            Location::Inside(inside) => self.open_inside(&inside),
            Location::Outside {
                link: Some(link), ..
            } if (self.kinds.is_the_mods)(path) => {
                Err(self.refuse(&link, "it is a link that leads out of the repository"))
            }
            Location::Outside { path, .. } => Disk.open(&path),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        match self.locate(folder)? {
            Location::Inside(inside) => Ok(self.list_inside(folder, &inside)),
            Location::Outside { path, .. } => {
                let mut entries = Disk.list(&path)?;
                for entry in &mut entries {
                    entry.path = folder.join(entry.path.file_name().unwrap_or_default());
                }
                Ok(entries)
            }
        }
    }

    fn is_folder(&self, path: &Path) -> bool {
        match self.locate(path) {
            Ok(Location::Inside(inside)) => match self.tree.get(&inside) {
                Some(node) => matches!(node, Node::Folder(_)),
                None => self
                    .places_today(&inside)
                    .iter()
                    .any(|place| place.is_dir()),
            },
            Ok(Location::Outside { path, .. }) => path.is_dir(),
            Err(_) => false,
        }
    }

    fn history(&self, path: &Path) -> Option<History> {
        let Location::Inside(inside) = self.locate(path).ok()? else {
            return Some(History::Same);
        };
        Some(match self.tree.get(&inside) {
            Some(Node::File(blob)) if blob.repository.is_stored_as(&blob.name, &blob.object) => {
                History::Same
            }
            Some(_) => History::Changed,
            None if self.tree.ignores(&inside) => History::Same,
            None => History::New,
        })
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        match self.locate(path) {
            Ok(Location::Inside(inside)) if self.tree.get(&inside).is_some() => inside,
            _ => Disk.real_path(path),
        }
    }
}

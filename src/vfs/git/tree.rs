//! The names in a revision and in its submodules. No file is read for that, so a partial clone downloads none.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::program::{below, run};
use super::repository::Repository;
use crate::text::PathKey;

pub enum Node {
    File(Blob),
    /// Its text is the target.
    Link(Blob),
    /// With the names in it.
    Folder(Vec<OsString>),
    /// A submodule whose recorded commit isn't at hand.
    LostSubmodule,
}

pub struct Blob {
    pub repository: Arc<Repository>,
    pub object: String,
    /// Its path in that repository, as git spells it.
    pub name: String,
}

#[derive(Default)]
pub struct Tree {
    nodes: FxHashMap<PathKey, Node>,
    /// Today's files and folders that git is told to ignore.
    ignored: FxHashSet<PathKey>,
}

impl Tree {
    pub fn new(repository: &Arc<Repository>) -> Result<Self, String> {
        let mut tree = Self::default();
        tree.nodes
            .insert(PathKey::new(&repository.root), Node::Folder(Vec::new()));
        tree.add(repository)?;
        Ok(tree)
    }

    pub fn get(&self, path: &Path) -> Option<&Node> {
        self.nodes.get(&PathKey::new(path))
    }

    pub fn ignores(&self, path: &Path) -> bool {
        path.ancestors()
            .any(|path| self.ignored.contains(&PathKey::new(path)))
    }

    fn add(&mut self, repository: &Arc<Repository>) -> Result<(), String> {
        let root = &repository.root;
        let ignored = [
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
        ];
        for name in run(root, &ignored)?.split_terminator('\0') {
            self.ignored.insert(PathKey::new(&below(root, name)));
        }
        for line in run(root, &["ls-tree", "-r", "-t", "-z", &repository.tree])?.split('\0') {
            // `MODE TYPE OBJECT`, a tab, and the path. A folder comes before what is in it.
            let (facts, name) = line.split_once('\t').unwrap_or_default();
            let [mode, kind, object] = facts.split(' ').collect::<Vec<_>>()[..] else {
                continue;
            };
            let path = below(root, name);
            let blob = || Blob {
                repository: repository.clone(),
                object: object.into(),
                name: name.into(),
            };
            match (kind, mode) {
                ("commit", _) => self.add_submodule(&path, object)?,
                ("tree", _) => self.insert(&path, Node::Folder(Vec::new())),
                (_, "120000") => self.insert(&path, Node::Link(blob())),
                _ => self.insert(&path, Node::File(blob())),
            }
        }
        Ok(())
    }

    fn add_submodule(&mut self, path: &Path, commit: &str) -> Result<(), String> {
        if path.join(".git").exists()
            && let Some(repository) = Repository::open(path, commit)?
        {
            self.insert(path, Node::Folder(Vec::new()));
            return self.add(&Arc::new(repository));
        }
        // One that isn't checked out is as empty on both sides.
        let is_empty = path
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none());
        let node = if is_empty {
            Node::Folder(Vec::new())
        } else {
            Node::LostSubmodule
        };
        self.insert(path, node);
        Ok(())
    }

    fn insert(&mut self, path: &Path, node: Node) {
        let parent = path
            .parent()
            .and_then(|parent| self.nodes.get_mut(&PathKey::new(parent)));
        if let (Some(Node::Folder(names)), Some(name)) = (parent, path.file_name()) {
            names.push(name.into());
        }
        self.nodes.insert(PathKey::new(path), node);
    }
}

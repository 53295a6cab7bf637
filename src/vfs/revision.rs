//! A mod's files as a git revision has them. They are read through the `git` program, and the work tree isn't touched.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use super::{Disk, Entry, Files, Stream};
use crate::lock;
use crate::text::PathKey;

pub struct Revision {
    root: PathBuf,
    /// The object name and size of each file.
    blobs: BTreeMap<PathKey, (String, u64)>,
    folders: BTreeMap<PathKey, BTreeMap<PathKey, Entry>>,
    /// Tells the files that are absent if the revision lacks them. Any other, such as the game's own, is then the disk's.
    is_the_mods: fn(&Path) -> bool,
    /// `git cat-file --batch`.
    reader: Mutex<(Child, BufReader<ChildStdout>)>,
}

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.arg("-C").arg(folder).stdin(Stdio::null());
    git
}

fn run(git: &mut Command) -> Result<String, String> {
    let output = git.output().map_err(|error| {
        format!("--since needs the program git, which can't be started: {error}")
    })?;
    if !output.status.success() {
        let reason = String::from_utf8_lossy(&output.stderr);
        return Err(format!(
            "--since can't read the repository. git says: {}",
            reason.trim()
        ));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

impl Revision {
    /// Of the repository that `path` is in. `is_kept` tells the files that are always the disk's.
    pub fn new(
        path: &Path,
        name: &str,
        is_the_mods: fn(&Path) -> bool,
        is_kept: fn(&Path) -> bool,
    ) -> Result<Self, String> {
        let folder = path
            .ancestors()
            .find(|folder| folder.is_dir())
            .unwrap_or(path);
        // Not `--show-toplevel`, which would spell a path through a link otherwise than we do.
        let prefix = run(git(folder).args(["rev-parse", "--show-prefix"]))?;
        let prefix = Path::new(prefix.trim_end_matches('\n'));
        let top = folder.ancestors().nth(prefix.components().count());
        let root = top
            .filter(|top| Disk.real_path(&top.join(prefix)) == Disk.real_path(folder))
            .unwrap_or(folder);

        let verify = [
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{name}^{{tree}}"),
        ];
        let tree = run(git(root).args(verify)).map_err(|_| {
            format!("git has no revision `{name}` here. In CI, fetch more of the history, as `fetch-depth: 0` does")
        })?;
        let listing = run(git(root).args(["ls-tree", "-r", "-l", "-z", tree.trim()]))?;

        let mut command = git(root);
        command
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command
            .spawn()
            .map_err(|error| format!("git can't be started: {error}"))?;
        let output = BufReader::new(child.stdout.take().ok_or("git gives no output")?);
        let mut revision = Self {
            root: root.into(),
            blobs: BTreeMap::new(),
            folders: BTreeMap::new(),
            is_the_mods,
            reader: Mutex::new((child, output)),
        };
        for line in listing.split('\0') {
            revision.add(line, is_kept);
        }
        Ok(revision)
    }

    /// A line is `MODE TYPE OBJECT SIZE`, a tab, and the path.
    fn add(&mut self, line: &str, is_kept: fn(&Path) -> bool) -> Option<()> {
        let (facts, name) = line.split_once('\t')?;
        let [mode, _, object, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let path = name
            .split('/')
            .fold(self.root.clone(), |path, step| path.join(step));
        // Links and submodules have no text here.
        if !mode.starts_with("100") {
            self.blobs.insert(PathKey::new(&path), (String::new(), 0));
            return None;
        }
        if is_kept(&path) {
            return None;
        }
        self.blobs
            .insert(PathKey::new(&path), (object.into(), size.parse().ok()?));
        for child in path.ancestors().take_while(|child| *child != self.root) {
            let entries = self
                .folders
                .entry(PathKey::new(child.parent()?))
                .or_default();
            entries.insert(PathKey::new(child), Entry::new(child.into(), child != path));
        }
        Some(())
    }

    pub fn holds(&self, path: &Path) -> bool {
        PathKey::new(path)
            .path()
            .starts_with(PathKey::new(&self.root).path())
    }

    fn is_on_disk(&self, path: &Path) -> bool {
        let is_link = |path: &Path| {
            self.blobs
                .get(&PathKey::new(path))
                .is_some_and(|(object, _)| object.is_empty())
        };
        !self.holds(path) || !(self.is_the_mods)(path) || path.ancestors().any(is_link)
    }

    fn read(&self, object: &str, size: u64) -> io::Result<Vec<u8>> {
        let (child, output) = &mut *lock(&self.reader);
        writeln!(
            child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?,
            "{object}"
        )?;
        let mut header = String::new();
        output.read_line(&mut header)?;
        if !header.contains(" blob ") {
            return Err(io::Error::other("git doesn't have its text"));
        }
        let mut bytes = Vec::new();
        output.take(size).read_to_end(&mut bytes)?;
        output.read_line(&mut header)?;
        Ok(bytes)
    }
}

impl Files for Revision {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Stream>, u64)> {
        match self.blobs.get(&PathKey::new(path)) {
            // So large a file is one of the game's, and is only read in parts.
            Some((_, size)) if *size > crate::limits::GAME_BYTES as u64 => Disk.open(path),
            Some((object, size)) if !object.is_empty() => {
                Ok((Box::new(Cursor::new(self.read(object, *size)?)), *size))
            }
            _ if self.is_on_disk(path) => Disk.open(path),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = self
            .folders
            .get(&PathKey::new(folder))
            .cloned()
            .unwrap_or_default();
        for entry in Disk.list(folder).unwrap_or_default() {
            if entry.is_folder || self.is_on_disk(&entry.path) {
                entries.entry(PathKey::new(&entry.path)).or_insert(entry);
            }
        }
        Ok(entries.into_values().collect())
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.folders.contains_key(&PathKey::new(path)) || Disk.is_folder(path)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        Disk.real_path(path)
    }
}

impl Drop for Revision {
    fn drop(&mut self) {
        let (child, _) = &mut *lock(&self.reader);
        // This closes its input, at which git ends.
        _ = child.wait();
    }
}

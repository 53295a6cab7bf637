//! One repository, or one of its submodules, at one revision.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use encoding_rs::Encoding;
use rustc_hash::FxHashSet;

use super::program::{Dialogue, below, run, run_for_bytes};
use crate::limits::COMPILED_BYTES;
use crate::lock;
use crate::text::PathKey;

pub struct Repository {
    pub root: PathBuf,
    /// The object name of the revision's tree.
    pub tree: String,
    objects: Mutex<Dialogue>,
    encodings: Mutex<Dialogue>,
    hashes: Mutex<Dialogue>,
    /// The files that may differ from the revision today.
    changed: OnceLock<Option<FxHashSet<String>>>,
}

/// The root of the repository that counts for `path`, with links resolved.
///
/// A revision is that of the repository in which the command is `run_in`, also for a path in one of its submodules.
pub fn root_of(path: &Path, run_in: &Path) -> Result<PathBuf, String> {
    let canonical = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.into());
    let is_run_in = |root: &Path| {
        let run_in = PathKey::new(&canonical(run_in));
        run_in.path().starts_with(PathKey::new(root).path())
    };
    let folder = path.ancestors().find(|folder| folder.is_dir());
    let own = run(folder.unwrap_or(path), &["rev-parse", "--show-toplevel"])?;
    let own = canonical(Path::new(&own));
    let mut root = own.clone();
    while !is_run_in(&root) {
        let outer = run(&root, &["rev-parse", "--show-superproject-working-tree"])?;
        if outer.is_empty() {
            return Ok(own);
        }
        root = canonical(Path::new(&outer));
    }
    Ok(root)
}

impl Repository {
    /// Nothing if it has no such revision.
    pub fn open(root: &Path, revision: &str) -> Result<Option<Self>, String> {
        let verify = |name: &str| {
            run(
                root,
                &["rev-parse", "--verify", "--quiet", "--end-of-options", name],
            )
        };
        // In two steps, since `:/text` takes all that follows as its text.
        let Ok(tree) = verify(revision).and_then(|object| verify(&format!("{object}^{{tree}}")))
        else {
            return Ok(None);
        };
        let attribute = ["check-attr", "--stdin", "-z", "working-tree-encoding"];
        Ok(Some(Self {
            root: root.into(),
            tree,
            objects: Dialogue::start(root, &["cat-file", "--batch"])?.into(),
            encodings: Dialogue::start(root, &attribute)?.into(),
            hashes: Dialogue::start(root, &["hash-object", "--stdin-paths"])?.into(),
            changed: OnceLock::new(),
        }))
    }

    /// As it is stored.
    pub fn object(&self, object: &str) -> io::Result<Vec<u8>> {
        let mut objects = lock(&self.objects);
        objects.ask(&format!("{object}\n"))?;
        let header = objects.answer(b'\n')?;
        let size = header
            .split_once(" blob ")
            .and_then(|(_, size)| size.parse().ok());
        let size: u64 = size.ok_or(io::Error::other("git doesn't have it, and can't fetch it"))?;
        let (mut bytes, mut blob) = (Vec::new(), (&mut objects.answers).take(size));
        let fits = size <= COMPILED_BYTES as u64;
        if fits {
            blob.read_to_end(&mut bytes)?;
        } else {
            io::copy(&mut blob, &mut io::sink())?;
        }
        objects.answer(b'\n')?;
        if !fits {
            let limit = COMPILED_BYTES >> 20;
            return Err(io::Error::other(format!(
                "it is larger than the limit of {limit} MiB"
            )));
        }
        Ok(bytes)
    }

    /// As a checkout would write it. With `working-tree-encoding`, git stores a file as UTF-8.
    pub fn file(&self, object: &str, name: &str) -> io::Result<Vec<u8>> {
        let bytes = self.object(object)?;
        let text = match str::from_utf8(&bytes) {
            Ok(text) if !text.is_ascii() => text,
            _ => return Ok(bytes),
        };
        let label = self.encoding_of(name)?;
        if matches!(&*label, "unspecified" | "unset" | "") {
            return Ok(bytes);
        }
        match Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_single_byte()) {
            Some(encoding) => Ok(encoding.encode(text).0.into_owned()),
            // Git knows more encodings, but takes a process for each file.
            None => {
                let convert = ["cat-file", "--filters", &format!("--path={name}"), object];
                run_for_bytes(&self.root, &convert).map_err(io::Error::other)
            }
        }
    }

    fn encoding_of(&self, name: &str) -> io::Result<String> {
        let mut encodings = lock(&self.encodings);
        encodings.ask(&format!("{name}\0"))?;
        let (_name, _attribute) = (encodings.answer(0)?, encodings.answer(0)?);
        encodings.answer(0)
    }

    /// Whether git would store today's file as this object. Git reads it piece by piece, and fetches nothing.
    pub fn is_stored_as(&self, name: &str, object: &str) -> bool {
        let hash = || {
            let mut hashes = lock(&self.hashes);
            hashes.ask(&format!("{name}\n"))?;
            hashes.answer(b'\n')
        };
        let can_be_asked = || !name.contains('\n') && below(&self.root, name).is_file();
        self.is_unchanged(name) || (can_be_asked() && hash().is_ok_and(|hash| hash == object))
    }

    /// Whether today's file is sure to be the revision's.
    pub fn is_unchanged(&self, name: &str) -> bool {
        let changed = self.changed.get_or_init(|| {
            let list = [
                "diff-index",
                "--name-only",
                "--no-renames",
                "-z",
                &self.tree,
                "--",
            ];
            let names = run(&self.root, &list).ok()?;
            Some(names.split('\0').map(String::from).collect())
        });
        changed
            .as_ref()
            .is_some_and(|changed| !changed.contains(name))
    }
}

//! Finds the files whose bytes differ. None is held in memory.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::compared::Compared;
use super::scope::{File, Scope, Side, lies_over};
use crate::db::Snapshot;
use crate::parallel;
use crate::text::is_named_like_archive;
use crate::vfs::History;

const PIECE_BYTES: u64 = 64 << 10;

pub struct Differing {
    /// Its path within a side.
    pub name: String,
    old: Option<PathBuf>,
    new: Option<PathBuf>,
}

struct Search<'a> {
    compared: &'a Compared<'a>,
    old: &'a Snapshot,
    new: &'a Snapshot,
}

/// Those that aren't `compared`, in the order of their names. An archive that differs stands for what differs in it.
pub fn differing_files(old_side: Side, new_side: Side, compared: &Compared) -> Vec<Differing> {
    let (old, new) = (old_side.unit.snapshot(), new_side.unit.snapshot());
    let (mut before, mut after) = (Scope::of(old_side, new_side), Scope::of(new_side, old_side));
    let is_one_disk = std::ptr::addr_eq(old.files(), new.files());
    if is_one_disk {
        // One side may lie within the other.
        let paths =
            |scope: &Scope| FxHashSet::from_iter(scope.0.values().map(|it| it.path.clone()));
        let shared = &paths(&before) & &paths(&after);
        before.0.retain(|_, file| !shared.contains(&file.path));
        after.0.retain(|_, file| !shared.contains(&file.path));
        match (lies_over(old_side, new_side), lies_over(new_side, old_side)) {
            (true, false) => after.0.retain(|key, _| before.0.contains_key(key)),
            (false, true) => before.0.retain(|key, _| after.0.contains_key(key)),
            _ => {}
        }
    }
    let search = Search { compared, old, new };
    let mut all = Vec::new();
    for file in search.between(&before, &after) {
        if is_named_like_archive(Path::new(&file.name)) {
            all.extend(search.in_archive(file, &after));
        } else {
            all.push(file);
        }
    }
    all
}

impl Search<'_> {
    fn between(&self, old: &Scope, new: &Scope) -> Vec<Differing> {
        let keys = Vec::from_iter(BTreeSet::from_iter(old.0.keys().chain(new.0.keys())));
        let found = parallel::map(&keys, |&key| self.differing(old.0.get(key), new.0.get(key)));
        found.into_iter().flatten().collect()
    }

    fn differing(&self, old: Option<&File>, new: Option<&File>) -> Option<Differing> {
        let name = &new.or(old)?.name;
        let (mut old, new) = (old.map(|it| &*it.path), new.map(|it| &*it.path));
        // That holds whatever its bytes are, so they needn't be read again.
        if self.compared.answers_for(old, new) {
            return None;
        }
        if let (Some(before), Some(after)) = (old, new) {
            match self.history(before, after) {
                Some(History::Same) => return None,
                Some(History::Changed) => {}
                Some(History::New) => old = None,
                None if self.have_same_bytes(before, after).unwrap_or(false) => return None,
                None => {}
            }
        }
        Some(Differing {
            name: name.clone(),
            old: old.map(Into::into),
            new: new.map(Into::into),
        })
    }

    /// Git knows it, unless the file has moved or lies in an archive.
    fn history(&self, old: &Path, new: &Path) -> Option<History> {
        let is_packed = self.old.archive_around(old).is_some_and(|it| it != old);
        if old != new || is_packed {
            return None;
        }
        self.old.files().history(old)
    }

    fn have_same_bytes(&self, old: &Path, new: &Path) -> io::Result<bool> {
        let (mut before, length) = self.old.files_for_later(old).open(old)?;
        let (mut after, new_length) = self.new.files_for_later(new).open(new)?;
        if length != new_length {
            return Ok(false);
        }
        let room = length.min(PIECE_BYTES) as usize;
        let (mut ours, mut theirs, mut left) = (vec![0; room], vec![0; room], length);
        while left > 0 {
            let size = left.min(PIECE_BYTES) as usize;
            before.read_exact(&mut ours[..size])?;
            after.read_exact(&mut theirs[..size])?;
            if ours[..size] != theirs[..size] {
                return Ok(false);
            }
            left -= size as u64;
        }
        Ok(true)
    }

    /// What differs in it. It stands for itself too if it is damaged, or if its new time lets other files win.
    fn in_archive(&self, archive: Differing, new_scope: &Scope) -> Vec<Differing> {
        let prefix = format!("{}/", archive.name);
        let open = |snapshot: &Snapshot, path: &Option<PathBuf>| match path {
            Some(path) => {
                let made = snapshot.archive(path).ok()?.time_stamp();
                Some((Scope::within(snapshot, path, &prefix), Some(made)))
            }
            None => Some((Scope::default(), None)),
        };
        let (Some((old, old_time)), Some((new, new_time))) =
            (open(self.old, &archive.old), open(self.new, &archive.new))
        else {
            return vec![archive];
        };
        let mut found = self.between(&old, &new);
        if let (Some(before), Some(after)) = (old_time, new_time)
            && before != after
        {
            let others = new_scope
                .0
                .values()
                .filter(|it| is_named_like_archive(&it.path) && it.name != archive.name);
            let mut times =
                others.filter_map(|it| Some(self.new.archive(&it.path).ok()?.time_stamp()));
            if times.any(|time| (before.min(after)..=before.max(after)).contains(&time)) {
                found.insert(0, archive);
            }
        }
        found
    }
}

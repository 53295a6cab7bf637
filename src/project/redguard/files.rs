//! The single files of an original and of a mod.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;

use crate::db::Snapshot;
use crate::project::names::{MAP_PATCH_FILE, VOICE_PATCH_FILE};
use crate::project::text::read_text;
use crate::redguard::game::{ModData, changed_lines};
use crate::redguard::patch::PatchFile;
use crate::redguard::syntax::Ini;
use crate::text::{Source, file_name};
use crate::vfs::Unreadable;

/// What some mods have beside their patches.
struct OtherFiles {
    data: Arc<ModData>,
    unreadable: Vec<(PathBuf, Unreadable)>,
}

#[derive(Clone)]
struct HasByteOrderMark(bool);

pub fn parse_ini(snapshot: &Snapshot, file: &Arc<Source>) -> Arc<Ini> {
    snapshot.parsed(file, || Arc::new(Ini::parse(file.clone())))
}

pub fn read_patch(snapshot: &Snapshot, path: &Path) -> Result<Arc<PatchFile>, Unreadable> {
    let patch = snapshot.derive(&[path], |snapshot| {
        let file = read_text(snapshot, path)?;
        Ok(Arc::new(PatchFile::parse(
            file,
            has_byte_order_mark(snapshot, path),
        )))
    });
    Result::clone(&patch)
}

/// Editors hide the mark, so only the disk can tell.
pub fn has_byte_order_mark(snapshot: &Snapshot, path: &Path) -> bool {
    let HasByteOrderMark(has_mark) = snapshot.load(path, |files| {
        let bytes = files.bytes(path).unwrap_or_default();
        HasByteOrderMark(Encoding::for_bom(&bytes).is_some())
    });
    has_mark
}

/// The files that can't be read are added to `skipped`.
pub fn mod_data(
    snapshot: &Snapshot,
    mod_folders: &[&Path],
    skipped: &mut Vec<(PathBuf, Unreadable)>,
) -> Arc<ModData> {
    let found = snapshot.derive(mod_folders, |snapshot| {
        let (mut data, mut unreadable) = (ModData::default(), Vec::new());
        for folder in mod_folders {
            if snapshot.find(folder, MAP_PATCH_FILE).is_some() {
                data.map_changers.push(file_name(folder).into());
            }
            let Some(path) = snapshot.find(folder, VOICE_PATCH_FILE) else {
                continue;
            };
            match read_text(snapshot, &path) {
                Ok(file) => data.lines.extend(changed_lines(file.text())),
                Err(reason) => unreadable.push((path, reason)),
            }
        }
        OtherFiles {
            data: Arc::new(data),
            unreadable,
        }
    });
    skipped.extend_from_slice(&found.unreadable);
    found.data.clone()
}

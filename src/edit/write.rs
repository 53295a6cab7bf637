//! Writes a file so that it is either as before or as wanted, and nothing else about it changes.
//! Each error is to follow the file's name.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::gate::{READ_ONLY, encode_like, saved_bytes};
use super::interrupt::without_interruption;
use crate::db::Snapshot;
use crate::text::Source;

/// The bytes of the file that `old` was read from, and those that it would have with the text `new`.
pub fn encoded(snapshot: &Snapshot, old: &Source, new: &str) -> Result<(Vec<u8>, Vec<u8>), String> {
    let (bytes, encoding) = saved_bytes(snapshot, old)?;
    let new = encode_like(&bytes, encoding, new);
    Ok((bytes, new))
}

/// Replaces the file that `old` was read from. `new` has passed the gate.
pub fn rewrite(snapshot: &Snapshot, old: &Source, new: &str) -> Result<(), String> {
    let bytes = match encoded(snapshot, old, new) {
        Ok((_, bytes)) => bytes,
        // It was just written under another of its names.
        Err(_) if encoded(snapshot, &Source::new(&old.path, new), new).is_ok() => return Ok(()),
        Err(reason) => return Err(reason),
    };
    write(&old.path, &bytes)
}

/// Writes what a command made. A file that exists is replaced only if `is_output` says that it is of that kind,
/// and never if it was read: swapped arguments must not cost anyone their mod.
pub fn write_output(
    snapshot: &Snapshot,
    path: &Path,
    bytes: &[u8],
    is_output: impl Fn(&Path) -> bool,
) -> Result<(), String> {
    if let Ok(output) = fs::metadata(path)
        && output.is_file()
    {
        let is_same =
            |input: &Path| input.is_file() && same_file::is_same_file(input, path).unwrap_or(false);
        if snapshot.paths_read().iter().any(|input| is_same(input)) {
            return Err(
                "is one of the files that were read, so it is left alone. Choose another name"
                    .into(),
            );
        }
        if !is_output(path) || !is_output(&snapshot.files().real_path(path)) {
            return Err(
                "exists and is another kind of file, so it is left alone. Choose another name"
                    .into(),
            );
        }
    }
    write(path, bytes)
}

/// A new file among the system's temporary ones. It stays, since a browser reads it after the program has ended.
pub fn write_temporary_page(html: &str) -> Result<PathBuf, String> {
    let write = || -> io::Result<PathBuf> {
        let mut page = tempfile::Builder::new()
            .prefix("combat-ls-")
            .suffix(".html")
            .tempfile()?;
        page.write_all(html.as_bytes())?;
        Ok(page.keep()?.1)
    };
    write().map_err(|error| format!("the page can't be written: {error}"))
}

/// Keeps the permissions of a file that exists, its owner and its links.
fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let written = match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(metadata) if metadata.permissions().readonly() => return Err(READ_ONLY.into()),
        Ok(metadata) => without_interruption(|| replace(path, &metadata, bytes)),
        Err(_) => without_interruption(|| create(path, bytes)),
    };
    written.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => "can't be written: there is no such folder".into(),
        _ => format!("can't be written: {error}"),
    })
}

/// The whole new text, safe on the disk beside its place.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    // Made like any new file, so that it gets the usual permissions.
    let create = |path: &Path| fs::File::create_new(path);
    let mut draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create)?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft(path, bytes)?.persist(path)?;
    Ok(())
}

fn replace(path: &Path, metadata: &fs::Metadata, bytes: &[u8]) -> io::Result<()> {
    let path = dunce::canonicalize(path)?;
    let draft = draft(&path, bytes)?;
    if link_count(&path)? > 1 || give_to_owner(draft.as_file(), metadata).is_err() {
        return overwrite(&path, bytes, draft);
    }
    draft.as_file().set_permissions(metadata.permissions())?;
    draft.persist(&path)?;
    Ok(())
}

/// A file with several names has to be written in place, or the other names would keep the old text.
/// So has another user's file, which would become ours.
/// If that fails half-way, the draft stays.
fn overwrite(path: &Path, bytes: &[u8], draft: NamedTempFile) -> io::Result<()> {
    let mut file = fs::OpenOptions::new().write(true).open(path)?;
    let mut write = || {
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()
    };
    let Err(error) = write() else { return Ok(()) };
    let (_, kept) = draft.keep()?;
    Err(io::Error::other(format!(
        "{error}. Its whole text is in {}",
        kept.display()
    )))
}

/// Only root may give a file to another user.
#[cfg(unix)]
fn give_to_owner(draft: &fs::File, old: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let new = draft.metadata()?;
    // Some file systems refuse even a change to what is there already.
    if (new.uid(), new.gid()) == (old.uid(), old.gid()) {
        return Ok(());
    }
    fchown(draft, Some(old.uid()), Some(old.gid()))
}

/// Who may use a file is mostly taken from its folder there.
#[cfg(windows)]
fn give_to_owner(_: &fs::File, _: &fs::Metadata) -> io::Result<()> {
    Ok(())
}

#[cfg(unix)]
fn link_count(path: &Path) -> io::Result<u64> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&fs::metadata(path)?))
}

#[cfg(windows)]
fn link_count(path: &Path) -> io::Result<u64> {
    Ok(winapi_util::file::information(fs::File::open(path)?)?.number_of_links())
}

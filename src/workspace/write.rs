//! Writes a file so that it is either as before or as wanted, and nothing else about it changes.

use std::fs;
use std::io::Write;
use std::path::Path;

use encoding_rs::Encoding;

use super::disk::read_bytes;
use crate::text::Source;

/// Replaces the file that `old` was read from. The error is to follow the file's name.
pub fn rewrite(old: &Source, new: &str, encoding: &'static Encoding) -> Result<(), String> {
    let bytes = read_bytes(&old.path).map_err(|reason| reason.to_string())?;
    let (text, encoding, _) = encoding.decode(&bytes);
    if text != old.text() {
        return Err("changed while it was being checked, so it is left alone".into());
    }
    let bom = &bytes[..Encoding::for_bom(&bytes).map_or(0, |(_, length)| length)];
    let encode = |text| [bom, &encoding.encode(text).0].concat();
    if encode(old.text()) != bytes {
        return Err(format!(
            "has bytes that aren't {}, which writing would damage, so it is left alone",
            encoding.name()
        ));
    }
    write_atomically(&old.path, &encode(new))
}

/// Keeps the permissions of a file that exists, and writes through a link. The error is to follow the file's name.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let failed = |error: std::io::Error| format!("can't be written: {error}");
    let Ok(metadata) = fs::metadata(path) else {
        return fs::write(path, bytes).map_err(failed);
    };
    if !metadata.is_file() {
        return Err("can't be written: it is not a regular file".into());
    }
    if metadata.permissions().readonly() {
        return Err("is read-only, so it is left alone. Clear that mark and try again".into());
    }
    let replace = || {
        let path = dunce::canonicalize(path)?;
        let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        draft.write_all(bytes)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only root would otherwise take one.
            _ = fchown(draft.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        draft.as_file().set_permissions(metadata.permissions())?;
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
        Ok(())
    };
    replace().map_err(failed)
}

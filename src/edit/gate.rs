//! The one way out: every edit passes here before it is written, or sent to an editor.
//! Where it isn't sure that only the intended bytes change, it refuses, and names the file and the reason.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::db::Snapshot;
use crate::ide::Refusal;
use crate::ide::words::visible;
use crate::limits::FILE_BYTES;
use crate::project::{is_original, read_text, settings_for};
use crate::text::{Edit, PathKey, Source, Span, file_name};
use crate::vfs::Unreadable;

const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

/// Helix picks a file's encoding from this many bytes.
const HELIX_SAMPLE: usize = 8 << 10;

/// The edits to one file that have passed.
pub struct FileChange {
    pub file: Arc<Source>,
    /// In order, and without overlap.
    pub edits: Vec<Edit>,
    /// The file has to be made first.
    pub is_new: bool,
}

/// What the gate must know of the editor that takes an edit.
#[derive(Clone, Copy, Default)]
pub struct Editor {
    pub makes_files: bool,
    pub is_helix: bool,
}

/// The rules for any edit. `is_named` tells the files that the user has named, or is working in.
pub fn admit(
    snapshot: &Snapshot,
    edits: &[Edit],
    is_named: impl Fn(&PathKey) -> bool,
) -> Result<Vec<FileChange>, Refusal> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for edit in edits {
        files
            .entry(&edit.place.file.key)
            .or_default()
            .push(edit.clone());
    }
    let mut changes = Vec::new();
    for (key, mut edits) in files {
        edits.sort_by_key(|edit| edit.place.span);
        let file = edits[0].place.file.clone();
        let is_new = file.text().is_empty()
            && read_text(snapshot, &file.path).err() == Some(Unreadable::Absent);
        let change = FileChange {
            file,
            edits,
            is_new,
        };
        let protection = if is_named(key) {
            None
        } else {
            protection_of(snapshot, &change.file.path)
        };
        if let Some(reason) = protection.or_else(|| change.flaw()) {
            return Err(refusal(&change.file.path, &reason));
        }
        changes.push(change);
    }
    Ok(changes)
}

/// Why a file is changed only if the user names it.
pub fn protection_of(snapshot: &Snapshot, path: &Path) -> Option<String> {
    let real = snapshot.files().real_path(path);
    for path in [path, &real] {
        if settings_for(snapshot, path).excludes(path) {
            return Some("is excluded in combat-ls.toml, so it is left alone".into());
        }
        if is_original(path) {
            return Some("is the original that every patch builds on, so it is left alone".into());
        }
    }
    None
}

/// Also the rules for an editor, which may read a closed file with other letters than we do.
pub fn admit_for(
    snapshot: &Snapshot,
    editor: Editor,
    at_hand: &PathKey,
    edits: &[Edit],
) -> Result<Vec<FileChange>, Refusal> {
    let mut changes = admit(snapshot, edits, |key| key == at_hand)?;
    for change in &mut changes {
        let path = change.file.path.clone();
        let verdict = if change.is_new {
            check_new(snapshot, editor, &path)
        } else if snapshot.buffers().contains_key(&change.file.key) {
            misreading(snapshot, &change.file).map_or(Ok(()), Err)
        } else {
            check_closed(snapshot, editor, change)
        };
        verdict.map_err(|reason| refusal(&path, &reason))?;
    }
    Ok(changes)
}

/// Says so if the editor has lost letters of an open file, which saving would make final.
pub fn misreading(snapshot: &Snapshot, file: &Source) -> Option<String> {
    if !file.text().contains(REPLACEMENT) {
        return None;
    }
    let saved = snapshot.files().bytes(&file.path).ok()?;
    let is_broken_on_disk = str::from_utf8(&saved).is_ok();
    (!is_broken_on_disk).then(|| {
        format!(
            "is open in the wrong encoding, so some letters show as {REPLACEMENT}, and saving would lose them. \
             Open it again in its own encoding, such as Windows-1250 or Windows-1252"
        )
    })
}

fn check_new(snapshot: &Snapshot, editor: Editor, path: &Path) -> Result<(), String> {
    if !editor.makes_files {
        return Err("would be a new file, and this editor can't make one for us".into());
    }
    // The games don't tell names apart by their letter case.
    let folder = path.parent().unwrap_or(path);
    match snapshot.find(folder, &file_name(path)) {
        Some(_) => Err("exists already".into()),
        None => Ok(()),
    }
}

fn check_closed(
    snapshot: &Snapshot,
    editor: Editor,
    change: &mut FileChange,
) -> Result<(), String> {
    let (file, files) = (&change.file, snapshot.files());
    if files.is_read_only(&file.path) {
        return Err(READ_ONLY.into());
    }
    let (bytes, _) = saved_bytes(snapshot, file)?;
    if editor.is_helix && is_misread_by_helix(&bytes) {
        return Err(
            "has letters that Helix would misread and lose. Make this change in another editor"
                .into(),
        );
    }
    if !has_one_line_end(file.text()) {
        return Err(
            "has mixed or unusual line ends, which an editor may change. Open it, and try again"
                .into(),
        );
    }
    for edit in &mut change.edits {
        *edit = without_uncertain_column(edit).ok_or_else(|| {
            let line = file.line_number(edit.place.span.start) + 1;
            format!(
                "has letters outside A to Z on line {line}, so the place of the change isn't certain \
                 while it is closed. Open it, and try again"
            )
        })?;
    }
    Ok(())
}

/// The bytes that `file` was read from and their encoding, if they still are what the disk has,
/// and if its text gives them back exactly.
pub(super) fn saved_bytes(
    snapshot: &Snapshot,
    file: &Source,
) -> Result<(Vec<u8>, &'static encoding_rs::Encoding), String> {
    let bytes = snapshot
        .files()
        .bytes(&file.path)
        .map_err(|reason| reason.to_string())?;
    let (text, encoding, _) = settings_for(snapshot, &file.path).encoding.decode(&bytes);
    if text != file.text() {
        return Err("changed while it was being checked, so it is left alone. Try again".into());
    }
    if encode_like(&bytes, encoding, &text) != bytes {
        let name = encoding.name();
        return Err(format!(
            "has bytes that aren't {name}, which writing would damage, so it is left alone"
        ));
    }
    Ok((bytes, encoding))
}

pub(super) const READ_ONLY: &str =
    "is read-only, so it is left alone. Clear that mark and try again";

/// With the byte-order mark of `old`, if it has one.
pub(super) fn encode_like(
    old: &[u8],
    encoding: &'static encoding_rs::Encoding,
    text: &str,
) -> Vec<u8> {
    let mark = encoding_rs::Encoding::for_bom(old).map_or(0, |(_, length)| length);
    [&old[..mark], &encoding.encode(text).0].concat()
}

fn refusal(path: &Path, reason: &str) -> Refusal {
    format!("{} {reason}.", visible(&file_name(path), 100))
}

impl FileChange {
    fn flaw(&self) -> Option<String> {
        if self.file.is_compiled {
            return Some("is compiled, so it is left alone. Change its scripts instead".into());
        }
        let mut length = self.file.text().len();
        let mut last_end = 0;
        for Edit { place, text } in &self.edits {
            let is_same_text =
                Arc::ptr_eq(&place.file, &self.file) || place.file.text() == self.file.text();
            if !is_same_text || place.span.start < last_end {
                return Some("would get two changes in one place, so it is left alone".into());
            }
            // Only ASCII means the same in every encoding that the file may have.
            if !text.is_ascii() {
                return Some("would get letters outside A to Z, which it might not keep. Make this change by hand".into());
            }
            last_end = place.span.end;
            length = length + text.len() - place.span.len();
        }
        (length > FILE_BYTES).then(|| {
            format!(
                "would grow past the limit of {} MiB, so it is left alone",
                FILE_BYTES >> 20
            )
        })
    }
}

/// The start looks like UTF-8, and the rest is something else.
fn is_misread_by_helix(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_err_and(|error| error.valid_up_to() >= HELIX_SAMPLE)
}

/// All CRLF, or all LF.
fn has_one_line_end(text: &str) -> bool {
    let returns = text.matches('\r').count();
    returns == 0
        || (text.matches("\r\n").count() == returns && text.matches('\n').count() == returns)
}

/// The same edit, with no end that follows a character outside ASCII on its line.
fn without_uncertain_column(edit: &Edit) -> Option<Edit> {
    let (file, span) = (&edit.place.file, edit.place.span);
    let is_certain = |offset: usize| file.text()[file.full_line(offset).start..offset].is_ascii();
    if is_certain(span.start) && is_certain(span.end) {
        return Some(edit.clone());
    }
    // Lines that are added after a line's text can as well be added before the next line.
    let next_line = file.full_line(span.start).end;
    let line_end = file.text().get(span.end..next_line)?;
    let lines = edit.text.strip_prefix(line_end)?;
    (span.is_empty() && matches!(line_end, "\n" | "\r\n")).then(|| {
        file.place(Span::at(next_line))
            .replace(format!("{lines}{line_end}"))
    })
}

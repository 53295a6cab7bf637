//! What every source of files can do, and why a file can't be read.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;

use super::listing::Entry;
use crate::ide::Finding;
use crate::ide::rules::UNREADABLE_FILE;
use crate::limits::FILE_BYTES;
use crate::text::{Source, Span};

pub trait Stream: Read + Seek {}

impl<T: Read + Seek> Stream for T {}

#[derive(Clone, Copy, PartialEq)]
pub enum History {
    Same,
    Changed,
    /// It is only today's, though it stands in for the earlier one.
    New,
}

pub trait Files: Send + Sync {
    /// The file's bytes, and how many there are.
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Stream>, u64)>;

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>>;

    fn is_folder(&self, path: &Path) -> bool;

    /// With links resolved.
    fn real_path(&self, path: &Path) -> PathBuf {
        path.into()
    }

    fn is_read_only(&self, _path: &Path) -> bool {
        false
    }

    /// Whether they lie in an archive, where no editor can open them.
    fn is_packed(&self) -> bool {
        false
    }

    /// For files of an earlier time: how the one at this path relates to today's, if that is known without reading it.
    fn history(&self, _path: &Path) -> Option<History> {
        None
    }

    /// Says that a result depends on whether this file or folder is there.
    fn watch(&self, _path: &Path) {}

    /// Says that much below this folder is going to be read.
    fn watch_below(&self, _folder: &Path) {}

    /// Stops watching the other folders.
    fn keep_watching(&self, _is_in_use: &dyn Fn(&Path) -> bool) {}
}

impl dyn Files + '_ {
    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>, Unreadable> {
        self.bytes_up_to(path, FILE_BYTES)?
            .ok_or(Unreadable::TooLarge)
    }

    /// Nothing if it has more than `limit`.
    pub fn bytes_up_to(&self, path: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
        let (stream, length) = self.open(path)?;
        if length > limit as u64 {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(length as usize + 1);
        // It may have grown since it was opened.
        stream.take(limit as u64 + 1).read_to_end(&mut bytes)?;
        Ok((bytes.len() <= limit).then_some(bytes))
    }

    pub fn text(&self, path: &Path, encoding: &'static Encoding) -> Text {
        let bytes = self.bytes(path)?;
        let (text, used, _) = encoding.decode(&bytes);
        if !used.is_ascii_compatible() {
            return Err(Unreadable::Utf16);
        }
        let mut text = text.into_owned();
        // The decoder reserves room for the worst case.
        text.shrink_to_fit();
        if self.is_packed() {
            return Ok(Source::compiled(path, text));
        }
        Ok(Source::new(path, text))
    }
}

pub type Text = Result<Arc<Source>, Unreadable>;

#[derive(Clone, Debug, PartialEq)]
pub enum Unreadable {
    Absent,
    Io(String),
    TooLarge,
    Utf16,
    /// With what to say after its name.
    Damaged(String),
}

impl Unreadable {
    pub fn finding(&self, path: &Path) -> Finding {
        let start = Source::new(path, "").place(Span::at(0));
        UNREADABLE_FILE.at(start, format!("This file {self}."))
    }
}

/// To follow a file's name.
impl std::fmt::Display for Unreadable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Absent => f.write_str("can't be read: there is no such file or folder"),
            Self::Io(reason) => write!(f, "can't be read: {reason}"),
            Self::Damaged(what) => f.write_str(what),
            Self::TooLarge => {
                let limit = FILE_BYTES >> 20;
                write!(
                    f,
                    "is larger than the limit of {limit} MiB, so it isn't checked"
                )
            }
            Self::Utf16 => f.write_str(
                "is saved as UTF-16, which the game can't read. Save it again as ANSI: \
                 in Notepad, under File, Save As, Encoding",
            ),
        }
    }
}

impl From<io::Error> for Unreadable {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::Absent,
            _ => Self::Io(error.to_string()),
        }
    }
}

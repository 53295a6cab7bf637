//! An archive's header, and the names in it.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

use smol_str::SmolStr;

use crate::cancel::stop_if_cancelled;
use crate::limits::{ARCHIVE_ENTRIES, NESTING};
use crate::vfs::files::{Stream, Unreadable};

const COMMENT_BYTES: usize = 256;
const SIGNATURE: &[u8] = b"PSVDSC_V2.00";
const NUMBERS_AT: usize = 272;
const HEADER_BYTES: usize = 296;
/// Any other value means plain.
const ZIPPED: u32 = 0xA0;

const NAME_BYTES: usize = 64;
const ENTRY_BYTES: usize = 80;
const IS_FOLDER: u32 = 0x8000_0000;
const IS_LAST: u32 = 0x4000_0000;

const FOREIGN: &str = "it is another kind of file";
const CUT_OFF: &str = "it ends too early. Download or copy it again";
const LOOPING: &str = "its folders go round in a circle";

pub struct Catalog {
    /// Those of one folder stand together, sorted by name.
    pub entries: Vec<CatalogEntry>,
    pub root: Range<usize>,
    pub is_zipped: bool,
    /// In the format of DOS, in which a later time is a larger number.
    pub time_stamp: u32,
}

pub struct CatalogEntry {
    /// In upper case. Empty if it is no plain name, such as `..` or `C:\X`.
    pub name: SmolStr,
    pub item: Item,
    is_last: bool,
}

pub enum Item {
    File {
        offset: u32,
        size: u32,
    },
    /// Indices into the entries.
    Folder(Range<u32>),
}

fn damaged(reason: &str) -> Unreadable {
    Unreadable::Damaged(format!("is no archive that can be read: {reason}"))
}

/// The little-endian numbers that `bytes` starts with.
pub fn numbers<const N: usize>(bytes: &[u8]) -> [u32; N] {
    std::array::from_fn(|index| u32::from_le_bytes(std::array::from_fn(|at| bytes[index * 4 + at])))
}

impl Catalog {
    pub fn read(mut stream: Box<dyn Stream>, length: u64) -> Result<Self, Unreadable> {
        let mut header = Vec::new();
        stream
            .by_ref()
            .take(HEADER_BYTES as u64)
            .read_to_end(&mut header)?;
        if !header
            .get(COMMENT_BYTES..)
            .is_some_and(|rest| rest.starts_with(SIGNATURE))
        {
            return Err(damaged(FOREIGN));
        }
        if header.len() < HEADER_BYTES {
            return Err(damaged(CUT_OFF));
        }
        let [count, _files, time_stamp, _size, start, format] = numbers(&header[NUMBERS_AT..]);
        let start = if start == 0 {
            HEADER_BYTES as u64
        } else {
            start.into()
        };
        if start + u64::from(count) * ENTRY_BYTES as u64 > length {
            return Err(damaged(CUT_OFF));
        }
        if count as usize > ARCHIVE_ENTRIES {
            return Err(damaged(&format!(
                "it has more than the limit of {ARCHIVE_ENTRIES} files"
            )));
        }
        stream.seek(SeekFrom::Start(start))?;
        let mut catalog = Self {
            entries: read_entries(BufReader::new(stream), count as usize)?,
            root: 0..0,
            is_zipped: format == ZIPPED,
            time_stamp,
        };
        if catalog.is_longer_than(length) {
            return Err(damaged(CUT_OFF));
        }
        let mut is_taken = vec![false; catalog.entries.len()];
        catalog.root = catalog.link_folder(0, &mut is_taken, 0)?;
        Ok(catalog)
    }

    fn is_longer_than(&self, length: u64) -> bool {
        self.entries.iter().any(|entry| match entry.item {
            Item::File { size: 0, .. } | Item::Folder(_) => false,
            // How long a zipped file is stands only in its blocks.
            Item::File { offset, .. } if self.is_zipped => u64::from(offset) >= length,
            Item::File { offset, size } => u64::from(offset) + u64::from(size) > length,
        })
    }

    /// Finds the end of the folder that starts at `first`, and of each folder below it.
    fn link_folder(
        &mut self,
        first: usize,
        is_taken: &mut [bool],
        depth: usize,
    ) -> Result<Range<usize>, Unreadable> {
        if depth > NESTING {
            return Err(damaged(&format!(
                "its folders are nested deeper than the limit of {NESTING}"
            )));
        }
        let first = first.min(self.entries.len());
        let mut end = first;
        while let Some(entry) = self.entries.get(end) {
            if std::mem::replace(&mut is_taken[end], true) {
                return Err(damaged(LOOPING));
            }
            end += 1;
            if entry.is_last {
                break;
            }
        }
        self.entries[first..end].sort_by(|a, b| a.name.cmp(&b.name));
        for index in first..end {
            if let Item::Folder(Range { start, .. }) = self.entries[index].item {
                let inner = self.link_folder(start as usize, is_taken, depth + 1)?;
                self.entries[index].item = Item::Folder(inner.start as u32..inner.end as u32);
            }
        }
        Ok(first..end)
    }

    pub fn entries_in(&self, folder: &Range<u32>) -> &[CatalogEntry] {
        &self.entries[folder.start as usize..folder.end as usize]
    }
}

fn read_entries(mut stream: impl Read, count: usize) -> io::Result<Vec<CatalogEntry>> {
    let mut entries = Vec::with_capacity(count);
    let mut bytes = [0; ENTRY_BYTES];
    for _ in 0..count {
        stop_if_cancelled();
        stream.read_exact(&mut bytes)?;
        let [offset, size, kind] = numbers(&bytes[NAME_BYTES..]);
        entries.push(CatalogEntry {
            name: plain_name(&bytes[..NAME_BYTES]),
            item: if kind & IS_FOLDER == 0 {
                Item::File { offset, size }
            } else {
                Item::Folder(offset..offset)
            },
            is_last: kind & IS_LAST != 0,
        });
    }
    Ok(entries)
}

fn plain_name(padded: &[u8]) -> SmolStr {
    let end = memchr::memchr(0, padded).unwrap_or(padded.len());
    let bytes = padded[..end].trim_ascii_end();
    let is_path =
        memchr::memchr3(b'/', b'\\', b':', bytes).is_some() || matches!(bytes, b"." | b"..");
    if is_path {
        return SmolStr::default();
    }
    encoding_rs::WINDOWS_1252
        .decode_without_bom_handling(bytes)
        .0
        .to_uppercase()
        .into()
}

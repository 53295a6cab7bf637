//! ENGLISH.RTX: voice lines and their subtitles. It is mostly audio, which is never read.

use std::collections::BTreeMap;
use std::io::{Read, Seek};

use super::file::{Damage, GameFile, LONGEST_TEXT, bytes_at, check_count, text};
use crate::ide::words::visible;

/// Subtitles by label.
pub type Lines = BTreeMap<String, String>;

const FOOTER_SIZE: u64 = 12;
const INDEX_ENTRY_SIZE: usize = 12;
const TEXT_OFFSET: u64 = 6;

pub fn read_lines(stream: impl Read + Seek) -> Result<Lines, Damage> {
    let mut file = GameFile::new(stream)?;
    let footer = file.read(
        file.size.saturating_sub(FOOTER_SIZE),
        FOOTER_SIZE,
        "the file",
    )?;
    if !footer.starts_with(b"RNAV") {
        return Err(Damage("it doesn't end with an RNAV index".into()));
    }
    let number = |bytes: &[u8], at| {
        bytes_at(bytes, at, "the index").map(|bytes| u64::from(u32::from_le_bytes(bytes)))
    };
    let count = number(&footer, 8)?;
    check_count(count as usize, "lines")?;
    let index = file.read(
        number(&footer, 4)?,
        count * INDEX_ENTRY_SIZE as u64,
        "the index",
    )?;
    let mut lines = Lines::new();
    for entry in index.chunks(INDEX_ENTRY_SIZE) {
        let (label, offset, size) = (text(&entry[..4]), number(entry, 4)?, number(entry, 8)?);
        let what = format!("the line `{label}`");
        file.check(offset, size, &what)?;
        let length =
            u16::from_le_bytes(bytes_at(&file.read(offset, TEXT_OFFSET, &what)?, 2, &what)?).into();
        if TEXT_OFFSET + length > size {
            return Err(Damage(format!(
                "the text of {what} is longer than its record"
            )));
        }
        let subtitle = text(&file.read(offset + TEXT_OFFSET, length, &what)?);
        lines.entry(label).or_insert(subtitle);
    }
    Ok(lines)
}

/// The labels and subtitles of a mod's `RTX Changes.txt`, whose lines are an index, a label and a text, parted by tabs.
pub fn changed_lines(changes: &str) -> impl Iterator<Item = (String, String)> {
    crate::text::lines(changes).filter_map(|line| {
        let mut columns = changes[line].splitn(3, '\t');
        let (index, label) = (columns.next()?, columns.next()?);
        index.trim().parse::<u32>().ok()?;
        let subtitle = visible(columns.next().unwrap_or_default().trim(), LONGEST_TEXT);
        Some((visible(label, LONGEST_TEXT), subtitle))
    })
}

//! MAIN.SFX: sound effects. Only their number matters here.

use std::io::{Read, Seek};

use super::file::{Damage, GameFile, bytes_at};

const COUNT_OFFSET: usize = 0x28;

pub fn read_sound_count(stream: impl Read + Seek) -> Result<u32, Damage> {
    let header = GameFile::new(stream)?.read(0, COUNT_OFFSET as u64 + 4, "the header")?;
    if !header.starts_with(b"FXHD") {
        return Err(Damage("it doesn't start with FXHD".into()));
    }
    Ok(u32::from_le_bytes(bytes_at(
        &header,
        COUNT_OFFSET,
        "the header",
    )?))
}

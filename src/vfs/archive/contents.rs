//! The bytes of one file in an archive.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::catalog::numbers;
use crate::cancel::stop_if_cancelled;
use crate::vfs::files::Stream;

/// Nothing is unpacked before it is read, so a file past a limit costs nothing.
pub struct Contents {
    /// At the next byte that is needed.
    archive: Box<dyn Stream>,
    /// Bytes of the file that haven't been taken from the archive yet.
    left: u64,
    /// The block that is being read, in a zipped archive.
    block: Option<Cursor<Vec<u8>>>,
}

fn damaged(reason: &str) -> io::Error {
    io::Error::other(format!("its archive is damaged: {reason}"))
}

fn cut_off() -> io::Error {
    damaged("it ends too early")
}

impl Contents {
    pub fn new(
        mut archive: Box<dyn Stream>,
        offset: u32,
        size: u32,
        is_zipped: bool,
    ) -> io::Result<Self> {
        // A zipped file starts with its length, its block size and its number of blocks. The catalog tells enough.
        let header = if is_zipped { 12 } else { 0 };
        archive.seek(SeekFrom::Start(u64::from(offset) + header))?;
        Ok(Self {
            archive,
            left: size.into(),
            block: is_zipped.then(Cursor::default),
        })
    }

    fn take(&mut self, length: u32) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.archive
            .by_ref()
            .take(length.into())
            .read_to_end(&mut bytes)?;
        if bytes.len() < length as usize {
            return Err(cut_off());
        }
        Ok(bytes)
    }

    fn unpack_block(&mut self) -> io::Result<Vec<u8>> {
        stop_if_cancelled();
        let [length, packed_length, _block_size] = numbers(&self.take(12)?);
        // Packing makes data longer by a few bytes at worst.
        let is_possible = u64::from(packed_length) <= u64::from(length) * 2 + 64;
        if length == 0 || u64::from(length) > self.left || !is_possible {
            return Err(damaged("a block has a wrong length"));
        }
        match decompress_to_vec_zlib_with_limit(&self.take(packed_length)?, length as usize) {
            Ok(block) if block.len() == length as usize => {
                self.left -= u64::from(length);
                Ok(block)
            }
            Err(error) if error.status == TINFLStatus::HasMoreOutput => {
                Err(damaged("a block unpacks to more than it says"))
            }
            _ => Err(damaged("a block can't be unpacked")),
        }
    }
}

impl Read for Contents {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(block) = &mut self.block else {
            let length = self.archive.by_ref().take(self.left).read(buffer)?;
            self.left -= length as u64;
            if length == 0 && self.left > 0 && !buffer.is_empty() {
                return Err(cut_off());
            }
            return Ok(length);
        };
        if block.position() < block.get_ref().len() as u64 || self.left == 0 {
            return block.read(buffer);
        }
        let block = Cursor::new(self.unpack_block()?);
        self.block.insert(block).read(buffer)
    }
}

impl Seek for Contents {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::Error::other(
            "a file in an archive is only read from its start",
        ))
    }
}

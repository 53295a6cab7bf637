//! Takes little-endian numbers and lines from the front of a compiled file.

/// What is left to read.
#[derive(Clone, Copy)]
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn signed(&mut self) -> Option<i32> {
        self.array().map(i32::from_le_bytes)
    }

    pub fn unsigned(&mut self) -> Option<usize> {
        Some(self.signed()?.cast_unsigned() as usize)
    }

    /// Without its `\n`.
    pub fn line(&mut self) -> Option<&'a [u8]> {
        let line = self.take(memchr::memchr(b'\n', self.0)?)?;
        self.byte()?;
        Some(line)
    }
}

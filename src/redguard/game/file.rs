//! A binary file of the game, read in parts.

use std::io::{self, Read, Seek, SeekFrom};

use crate::ide::words::visible;
use crate::limits::{GAME_BYTES, GAME_RECORDS};

/// Characters of a name or a subtitle that are kept.
pub const LONGEST_TEXT: usize = 400;

/// What is wrong with a game file, to follow its name in a message.
#[derive(Clone, Debug, PartialEq)]
pub struct Damage(pub String);

impl From<io::Error> for Damage {
    fn from(error: io::Error) -> Self {
        Self(error.to_string())
    }
}

/// Reads parts of a file, each checked against its size before any memory is taken for it.
pub struct GameFile<R> {
    stream: R,
    pub size: u64,
    budget: u64,
}

impl<R: Read + Seek> GameFile<R> {
    pub fn new(mut stream: R) -> Result<Self, Damage> {
        Ok(Self {
            size: stream.seek(SeekFrom::End(0))?,
            stream,
            budget: GAME_BYTES as u64,
        })
    }

    pub fn check(&self, offset: u64, length: u64, what: &str) -> Result<(), Damage> {
        if offset + length > self.size {
            Err(cut_short(what))
        } else {
            Ok(())
        }
    }

    pub fn read(&mut self, offset: u64, length: u64, what: &str) -> Result<Vec<u8>, Damage> {
        self.check(offset, length, what)?;
        let too_large = || {
            Damage(format!(
                "its tables are larger than the limit of {} MiB",
                GAME_BYTES >> 20
            ))
        };
        self.budget = self.budget.checked_sub(length).ok_or_else(too_large)?;
        let mut bytes = vec![0; length as usize];
        self.stream.seek(SeekFrom::Start(offset))?;
        self.stream.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

fn cut_short(what: &str) -> Damage {
    Damage(format!("{what} is cut short"))
}

/// The `N` bytes at `offset`.
pub fn bytes_at<const N: usize>(
    bytes: &[u8],
    offset: usize,
    what: &str,
) -> Result<[u8; N], Damage> {
    bytes
        .get(offset..)
        .and_then(<[u8]>::first_chunk)
        .copied()
        .ok_or_else(|| cut_short(what))
}

pub fn check_count(count: usize, what: &str) -> Result<(), Damage> {
    if count > GAME_RECORDS {
        Err(Damage(format!(
            "it has more than the limit of {GAME_RECORDS} {what}"
        )))
    } else {
        Ok(())
    }
}

/// Text up to its NUL padding, on one line.
pub fn text(bytes: &[u8]) -> String {
    let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    let text = yore::code_pages::CP437.decode(bytes);
    visible(&text.replace(['\r', '\n'], " "), LONGEST_TEXT)
}

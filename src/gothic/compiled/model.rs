//! Writes the animations of an `.MSB` file, a compiled model script, as `.mds` text again.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::bytes::Bytes;

const HEADER: u16 = 0xF000;
/// When and from which file it was compiled.
const SOURCE: u16 = 0xF100;
const ANIMATION: u16 = 0xF520;
const ALIAS: u16 = 0xF530;
const TAG: u16 = 0xF5A3;

/// Nothing for a file that is cut off, or of another kind.
pub fn decompile(bytes: &[u8]) -> Option<Vec<u8>> {
    if !bytes.starts_with(&HEADER.to_le_bytes()) {
        return None;
    }
    let mut bytes = Bytes(bytes);
    let mut text = Vec::new();
    let mut contents = DefaultHasher::new();
    while !bytes.0.is_empty() {
        let kind = u16::from_le_bytes(bytes.array()?);
        let length = bytes.unsigned()?;
        let chunk = Bytes(bytes.take(length)?);
        if kind != HEADER && kind != SOURCE {
            (kind, chunk.0).hash(&mut contents);
        }
        match kind {
            ANIMATION => animation(chunk, &mut text)?,
            ALIAS => alias(chunk, &mut text)?,
            TAG => tag(chunk, &mut text)?,
            _ => {}
        }
    }
    // So that two files also differ in their text where they differ only in what is left out, such as a sound.
    text.extend(format!("*checksum ({:x})\n", contents.finish()).bytes());
    Some(text)
}

fn animation(mut chunk: Bytes, text: &mut Vec<u8>) -> Option<()> {
    text.extend(b"ani (");
    shared_arguments(&mut chunk, text)?;
    let _direction = chunk.line()?;
    let (first, last) = (chunk.signed()?, chunk.signed()?);
    let _frames_kept = chunk.take(4)?;
    let rate = f32::from_le_bytes(chunk.array()?);
    text.extend(format!("F {first} {last} SPD:{rate})\n").bytes());
    Some(())
}

fn alias(mut chunk: Bytes, text: &mut Vec<u8>) -> Option<()> {
    text.extend(b"aniAlias (");
    shared_arguments(&mut chunk, text)?;
    text.extend(b")\n");
    Some(())
}

/// From the name up to the source file, or the animation that an alias stands for.
fn shared_arguments(chunk: &mut Bytes, text: &mut Vec<u8>) -> Option<()> {
    quote(chunk.line()?, text);
    text.extend(format!("{} ", chunk.signed()?).bytes());
    let _next = chunk.line()?;
    let _blend_times = chunk.take(8)?;
    let _flags = chunk.line()?;
    text.extend(b"\"\" 0 0 . ");
    quote(chunk.line()?, text);
    Some(())
}

fn tag(mut chunk: Bytes, text: &mut Vec<u8>) -> Option<()> {
    text.extend(format!("*eventTag ({} ", chunk.signed()?).bytes());
    quote(chunk.line()?, text);
    quote(chunk.line().unwrap_or_default(), text);
    text.extend(b")\n");
    Some(())
}

fn quote(string: &[u8], text: &mut Vec<u8>) {
    text.push(b'"');
    text.extend(string.iter().filter(|byte| !b"\"\r".contains(byte)));
    text.extend(b"\" ");
}

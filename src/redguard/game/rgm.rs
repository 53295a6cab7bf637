//! Maps (`.RGM`): their actors' combat slots, taunt lists and animation groups.

use std::collections::BTreeMap;
use std::io::{Read, Seek};

use super::data::Actor;
use super::file::{Damage, GameFile, bytes_at, check_count, text};

const HEADERS_START: usize = 8;
const HEADER_SIZE: usize = 165;
const ATTRIBUTES_SIZE: usize = 256;
const EXTRA_SIZE: usize = 30;

/// The actors that fight or taunt.
pub fn read_actors(stream: impl Read + Seek) -> Result<Vec<Actor>, Damage> {
    let [headers, attributes, extras, groups] =
        read_chunks(stream, [b"RAHD", b"RAAT", b"RAEX", b"RAGR"])?;
    let Some(headers) = headers else {
        return Ok(Vec::new());
    };
    let (attributes, extras) = (attributes.unwrap_or_default(), extras.unwrap_or_default());
    let count = u32::from_le_bytes(bytes_at(&headers, 0, "the RAHD chunk")?) as usize;
    check_count(count, "actors")?;
    let mut actors = Vec::new();
    let mut group_records = 0;
    for index in 0..count {
        let header: [u8; HEADER_SIZE] = bytes_at(
            &headers,
            HEADERS_START + index * HEADER_SIZE,
            "the RAHD chunk",
        )?;
        let attributes: [u8; ATTRIBUTES_SIZE] =
            bytes_at(&attributes, index * ATTRIBUTES_SIZE, "the RAAT chunk")?;
        // A negative offset can name no record.
        let offset = |at| {
            bytes_at(&header, at, "an actor")
                .map(|bytes| usize::try_from(i32::from_le_bytes(bytes)).ok())
        };
        let first_taunt =
            offset(0x71)?.and_then(|_| bytes_at(&extras, index * EXTRA_SIZE + 0x10, "").ok());
        let mut actor = Actor {
            name: text(&header[4..13]),
            fights: attributes[14] != 0,
            strength: attributes[2],
            armour: attributes[4],
            health: attributes[3],
            is_invulnerable: attributes[120] != 0,
            weapon: attributes[23],
            only_hurt_by: Some(attributes[102]).filter(|&weapon| weapon != 0),
            attacks: bytes_at(&attributes, 70, "an actor")?,
            defences: bytes_at(&attributes, 79, "an actor")?,
            first_taunt: first_taunt.map_or(0, i16::from_le_bytes),
            taunt_count: attributes[85],
            animations: None,
        };
        if !actor.fights && actor.slots().next().is_none() && actor.taunts().is_empty() {
            continue;
        }
        if let (Some(groups), Some(start)) = (&groups, offset(0x31)?) {
            actor.animations = Some(read_groups(groups, start, &mut group_records)?);
        }
        actors.push(actor);
    }
    Ok(actors)
}

fn read_chunks<const N: usize>(
    stream: impl Read + Seek,
    tags: [&[u8; 4]; N],
) -> Result<[Option<Vec<u8>>; N], Damage> {
    let mut file = GameFile::new(stream)?;
    let mut chunks = [const { None }; N];
    let (mut offset, mut count) = (0, 0);
    loop {
        let tag = file.read(offset, 4, "the list of chunks")?;
        if tag == b"END " {
            return Ok(chunks);
        }
        let what = format!("the {} chunk", text(&tag));
        let size =
            u32::from_be_bytes(bytes_at(&file.read(offset + 4, 4, &what)?, 0, &what)?).into();
        file.check(offset + 8, size, &what)?;
        if let Some(wanted) = tags.iter().position(|wanted| tag == wanted[..]) {
            chunks[wanted] = Some(file.read(offset + 8, size, &what)?);
        }
        offset += 8 + size;
        count += 1;
        check_count(count, "chunks")?;
    }
}

/// `records` counts across the whole map, since many actors may point at one long list.
fn read_groups(
    chunk: &[u8],
    mut offset: usize,
    records: &mut usize,
) -> Result<BTreeMap<i32, u16>, Damage> {
    let number = |bytes, at| bytes_at(bytes, at, "the RAGR chunk").map(u16::from_le_bytes);
    let mut groups = BTreeMap::new();
    // The chunk's end closes a list as a 0 does.
    while offset != chunk.len() {
        let size = usize::from(number(chunk, offset)?);
        if size == 0 {
            break;
        }
        let record = chunk.get(offset + 2..offset + 2 + size).unwrap_or_default();
        groups
            .entry(number(record, 0)?.into())
            .or_insert(number(record, 6)?);
        offset += 2 + size;
        *records += 1;
        check_count(*records, "animation groups")?;
    }
    Ok(groups)
}
